//! The same drawing as an enhanced metafile (EMF), which Word, WPS and LibreOffice all show as vectors.
//!
//! It names its fonts and needs none to be written, so the draft has the same bytes on any machine.
//! The records are those of Microsoft's open specification MS-EMF.

use super::path::Point;
use super::{Colour, Pen, TextStyle};

/// Logical units in one of the canvas's.
const SCALE: f64 = 10.0;
const HEADER: u32 = 1;
const POLYLINES: u32 = 7;
const POLYGONS: u32 = 8;
const END: u32 = 14;
const BACKGROUND_MODE: u32 = 18;
const FILL_MODE: u32 = 19;
const TEXT_ALIGNMENT: u32 = 22;
const TEXT_COLOUR: u32 = 24;
const SELECT: u32 = 37;
const BRUSH: u32 = 39;
const DELETE: u32 = 40;
const ELLIPSE: u32 = 42;
const FONT: u32 = 82;
const TEXT: u32 = 84;
const PEN: u32 = 95;
/// Objects that every device has.
const NO_BRUSH: u32 = 0x8000_0005;
const NO_PEN: u32 = 0x8000_0008;
const SYSTEM_FONT: u32 = 0x8000_000d;
/// A rectangle of bounds that readers are to work out themselves.
const NO_BOUNDS: [u32; 4] = [0, 0, u32::MAX, u32::MAX];

/// The widths of Arial's characters from the space to the tilde, in thousandths of an em.
const WIDTHS: [u16; 95] = [
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556,
    556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667,
    611, 778, 722, 278, 500, 667, 556, 833, 722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667,
    667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500,
    222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
];

#[derive(Default)]
pub struct Metafile {
    words: Vec<u32>,
    records: u32,
}

fn unit(length: f64) -> u32 {
    (SCALE * length).round() as i32 as u32
}

/// From "#rgb" or "#rrggbb".
fn colour(text: Colour) -> u32 {
    let digits = text[1..]
        .chars()
        .flat_map(|digit| std::iter::repeat_n(digit, 6 / (text.len() - 1)));
    u32::from_str_radix(&String::from_iter(digits), 16)
        .unwrap_or(0)
        .swap_bytes()
        >> 8
}

fn is_chinese(character: char) -> bool {
    character >= '\u{2e80}'
}

/// UTF-16, two units to a word.
fn packed(text: &str) -> Vec<u32> {
    let units = Vec::from_iter(text.encode_utf16().map(u32::from));
    units
        .chunks(2)
        .map(|pair| pair[0] | pair.get(1).unwrap_or(&0) << 16)
        .collect()
}

impl Metafile {
    fn record(&mut self, kind: u32, parts: &[&[u32]]) {
        let body = parts.concat();
        self.words.extend([kind, 8 + 4 * body.len() as u32]);
        self.words.extend(body);
        self.records += 1;
    }

    /// Makes an object, and uses it while `draw` runs. Each kind has a handle of its own.
    fn with(&mut self, kind: u32, fields: &[u32], draw: impl FnOnce(&mut Self)) {
        let (handle, usual) = match kind {
            PEN => (1, NO_PEN),
            BRUSH => (2, NO_BRUSH),
            _ => (3, SYSTEM_FONT),
        };
        self.record(kind, &[&[handle], fields]);
        self.record(SELECT, &[&[handle]]);
        draw(self);
        self.record(SELECT, &[&[usual]]);
        self.record(DELETE, &[&[handle]]);
    }

    fn with_pen(&mut self, pen: Pen, draw: impl FnOnce(&mut Self)) {
        const GEOMETRIC: u32 = 0x1_0000;
        const FLAT_DOTS: u32 = 0x202;
        let (style, paint, width) = match pen {
            Pen::Solid(paint, width) => (GEOMETRIC, paint, width),
            Pen::Dashed(paint, width) => (GEOMETRIC | FLAT_DOTS, paint, width),
        };
        self.with(
            PEN,
            &[0, 0, 0, 0, style, unit(width), 0, colour(paint), 0, 0],
            draw,
        );
    }

    fn pieces(&mut self, kind: u32, pieces: &[Vec<Point>]) {
        let counts = Vec::from_iter(pieces.iter().map(|piece| piece.len() as u32));
        let points = Vec::from_iter(
            pieces
                .iter()
                .flatten()
                .flat_map(|&(x, y)| [unit(x), unit(y)]),
        );
        if !points.is_empty() {
            self.record(
                kind,
                &[
                    &NO_BOUNDS,
                    &[counts.len() as u32, counts.iter().sum()],
                    &counts,
                    &points,
                ],
            );
        }
    }

