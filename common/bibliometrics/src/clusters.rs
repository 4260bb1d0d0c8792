//! The clusters of keywords, with Callon's centrality and density (Cobo et al., 2011).

use serde::{Deserialize, Serialize};

use crate::{Index, Network, PaperFacts};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KeywordCluster {
    /// Those in most papers first.
    pub keywords: Vec<String>,
    /// Those with one of its keywords.
    pub documents: u64,
    pub mean_year: Option<f64>,
    /// Ten times the sum of the equivalence index c_ij² / (c_i · c_j) over its links to other clusters.
    pub centrality: f64,
    /// A hundred times that sum over its inner links, divided by its number of keywords.
    pub density: f64,
}

pub fn of(network: &Network, index: &Index, papers: &[PaperFacts]) -> Vec<KeywordCluster> {
    let mut clusters = vec![KeywordCluster::default(); network.clusters];
    let mut cluster_of = vec![None; network.candidates];
    for node in &network.nodes {
        clusters[node.cluster].keywords.push(node.label.clone());
        cluster_of[node.place] = Some(node.cluster);
    }
    for link in &network.links {
        let [a, b] = link.ends.map(|end| &network.nodes[end]);
        let equivalence =
            (link.papers * link.papers) as f64 / (a.item.documents * b.item.documents) as f64;
        if a.cluster == b.cluster {
            clusters[a.cluster].density +=
                100.0 * equivalence / clusters[a.cluster].keywords.len() as f64;
        } else {
            [a, b]
                .iter()
                .for_each(|end| clusters[end.cluster].centrality += 10.0 * equivalence);
        }
    }
    let mut year_sums = vec![(0i64, 0u32); clusters.len()];
    for (names, paper) in index.of_paper.iter().zip(papers) {
        let mut own = Vec::from_iter(
            names
                .iter()
                .filter_map(|&name| *cluster_of.get(name as usize)?),
        );
        own.sort_unstable();
        own.dedup();
        for cluster in own {
            clusters[cluster].documents += 1;
            if let Some(year) = paper.year {
                let sum = &mut year_sums[cluster];
                *sum = (sum.0 + i64::from(year), sum.1 + 1);
                clusters[cluster].mean_year = Some(sum.0 as f64 / f64::from(sum.1));
            }
        }
    }
    clusters
}
