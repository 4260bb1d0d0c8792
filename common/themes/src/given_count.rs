//! Exactly so many clusters. The graph is cut into small pieces, which Ward's method joins by where
//! random walks from them lead. Several such clusterings then vote.

use rayon::prelude::*;
use redian_graph::{Graph, Tally, mix, quick_leiden, renumber, sizes};

use crate::embedding::{Points, move_without_emptying};
use crate::natural::without_small;
use crate::resampling::overlaps;
use crate::ward;

const PIECES_A_CLUSTER: usize = 4;
/// A smaller piece joins its neighbours, so that no cluster is spent on a stray pair of papers.
const LEAST_PIECE: usize = 3;
const RESOLUTION_TRIES: usize = 6;
const VOTING_ROUNDS: usize = 10;

/// Each node's cluster, of `count`, or of fewer if the graph has fewer nodes.
pub fn clusters(graph: &Graph, count: usize, resolution: f64, runs: usize, seed: u64) -> Vec<u32> {
    let cut = |run| pieces(graph, resolution, count, mix(seed).wrapping_add(run));
    let cuts: Vec<_> = (0..runs as u64).into_par_iter().map(cut).collect();
    let points = Points::of_walks(graph, &cuts[0], count);
    let cluster = |pieces: Vec<u32>| {
        let joined = ward::join(points.centres(&pieces), &sizes(&pieces), count);
        let mut labels = Vec::from_iter(pieces.iter().map(|&piece| joined[piece as usize]));
        points.k_means(graph, &mut labels);
        labels
    };
    vote(&cuts.into_par_iter().map(cluster).collect::<Vec<_>>())
}

/// One at which Leiden cuts the graph into enough pieces for `count` clusters.
pub fn resolution(graph: &Graph, count: usize) -> f64 {
    let wanted = PIECES_A_CLUSTER * count;
    let mut resolution = (wanted as f64 / 10.0).max(1.0);
    for _ in 0..RESOLUTION_TRIES {
        let sizes = sizes(&quick_leiden(graph, resolution, 0));
        let found = sizes.iter().filter(|&&size| size >= LEAST_PIECE).count();
        let shortfall = wanted as f64 / found.max(1) as f64;
        // Beyond this, a higher resolution only breaks pieces into single nodes.
        let is_too_fine = LEAST_PIECE * sizes.len() > graph.nodes();
        if (0.8..1.05).contains(&shortfall) || (shortfall > 1.0 && is_too_fine) {
            break;
        }
        resolution *= (1.1 * shortfall).clamp(0.4, 2.5);
    }
    resolution
}

/// At least `count` pieces, if there are as many nodes.
fn pieces(graph: &Graph, resolution: f64, count: usize, seed: u64) -> Vec<u32> {
    let kept = without_small(graph, &quick_leiden(graph, resolution, seed), LEAST_PIECE);
    // Nodes with no link to a piece make one together.
    let mut labels = Vec::from_iter(kept.iter().map(|piece| piece.map_or(0, |it| it + 1)));
    match renumber(&mut labels) {
        found if found > count => labels,
        _ => Vec::from_iter(0..graph.nodes() as u32),
    }
}

/// Starts from the clustering that is most like the others, and gives each node to the cluster
/// whose nodes it is most often together with. This is k-means on the nodes' lists of labels.
fn vote(all: &[Vec<u32>]) -> Vec<u32> {
    let likeness = |labels: &&Vec<u32>| {
        let shared = all
            .iter()
            .flat_map(|other| overlaps(labels.iter().copied().zip(other.iter().copied())));
        let own_sizes = sizes(labels);
        shared
            .map(|((own, _), count)| (count * count) as f64 / own_sizes[own as usize] as f64)
            .sum::<f64>()
    };
    let most_alike = all
        .iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let mut labels = most_alike.expect("there is a run").clone();
    for _ in 0..VOTING_ROUNDS {
        let sizes = sizes(&labels);
        // For each run and each of its labels: the part of each cluster's nodes that have it.
        let mut parts = vec![vec![Vec::new(); sizes.len()]; all.len()];
        let mut squares = vec![0.0; sizes.len()];
        for (run, parts) in all.iter().zip(&mut parts) {
            for ((cluster, label), count) in
                overlaps(labels.iter().copied().zip(run.iter().copied()))
            {
                let part = count as f32 / sizes[cluster as usize] as f32;
                parts[label as usize].push((cluster, part));
                squares[cluster as usize] += f64::from(part * part);
            }
        }
        let mut tally = Tally::new(sizes.len());
        let choose = |node: usize| {
            for (run, parts) in all.iter().zip(&parts) {
                (parts[run[node] as usize].iter())
                    .for_each(|&(cluster, part)| tally.add(cluster, part));
            }
            let scores = tally
                .drain()
                .map(|(cluster, sum)| (cluster, sum - squares[cluster as usize] / 2.0));
            scores
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .map_or(labels[node], |best| best.0)
        };
        let chosen = Vec::from_iter((0..labels.len()).map(choose));
        if move_without_emptying(&mut labels, &chosen) == 0 {
            break;
        }
    }
    labels
}
