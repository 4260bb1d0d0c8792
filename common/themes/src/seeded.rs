//! Themes that the user gives by a few words. The words mark some papers, and the marks spread
//! along the graph to the papers that resemble those.

use rayon::prelude::*;
use redian_graph::{Graph, sizes};

use crate::natural::LEAST_PAPERS;
use crate::sample::Vector;

const SPREADING_STEPS: usize = 8;
/// At each step, a paper takes this part of its mark from its own words.
const OWN_WORDS: f32 = 0.1;
/// A word of this TF-IDF weight gives a paper half of a full mark.
const HALF_MARK: f32 = 0.15;
/// A paper belongs to a theme from this level, where the mean paper has 0 and a typical one of the theme 1.
const LEAST_LEVEL: f32 = 0.2;
/// The papers with a theme's words must have this much more of their links among themselves than
/// chance gives. Otherwise the words are strewn over other themes.
const LEAST_COHESION: f32 = 0.1;

/// A word or phrase. A paper has it if it has one of the token ids of each part.
pub type SeedWord = Vec<Vec<u32>>;

pub(crate) struct Seeds {
    /// For each given theme: its cluster, if it is supported.
    pub clusters: Vec<Option<u32>>,
    /// By cluster, and then by paper of the sample: from 0 to 1.
    marks: Vec<Vec<f32>>,
}

impl Seeds {
    pub fn new(vectors: &[&Vector], graph: &Graph, themes: &[Vec<SeedWord>]) -> Self {
        let marks = |words: &Vec<SeedWord>| {
            let mark = |vector: &&Vector| {
                let part = |ids: &Vec<u32>| {
                    let held = vector
                        .iter()
                        .filter(|cell| ids.binary_search(&cell.0).is_ok());
                    held.map(|cell| cell.1).fold(0.0, f32::max)
                };
                let sum: f32 = words
                    .iter()
                    .filter_map(|word| word.iter().map(part).reduce(f32::min))
                    .sum();
                sum / (sum + HALF_MARK)
            };
            Vec::from_iter(vectors.iter().map(mark))
        };
        let mut seeds = Self {
            clusters: (0..themes.len() as u32).map(Some).collect(),
            marks: themes.par_iter().map(marks).collect(),
        };
        seeds.keep(&Vec::from_iter(
            seeds.marks.iter().map(|marks| is_cohesive(graph, marks)),
        ));
        // A theme may also lose its papers to another with much the same words.
        let all = Vec::from_iter(0..vectors.len() as u32);
        let mut won = vec![0; seeds.count()];
        for (cluster, level) in seeds.best(&all, graph).into_iter().flatten() {
            won[cluster as usize] += usize::from(level >= LEAST_LEVEL);
        }
        seeds.keep(&Vec::from_iter(
            won.iter().map(|&papers| papers >= LEAST_PAPERS),
        ));
        seeds
    }

    pub fn count(&self) -> usize {
        self.marks.len()
    }

    fn keep(&mut self, is_kept: &[bool]) {
        let number =
            |cluster: u32| is_kept[..cluster as usize].iter().filter(|&&it| it).count() as u32;
        for cluster in &mut self.clusters {
            *cluster = cluster.filter(|&it| is_kept[it as usize]).map(number);
        }
        let mut is_kept = is_kept.iter();
        self.marks.retain(|_| is_kept.next() == Some(&true));
    }

    /// For each of these papers, which are the graph's nodes: its best theme, and its level there.
    fn best(&self, papers: &[u32], graph: &Graph) -> Vec<Option<(u32, f32)>> {
        let levels = |marks: &Vec<f32>| {
            let own = Vec::from_iter(papers.iter().map(|&paper| marks[paper as usize]));
            let mut spread = own.clone();
            for _ in 0..SPREADING_STEPS {
                let around = neighbour_means(graph, &spread).into_iter().zip(&own);
                spread = around
                    .map(|(around, own)| OWN_WORDS * own + (1.0 - OWN_WORDS) * around)
                    .collect();
            }
            let usual = spread.iter().sum::<f32>() / spread.len() as f32;
            let weights = || spread.iter().zip(&own).map(|(spread, own)| spread * own);
            let typical = weights()
                .zip(&spread)
                .map(|(weight, spread)| weight * spread)
                .sum::<f32>()
                / weights().sum::<f32>().max(f32::MIN_POSITIVE);
            Vec::from_iter(
                spread
                    .iter()
                    .map(|it| (it - usual) / (typical - usual).max(1e-6)),
            )
        };
        let levels: Vec<_> = self.marks.par_iter().map(levels).collect();
        let best = |node: usize| {
            (0..)
                .zip(&levels)
                .map(|(cluster, of)| (cluster, of[node]))
                .max_by(|a, b| a.1.total_cmp(&b.1))
        };
        (0..papers.len()).map(best).collect()
    }

