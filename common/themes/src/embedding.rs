//! Places the graph's nodes so that those from which a random walk ends in the same places lie
//! close. This is a spectral embedding that needs no eigenvectors.

use rayon::prelude::*;
use redian_graph::{Graph, Tally, mix, sizes};

/// With more small clusters than this, several share a coordinate, each under a random sign.
const MOST_DIMENSIONS: usize = 256;
const LANES: usize = 16;
const STEPS: std::ops::RangeInclusive<usize> = 2..=24;
/// The walk goes on until the points span this many directions for each cluster that is wanted.
/// Short texts form many tiny cliques, and need a longer walk than abstracts do.
const DIRECTIONS_A_CLUSTER: f64 = 0.85;
/// About so many points measure that.
const MEASURED_POINTS: usize = 3000;
const K_MEANS_ROUNDS: usize = 20;
/// k-means ends once a round moves no more than one node in so many.
const NODES_A_MOVE: usize = 500;
/// It tries a node in the clusters that have this part of its links.
const LEAST_LINK: f64 = 0.03;

/// Rows of one width, which is a multiple of [`LANES`].
pub struct Points {
    width: usize,
    values: Vec<f32>,
}

impl Points {
    /// A node's coordinates are the chances that a walk from it ends in each of the small clusters
    /// `pieces`, less those of any walk, and scaled to length 1.
    pub fn of_walks(graph: &Graph, pieces: &[u32], clusters: usize) -> Self {
        let degrees = graph.degrees();
        let mut points = Self::indicators(pieces, &degrees);
        for step in 1.. {
            points = points.walked(graph, &degrees);
            let is_enough = || points.directions() <= DIRECTIONS_A_CLUSTER * clusters as f64;
            if step >= *STEPS.end() || (STEPS.contains(&step) && is_enough()) {
                break;
            }
        }
        points
            .values
            .par_chunks_mut(points.width)
            .for_each(normalise);
        points
    }

    fn indicators(pieces: &[u32], degrees: &[f64]) -> Self {
        let mut volumes = vec![0.0; sizes(pieces).len()];
        for (&piece, degree) in pieces.iter().zip(degrees) {
            volumes[piece as usize] += degree;
        }
        let width = volumes.len().next_multiple_of(LANES).min(MOST_DIMENSIONS);
        let total: f64 = volumes.iter().sum();
        let (mut values, mut mean) = (vec![0.0; pieces.len() * width], vec![0.0; width]);
        for ((row, &piece), degree) in values.chunks_mut(width).zip(pieces).zip(degrees) {
            if *degree > 0.0 {
                let sign = if mix(piece.into()) & 1 == 0 {
                    1.0
                } else {
                    -1.0
                };
                let (column, value) = (
                    piece as usize % width,
                    sign / volumes[piece as usize].sqrt(),
                );
                row[column] = value as f32;
                mean[column] += (value * degree / total) as f32;
            }
        }
        values
            .chunks_mut(width)
            .for_each(|row| add(row, &mean, -1.0));
        Self { width, values }
    }

    fn walked(&self, graph: &Graph, degrees: &[f64]) -> Self {
        let mut values = vec![0.0; self.values.len()];
        (values.par_chunks_mut(self.width).enumerate()).for_each(|(node, row)| {
            for &(other, weight) in graph.links(node) {
                add(row, self.row(other as usize), weight / degrees[node] as f32);
            }
        });
        Self { values, ..*self }
    }

    /// The effective rank of the points' directions: (Σλ)² / Σλ² over their Gram matrix.
    fn directions(&self) -> f64 {
        let stride = (self.values.len() / self.width).div_ceil(MEASURED_POINTS);
        let mut gram = vec![0.0; self.width * self.width];
        for row in self.values.chunks(self.width).step_by(stride) {
            let mut row = row.to_vec();
            normalise(&mut row);
            for (sums, &value) in gram.chunks_mut(self.width).zip(&row) {
                add(sums, &row, value);
            }
        }
        let trace: f64 = gram
            .iter()
            .step_by(self.width + 1)
            .map(|&it| f64::from(it))
            .sum();
        trace * trace / f64::from(dot(&gram, &gram)).max(f64::MIN_POSITIVE)
    }

