//! The figures with which a survey describes its field.

use serde::{Deserialize, Serialize};

use crate::{Indexes, Kind, PaperFacts};

/// Each is of the papers that have the field, and None if none has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MainFigures {
    pub authors_a_paper: Option<f64>,
    /// As parts of those papers.
    pub single_authored: Option<f64>,
    pub international: Option<f64>,
    pub references_a_paper: Option<f64>,
    pub citations_a_paper: Option<f64>,
    /// The most papers that each have so many citations.
    pub h_index: Option<u64>,
}

impl MainFigures {
    pub(crate) fn new(indexes: &Indexes, papers: &[PaperFacts]) -> Self {
        let mean = |kind, value: fn(usize) -> f64| {
            let lengths = || {
                indexes
                    .of(kind)
                    .of_paper
                    .iter()
                    .map(<[u32]>::len)
                    .filter(|&length| length > 0)
            };
            lengths()
                .map(value)
                .reduce(|a, b| a + b)
                .map(|sum| sum / lengths().count() as f64)
        };
        let mut citations = Vec::from_iter(
            papers
                .iter()
                .filter_map(|paper| paper.citations)
                .map(u64::from),
        );
        citations.sort_unstable_by(|a, b| b.cmp(a));
        let are_cited = !citations.is_empty();
        Self {
            authors_a_paper: mean(Kind::Author, |authors| authors as f64),
            single_authored: mean(Kind::Author, |authors| f64::from(authors == 1)),
            international: mean(Kind::Country, |countries| f64::from(countries > 1)),
            references_a_paper: mean(Kind::Reference, |references| references as f64),
            citations_a_paper: are_cited
                .then(|| citations.iter().sum::<u64>() as f64 / citations.len() as f64),
            h_index: are_cited.then(|| {
                citations
                    .iter()
                    .zip(1..)
                    .take_while(|&(&count, place)| count >= place)
                    .count() as u64
            }),
        }
    }
}
