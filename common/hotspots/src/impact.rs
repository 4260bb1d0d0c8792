//! Impact: how a topic's papers stand among those of their own year, by citations or downloads.

use std::collections::BTreeMap;

use crate::columns::add_to;

/// The papers with each count, by year. Papers without a year are compared with each other.
#[derive(Default)]
pub struct Percentiles(BTreeMap<(Option<i32>, u32), u64>);

impl Percentiles {
    pub fn add(&mut self, year: Option<i32>, count: Option<u32>) {
        if let Some(count) = count {
            *self.0.entry((year, count)).or_default() += 1;
        }
    }

    pub fn merge(&mut self, other: Self) {
        for (key, papers) in other.0 {
            *self.0.entry(key).or_default() += papers;
        }
    }

    /// From a paper's year and count to its percentile, from 0 to 1. Equals share their middle rank.
    pub fn table(&self) -> impl Fn(Option<i32>, Option<u32>) -> Option<f64> + use<> {
        let cells: Vec<_> = self.0.iter().map(|(&key, &papers)| (key, papers)).collect();
        let mut table = BTreeMap::new();
        let years = || cells.chunk_by(|a, b| a.0.0 == b.0.0);
        // Counts that never differ within a year, such as all zeros, tell nothing.
        let is_informative = years().any(|year| year.len() > 1);
        for year in years().filter(|_| is_informative) {
            let all: u64 = year.iter().map(|&(_, papers)| papers).sum();
            let mut below = 0;
            for &(key, papers) in year {
                table.insert(key, (below as f64 + papers as f64 / 2.0) / all as f64);
                below += papers;
            }
        }
        move |year, count| table.get(&(year, count?)).copied()
    }
}

/// The θ-weighted mean of the percentiles, for each topic.
pub struct Impact {
    /// Those that have a count.
    pub documents: u64,
    weights: Vec<f64>,
    weighted: Vec<f64>,
}

impl Impact {
    pub fn new(topics: usize) -> Self {
        Self {
            documents: 0,
            weights: vec![0.0; topics],
            weighted: vec![0.0; topics],
        }
    }

    pub fn add(&mut self, weights: &[f64], percentile: Option<f64>) {
        let Some(percentile) = percentile else { return };
        self.documents += 1;
        add_to(&mut self.weights, weights);
        for (sum, weight) in self.weighted.iter_mut().zip(weights) {
            *sum += weight * percentile;
        }
    }

    pub fn merge(&mut self, later: &Self) {
        self.documents += later.documents;
        add_to(&mut self.weights, &later.weights);
        add_to(&mut self.weighted, &later.weighted);
    }

    pub fn of(&self, topic: usize) -> Option<f64> {
        (self.documents > 0).then(|| self.weighted[topic] / self.weights[topic])
    }
}
