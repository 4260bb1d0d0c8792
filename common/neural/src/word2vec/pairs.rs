//! From runs of text to pairs of a centre and a context.

use rand::Rng;

use super::parts::WordPartition;
use crate::random::Random;

/// The places of a centre and a context within their parts.
pub(super) type Pair = [u32; 2];

pub(super) struct Pairs {
    parts: usize,
    blocks: Vec<Vec<Pair>>,
}

impl Pairs {
    pub fn between(&self, centres: usize, contexts: usize) -> &[Pair] {
        &self.blocks[centres * self.parts + contexts]
    }
}

pub(super) struct Pairing {
    window: u32,
    /// By word: the chance that a token of it is kept.
    chances: Vec<f32>,
}

impl Pairing {
    pub fn new(counts: &[u64], window: usize, subsampling: f64) -> Self {
        let usual = subsampling * counts.iter().sum::<u64>() as f64;
        let chance = |&count: &u64| {
            let ratio = usual / count as f64;
            (ratio.sqrt() + ratio) as f32
        };
        Self {
            window: window as u32,
            chances: counts.iter().map(chance).collect(),
        }
    }

    pub fn pairs(&self, runs: &[&[u32]], parts: &WordPartition, random: &mut Random) -> Pairs {
        let tokens: usize = runs.iter().map(|run| run.len()).sum();
        let count = parts.count();
        let empty = |_| Vec::with_capacity(tokens * (self.window as usize + 1) / (count * count));
        let mut blocks: Vec<Vec<Pair>> = (0..count * count).map(empty).collect();
        let mut kept = Vec::new();
        for run in runs {
            let is_kept = |word: &&u32| random.random::<f32>() < self.chances[**word as usize];
            kept.clear();
            kept.extend(run.iter().filter(is_kept).map(|&word| parts.locate(word)));
            for (at, &(part, centre)) in kept.iter().enumerate() {
                let reach = random.random_range(1..=self.window) as usize;
                let before = &kept[at.saturating_sub(reach)..at];
                for &(other, context) in before.iter().chain(kept[at + 1..].iter().take(reach)) {
                    blocks[part * count + other].push([centre, context]);
                }
            }
        }
        Pairs {
            parts: count,
            blocks,
        }
    }
}
