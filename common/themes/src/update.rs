//! The clusters of a corpus that has grown. Earlier papers keep theirs, and new papers join the
//! nearest, unless enough of them resemble each other and no earlier theme.

use crate::clusters::{resolution, sharpened};
use crate::natural::{self, LEAST_PAPERS};
use crate::neighbours::{Neighbours, links_for};
use crate::sample::{dot, profiles};
use crate::{Clusters, Detail, Sample, ThemeStart};

/// A paper is judged by so many of its nearest.
const NEAREST: usize = 8;
/// It is novel if the odds that they are new papers are so many times those in the sample, and even at least.
const NOVEL_ODDS: f64 = 4.0;
/// A group whose words are this like an earlier theme's is that theme's newest papers.
const SAME_THEME: f32 = 0.5;
const RUNS: usize = 8;

/// `earlier` has the cluster of each document, or None for a new one. `areas` are those of the
/// `count` earlier clusters, or empty. New clusters follow the earlier ones, the largest first.
pub fn extend(sample: &Sample, earlier: &[Option<u16>], count: usize, areas: &[u32]) -> Clusters {
    let known = |document: u64| {
        earlier
            .get(document as usize)
            .copied()
            .flatten()
            .map(u32::from)
    };
    let mut labels = Vec::from_iter(sample.documents().map(known));
    let neighbours = Neighbours::of_some(sample, |paper| labels[paper].is_none());
    let new = labels.iter().filter(|label| label.is_none()).count();
    let least_odds = (NOVEL_ODDS * new as f64 / (labels.len() - new).max(1) as f64).max(1.0);
    let is_novel = |&paper: &u32| {
        let mut sums = [0.0; 2];
        for &(other, cosine) in neighbours.by_words[paper as usize].iter().take(NEAREST) {
            sums[usize::from(labels[other as usize].is_none())] += f64::from(cosine * cosine);
        }
        sums[1] > least_odds * sums[0]
    };
    let novel = Vec::from_iter((0..labels.len() as u32).filter(is_novel));
    let vectors = Vec::from_iter(sample.vectors.values());
    let novel_vectors = Vec::from_iter(novel.iter().map(|&paper| vectors[paper as usize]));
    let graph = neighbours.graph(&novel, links_for(novel.len()), sharpened);
    let groups = natural::clusters(
        (&graph, None),
        &novel_vectors,
        resolution(Detail::Normal, novel.len()),
        RUNS,
        0,
    );
    let sizes = redian_graph::sizes(&Vec::from_iter(groups.iter().flatten().copied()));
    for (&paper, group) in novel.iter().zip(&groups) {
        labels[paper as usize] = group.map(|group| count as u32 + group);
    }

    let profiles = profiles(sample, &labels, count + sizes.len());
    let nearest = |group: usize| {
        let likeness =
            (0..count).map(|theme| (theme, dot(&profiles[count + group], &profiles[theme])));
        likeness
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default()
    };
    // In a large corpus, a few alike papers are no theme either.
    let least = LEAST_PAPERS.max(labels.len() / count.max(1) / 10);
    let mut founded = Vec::from_iter(
        (0..sizes.len()).filter(|&group| sizes[group] >= least && nearest(group).1 < SAME_THEME),
    );
    founded.sort_by_key(|&group| !sizes[group]);
    for (&paper, group) in novel.iter().zip(&groups) {
        let place = founded.iter().position(|&it| Some(it as u32) == *group);
        labels[paper as usize] = place.map(|place| (count + place) as u32);
    }

    let mut start = ThemeStart::new(sample, &labels, count + founded.len());
    start.fix(
        (0..)
            .zip(earlier)
            .filter_map(|(document, cluster)| Some((document, (*cluster)?))),
    );
    let new_areas = founded
        .iter()
        .filter_map(|&group| areas.get(nearest(group).0));
    Clusters {
        count: count + founded.len(),
        are_found: true,
        links: links_for(sample.papers()),
        resolution: None,
        areas: areas.iter().chain(new_areas).copied().collect(),
        stability: Vec::new(),
        start,
        given: Vec::new(),
    }
}
