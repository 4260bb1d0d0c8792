//! Spherical k-means of the words' directions, in which a word weighs by the root of its count.

use ndarray::{Array2, ArrayView2, Axis};
use rand::Rng;
use rayon::prelude::*;

use crate::Vectors;
use crate::math::{add_scaled, arg_max, normalise};
use crate::random::{Random, seeded};

/// The number of commonest words that are clustered.
const CLUSTERED: usize = 10_000;
/// Training seldom separates two themes that start in one cluster, so several starts are tried.
const STARTS: usize = 4;
const CANDIDATES: usize = 8;
const ROUNDS: usize = 15;

struct Points {
    rows: Array2<f32>,
    weights: Vec<f32>,
}

/// A row after a row.
pub(super) fn centres(
    directions: &Vectors,
    counts: &[f32],
    clusters: usize,
    random: &mut Random,
) -> Vec<f32> {
    let mut words = Vec::from_iter(0..counts.len());
    words.sort_by(|&a, &b| counts[b].total_cmp(&counts[a]));
    words.truncate(CLUSTERED);
    let shape = (words.len(), directions.dimensions);
    let points = Points {
        rows: Array2::from_shape_fn(shape, |(row, at)| directions.row(words[row])[at]),
        weights: words.iter().map(|&word| counts[word].sqrt()).collect(),
    };
    let seeds: [u64; STARTS] = random.random();
    let cluster = |seed| points.refine(points.seed_centres(clusters, &mut seeded(seed)));
    let mut tries: Vec<_> = seeds.into_par_iter().map(cluster).collect();
    tries
        .swap_remove(arg_max(tries.iter().map(|(fit, _)| *fit)))
        .1
}

impl Points {
    /// Greedy k-means++: each centre is the best of a few that are drawn far from the others.
    fn seed_centres(&self, clusters: usize, random: &mut Random) -> Vec<f32> {
        let (mut centres, mut nearest) = (Vec::new(), vec![-1_f32; self.weights.len()]);
        for _ in 0..clusters {
            let draws = [(); CANDIDATES].map(|()| {
                let chances = nearest
                    .iter()
                    .zip(&self.weights)
                    .map(|(cosine, weight)| (1.0 - cosine) * weight);
                arg_max(chances.map(|chance| chance / -random.random::<f32>().ln()))
            });
            let cosines = self.rows.select(Axis(0), &draws).dot(&self.rows.t());
            let best = arg_max(cosines.outer_iter().map(|row| {
                let points = row.iter().zip(&nearest).zip(&self.weights);
                points
                    .map(|((new, old), weight)| new.max(*old) * weight)
                    .sum()
            }));
            (nearest.iter_mut().zip(cosines.row(best))).for_each(|(old, new)| *old = old.max(*new));
            centres.extend(self.rows.row(draws[best]));
        }
        centres
    }

    /// Also gives the weighted sum of the points' cosines with their centres.
    fn refine(&self, mut centres: Vec<f32>) -> (f32, Vec<f32>) {
        let (width, mut fit) = (self.rows.ncols(), 0.0);
        for _ in 0..ROUNDS {
            let view = ArrayView2::from_shape((centres.len() / width, width), &centres);
            let cosines = self
                .rows
                .dot(&view.expect("centres are as wide as points").t());
            // A centre without a word stays where it is.
            centres.iter_mut().for_each(|value| *value *= 1e-3);
            fit = 0.0;
            for ((point, cosines), &weight) in (self.rows.outer_iter())
                .zip(cosines.outer_iter())
                .zip(&self.weights)
            {
                let home = arg_max(cosines.iter().copied());
                fit += weight * cosines[home];
                add_scaled(
                    &mut centres[home * width..],
                    weight,
                    point.as_slice().expect("points are rows"),
                );
            }
            centres.chunks_mut(width).for_each(normalise);
        }
        (fit, centres)
    }
}
