//! Heat, stages and periods.

use redian_hotspots::{Periods, RankBy, Ranking, Stage};

use crate::example::{COUNTS, fitted, order, rank, rank_rows, rows, topic, weights};

/// A year, and a paper's counts by topic.
type Paper = (Option<i32>, [f32; 4]);

/// A paper on one theme. Topic 0 is in every paper.
fn paper(year: i32, theme: usize) -> Paper {
    let mut counts = [30.0, 0.0, 0.0, 0.0];
    counts[theme] = 50.0;
    (Some(year), counts)
}

/// `size` papers a year up to 2024, of which `percent` gives topic 1's part. Topics 2 and 3 share
/// the rest.
fn papers(size: usize, percents: &[usize]) -> Vec<Paper> {
    let years = (2025 - percents.len() as i32..).zip(percents);
    let of_year = |(year, percent): (i32, &usize)| {
        let own = size * percent / 100;
        (0..size).map(move |place| paper(year, if place < own { 1 } else { 2 + place % 2 }))
    };
    years.flat_map(of_year).collect()
}

fn counts(papers: &[Paper]) -> Vec<[f32; 4]> {
    papers.iter().map(|paper| paper.1).collect()
}

fn ranked(papers: &[Paper]) -> Ranking {
    let mut rows = rows(&counts(papers));
    for (row, paper) in rows.iter_mut().zip(papers) {
        row.year = paper.0;
    }
    rank_rows(&fitted(COUNTS), &rows)
}

fn stage(papers: &[Paper]) -> Stage {
    topic(&ranked(papers), 1).stage.unwrap()
}

#[test]
fn heat_follows_the_formula() {
    let papers = papers(100, &[5, 10, 10, 20, 30, 45]);
    let mut ranking = ranked(&papers);
    let recency = |paper: &Paper| 0.5f64.powf(f64::from(2024 - paper.0.unwrap()) / 2.0);
    let heats = [0, 1, 2, 3].map(|number| {
        let (theta, hotspot) = (weights(&counts(&papers), number), topic(&ranking, number));
        let weighted = papers
            .iter()
            .zip(theta)
            .map(|(paper, theta)| recency(paper) * theta);
        let recent = weighted.sum::<f64>() / papers.iter().map(recency).sum::<f64>();
        assert!((hotspot.recent_share - recent).abs() < 1e-12);
        recent * recent / hotspot.share * hotspot.jsd
    });
    for hotspot in &ranking.hotspots {
        assert!((hotspot.heat - heats[hotspot.topic] / heats[1]).abs() < 1e-12);
    }
    let (hottest, background) = (topic(&ranking, 1), topic(&ranking, 0));
    assert_eq!((hottest.heat_rank, background.heat_rank), (Some(1), None));
    assert_eq!(
        (hottest.yearly_heat_ranks[0], hottest.yearly_heat_ranks[5]),
        (Some(3), Some(1))
    );
    ranking.sort(RankBy::Heat);
    assert!(ranking.hotspots.is_sorted_by(|a, b| a.heat >= b.heat));
}

#[test]
fn without_two_years_heat_is_share_times_divergence() {
    let dated = papers(60, &[20]);
    for ranking in [rank(&counts(&dated)), ranked(&dated)] {
        let products = ranking.hotspots.iter().map(|of| of.share * of.jsd);
        let most = products.clone().fold(0.0, f64::max);
        for (hotspot, product) in ranking.hotspots.iter().zip(products) {
            assert!((hotspot.heat - product / most).abs() < 1e-12);
            assert_eq!(hotspot.stage, None);
        }
    }
}

#[test]
fn a_few_late_stray_or_undated_papers_decide_neither_heat_nor_stage() {
    let clean = papers(100, &[10; 8]);
    let expected = topic(&ranked(&clean), 1).clone();
    for year in [Some(2025), Some(2036), Some(2090), None] {
        let added = vec![(year, paper(0, 1).1); 3];
        let ranking = ranked(&[clean.clone(), added].concat());
        let found = topic(&ranking, 1);
        assert_eq!(
            (found.heat_rank, found.stage),
            (Some(3), Some(Stage::Steady))
        );
        assert!(found.heat < 1.2 * expected.heat, "{year:?}");
    }
}

#[test]
fn two_new_papers_do_not_make_a_small_theme_hot() {
    // Topic 1 has seven papers. By the plain formula, its two of 2024 lift it above topic 2.
    let mut papers = vec![paper(2010, 1); 5];
    for year in 2010..=2024 {
        papers.push(paper(year, 2));
        papers.extend([paper(year, 3); 20]);
    }
    papers.extend([paper(2024, 1); 2]);
    papers.retain(|other| *other != paper(2024, 2));
    let ranking = ranked(&papers);
    let (small, steady) = (topic(&ranking, 1), topic(&ranking, 2));
    let plain = |of: &redian_hotspots::Hotspot| of.recent_share.powi(2) / of.share * of.jsd;
    assert!(plain(small) > plain(steady) && !small.tiny);
    assert!(small.heat < steady.heat);
}

