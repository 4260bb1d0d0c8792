//! Modularity cuts a very large theme into pieces that do not differ. This joins them again.

use std::collections::BTreeMap;

use redian_graph::{Graph, renumber};

use crate::sample::Vector;

/// Two clusters are pieces if they have this part of the links between them that they would have if
/// their papers were shuffled. Real themes of a small corpus come near it.
const AS_LINKED: f64 = 0.55;
/// A large graph is sparser, and its pieces have fewer links. They are told by their words: a paper
/// is this nearly as similar to those of the other piece as to those of its own.
const AS_SIMILAR: f64 = 0.68;
/// Real themes differ less in their words where embeddings had a part in finding them.
const AS_SIMILAR_WITH_EMBEDDINGS: f64 = 0.85;
const LEAST_LINKED: f64 = 0.33;

/// Each pair is judged as Leiden left it. Judging a union again would let one take in all the rest.
/// `graphs` are the words' and then any embeddings'.
pub fn join_pieces(graphs: &[&Graph], vectors: &[&Vector], labels: &mut [u32]) {
    let contracted = Vec::from_iter(graphs.iter().map(|graph| graph.contracted(labels)));
    let clusters = &contracted[0];
    let as_similar = if graphs.len() > 1 {
        AS_SIMILAR_WITH_EMBEDDINGS
    } else {
        AS_SIMILAR
    };
    let mut groups = Vec::from_iter(0..clusters.nodes() as u32);
    for one in 0..clusters.nodes() {
        for &(other, _) in clusters
            .links(one)
            .iter()
            .filter(|link| link.0 as usize > one)
        {
            let linked = Vec::from_iter(contracted.iter().map(|it| linkage(it, one as u32, other)));
            let [ours, theirs] = [one as u32, other].map(|cluster| {
                let members = vectors
                    .iter()
                    .zip(&*labels)
                    .filter(move |it| *it.1 == cluster);
                members.map(|it| *it.0)
            });
            if linked.iter().all(|&it| it > AS_LINKED)
                || (linked[0] > LEAST_LINKED
                    && similarity(Sum::of(ours), Sum::of(theirs)) > as_similar)
            {
                let (kept, gone) = (groups[one], groups[other as usize]);
                groups
                    .iter_mut()
                    .filter(|group| **group == gone)
                    .for_each(|group| *group = kept);
            }
        }
    }
    labels
        .iter_mut()
        .for_each(|label| *label = groups[*label as usize]);
    renumber(labels);
}

/// The links between two clusters, as a part of those that they would have if shuffled.
fn linkage(clusters: &Graph, one: u32, other: u32) -> f64 {
    let weight = |from: u32, to| {
        let link = clusters
            .links(from as usize)
            .iter()
            .find(|link| link.0 == to);
        link.map_or(0.0, |link| f64::from(link.1))
    };
    let between = weight(one, other);
    let (ours, theirs) = (weight(one, one) + between, weight(other, other) + between);
    between * (ours + theirs) / (ours * theirs).max(f64::MIN_POSITIVE)
}

/// The sum of a cluster's vectors, from which mean cosines follow without comparing pairs.
#[derive(Default)]
struct Sum {
    papers: f64,
    weights: BTreeMap<u32, f64>,
}

impl Sum {
    fn of<'a>(vectors: impl Iterator<Item = &'a Vector>) -> Self {
        let mut sum = Self::default();
        for vector in vectors {
            sum.papers += 1.0;
            for &(word, weight) in vector {
                *sum.weights.entry(word).or_default() += f64::from(weight);
            }
        }
        sum
    }

    fn dot(&self, other: &Self) -> f64 {
        let shared = self
            .weights
            .iter()
            .filter_map(|(word, weight)| Some(weight * other.weights.get(word)?));
        shared.sum()
    }

    /// The mean cosine of two different papers in it; 1 if it has only one.
    fn cohesion(&self) -> f64 {
        match self.papers * (self.papers - 1.0) {
            0.0 => 1.0,
            pairs => (self.dot(self) - self.papers) / pairs,
        }
    }
}

/// The mean cosine between two clusters, over the geometric mean of those within them.
fn similarity(one: Sum, other: Sum) -> f64 {
    one.dot(&other) / (one.papers * other.papers) / (one.cohesion() * other.cohesion()).sqrt()
}
