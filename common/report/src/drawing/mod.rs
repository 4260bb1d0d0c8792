//! SVG drawing primitives. Of topics they know only how to link to one.

mod canvas;
mod rows;
mod scale;
mod text;

pub use canvas::{Canvas, MARGIN, Medium, Path, Pen, Shape};
pub use rows::Rows;
pub use scale::Scale;
pub use text::{LABEL, SMALL, TextStyle};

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
