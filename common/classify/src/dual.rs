//! One-vs-rest SVMs, by dual coordinate descent with shrinking (Hsieh et al., 2008).
//!
//! For each class it minimises ½(‖w‖² + b²) + C Σ sᵢ max(0, 1 − yᵢ(w·xᵢ + b))², where sᵢ is a
//! sample's weight. A step is limited by memory and not by arithmetic, so `N` classes are solved
//! together, each in a SIMD lane, with their weights side by side.

use std::array::from_fn;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use crate::planes::{Planes, preload};
use crate::{Row, Sample, Stopped, Svm};

/// The classes that are solved together, if there are more than two.
pub(crate) const LANES: usize = 8;
const MOST_PASSES: usize = 2000;
const PRELOADED_ROWS: usize = 16;

/// All that a step needs of one sample, in one place.
struct Variable<'a, const N: usize> {
    features: &'a Row,
    /// The lane of the sample's class, which is `N` or more if that class is in another block.
    lane: u32,
    /// ‖x‖², with 1 for the bias.
    curvature: f32,
    /// 1 / 2s
    softness: f32,
    alpha: [f32; N],
}

impl<const N: usize> Variable<'_, N> {
    fn signs(&self) -> [f32; N] {
        from_fn(|lane| if lane as u32 == self.lane { 1.0 } else { -1.0 })
    }
}

pub(crate) struct Dual<'a, const N: usize> {
    variables: Vec<Variable<'a, N>>,
    /// Each lane's margin: 1, or in an unused lane, a value that every sample exceeds.
    margins: [f32; N],
    pub planes: Planes<N>,
    random: Pcg64Mcg,
}

impl<'a, const N: usize> Dual<'a, N> {
    /// For the classes from `first` on.
    pub fn new(samples: &[Sample<'a>], first: usize, svm: &Svm) -> Self {
        let variable = |sample: &Sample<'a>| {
            let squares = sample.features.iter().map(|&(_, value)| value * value);
            Variable {
                features: sample.features,
                lane: sample.class.wrapping_sub(first) as u32,
                curvature: squares.sum::<f32>() + 1.0,
                softness: (0.5 / sample.weight) as f32,
                alpha: [0.0; N],
            }
        };
        let weighty = samples.iter().filter(|sample| sample.weight > 0.0);
        Self {
            variables: weighty.map(variable).collect(),
            margins: from_fn(|lane| match first + lane < svm.classes {
                true => 1.0,
                false => f32::NEG_INFINITY,
            }),
            planes: Planes::new(svm.features),
            random: Pcg64Mcg::seed_from_u64(svm.seed.wrapping_add(first as u64)),
        }
    }

    /// Goes on from the last solution, whatever its C. Returns whether the tolerance was reached.
    pub fn solve(&mut self, svm: &Svm) -> Result<bool, Stopped> {
        let all = self.variables.len();
        let (mut active, mut shrink_above) = (all, f32::INFINITY);
        for _ in 0..MOST_PASSES {
            svm.watch.check()?;
            self.variables[..active].shuffle(&mut self.random);
            let saw_all = active == all;
            let (mut staying, mut worst) = (0, 0.0_f32);
            for at in 0..active {
                if at.is_multiple_of(PRELOADED_ROWS) {
                    let next = self.variables[at..active].iter().take(PRELOADED_ROWS);
                    preload(next.map(|variable| variable.features));
                }
                let variable = &mut self.variables[at];
                let (signs, alpha) = (variable.signs(), variable.alpha);
                let softness = variable.softness / svm.c as f32;
                let scores = self.planes.scores(variable.features);
                let gradient: [f32; N] =
                    from_fn(|i| signs[i] * scores[i] - self.margins[i] + alpha[i] * softness);
                if alpha == [0.0; N] && gradient.iter().all(|&slope| slope > shrink_above) {
                    // Shrinking: a sample far beyond every margin is skipped until the final check.
                    continue;
                }
                let projected: [f32; N] = from_fn(|i| match alpha[i] > 0.0 {
                    true => gradient[i].abs(),
                    false => -gradient[i],
                });
                worst = worst.max(projected.into_iter().fold(0.0, f32::max));
                let curvature = variable.curvature + softness;
                variable.alpha = from_fn(|i| (alpha[i] - gradient[i] / curvature).max(0.0));
                let steps = from_fn(|i| (variable.alpha[i] - alpha[i]) * signs[i]);
                self.planes.add(variable.features, steps);
                self.variables.swap(staying, at);
                staying += 1;
            }
            active = staying;
            if f64::from(worst) > svm.tolerance {
                shrink_above = worst * 0.5;
            } else if saw_all {
                return Ok(true);
            } else {
                active = all;
            }
        }
        Ok(false)
    }

    /// With exactly 0 for a feature of no support vector, where rounding has left a trace.
    pub fn into_planes(mut self) -> Planes<N> {
        let mut is_supported = vec![false; self.planes.weights().len()];
        for variable in self.variables.iter().filter(|it| it.alpha != [0.0; N]) {
            for &(feature, _) in variable.features {
                is_supported[feature as usize] = true;
            }
        }
        for (weights, is_supported) in self.planes.weights_mut().iter_mut().zip(is_supported) {
            if !is_supported {
                *weights = [0.0; N];
            }
        }
        self.planes
    }
}

/// Extends `out` with a value for each class, from the lanes of all blocks in order.
pub(crate) fn by_class<const N: usize>(
    classes: usize,
    blocks: impl Iterator<Item = [f32; N]>,
    out: &mut Vec<f32>,
) {
    let end = out.len() + classes;
    blocks.for_each(|lanes| out.extend(lanes));
    if N == 1 {
        // With two classes, the second problem is the mirror of the first.
        out.push(-out[out.len() - 1]);
    }
    out.truncate(end);
}

/// The first class of each block. `N` is 1 for two classes, and [`LANES`] for more.
pub(crate) fn blocks<const N: usize>(classes: usize) -> Vec<usize> {
    (0..if N == 1 { 1 } else { classes }).step_by(N).collect()
}