#[test]
fn planted_curves_get_their_stages() {
    let cases: [(usize, &[usize], Stage); 12] = [
        (100, &[0, 0, 0, 0, 1, 1, 4, 10, 20, 35], Stage::Emerging),
        (
            200,
            &[15, 15, 15, 15, 15, 20, 25, 30, 35, 40],
            Stage::Rising,
        ),
        // Five years of so few papers cannot prove this rise, but ten can.
        (
            50,
            &[8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30],
            Stage::Rising,
        ),
        (
            100,
            &[20, 21, 19, 20, 22, 19, 20, 21, 20, 20],
            Stage::Steady,
        ),
        // Significant, but too small to see.
        (4000, &[50, 51, 52, 53, 54], Stage::Steady),
        (4000, &[60, 50, 40, 30, 20, 21, 22, 23, 25], Stage::Steady),
        // It rose long ago.
        (100, &[2, 10, 20, 30, 40, 40, 40, 40, 40, 40], Stage::Steady),
        (60, &[5, 10, 20, 35, 45, 35, 20, 10, 5, 5], Stage::Peaked),
        // The line through these five years still rises.
        (300, &[2, 2, 2, 2, 2, 5, 20, 45, 40, 22], Stage::Peaked),
        (
            200,
            &[45, 45, 45, 45, 45, 40, 32, 25, 18, 10],
            Stage::Falling,
        ),
        // One lower year is no peak yet.
        (1000, &[5, 10, 20, 30, 40, 26], Stage::Steady),
        // It fell, and is coming back.
        (1000, &[50, 50, 50, 50, 10, 12, 25, 38], Stage::Steady),
    ];
    for (size, percents, expected) in cases {
        assert_eq!(stage(&papers(size, percents)), expected, "{percents:?}");
    }
}

#[test]
fn thin_early_years_decide_no_stage() {
    let body = papers(200, &[45, 38, 30, 22, 15]);
    assert_eq!(stage(&body), Stage::Falling);
    // These would be the rise before a peak.
    let early = (2010..2020).flat_map(|year| [paper(year, 2); 8]);
    assert_eq!(stage(&Vec::from_iter(early.chain(body))), Stage::Falling);
}

#[test]
fn a_stage_agrees_with_the_curve_and_chance_seldom_gives_one() {
    let mut state = 7u64;
    let mut below = |bound: usize| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let (mut by_chance, mut seen) = (0, Vec::new());
    for _ in 0..60 {
        let random = Vec::from_iter((0..400).map(|number| paper(2015 + number / 40, 1 + below(3))));
        let is_moving = |of: &redian_hotspots::Hotspot| of.stage != Some(Stage::Steady);
        by_chance += usize::from(ranked(&random).hotspots.iter().any(is_moving));

        let mut percent = 30;
        let walk = [(); 9].map(|()| {
            percent = (percent + below(25)).clamp(13, 90) - 12;
            percent
        });
        let (found, recent) = (stage(&papers(200, &walk)), &walk[4..]);
        let agrees = match found {
            Stage::Emerging | Stage::Rising => {
                recent[4] > recent[0] && recent[4] > recent[1].min(recent[2])
            }
            Stage::Falling => recent[4] < recent[0],
            Stage::Peaked => walk[1..8]
                .iter()
                .any(|&peak| peak > walk[0] && peak > walk[8]),
            _ => true,
        };
        assert!(agrees, "{found} for {walk:?}");
        seen.push(found);
    }
    assert!(by_chance <= 6, "{by_chance}");
    assert!(
        [Stage::Rising, Stage::Falling, Stage::Peaked]
            .iter()
            .all(|stage| seen.contains(stage))
    );
}

#[test]
fn a_topic_with_no_words_is_never_first() {
    let mut counts = COUNTS;
    counts[3] = [0; 5];
    let mut documents = vec![[4.0, 0.0, 0.0, 9.0]; 6];
    documents.extend([[4.0, 5.0, 1.0, 0.0], [4.0, 1.0, 5.0, 0.0]]);
    let mut ranking = rank_rows(&fitted(counts), &rows(&documents));
    assert!(!topic(&ranking, 3).tiny && topic(&ranking, 1).tiny);
    assert_eq!(topic(&ranking, 3).heat_rank, Some(3));
    for by in [RankBy::Distinct, RankBy::Share, RankBy::Heat] {
        ranking.sort(by);
        assert_ne!(order(&ranking)[0], 3);
    }
}

#[test]
fn a_period_is_its_documents_together() {
    let mut papers = papers(50, &[10, 20, 30, 40, 50, 60, 70]);
    papers.drain(120..140);
    let mut ranking = ranked(&papers);
    ranking.divide(&Periods::Length(3));
    let spans = Vec::from_iter(
        ranking
            .periods
            .iter()
            .map(|of| (of.start, of.end, of.documents)),
    );
    assert_eq!(
        spans,
        [(2018, 2018, 50), (2019, 2021, 130), (2022, 2024, 150)]
    );
    let (within, found) = (&papers[50..180], &topic(&ranking, 1).periods);
    let share = weights(&counts(within), 1).iter().sum::<f64>() / 130.0;
    assert!((found[1].share - share).abs() < 1e-12);
    assert_eq!(found[1].documents, 10 + 15 + 20);
    assert_eq!((found[0].heat_rank, found[2].heat_rank), (Some(3), Some(1)));
    ranking.divide(&Periods::Starts(vec![2030]));
    assert!(ranking.periods.is_empty() && topic(&ranking, 1).periods.is_empty());
}
