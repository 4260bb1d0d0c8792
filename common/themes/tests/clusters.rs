//! Planted themes, and corpora that have none.

use std::collections::BTreeSet;

use redian_graph::Random;
use redian_themes::{Clusters, Count, Detail, Sample, find};

const THEME_WORDS: usize = 60;
const NATURAL: Count = Count::Natural(Detail::Normal);

/// Each text has words that all share, words of its theme, and words of its theme's `family`.
fn texts(themes: &[usize], family: fn(usize) -> usize, seed: u64) -> Vec<Vec<u32>> {
    let mut random = Random::new(seed);
    let text = |&theme: &usize| {
        let word = |place: usize| {
            let list = [0, 1 + 2 * theme, 2 + 2 * family(theme)][place % 3];
            let common = random.below(THEME_WORDS) + 1;
            (list * THEME_WORDS + random.below(common)) as u32
        };
        (0..30).map(word).collect()
    };
    themes.iter().map(text).collect()
}

fn of_sizes(sizes: &[usize]) -> Vec<usize> {
    let repeated = sizes
        .iter()
        .enumerate()
        .map(|(theme, &size)| vec![theme; size]);
    repeated.flatten().collect()
}

/// Samples the first `sampled` texts, and labels them all.
fn cluster(texts: &[Vec<u32>], sampled: usize, count: Count) -> (Clusters, Vec<Option<u16>>) {
    let mut frequencies = vec![0; *texts.iter().flatten().max().unwrap() as usize + 1];
    for word in texts.iter().flat_map(BTreeSet::from_iter) {
        frequencies[*word as usize] += 1;
    }
    let mut sample = Sample::new(texts.len() as u64, frequencies.into_iter());
    (0..)
        .zip(&texts[..sampled])
        .for_each(|(number, text)| sample.add(number, text));
    let clusters = find(&sample, count, 3);
    let labels = clusters.start.clusters(0, texts.iter().map(Vec::as_slice));
    (clusters, labels)
}

/// Whether the two divide the papers alike.
fn agree<A: Ord, B: Ord>(one: &[A], other: &[B]) -> bool {
    let pairs = BTreeSet::from_iter(one.iter().zip(other)).len();
    pairs == BTreeSet::from_iter(one).len() && pairs == BTreeSet::from_iter(other).len()
}

#[test]
fn themes_of_unequal_size_are_found_with_and_without_their_number() {
    for sizes in [&[10, 15, 20, 55][..], &[300, 60, 60, 60, 60, 60]] {
        for seed in 0..10 {
            let truth = of_sizes(sizes);
            let texts = texts(&truth, |theme| theme, seed);
            for count in [NATURAL, Count::Exactly(sizes.len())] {
                let (clusters, labels) = cluster(&texts, texts.len(), count);
                assert!(agree(&truth, &labels), "{sizes:?}, seed {seed}, {count:?}");
                let stability = &clusters.stability;
                assert!(
                    stability.iter().all(|&jaccard| jaccard > 0.7),
                    "{count:?}: {stability:?}"
                );
            }
        }
    }
}

#[test]
fn papers_outside_the_sample_join_their_theme_and_related_themes_form_areas() {
    let truth = Vec::from_iter((0..1800).map(|paper| paper % 24));
    let mut texts = texts(&truth, |theme| theme / 6, 1);
    texts.push(vec![9999]);
    let (clusters, labels) = cluster(&texts, 1200, Count::Exactly(24));
    assert_eq!(labels[1800], None);
    let is_right = |paper: &usize| labels[*paper] == labels[paper % 24];
    assert!((1200..1800).filter(is_right).count() >= 590);
    let areas =
        Vec::from_iter((0..24).map(|theme| clusters.areas[labels[theme].unwrap() as usize]));
    assert!(agree(
        &areas,
        &Vec::from_iter((0..24).map(|theme| theme / 6))
    ));
}

#[test]
fn clusters_that_chance_made_are_unstable() {
    let texts = texts(&[0; 400], |theme| theme, 2);
    let (clusters, _) = cluster(&texts, 400, Count::Exactly(8));
    assert!(clusters.stability.iter().sum::<f64>() / 8.0 < 0.5);
}

#[test]
fn any_count_up_to_the_papers_is_met_on_any_corpus() {
    let alike = vec![vec![0, 1, 2]; 25];
    let apart = Vec::from_iter((0..25).map(|word| vec![word]));
    for texts in [
        &alike,
        &apart,
        &texts(&of_sizes(&[20, 5]), |theme| theme, 3),
    ] {
        for count in 1..=25 {
            let (_, labels) = cluster(texts, 25, Count::Exactly(count));
            assert_eq!(
                BTreeSet::from_iter(labels.iter().map(|it| it.unwrap())).len(),
                count
            );
        }
    }
    for (texts, are_found) in [(&alike[..], true), (&apart, false), (&alike[..2], false)] {
        let (clusters, labels) = cluster(texts, texts.len(), NATURAL);
        assert_eq!((clusters.count, clusters.are_found), (1, are_found));
        assert!(labels.iter().all(|&label| label == Some(0)));
    }
}

#[test]
fn a_large_corpus_is_sampled_evenly_and_a_small_one_taken_whole() {
    let drawn = |records: u64, among: std::ops::Range<u64>| {
        let sample = Sample::new(records, [].into_iter());
        among.filter(|&number| sample.draws(number)).count()
    };
    assert_eq!(drawn(16_000, 0..16_000), 16_000);
    for quarter in 0..4 {
        assert!((3800..4200).contains(&drawn(400_000, quarter * 100_000..(quarter + 1) * 100_000)));
    }
}

#[test]
fn a_theme_with_half_of_a_large_corpus_stays_whole() {
    let truth = of_sizes(&[1000, 200, 200, 200, 200, 200]);
    let (_, labels) = cluster(&texts(&truth, |theme| theme, 1), truth.len(), NATURAL);
    assert!(agree(&truth, &labels));
}
