//! Betweenness centrality, by Brandes's algorithm (2001).

use crate::Graph;

/// For each node, the mean over the pairs of other nodes of the part of their shortest paths that
/// pass through it. Every link is one step, whatever its weight.
pub fn betweenness(graph: &Graph) -> Vec<f64> {
    let nodes = graph.nodes();
    let neighbours = |node: usize| graph.links(node).iter().map(|link| link.0 as usize);
    let mut sums = vec![0.0; nodes];
    for source in 0..nodes {
        let (mut steps, mut paths) = (vec![usize::MAX; nodes], vec![0.0; nodes]);
        (steps[source], paths[source]) = (0, 1.0);
        let (mut reached, mut next) = (vec![source], 0);
        while let Some(&node) = reached.get(next) {
            next += 1;
            for other in neighbours(node) {
                if steps[other] == usize::MAX {
                    steps[other] = steps[node] + 1;
                    reached.push(other);
                }
                if steps[other] == steps[node] + 1 {
                    paths[other] += paths[node];
                }
            }
        }
        let mut dependency = vec![0.0; nodes];
        for &node in reached[1..].iter().rev() {
            let share = (1.0 + dependency[node]) / paths[node];
            for other in neighbours(node).filter(|&other| steps[other] + 1 == steps[node]) {
                dependency[other] += paths[other] * share;
            }
            sums[node] += dependency[node];
        }
    }
    let ordered_pairs = (nodes.saturating_sub(1) * nodes.saturating_sub(2)).max(1);
    sums.iter().map(|sum| sum / ordered_pairs as f64).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_equal_paths_share_the_credit() {
        // A square with a tail at node 0. Of the six pairs of other nodes, node 0 lies between the
        // tail and the three corners, and on half of the paths from 1 to 3.
        let links = [(0, 1), (1, 2), (2, 3), (3, 0), (0, 4)];
        let graph = Graph::new(5, || links.into_iter().map(|(a, b)| (a, b, 1.0 + a as f32)));
        for (found, pairs) in betweenness(&graph)
            .into_iter()
            .zip([3.5, 1.0, 0.5, 1.0, 0.0])
        {
            assert!((found - pairs / 6.0).abs() < 1e-12);
        }
    }
}
