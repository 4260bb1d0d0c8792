//! Drawing primitives. Of topics they know only how to link to one.

mod canvas;
mod metafile;
mod path;
mod placing;
mod rows;
mod scale;
mod text;

pub use canvas::{Canvas, MARGIN, Medium, Pen, Shape};
pub use path::Path;
pub use placing::{Area, Circle, Labels, spread};
pub use rows::Rows;
pub use scale::Scale;
pub use text::{LABEL, SMALL, TextStyle, escape};

pub type Colour = &'static str;

pub const WHITE: Colour = "#fff";
pub const INK: Colour = "#1d2125";
pub const QUIET: Colour = "#5d656d";
pub const GREY: Colour = "#8d949b";
pub const STEADY: Colour = "#68717a";
pub const RULE: Colour = "#e2e0db";
pub const SHADE: Colour = "#efeeea";
pub const HOT: Colour = "#d55e00";
pub const COOL: Colour = "#0072b2";
pub const PURPLE: Colour = "#cc79a7";

/// Okabe and Ito's colours, which colour-blind readers can tell apart, and a shape for print in grey.
pub const SERIES: [(Colour, Shape); 6] = [
    (HOT, Shape::Circle),
    (COOL, Shape::Square),
    ("#009e73", Shape::Diamond),
    (PURPLE, Shape::Up),
    ("#e69f00", Shape::Down),
    (INK, Shape::Cross),
];

/// A colour and its tint for each of many groups, starting with Okabe and Ito's.
pub const CATEGORIES: [[Colour; 2]; 12] = [
    [HOT, "#f5c9a6"],
    [COOL, "#add2e6"],
    ["#009e73", "#a8decf"],
    [PURPLE, "#edd0e0"],
    ["#e69f00", "#f8e2a8"],
    ["#6a4c9c", "#cdc2e0"],
    ["#56b4e9", "#d6edfa"],
    ["#8c6d31", "#dacfb9"],
    ["#8fa621", "#dde6ab"],
    ["#b2182b", "#ebb0b7"],
    ["#1b3a6b", "#b1bccd"],
    ["#4d4d4d", "#cccccc"],
];
/// For the groups that are left over.
pub const OTHERS: [Colour; 2] = [GREY, SHADE];
