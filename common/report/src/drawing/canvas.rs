//! Plain SVG, with attributes and no style sheet, so that word processors and editors read it too.

use std::fmt::{self, Write};

use super::text::{TextStyle, escape};
use super::{Colour, SMALL, WHITE};
use crate::Language;

pub const MARGIN: f64 = 10.0;
const LINE_HEIGHT: f64 = 17.0;
const LATIN_FONTS: &str = "Arial, Helvetica, 'Liberation Sans'";
const CHINESE_FONTS: &str =
    "'Microsoft YaHei', 'PingFang SC', 'Noto Sans CJK SC', 'Source Han Sans SC', SimHei";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    File,
    Page,
    /// The page on a narrow screen, where a wide figure would shrink beyond reading.
    Phone,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Circle,
    Square,
    Diamond,
    Up,
    Down,
    Cross,
}

#[derive(Clone, Copy)]
pub enum Pen {
    Solid(Colour, f64),
    Dashed(Colour, f64),
}

#[derive(Default)]
pub struct Path(String);

impl Path {
    pub fn move_to(&mut self, (x, y): (f64, f64)) -> &mut Self {
        let _ = write!(self.0, "M{x:.1} {y:.1}");
        self
    }

    pub fn line_to(&mut self, (x, y): (f64, f64)) -> &mut Self {
        let _ = write!(self.0, "L{x:.1} {y:.1}");
        self
    }

    /// Edges are rounded alike, so that neighbours meet.
    pub fn rectangle(&mut self, [left, right]: [f64; 2], [top, bottom]: [f64; 2]) -> &mut Self {
        let _ = write!(
            self.0,
            "M{left:.1} {top:.1}H{right:.1}V{bottom:.1}H{left:.1}z"
        );
        self
    }
}

pub struct Canvas {
    pub width: f64,
    medium: Medium,
    body: String,
    /// The topics that it links to.
    pub linked: Vec<usize>,
}

impl Canvas {
    pub fn new(medium: Medium) -> Self {
        Self::with_width(
            medium,
            if medium == Medium::Phone {
                360.0
            } else {
                880.0
            },
        )
    }

    pub fn with_width(medium: Medium, width: f64) -> Self {
        Self {
            width,
            medium,
            body: String::new(),
            linked: Vec::new(),
        }
    }

    pub fn is_narrow(&self) -> bool {
        self.medium == Medium::Phone
    }

    pub fn right(&self) -> f64 {
        self.width - MARGIN
    }

    fn put(&mut self, markup: fmt::Arguments) {
        // Writing to a string cannot fail.
        let _ = self.body.write_fmt(markup);
    }

