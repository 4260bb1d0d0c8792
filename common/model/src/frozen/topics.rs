//! The stored forms of trained topics, which a RUN, a classifier and an estimator share.

use redian_lda::Table;
use serde::{Deserialize, Serialize};

use super::Frozen;
use crate::{Error, Result};

#[derive(Serialize, Deserialize)]
pub(crate) struct TopicModel {
    /// As [`Table::to_bytes`] packs it.
    table: Vec<u8>,
    alpha: Vec<f64>,
    beta: f64,
}

impl Frozen for TopicModel {
    type Live = redian_lda::TopicModel;

    fn freeze(live: &Self::Live) -> Self {
        Self {
            table: live.table().to_bytes(),
            alpha: live.alpha().to_vec(),
            beta: live.beta(),
        }
    }

    fn thaw(self) -> Result<Self::Live> {
        Table::from_bytes(&self.table)
            .and_then(|table| Self::Live::new(table, self.alpha, self.beta))
            .map_err(|error| Error::Malformed(error.to_string()))
    }
}

frozen! {
    struct Embedded for crate::Embedded {
        source: VectorSource,
        dimensions: usize,
        tokens: u64,
        inputs: Vec<f32>,
        means: Vec<f32>,
        senses: Option<Vec<Senses>>,
    }

    struct Senses for crate::Senses {
        entries: Vec<u32>,
        neighbours: Vec<u32>,
        scores: Vec<f32>,
    }
}

frozen! {
    enum VectorSource for crate::VectorSource {
        Word2Vec,
        File(name: String),
        Encoder(name: String),
    }
}
