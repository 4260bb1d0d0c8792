//! Maps values to coordinates, and chooses round values for ticks.

use super::{Canvas, Pen, RULE, SMALL};
use crate::numbers::fixed;

#[derive(Clone, Copy)]
pub struct Scale {
    values: [f64; 2],
    pub places: [f64; 2],
    /// Between ticks.
    step: f64,
}

impl Scale {
    /// Ticks are `spacing` or more apart on the canvas.
    pub fn new([low, high]: [f64; 2], places: [f64; 2], spacing: f64) -> Self {
        let margin = if high - low > 1e-9 * high.abs().max(1.0) {
            0.0
        } else {
            (0.05 * high.abs()).max(0.05)
        };
        let values = [low - margin, high + margin];
        let least = (values[1] - values[0]) * spacing / (places[1] - places[0]).abs();
        let power = libm::exp10(libm::log10(least).floor());
        let mut steps = [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter();
        let step = steps.find(|&step| step >= least).unwrap_or(10.0 * power);
        Self {
            values,
            places,
            step,
        }
    }

    /// Widened to begin and end at a tick.
    pub fn rounded(mut self) -> Self {
        let [low, high] = self.values.map(|value| value / self.step);
        self.values = [(low + 1e-9).floor(), (high - 1e-9).ceil()].map(|steps| steps * self.step);
        self
    }

    /// With ticks at whole numbers only.
    pub fn whole(mut self) -> Self {
        self.step = self.step.max(1.0);
        self
    }

    pub fn at(&self, value: f64) -> f64 {
        let ([low, high], [from, to]) = (self.values, self.places);
        from + (to - from) * ((value - low) / (high - low)).clamp(0.0, 1.0)
    }

    /// Each tick's place and text.
    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let [low, high] = self.values.map(|value| value / self.step);
        let decimals = (-libm::log10(self.step) - 1e-9).ceil().max(0.0) as usize;
        let steps = (low - 1e-9).ceil() as i64..=(high + 1e-9).floor() as i64;
        steps.map(move |steps| {
            let value = steps as f64 * self.step;
            (self.at(value), fixed(value, decimals))
        })
    }

    /// For a vertical scale: horizontal lines, with their values on the left.
    pub fn draw_gridlines(&self, canvas: &mut Canvas, [left, right]: [f64; 2], unit: &str) {
        for (y, text) in self.ticks() {
            canvas.line((left, y), (right, y), Pen::Solid(RULE, 1.0));
            canvas.text((left - 6.0, y), &(text + unit), SMALL.end());
        }
    }

    /// For a horizontal scale: its values along the line `y`.
    pub fn draw_values(&self, canvas: &mut Canvas, y: f64, unit: &str) {
        for (x, text) in self.ticks() {
            let text = text + unit;
            let half = SMALL.width(&text) / 2.0;
            let x = x.max(half).min(canvas.width - half);
            canvas.text((x, y), &text, SMALL.middle());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(values: [f64; 2]) -> Vec<String> {
        let scale = Scale::new(values, [0.0, 100.0], 20.0).rounded();
        scale.ticks().map(|(_, text)| text).collect()
    }

    #[test]
    fn ticks_are_round_and_enclose_the_values_even_if_all_are_equal() {
        assert_eq!(ticks([0.0, 17.0]), ["0", "5", "10", "15", "20"]);
        assert_eq!(
            ticks([-0.12, 0.3]),
            ["−0.2", "−0.1", "0.0", "0.1", "0.2", "0.3"]
        );
        assert!(ticks([3.0, 3.0]).contains(&"3.0".to_owned()));
    }
}