    /// `y` is the middle of the line. The baseline is worked out here, since not every program would.
    pub fn text(&mut self, (x, y): (f64, f64), text: &str, style: TextStyle) {
        let TextStyle { size, colour, .. } = style;
        let baseline = y + 0.35 * size;
        self.put(format_args!(
            r#"<text x="{x:.1}" y="{baseline:.1}" font-size="{size}" fill="{colour}""#
        ));
        if style.anchor != "start" {
            self.put(format_args!(r#" text-anchor="{}""#, style.anchor));
        }
        if style.bold {
            self.put(format_args!(r#" font-weight="bold""#));
        }
        self.put(format_args!(">{}</text>", escape(text)));
    }

    /// Small print across the figure, from `top` down. Returns where it ends.
    pub fn note(&mut self, mut top: f64, text: &str) -> f64 {
        for line in SMALL.wrap(text, self.right() - MARGIN) {
            self.text((MARGIN, top + LINE_HEIGHT / 2.0), line, SMALL);
            top += LINE_HEIGHT;
        }
        top
    }

    pub fn stroke(&mut self, Path(path): &Path, pen: Pen) {
        let (colour, width, dashes) = match pen {
            Pen::Solid(colour, width) => (colour, width, ""),
            Pen::Dashed(colour, width) => (
                colour,
                width,
                r#" stroke-dasharray="2.5 2.5" stroke-linecap="butt""#,
            ),
        };
        if !path.is_empty() {
            self.put(format_args!(
                r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"{dashes}/>"#
            ));
        }
    }

    pub fn fill(&mut self, Path(path): &Path, colour: Colour) {
        if !path.is_empty() {
            self.put(format_args!(r#"<path d="{path}" fill="{colour}"/>"#));
        }
    }

    pub fn line(&mut self, from: (f64, f64), to: (f64, f64), pen: Pen) {
        self.stroke(Path::default().move_to(from).line_to(to), pen);
    }

    pub fn rectangle(&mut self, across: [f64; 2], down: [f64; 2], colour: Colour) {
        self.fill(Path::default().rectangle(across, down), colour);
    }

    pub fn mark(&mut self, at: (f64, f64), radius: f64, shape: Shape, colour: Colour) {
        self.outlined(at, radius, shape, [colour, colour]);
    }

    pub fn hollow_mark(&mut self, at: (f64, f64), radius: f64, shape: Shape, colour: Colour) {
        self.outlined(at, radius, shape, [WHITE, colour]);
    }

    pub fn outlined(&mut self, (x, y): (f64, f64), radius: f64, shape: Shape, paint: [Colour; 2]) {
        let corners: &[(f64, f64)] = match shape {
            Shape::Circle => &[],
            Shape::Square => &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
            Shape::Diamond => &[(0.0, -1.25), (1.25, 0.0), (0.0, 1.25), (-1.25, 0.0)],
            Shape::Up => &[(0.0, -1.2), (1.15, 0.9), (-1.15, 0.9)],
            Shape::Down => &[(0.0, 1.2), (1.15, -0.9), (-1.15, -0.9)],
            Shape::Cross => &[
                (-1.1, -1.1),
                (0.0, -0.3),
                (1.1, -1.1),
                (0.3, 0.0),
                (1.1, 1.1),
                (0.0, 0.3),
                (-1.1, 1.1),
                (-0.3, 0.0),
            ],
        };
        if corners.is_empty() {
            self.put(format_args!(
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}"#
            ));
        } else {
            self.put(format_args!(r#"<polygon points=""#));
            for (across, down) in corners {
                let (x, y) = (x + radius * across, y + radius * down);
                self.put(format_args!("{x:.1},{y:.1} "));
            }
        }
        let [fill, stroke] = paint;
        self.put(format_args!(r#"" fill="{fill}" stroke="{stroke}"/>"#));
    }

    /// Gives what `draw` draws a tooltip with the whole name and, in the page, a link to the topic.
    pub fn link(&mut self, topic: usize, name: &str, draw: impl FnOnce(&mut Self)) {
        let (start, end) = match self.medium {
            Medium::File => ("<g>".to_owned(), "</g>"),
            Medium::Page | Medium::Phone => (format!(r##"<a href="#topic-{topic}">"##), "</a>"),
        };
        self.put(format_args!("{start}<title>{}</title>", escape(name)));
        self.linked.push(topic);
        draw(self);
        self.body.push_str(end);
    }

    /// An element of the page, whose style sheet names the fonts. An empty title marks it as decorative.
    pub fn into_element(self, height: f64, title: &str) -> String {
        let Self { width, body, .. } = self;
        let role = match title {
            "" => r#"aria-hidden="true""#.to_owned(),
            _ => format!(r#"role="group" aria-label="{}""#, escape(title)),
        };
        format!(
            r#"<svg viewBox="0 0 {width} {height:.0}" stroke-linejoin="round" stroke-linecap="round" {role}>{body}</svg>"#
        )
    }

    pub fn into_file(self, height: f64, title: &str, caption: &str, language: Language) -> String {
        let Self { width, body, .. } = self;
        let (title, caption, tag) = (escape(title), escape(caption), language.tag());
        // Some programs try only the first font.
        let [first, second] =
            language.pick([LATIN_FONTS, CHINESE_FONTS], [CHINESE_FONTS, LATIN_FONTS]);
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xml:lang="{tag}" width="{width}" height="{height:.0}" viewBox="0 0 {width} {height:.0}" font-family="{first}, {second}, sans-serif" stroke-linejoin="round" stroke-linecap="round">
<title>{title}</title>
<desc>{caption}</desc>
<rect width="{width}" height="{height:.0}" fill="{WHITE}"/>
{body}
</svg>
"#
        )
    }
}
