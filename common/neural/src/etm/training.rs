//! The schedule of training.

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::elbo::Batch;
use super::network::{Bag, HIDDEN, Network};
use super::start::start;
use super::topics::TopicWords;
use crate::adam::Adam;
use crate::random::{normal, seeded};
use crate::{Observer, Stopped, Vectors};

/// A shorter text's prior is weakened, as if the text had this many tokens. For a headline's few
/// words the KL term would outweigh the likelihood, and all topics would come out alike.
const FULL_LENGTH: f32 = 100.0;
const BATCH: usize = 512;
const STEPS: usize = 1000;
const LEAST_EPOCHS: usize = 5;
/// Adam's learning rates, which fall linearly to zero in the second half of training.
const TOPIC_RATE: f32 = 0.01;
const INPUT_RATE: f32 = 0.02;
const OUTPUT_RATE: f32 = 0.003;

#[derive(Clone, Copy, Debug)]
pub struct Etm {
    pub topics: usize,
    pub epochs: usize,
    pub seed: u64,
}

pub struct Trained {
    /// φ, by word and topic.
    pub word_probabilities: Vec<f32>,
    /// Each topic's part of the tokens.
    pub shares: Vec<f32>,
    /// The weights of a [`Network`](super::Network).
    pub inputs: Vec<f32>,
    pub means: Vec<f32>,
}

impl Etm {
    /// Settings for a corpus of so many texts: a small one is read more often.
    pub fn new(topics: usize, texts: usize, seed: u64) -> Self {
        let epochs = STEPS.div_ceil(batches(texts)).max(LEAST_EPOCHS);
        Self {
            topics,
            epochs,
            seed,
        }
    }

    /// About the most bytes that training holds, besides the texts.
    pub fn memory(&self, words: usize, dimensions: usize) -> u64 {
        4 * words as u64 * (3 * dimensions + 4 * HIDDEN + 4 * self.topics) as u64
    }

    /// Every word id has a row in `vectors`. The observer counts epochs.
    pub fn train(
        &self,
        texts: &[Vec<u32>],
        vectors: &Vectors,
        observer: &mut Observer,
    ) -> Result<Trained, Stopped> {
        let filled = texts.par_iter().filter(|text| !text.is_empty());
        let bags: Vec<Bag> = filled.map(|text| Bag::new(text)).collect();
        let mut counts = vec![0.0_f64; vectors.words()];
        for &(word, count) in bags.iter().flat_map(|bag| &bag.counts) {
            counts[word as usize] += f64::from(count);
        }
        let counts = Vec::from_iter(counts.into_iter().map(|count| count as f32));
        let mut random = seeded(self.seed);
        let (words, mut weights) = start(vectors, &counts, self.topics, &mut random);
        let [mut of_topics, mut of_inputs, mut of_outputs] = [
            weights.topics.len(),
            weights.inputs.len(),
            weights.outputs.len(),
        ]
        .map(Adam::new);

        let mut order = Vec::from_iter(&bags);
        let size = bags.len().div_ceil(batches(bags.len())).max(1);
        let (mut step, steps) = (0, self.epochs * bags.len().div_ceil(size));
        for epoch in 0..self.epochs {
            order.shuffle(&mut random);
            for bags in order.chunks(size) {
                observer(epoch as u64, self.epochs as u64)?;
                let noise =
                    Vec::from_iter((0..bags.len() * self.topics).map(|_| normal(&mut random)));
                let done = step as f32 / steps as f32;
                let batch = Batch {
                    bags,
                    noise: &noise,
                    full_length: FULL_LENGTH,
                };
                let gradient = weights.gradient(&words, &batch);
                let pace = (2.0 * (1.0 - done)).min(1.0);
                of_topics.step(
                    TOPIC_RATE * pace,
                    weights.topics.as_slice_mut().expect(BY_ROWS),
                    gradient.topics.as_slice().expect(BY_ROWS),
                );
                of_outputs.step(
                    OUTPUT_RATE * pace,
                    weights.outputs.as_slice_mut().expect(BY_ROWS),
                    gradient.outputs.as_slice().expect(BY_ROWS),
                );
                of_inputs.step_rows(
                    INPUT_RATE * pace,
                    &mut weights.inputs,
                    &gradient.used,
                    &gradient.inputs,
                );
                step += 1;
            }
        }
        observer(self.epochs as u64, self.epochs as u64)?;
        let phi = TopicWords::new(words.view(), weights.topics.view());
        let means = Vec::from_iter(weights.outputs.iter().take(self.topics * HIDDEN).copied());
        let network = Network {
            inputs: &weights.inputs,
            means: &means,
        };
        Ok(Trained {
            shares: shares(network, texts),
            word_probabilities: phi.into_probabilities(),
            means,
            inputs: weights.inputs,
        })
    }
}

const BY_ROWS: &str = "arrays of zeros are laid out by rows";

fn shares(network: Network, texts: &[Vec<u32>]) -> Vec<f32> {
    let tokens: usize = texts.iter().map(Vec::len).sum();
    let mut shares = vec![0.0; network.means.len() / HIDDEN];
    for text in texts {
        let weight = text.len() as f64 / tokens.max(1) as f64;
        let theta = network.topic_weights(text);
        (shares.iter_mut().zip(theta))
            .for_each(|(share, theta)| *share += weight * f64::from(theta));
    }
    shares.into_iter().map(|share| share as f32).collect()
}

/// In an epoch.
fn batches(texts: usize) -> usize {
    texts.div_ceil(BATCH).max(texts.min(8)).max(1)
}
