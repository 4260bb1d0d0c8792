//! A text's topics under a saved embedded topic model.

use redian_job::Result;
use redian_lda::TopicCounts;
use redian_model::{Embedded, Senses};
use redian_neural::etm::Network;

use crate::senses;

/// A smaller weight is not kept.
const LEAST_WEIGHT: f32 = 1e-5;

pub struct Reader<'a> {
    network: Network<'a>,
    senses: &'a [Senses],
}

impl<'a> Reader<'a> {
    pub fn new(embedded: &'a Embedded) -> Result<Self> {
        Ok(Self {
            network: Network {
                inputs: &embedded.inputs,
                means: &embedded.means,
            },
            senses: embedded.senses.as_deref().unwrap_or_default(),
        })
    }

    /// θ times the text's length. The ids are the text pipeline's, which knows no senses.
    pub fn infer(&self, text: &[u32]) -> TopicCounts {
        let theta = (self.network).topic_weights(&senses::choose(self.senses, text));
        let kept = (0..)
            .zip(theta)
            .filter(|&(_, weight)| weight >= LEAST_WEIGHT && !text.is_empty());
        TopicCounts(
            kept.map(|(topic, weight)| (topic, weight * text.len() as f32))
                .collect(),
        )
    }
}
