//! The priors, and learning them by Minka's fixed point from histograms of counts.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::{Error, ensure};
use crate::sample::Sample;
use crate::settings::PRIOR_RANGE;
use crate::wire::{Reader, Writer};
use crate::{Chain, ModelKind, Table};

const FIXED_POINT_STEPS: usize = 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Priors {
    pub alpha: Vec<f64>,
    pub beta: f64,
}

impl Priors {
    pub fn check(&self, topics: usize) -> Result<(), Error> {
        ensure(
            topics >= 2 && self.alpha.len() == topics,
            "the priors do not match the topics",
        )?;
        let in_range = self
            .alpha
            .iter()
            .chain([&self.beta])
            .all(|prior| PRIOR_RANGE.contains(prior));
        ensure(in_range, "a prior is out of range")
    }

    pub fn learn_alpha(&mut self, histograms: &Histograms) {
        for _ in 0..FIXED_POINT_STEPS {
            let all = histograms.lengths.digamma_gain(self.alpha.iter().sum());
            for (alpha, histogram) in self.alpha.iter_mut().zip(&histograms.topics) {
                *alpha = step(*alpha, histogram.digamma_gain(*alpha), all);
            }
        }
    }

    pub fn learn_beta(&mut self, table: &Table) {
        let mut counts: Vec<i32> = table
            .rows
            .blocks
            .iter()
            .flat_map(|block| &block.counts)
            .copied()
            .collect();
        counts.par_sort_unstable();
        let cells: Vec<_> = counts
            .chunk_by(|a, b| a == b)
            .map(|run| (run[0] as f64, run.len() as f64))
            .collect();
        let words = table.words() as f64;
        for _ in 0..FIXED_POINT_STEPS {
            let all = digamma_gain(
                table.totals.iter().map(|&total| (total as f64, 1.0)),
                words * self.beta,
            );
            self.beta = step(
                self.beta,
                digamma_gain(cells.iter().copied(), self.beta),
                words * all,
            );
        }
    }
}

fn step(prior: f64, own: f64, all: f64) -> f64 {
    if all > 0.0 {
        (prior * own / all).clamp(*PRIOR_RANGE.start(), *PRIOR_RANGE.end())
    } else {
        prior
    }
}

/// Σ ψ(count + prior) − ψ(prior), over pairs of a count and how often it was seen.
fn digamma_gain(counts: impl Iterator<Item = (f64, f64)>, prior: f64) -> f64 {
    let base = digamma(prior);
    counts
        .map(|(count, times)| times * (digamma(count + prior) - base))
        .sum()
}

fn digamma(mut x: f64) -> f64 {
    let mut shifted = 0.0;
    while x < 8.0 {
        shifted -= 1.0 / x;
        x += 1.0;
    }
    let r = 1.0 / (x * x);
    shifted + libm::log(x)
        - 0.5 / x
        - r * (1.0 / 12.0 - r * (1.0 / 120.0 - r * (1.0 / 252.0 - r / 240.0)))
}

/// How many documents have each count, from a count of 1 on.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Histogram(Vec<u32>);

impl Histogram {
    fn record(&mut self, count: usize) {
        if count > self.0.len() {
            self.0.resize(count, 0);
        }
        if count > 0 {
            self.0[count - 1] += 1;
        }
    }

    fn add(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0
            .iter_mut()
            .zip(&other.0)
            .for_each(|(own, other)| *own = own.saturating_add(*other));
    }

    fn digamma_gain(&self, prior: f64) -> f64 {
        let seen = (1u32..).zip(&self.0).filter(|&(_, &times)| times > 0);
        digamma_gain(
            seen.map(|(count, &times)| (count.into(), times.into())),
            prior,
        )
    }
}

/// The documents' lengths, and their counts in each topic: all that learning α needs. A sentence model counts segments.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Histograms {
    lengths: Histogram,
    topics: Vec<Histogram>,
}

impl Histograms {
    pub fn new(topics: usize) -> Self {
        Self {
            lengths: Histogram::default(),
            topics: vec![Histogram::default(); topics],
        }
    }

    pub fn of(chain: &Chain, sample: Sample) -> Self {
        let mut histograms = Self::new(chain.topics);
        let mut counts = vec![0; chain.topics];
        let mut present = vec![0; chain.topics + 1];
        let mut of_segments = Vec::new();
        let mut rest = chain.assignments.as_slice();
        for index in 0..chain.documents.len() {
            let mut own;
            (own, rest) = rest.split_at(chain.documents.get(index).len());
            if !sample.has(chain.documents.number(index)) {
                continue;
            }
            if chain.documents.kind() == ModelKind::Sentence {
                of_segments.clear();
                of_segments.extend(chain.documents.drawn(index, own));
                own = &of_segments;
            }
            histograms.lengths.record(own.len());
            let mut distinct = 0;
            for topic in own.iter().map(|&topic| usize::from(topic)) {
                present[distinct] = topic;
                distinct += usize::from(counts[topic] == 0);
                counts[topic] += 1;
            }
            for &topic in &present[..distinct] {
                histograms.topics[topic].record(std::mem::take(&mut counts[topic]));
            }
        }
        histograms
    }

    pub fn plus(mut self, other: &Self) -> Self {
        self.lengths.add(&other.lengths);
        self.topics
            .iter_mut()
            .zip(&other.topics)
            .for_each(|(own, other)| own.add(other));
        self
    }

    pub fn write(&self, writer: &mut Writer) {
        for histogram in [&self.lengths].into_iter().chain(&self.topics) {
            writer.number(histogram.0.len() as u64);
            histogram
                .0
                .iter()
                .for_each(|&times| writer.number(times.into()));
        }
    }

    pub fn read(reader: &mut Reader, topics: usize) -> Result<Self, Error> {
        let mut histogram = || {
            let times = (0..reader.length()?)
                .map(|_| reader.up_to(u32::MAX as usize).map(|times| times as u32));
            times.collect::<Result<_, _>>().map(Histogram)
        };
        Ok(Self {
            lengths: histogram()?,
            topics: (0..topics).map(|_| histogram()).collect::<Result<_, _>>()?,
        })
    }
}
