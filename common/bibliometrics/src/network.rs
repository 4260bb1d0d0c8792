//! The commonest names of one kind, linked by the papers that they share.

use redian_graph::{Graph, best_leiden, betweenness, layout};
use serde::{Deserialize, Serialize};

use crate::{Index, Item, Kind, Table, short_reference};

/// More would neither be legible nor change the picture.
pub const MOST_NODES: usize = 200;
/// A paper with more authors, institutions or countries links none: it would make one clique of them.
pub const MOST_COAUTHORS: usize = 50;
/// Names of a single paper are left out, if so many others remain.
const ENOUGH_NODES: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Network {
    pub kind: Kind,
    /// Those in most papers first. Each has a link.
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
    pub clusters: usize,
    /// Of the clusters, with association strengths as weights.
    pub modularity: f64,
    /// How many of the commonest names were tried.
    pub candidates: usize,
    /// Those with over [`MOST_COAUTHORS`] names.
    pub skipped_papers: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Node {
    /// Its place in the table.
    pub place: usize,
    pub item: Item,
    /// Short enough for a figure.
    pub label: String,
    /// From 0, the one with most nodes first.
    pub cluster: usize,
    /// From −1 to 1.
    pub position: [f64; 2],
    pub degree: usize,
    pub betweenness: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Link {
    pub ends: [usize; 2],
    pub papers: u64,
    /// `papers` over the product of the two ends' papers, scaled so that the mean link has 1.
    pub association: f64,
}

impl Network {
    /// None if under three names have a link.
    pub(crate) fn new(table: &Table, index: &Index) -> Option<Self> {
        let (kind, items) = (table.kind, &table.items);
        let repeated = items.partition_point(|item| item.documents > 1);
        let candidates = MOST_NODES.min(if repeated < ENOUGH_NODES {
            items.len()
        } else {
            repeated
        });
        let (mut shared, mut skipped_papers) = (vec![0u64; candidates * candidates], 0);
        for names in index.of_paper.iter() {
            if names.len() > MOST_COAUTHORS && !matches!(kind, Kind::Keyword | Kind::Reference) {
                skipped_papers += 1;
                continue;
            }
            let names = &names[..names.partition_point(|&name| (name as usize) < candidates)];
            for (place, &second) in names.iter().enumerate() {
                (names[..place].iter())
                    .for_each(|&first| shared[first as usize * candidates + second as usize] += 1);
            }
        }
        let shared = |a: usize, b: usize| shared[a.min(b) * candidates + a.max(b)];
        let linked =
            Vec::from_iter((0..candidates).filter(|&a| (0..candidates).any(|b| shared(a, b) > 0)));
        if linked.len() < 3 {
            return None;
        }
        let link = |ends: [usize; 2]| {
            let [a, b] = ends.map(|end| linked[end]);
            let association =
                shared(a, b) as f64 / (items[a].documents * items[b].documents) as f64;
            (shared(a, b) > 0).then(|| Link {
                ends,
                papers: shared(a, b),
                association,
            })
        };
        let pairs = (0..linked.len()).flat_map(|a| (a + 1..linked.len()).map(move |b| [a, b]));
        let mut links = Vec::from_iter(pairs.filter_map(link));
        let mean = links.iter().map(|link| link.association).sum::<f64>() / links.len() as f64;
        links.iter_mut().for_each(|link| link.association /= mean);

        let graph = Graph::new(linked.len(), || {
            links
                .iter()
                .map(|it| (it.ends[0] as u32, it.ends[1] as u32, it.association as f32))
        });
        let (labels, (positions, betweenness)) = rayon::join(
            || best_leiden(&graph),
            || (layout(&graph), betweenness(&graph)),
        );
        let sizes = redian_graph::sizes(&labels);
        let mut by_size = Vec::from_iter(0..sizes.len());
        by_size.sort_by_key(|&cluster| !sizes[cluster]);
        let node = |(node, &place): (usize, &usize)| Node {
            place,
            item: items[place].clone(),
            label: match kind {
                Kind::Reference => short_reference(&items[place].name),
                _ => items[place].name.clone(),
            },
            cluster: by_size
                .iter()
                .position(|&it| it == labels[node] as usize)
                .unwrap_or(0),
            position: positions[node],
            degree: graph.links(node).len(),
            betweenness: betweenness[node],
        };
        Some(Self {
            kind,
            nodes: linked.iter().enumerate().map(node).collect(),
            clusters: sizes.len(),
            modularity: graph.modularity(&labels, 1.0),
            links,
            candidates,
            skipped_papers,
        })
    }

    /// A cluster's nodes, those in most papers first.
    pub fn members(&self, cluster: usize) -> impl Iterator<Item = &Node> {
        self.nodes
            .iter()
            .filter(move |node| node.cluster == cluster)
    }
}
