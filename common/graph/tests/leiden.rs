//! Leiden against exhaustive search, a planted truth and igraph.

use redian_graph::{Graph, Random, consensus, leiden, renumber};

type Links = Vec<(u32, u32, f32)>;

/// Node `n` is in group `n % groups`. Of a thousand pairs, so many are linked within a group and
/// between groups.
fn planted(nodes: u32, groups: u32, (within, between): (usize, usize), seed: u64) -> Links {
    let mut random = Random::new(seed);
    let link = |(a, b): (u32, u32)| {
        let chance = if a % groups == b % groups {
            within
        } else {
            between
        };
        (random.below(1000) < chance).then(|| (a, b, 1.0 + random.below(4) as f32))
    };
    let pairs = (0..nodes).flat_map(|b| (0..b).map(move |a| (a, b)));
    pairs.filter_map(link).collect()
}

fn graph(nodes: u32, links: &Links) -> Graph {
    Graph::new(nodes as usize, || links.iter().copied())
}

/// By the definition.
fn modularity(links: &Links, labels: &[u32], resolution: f64) -> f64 {
    let total: f64 = links.iter().map(|link| f64::from(link.2)).sum();
    let (mut within, mut volumes) = (0.0, vec![0.0; labels.len()]);
    for &(a, b, weight) in links {
        let ends = [a, b].map(|end| labels[end as usize] as usize);
        within += f64::from(weight) * f64::from(ends[0] == ends[1]);
        ends.iter()
            .for_each(|&end| volumes[end] += f64::from(weight));
    }
    let by_chance: f64 = volumes.iter().map(|it| (it / (2.0 * total)).powi(2)).sum();
    within / total - resolution * by_chance
}

fn best_modularity(links: &Links, labels: &mut Vec<u32>, nodes: usize, resolution: f64) -> f64 {
    if labels.len() == nodes {
        return modularity(links, labels, resolution);
    }
    let choices = 0..=labels.iter().max().map_or(0, |most| most + 1);
    choices.fold(f64::MIN, |best, label| {
        labels.push(label);
        let found = best_modularity(links, labels, nodes, resolution);
        labels.pop();
        best.max(found)
    })
}

#[test]
fn small_graphs_mostly_get_the_best_of_all_partitions() {
    let mut exact = 0;
    for seed in 0..60 {
        let (links, resolution) = (
            planted(8, 3, (800, 250), seed),
            [0.7, 1.0, 1.6][seed as usize % 3],
        );
        let graph = graph(8, &links);
        let labels = leiden(&graph, resolution, seed);
        let found = modularity(&links, &labels, resolution);
        assert!((graph.modularity(&labels, resolution) - found).abs() < 1e-6);
        let gap = best_modularity(&links, &mut Vec::new(), 8, resolution) - found;
        assert!(gap < 0.05, "seed {seed}: {gap}");
        exact += usize::from(gap < 1e-9);
    }
    assert!(exact >= 54, "{exact}");
}

#[test]
fn planted_groups_are_found() {
    for seed in 0..5 {
        let labels = consensus(&graph(300, &planted(300, 6, (400, 20), seed)), 1.0, 6, seed);
        assert_eq!(labels, Vec::from_iter((0..300).map(|node| node % 6)));
    }
}

/// igraph's `community_leiden`, with its usual two iterations, has these mean modularities on
/// these graphs over ten seeds.
#[test]
fn noisy_graphs_reach_the_modularity_of_igraph() {
    for (chances, resolution, igraph) in [((60, 10), 1.0, 0.2884), ((100, 5), 2.0, 0.4899)] {
        let links = planted(1000, 10, chances, 1);
        let graph = graph(1000, &links);
        let found = |seed| modularity(&links, &leiden(&graph, resolution, seed), resolution);
        let mean = (0..10).map(found).sum::<f64>() / 10.0;
        assert!(mean > igraph - 0.005, "{mean} against {igraph}");
    }
}

#[test]
fn nodes_without_links_stay_alone() {
    assert_eq!(consensus(&graph(3, &Vec::new()), 1.0, 3, 0), [0, 1, 2]);
    assert_eq!(leiden(&graph(0, &Vec::new()), 1.0, 0), []);
    let mut labels = leiden(
        &graph(4, &vec![(1, 3, 2.0), (3, 1, 1.0), (2, 2, 5.0)]),
        1.0,
        0,
    );
    assert_eq!((renumber(&mut labels), labels), (3, vec![0, 1, 2, 1]));
}
