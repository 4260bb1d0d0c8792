//! The filters and their maxima over a text, forwards and backwards.

use fearless_simd::{Level, dispatch};
use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use super::batch::Batch;

pub(super) const WIDTHS: [usize; 3] = [2, 3, WIDEST];
pub(super) const WIDEST: usize = 4;
/// The number of filters of one width in a *bank*, which is the unit of parallel work.
pub(super) const BANK: usize = 32;

/// From a text to its features.
#[derive(Clone, Copy)]
pub struct Convolution<'a> {
    pub dimensions: usize,
    /// By word and dimension.
    pub vectors: &'a [f32],
    /// By width (2, 3, 4), bank of 32 filters, place in the window, filter and dimension.
    pub filters: &'a [f32],
    /// By width and filter.
    pub biases: &'a [f32],
}

struct Bank<'a> {
    width: usize,
    /// The number of its first filter.
    first: usize,
    weights: &'a [f32],
}

/// Where in a padded text each filter of a bank responds most, and how much.
#[derive(Clone, Copy)]
struct Peaks {
    heights: [f32; BANK],
    starts: [u32; BANK],
}

/// A pass forwards.
pub(super) struct Pooled {
    /// By text and filter.
    pub features: Array2<f32>,
    /// By bank and text.
    peaks: Vec<Vec<Peaks>>,
}

impl<'a> Convolution<'a> {
    /// For each text and filter: the strongest response, or 0 if that is negative. A text's features
    /// do not depend on the others.
    pub fn features(&self, texts: &[Vec<u32>]) -> Vec<Vec<f32>> {
        let features = self.forward(&Batch::new(texts, self)).features;
        features
            .rows()
            .into_iter()
            .map(|row| row.to_vec())
            .collect()
    }

    fn banks(&self) -> Vec<Bank<'a>> {
        let (mut rest, a_width) = (self.filters, self.biases.len() / WIDTHS.len());
        let bank = |first| {
            let width = WIDTHS[first / a_width];
            let weights = rest.split_off(..width * BANK * self.dimensions);
            Bank {
                width,
                first,
                weights: weights.expect("every filter has weights"),
            }
        };
        (0..self.biases.len()).step_by(BANK).map(bank).collect()
    }

    pub(super) fn forward(&self, batch: &Batch) -> Pooled {
        let rows = matrix(&batch.rows, self.dimensions);
        let of_bank = |bank: Bank| -> Vec<Peaks> {
            let products = rows.dot(&matrix(bank.weights, self.dimensions).t());
            let products = products.as_standard_layout();
            let (products, _) = products
                .as_slice()
                .expect("rows follow each other")
                .as_chunks();
            let of_text =
                |text: &Vec<u32>| dispatch!(Level::new(), _ => peaks(text, products, bank.width));
            batch.texts.iter().map(of_text).collect()
        };
        let banks = self.banks().into_par_iter().with_max_len(1);
        let peaks: Vec<Vec<Peaks>> = banks.map(of_bank).collect();
        let feature = |(text, filter): (usize, usize)| {
            let height = peaks[filter / BANK][text].heights[filter % BANK];
            (height + self.biases[filter]).max(0.0)
        };
        Pooled {
            features: Array2::from_shape_fn((batch.texts.len(), self.biases.len()), feature),
            peaks,
        }
    }

    /// The gradients of the batch's words and of the filters. `slopes` is that of the peaks, by text
    /// and filter. Only the window of a peak has any, so this costs the same for any length of text.
    pub(super) fn backward(
        &self,
        batch: &Batch,
        pooled: &Pooled,
        slopes: &Array2<f32>,
    ) -> (Vec<f32>, Vec<f32>) {
        let (banks, size) = (self.banks(), self.dimensions);
        // Each is a row of the batch, a row of the bank, and the slope of their product.
        let links = |bank: &Bank| {
            let mut links = Vec::with_capacity(batch.texts.len() * BANK * bank.width);
            let texts = batch.texts.iter().zip(&pooled.peaks[bank.first / BANK]);
            for (number, (text, peaks)) in texts.enumerate() {
                for (filter, &start) in peaks.starts.iter().enumerate() {
                    let slope = slopes[[number, bank.first + filter]];
                    if slope != 0.0 {
                        let window = text[start as usize..][..bank.width].iter().enumerate();
                        links.extend(
                            window.map(|(at, &row)| (row as usize, at * BANK + filter, slope)),
                        );
                    }
                }
            }
            links
        };
        let links: Vec<Vec<_>> = banks.par_iter().map(links).collect();
        let of_words = || {
            let mut gradient = vec![0.0; batch.rows.len()];
            for (bank, links) in banks.iter().zip(&links) {
                add_rows(&mut gradient, bank.weights, size, links.iter().copied());
            }
            gradient.truncate(batch.words.len() * size);
            gradient
        };
        let of_bank = |(bank, links): (&Bank, &Vec<(usize, usize, f32)>)| {
            let mut gradient = vec![0.0; bank.weights.len()];
            let links = links
                .iter()
                .map(|&(word, filter, slope)| (filter, word, slope));
            add_rows(&mut gradient, &batch.rows, size, links);
            gradient
        };
        let of_filters = || {
            (banks
                .par_iter()
                .zip(&links)
                .map(of_bank)
                .collect::<Vec<_>>())
            .concat()
        };
        rayon::join(of_words, of_filters)
    }
}

pub(super) fn matrix(values: &[f32], columns: usize) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((values.len() / columns, columns), values).expect("the rows are whole")
}

/// `products` is by row of the batch and place in the window.
#[inline(always)]
fn peaks(text: &[u32], products: &[[f32; BANK]], width: usize) -> Peaks {
    let (mut heights, mut starts) = ([f32::NEG_INFINITY; BANK], [0; BANK]);
    let margin = WIDEST - width;
    let windows = text[margin..text.len() - margin].windows(width);
    for (window, start) in windows.zip(margin as u32..) {
        let mut sums = [0.0; BANK];
        for (at, &row) in window.iter().enumerate() {
            let product = &products[row as usize * width + at];
            (0..BANK).for_each(|filter| sums[filter] += product[filter]);
        }
        for filter in 0..BANK {
            let is_higher = sums[filter] > heights[filter];
            heights[filter] = if is_higher {
                sums[filter]
            } else {
                heights[filter]
            };
            starts[filter] = if is_higher { start } else { starts[filter] };
        }
    }
    Peaks { heights, starts }
}

/// Each link is a row of `sums`, the row of `terms` to add to it, and a factor.
fn add_rows(
    sums: &mut [f32],
    terms: &[f32],
    size: usize,
    links: impl Iterator<Item = (usize, usize, f32)>,
) {
    dispatch!(Level::new(), _ => {
        for (to, from, factor) in links {
            for (sum, term) in sums[to * size..][..size].iter_mut().zip(&terms[from * size..][..size]) {
                *sum += factor * term;
            }
        }
    });
}
