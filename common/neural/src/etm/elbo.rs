//! The gradient of the loss, which is the negative ELBO of a batch of texts under one draw of z.

use fearless_simd::{Level, dispatch};
use ndarray::Array2;
use rayon::prelude::*;

use super::network::{Bag, HIDDEN, OTHER_INPUTS, activate};
use super::topics::TopicWords;
use crate::math::{add_scaled, dot, exp, softmax};

const TEXTS_A_TASK: usize = 64;

/// All that is learned.
#[derive(Clone)]
pub(super) struct Weights {
    /// A vector for each topic.
    pub topics: Array2<f32>,
    /// A row of [`HIDDEN`] for each input.
    pub inputs: Vec<f32>,
    /// Such a row for each topic's mean, and then for the logarithm of each one's deviation.
    pub outputs: Array2<f32>,
}

pub(super) struct Gradient {
    pub topics: Array2<f32>,
    /// The inputs that the batch has, in rising order, and a row for each.
    pub used: Vec<u32>,
    pub inputs: Vec<f32>,
    pub outputs: Array2<f32>,
}

pub(super) struct Batch<'a> {
    pub bags: &'a [&'a Bag],
    /// Standard normal, by text and topic.
    pub noise: &'a [f32],
    /// A text with fewer tokens than this has its KL term scaled down in proportion. At 1, the loss
    /// is the plain ELBO's.
    pub full_length: f32,
}

/// One input of one text.
struct Use {
    input: u32,
    text: u32,
    value: f32,
    /// The word's count over its probability in the text.
    surprise: f32,
}

/// What some texts add to the gradient.
struct PartialGradient {
    uses: Vec<Use>,
    /// By text: θ times the topics' scales, and the gradient by the hidden layer's sums.
    mixes: Array2<f32>,
    hidden: Array2<f32>,
    outputs: Array2<f32>,
}

impl Weights {
    pub fn gradient(&self, words: &Array2<f32>, batch: &Batch) -> Gradient {
        let topics = self.topics.nrows();
        let phi = TopicWords::new(words.view(), self.topics.view());
        let tasks = (batch.bags.par_chunks(TEXTS_A_TASK))
            .zip(batch.noise.par_chunks(TEXTS_A_TASK * topics))
            .enumerate();
        let part = |(task, (bags, noise))| {
            let batch = Batch {
                bags,
                noise,
                ..*batch
            };
            dispatch!(Level::new(), _ => self.part(&phi, &batch, task * TEXTS_A_TASK))
        };
        let parts: Vec<PartialGradient> = tasks.map(part).collect();

        let mut uses = Vec::from_iter(parts.iter().flat_map(|part| &part.uses));
        uses.par_sort_unstable_by_key(|it| u64::from(it.input) << 32 | u64::from(it.text));
        let runs = Vec::from_iter(uses.chunk_by(|a, b| a.input == b.input));
        let used = Vec::from_iter(runs.iter().map(|run| run[0].input));
        let mut inputs = vec![0.0; runs.len() * HIDDEN];
        let mut slopes = vec![0.0; runs.len() * topics];
        let rows = (inputs.par_chunks_mut(HIDDEN)).zip(slopes.par_chunks_mut(topics));
        rows.zip(runs).for_each(|((input, slopes), run)| {
            for it in run {
                let text = it.text as usize;
                let (part, at) = (&parts[text / TEXTS_A_TASK], text % TEXTS_A_TASK);
                add_scaled(input, it.value, row(&part.hidden, at));
                add_scaled(slopes, -it.surprise, row(&part.mixes, at));
            }
            if (run[0].input as usize) < words.nrows() {
                (slopes.iter_mut().zip(phi.row(run[0].input))).for_each(|(a, b)| *a *= b);
            }
        });
        let zero = Array2::zeros(self.outputs.dim());
        Gradient {
            topics: phi.gradient(words.view(), &used[..used.len() - OTHER_INPUTS], &slopes),
            used,
            inputs,
            outputs: parts.iter().fold(zero, |sum, part| sum + &part.outputs),
        }
    }

    #[inline(always)]
    fn part(&self, phi: &TopicWords, batch: &Batch, first_text: usize) -> PartialGradient {
        let (texts, topics) = (batch.bags.len(), self.topics.nrows());
        let words = self.inputs.len() / HIDDEN - OTHER_INPUTS;
        let mut hidden = Array2::zeros((texts, HIDDEN));
        for (text, bag) in batch.bags.iter().enumerate() {
            activate(&self.inputs, bag, row_mut(&mut hidden, text));
        }
        // Each row is replaced by the gradient with respect to it.
        let mut outputs = Array2::zeros((texts, 2 * topics));
        outputs.assign(&hidden.dot(&self.outputs.t()));
        let (mut mixes, mut uses) = (Array2::zeros((texts, topics)), Vec::new());
        let (mut theta, mut claims) = (vec![0.0; topics], vec![0.0; topics]);
        for (text, bag) in batch.bags.iter().enumerate() {
            let (means, log_deviations) = row_mut(&mut outputs, text).split_at_mut(topics);
            let noise = &batch.noise[text * topics..][..topics];
            let deviation = |log: f32| exp(log.min(10.0));
            for k in 0..topics {
                theta[k] = means[k] + deviation(log_deviations[k]) * noise[k];
            }
            softmax(&mut theta);
            let mix = row_mut(&mut mixes, text);
            (0..topics).for_each(|k| mix[k] = theta[k] * phi.scales[k]);
            claims.fill(0.0);
            let prior_weight = (bag.tokens / batch.full_length).min(1.0);
            for (place, (input, value)) in bag.inputs(words).enumerate() {
                let mut surprise = 0.0;
                if let Some(&(word, count)) = bag.counts.get(place) {
                    surprise = count / dot(mix, phi.row(word));
                    add_scaled(&mut claims, surprise, phi.row(word));
                }
                let text = (first_text + text) as u32;
                uses.push(Use {
                    input,
                    text,
                    value,
                    surprise,
                });
            }
            for k in 0..topics {
                // The tokens that θ gives the topic, less those that the words give it.
                let by_z = bag.tokens * theta[k] - claims[k] * mix[k];
                let deviation = deviation(log_deviations[k]);
                means[k] = by_z + prior_weight * means[k];
                log_deviations[k] =
                    by_z * deviation * noise[k] + prior_weight * (deviation * deviation - 1.0);
            }
        }
        let mut by_hidden = Array2::zeros((texts, HIDDEN));
        (ndarray::Zip::from(&mut by_hidden)
            .and(&outputs.dot(&self.outputs))
            .and(&hidden))
        .for_each(|out, &slope, &unit| *out = if unit > 0.0 { slope } else { 0.0 });
        PartialGradient {
            uses,
            mixes,
            hidden: by_hidden,
            outputs: outputs.t().dot(&hidden),
        }
    }
}

const BY_ROWS: &str = "arrays of zeros are laid out by rows";

#[inline(always)]
fn row(array: &Array2<f32>, row: usize) -> &[f32] {
    array.row(row).to_slice().expect(BY_ROWS)
}

#[inline(always)]
fn row_mut(array: &mut Array2<f32>, row: usize) -> &mut [f32] {
    array.row_mut(row).into_slice().expect(BY_ROWS)
}
