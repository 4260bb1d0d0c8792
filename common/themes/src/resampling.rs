//! How well each cluster comes back when a part of the papers is left out (Hennig, 2007).

use std::collections::BTreeMap;

use rayon::prelude::*;
use redian_graph::Random;

/// The part of the papers that a resample has.
pub const RESAMPLE_SHARE: f64 = 0.8;

/// For each of the `count` clusters, the mean over the resamples of its Jaccard index with the
/// cluster there that is most like it. `cluster` labels a list of papers, given a seed.
pub fn stability(
    labels: &[Option<u32>],
    count: usize,
    resamples: u32,
    cluster: impl Fn(&[u32], u64) -> Vec<Option<u32>> + Sync,
) -> Vec<f64> {
    let resample = |seed: u64| {
        let mut papers = Random::new(seed).permutation(labels.len());
        papers.truncate((RESAMPLE_SHARE * labels.len() as f64).ceil() as usize);
        papers.sort_unstable();
        let before = Vec::from_iter(papers.iter().map(|&paper| labels[paper as usize]));
        best_jaccards(&before, &cluster(&papers, seed), count)
    };
    // Two at a time, since each holds a graph of its own.
    let seeds = Vec::from_iter(1..=u64::from(resamples));
    let all = seeds.chunks(2).flat_map(|seeds| {
        seeds
            .par_iter()
            .map(|&seed| resample(seed))
            .collect::<Vec<_>>()
    });
    let mut means = vec![0.0; count];
    for jaccards in all {
        (means.iter_mut().zip(jaccards)).for_each(|(mean, it)| *mean += it / f64::from(resamples));
    }
    means
}

fn best_jaccards(before: &[Option<u32>], after: &[Option<u32>], count: usize) -> Vec<f64> {
    let sizes = |labels: &[Option<u32>]| {
        redian_graph::sizes(&Vec::from_iter(labels.iter().flatten().copied()))
    };
    let (sizes_before, sizes_after, mut best) = (sizes(before), sizes(after), vec![0.0f64; count]);
    for ((old, new), shared) in overlaps(before.iter().zip(after).filter_map(|(a, b)| a.zip(*b))) {
        let either = sizes_before[old as usize] + sizes_after[new as usize] - shared;
        best[old as usize] = best[old as usize].max(shared as f64 / either as f64);
    }
    best
}

/// How often each pair of labels occurs.
pub fn overlaps(pairs: impl Iterator<Item = (u32, u32)>) -> BTreeMap<(u32, u32), usize> {
    let mut counts = BTreeMap::new();
    pairs.for_each(|pair| *counts.entry(pair).or_default() += 1);
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cluster_is_scored_by_its_best_match() {
        let labels = |text: &str| Vec::from_iter(text.chars().map(|it| it.to_digit(10)));
        let found = best_jaccards(&labels("000011-2"), &labels("1110000-"), 4);
        assert_eq!(found, [0.75, 0.5, 0.0, 0.0]);
    }
}
