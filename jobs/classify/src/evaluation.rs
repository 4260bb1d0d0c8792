//! How well a classifier did.

use std::path::Path;

use redian_classify::{Confusion, Scores};
use redian_job::{Error, Result};
use redian_report::classes::{Matrix, write_confusion};
use serde_json::{Value, json};

/// The column of the texts that got no label.
const UNANSWERED: &str = "(no known word)";

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// The classifier's, and then those that only the test has.
    pub labels: Vec<String>,
    pub confusion: Confusion,
}

impl Evaluation {
    /// The classes that were true or predicted for some text.
    pub fn classes(&self) -> impl Iterator<Item = (usize, Scores)> {
        (0..self.labels.len()).filter_map(|class| Some((class, self.confusion.scores(class)?)))
    }

    /// A class's label, marked if training never saw it.
    pub fn name(&self, class: usize) -> String {
        match class < self.confusion.known_classes() {
            true => self.labels[class].clone(),
            false => format!("(not in training) {}", self.labels[class]),
        }
    }

    /// The confusion matrix of [`classes`](Self::classes): the names of its columns, and its rows.
    pub fn matrix(&self) -> (Vec<String>, Vec<(String, Vec<u64>)>) {
        let confusion = &self.confusion;
        let classes: Vec<usize> = self.classes().map(|(class, _)| class).collect();
        let known = &classes[..classes.partition_point(|&class| class < confusion.known_classes())];
        let any_unanswered = confusion.all_unanswered() > 0;
        let row = |&truth: &usize| {
            let counts = known.iter().map(|&class| confusion.row(truth)[class]);
            let unanswered = any_unanswered.then(|| confusion.unanswered(truth));
            (self.name(truth), counts.chain(unanswered).collect())
        };
        let columns = known.iter().map(|&class| self.name(class));
        (
            (columns.chain(any_unanswered.then(|| UNANSWERED.into()))).collect(),
            classes.iter().map(row).collect(),
        )
    }

    pub fn to_json(&self) -> Value {
        let confusion = &self.confusion;
        let class = |(class, scores): (usize, Scores)| {
            let counts = self.labels.iter().zip(confusion.row(class));
            let predicted: serde_json::Map<String, Value> = counts
                .filter(|&(_, &count)| count > 0)
                .map(|(label, &count)| (label.clone(), count.into()))
                .collect();
            json!({
                "label": self.labels[class],
                "in_training": class < confusion.known_classes(),
                "texts": confusion.texts(class),
                "precision": scores.precision,
                "recall": scores.recall,
                "f1": scores.f1,
                "predicted": predicted,
                "no_known_word": confusion.unanswered(class),
            })
        };
        let scores = confusion.macro_scores();
        json!({
            "accuracy": confusion.accuracy(),
            "precision": scores.precision,
            "recall": scores.recall,
            "f1": scores.f1,
            "texts": confusion.all_texts(),
            "no_known_word": confusion.all_unanswered(),
            "classes": self.classes().map(class).collect::<Vec<_>>(),
        })
    }

    /// Draws the confusion matrix as SVG.
    pub fn write_figure(&self, path: &Path) -> Result<()> {
        let (columns, rows) = self.matrix();
        let mut svg = Vec::new();
        write_confusion(&mut svg, &Matrix { rows, columns })
            .and_then(|()| std::fs::write(path, svg))
            .map_err(Error::io("write", path))
    }
}
