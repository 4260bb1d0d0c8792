//! Trains the network with Adam, and stops early when held-out texts improve no more.

use ndarray::Array2;
use rand::Rng;
use rand::seq::SliceRandom;

use super::batch::Batch;
use super::network::{Network, Target};
use crate::adam::Adam;
use crate::random::{Random, seeded};
use crate::{Stopped, Vectors};

/// The number of filters of each width.
const FILTERS: usize = 128;
/// The typical length of a word's vector at the start.
const VECTOR_LENGTH: f64 = 2.0;
const DROPOUT: f32 = 0.5;
/// The chance that a step does not see a token.
const WORD_DROPOUT: f32 = 0.2;
/// Each epoch's learning rate is this part of the last one's.
const RATE_DECAY: f32 = 0.8;
/// Classes are weighted equally, but no single text weighs more than this.
const HEAVIEST: f32 = 3.0;
const LARGEST_BATCH: usize = 64;
/// Few texts are taken in smaller batches, so that an epoch has about this many.
const LEAST_BATCHES: usize = 50;
/// Training ends after so many epochs in a row that are no better than the best.
const PATIENCE: usize = 3;
/// The accuracy on fewer held-out texts jumps about, so their loss alone says which epoch is better.
const LEAST_FOR_ACCURACY: usize = 100;
/// A loss must fall by this much to count as lower.
const LEAST_GAIN: f64 = 0.005;

