//! Skip-gram with negative sampling (Mikolov and others, 2013).
//!
//! Threads never share a vector. The words are dealt into parts, and the pairs of a stretch of text
//! are sorted by the parts of their two words. In each round every part of the centres meets a
//! different part of the contexts, and draws its negatives there. The parts are dealt anew in each
//! epoch, so that a word meets negatives from all the vocabulary.

mod kernel;
mod noise;
mod pairs;
mod parts;

use rand::Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::random::{Random, seeded, uniform};
use crate::{Observer, Stopped, Vectors};
use kernel::{Block, Row};
use noise::Noise;
use pairs::Pairing;
use parts::WordPartition;

/// A longer text is taken in runs of this many tokens, which are shuffled apart.
const RUN_TOKENS: usize = 1000;
/// One task finds the pairs of about this many tokens.
const SLICE_TOKENS: usize = 4096;
const SLICES_A_STRETCH: usize = 16;
/// The learning rate falls evenly to this part of its start.
const LAST_RATE: f32 = 0.004;

#[derive(Clone, Copy, Debug)]
pub struct Word2Vec {
    /// The farthest neighbour. Each token draws its own reach, from 1 to this.
    pub window: usize,
    pub epochs: usize,
    pub rate: f32,
    /// Words with more than about this share of the tokens are thinned.
    pub subsampling: f64,
    pub seed: u64,
}

impl Word2Vec {
    pub const DIMENSIONS: usize = kernel::DIMENSIONS;
    pub const NEGATIVES: usize = kernel::NEGATIVES;

    /// Settings for a corpus of so many tokens: a small one is read more often.
    pub fn new(tokens: usize, seed: u64) -> Self {
        Self {
            window: 10,
            epochs: (10_000_000 / tokens.max(1)).clamp(5, 30),
            rate: 0.05,
            subsampling: 1e-3,
            seed,
        }
    }

    /// Word ids are below `words`. The threads' loads are most even if the commonest come first.
    pub fn train(
        &self,
        texts: &[Vec<u32>],
        words: usize,
        observer: &mut Observer,
    ) -> Result<Vectors, Stopped> {
        let mut counts = vec![0_u64; words];
        (texts.iter().flatten()).for_each(|&word| counts[word as usize] += 1);
        let pairing = Pairing::new(&counts, self.window, self.subsampling);
        let mut runs: Vec<&[u32]> = texts.iter().flat_map(|it| it.chunks(RUN_TOKENS)).collect();
        let mut random = seeded(self.seed);
        let mut start = |_| uniform(&mut random, 1.0 / Self::DIMENSIONS as f32);
        let mut centres: Vec<Row> = (0..words)
            .map(|_| Row(std::array::from_fn(&mut start)))
            .collect();
        let mut contexts = vec![Row::ZERO; words];

        let (mut done, total) = (0, counts.iter().sum::<u64>() * self.epochs as u64);
        let rate = |done: u64| self.rate * (1.0 - done as f32 / total as f32).max(LAST_RATE);
        for _ in 0..self.epochs {
            runs.shuffle(&mut random);
            let parts = WordPartition::new(words, &mut random);
            let mut tables = Tables {
                centres: parts.deal(&mut centres),
                contexts: parts.deal(&mut contexts),
                noise: parts
                    .deal(&counts)
                    .par_iter()
                    .map(|it| Noise::new(it))
                    .collect(),
            };
            for stretch in slices(&runs).chunks(SLICES_A_STRETCH) {
                observer(done, total)?;
                let streams = streams(stretch.len(), &mut random);
                let pair =
                    |(runs, mut random): (&&[&[u32]], _)| pairing.pairs(runs, &parts, &mut random);
                let pairs: Vec<_> = stretch.par_iter().zip(streams).map(pair).collect();
                tables.learn(&pairs, rate(done), &mut random);
                done += stretch
                    .iter()
                    .copied()
                    .flatten()
                    .map(|run| run.len() as u64)
                    .sum::<u64>();
            }
        }
        Ok(Vectors {
            dimensions: Self::DIMENSIONS,
            values: centres.into_iter().flat_map(|row| row.0).collect(),
        })
    }
}

/// By part.
struct Tables<'a> {
    centres: Vec<Vec<&'a mut Row>>,
    contexts: Vec<Vec<&'a mut Row>>,
    noise: Vec<Noise>,
}

impl Tables<'_> {
    fn learn(&mut self, slices: &[pairs::Pairs], rate: f32, random: &mut Random) {
        let parts = self.centres.len();
        for round in 0..parts {
            let tasks = self.centres.par_iter_mut().zip(&mut self.contexts);
            let tasks = tasks
                .zip(streams(parts, random))
                .enumerate()
                .with_max_len(1);
            tasks.for_each(|(own, ((centres, contexts), random))| {
                let other = (own + round) % parts;
                let mut block = Block {
                    centres,
                    contexts,
                    noise: &self.noise[other],
                    random,
                };
                for pairs in slices {
                    block.learn(pairs.between(own, other), rate);
                }
            });
            self.contexts.rotate_left(1);
        }
    }
}

fn slices<'a>(runs: &'a [&'a [u32]]) -> Vec<&'a [&'a [u32]]> {
    let mut tokens = 0;
    let ends_slice = |run: &&[u32]| {
        tokens = tokens % SLICE_TOKENS + run.len();
        tokens >= SLICE_TOKENS
    };
    runs.split_inclusive(ends_slice).collect()
}

fn streams(count: usize, random: &mut Random) -> Vec<Random> {
    (0..count).map(|_| seeded(random.random())).collect()
}
