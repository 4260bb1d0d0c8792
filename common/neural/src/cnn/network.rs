//! All the weights, their loss and its gradient.

use ndarray::{Array2, Axis};

use super::batch::Batch;
use super::convolution::{Convolution, WIDTHS, matrix};
use crate::Vectors;
use crate::random::{Random, uniform};

/// Label smoothing: the part of a text's label that is spread over all classes.
pub(super) const SMOOTHING: f32 = 0.1;

/// All but the output are laid out as in [`Convolution`].
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub dimensions: usize,
    pub vectors: Vec<f32>,
    pub filters: Vec<f32>,
    pub biases: Vec<f32>,
    /// The softmax layer: a row of classes for each filter, and then a row of biases.
    pub output: Vec<f32>,
}

/// A text's true class, and its weight in the loss.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub class: usize,
    pub weight: f32,
}

impl Network {
    /// `filters` is the number of each width, in whole banks.
    pub(super) fn new(
        vectors: Vectors,
        filters: usize,
        classes: usize,
        random: &mut Random,
    ) -> Self {
        let mut layer = |inputs: usize, outputs: usize| -> Vec<f32> {
            let bound = (inputs as f32).sqrt().recip();
            (0..inputs * outputs)
                .map(|_| uniform(random, bound))
                .collect()
        };
        let features = filters * WIDTHS.len();
        Self {
            filters: (WIDTHS.map(|width| layer(width * vectors.dimensions, filters))).concat(),
            biases: vec![0.0; features],
            output: [layer(features, classes), vec![0.0; classes]].concat(),
            dimensions: vectors.dimensions,
            vectors: vectors.values,
        }
    }

    pub fn convolution(&self) -> Convolution<'_> {
        Convolution {
            dimensions: self.dimensions,
            vectors: &self.vectors,
            filters: &self.filters,
            biases: &self.biases,
        }
    }

    pub(super) fn is_finite(&self) -> bool {
        let parts = [&self.vectors, &self.filters, &self.biases, &self.output];
        parts.into_iter().flatten().all(|weight| weight.is_finite())
    }

    pub(super) fn classes(&self) -> usize {
        self.output.len() / (self.biases.len() + 1)
    }

    /// By text and class.
    pub(super) fn log_probabilities(&self, features: &Array2<f32>) -> Array2<f32> {
        let output = matrix(&self.output, self.classes());
        let (weights, biases) = output.split_at(Axis(0), self.biases.len());
        let mut scores = features.dot(&weights) + biases;
        for mut row in scores.rows_mut() {
            let most = row.fold(f32::MIN, |most, &score| most.max(score));
            row -= most;
            row -= row.fold(0.0, |sum, score| sum + score.exp()).ln();
        }
        scores
    }

    /// The weighted sum of the texts' cross-entropies, and its gradient, whose vectors are only
    /// those of the batch's words. Dropout multiplies each text's features by its row of `mask`.
    pub(super) fn gradient(
        &self,
        batch: &Batch,
        targets: &[Target],
        mask: &Array2<f32>,
    ) -> (f64, Self) {
        let convolution = self.convolution();
        let pooled = convolution.forward(batch);
        let features = &pooled.features * mask;
        let (mut errors, mut loss) = (self.log_probabilities(&features), 0.0);
        let spread = SMOOTHING / self.classes() as f32;
        for (mut row, &Target { class, weight }) in errors.rows_mut().into_iter().zip(targets) {
            for (other, cell) in row.indexed_iter_mut() {
                let wanted = spread + (1.0 - SMOOTHING) * f32::from(other == class);
                loss -= f64::from(weight * wanted * *cell);
                *cell = weight * (cell.exp() - wanted);
            }
        }
        let weights = matrix(
            &self.output[..self.output.len() - self.classes()],
            self.classes(),
        );
        let mut slopes = errors.dot(&weights.t()) * mask;
        slopes.zip_mut_with(&features, |slope, &feature| {
            *slope = if feature > 0.0 { *slope } else { 0.0 };
        });
        let (vectors, filters) = convolution.backward(batch, &pooled, &slopes);
        let output = features.t().dot(&errors).into_iter();
        let gradient = Self {
            dimensions: self.dimensions,
            vectors,
            filters,
            biases: slopes.sum_axis(Axis(0)).to_vec(),
            output: output.chain(errors.sum_axis(Axis(0))).collect(),
        };
        (loss, gradient)
    }
}
