//! Labels that are spelled in several ways.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use redian_job::{Control, Event, listed};

/// What the spellings of one label share. A folder's name may have spaces around it.
pub(crate) fn key(label: &str) -> String {
    label.trim().to_lowercase()
}

/// The place of a label among those that are known, in its own spelling or else in another.
pub(crate) fn find(labels: &[String], label: &str) -> Option<usize> {
    let wanted = key(label);
    (labels.iter().position(|known| known == label))
        .or_else(|| labels.iter().position(|known| key(known) == wanted))
}

/// Counts each label's texts by spelling.
#[derive(Default)]
pub(crate) struct Spellings(BTreeMap<String, BTreeMap<String, usize>>);

impl Spellings {
    /// Returns the number of labels so far.
    pub fn add(&mut self, label: &str) -> usize {
        let spellings = self.0.entry(key(label)).or_default();
        *spellings.entry(label.to_owned()).or_default() += 1;
        self.0.len()
    }

    /// Each label in its commonest spelling, in sorted order. Says which spellings were merged.
    pub fn settle(self, control: &Control) -> Vec<String> {
        let settle = |spellings: BTreeMap<String, usize>| {
            let commonest = spellings.iter().min_by_key(|&(_, count)| Reverse(count));
            let label = commonest.expect("a label was seen").0.trim().to_owned();
            if spellings.len() > 1 {
                control.emit(Event::Warning(format!(
                    "the labels {} differ only in case or spaces, and count as “{label}”; to keep \
                     them apart, rename one",
                    listed(spellings.keys())
                )));
            }
            label
        };
        let mut labels: Vec<String> = self.0.into_values().map(settle).collect();
        labels.sort();
        labels
    }
}
