//! The topics' shares in groups of papers, such as countries, and whether they differ from the rest's.

use serde::{Deserialize, Serialize};

use crate::columns::Totals;
use crate::{growth, student};

const LEVEL: f64 = 0.05;

/// A topic among one group's papers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GroupShare {
    /// Those in which it is the strongest topic.
    pub documents: u64,
    pub share: f64,
    /// The 95% interval.
    pub low: f64,
    pub high: f64,
    /// Against the other papers, after the Benjamini-Hochberg correction over all topics and groups.
    pub p: f64,
    pub difference: Option<Difference>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Difference {
    Higher,
    Lower,
}

pub struct GroupSums {
    all: Totals,
    groups: Vec<Totals>,
}

impl GroupSums {
    pub fn new(topics: usize, groups: usize) -> Self {
        Self {
            all: Totals::new(topics),
            groups: vec![Totals::new(topics); groups],
        }
    }

    /// A paper may be in several groups, or in none that is shown.
    pub fn add(
        &mut self,
        groups: impl Iterator<Item = usize>,
        weights: &[f64],
        main: Option<(usize, f64)>,
    ) {
        self.all.add(weights, main);
        groups.for_each(|group| self.groups[group].add(weights, main));
    }

    /// Each topic's share of all the papers that were added.
    pub fn overall(&self) -> Vec<f64> {
        (0..self.all.weights.len())
            .map(|topic| self.all.share(topic))
            .collect()
    }

    /// By group, and then by topic. Each group has two papers at least.
    pub fn shares(&self) -> Vec<Vec<GroupShare>> {
        let variance = |totals: &Totals, topic: usize| {
            let squares =
                totals.squared_weights[topic] - totals.weights[topic] * totals.share(topic);
            squares.max(0.0) / (totals.documents as f64 - 1.0)
        };
        let of_group = |group: &Totals| {
            let count = group.documents as f64;
            let (critical, rest) = (
                student::critical(LEVEL, count - 1.0),
                1.0 - count / self.all.documents as f64,
            );
            let of_topic = |topic| {
                let (share, own) = (group.share(topic), variance(group, topic));
                let margin = critical * (own / count).sqrt();
                // Weights are skewed. A small group's own variance is far too small if it lacks a rare
                // topic, and that of all papers if it happens to have one paper on it.
                let error = (rest * own.max(variance(&self.all, topic)) / count).sqrt();
                let gap = share - self.all.share(topic);
                GroupShare {
                    documents: group.strongest_in[topic],
                    share,
                    low: (share - margin).max(0.0),
                    high: (share + margin).min(1.0),
                    p: student::two_tails(gap / error.max(1e-9), count - 1.0),
                    difference: Some(if gap > 0.0 {
                        Difference::Higher
                    } else {
                        Difference::Lower
                    }),
                }
            };
            Vec::from_iter((0..group.weights.len()).map(of_topic))
        };
        let mut shares = Vec::from_iter(self.groups.iter().map(of_group));
        let adjusted = growth::adjust(shares.iter().flatten().map(|it| it.p).collect());
        for (share, p) in shares.iter_mut().flatten().zip(adjusted) {
            (share.p, share.difference) = (p, share.difference.filter(|_| p <= LEVEL));
        }
        shares
    }
}
