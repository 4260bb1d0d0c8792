//! ρ, and the weights from which training starts.

use ndarray::{Array2, ArrayView2, s};

use super::elbo::Weights;
use super::k_means;
use super::network::{HIDDEN, OTHER_INPUTS};
use crate::Vectors;
use crate::math::normalise;
use crate::random::{Random, normal};

/// The length of a word's vector, if it had one dimension.
const LENGTH: f32 = 40.0;
/// At the start, a word's logit is so many times its cosine with the topic's cluster.
const SHARPNESS: f32 = 16.0;
const INPUT_SCALE: f32 = 3.0;

/// Returns ρ too. Its last coordinate is a word's log frequency. Word vectors hold frequency
/// poorly, and the topics would otherwise be used up in modelling it.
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
    let centres = k_means::centres(&directions, counts, topics, random);
    let centres =
        Array2::from_shape_vec((topics, dimensions), centres).expect("each topic has a centre");
    let directions = ArrayView2::from_shape((words, dimensions), &directions.values)
        .expect("each word has a vector");

    // The length is chosen so that a step of Adam moves a logit equally in any number of
    // dimensions.
    let length = LENGTH / (dimensions as f32).sqrt();
    let mut rho = Array2::zeros((words, dimensions + 1));
    rho.slice_mut(s![.., ..dimensions])
        .scaled_add(length, &directions);
    (rho.column_mut(dimensions).iter_mut().zip(counts)).for_each(|(x, count)| *x = count.ln_1p());
    let mut vectors = Array2::zeros((topics, dimensions + 1));
    (vectors.slice_mut(s![.., ..dimensions])).scaled_add(SHARPNESS / length, &centres);
    vectors.column_mut(dimensions).fill(1.0);

    // Similar words start with similar input weights, so that a rare one profits from the common
    // ones.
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
