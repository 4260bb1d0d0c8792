//! The clusters that a worker's documents start in.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use rayon::prelude::*;
use redian_lda::{BACKGROUND, Documents};
use redian_themes::ThemeStart;

/// A model and its replicates start from the same clusters, so each shard's are found once.
pub struct ThemeClusters {
    encoded: Bytes,
    start: ThemeStart,
    /// The topic of each document's cluster.
    by_shard: BTreeMap<u64, Vec<u16>>,
}

impl ThemeClusters {
    /// `earlier` is kept if it is of the same `encoded` [`ThemeStart`].
    pub fn of(encoded: &Bytes, earlier: Option<Self>) -> redian_model::Result<Self> {
        match earlier.filter(|earlier| earlier.encoded == *encoded) {
            Some(earlier) => Ok(earlier),
            None => Ok(Self {
                encoded: encoded.clone(),
                start: redian_model::decode(encoded)?,
                by_shard: BTreeMap::new(),
            }),
        }
    }

    /// For each shard, the topic of each document's cluster.
    pub fn topics(&mut self, shards: &[u64], documents: &[&Arc<Documents>]) -> Vec<Vec<u16>> {
        let find = |(&first, all): (&u64, &&Arc<Documents>)| {
            let texts = (0..all.len()).map(|index| all.get(index));
            let clusters = self.start.clusters(first, texts).into_iter();
            let topics = clusters.map(|cluster| cluster.map_or(BACKGROUND, |it| it + 1));
            (first, topics.collect())
        };
        let all = shards.par_iter().zip(documents);
        let new = all.filter(|(first, _)| !self.by_shard.contains_key(first));
        let found: Vec<_> = new.map(find).collect();
        self.by_shard.extend(found);
        shards.iter().map(|it| self.by_shard[it].clone()).collect()
    }
}
