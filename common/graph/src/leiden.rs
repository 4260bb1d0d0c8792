//! The Leiden algorithm on modularity (Traag, Waltman and van Eck, 2019), with a greedy refinement.

use std::borrow::Cow;
use std::collections::VecDeque;

use rayon::prelude::*;

use crate::{Graph, Random, Tally, renumber};

/// Each iteration starts from the clusters of the one before. A third gains little.
const ITERATIONS: usize = 2;
/// A smaller gain, as a part of the node's degree, may be rounding, and could move it to and fro for ever.
const LEAST_GAIN: f64 = 1e-9;

/// Each node's cluster. A higher `resolution` gives more and smaller ones; 1 is the usual.
pub fn leiden(graph: &Graph, resolution: f64, seed: u64) -> Vec<u32> {
    iterated(graph, resolution, seed, ITERATIONS)
}

/// [`leiden`] with one iteration, where the clusters need only be small and tight.
pub fn quick_leiden(graph: &Graph, resolution: f64, seed: u64) -> Vec<u32> {
    iterated(graph, resolution, seed, 1)
}

/// The clusters of highest modularity that several longer runs find, for a small graph.
pub fn best_leiden(graph: &Graph) -> Vec<u32> {
    let run = |seed| {
        let labels = iterated(graph, 1.0, seed, 2 * ITERATIONS);
        (graph.modularity(&labels, 1.0), labels)
    };
    let best = (0..12).map(run).max_by(|a, b| a.0.total_cmp(&b.0));
    best.expect("there is a run").1
}

fn iterated(graph: &Graph, resolution: f64, seed: u64, iterations: usize) -> Vec<u32> {
    let mut random = Random::new(seed);
    let mut labels = Vec::from_iter(0..graph.nodes() as u32);
    for _ in 0..iterations {
        labels = iterate(graph, labels, resolution, &mut random);
    }
    labels
}

/// Clusters that depend far less on the seed. Each link is weighted by the part of `runs`
/// clusterings that keep its ends together, and that graph is clustered once more.
pub fn consensus(graph: &Graph, resolution: f64, runs: usize, seed: u64) -> Vec<u32> {
    let seed_of = |run: usize| crate::mix(seed).wrapping_add(run as u64);
    let all = (0..runs).into_par_iter();
    let all: Vec<_> = all
        .map(|run| leiden(graph, resolution, seed_of(run)))
        .collect();
    let together = |a: usize, b: usize| all.iter().filter(|labels| labels[a] == labels[b]).count();
    let agreed = graph.reweighted(|a, b| together(a, b) as f32 / runs as f32);
    leiden(&agreed, resolution, seed_of(runs))
}

fn iterate(graph: &Graph, mut labels: Vec<u32>, resolution: f64, random: &mut Random) -> Vec<u32> {
    let mut level = Cow::Borrowed(graph);
    // For each node of the graph, the node of this level that holds it.
    let mut holders = Vec::from_iter(0..graph.nodes() as u32);
    loop {
        let degrees = level.degrees();
        let step = Level {
            graph: &level,
            cost: resolution / degrees.iter().sum::<f64>().max(f64::MIN_POSITIVE),
            degrees,
        };
        step.move_nodes(&mut labels, random);
        let clusters = renumber(&mut labels);
        if clusters == level.nodes() {
            break;
        }
        let mut parts = step.refine(&labels, random);
        let mut count = renumber(&mut parts);
        if count == level.nodes() {
            (parts, count) = (labels.clone(), clusters);
        }
        let mut part_labels = vec![0; count];
        for (&part, &label) in parts.iter().zip(&labels) {
            part_labels[part as usize] = label;
        }
        holders
            .iter_mut()
            .for_each(|holder| *holder = parts[*holder as usize]);
        (level, labels) = (Cow::Owned(level.contracted(&parts)), part_labels);
    }
    let mut labels = Vec::from_iter(holders.iter().map(|&holder| labels[holder as usize]));
    renumber(&mut labels);
    labels
}

struct Level<'a> {
    graph: &'a Graph,
    degrees: Vec<f64>,
    /// Times the degrees of two sets of nodes, this is the weight that chance would put between them.
    cost: f64,
}

