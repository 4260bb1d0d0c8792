//! Merges and splits that the graph of the papers supports, and the words that carry out a split.

use redian_graph::{Graph, leiden, sizes};

use crate::clusters::sharpened;
use crate::neighbours::links_for;
use crate::sample::{Vector, heaviest_unit, means, weight_in};
use crate::{Count, PaperMap, Sample, find};

const MOST: usize = 5;
/// Linkage is the links between two groups, as a part of those that shuffling their papers would give.
const MERGE_LINKAGE: f64 = 0.4;
const SPLIT_LINKAGE: f64 = 0.12;
/// The smaller part of a split has so many of the sample's papers, and a quarter of the theme's.
const LEAST_PART: usize = 10;
const PART_WORDS: usize = 80;

#[derive(Default)]
pub struct Suggestions {
    /// Two themes and their linkage, the most linked first.
    pub merges: Vec<([u32; 2], f64)>,
    /// A theme, the words of its two parts, and their linkage, the least linked first.
    pub splits: Vec<(u32, [Vector; 2], f64)>,
}

impl Suggestions {
    /// `themes` has one for each paper of the map's sample, or None for a paper that is left out.
    pub fn new(map: &PaperMap, themes: &[Option<u32>]) -> Self {
        let papers = Vec::from_iter(
            (0..themes.len() as u32).filter(|&paper| themes[paper as usize].is_some()),
        );
        let numbers = Vec::from_iter(themes.iter().flatten().copied());
        let mut labels = numbers.clone();
        let count = redian_graph::renumber(&mut labels);
        let mut members = vec![Vec::new(); count];
        (0..labels.len()).for_each(|node| members[labels[node] as usize].push(node));
        // Links to more papers than a theme has would join every small theme to its neighbour.
        let links = (papers.len() / count.max(1) / 3).clamp(5, links_for(papers.len()).max(5));
        let graph = map.neighbours.graph(&papers, links, sharpened);
        let (joined, vectors) = (
            graph.contracted(&labels),
            Vec::from_iter(map.sample.vectors.values()),
        );

        let mut found = Self::default();
        for (theme, nodes) in members.iter().enumerate() {
            for &(other, _) in joined
                .links(theme)
                .iter()
                .filter(|link| link.0 as usize > theme)
            {
                let (linkage, others) = (
                    linkage(&joined, theme, other as usize),
                    &members[other as usize],
                );
                if linkage >= MERGE_LINKAGE && nodes.len().min(others.len()) >= LEAST_PART / 2 {
                    let pair = [numbers[nodes[0]], numbers[others[0]]];
                    found
                        .merges
                        .push(([pair[0].min(pair[1]), pair[0].max(pair[1])], linkage));
                }
            }
            if let Some((parts, linkage)) = two_parts(&graph, nodes) {
                let members = nodes
                    .iter()
                    .map(|&node| vectors[papers[node] as usize])
                    .zip(parts);
                let words = telling_words(means(members, 2, map.sample.idf.len()));
                found.splits.extend(
                    words
                        .try_into()
                        .ok()
                        .map(|words| (numbers[nodes[0]], words, linkage)),
                );
            }
        }
        found.merges.sort_by(|a, b| b.1.total_cmp(&a.1));
        found.splits.sort_by(|a, b| a.2.total_cmp(&b.2));
        found.merges.truncate(MOST);
        found.splits.truncate(MOST);
        found
    }
}

fn linkage(joined: &Graph, one: usize, other: usize) -> f64 {
    let weight = |a: usize, b: usize| {
        joined
            .links(a)
            .iter()
            .find(|link| link.0 as usize == b)
            .map_or(0.0, |link| f64::from(link.1))
    };
    let between = weight(one, other);
    let (ours, theirs) = (weight(one, one) + between, weight(other, other) + between);
    between * (ours + theirs) / (ours * theirs).max(f64::MIN_POSITIVE)
}

/// Which of a theme's two largest parts each node is in, if those are large and hardly linked.
fn two_parts(graph: &Graph, nodes: &[usize]) -> Option<(Vec<Option<u32>>, f64)> {
    let within = |(place, &node): (u32, &usize)| {
        let links = graph.links(node).iter();
        links.filter_map(move |link| {
            Some((
                place,
                nodes.binary_search(&(link.0 as usize)).ok()? as u32,
                link.1,
            ))
        })
    };
    let own = Graph::new(nodes.len(), || (0..).zip(nodes).flat_map(within));
    let labels = leiden(&own, 0.35, 0);
    let sizes = sizes(&labels);
    let mut order = Vec::from_iter(0..sizes.len());
    order.sort_by_key(|&part| !sizes[part]);
    let &[first, second, ..] = &order[..] else {
        return None;
    };
    let linkage = linkage(&own.contracted(&labels), first, second);
    let part = |&label: &u32| {
        [first, second]
            .iter()
            .position(|&it| it == label as usize)
            .map(|it| it as u32)
    };
    (sizes[second] >= LEAST_PART.max(nodes.len() / 4) && linkage < SPLIT_LINKAGE)
        .then(|| (labels.iter().map(part).collect(), linkage))
}

/// What each centroid has beyond all the others, heaviest first. Weight that they share decides nothing.
fn telling_words(centroids: Vec<Vector>) -> Vec<Vector> {
    let centroids = Vec::from_iter(
        centroids
            .into_iter()
            .map(|it| heaviest_unit(it, usize::MAX)),
    );
    let telling = |centroid: &Vector| {
        let shared = |word| {
            centroids
                .iter()
                .map(|it| weight_in(it, word))
                .fold(f32::MAX, f32::min)
        };
        let mut words = Vec::from_iter(
            centroid
                .iter()
                .map(|&(word, weight)| (word, weight - shared(word))),
        );
        words.retain(|cell| cell.1 > 0.0);
        words.sort_by(|a, b| b.1.total_cmp(&a.1));
        words.truncate(PART_WORDS);
        words
    };
    centroids.iter().map(telling).collect()
}

/// Cuts a theme's papers into parts, the largest first, and gives each part's words. A paper belongs
/// to the part with the largest sum of weight · (1 + ln tf) over its words.
pub fn divide(sample: &Sample, parts: usize) -> Vec<Vector> {
    let start = find(sample, Count::Exactly(parts), 0).start;
    let labels = Vec::from_iter(
        sample
            .documents()
            .map(|document| start.clusters(document, [&[][..]].into_iter())[0].map(u32::from)),
    );
    let sizes = sizes(&Vec::from_iter(labels.iter().flatten().copied()));
    let words = telling_words(means(
        sample.vectors.values().zip(labels),
        sizes.len(),
        sample.idf.len(),
    ));
    let mut parts = Vec::from_iter(sizes.into_iter().zip(words));
    parts.sort_by_key(|part| !part.0);
    let with_idf = |(word, weight): (u32, f32)| (word, weight * sample.idf[word as usize]);
    parts
        .into_iter()
        .map(|(_, words)| words.into_iter().map(with_idf).collect())
        .collect()
}
