//! A figure with a named row for each thing. On a phone, names stand above their rows.

use super::{Canvas, LABEL, MARGIN, Pen, RULE, SMALL, Scale};

/// The part of the width that names may take.
const NAMES_PART: f64 = 0.49;
const NAME_HEIGHT: f64 = 19.0;

pub struct Rows {
    /// The room beside the names.
    pub across: [f64; 2],
    pub top: f64,
    pub bottom: f64,
    /// Of a row's marks.
    height: f64,
    step: f64,
    /// With the topic that each leads to.
    names: Vec<(usize, String)>,
}

impl Rows {
    pub fn new(canvas: &Canvas, top: f64, height: f64, names: Vec<(usize, String)>) -> Self {
        let (left, step) = if canvas.is_narrow() {
            (MARGIN, height + NAME_HEIGHT)
        } else {
            let widths = names.iter().map(|(_, name)| LABEL.width(name));
            let widest = widths.fold(0.0, f64::max).min(NAMES_PART * canvas.width);
            (MARGIN + widest + 12.0, height)
        };
        Self {
            across: [left, canvas.right()],
            top,
            bottom: top + step * names.len() as f64,
            height,
            step,
            names,
        }
    }

    pub fn middle(&self, row: usize) -> f64 {
        self.top + self.step * (row + 1) as f64 - self.height / 2.0
    }

    /// A vertical line through the rows that does not cross their names.
    pub fn draw_vertical(&self, canvas: &mut Canvas, x: f64, pen: Pen) {
        if !canvas.is_narrow() {
            return canvas.line((x, self.top), (x, self.bottom), pen);
        }
        let mut path = super::Path::default();
        for y in (0..self.names.len()).map(|row| self.middle(row)) {
            path.move_to((x, y - self.height / 3.0))
                .line_to((x, y + self.height / 3.0));
        }
        canvas.stroke(&path, pen);
    }

    /// The scale's values above and below, and a line at each.
    pub fn draw_grid(&self, canvas: &mut Canvas, scale: &Scale, unit: &str) {
        for (x, _) in scale.ticks() {
            self.draw_vertical(canvas, x, Pen::Solid(RULE, 1.0));
        }
        scale.draw_values(canvas, self.top - 10.0, unit);
        scale.draw_values(canvas, self.bottom + 12.0, unit);
    }

    pub fn draw_names(&self, canvas: &mut Canvas) {
        let [left, right] = self.across;
        for (row, (topic, name)) in self.names.iter().enumerate() {
            let y = self.middle(row);
            let (at, style, room) = if canvas.is_narrow() {
                let above = y - (self.height / 2.0 + 4.0).max(15.0);
                ((left, above), SMALL.coloured(LABEL.colour), right - left)
            } else {
                ((left - 12.0, y), LABEL.end(), NAMES_PART * canvas.width)
            };
            canvas.link(*topic, name, |canvas| {
                canvas.text(at, &style.clip(name, room), style)
            });
        }
    }
}
