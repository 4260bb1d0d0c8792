//! The clusters that a job's models start from. They are found from a sample of the token ids that
//! workers hand over. Nothing of them is saved: a job that is resumed finds the same ones again.

use bytes::Bytes;
use redian_model::Themes;
use redian_proto::{Detail, Fit, frames};
use redian_themes::{Clusters, Count, Sample};
use redian_types::TokenIds;

use super::messages::Vocabulary;

pub struct ThemeFinder {
    sample: Sample,
    /// Those of the present fit.
    pub found: Option<Found>,
}

pub struct Found {
    /// With the background.
    pub topics: usize,
    /// False if the papers form no cluster.
    pub are_clusters: bool,
    /// In the order of training, and without terms.
    pub themes: Themes,
    /// An encoded [`ThemeStart`](redian_themes::ThemeStart).
    pub start: Bytes,
}

impl ThemeFinder {
    pub fn new(records: u64, vocabulary: &Vocabulary) -> Self {
        let kept = &vocabulary.entries[..vocabulary.pipeline.words().len()];
        Self {
            sample: Sample::new(records, kept.iter().map(|entry| entry.documents)),
            found: None,
        }
    }

    /// Takes what it needs of a shard's token ids. Taking a shard twice changes nothing.
    pub fn add_shard(&mut self, first: u64, token_ids: &[u8]) -> redian_model::Result<()> {
        for (number, body) in (first..).zip(frames::bodies(token_ids)) {
            let body = body?;
            if self.sample.draws(number) {
                let ids: TokenIds = redian_model::decode(body)?;
                self.sample.add(number, &ids.words);
            }
        }
        Ok(())
    }

    /// Finds the fit's clusters, unless that is done. Without `topics`, the graph decides K.
    pub fn find(&mut self, fit: &Fit, topics: Option<usize>) -> &Found {
        self.found.get_or_insert_with(|| {
            let count = match (topics, fit.detail.unwrap_or_default()) {
                (Some(topics), _) => Count::Exactly(topics - 1),
                (None, Detail::Broad) => Count::Natural(redian_themes::Detail::Broad),
                (None, Detail::Normal) => Count::Natural(redian_themes::Detail::Normal),
                (None, Detail::Fine) => Count::Natural(redian_themes::Detail::Fine),
            };
            let clusters = redian_themes::find(&self.sample, count, fit.resamples());
            let mut themes = describe(&clusters);
            (themes.papers, themes.neighbours) =
                (self.sample.papers() as u64, clusters.links as u32);
            themes.resamples = fit.resamples();
            Found {
                topics: clusters.count + 1,
                are_clusters: clusters.are_found,
                themes,
                start: redian_model::encode(&clusters.start).into(),
            }
        })
    }
}

/// Cluster 0 is topic 1, after the background.
fn describe(clusters: &Clusters) -> Themes {
    let by_topic = || [None].into_iter().chain((0..clusters.count).map(Some));
    let mut themes = Themes::default();
    themes.resolution = clusters.resolution;
    themes.areas = by_topic()
        .map(|cluster| Some(clusters.areas.get(cluster?)? + 1))
        .collect();
    themes.resample_stability = by_topic()
        .map(|cluster| clusters.stability.get(cluster?).copied())
        .collect();
    themes.trained_as = (0..=clusters.count as u16).collect();
    themes
}