    /// Takes the given themes' papers out of clusters that were found freely. A cluster that loses
    /// most of its papers is dissolved.
    pub fn take_from(
        &self,
        free: Vec<Option<u32>>,
        papers: &[u32],
        graph: &Graph,
    ) -> Vec<Option<u32>> {
        if self.count() == 0 {
            return free;
        }
        let best = self.best(papers, graph);
        let taken = |node: usize| best[node].filter(|it| it.1 >= LEAST_LEVEL).map(|it| it.0);
        let before = sizes(&Vec::from_iter(free.iter().flatten().copied()));
        let mut left = vec![0; before.len()];
        for node in (0..free.len()).filter(|&node| taken(node).is_none()) {
            free[node]
                .into_iter()
                .for_each(|cluster| left[cluster as usize] += 1);
        }
        let mut next = self.count() as u32..;
        let number = |(&left, before): (&usize, usize)| {
            (left >= LEAST_PAPERS && 2 * left > before)
                .then(|| next.next())
                .flatten()
        };
        let numbers = Vec::from_iter(left.iter().zip(before).map(number));
        let label = |node: usize| {
            taken(node).or_else(|| numbers[free[node]? as usize].or(Some(best[node]?.0)))
        };
        (0..free.len()).map(label).collect()
    }

    /// `count` clusters in all: the given themes, and those that `cluster` makes of the other papers.
    pub fn leave(
        &self,
        count: usize,
        papers: &[u32],
        graph: &Graph,
        cluster: impl Fn(&[u32], usize) -> Vec<u32>,
    ) -> Vec<Option<u32>> {
        let (best, free) = (self.best(papers, graph), count.saturating_sub(self.count()));
        let mut labels = Vec::from_iter(best.iter().map(|it| it.map(|it| it.0)));
        let level = |node: usize| best[node].map_or(0.0, |it| it.1);
        let mut rest = Vec::from_iter(0..papers.len());
        rest.sort_by(|&a, &b| level(a).total_cmp(&level(b)));
        let outside = rest.partition_point(|&node| level(node) < LEAST_LEVEL);
        rest.truncate(outside.max(free * LEAST_PAPERS));
        rest.sort_unstable();
        if free > 0 {
            let found = cluster(&Vec::from_iter(rest.iter().map(|&node| papers[node])), free);
            for (node, label) in rest.into_iter().zip(found) {
                labels[node] = Some(self.count() as u32 + label);
            }
        }
        labels
    }
}

fn neighbour_means(graph: &Graph, values: &[f32]) -> Vec<f32> {
    let mean = |node: usize| {
        let links = graph.links(node).iter();
        let (sum, total) = links.fold((0.0, 0.0), |(sum, total), &(other, weight)| {
            (sum + weight * values[other as usize], total + weight)
        });
        if total > 0.0 { sum / total } else { 0.0 }
    };
    (0..graph.nodes()).map(mean).collect()
}

fn is_cohesive(graph: &Graph, marks: &[f32]) -> bool {
    let has = Vec::from_iter(marks.iter().map(|&mark| f32::from(mark > 0.0)));
    let holders: f32 = has.iter().sum();
    let among = neighbour_means(graph, &has)
        .into_iter()
        .zip(marks)
        .map(|(part, mark)| part * mark);
    let (among, chance) = (
        among.sum::<f32>() / marks.iter().sum::<f32>(),
        holders / has.len() as f32,
    );
    holders >= LEAST_PAPERS as f32 && among - chance > LEAST_COHESION * (1.0 - chance)
}
