//! A document's topics under a trained model, by a fixed point that needs no random numbers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::TopicModel;
use crate::fixed_point::FixedPoint;
use crate::simd::{InstructionSet, LANES, Lanes, lanes_of};

const LEAST_COUNT: f32 = 0.1;
/// The rows of the first words, which are the commonest, are kept unpacked in so many vectors: 4 MiB.
const KEPT_VECTORS: usize = 1 << 16;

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
    kept_rows: Vec<Lanes>,
}

impl Inferencer {
    pub fn new(model: Arc<TopicModel>, instructions: InstructionSet) -> Self {
        let totals = model.table.smoothed_totals(model.beta());
        let mut inferencer = Self {
            alpha: lanes_of(model.alpha().iter().copied()),
            scale: totals.iter().map(|total| (1.0 / total) as f32).collect(),
            unseen: lanes_of(totals.iter().map(|total| model.beta() / total)),
            kept_rows: Vec::new(),
            model,
            instructions,
        };
        let mut rows = Vec::new();
        for word in 0..(KEPT_VECTORS / inferencer.unseen.len()).min(inferencer.model.words()) {
            inferencer.push_row(word, &mut rows);
        }
        inferencer.kept_rows = rows;
        inferencer
    }

    /// Appends a word's φ.
    fn push_row(&self, word: usize, phi: &mut Vec<Lanes>) {
        let (width, start) = (self.unseen.len(), phi.len());
        if let Some(row) = self.kept_rows.get(word * width..(word + 1) * width) {
            return phi.extend_from_slice(row);
        }
        let beta = self.model.beta() as f32;
        phi.extend_from_slice(&self.unseen);
        for (topic, count) in self.model.table.row(word) {
            phi[start + topic / LANES].0[topic % LANES] = (count as f32 + beta) * self.scale[topic];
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
        let mut repeats = Vec::with_capacity(words.len());
        let mut phi = Vec::with_capacity(words.chunk_by(|a, b| a == b).count() * self.unseen.len());
        for run in words.chunk_by(|a, b| a == b) {
            repeats.push(run.len() as f64);
            self.push_row(run[0], &mut phi);
        }
        let expected = self.instructions.run(FixedPoint {
            phi,
            repeats: lanes_of(repeats.into_iter()),
            alpha: self.alpha.clone(),
            stops_early: self.model.stops_early,
        });
        TopicCounts::of(&expected)
    }
}
