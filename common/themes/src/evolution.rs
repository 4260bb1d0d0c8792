//! The themes of each period, and how those of one period lead to those of the next.

use serde::{Deserialize, Serialize};

use crate::clusters::sharpened;
use crate::neighbours::{Neighbours, links_for};
use crate::sample::{Vector, dot, profiles};
use crate::{Sample, natural};

/// A diagram has room for a dozen themes a period, which Leiden's usual resolution gives.
const RESOLUTION: f64 = 1.0;
const RUNS: usize = 4;
/// Large themes that are less alike than this are unrelated.
const LEAST_LIKENESS: f32 = 0.3;
/// The words of few papers are partly chance, which lowers any cosine. At this size, half is.
const HALF_RELIABLE_PAPERS: f32 = 15.0;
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

/// A theme's weighted words, and the part of them that is not chance.
pub struct Profile {
    words: Vector,
    reliability: f32,
}

/// The theme of each paper of one period's sample, and each theme's profile.
pub fn period_themes(sample: &Sample) -> (Vec<Option<u32>>, Vec<Profile>) {
    let all = Vec::from_iter(0..sample.papers() as u32);
    let graph = Neighbours::of(sample).graph(&all, links_for(all.len()) / 2, sharpened);
    let labels = natural::clusters(
        (&graph, None),
        &Vec::from_iter(sample.vectors.values()),
        RESOLUTION,
        RUNS,
        0,
    );
    let sizes = redian_graph::sizes(&Vec::from_iter(labels.iter().flatten().copied()));
    let profile = |(words, &papers): (Vector, &usize)| Profile {
        words,
        reliability: papers as f32 / (papers as f32 + HALF_RELIABLE_PAPERS),
    };
    let profiles = profiles(sample, &labels, sizes.len())
        .into_iter()
        .zip(&sizes);
    (labels, profiles.map(profile).collect())
}

pub fn successions(earlier: &[Profile], later: &[Profile]) -> Vec<Succession> {
    let likeness = Vec::from_iter(
        earlier
            .iter()
            .map(|from| Vec::from_iter(later.iter().map(|to| dot(&from.words, &to.words)))),
    );
    let mut links = Vec::new();
    for (from, row) in likeness.iter().enumerate() {
        for (to, &own) in row.iter().enumerate() {
            let best_from = row.iter().copied().fold(0.0, f32::max);
            let best_to = likeness.iter().map(|row| row[to]).fold(0.0, f32::max);
            let least = LEAST_LIKENESS * (earlier[from].reliability * later[to].reliability).sqrt();
            if own >= least && own >= NEAR_BEST * best_from.min(best_to) {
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
