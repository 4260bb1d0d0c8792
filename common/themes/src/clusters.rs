//! From a sample to its themes, their areas and their stability.

use std::ops::RangeInclusive;

use redian_graph::{Graph, consensus, renumber};

use crate::natural::LEAST_PAPERS;
use crate::neighbours::{Neighbours, links_for};
use crate::seeded::Seeds;
use crate::{Sample, SeedWord, ThemeStart, given_count, natural, resampling};

/// A consensus is of so many clusterings: more of a small sample, where each is cheap and less sure.
const RUNS: RangeInclusive<usize> = 6..=32;
const PAPERS_IN_ALL_RUNS: usize = 96_000;
/// A resample has this many times fewer.
const RESAMPLE_SAVING: usize = 3;
/// Leiden's resolution for up to [`SMALL_CORPUS`] papers. It then grows as their cube root, so
/// that a larger field has more themes, and larger ones too.
const RESOLUTION: f64 = 1.3;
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
    /// The most links that a paper made.
    pub links: usize,
    /// Leiden's, if the count was not given; in two languages, that of the larger.
    pub resolution: Option<f64>,
    /// Each cluster's area, from 0. Empty if there are few clusters.
    pub areas: Vec<u32>,
    /// Each cluster's mean Jaccard index with its best match in the resamples. Empty without any.
    pub stability: Vec<f64>,
    pub start: ThemeStart,
    /// For each theme that the user gave: its cluster, unless the papers do not support it.
    pub given: Vec<Option<u32>>,
}

/// Runs on the caller's rayon pool. The sample has a paper at least.
pub fn find(sample: &Sample, count: Count, resamples: u32) -> Clusters {
    find_around(sample, count, resamples, &[])
}

/// [`find`], where the user has given some themes by their words. Those come first, and an exact
/// count includes them.
pub fn find_around(
    sample: &Sample,
    count: Count,
    resamples: u32,
    themes: &[Vec<SeedWord>],
) -> Clusters {
    let languages = sample.languages();
    let within = languages.as_ref().map(|it| sample.weighed_within(it));
    let weighed = within.as_ref().unwrap_or(sample);
    let (neighbours, papers) = (Neighbours::of(weighed), sample.papers());
    let languages = languages.unwrap_or_else(|| vec![0; papers]);
    let sizes = [0, 1].map(|language| languages.iter().filter(|&&it| it == language).count());
    let weigh: fn(f32) -> f32 = match count {
        Count::Natural(_) => sharpened,
        Count::Exactly(_) => |cosine| cosine,
    };
    let all = Vec::from_iter(0..papers as u32);
    let graph_of = |papers: &[u32]| neighbours.graph(papers, links(count, papers.len()), weigh);
    let graph = graph_of(&all);
    let resolution = match count {
        Count::Natural(detail) => resolution(detail, sizes[0].max(sizes[1])),
        Count::Exactly(count) => given_count::resolution(&graph, count),
    };
    let vectors = Vec::from_iter(weighed.vectors.values());
    let seeds = Seeds::new(&vectors, &graph, themes);
    // Each language is clustered as if it were alone, so that the other's size decides nothing.
    let by_language = |papers: &[u32], whole: &Graph, detail, runs, seed| {
        let (mut labels, mut taken) = (vec![None; papers.len()], 0);
        for (language, &size) in sizes.iter().enumerate() {
            let nodes = (0..papers.len()).filter(|&it| languages[papers[it] as usize] == language);
            let own = Vec::from_iter(nodes.clone().map(|node| papers[node]));
            if own.is_empty() {
                continue;
            }
            let part = (own.len() < papers.len()).then(|| graph_of(&own));
            let parts = neighbours.parts(&own, links(count, own.len()), weigh);
            let found = natural::clusters(
                (part.as_ref().unwrap_or(whole), parts.as_ref()),
                &Vec::from_iter(own.iter().map(|&paper| vectors[paper as usize])),
                self::resolution(detail, size),
                runs,
                seed,
            );
            (nodes.zip(&found)).for_each(|(node, label)| labels[node] = label.map(|it| it + taken));
            taken += found.iter().flatten().max().map_or(0, |last| last + 1);
        }
        labels
    };
    let cluster = |papers: &[u32], graph: &Graph, runs, seed| match count {
        Count::Natural(detail) => seeds.take_from(
            by_language(papers, graph, detail, runs, seed),
            papers,
            graph,
        ),
        Count::Exactly(count) if seeds.count() == 0 => {
            let labels = given_count::clusters(graph, count, resolution, runs, seed);
            labels.into_iter().map(Some).collect()
        }
        Count::Exactly(count) => seeds.leave(count, papers, graph, |rest, count| {
            let graph = graph_of(rest);
            given_count::clusters(
                &graph,
                count,
                given_count::resolution(&graph, count),
                runs,
                seed,
            )
        }),
    };
    let runs = (PAPERS_IN_ALL_RUNS / papers.max(1)).clamp(*RUNS.start(), *RUNS.end());
    let mut labels = cluster(&all, &graph, runs, 0);
    let found = labels
        .iter()
        .flatten()
        .max()
        .map(|&last| seeds.count().max(last as usize + 1));
    if found.is_none() {
        labels.fill(Some(0));
    }
    let (clusters, resolution) = match count {
        Count::Natural(_) => (found.unwrap_or(1), Some(resolution)),
        Count::Exactly(count) => (count, None),
    };
    drop(graph);
    let areas = match clusters {
        ..=FEW_THEMES => Vec::new(),
        // With all of the links, since it is those between clusters that count.
        _ => areas(
            neighbours.graph(&all, links_for(papers), weigh),
            &labels,
            clusters,
        ),
    };
    let resample =
        |papers: &[u32], seed| cluster(papers, &graph_of(papers), runs / RESAMPLE_SAVING, seed);
    Clusters {
        count: clusters,
        are_found: found.is_some(),
        links: links(count, papers),
        resolution,
        areas,
        stability: match resamples {
            0 => Vec::new(),
            _ => resampling::stability(&labels, clusters, resamples, resample),
        },
        start: ThemeStart::new(sample, &labels, clusters),
        given: seeds.clusters,
    }
}

/// Modularity overlooks a small theme unless its close links stand out.
pub(crate) fn sharpened(cosine: f32) -> f32 {
    cosine * cosine.sqrt()
}

fn links(count: Count, papers: usize) -> usize {
    match count {
        Count::Natural(_) => links_for(papers),
        // Links to more papers than a cluster has would lead every walk out of it.
        Count::Exactly(count) => {
            links_for(papers).min((7 * papers / (10 * count)).max(LEAST_PAPERS))
        }
    }
}

pub(crate) fn resolution(detail: Detail, papers: usize) -> f64 {
    let factor = match detail {
        Detail::Broad => 0.6,
        Detail::Normal => 1.0,
        Detail::Fine => 1.8,
    };
    factor * RESOLUTION * libm::cbrt((papers as f64 / SMALL_CORPUS).max(1.0))
}

/// Clusters the graph of the clusters, by the links between them alone.
fn areas(graph: Graph, labels: &[Option<u32>], clusters: usize) -> Vec<u32> {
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
    // At Leiden's usual resolution, one area would hold a third of a large field.
    let resolution = libm::cbrt(clusters as f64 / FEW_THEMES as f64);
    let mut areas = consensus(&between, resolution, *RUNS.end(), 0);
    // Areas that group nothing, or everything, tell nothing.
    match renumber(&mut areas) {
        count if count < 2 || 2 * count > clusters => Vec::new(),
        _ => areas,
    }
}
