//! The few papers that stand for each topic.

use redian_model::DocumentRow;
use serde::{Deserialize, Serialize};

const LISTED: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Paper {
    pub id: String,
    pub title: String,
    pub year: Option<i32>,
    pub citations: Option<u32>,
    /// The topic's weight in it.
    pub weight: f64,
}

/// One topic's lists. Of equals, the earlier paper comes first.
#[derive(Clone, Default)]
pub struct Lists {
    /// T grows with θ, so the papers with the best scores are those with the greatest weights.
    pub typical: Vec<Paper>,
    pub most_cited: Vec<Paper>,
}

/// Offers a document to the lists of its topics, of which `main` is the strongest.
pub fn add(by_topic: &mut [Lists], row: &DocumentRow, weights: &[f64], main: Option<(usize, f64)>) {
    let paper = |weight| Paper {
        id: row.id.clone(),
        title: row.title.clone(),
        year: row.year,
        citations: row.citations,
        weight,
    };
    for topic in row.topics.0.iter().map(|&(topic, _)| usize::from(topic)) {
        let weight = weights[topic];
        by_topic[topic].offer_typical(weight, || paper(weight));
    }
    if row.citations > Some(0)
        && let Some((topic, weight)) = main
    {
        by_topic[topic].offer_cited(row.citations, || paper(weight));
    }
}

impl Lists {
    pub fn merge(&mut self, later: Self) {
        for paper in later.typical {
            self.offer_typical(paper.weight, || paper);
        }
        for paper in later.most_cited {
            self.offer_cited(paper.citations, || paper);
        }
    }

    fn offer_typical(&mut self, weight: f64, paper: impl FnOnce() -> Paper) {
        offer(&mut self.typical, |held| held.weight >= weight, paper);
    }

    fn offer_cited(&mut self, citations: Option<u32>, paper: impl FnOnce() -> Paper) {
        let stays_ahead = |held: &Paper| held.citations >= citations;
        offer(&mut self.most_cited, stays_ahead, paper);
    }
}

fn offer(
    best: &mut Vec<Paper>,
    stays_ahead: impl Fn(&Paper) -> bool,
    paper: impl FnOnce() -> Paper,
) {
    let place = best.partition_point(stays_ahead);
    if place < LISTED {
        best.truncate(LISTED - 1);
        best.insert(place, paper());
    }
}
