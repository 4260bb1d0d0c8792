//! Plain SVG, with attributes and no style sheet, so that word processors and editors read it too.

use std::fmt::{self, Write};

use super::metafile::Metafile;
use super::text::{TextStyle, escape};
use super::{Colour, Path, SMALL, WHITE};
use crate::Language;

pub const MARGIN: f64 = 10.0;
/// A file that is less wide is laid out as for a phone.
const NARROW: f64 = 640.0;
const LINE_HEIGHT: f64 = 17.0;
const LATIN_FONTS: &str = "Arial, Helvetica, 'Liberation Sans'";
const CHINESE_FONTS: &str =
    "'Microsoft YaHei', 'PingFang SC', 'Noto Sans CJK SC', 'Source Han Sans SC', SimHei";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    File,
    /// A picture in the Word document.
    Document,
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

pub struct Canvas {
    pub width: f64,
    medium: Medium,
    body: String,
    /// The topics that it links to.
    pub linked: Vec<usize>,
    /// Those of a file or a document, which belong in its caption.
    pub notes: Vec<String>,
    metafile: Option<Metafile>,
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
            notes: Vec::new(),
            metafile: (medium == Medium::Document).then(Metafile::default),
        }
    }

    pub fn is_narrow(&self) -> bool {
        self.medium == Medium::Phone || (!self.is_in_page() && self.width < NARROW)
    }

    pub fn is_in_page(&self) -> bool {
        matches!(self.medium, Medium::Page | Medium::Phone)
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
        // In print, nothing may be smaller than the size that a figure's width is worked out from.
        let size = if self.is_in_page() {
            style.size
        } else {
            style.size.max(SMALL.size)
        };
        let (baseline, colour) = (y + 0.35 * size, style.colour);
        if let Some(metafile) = &mut self.metafile {
            return metafile.text((x, baseline), text, TextStyle { size, ..style });
        }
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
        if !self.is_in_page() {
            self.notes
                .extend((!text.is_empty()).then(|| text.to_owned()));
            return top;
        }
        for line in SMALL.wrap(text, self.right() - MARGIN) {
            self.text((MARGIN, top + LINE_HEIGHT / 2.0), line, SMALL);
            top += LINE_HEIGHT;
        }
        top
    }

    pub fn stroke(&mut self, path: &Path, pen: Pen) {
        if let Some(metafile) = &mut self.metafile {
            return metafile.stroke(&path.pieces(), pen);
        }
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

    pub fn fill(&mut self, path: &Path, colour: Colour) {
        if let Some(metafile) = &mut self.metafile {
            return metafile.fill(&path.pieces(), colour, None);
        }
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
        if let Some(metafile) = &mut self.metafile {
            let corners = Vec::from_iter(
                corners
                    .iter()
                    .map(|(across, down)| (x + radius * across, y + radius * down)),
            );
            return match shape {
                Shape::Circle => metafile.circle((x, y), radius, paint),
                _ => metafile.fill(&[corners], paint[0], Some(paint[1])),
            };
        }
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
            Medium::File | Medium::Document => ("<g>".to_owned(), "</g>"),
            Medium::Page | Medium::Phone => (format!(r##"<a href="#topic-{topic}">"##), "</a>"),
        };
        self.put(format_args!("{start}<title>{}</title>", escape(name)));
        self.linked.push(topic);
        draw(self);
        self.body.push_str(end);
    }

    /// Wraps what `draw` draws in a group for the page's script. `attributes` is markup, and `title` is text.
    pub fn group(&mut self, attributes: &str, title: &str, draw: impl FnOnce(&mut Self)) {
        let attributes = if self.is_in_page() { attributes } else { "" };
        self.put(format_args!("<g {attributes}>"));
        if !title.is_empty() {
            self.put(format_args!("<title>{}</title>", escape(title)));
        }
        draw(self);
        self.body.push_str("</g>");
    }

    pub fn into_metafile(self, height: f64) -> Vec<u8> {
        self.metafile.unwrap_or_default().finish(self.width, height)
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

    /// `centimetres` is the width at which it is to be printed, if that is known.
    pub fn into_file(
        self,
        height: f64,
        title: &str,
        caption: &str,
        language: Language,
        centimetres: Option<f64>,
    ) -> String {
        let Self { width, body, .. } = self;
        let size = match centimetres {
            Some(across) => format!(
                r#"width="{across}cm" height="{:.2}cm""#,
                across * height / width
            ),
            None => format!(r#"width="{width}" height="{height:.0}""#),
        };
        let (title, caption, tag) = (escape(title), escape(caption), language.tag());
        // Some programs try only the first font.
        let [first, second] =
            language.pick([LATIN_FONTS, CHINESE_FONTS], [CHINESE_FONTS, LATIN_FONTS]);
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xml:lang="{tag}" {size} viewBox="0 0 {width} {height:.0}" font-family="{first}, {second}, sans-serif" stroke-linejoin="round" stroke-linecap="round">
<title>{title}</title>
<desc>{caption}</desc>
<rect width="{width}" height="{height:.0}" fill="{WHITE}"/>
{body}
</svg>
"#
        )
    }
}
