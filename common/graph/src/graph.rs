//! An undirected graph with positive weights.

use crate::Tally;

/// Each link is listed at both of its ends. A loop is listed once, with twice its weight.
#[derive(Clone, Debug)]
pub struct Graph {
    /// Where each node's links start, and where the last one's end.
    starts: Vec<usize>,
    links: Vec<(u32, f32)>,
}

impl Graph {
    /// `links` is called twice. A link that is given more than once has the largest of its weights.
    /// Loops, and links without a positive weight, are left out.
    pub fn new<I: Iterator<Item = (u32, u32, f32)>>(nodes: usize, links: impl Fn() -> I) -> Self {
        let both_ways = || {
            let links = links().filter(|&(a, b, weight)| a != b && weight > 0.0);
            links.flat_map(|(a, b, weight)| [(a as usize, b, weight), (b as usize, a, weight)])
        };
        let mut ends = vec![0; nodes + 1];
        both_ways().for_each(|(from, ..)| ends[from + 1] += 1);
        (0..nodes).for_each(|node| ends[node + 1] += ends[node]);
        let mut listed = vec![(0, 0.0); ends[nodes]];
        both_ways().for_each(|(from, to, weight)| {
            listed[ends[from]] = (to, weight);
            ends[from] += 1;
        });
        let (mut graph, mut start) = (Self::empty(), 0);
        graph.links.reserve_exact(listed.len());
        for &end in &ends[..nodes] {
            let own = &mut listed[std::mem::replace(&mut start, end)..end];
            own.sort_unstable_by_key(|&(to, weight)| (to, weight.to_bits()));
            graph.push(
                own.chunk_by(|a, b| a.0 == b.0)
                    .map(|same| same[same.len() - 1]),
            );
        }
        graph
    }

    /// The sum of two graphs on the same nodes, with the other scaled to this one's total weight.
    pub fn evenly_with(&self, other: &Self) -> Self {
        let total = |graph: &Self| graph.links.iter().map(|it| f64::from(it.1)).sum::<f64>();
        let scale = Some((total(self) / total(other)) as f32).filter(|it| it.is_normal());
        let scaled = |&(to, weight): &(u32, f32)| (to, weight * scale.unwrap_or(1.0));
        let mut sum = Self::empty();
        for node in 0..self.nodes() {
            let mut links = self.links(node).to_vec();
            links.extend(other.links(node).iter().map(scaled));
            links.sort_by_key(|link| link.0);
            let same = links.chunk_by(|a, b| a.0 == b.0);
            sum.push(same.map(|same| (same[0].0, same.iter().map(|link| link.1).sum())));
        }
        sum
    }

    fn empty() -> Self {
        Self {
            starts: vec![0],
            links: Vec::new(),
        }
    }

    fn push(&mut self, links: impl Iterator<Item = (u32, f32)>) {
        self.links.extend(links);
        self.starts.push(self.links.len());
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    /// A node's neighbours, with the links' weights.
    #[inline]
    pub fn links(&self, node: usize) -> &[(u32, f32)] {
        &self.links[self.starts[node]..self.starts[node + 1]]
    }

    /// The sum of each node's weights.
    pub fn degrees(&self) -> Vec<f64> {
        let degree = |node| self.links(node).iter().map(|link| f64::from(link.1)).sum();
        (0..self.nodes()).map(degree).collect()
    }

    /// With each weight multiplied by `factor` of the link's ends, which must not depend on their order.
    pub fn reweighted(&self, factor: impl Fn(usize, usize) -> f32) -> Self {
        let mut graph = Self::empty();
        for node in 0..self.nodes() {
            let links = self.links(node).iter();
            let links =
                links.map(|&(other, weight)| (other, weight * factor(node, other as usize)));
            graph.push(links.filter(|link| link.1 > 0.0));
        }
        graph
    }

    /// The graph of the clusters. The links within one become its loop.
    pub fn contracted(&self, labels: &[u32]) -> Self {
        let mut order = Vec::from_iter(0..self.nodes());
        order.sort_by_key(|&node| labels[node]);
        let (mut graph, mut tally) = (Self::empty(), Tally::new(self.nodes()));
        for members in order.chunk_by(|&a, &b| labels[a] == labels[b]) {
            assert_eq!(
                labels[members[0]] as usize,
                graph.nodes(),
                "the labels have a gap"
            );
            for &(other, weight) in members.iter().flat_map(|&node| self.links(node)) {
                tally.add(labels[other as usize], weight);
            }
            graph.push(tally.drain().map(|(other, sum)| (other, sum as f32)));
        }
        graph
    }

    /// The part of the weight that lies within clusters, less `resolution` times the part that
    /// would by chance.
    pub fn modularity(&self, labels: &[u32], resolution: f64) -> f64 {
        let clusters = self.contracted(labels);
        let degrees = clusters.degrees();
        let total: f64 = degrees.iter().sum();
        let term = |(cluster, degree): (usize, &f64)| {
            let within = clusters
                .links(cluster)
                .iter()
                .find(|link| link.0 as usize == cluster);
            let share = degree / total;
            within.map_or(0.0, |link| f64::from(link.1)) / total - resolution * share * share
        };
        degrees.iter().enumerate().map(term).sum()
    }
}
