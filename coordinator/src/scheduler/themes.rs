//! The clusters that a job's models start from. They are found from a sample of the token ids that
//! workers hand over. Nothing of them is saved: a job that is resumed finds the same ones again.

use std::sync::Arc;

use bytes::Bytes;
use redian_model::{Centroid, GivenTheme, ThemeEmbeddings, Themes};
use redian_proto::{Detail, EarlierModel, Fit, frames};
use redian_themes::{Clusters, Count, Sample};
use redian_types::{ChineseWords, TokenIds};

use super::messages::Vocabulary;
use super::seed_words;

/// An update looks for new themes among about so many of its new papers.
const MOST_NEW_PAPERS: u64 = 5000;

pub struct ThemeFinder {
    sample: Sample,
    vocabulary: Vocabulary,
    /// Of an update, with the number of its new documents.
    earlier: Option<(Arc<EarlierModel>, u64)>,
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
    pub fn new(records: u64, vocabulary: &Vocabulary, first: &Fit) -> Self {
        let new = |earlier: &EarlierModel| {
            earlier.clusters.iter().filter(|it| it.is_none()).count() as u64
        };
        let kept = &vocabulary.entries[..vocabulary.pipeline.words().len()];
        Self {
            sample: Sample::new(records, kept.iter().map(|entry| entry.documents))
                .with_languages(ChineseWords::new(vocabulary.pipeline.words()))
                .with_embeddings(first.embeddings.as_ref().map(|it| it.1.clone())),
            vocabulary: vocabulary.clone(),
            earlier: first.earlier.as_ref().map(|it| (it.clone(), new(it))),
            found: None,
        }
    }

    /// Takes what it needs of a shard's token ids. Taking a shard twice changes nothing.
    pub fn add_shard(&mut self, first: u64, token_ids: &[u8]) -> redian_model::Result<()> {
        for (number, body) in (first..).zip(frames::bodies(token_ids)) {
            let body = body?;
            // However few the new papers are, they must be seen to found a theme.
            let is_new_and_drawn = self.earlier.as_ref().is_some_and(|(earlier, new)| {
                earlier.clusters.get(number as usize) == Some(&None)
                    && Sample::draws_among(number, *new, MOST_NEW_PAPERS)
            });
            if self.sample.draws(number) || is_new_and_drawn {
                let ids: TokenIds = redian_model::decode(body)?;
                self.sample.add(number, &ids.words);
            }
        }
        Ok(())
    }

    /// Finds the fit's clusters, unless that is done. Without `topics`, the graph decides K.
    pub fn find(&mut self, fit: &Fit, topics: Option<usize>) -> &Found {
        self.found.get_or_insert_with(|| {
            if let Some((earlier, _)) = &self.earlier {
                return extend(&self.sample, earlier, fit);
            }
            let count = match (topics, fit.detail.unwrap_or_default()) {
                (Some(topics), _) => Count::Exactly(topics - 1),
                (None, Detail::Broad) => Count::Natural(redian_themes::Detail::Broad),
                (None, Detail::Normal) => Count::Natural(redian_themes::Detail::Normal),
                (None, Detail::Fine) => Count::Natural(redian_themes::Detail::Fine),
            };
            let seeds = seed_words::of(&fit.themes, &self.vocabulary);
            let clusters = redian_themes::find_around(&self.sample, count, fit.resamples(), &seeds);
            let mut themes = describe(&clusters, fit);
            for (theme, cluster) in fit.themes.iter().zip(&clusters.given) {
                let topic = cluster.map(|cluster| cluster as u16 + 1);
                if let Some(topic) = topic {
                    themes.names.resize(clusters.count + 1, None);
                    themes.names[usize::from(topic)] = Some(theme.name.clone());
                }
                themes.given.push(GivenTheme {
                    topic,
                    ..theme.clone()
                });
            }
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

/// The earlier themes with all that was known of them, and any that the new papers found.
fn extend(sample: &Sample, earlier: &EarlierModel, fit: &Fit) -> Found {
    let mut themes = earlier.themes.clone();
    let areas = Vec::from_iter(themes.areas.iter().flatten().map(|area| area - 1));
    let clusters =
        redian_themes::extend(sample, &earlier.clusters, themes.numbers.len() - 1, &areas);
    let (topics, found) = (clusters.count + 1, describe(&clusters, fit));
    (themes.areas, themes.trained_as) = (found.areas, found.trained_as);
    themes.embeddings = found.embeddings;
    themes.resample_stability.resize(topics, None);
    themes.names.resize(topics, None);
    let founded = topics - themes.numbers.len();
    themes.numbers.extend((earlier.next_number..).take(founded));
    Found {
        topics,
        are_clusters: true,
        themes,
        start: redian_model::encode(&clusters.start).into(),
    }
}

/// Cluster 0 is topic 1, after the background.
fn describe(clusters: &Clusters, fit: &Fit) -> Themes {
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
    themes.embeddings = fit.embeddings.as_ref().map(|(encoder, vectors)| {
        let topic = |document| Some(usize::from(clusters.start.fixed(document)?) + 1);
        let centroid = |(centre, vector): (usize, Vec<f32>)| {
            (!vector.is_empty()).then_some(Centroid { centre, vector })
        };
        ThemeEmbeddings {
            encoder: encoder.clone(),
            centres: vectors.centres().to_vec(),
            centroids: vectors
                .centroids(clusters.count + 1, topic)
                .into_iter()
                .map(centroid)
                .collect(),
        }
    });
    themes
}