#[derive(Clone, Copy, Debug)]
pub struct Example<'a> {
    /// At least one.
    pub words: &'a [u32],
    pub class: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct CnnTrainer {
    pub classes: usize,
    pub most_epochs: usize,
    pub rate: f32,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Epoch {
    /// From 1.
    pub number: usize,
    /// What training lowers: weighted, smoothed, and under dropout.
    pub training_loss: f64,
    /// The plain cross-entropy of the held-out texts.
    pub loss: f64,
    pub accuracy: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// Progress through the texts of this epoch.
    Progress {
        done: u64,
        total: u64,
    },
    Ended(Epoch),
}

#[derive(Debug)]
pub struct Trained {
    pub network: Network,
    /// The epoch that gave it.
    pub best: Epoch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    Stopped,
    /// The loss or a weight is no longer a finite number.
    Diverged {
        epoch: usize,
    },
}

type Observer<'a> = dyn FnMut(Event) -> Result<(), Stopped> + 'a;

impl CnnTrainer {
    pub fn new(classes: usize, seed: u64) -> Self {
        Self {
            classes,
            most_epochs: 30,
            rate: 0.002,
            seed,
        }
    }

    /// The bytes that training holds for the words.
    pub fn memory(words: usize, dimensions: usize) -> u64 {
        // The weights, their two moments, and the best so far, which is briefly held twice.
        5 * (words * dimensions * size_of::<f32>()) as u64
    }

    /// Returns the network that did best on `held_out`. Neither list may be empty.
    pub fn run(
        &self,
        mut vectors: Vectors,
        examples: &[Example],
        held_out: &[Example],
        observer: &mut Observer,
    ) -> Result<Trained, Error> {
        let mut random = seeded(self.seed);
        vectors.standardise(VECTOR_LENGTH, &mut random);
        let network = Network::new(vectors, FILTERS, self.classes, &mut random);
        let parts = [
            &network.vectors,
            &network.filters,
            &network.biases,
            &network.output,
        ];
        let mut learner = Learner {
            moments: parts.map(|part| Adam::new(part.len())),
            class_weights: class_weights(examples, self.classes),
            rate: self.rate,
            network,
            random,
        };
        let size = (examples.len() / LEAST_BATCHES).clamp(2, LARGEST_BATCH);
        let (mut order, mut kept) = (examples.to_vec(), None::<Trained>);
        for number in 1..=self.most_epochs {
            let mut tell = |event| observer(event).map_err(|Stopped| Error::Stopped);
            let diverged = Error::Diverged { epoch: number };
            order.shuffle(&mut learner.random);
            let (mut done, total, mut sum) = (0, order.len() as u64, 0.0);
            for batch in order.chunks(size) {
                sum += learner.step(batch);
                if !sum.is_finite() {
                    return Err(diverged);
                }
                done += batch.len() as u64;
                tell(Event::Progress { done, total })?;
            }
            learner.rate *= RATE_DECAY;
            let (loss, accuracy) = evaluate(&learner.network, held_out);
            if !(loss.is_finite() && learner.network.is_finite()) {
                return Err(diverged);
            }
            let epoch = Epoch {
                number,
                training_loss: sum / total as f64,
                loss,
                accuracy,
            };
            tell(Event::Ended(epoch))?;
            match &kept {
                Some(kept) if !epoch.beats(&kept.best, held_out.len()) => {
                    if number - kept.best.number == PATIENCE {
                        break;
                    }
                }
                _ => {
                    let network = learner.network.clone();
                    kept = Some(Trained {
                        network,
                        best: epoch,
                    });
                }
            }
        }
        Ok(kept.expect("there is an epoch"))
    }
}

impl Epoch {
    pub(super) fn beats(&self, other: &Self, held_out: usize) -> bool {
        if held_out < LEAST_FOR_ACCURACY || self.accuracy == other.accuracy {
            self.loss < other.loss - LEAST_GAIN
        } else {
            self.accuracy > other.accuracy
        }
    }
}

struct Learner {
    network: Network,
    /// Of the vectors, the filters, their biases and the output.
    moments: [Adam; 4],
    class_weights: Vec<f32>,
    rate: f32,
    random: Random,
}

impl Learner {
    /// Returns the sum of the examples' losses.
    fn step(&mut self, examples: &[Example]) -> f64 {
        let Self {
            network, random, ..
        } = self;
        let thinned = |example: &Example| {
            let mut words = example.words.to_vec();
            words.retain(|_| random.random::<f32>() >= WORD_DROPOUT);
            if words.is_empty() {
                example.words.to_vec()
            } else {
                words
            }
        };
        let texts: Vec<Vec<u32>> = examples.iter().map(thinned).collect();
        let batch = Batch::new(&texts, &network.convolution());
        let target = |&Example { class, .. }: &Example| Target {
            class,
            weight: self.class_weights[class] / examples.len() as f32,
        };
        let targets: Vec<Target> = examples.iter().map(target).collect();
        let factor = || f32::from(random.random::<f32>() >= DROPOUT) / (1.0 - DROPOUT);
        let mask = Array2::from_shape_simple_fn((examples.len(), network.biases.len()), factor);
        let (loss, gradient) = network.gradient(&batch, &targets, &mask);

        let ([vectors, filters, biases, output], rate) = (&mut self.moments, self.rate);
        rayon::join(
            || vectors.step_rows(rate, &mut network.vectors, &batch.words, &gradient.vectors),
            || {
                filters.step(rate, &mut network.filters, &gradient.filters);
                biases.step(rate, &mut network.biases, &gradient.biases);
                output.step(rate, &mut network.output, &gradient.output);
            },
        );
        loss * examples.len() as f64
    }
}

pub(super) fn class_weights(examples: &[Example], classes: usize) -> Vec<f32> {
    let mut sizes = vec![0_usize; classes];
    examples
        .iter()
        .for_each(|example| sizes[example.class] += 1);
    let even = examples.len() as f32 / classes as f32;
    let weight = |size| (even / size as f32).min(HEAVIEST);
    sizes.into_iter().map(weight).collect()
}

/// The mean cross-entropy, and the accuracy.
fn evaluate(network: &Network, examples: &[Example]) -> (f64, f64) {
    let (convolution, mut loss, mut right) = (network.convolution(), 0.0, 0);
    for examples in examples.chunks(LARGEST_BATCH) {
        let texts: Vec<&[u32]> = examples.iter().map(|example| example.words).collect();
        let pooled = convolution.forward(&Batch::new(&texts, &convolution));
        let logs = network.log_probabilities(&pooled.features);
        for (row, example) in logs.rows().into_iter().zip(examples) {
            let own = row[example.class];
            loss -= f64::from(own);
            right += usize::from(row.iter().filter(|&&log| log >= own).count() == 1);
        }
    }
    let count = examples.len() as f64;
    (loss / count, right as f64 / count)
}
