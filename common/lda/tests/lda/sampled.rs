//! Fits of a corpus so large that the warm-up starts on a sample.

use std::sync::Arc;

use redian_lda::{
    Chain, Delta, Documents, InstructionSet, Plan, Sampler, Settings, Table, Trainer,
};

use crate::planted::{WORDS, matches, plant};
use crate::support::{Corpus, Fit, fastest, for_sweeps};

const TOPICS: usize = 12;

/// Enough for a quarter to be a sample. Documents repeat, since drawing them is slow unoptimised.
fn large_corpus() -> (Vec<Vec<f64>>, Corpus) {
    let (phi, corpus) = plant(1, &[0.1; 8], 0.05, 2999);
    (phi, corpus.into_iter().cycle().take(28_000).collect())
}

fn recount(fit: &Fit) -> Table {
    Table::count(&Vec::from_iter(&fit.chains), WORDS, TOPICS)
}

#[test]
fn the_sample_grows_to_the_whole_and_the_planted_topics_are_found() {
    let (phi, corpus) = large_corpus();
    let mut fit = Fit::new(&corpus, WORDS, &for_sweeps(TOPICS, 40), corpus.len());
    let start = fit.chains[0].assignments();
    let mut touched = Vec::new();
    while fit.sweep() {
        let now = fit.chains[0].assignments();
        let changed = now.chunks(60).zip(start.chunks(60)).filter(|(a, b)| a != b);
        touched.push((100.0 * changed.count() as f64 / corpus.len() as f64).round());
        assert!(fit.trainer.model().table() == &recount(&fit));
    }
    touched.dedup();
    assert_eq!(touched, [25.0, 50.0, 100.0]);
    for (_, cosine) in matches(&phi, &fit.trainer.model()) {
        assert!(cosine > 0.95, "{cosine}");
    }
}

#[test]
fn it_ends_the_same_when_spread_sent_as_bytes_and_resumed_after_every_sweep() {
    let settings = Settings {
        learn_beta: true,
        ..for_sweeps(TOPICS, 30)
    };
    let corpus = large_corpus().1;
    let expected = Fit::new(&corpus, WORDS, &settings, corpus.len()).finish();
    let mut fit = Fit::new(&corpus, WORDS, &settings, 9001);
    let sets = InstructionSet::available();
    while let Some(plan) = fit.trainer.plan() {
        let plan = Plan::from_bytes(&plan.to_bytes()).unwrap();
        let sweep = |(chain, &set): (&mut Chain, _)| {
            let delta = Sampler::new(set).sweep(&plan, &mut [chain]).unwrap();
            Delta::from_bytes(&delta.to_bytes()).unwrap()
        };
        let deltas = Vec::from_iter(fit.chains.iter_mut().zip(sets.iter().cycle()).map(sweep));
        assert!(deltas.iter().all(|delta| fit.trainer.check(delta).is_ok()));
        assert!(fit.trainer.merge(&deltas[1..]).is_err());
        fit.trainer.merge(&deltas).unwrap();
        fit.trainer =
            Trainer::resume(settings.clone(), fit.trainer.state(), recount(&fit)).unwrap();
    }
    assert!(fit.trainer.model() == expected);
}

#[test]
fn a_tiny_cluster_outside_the_sample_of_a_fit_from_clusters_keeps_its_topic() {
    const DOCUMENTS: usize = 140_000;
    let settings = Settings {
        alpha: Some(1.0 / TOPICS as f64),
        learn_alpha: false,
        ..for_sweeps(TOPICS, 25)
    };
    // Half of the documents are drawn at first, and none of the tiny cluster's.
    let (drawn, tiny) = (2, [1, 3, 6, 8, 11]);
    // A document is half common words, and half the ten words of its cluster.
    let (_, common) = plant(1, &[1.0], 0.5, 499);
    let own_words = |cluster: u16| (0..10).map(move |word| 1000 + 10 * u32::from(cluster) + word);
    let own = Vec::from_iter((0..12).map(|cluster| Vec::from_iter(own_words(cluster)).repeat(3)));
    let (mut documents, mut clusters) = (Documents::new(0), Vec::new());
    for number in 0..DOCUMENTS {
        let cluster = if tiny.contains(&number) {
            11
        } else {
            1 + number % 10
        };
        documents.push(&[&common[number % 499][..30], &own[cluster]].concat());
        clusters.push(cluster as u16);
    }
    let mut chain = Chain::start_in_clusters(Arc::new(documents), &settings, clusters).unwrap();
    let count = |chain: &Chain| Table::count(&[chain], WORDS + 120, TOPICS);
    let mut trainer = Trainer::in_clusters(settings, count(&chain), DOCUMENTS as u64);
    let (start, mut sampler) = (chain.assignments(), Sampler::new(fastest()));
    while let Some(plan) = trainer.plan() {
        let delta = sampler.sweep(&plan, &mut [&mut chain]).unwrap();
        trainer.merge(&[delta]).unwrap();
        if plan.sweep() == 10 {
            let now = chain.assignments();
            let has_moved = |number: usize| now[60 * number..][..60] != start[60 * number..][..60];
            assert!(has_moved(drawn) && !tiny.into_iter().any(has_moved));
        }
    }
    let model = trainer.model();
    assert!(model.table() == &count(&chain));
    for cluster in 1..=11 {
        let cells = || own_words(cluster).flat_map(|word| model.table().row(word as usize));
        let all: u32 = cells().map(|cell| cell.1).sum();
        let in_own = cells().filter(|cell| cell.0 == usize::from(cluster));
        let in_own: u32 = in_own.map(|cell| cell.1).sum();
        assert!(10 * in_own > 9 * all, "{cluster}: {in_own} of {all}");
    }
}
