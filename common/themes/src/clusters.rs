//! From a sample to its themes, their areas and their stability.

use redian_graph::{Graph, consensus, renumber};

use crate::{Neighbours, Sample, ThemeStart, given_count, natural, resampling};

/// The clusterings that a consensus is made of, for the sample and for each resample.
const RUNS: usize = 12;
const RESAMPLE_RUNS: usize = 4;
/// Leiden's resolution for up to [`SMALL_CORPUS`] papers. It then grows as their fourth root, so
/// that a larger field has more themes, and larger ones too.
const RESOLUTION: f64 = 1.4;
const SMALL_CORPUS: f64 = 1000.0;
/// More themes than this are grouped into areas.
const FEW_THEMES: usize = 20;

/// How fine the themes are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    Broad,
    #[default]
    Normal,
    Fine,
}

/// How many clusters to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// As many as the graph has.
    Natural(Detail),
    Exactly(usize),
}

#[non_exhaustive]
pub struct Clusters {
    /// At least 1.
    pub count: usize,
    /// False if the papers form no cluster, and were all taken as one theme.
    pub are_found: bool,
    /// Leiden's, if the count was not given.
    pub resolution: Option<f64>,
    /// Each cluster's area, from 0. Empty if there are few clusters.
    pub areas: Vec<u32>,
    /// Each cluster's mean Jaccard index with its best match in the resamples. Empty without any.
    pub stability: Vec<f64>,
    pub start: ThemeStart,
}

/// Runs on the caller's rayon pool. The sample has a paper at least.
pub fn find(sample: &Sample, neighbours: &Neighbours, count: Count, resamples: u32) -> Clusters {
    let papers = neighbours.papers();
    let cluster = |graph: &Graph, runs, seed| match count {
        Count::Natural(detail) => natural::clusters(graph, resolution(detail, papers), runs, seed),
        Count::Exactly(count) => {
            let labels = given_count::clusters(graph, count, runs, seed);
            labels.into_iter().map(Some).collect()
        }
    };
    let graph = neighbours.graph(&Vec::from_iter(0..papers as u32));
    let mut labels = cluster(&graph, RUNS, 0);
    let found = labels.iter().flatten().max().map(|&last| last as usize + 1);
    if found.is_none() {
        labels.fill(Some(0));
    }
    let (clusters, resolution) = match count {
        Count::Natural(detail) => (found.unwrap_or(1), Some(resolution(detail, papers))),
        Count::Exactly(count) => (count, None),
    };
    let areas = areas(graph, &labels, clusters);
    let resample = |papers: &[u32], seed| cluster(&neighbours.graph(papers), RESAMPLE_RUNS, seed);
    Clusters {
        count: clusters,
        are_found: found.is_some(),
        resolution,
        areas,
        stability: match resamples {
            0 => Vec::new(),
            _ => resampling::stability(&labels, clusters, resamples, resample),
        },
        start: ThemeStart::new(sample, &labels, clusters),
    }
}

fn resolution(detail: Detail, papers: usize) -> f64 {
    let factor = match detail {
        Detail::Broad => 0.6,
        Detail::Normal => 1.0,
        Detail::Fine => 1.8,
    };
    factor * RESOLUTION * (papers as f64 / SMALL_CORPUS).max(1.0).sqrt().sqrt()
}

/// Clusters the graph of the clusters, by the links between them alone.
fn areas(graph: Graph, labels: &[Option<u32>], clusters: usize) -> Vec<u32> {
    if clusters <= FEW_THEMES {
        return Vec::new();
    }
    // The papers in no cluster come last, as one more.
    let found = labels.iter().flatten().max().map_or(0, |last| last + 1);
    let joined = graph.contracted(&Vec::from_iter(
        labels.iter().map(|label| label.unwrap_or(found)),
    ));
    let links_of = |one: u32| {
        let links = joined
            .links(one as usize)
            .iter()
            .filter(|link| link.0 < found);
        links.map(move |&(other, weight)| (one, other, weight))
    };
    let between = Graph::new(clusters, || (0..found).flat_map(links_of));
    let mut areas = consensus(&between, 1.0, RUNS, 0);
    // Areas that group nothing, or everything, tell nothing.
    match renumber(&mut areas) {
        count if count < 2 || 2 * count > clusters => Vec::new(),
        _ => areas,
    }
}
