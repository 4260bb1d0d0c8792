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
            repeats.push(run.len() as f32);
            let start = phi.len();
            phi.extend_from_slice(&self.unseen);
            for (topic, count) in self.model.table.row(run[0]) {
                phi[start + topic / LANES].0[topic % LANES] =
                    (count as f32 + beta) * self.scale[topic];
            }
        }
        let expected = self.instructions.run(FixedPoint {
            phi: &phi,
            repeats: &repeats,
            alpha: &self.alpha,
        });
        TopicCounts(
            (0..)
                .zip(expected.iter().flat_map(|lanes| lanes.0))
                .filter(|&(_, n)| n >= LEAST_COUNT)
                .collect(),
        )
    }
}

/// θ ← θ ∘ Σ_w c_w φ_w / (φ_w · θ) + α, from a uniform θ. The step is blind to θ's scale, so nothing normalises it.
struct FixedPoint<'a> {
    phi: &'a [Lanes],
    repeats: &'a [f32],
    alpha: &'a [Lanes],
}

impl Vectorised for FixedPoint<'_> {
    type Output = Vec<Lanes>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Vec<Lanes> {
        let width = self.alpha.len();
        let mut theta = vec![Lanes([1.0; LANES]); width];
        let mut expected = vec![Lanes::ZERO; width];
        let mut shares = vec![0.0; self.repeats.len()];
        for _ in 0..STEPS {
            for ((row, share), repeats) in self
                .phi
                .chunks_exact(width)
                .zip(&mut shares)
                .zip(self.repeats)
            {
                let mut sum = simd.splat(0.0);
                for (phi, theta) in row.iter().zip(&theta) {
                    sum = simd.add(sum, simd.mul(simd.load(&phi.0), simd.load(&theta.0)));
                }
                *share = repeats / simd.store(simd.running_sum(sum)).0[LANES - 1];
            }
            for column in 0..width {
                let mut sum = simd.splat(0.0);
                for (row, &share) in self.phi.chunks_exact(width).zip(&shares) {
                    sum = simd.add(sum, simd.mul(simd.load(&row[column].0), simd.splat(share)));
                }
                let counts = simd.mul(sum, simd.load(&theta[column].0));
                expected[column] = simd.store(counts);
                theta[column] = simd.store(simd.add(counts, simd.load(&self.alpha[column].0)));
            }
        }
        expected
    }
}
