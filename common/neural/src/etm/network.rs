//! The inference network: from a normalised bag of words to a text's topics.

use crate::math::{add_scaled, dot, softmax};

pub const HIDDEN: usize = 128;
/// The inputs that follow the words: a constant, and the text's length.
pub(super) const OTHER_INPUTS: usize = 2;

/// A text's distinct words and their counts, by word.
pub(super) struct Bag {
    pub counts: Vec<(u32, f32)>,
    pub tokens: f32,
}

impl Bag {
    pub fn new(text: &[u32]) -> Self {
        let mut words = text.to_vec();
        words.sort_unstable();
        let runs = words.chunk_by(|a, b| a == b);
        Self {
            counts: runs.map(|run| (run[0], run.len() as f32)).collect(),
            tokens: text.len() as f32,
        }
    }

    /// The inputs that are not zero: one for each count, and then the others.
    pub fn inputs(&self, words: usize) -> impl Iterator<Item = (u32, f32)> {
        let shares = (self.counts.iter()).map(|&(word, count)| (word, count / self.tokens));
        let others = [1.0, self.tokens.ln_1p() / 4.0];
        shares.chain((words as u32..).zip(others))
    }
}

/// The part of the network that gives the mean of z.
#[derive(Clone, Copy)]
pub struct Network<'a> {
    /// A row of [`HIDDEN`] for each word, and for two more inputs.
    pub inputs: &'a [f32],
    /// Such a row for each topic.
    pub means: &'a [f32],
}

impl Network<'_> {
    /// θ at the posterior's mean.
    pub fn topic_weights(&self, text: &[u32]) -> Vec<f32> {
        let mut hidden = [0.0; HIDDEN];
        activate(self.inputs, &Bag::new(text), &mut hidden);
        let means = self.means.chunks(HIDDEN);
        let mut theta = Vec::from_iter(means.map(|row| dot(row, &hidden)));
        softmax(&mut theta);
        theta
    }
}

/// Turns `hidden` from zeros into the hidden layer.
#[inline(always)]
pub(super) fn activate(inputs: &[f32], bag: &Bag, hidden: &mut [f32]) {
    for (input, value) in bag.inputs(inputs.len() / HIDDEN - OTHER_INPUTS) {
        add_scaled(hidden, value, &inputs[input as usize * HIDDEN..]);
    }
    hidden.iter_mut().for_each(|unit| *unit = unit.max(0.0));
}
