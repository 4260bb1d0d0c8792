//! Words of several senses: found from an encoder's vectors, and told apart by the words nearby.

mod chooser;
mod clusters;

use rayon::prelude::*;

use crate::Vectors;
use crate::encoder::Sample;
use crate::math::{add_scaled, dot, normalise};
use crate::vectors::Scaler;
pub use chooser::{Chooser, neighbours};

/// A sense needs so many sampled uses.
pub const LEAST_USES: usize = 8;
/// With fewer words than this, the effect of being first in a passage could be mistaken for a
/// sense.
const LEAST_OPENERS: usize = 5;

pub struct Split {
    pub word: u32,
    /// A row for each sense, the commonest first.
    pub vectors: Vec<f32>,
    /// What a [`Chooser`] needs.
    pub neighbours: Vec<u32>,
    pub scores: Vec<f32>,
}

/// Finds the words whose samples form clear clusters that their neighbours can predict. They are
/// sorted by id.
pub fn find(vectors: &Vectors, samples: &[Vec<Sample>], texts: &[Vec<u32>]) -> Vec<Split> {
    let (scaler, directions) = (vectors.scaler(), vectors.directions());
    let opening = opening(samples, &scaler, vectors.dimensions);
    let split = |(word, samples): (usize, &Vec<Sample>)| {
        let mut points = points(samples, &scaler);
        for point in &mut points {
            let along = dot(point, &opening);
            add_scaled(point, -along, &opening);
            normalise(point);
        }
        let mean = |uses: &Vec<&Sample>| {
            let mut mean = vec![0.0; vectors.dimensions];
            (uses.iter()).for_each(|it| add_scaled(&mut mean, 1.0 / uses.len() as f32, &it.vector));
            mean
        };
        clusters::divisions(&points)
            .iter()
            .rev()
            .find_map(|groups| {
                let uses =
                    |group: &Vec<usize>| Vec::from_iter(group.iter().map(|&it| &samples[it]));
                let senses = Vec::from_iter(groups.iter().map(uses));
                let (neighbours, scores) =
                    chooser::learn(word as u32, &senses, &directions, texts)?;
                Some(Split {
                    word: word as u32,
                    vectors: senses.iter().flat_map(mean).collect(),
                    neighbours,
                    scores,
                })
            })
    };
    samples.par_iter().enumerate().filter_map(split).collect()
}

fn points(samples: &[Sample], scaler: &Scaler) -> Vec<Vec<f32>> {
    let mut points = Vec::from_iter(samples.iter().map(|sample| sample.vector.clone()));
    points.iter_mut().for_each(|point| scaler.direct(point));
    points
}

/// The direction in which a word's vector shifts when it is first in a passage, or zeros. In
/// Chinese headlines that shift is larger than any between senses.
fn opening(samples: &[Vec<Sample>], scaler: &Scaler, dimensions: usize) -> Vec<f32> {
    let (mut direction, mut openers) = (vec![0.0; dimensions], 0);
    for samples in samples {
        let first = samples.iter().filter(|sample| sample.opens).count();
        if (1..samples.len()).contains(&first) {
            openers += 1;
            let usual = first as f32 / samples.len() as f32;
            for (sample, point) in samples.iter().zip(points(samples, scaler)) {
                add_scaled(&mut direction, f32::from(sample.opens) - usual, &point);
            }
        }
    }
    if openers < LEAST_OPENERS {
        direction.fill(0.0);
    }
    normalise(&mut direction);
    direction
}
