//! The Adam optimiser (Kingma and Ba, 2015).

use fearless_simd::{Level, dispatch};

const DECAYS: (f32, f32) = (0.9, 0.999);
const EPSILON: f32 = 1e-8;
/// Keeps unused moments from decaying into subnormal numbers, which are very slow on some CPUs.
const FLOOR: f32 = 1e-30;

/// The moments of one array of weights.
pub(crate) struct Adam {
    first: Vec<f32>,
    second: Vec<f32>,
    steps: i32,
    rate: f32,
}

impl Adam {
    pub fn new(weights: usize) -> Self {
        Self {
            first: vec![0.0; weights],
            second: vec![0.0; weights],
            steps: 0,
            rate: 0.0,
        }
    }

    pub fn step(&mut self, rate: f32, weights: &mut [f32], gradient: &[f32]) {
        self.begin(rate);
        self.update(0, weights, gradient);
    }

    /// `gradient` has a row for each of `rows`. The others keep their weights and their moments.
    pub fn step_rows(&mut self, rate: f32, weights: &mut [f32], rows: &[u32], gradient: &[f32]) {
        self.begin(rate);
        let width = gradient.len() / rows.len();
        for (&row, gradient) in rows.iter().zip(gradient.chunks(width)) {
            self.update(row as usize * width, weights, gradient);
        }
    }

    fn begin(&mut self, rate: f32) {
        self.steps = self.steps.saturating_add(1);
        let unbiased = |decay: f32| 1.0 - decay.powi(self.steps);
        self.rate = rate * unbiased(DECAYS.1).sqrt() / unbiased(DECAYS.0);
    }

    fn update(&mut self, start: usize, weights: &mut [f32], gradient: &[f32]) {
        let (rate, weights) = (self.rate, &mut weights[start..]);
        let moments = self.first[start..]
            .iter_mut()
            .zip(&mut self.second[start..]);
        dispatch!(Level::new(), _ => {
            for ((weight, slope), (first, second)) in weights.iter_mut().zip(gradient).zip(moments) {
                *first = DECAYS.0 * *first + (1.0 - DECAYS.0) * slope + FLOOR;
                *second = DECAYS.1 * *second + (1.0 - DECAYS.1) * slope * slope + FLOOR;
                *weight -= rate * *first / (second.sqrt() + EPSILON);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_follow_a_worked_example_and_leave_other_rows_alone() {
        let (mut adam, mut weights) = (Adam::new(4), [1.0; 4]);
        adam.step_rows(0.1, &mut weights, &[1], &[2.0, -0.5]);
        adam.step_rows(0.1, &mut weights, &[1], &[-1.0, -0.5]);
        // The second step is 0.1 · (0.08 / 0.19) / √(0.004996 / 0.001999).
        for (found, expected) in weights.into_iter().zip([1.0, 1.0, 0.873_366, 1.2]) {
            assert!((found - expected).abs() < 1e-5, "{weights:?}");
        }
    }
}