    pub fn row(&self, node: usize) -> &[f32] {
        &self.values[node * self.width..][..self.width]
    }

    /// The mean of each cluster.
    pub fn centres(&self, labels: &[u32]) -> Vec<Vec<f32>> {
        let sizes = sizes(labels);
        let mut centres = vec![vec![0.0; self.width]; sizes.len()];
        for (row, &label) in self.values.chunks(self.width).zip(labels) {
            add(
                &mut centres[label as usize],
                row,
                1.0 / sizes[label as usize] as f32,
            );
        }
        centres
    }

    /// k-means from these clusters. A node may only join one that it has links to at the start,
    /// which keeps the cost from growing with the clusters.
    pub fn k_means(&self, graph: &Graph, labels: &mut [u32]) {
        let mut tally = Tally::new(labels.len());
        let mut linked = |node: usize| {
            let mut degree = 0.0;
            for &(other, weight) in graph.links(node) {
                tally.add(labels[other as usize], weight);
                degree += f64::from(weight);
            }
            let strong = tally
                .drain()
                .filter(|&(_, weight)| weight >= LEAST_LINK * degree);
            Vec::from_iter(strong.map(|(cluster, _)| cluster))
        };
        let candidates = Vec::from_iter((0..graph.nodes()).map(&mut linked));
        for _ in 0..K_MEANS_ROUNDS {
            let centres = self.centres(labels);
            let nearest = |(node, candidates): (usize, &Vec<u32>)| {
                let distance = |cluster: u32| {
                    (
                        cluster,
                        squared_distance(self.row(node), &centres[cluster as usize]),
                    )
                };
                let others = candidates
                    .iter()
                    .filter(|&&it| it != labels[node])
                    .map(|&it| distance(it));
                others
                    .fold(distance(labels[node]), |best, next| {
                        if next.1 < best.1 { next } else { best }
                    })
                    .0
            };
            let chosen = Vec::from_iter(candidates.iter().enumerate().map(nearest));
            if move_without_emptying(labels, &chosen) <= labels.len() / NODES_A_MOVE {
                return;
            }
        }
    }
}

/// Takes the `chosen` labels, but leaves each cluster a node. Returns how many nodes moved.
pub fn move_without_emptying(labels: &mut [u32], chosen: &[u32]) -> usize {
    let (mut sizes, mut moved) = (sizes(labels), 0);
    for (label, &chosen) in labels.iter_mut().zip(chosen) {
        if *label != chosen && sizes[*label as usize] > 1 {
            sizes[*label as usize] -= 1;
            sizes[chosen as usize] += 1;
            (*label, moved) = (chosen, moved + 1);
        }
    }
    moved
}

pub fn add(sum: &mut [f32], row: &[f32], factor: f32) {
    sum.iter_mut()
        .zip(row)
        .for_each(|(sum, value)| *sum += factor * value);
}

fn normalise(row: &mut [f32]) {
    let length = dot(row, row).sqrt().max(1e-20);
    row.iter_mut().for_each(|value| *value /= length);
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_by_lanes(a, b, |x, y| x * y)
}

pub fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    sum_by_lanes(a, b, |x, y| (x - y) * (x - y))
}

/// The order of the additions is fixed, and yet the compiler can make vectors of them.
fn sum_by_lanes(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let mut sums = [0.0; LANES];
    for (a, b) in a
        .as_chunks::<LANES>()
        .0
        .iter()
        .zip(b.as_chunks::<LANES>().0)
    {
        for lane in 0..LANES {
            sums[lane] += term(a[lane], b[lane]);
        }
    }
    sums.iter().sum()
}
