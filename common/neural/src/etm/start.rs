//! ρ, and the weights from which training starts.

use ndarray::{Array2, ArrayView2, Axis, s};
use rand::Rng;
use rayon::prelude::*;

use super::elbo::Weights;
use super::network::{HIDDEN, OTHER_INPUTS};
use crate::Vectors;
use crate::math::{add_scaled, arg_max, dot, normalise};
use crate::random::{Random, normal};

/// The commonest words, which are clustered.
const CLUSTERED: usize = 10_000;
const ROUNDS: usize = 15;
/// Of a vector of one dimension.
const LENGTH: f32 = 40.0;
/// At the start, a word's logit is so many times its cosine with the topic's cluster.
const SHARPNESS: f32 = 16.0;
const INPUT_SCALE: f32 = 3.0;

/// Returns ρ too. Its last coordinate is a word's log frequency, which vectors hold poorly, and
/// which the topics would otherwise spend themselves on.
pub(super) fn start(
    vectors: &Vectors,
    counts: &[f32],
    topics: usize,
    random: &mut Random,
) -> (Array2<f32>, Weights) {
    let (words, dimensions) = (counts.len(), vectors.dimensions);
    let mut directions = vectors.directions();
    for row in directions.values.chunks_mut(dimensions) {
        if row.iter().all(|&value| value == 0.0) {
            row.fill_with(|| normal(random));
            normalise(row);
        }
    }
    let centres = clusters(&directions, counts, topics, random);
    let directions = ArrayView2::from_shape((words, dimensions), &directions.values)
        .expect("each word has a vector");

    // So long that a step of Adam moves a logit equally in any number of dimensions.
    let length = LENGTH / (dimensions as f32).sqrt();
    let mut rho = Array2::zeros((words, dimensions + 1));
    rho.slice_mut(s![.., ..dimensions])
        .scaled_add(length, &directions);
    (rho.column_mut(dimensions).iter_mut().zip(counts)).for_each(|(x, count)| *x = count.ln_1p());
    let mut vectors = Array2::zeros((topics, dimensions + 1));
    (vectors.slice_mut(s![.., ..dimensions])).scaled_add(SHARPNESS / length, &centres);
    vectors.column_mut(dimensions).fill(1.0);

    // Like words start with like inputs, so that a rare one profits from the common ones.
    let projection =
        Array2::from_shape_simple_fn((dimensions, HIDDEN), || INPUT_SCALE * normal(random));
    let mut inputs = Vec::from_iter(directions.dot(&projection).iter().copied());
    inputs.resize((words + OTHER_INPUTS) * HIDDEN, 0.0);
    let weights = Weights {
        topics: vectors,
        inputs,
        outputs: Array2::zeros((2 * topics, HIDDEN)),
    };
    (rho, weights)
}

/// Spherical k-means, seeded as k-means++ is. A word weighs by the root of its count.
fn clusters(
    directions: &Vectors,
    counts: &[f32],
    topics: usize,
    random: &mut Random,
) -> Array2<f32> {
    let mut words = Vec::from_iter(0..counts.len());
    words.sort_by(|&a, &b| counts[b].total_cmp(&counts[a]));
    words.truncate(CLUSTERED);
    let weights = Vec::from_iter(words.iter().map(|&word| counts[word].sqrt()));
    let points = Vec::from_iter(words.iter().map(|&word| directions.row(word)));

    let (mut centres, mut distances) = (Vec::new(), vec![2f32; words.len()]);
    for _ in 0..topics {
        let chances = distances
            .iter()
            .zip(&weights)
            .map(|(far, weight)| far * far * weight);
        let races = chances.map(|chance| chance / -random.random::<f32>().ln());
        let centre = points[arg_max(races)];
        (distances.par_iter_mut().zip(&points))
            .for_each(|(far, point)| *far = far.min(1.0 - dot(point, centre)));
        centres.push(centre.to_vec());
    }
    for _ in 0..ROUNDS {
        let nearest = |point: &&[f32]| arg_max(centres.iter().map(|centre| dot(centre, point)));
        let homes: Vec<usize> = points.par_iter().map(nearest).collect();
        // A centre without a word stays where it is.
        centres
            .iter_mut()
            .flatten()
            .for_each(|value| *value *= 1e-3);
        for ((home, point), &weight) in homes.into_iter().zip(&points).zip(&weights) {
            add_scaled(&mut centres[home], weight, point);
        }
        centres.iter_mut().for_each(|centre| normalise(centre));
    }
    let rows = Vec::from_iter(centres.iter().map(ndarray::ArrayView1::from));
    ndarray::stack(Axis(0), &rows).expect("the centres are equally long")
}
