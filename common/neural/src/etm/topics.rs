//! Computes φ from the topics' vectors, and the gradient back to them.

use fearless_simd::{Level, dispatch};
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, s};
use rayon::prelude::*;

use crate::math::{add_scaled, exp};

const WORDS_A_TASK: usize = 512;

/// φ before it is normalised.
pub(super) struct TopicWords {
    /// By word and topic.
    weights: Vec<f32>,
    /// The reciprocal of each topic's sum.
    pub scales: Vec<f32>,
}

impl TopicWords {
    /// Both have a vector in each row.
    pub fn new(words: ArrayView2<f32>, vectors: ArrayView2<f32>) -> Self {
        let topics = vectors.nrows();
        let mut weights = vec![0.0; words.nrows() * topics];
        let logits = |(task, block): (usize, &mut [f32])| {
            let rows = block.len() / topics;
            let words = words.slice(s![task * WORDS_A_TASK..;1, ..]);
            let mut out = ArrayViewMut2::from_shape((rows, topics), &mut *block).expect(WHOLE);
            general_mat_mul(
                1.0,
                &words.slice(s![..rows, ..]),
                &vectors.t(),
                0.0,
                &mut out,
            );
            dispatch!(Level::new(), _ => greatest(block.chunks(topics), topics))
        };
        let blocks = weights.par_chunks_mut(WORDS_A_TASK * topics);
        let peaks: Vec<_> = blocks.enumerate().map(logits).collect();
        let peaks = greatest(peaks.iter().map(Vec::as_slice), topics);
        let raise = |block: &mut [f32]| {
            let mut sums = vec![0.0; topics];
            dispatch!(Level::new(), _ => {
                for row in block.chunks_mut(topics) {
                    (row.iter_mut().zip(&peaks)).for_each(|(x, peak)| *x = exp(*x - peak));
                    add_scaled(&mut sums, 1.0, row);
                }
            });
            sums
        };
        let blocks = weights.par_chunks_mut(WORDS_A_TASK * topics);
        let sums: Vec<_> = blocks.map(raise).collect();
        let scale = |topic: usize| 1.0 / sums.iter().map(|sums| sums[topic]).sum::<f32>();
        let scales = (0..topics).map(scale).collect();
        Self { weights, scales }
    }

    pub fn row(&self, word: u32) -> &[f32] {
        &self.weights[word as usize * self.scales.len()..][..self.scales.len()]
    }

    /// φ, by word and topic.
    pub fn into_probabilities(mut self) -> Vec<f32> {
        for row in self.weights.chunks_mut(self.scales.len()) {
            (row.iter_mut().zip(&self.scales)).for_each(|(weight, scale)| *weight *= scale);
        }
        self.weights
    }

    /// A loss's gradient by the topics' vectors. `slopes` has its gradient by ln φ, in a row for
    /// each of the words `used`, which rise.
    pub fn gradient(mut self, words: ArrayView2<f32>, used: &[u32], slopes: &[f32]) -> Array2<f32> {
        let topics = self.scales.len();
        let mut pulls = vec![0.0; topics];
        (slopes.chunks(topics)).for_each(|row| add_scaled(&mut pulls, -1.0, row));
        (pulls.iter_mut().zip(&self.scales)).for_each(|(pull, scale)| *pull *= scale);
        // A few large tasks, since each has a result of its own to be held and summed.
        let rows = words.nrows().div_ceil(16).max(WORDS_A_TASK);
        let part = |(task, block): (usize, &mut [f32])| {
            let range = task * rows..task * rows + block.len() / topics;
            for row in block.chunks_mut(topics) {
                (row.iter_mut().zip(&pulls)).for_each(|(weight, pull)| *weight *= pull);
            }
            let first = used.partition_point(|&word| (word as usize) < range.start);
            let own = (used.iter().zip(slopes.chunks(topics)).skip(first))
                .take_while(|(word, _)| range.contains(&(**word as usize)));
            for (&word, slopes) in own {
                add_scaled(
                    &mut block[(word as usize - range.start) * topics..],
                    1.0,
                    slopes,
                );
            }
            let by_logit = ArrayView2::from_shape((range.len(), topics), block).expect(WHOLE);
            by_logit.t().dot(&words.slice(s![range, ..]))
        };
        let blocks = self.weights.par_chunks_mut(rows * topics);
        let parts: Vec<Array2<f32>> = blocks.enumerate().map(part).collect();
        let zero = Array2::zeros((topics, words.ncols()));
        parts.iter().fold(zero, |sum, part| sum + part)
    }
}

const WHOLE: &str = "a block holds whole rows";

#[inline(always)]
fn greatest<'a>(rows: impl Iterator<Item = &'a [f32]>, width: usize) -> Vec<f32> {
    let mut peaks = vec![f32::MIN; width];
    for row in rows {
        (peaks.iter_mut().zip(row)).for_each(|(peak, &value)| *peak = peak.max(value));
    }
    peaks
}
