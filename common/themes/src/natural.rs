//! The clusters that the graph has by itself, however many they are.

use redian_graph::{Graph, Tally, consensus, sizes};

use crate::pieces::join_pieces;
use crate::sample::Vector;

/// A smaller cluster is no theme.
pub const LEAST_PAPERS: usize = 5;

/// Each node's cluster; None for one with no link to any. `vectors` are the nodes'.
/// `parts` are the graphs that this one is the sum of, if it is a sum.
pub fn clusters(
    (graph, parts): (&Graph, Option<&[Graph; 2]>),
    vectors: &[&Vector],
    resolution: f64,
    runs: usize,
    seed: u64,
) -> Vec<Option<u32>> {
    let mut labels = consensus(graph, resolution, runs, seed);
    join_pieces(
        &parts.map_or(vec![graph], |it| it.iter().collect()),
        vectors,
        &mut labels,
    );
    without_small(graph, &labels, LEAST_PAPERS)
}

/// Gives the nodes of clusters under `least` to the clusters that they have most links to.
pub fn without_small(graph: &Graph, labels: &[u32], least: usize) -> Vec<Option<u32>> {
    let mut numbers = 0..;
    let number = |&size: &usize| (size >= least).then(|| numbers.next()).flatten();
    let numbers = Vec::from_iter(sizes(labels).iter().map(number));
    let mut tally = Tally::new(numbers.len());
    let label = |node: usize| {
        numbers[labels[node] as usize].or_else(|| {
            for &(other, weight) in graph.links(node) {
                if let Some(theirs) = numbers[labels[other as usize] as usize] {
                    tally.add(theirs, weight);
                }
            }
            tally.take_heaviest()
        })
    };
    (0..graph.nodes()).map(label).collect()
}
