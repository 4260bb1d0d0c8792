//! What a model that was started from themes holds besides its topics.
//!
//! In such a model the background is topic 0, and the themes are numbered from 1 by their heat.

use redian_types::EncoderId;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Themes {
    /// The papers in the graph: all that have a word, or a sample of a large corpus.
    pub papers: u64,
    /// Each was linked to at most so many nearest papers.
    pub neighbours: u32,
    /// Leiden's resolution, if the graph decided K. Otherwise it was cut into K − 1 clusters.
    pub resolution: Option<f64>,
    /// By topic, from 1 in the order of their hottest themes. None for the background, and for
    /// every topic where there are few themes.
    pub areas: Vec<Option<u32>>,
    /// How many resamples of the papers were clustered.
    pub resamples: u32,
    /// By topic: the mean Jaccard index of its cluster with the most similar one of each resample.
    /// None for the background, and without resamples.
    pub resample_stability: Vec<Option<f64>>,
    /// By topic: the terms that set its papers apart from the rest, the best first. The background
    /// has none. A paper belongs to its strongest topic other than the background.
    pub terms: Vec<Vec<ThemeTerm>>,
    /// By topic: its number in training. The rounding of a document's weights depends on the order
    /// of the topics, so new documents are weighed in that order too.
    pub trained_as: Vec<u16>,
    /// Empty, or by topic: the name of a theme that the user gave, or that an update kept.
    pub names: Vec<Option<String>>,
    /// Empty, or after an update each topic's number in all outputs. They rise, and have gaps where
    /// a split had taken a number.
    pub numbers: Vec<u16>,
    pub given: Vec<GivenTheme>,
    /// Set if a sentence encoder helped to find the themes.
    pub embeddings: Option<ThemeEmbeddings>,
    /// Only in a revised model: the topics into which the user merged themes of two languages.
    #[serde(skip)]
    pub bilingual: Vec<usize>,
}

/// Where the themes lie among the papers' embeddings. Every vector is a mean of unit vectors.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ThemeEmbeddings {
    pub encoder: EncoderId,
    /// One for all papers; in two languages, one for the others and one for the Chinese.
    pub centres: Vec<Vec<f32>>,
    /// By topic. None for the background, and for a theme of which no paper was encoded.
    pub centroids: Vec<Option<Centroid>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Centroid {
    /// The place of its language's centre.
    pub centre: usize,
    pub vector: Vec<f32>,
}

impl ThemeEmbeddings {
    fn fits(&self, topics: usize) -> bool {
        let centroids = || self.centroids.iter().flatten();
        let mut vectors = self.centres.iter().chain(centroids().map(|it| &it.vector));
        (1..=2).contains(&self.centres.len())
            && self.centroids.len() == topics
            && centroids().all(|it| it.centre < self.centres.len())
            && vectors
                .all(|it| it.len() == self.centres[0].len() && it.iter().all(|it| it.abs() < 1.001))
    }
}

/// A theme that the user named by a few words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GivenTheme {
    pub name: String,
    pub words: Vec<String>,
    /// None before training, and if the papers do not support it.
    pub topic: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ThemeTerm {
    pub word: u32,
    /// The theme's papers that have it.
    pub documents: u64,
    /// G², the log-likelihood ratio of that number against the other papers'.
    pub score: f64,
}

impl Themes {
    pub(crate) fn fits(&self, topics: usize, words: usize) -> bool {
        let mut order = self.trained_as.clone();
        order.sort_unstable();
        let is_sound = |term: &ThemeTerm| (term.word as usize) < words && term.score.is_finite();
        let is_share = |value: &f64| (0.0..1.001).contains(value);
        order.into_iter().map(usize::from).eq(0..topics)
            && [
                self.areas.len(),
                self.resample_stability.len(),
                self.terms.len(),
            ] == [topics; 3]
            && self
                .areas
                .iter()
                .flatten()
                .all(|&area| (1..topics).contains(&(area as usize)))
            && [0, topics].contains(&self.names.len())
            && [0, topics].contains(&self.numbers.len())
            && self.numbers.is_sorted_by(|a, b| a < b)
            && (self.given.iter()).all(|it| it.topic.is_none_or(|it| usize::from(it) < topics))
            && self.resample_stability.iter().flatten().all(is_share)
            && self.embeddings.as_ref().is_none_or(|it| it.fits(topics))
            && self.resolution.is_none_or(f64::is_finite)
            && self.terms.iter().flatten().all(is_sound)
    }
}
