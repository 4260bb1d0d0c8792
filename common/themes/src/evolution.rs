//! The themes of each period, and how those of one period lead to those of the next.

use serde::{Deserialize, Serialize};

use crate::clusters::sharpened;
use crate::neighbours::{Neighbours, links_for};
use crate::sample::{Vector, dot, profiles};
use crate::{Sample, natural};

/// A diagram has room for a dozen themes a period, which Leiden's usual resolution gives.
const RESOLUTION: f64 = 1.0;
const RUNS: usize = 4;
/// Themes that are less alike than this are unrelated.
const LEAST_LIKENESS: f32 = 0.35;
/// A link must also be this near to the strongest of one of its two themes.
const NEAR_BEST: f32 = 0.85;

/// A theme of one period that leads to one of the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Succession {
    pub from: usize,
    pub to: usize,
    /// The cosine of their words' weights.
    pub likeness: f64,
}

/// The theme of each paper of one period's sample, and each theme's weighted words.
pub fn period_themes(sample: &Sample) -> (Vec<Option<u32>>, Vec<Vector>) {
    let all = Vec::from_iter(0..sample.papers() as u32);
    let graph = Neighbours::of(sample).graph(&all, links_for(all.len()) / 2, sharpened);
    let labels = natural::clusters(
        &graph,
        &Vec::from_iter(sample.vectors.values()),
        RESOLUTION,
        RUNS,
        0,
    );
    let count = labels
        .iter()
        .flatten()
        .max()
        .map_or(0, |&last| last as usize + 1);
    let profiles = profiles(sample, &labels, count);
    (labels, profiles)
}

pub fn successions(earlier: &[Vector], later: &[Vector]) -> Vec<Succession> {
    let likeness = Vec::from_iter(
        earlier
            .iter()
            .map(|from| Vec::from_iter(later.iter().map(|to| dot(from, to)))),
    );
    let mut links = Vec::new();
    for (from, row) in likeness.iter().enumerate() {
        for (to, &own) in row.iter().enumerate() {
            let best_from = row.iter().copied().fold(0.0, f32::max);
            let best_to = likeness.iter().map(|row| row[to]).fold(0.0, f32::max);
            if own >= LEAST_LIKENESS && own >= NEAR_BEST * best_from.min(best_to) {
                links.push(Succession {
                    from,
                    to,
                    likeness: own.min(1.0).into(),
                });
            }
        }
    }
    links
}
