//! The clusters that the graph has by itself, however many they are.

use redian_graph::{Graph, Tally, consensus, renumber, sizes};

/// A smaller cluster is no theme.
pub const LEAST_PAPERS: usize = 5;
/// Modularity cuts a very large theme in pieces. Two clusters are such pieces if they have this
/// part of the links between them that they would have if their papers were shuffled.
const SAME_THEME: f64 = 0.55;

/// Each node's cluster; None for one with no link to any.
pub fn clusters(graph: &Graph, resolution: f64, runs: usize, seed: u64) -> Vec<Option<u32>> {
    let mut labels = consensus(graph, resolution, runs, seed);
    join_pieces(graph, &mut labels);
    without_small(graph, &labels, LEAST_PAPERS)
}

fn join_pieces(graph: &Graph, labels: &mut [u32]) {
    let mut clusters = graph.contracted(labels);
    while let Some((kept, gone)) = closest_pieces(&clusters) {
        let joined = (0..clusters.nodes() as u32).map(|it| if it == gone { kept } else { it });
        let mut joined = Vec::from_iter(joined);
        renumber(&mut joined);
        labels
            .iter_mut()
            .for_each(|label| *label = joined[*label as usize]);
        clusters = clusters.contracted(&joined);
    }
}

fn closest_pieces(clusters: &Graph) -> Option<(u32, u32)> {
    let loop_of = |cluster| {
        let own = clusters
            .links(cluster)
            .iter()
            .find(|link| link.0 as usize == cluster);
        own.map_or(0.0, |link| f64::from(link.1))
    };
    let loops = Vec::from_iter((0..clusters.nodes()).map(loop_of));
    let (mut closest, mut most) = (None, SAME_THEME);
    for one in 0..clusters.nodes() {
        for &(other, between) in clusters
            .links(one)
            .iter()
            .filter(|link| link.0 as usize > one)
        {
            let between = f64::from(between);
            let (ours, theirs) = (loops[one] + between, loops[other as usize] + between);
            let part = between * (ours + theirs) / (ours * theirs);
            if part > most {
                (closest, most) = (Some((one as u32, other)), part);
            }
        }
    }
    closest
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
