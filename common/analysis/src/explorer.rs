//! A RUN in memory, to be filtered and read paper by paper.
//!
//! Its three parts are made apart, so that each can be shown as soon as it is ready. [`Papers`] and
//! the [`Atlas`] are of the trained model, and outlive any edit. Everything is by trained document.

mod atlas;
mod query;

pub use atlas::{Atlas, Label};
pub use query::{Answer, Query};

use rayon::prelude::*;
use redian_bibliometrics::Indexes;
use redian_hotspots::Ranking;
use redian_model::Result;
use redian_types::Record;

use crate::{Citation, Counterparts, RunView, Settings, analysis};

/// The stored text of each paper.
pub struct Papers {
    pub records: Vec<(Record, Citation)>,
    /// All that a search looks in, in lower case.
    texts: Vec<String>,
    indexes: Indexes,
}

impl Papers {
    /// `trained` is a view without edits. Runs on the caller's rayon pool, as do the others.
    pub fn new(trained: &RunView) -> Result<Self> {
        let mut records = Vec::new();
        let columns = ["title", "abstract", "text", "year", "citations", "doi"];
        let indexes = trained.index(&trained.corpus()?, &columns, |paper, is_modelled| {
            records.extend(is_modelled.then(|| (paper.record.clone(), Citation::of(paper))));
        })?;
        let text = |(record, citation): &(Record, Citation)| {
            let fields = [&record.id, &record.title, &record.r#abstract, &record.text]
                .into_iter()
                .chain(&record.keywords)
                .chain(&citation.authors)
                .chain(&citation.venue);
            Vec::from_iter(fields.map(String::as_str))
                .join("\n")
                .to_lowercase()
        };
        Ok(Self {
            texts: records.par_iter().map(text).collect(),
            records,
            indexes,
        })
    }
}

/// The hotspots as the edits leave them.
pub struct Topics {
    pub view: RunView,
    pub ranking: Ranking,
    pub counterparts: Option<Counterparts>,
    /// Each paper's strongest topics by number, with their weights. None if it is not shown.
    pub of_paper: Vec<[Option<(u16, f32)>; 3]>,
}

impl Topics {
    pub fn new(view: RunView, settings: &Settings) -> Result<Self> {
        let background = view.background()?;
        let strongest = |row: &_, _| {
            view.list(std::slice::from_ref(row), background)[0]
                .topics
                .map(|it| it.map(|(topic, weight)| (topic as u16, weight as f32)))
        };
        let (ranking, shown) = rayon::join(
            || analysis::rank(&view, settings, || view.documents()),
            || RunView::gather(view.model(), strongest),
        );
        let mut of_paper = vec![[None; 3]; view.trained().document_count() as usize];
        view.shown()
            .zip(shown?)
            .for_each(|(document, topics)| of_paper[document] = topics);
        let (ranking, _) = ranking?;
        Ok(Self {
            counterparts: Counterparts::of(&view, &ranking)?,
            ranking,
            of_paper,
            view,
        })
    }

    pub fn main(&self, paper: usize) -> Option<usize> {
        Some(self.of_paper.get(paper)?[0]?.0.into())
    }

    /// Each form of those of a paper's words that belong to its strongest topics, with the topic's number.
    pub fn marks(&self, paper: usize, words: &[u32]) -> Vec<(&str, usize)> {
        /// A lesser topic would claim words by chance.
        const LEAST_WEIGHT: f32 = 0.05;
        let (table, revision) = (
            self.view.model().fitted().model.table(),
            self.view.revision(),
        );
        let strong = self.of_paper[paper]
            .iter()
            .flatten()
            .filter(|it| it.1 >= LEAST_WEIGHT);
        let mut weights = Vec::from_iter(
            strong.map(|&(number, weight)| (usize::from(number), f64::from(weight))),
        );
        let (background, totals) = (self.ranking.background_topic, table.topic_totals());
        weights.push((background, 1.0 - weights.iter().map(|it| it.1).sum::<f64>()));
        let mut marks = Vec::new();
        for &word in words {
            let claim = |&(number, weight): &(usize, f64)| {
                revision.topic(number).map_or(0.0, |topic| {
                    weight * f64::from(table.get(word as usize, topic))
                        / totals[topic].max(1) as f64
                })
            };
            let owner = weights
                .iter()
                .max_by(|a, b| claim(a).total_cmp(&claim(b)))
                .map(|it| it.0)
                .filter(|&it| it != background);
            if let (Some(topic), Some(entry)) = (owner, self.view.vocabulary().get(word as usize)) {
                marks.extend(
                    entry
                        .forms
                        .iter()
                        .chain([&entry.word])
                        .map(|form| (form.as_str(), topic)),
                );
            }
        }
        marks
    }
}
