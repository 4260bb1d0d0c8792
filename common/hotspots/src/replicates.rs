//! How a model's topics hold up when it is trained again under other seeds.

use redian_lda::TopicModel;
use redian_model::Stability;
use serde::{Deserialize, Serialize};

use crate::best_matches;

/// For each replicate, each topic's cosine with its best match there.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Replicates(Vec<Vec<f64>>);

impl Replicates {
    /// The seed of the next replicate, or None once `seeds` models have been compared.
    pub fn next_seed(&self, first: u64, seeds: u32) -> Option<u64> {
        let compared = self.0.len() as u64 + 1;
        (compared < seeds.into()).then(|| first.wrapping_add(compared))
    }

    pub fn add(&mut self, model: &TopicModel, replicate: &TopicModel) {
        let matches = best_matches(model, replicate, |_, _| true).into_iter();
        let cosines = matches.map(|best| best.map_or(0.0, |(_, cosine)| cosine));
        self.0.push(cosines.collect());
    }

    /// None without a replicate.
    pub fn stability(&self) -> Option<Stability> {
        let count = self.0.len();
        let mean = |topic: usize| self.0.iter().map(|of| of[topic]).sum::<f64>() / count as f64;
        Some(Stability {
            seeds: count as u32 + 1,
            cosines: (0..self.0.first()?.len()).map(mean).collect(),
        })
    }
}
