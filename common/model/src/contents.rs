//! What a model holds in memory. `frozen` has the forms in which it is stored.

use redian_lda::{ModelKind, Settings, TopicCounts, TopicModel};
use redian_text::{Pipeline, TextSettings, VocabularyEntry};
use redian_types::Record;
use serde::{Deserialize, Serialize};

use crate::{Choice, Embedded, Stability};

/// How much of its text stands in for a document's missing title.
const EXCERPT_CHARACTERS: usize = 100;

/// What training yields, apart from the documents' rows.
#[derive(Clone, Serialize, Deserialize)]
pub struct Fitted {
    /// Whether it reads bags of words or sentences. [`model_kind`](Self::model_kind) tells ETM from LDA.
    pub kind: ModelKind,
    pub pipeline: Pipeline,
    pub vocabulary: Vec<VocabularyEntry>,
    pub model: TopicModel,
    pub text_settings: TextSettings,
    pub settings: Settings,
    /// The sweeps that were done.
    pub sweeps: u32,
    /// Each topic's NPMI.
    pub coherence: Vec<f64>,
    /// How K was chosen. `None` if it was given.
    pub choice: Option<Choice>,
    pub stability: Option<Stability>,
    /// By word, and then by year.
    pub terms_by_year: Vec<TermInYear>,
    /// A sentence model's: by topic, and the best first.
    pub phrases: Vec<WordPair>,
    /// An embedded topic model's network.
    pub embedded: Option<Embedded>,
}

/// Which model was fitted, with what only that model has.
#[derive(Clone, Copy)]
pub enum FittedKind<'a> {
    Lda,
    Sentence,
    Embedded(&'a Embedded),
}

impl<'a> FittedKind<'a> {
    /// From these two fields of a [`Fitted`], for a caller that has moved others out of it.
    pub fn new(kind: ModelKind, embedded: Option<&'a Embedded>) -> Self {
        match (embedded, kind) {
            (Some(embedded), _) => Self::Embedded(embedded),
            (None, ModelKind::Lda) => Self::Lda,
            (None, ModelKind::Sentence) => Self::Sentence,
        }
    }

    /// Whether the model was sampled under Dirichlet priors. ETM has none.
    pub fn has_priors(self) -> bool {
        !matches!(self, Self::Embedded(_))
    }
}

/// Two words that share a topic's segments more often than chance would have it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WordPair {
    pub topic: u16,
    /// In their usual order.
    pub words: [u32; 2],
    /// The number of segments that hold both words, and the number that would by chance.
    pub segments: u64,
    pub expected: f64,
    /// G², the log-likelihood ratio against chance.
    pub score: f64,
}

/// How many of a year's documents have a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TermInYear {
    pub word: u32,
    pub year: i32,
    pub documents: u64,
}

impl Fitted {
    pub fn model_kind(&self) -> FittedKind<'_> {
        FittedKind::new(self.kind, self.embedded.as_ref())
    }

    /// The number of tokens in the corpus.
    pub fn tokens(&self) -> u64 {
        match self.model_kind() {
            FittedKind::Embedded(embedded) => embedded.tokens,
            _ => self.model.table().topic_totals().iter().sum(),
        }
    }

    /// Each part checks itself as it is decoded; this checks that they belong together.
    pub(crate) fn is_consistent(&self) -> bool {
        let (topics, words) = (self.model.topics(), self.model.words());
        let by_topic =
            |scores: &[f64]| scores.len() == topics && scores.iter().all(|score| score.is_finite());
        topics >= 2
            && words == self.pipeline.words().len()
            && self.embedded.as_ref().is_none_or(|it| it.fits(&self.model))
            && by_topic(&self.coherence)
            && self
                .stability
                .as_ref()
                .is_none_or(|of| by_topic(&of.cosines))
            && self.choice.as_ref().is_none_or(|of| of.chose(topics))
            && self
                .terms_by_year
                .iter()
                .all(|cell| (cell.word as usize) < words)
            && self.phrases.is_sorted_by_key(|pair| pair.topic)
            && self.phrases.iter().all(|pair| {
                usize::from(pair.topic) < topics
                    && pair.words.iter().all(|&word| (word as usize) < words)
                    && (pair.expected + pair.score).is_finite()
            })
    }
}

/// What a model keeps of one document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DocumentRow {
    pub id: String,
    /// Or the start of the text, if there is no title.
    pub title: String,
    pub year: Option<i32>,
    pub label: Option<String>,
    pub citations: Option<u32>,
    pub downloads: Option<u32>,
    pub keywords: Vec<String>,
    pub topics: TopicCounts,
}

impl DocumentRow {
    pub fn new(record: &Record, topics: TopicCounts) -> Self {
        let title = match (record.title.as_str(), record.r#abstract.as_str()) {
            ("", "") => excerpt(&record.text),
            ("", summary) => excerpt(summary),
            (title, _) => title.to_owned(),
        };
        Self {
            id: record.id.clone(),
            title,
            year: record.year,
            label: record.label.clone(),
            citations: record.citations,
            downloads: record.downloads,
            keywords: record.keywords.clone(),
            topics,
        }
    }

    pub(crate) fn fits(&self, topics: usize) -> bool {
        let counts = &self.topics.0;
        counts.is_sorted_by(|a, b| a.0 < b.0)
            && counts.iter().all(|&(topic, count)| {
                usize::from(topic) < topics && count.is_finite() && count > 0.0
            })
    }
}

fn excerpt(text: &str) -> String {
    let mut characters = text
        .split_whitespace()
        .flat_map(|word| [" ", word])
        .skip(1)
        .flat_map(str::chars);
    let mut start: String = characters.by_ref().take(EXCERPT_CHARACTERS).collect();
    if characters.next().is_some() {
        start.push('…');
    }
    start
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_title_is_the_start_of_the_text_on_one_line() {
        let title = |text: &str| {
            let record = Record {
                text: text.to_owned(),
                ..Record::default()
            };
            DocumentRow::new(&record, TopicCounts(Vec::new())).title
        };
        assert_eq!(title(" two\r\n lines "), "two lines");
        assert_eq!(title(&"热".repeat(100)), "热".repeat(100));
        assert_eq!(title(&"热".repeat(101)), "热".repeat(100) + "…");
    }
}
