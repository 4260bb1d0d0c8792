//! What the page and the workbook keep of the records as they stream by, in bounded memory.

use std::collections::BTreeMap;

use redian_hotspots::strongest;
use redian_lda::TopicModel;
use redian_model::DocumentRow;
use redian_types::Dropped;

use crate::workbook::MOST_ROWS;

/// The most documents in the page's search.
const MOST_LISTED: usize = 100_000;
const EXAMPLES: usize = 3;

/// A document with its strongest topics.
pub struct Listed {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) keywords: String,
    pub(crate) year: Option<i32>,
    pub(crate) citations: Option<u32>,
    pub(crate) topics: [Option<(usize, f64)>; 3],
}

impl Listed {
    pub fn new(model: &TopicModel, row: &DocumentRow) -> Self {
        Self {
            id: row.id.clone(),
            title: row.title.clone(),
            keywords: row.keywords.join("; "),
            year: row.year,
            citations: row.citations,
            topics: strongest(&model.topic_weights(&row.topics)),
        }
    }
}

/// Every document, or of a large corpus an evenly spaced sample.
pub struct Listing {
    pub(crate) documents: Vec<Listed>,
    pub(crate) total: u64,
    /// Each document adds [`MOST_LISTED`], and one that is kept costs `total`.
    credit: u64,
}

impl Listing {
    pub fn new(total: u64) -> Self {
        Self {
            documents: Vec::new(),
            total,
            credit: 0,
        }
    }

    pub fn extend(&mut self, documents: Vec<Listed>) {
        for document in documents {
            self.credit += self.total.min(MOST_LISTED as u64);
            if self.credit >= self.total {
                self.credit -= self.total;
                self.documents.push(document);
            }
        }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.total == self.documents.len() as u64
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    Duplicate,
    Notice,
    Empty,
    NoWordLeft,
    Broken,
}

impl Cause {
    /// A model keeps each reason as the sentence that `dropped.csv` shows.
    fn of(reason: &str) -> Self {
        let starts = [
            ("duplicate of", Self::Duplicate),
            ("a notice", Self::Notice),
            ("no title, abstract", Self::Empty),
            ("no word left", Self::NoWordLeft),
        ];
        let known = starts.iter().find(|(start, _)| reason.starts_with(start));
        known.map_or(Self::Broken, |&(_, cause)| cause)
    }
}

/// The records that were dropped.
#[derive(Default)]
pub struct LeftOut {
    /// How many, and the first few.
    pub(crate) by_cause: BTreeMap<Cause, (u64, Vec<Dropped>)>,
    pub(crate) first: Vec<Dropped>,
}

impl LeftOut {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_corpus_is_sampled_evenly_to_the_limit() {
        for total in [7, MOST_LISTED, MOST_LISTED + 1, 5 * MOST_LISTED / 2] {
            let document = |number: usize| Listed {
                id: String::new(),
                title: String::new(),
                keywords: String::new(),
                year: Some(number as i32),
                citations: None,
                topics: [None; 3],
            };
            let mut listing = Listing::new(total as u64);
            listing.extend((0..total).map(document).collect());
            let kept = Vec::from_iter(listing.documents.iter().flat_map(|kept| kept.year));
            assert_eq!(kept.len(), total.min(MOST_LISTED));
            assert_eq!(listing.is_whole(), total <= MOST_LISTED);
            let widest_step = total.div_ceil(MOST_LISTED) as i32;
            assert!(kept.windows(2).all(|pair| pair[1] - pair[0] <= widest_step));
        }
    }
}
