//! What a sentence encoder makes of a paper.

use serde::{Deserialize, Serialize};

/// A direction, in integers. All that follows from it is the same on every CPU.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Embedding(Vec<i16>);

/// Which encoder gave some embeddings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EncoderId {
    /// On the hub, or of its folder. Empty if the user gave the embeddings.
    pub name: String,
    /// Of its files.
    pub checksum: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EmbeddedPaper {
    /// Among the papers that were read, from 0.
    pub place: u64,
    /// A hash of its text and of the encoder, by which a later job finds the embedding again.
    pub key: u64,
    pub embedding: Embedding,
}

impl Embedding {
    pub const MOST_DIMENSIONS: usize = 4096;

    /// None for zeros, for what is no number, and past [`Self::MOST_DIMENSIONS`]. The
    /// [`values`](Self::values) of an embedding give that embedding again.
    pub fn new(values: &[f32]) -> Option<Self> {
        let most = f64::from(values.iter().fold(0.0, |most, value| value.abs().max(most)));
        let scaled = |&value: &f32| (f64::from(value) / most * f64::from(i16::MAX)).round() as i16;
        let is_sound =
            values.len() <= Self::MOST_DIMENSIONS && values.iter().all(|it| it.is_finite());
        (is_sound && most > 0.0).then(|| Self(values.iter().map(scaled).collect()))
    }

    pub fn values(&self) -> Vec<f32> {
        self.0.iter().copied().map(f32::from).collect()
    }

    pub fn dimensions(&self) -> usize {
        self.0.len()
    }

    /// Scaled to length 1.
    pub fn unit(&self) -> Vec<f32> {
        Self::direction(&self.values(), &vec![0.0; self.0.len()])
    }

    /// The unit vector from `centre` towards `point`; zeros if they are the same.
    pub fn direction(point: &[f32], centre: &[f32]) -> Vec<f32> {
        let mut way = Vec::from_iter(point.iter().zip(centre).map(|(to, from)| to - from));
        let length = dot(&way, &way).sqrt().max(f32::MIN_POSITIVE);
        way.iter_mut().for_each(|value| *value /= length);
        way
    }
}

/// Its sums have a fixed order.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| a * b);
    sums.into_iter().chain(rest).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_embedding_keeps_its_direction_and_survives_the_wire() {
        for seed in 1..200u32 {
            let value = |at: u32| ((seed * 7919 + at * at * 31) % 1001) as f32 - 500.0;
            let values =
                Vec::from_iter((0..2 + seed % 40).map(|at| value(at) * 1e-3 * seed as f32));
            let embedding = Embedding::new(&values).unwrap();
            assert!(dot(&embedding.unit(), &values) > 0.99999 * dot(&values, &values).sqrt());
            assert_eq!(Embedding::new(&embedding.values()), Some(embedding));
        }
        for wrong in [&[][..], &[0.0; 3], &[1.0, f32::NAN], &[1.0; 5000]] {
            assert_eq!(Embedding::new(wrong), None);
        }
    }
}
