//! A document's topics under a trained model, by a fixed point that needs no random numbers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::TopicModel;
use crate::simd::{InstructionSet, LANES, Lanes, Simd, Vectorised, lanes_of};

const STEPS: usize = 50;
const LEAST_COUNT: f32 = 0.1;

/// A document's expected tokens in each topic that has at least 0.1, by rising topic.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TopicCounts(pub Vec<(u16, f32)>);

impl TopicCounts {
    /// With topic `k` under the number `numbers[k]`.
    pub fn renumbered(mut self, numbers: &[u16]) -> Self {
        (self.0.iter_mut()).for_each(|cell| cell.0 = numbers[usize::from(cell.0)]);
        self.0.sort_unstable_by_key(|cell| cell.0);
        self
    }

    pub(crate) fn of(expected: &[Lanes]) -> Self {
        let all = (0..).zip(expected.iter().flat_map(|lanes| lanes.0));
        Self(all.filter(|&(_, n)| n >= LEAST_COUNT).collect())
    }
}

pub struct Inferencer {
    model: Arc<TopicModel>,
    instructions: InstructionSet,
    alpha: Vec<Lanes>,
    /// 1 / (n_k + Vβ).
    scale: Vec<f32>,
    /// φ of a word with no count.
    unseen: Vec<Lanes>,
}

impl Inferencer {
    pub fn new(model: Arc<TopicModel>, instructions: InstructionSet) -> Self {
        let totals = model.table.smoothed_totals(model.beta());
        Self {
            alpha: lanes_of(model.alpha().iter().copied()),
            scale: totals.iter().map(|total| (1.0 / total) as f32).collect(),
            unseen: lanes_of(totals.iter().map(|total| model.beta() / total)),
            model,
            instructions,
        }
    }

    /// The order of the words makes no difference; ids outside the vocabulary are passed over.
    pub fn infer(&self, words: &[u32]) -> TopicCounts {
        let mut words: Vec<usize> = words
            .iter()
            .map(|&id| id as usize)
            .filter(|&id| id < self.model.words())
            .collect();
        words.sort_unstable();
        let beta = self.model.beta() as f32;
        let mut repeats = Vec::with_capacity(words.len());
        let mut phi = Vec::with_capacity(words.chunk_by(|a, b| a == b).count() * self.unseen.len());
        for run in words.chunk_by(|a, b| a == b) {
            repeats.push(run.len() as f64);
            let start = phi.len();
            phi.extend_from_slice(&self.unseen);
            for (topic, count) in self.model.table.row(run[0]) {
                phi[start + topic / LANES].0[topic % LANES] =
                    (count as f32 + beta) * self.scale[topic];
            }
        }
        let expected = self.instructions.run(FixedPoint {
            phi: &phi,
            repeats: &lanes_of(repeats.into_iter()),
            alpha: &self.alpha,
        });
        TopicCounts::of(&expected)
    }
}

/// θ ← θ ∘ Σ_w c_w φ_w / (φ_w · θ) + α, from a uniform θ. The step is blind to θ's scale, so nothing normalises it.
struct FixedPoint<'a> {
    phi: &'a [Lanes],
    repeats: &'a [Lanes],
    alpha: &'a [Lanes],
}

impl Vectorised for FixedPoint<'_> {
    type Output = Vec<Lanes>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Vec<Lanes> {
        let width = self.alpha.len();
        let mut theta = vec![Lanes([1.0; LANES]); width];
        let mut expected = vec![Lanes::ZERO; width];
        let mut shares = vec![Lanes::ZERO; self.repeats.len()];
        // A lane without a word keeps an earlier sum, which is never zero.
        let mut sums = [Lanes([1.0; LANES]); LANES];
        for _ in 0..STEPS {
            let groups = self.phi.chunks(LANES * width).zip(self.repeats);
            for ((rows, repeats), shares) in groups.zip(&mut shares) {
                for (row, sums) in rows.chunks(width).zip(&mut sums) {
                    let mut sum = simd.splat(0.0);
                    for (phi, theta) in row.iter().zip(&theta) {
                        sum = simd.add(sum, simd.mul(simd.load(&phi.0), simd.load(&theta.0)));
                    }
                    *sums = simd.store(sum);
                }
                let mut totals = simd.transpose(&sums);
                for lane in (1..LANES).rev() {
                    totals[lane & (lane - 1)] = simd.add(totals[lane & (lane - 1)], totals[lane]);
                }
                *shares = simd.store(simd.div(simd.load(&repeats.0), totals[0]));
            }
            let mut column = 0;
            while column < width {
                column += match width - column {
                    4.. => self.spread::<S, 4>(simd, &shares, column, &mut expected),
                    3 => self.spread::<S, 3>(simd, &shares, column, &mut expected),
                    2 => self.spread::<S, 2>(simd, &shares, column, &mut expected),
                    _ => self.spread::<S, 1>(simd, &shares, column, &mut expected),
                };
            }
            for ((expected, theta), alpha) in expected.iter_mut().zip(&mut theta).zip(self.alpha) {
                let counts = simd.mul(simd.load(&expected.0), simd.load(&theta.0));
                *expected = simd.store(counts);
                *theta = simd.store(simd.add(counts, simd.load(&alpha.0)));
            }
        }
        expected
    }
}

impl FixedPoint<'_> {
    /// Sums the rows, each by its share, in several columns at once so that the additions overlap.
    #[inline(always)]
    fn spread<S: Simd, const COLUMNS: usize>(
        &self,
        simd: S,
        shares: &[Lanes],
        first: usize,
        out: &mut [Lanes],
    ) -> usize {
        let width = out.len();
        let mut sums = [simd.splat(0.0); COLUMNS];
        for (rows, shares) in self.phi.chunks(LANES * width).zip(shares) {
            for (row, &share) in rows.chunks(width).zip(&shares.0) {
                for (sum, phi) in sums.iter_mut().zip(&row[first..][..COLUMNS]) {
                    *sum = simd.add(*sum, simd.mul(simd.load(&phi.0), simd.splat(share)));
                }
            }
        }
        for (out, sum) in out[first..].iter_mut().zip(sums) {
            *out = simd.store(sum);
        }
        COLUMNS
    }
}