impl Level<'_> {
    /// The sum of the degrees in each cluster.
    fn volumes(&self, labels: &[u32]) -> Vec<f64> {
        let mut volumes = vec![0.0; labels.len()];
        for (&label, degree) in labels.iter().zip(&self.degrees) {
            volumes[label as usize] += degree;
        }
        volumes
    }

    /// Moves single nodes to the clusters that suit them best, until none would gain.
    fn move_nodes(&self, labels: &mut [u32], random: &mut Random) {
        let nodes = labels.len();
        let (mut volumes, mut sizes) = (self.volumes(labels), crate::sizes(labels));
        let mut unused = Vec::from_iter(sizes.len() as u32..nodes as u32);
        sizes.resize(nodes, 0);
        let mut queue = VecDeque::from(random.permutation(nodes));
        let (mut is_queued, mut tally) = (vec![true; nodes], Tally::new(nodes));
        while let Some(node) = queue.pop_front().map(|node| node as usize) {
            is_queued[node] = false;
            let (own, degree, links) = (labels[node], self.degrees[node], self.graph.links(node));
            for &(other, weight) in links.iter().filter(|link| link.0 as usize != node) {
                tally.add(labels[other as usize], weight);
            }
            volumes[own as usize] -= degree;
            sizes[own as usize] -= 1;
            let gain = |(cluster, weight): (u32, f64)| {
                weight - self.cost * degree * volumes[cluster as usize]
            };
            let mut best = (own, gain((own, tally.get(own))) + LEAST_GAIN * degree);
            let alone = unused.last().map(|&cluster| (cluster, 0.0));
            for candidate in tally.drain().chain(alone) {
                if gain(candidate) > best.1 {
                    best = (candidate.0, gain(candidate));
                }
            }
            let chosen = best.0;
            volumes[chosen as usize] += degree;
            sizes[chosen as usize] += 1;
            if chosen == own {
                continue;
            }
            labels[node] = chosen;
            unused.pop_if(|cluster| *cluster == chosen);
            unused.extend((sizes[own as usize] == 0).then_some(own));
            for &(other, _) in links {
                if labels[other as usize] != chosen
                    && !std::mem::replace(&mut is_queued[other as usize], true)
                {
                    queue.push_back(other);
                }
            }
        }
    }

    /// Cuts each cluster into well-connected parts, which can move apart at the next level.
    fn refine(&self, labels: &[u32], random: &mut Random) -> Vec<u32> {
        let nodes = labels.len();
        let within = |node: usize| {
            let links = self.graph.links(node).iter();
            links.filter(move |link| {
                link.0 as usize != node && labels[link.0 as usize] == labels[node]
            })
        };
        let cluster_volumes = self.volumes(labels);
        let (mut parts, mut volumes) = (Vec::from_iter(0..nodes as u32), self.degrees.clone());
        // The weight from each part to the rest of its cluster.
        let outward = (0..nodes).map(|node| within(node).map(|link| f64::from(link.1)).sum());
        let mut outward: Vec<f64> = outward.collect();
        let (mut is_alone, mut tally) = (vec![true; nodes], Tally::new(nodes));
        for node in random
            .permutation(nodes)
            .into_iter()
            .map(|node| node as usize)
        {
            let whole = cluster_volumes[labels[node] as usize];
            let is_well_connected =
                |part: usize| outward[part] >= self.cost * volumes[part] * (whole - volumes[part]);
            if !is_alone[node] || !is_well_connected(node) {
                continue;
            }
            within(node).for_each(|&(other, weight)| tally.add(parts[other as usize], weight));
            let (mut best, mut best_gain) = (None, 0.0);
            for (part, weight) in tally.drain().map(|(part, weight)| (part as usize, weight)) {
                let gain = weight - self.cost * self.degrees[node] * volumes[part];
                if gain > best_gain && is_well_connected(part) {
                    (best, best_gain) = (Some((part, weight)), gain);
                }
            }
            if let Some((part, weight)) = best {
                (parts[node], is_alone[node], is_alone[part]) = (part as u32, false, false);
                volumes[part] += self.degrees[node];
                outward[part] += outward[node] - 2.0 * weight;
            }
        }
        parts
    }
}
