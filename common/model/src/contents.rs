//! The saved types. A change to any of them, or to a type within them, is a new format.

use redian_lda::{Settings, TopicCounts, TopicModel};
use redian_records::Record;
use redian_text::{Pipeline, TextSettings, VocabularyEntry};
use serde::{Deserialize, Serialize};

/// How much of its text stands in for a document's missing title.
const EXCERPT_CHARACTERS: usize = 100;

/// What training yields, apart from the documents' rows.
#[derive(Serialize, Deserialize)]
pub struct Fitted {
    pub pipeline: Pipeline,
    pub vocabulary: Vec<VocabularyEntry>,
    pub model: TopicModel,
    pub text_settings: TextSettings,
    pub settings: Settings,
    /// The sweeps that were done.
    pub sweeps: u32,
    /// Each topic's NPMI.
    pub coherence: Vec<f64>,
}

impl Fitted {
    /// Each part checks itself as it is decoded; this checks that they belong together.
    pub(crate) fn is_consistent(&self) -> bool {
        self.model.topics() >= 2
            && self.model.words() == self.pipeline.words().len()
            && self.coherence.len() == self.model.topics()
            && self.coherence.iter().all(|npmi| npmi.is_finite())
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