    pub fn stroke(&mut self, pieces: &[Vec<Point>], pen: Pen) {
        self.with_pen(pen, |file| file.pieces(POLYLINES, pieces));
    }

    pub fn fill(&mut self, pieces: &[Vec<Point>], paint: Colour, outline: Option<Colour>) {
        self.with(BRUSH, &[0, colour(paint), 0], |file| match outline {
            Some(outline) => file.with_pen(Pen::Solid(outline, 1.0), |file| {
                file.pieces(POLYGONS, pieces)
            }),
            None => file.pieces(POLYGONS, pieces),
        });
    }

    pub fn circle(&mut self, (x, y): Point, radius: f64, [fill, outline]: [Colour; 2]) {
        let bounds = [x - radius, y - radius, x + radius, y + radius].map(unit);
        self.with(BRUSH, &[0, colour(fill), 0], |file| {
            file.with_pen(Pen::Solid(outline, 1.0), |file| {
                file.record(ELLIPSE, &[&bounds])
            })
        });
    }

    /// Every character's advance is written out, so Chinese and Latin runs each get their own font.
    pub fn text(&mut self, (x, baseline): Point, text: &str, style: TextStyle) {
        let advance = |character: char| {
            let width = match WIDTHS.get((character as usize).wrapping_sub(32)) {
                Some(&width) => f64::from(width),
                None if is_chinese(character) || matches!(character, '…' | '—') => {
                    return style.size;
                }
                None if character.is_uppercase() => 700.0,
                None => 570.0,
            };
            style.size * width / if style.bold { 930.0 } else { 1000.0 }
        };
        let characters = Vec::from_iter(
            text.chars()
                .map(|it| if it.is_control() { ' ' } else { it }),
        );
        let width: f64 = characters.iter().map(|&it| advance(it)).sum();
        let mut left = match style.anchor {
            "middle" => x - width / 2.0,
            "end" => x - width,
            _ => x,
        };
        self.record(TEXT_COLOUR, &[&[colour(style.colour)]]);
        for run in characters.chunk_by(|&a, &b| is_chinese(a) == is_chinese(b)) {
            let (face, character_set) = if is_chinese(run[0]) {
                ("Microsoft YaHei", 134)
            } else {
                ("Arial", 1)
            };
            let mut font = vec![
                unit(-style.size),
                0,
                0,
                0,
                if style.bold { 700 } else { 400 },
                character_set << 24,
                0,
            ];
            font.extend(packed(face));
            // The rest of a LogFontPanose.
            font.resize(80, 0);
            let advances = run
                .iter()
                .flat_map(|&it| [unit(advance(it)), 0].into_iter().take(it.len_utf16()));
            let (advances, string) = (Vec::from_iter(advances), packed(&String::from_iter(run)));
            let placing = [
                1,
                0,
                0,
                unit(left),
                unit(baseline),
                advances.len() as u32,
                76,
                0,
            ];
            let after_string = [76 + 4 * string.len() as u32];
            self.with(FONT, &font, |file| {
                file.record(
                    TEXT,
                    &[
                        &NO_BOUNDS,
                        &placing,
                        &NO_BOUNDS,
                        &after_string,
                        &string,
                        &advances,
                    ],
                )
            });
            left += run.iter().map(|&it| advance(it)).sum::<f64>();
        }
    }

    pub fn finish(self, width: f64, height: f64) -> Vec<u8> {
        const SIGNATURE: u32 = u32::from_le_bytes(*b" EMF");
        const BYTES_AT: usize = 12;
        let (mut file, (right, bottom)) = (Self::default(), (unit(width), unit(height)));
        // The reference device has fifty units to a millimetre, and the frame is in hundredths of one.
        let (bounds, frame) = ([0, 0, right - 1, bottom - 1], [0, 0, 2 * right, 2 * bottom]);
        file.record(
            HEADER,
            &[
                &bounds,
                &frame,
                &[SIGNATURE, 0x1_0000, 0, 0, 4, 0, 0, 0],
                &[10_000, 10_000, 200, 200],
            ],
        );
        // A transparent background, the winding rule, and text on its baseline.
        for (kind, value) in [
            (BACKGROUND_MODE, 1),
            (FILL_MODE, 2),
            (TEXT_ALIGNMENT, 24),
            (SELECT, NO_PEN),
        ] {
            file.record(kind, &[&[value]]);
        }
        file.words.extend(self.words);
        file.record(END, &[&[0, 16, 20]]);
        (file.words[BYTES_AT], file.words[BYTES_AT + 1]) =
            (4 * file.words.len() as u32, file.records + self.records);
        file.words
            .iter()
            .flat_map(|word| word.to_le_bytes())
            .collect()
    }
}
