//! Words of several senses: found from an encoder's vectors, and told apart by the words nearby.

mod chooser;
mod clusters;

use rayon::prelude::*;

use crate::Vectors;
use crate::encoder::Sample;
use crate::math::add_scaled;
pub use chooser::{Chooser, neighbours};

/// A sense needs so many sampled uses.
pub const LEAST_USES: usize = 6;

pub struct Split {
    pub word: u32,
    /// A row for each sense, the commonest first.
    pub vectors: Vec<f32>,
    /// What a [`Chooser`] needs.
    pub neighbours: Vec<u32>,
    pub scores: Vec<f32>,
}

/// The words whose samples clearly part, in a way that their neighbours can tell. By rising id.
pub fn find(vectors: &Vectors, samples: &[Vec<Sample>], texts: &[Vec<u32>]) -> Vec<Split> {
    let (scaler, directions) = (vectors.scaler(), vectors.directions());
    let split = |(word, samples): (usize, &Vec<Sample>)| {
        let mut points = Vec::from_iter(samples.iter().map(|sample| sample.vector.clone()));
        points.iter_mut().for_each(|point| scaler.direct(point));
        let (senses, ratio) = clusters::senses(&points);
        let senses = Vec::from_iter(
            senses
                .iter()
                .map(|uses| Vec::from_iter(uses.iter().map(|&it| &samples[it]))),
        );
        if senses.len() < 2 {
            return None;
        }
        let (neighbours, scores) = chooser::learn(word as u32, &senses, &directions, texts, ratio)?;
        let mean = |uses: &Vec<&Sample>| {
            let mut mean = vec![0.0; vectors.dimensions];
            (uses.iter()).for_each(|it| add_scaled(&mut mean, 1.0 / uses.len() as f32, &it.vector));
            mean
        };
        Some(Split {
            word: word as u32,
            vectors: senses.iter().flat_map(mean).collect(),
            neighbours,
            scores,
        })
    };
    samples.par_iter().enumerate().filter_map(split).collect()
}
