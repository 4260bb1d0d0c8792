//! The records that were dropped, summed up in bounded memory.

use std::collections::BTreeMap;

use redian_types::Dropped;
use serde::{Deserialize, Serialize};

use crate::MOST_ROWS;

const EXAMPLES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Cause {
    Duplicate,
    Notice,
    Empty,
    NoWordLeft,
    Broken,
    /// By `mine`'s selection.
    Unselected,
    /// With a topic that the user dropped.
    DroppedTopic,
    /// By `report`'s selection.
    NotShown,
}

impl Cause {
    /// A model keeps each reason as the sentence that `dropped.csv` shows.
    fn of(reason: &str) -> Self {
        let starts = [
            ("duplicate of", Self::Duplicate),
            ("a notice", Self::Notice),
            ("no title, abstract", Self::Empty),
            ("no word left", Self::NoWordLeft),
            ("not selected", Self::Unselected),
            (redian_edits::DROPPED_TOPIC, Self::DroppedTopic),
            (redian_edits::NOT_SHOWN, Self::NotShown),
        ];
        let known = starts.iter().find(|(start, _)| reason.starts_with(start));
        known.map_or(Self::Broken, |&(_, cause)| cause)
    }
}

/// The records that were dropped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// How many, and the first few.
    pub by_cause: BTreeMap<Cause, (u64, Vec<Dropped>)>,
    /// The first [`MOST_ROWS`].
    pub first: Vec<Dropped>,
}

impl LeftOut {
    pub fn count(&self, cause: Cause) -> u64 {
        self.by_cause.get(&cause).map_or(0, |(count, _)| *count)
    }

    pub fn extend(&mut self, records: Vec<Dropped>) {
        for record in records {
            let (count, examples) = self.by_cause.entry(Cause::of(&record.reason)).or_default();
            *count += 1;
            if examples.len() < EXAMPLES {
                examples.push(record.clone());
            }
            if self.first.len() < MOST_ROWS {
                self.first.push(record);
            }
        }
    }
}
