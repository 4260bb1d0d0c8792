//! A vector for each word.

use crate::math::normalise;
use crate::random::{Random, uniform};

#[derive(Clone, Debug, PartialEq)]
pub struct Vectors {
    pub dimensions: usize,
    /// A row for each word id. That of a word without a vector is zero.
    pub values: Vec<f32>,
}

impl Vectors {
    pub fn words(&self) -> usize {
        self.values.len() / self.dimensions
    }

    pub fn row(&self, word: usize) -> &[f32] {
        &self.values[word * self.dimensions..][..self.dimensions]
    }

    pub fn has(&self, word: usize) -> bool {
        self.row(word).iter().any(|&value| value != 0.0)
    }

    /// Evens out the dimensions, a few of which dominate an encoder's vectors.
    pub(crate) fn scaler(&self) -> Scaler {
        let rows = || (0..self.words()).filter(|&word| self.has(word));
        let count = rows().count().max(1) as f64;
        let mut moments = vec![(0.0, 0.0); self.dimensions];
        for word in rows() {
            for ((first, second), &value) in moments.iter_mut().zip(self.row(word)) {
                *first += f64::from(value) / count;
                *second += f64::from(value).powi(2) / count;
            }
        }
        let scale = |(mean, square): (f64, f64)| match square - mean * mean {
            variance if variance > 1e-9 * square => (mean, variance.sqrt().recip()),
            _ => (mean, 0.0),
        };
        Scaler(moments.into_iter().map(scale).collect())
    }

    /// Each vector as a point on the unit sphere. A word without one keeps its zeros.
    pub fn directions(&self) -> Self {
        let (scaler, mut directions) = (self.scaler(), self.clone());
        let rows = directions.values.chunks_mut(self.dimensions).enumerate();
        (rows.filter(|(word, _)| self.has(*word))).for_each(|(_, row)| scaler.direct(row));
        directions
    }

    /// Centres the vectors and brings their mean squared length to `length`², so that one learning
    /// rate suits those of any source. A word without a vector gets a short random one.
    pub(crate) fn standardise(&mut self, length: f64, random: &mut Random) {
        let known: Vec<bool> = (0..self.words()).map(|word| self.has(word)).collect();
        let rows = || {
            (0..self.words())
                .filter(|&word| known[word])
                .map(|word| self.row(word))
        };
        let count = rows().count().max(1) as f64;
        let mut mean = vec![0.0; self.dimensions];
        for row in rows() {
            (mean.iter_mut().zip(row)).for_each(|(mean, &value)| *mean += f64::from(value) / count);
        }
        let centred = rows().flat_map(|row| row.iter().zip(&mean));
        let squares: f64 = centred
            .map(|(&value, mean)| (f64::from(value) - mean).powi(2))
            .sum();
        let scale = length / (squares / count).sqrt();
        let noise = (0.5 * length / (self.dimensions as f64).sqrt()) as f32;
        for (row, known) in self.values.chunks_mut(self.dimensions).zip(known) {
            for (value, mean) in row.iter_mut().zip(&mean) {
                *value = match known && squares > 0.0 {
                    true => ((f64::from(*value) - mean) * scale) as f32,
                    false => uniform(random, noise),
                };
            }
        }
    }
}

/// Each dimension's mean, and the reciprocal of its standard deviation.
pub(crate) struct Scaler(Vec<(f64, f64)>);

impl Scaler {
    pub fn direct(&self, vector: &mut [f32]) {
        for (value, (mean, scale)) in vector.iter_mut().zip(&self.0) {
            *value = ((f64::from(*value) - mean) * scale) as f32;
        }
        normalise(vector);
    }
}
