//! The step of stochastic gradient descent for each pair.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use rand::RngCore;

use super::noise::Noise;
use super::pairs::Pair;
use crate::random::Random;

pub(super) const DIMENSIONS: usize = 128;
pub(super) const NEGATIVES: usize = 5;
/// This many pairs share their negative samples, since most of a step is spent waiting for rows
/// from memory.
const GROUP: usize = 8;
const LANES: usize = 16;
const CHUNKS: usize = DIMENSIONS / LANES;

/// Aligned, so that no load spans two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row(pub [f32; DIMENSIONS]);

impl Row {
    pub const ZERO: Self = Self([0.0; DIMENSIONS]);

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, chunk: usize) -> f32x16<S> {
        f32x16::from_slice(simd, &self.0[chunk * LANES..][..LANES])
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, chunk: usize, values: f32x16<S>) {
        values.store_slice(&mut self.0[chunk * LANES..][..LANES]);
    }
}

/// One part of the centres and one of the contexts.
pub(super) struct Block<'a, 'b> {
    pub centres: &'a mut [&'b mut Row],
    pub contexts: &'a mut [&'b mut Row],
    pub noise: &'a Noise,
    pub random: Random,
}

impl Block<'_, '_> {
    pub fn learn(&mut self, pairs: &[Pair], rate: f32) {
        dispatch!(Level::new(), simd => {
            for group in pairs.chunks(GROUP) {
                let negatives = [(); NEGATIVES].map(|()| self.noise.draw(self.random.next_u64()));
                self.fetch(group, &negatives);
                for &pair in group {
                    self.step(simd, pair, &negatives, rate);
                }
            }
        });
    }

    /// Reads a number from each cache line that a group needs, so that the waits overlap.
    #[inline(always)]
    fn fetch(&self, group: &[Pair], negatives: &[u32]) {
        let mut bits = 0;
        let mut read = |row: &Row| (0..CHUNKS).for_each(|at| bits ^= row.0[at * LANES].to_bits());
        for &[centre, context] in group {
            read(self.centres[centre as usize]);
            read(self.contexts[context as usize]);
        }
        negatives
            .iter()
            .for_each(|&word| read(self.contexts[word as usize]));
        std::hint::black_box(bits);
    }

    #[inline(always)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        [centre, context]: Pair,
        negatives: &[u32; NEGATIVES],
        rate: f32,
    ) {
        let mut targets = [context; 1 + NEGATIVES];
        targets[1..].copy_from_slice(negatives);
        let centre = &mut *self.centres[centre as usize];
        let mut products = [0.0; 8];
        for (product, &target) in products.iter_mut().zip(&targets) {
            let target = &*self.contexts[target as usize];
            let mut sum = f32x16::splat(simd, 0.0);
            for chunk in 0..CHUNKS {
                sum = centre
                    .load(simd, chunk)
                    .mul_add(target.load(simd, chunk), sum);
            }
            *product = sum.reduce_sum();
        }
        let mut errors = [0.0; 8];
        for (error, product) in errors.iter_mut().zip(products) {
            *error = -sigmoid(product);
        }
        errors[0] += 1.0;

        let mut change = [f32x16::splat(simd, 0.0); CHUNKS];
        for (turn, (&target, error)) in targets.iter().zip(errors).enumerate() {
            if turn > 0 && target == context {
                continue;
            }
            let step = f32x16::splat(simd, rate * error);
            let target = &mut *self.contexts[target as usize];
            for (chunk, change) in change.iter_mut().enumerate() {
                let before = target.load(simd, chunk);
                *change = step.mul_add(before, *change);
                target.store(chunk, step.mul_add(centre.load(simd, chunk), before));
            }
        }
        for (chunk, change) in change.into_iter().enumerate() {
            centre.store(chunk, centre.load(simd, chunk) + change);
        }
    }
}

/// By a Padé approximant of tanh, which vectorises.
#[inline(always)]
fn sigmoid(x: f32) -> f32 {
    let half = 0.5 * x.clamp(-7.0, 7.0);
    let square = half * half;
    let above = half * (945.0 + square * (105.0 + square));
    0.5 + 0.5 * above / (945.0 + square * (420.0 + square * 15.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{seeded, uniform};

    #[test]
    fn the_sigmoid_is_close_everywhere() {
        for x in (-200..=200).map(|tenths| tenths as f32 / 10.0) {
            assert!((sigmoid(x) - 1.0 / (1.0 + (-x).exp())).abs() < 1e-3, "{x}");
        }
    }

    #[test]
    fn a_step_climbs_the_gradient_of_the_objective() {
        let mut random = seeded(1);
        let before = [(); 3].map(|()| Row(std::array::from_fn(|_| uniform(&mut random, 0.4))));
        let [mut centre, mut context, mut negative] = before;
        let mut block = Block {
            centres: &mut [&mut centre],
            contexts: &mut [&mut context, &mut negative],
            noise: &Noise::new(&[&0, &1]),
            random,
        };
        let rate = 1e-3;
        block.learn(&[[0, 0]], rate);

        let objective = |[centre, context, negative]: [[f64; DIMENSIONS]; 3]| {
            let product = |other: [f64; DIMENSIONS]| -> f64 {
                centre.iter().zip(other).map(|(a, b)| a * b).sum()
            };
            -(-product(context)).exp().ln_1p() - NEGATIVES as f64 * product(negative).exp().ln_1p()
        };
        for (row, after) in [centre, context, negative].iter().enumerate() {
            for at in 0..DIMENSIONS {
                let moved = |by: f64| {
                    let mut rows = before.map(|row| row.0.map(f64::from));
                    rows[row][at] += by;
                    objective(rows)
                };
                let slope = (moved(1e-6) - moved(-1e-6)) / 2e-6;
                let step = f64::from((after.0[at] - before[row].0[at]) / rate);
                assert!((step - slope).abs() < 5e-3, "{row}, {at}: {step}, {slope}");
            }
        }
    }
}
