//! The documents with their strongest topics, for the search and the workbook.

use redian_hotspots::{strongest, strongest_but};
use redian_lda::TopicModel;
use redian_model::DocumentRow;
use redian_types::Paper;
use serde::{Deserialize, Serialize};

/// The most documents in the page's search.
const MOST_LISTED: usize = 100_000;

/// A document with its strongest topics.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Listed {
    pub id: String,
    pub title: String,
    pub keywords: String,
    pub year: Option<i32>,
    pub citations: Option<u32>,
    /// A reserved background is passed over.
    pub topics: [Option<(usize, f64)>; 3],
    /// The background's weight.
    pub background: Option<f64>,
    /// The part of its words that the training papers had.
    pub known: f64,
    /// Empty without a corpus.
    pub citation: Citation,
}

/// What citing a paper takes, besides its title and year.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Citation {
    /// The first [`Self::MOST_AUTHORS`].
    pub authors: Vec<String>,
    pub venue: Option<String>,
    pub doi: Option<String>,
}

impl Citation {
    pub const MOST_AUTHORS: usize = 20;

    pub fn of(paper: &Paper) -> Self {
        Self {
            authors: paper
                .details
                .authors
                .iter()
                .take(Self::MOST_AUTHORS)
                .cloned()
                .collect(),
            venue: paper.details.venue.clone(),
            doi: paper.record.doi.clone(),
        }
    }
}

impl Listed {
    /// Without regard to a background.
    pub fn new(model: &TopicModel, row: &DocumentRow) -> Self {
        Self::with_topics(row, strongest(&model.topic_weights(&row.topics)))
    }

    /// A `reserved` background is none of its topics.
    pub fn beside_background(
        model: &TopicModel,
        row: &DocumentRow,
        background: usize,
        reserved: bool,
    ) -> Self {
        let weights = model.topic_weights(&row.topics);
        Self {
            background: Some(weights[background]),
            ..Self::with_topics(row, strongest_but(&weights, reserved.then_some(background)))
        }
    }

    /// Notes how many of a new document's words the model uses, and how many it never saw. Without
    /// a word to use, its weights would be the prior's alone, so it gets none.
    pub fn count_words(&mut self, used: usize, unseen: usize) {
        self.known = used as f64 / (used + unseen).max(1) as f64;
        if used == 0 {
            (self.topics, self.background) = ([None; 3], None);
        }
    }

    fn with_topics(row: &DocumentRow, topics: [Option<(usize, f64)>; 3]) -> Self {
        Self {
            id: row.id.clone(),
            title: row.title.clone(),
            keywords: row.keywords.join("; "),
            year: row.year,
            citations: row.citations,
            topics,
            background: None,
            known: 1.0,
            citation: Citation::default(),
        }
    }
}

/// Every document, or of a large corpus an evenly spaced sample.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub documents: Vec<Listed>,
    pub total: u64,
    /// Spaces the sample: each document adds [`MOST_LISTED`], and keeping one subtracts `total`.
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

    pub fn is_whole(&self) -> bool {
        self.total == self.documents.len() as u64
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
                background: None,
                known: 1.0,
                citation: Citation::default(),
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
