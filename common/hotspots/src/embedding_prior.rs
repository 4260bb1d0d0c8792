//! A few words tell little of a text's theme, so its embedding has a say too.

use std::collections::BTreeMap;

use redian_lda::{BACKGROUND, TopicCounts};
use redian_model::ThemeEmbeddings;
use redian_text::Language;
use redian_types::{Embedding, Record, dot};

/// A theme's weight falls by e for each so much of cosine that it is further away than the nearest.
const TEMPERATURE: f64 = 0.04;
/// The nearest theme's weight. Whole numbers have the same sum in any order of the topics.
const NEAREST_WEIGHT: f64 = 100.0;

pub struct EmbeddingPrior {
    centres: Vec<Vec<f32>>,
    /// Each theme with the place of its centre, and its direction from there.
    themes: Vec<(u16, usize, Vec<f32>)>,
}

impl EmbeddingPrior {
    /// The embedding counts as much as so many tokens of the themes.
    pub const TOKENS: f64 = 10.0;

    pub fn new(embeddings: &ThemeEmbeddings) -> Self {
        let centres = embeddings.centres.clone();
        let themes = (0..).zip(&embeddings.centroids).filter_map(|(topic, it)| {
            let it = it.as_ref()?;
            Some((
                topic,
                it.centre,
                Embedding::direction(&it.vector, &centres[it.centre]),
            ))
        });
        Self {
            themes: themes.collect(),
            centres,
        }
    }

    /// Moves a part of the themes' tokens to those of the record's language that are nearest to
    /// its embedding. The background keeps its own.
    pub fn apply(
        &self,
        counts: TopicCounts,
        record: &Record,
        embedding: &Embedding,
    ) -> TopicCounts {
        let centre =
            usize::from(self.centres.len() > 1 && Language::of(record) == Language::CHINESE);
        let direction = Embedding::direction(&embedding.unit(), &self.centres[centre]);
        let own = self.themes.iter().filter(|theme| theme.1 == centre);
        let cosines = Vec::from_iter(own.map(|it| (it.0, f64::from(dot(&direction, &it.2)))));
        let nearest = cosines.iter().fold(f64::MIN, |most, it| most.max(it.1));
        let weight =
            |cosine: f64| (NEAREST_WEIGHT * libm::exp((cosine - nearest) / TEMPERATURE)).floor();
        let weights = cosines
            .iter()
            .map(|&(topic, cosine)| (topic, weight(cosine)));
        let weights = Vec::from_iter(weights.filter(|it| it.1 > 0.0));
        let themed = counts.0.iter().filter(|cell| cell.0 != BACKGROUND);
        let tokens: f64 = themed.map(|cell| f64::from(cell.1)).sum();
        if weights.is_empty() || counts.0.is_empty() {
            return counts;
        }
        let (part, total) = (
            Self::TOKENS / (Self::TOKENS + tokens),
            weights.iter().map(|it| it.1).sum::<f64>(),
        );
        let kept = |&(topic, count): &(u16, f32)| {
            (
                topic,
                f64::from(count) * if topic == BACKGROUND { 1.0 } else { 1.0 - part },
            )
        };
        let mut cells = BTreeMap::from_iter(counts.0.iter().map(kept));
        // A text of background words alone still has a nearest theme.
        let moved = (part * tokens).max(0.01);
        for (topic, weight) in weights {
            *cells.entry(topic).or_default() += moved * weight / total;
        }
        TopicCounts(
            cells
                .into_iter()
                .map(|(topic, count)| (topic, count as f32))
                .collect(),
        )
    }
}
