//! Fits of a corpus so large that the warm-up starts on a sample.

use redian_lda::{Chain, Delta, InstructionSet, Plan, Sampler, Settings, Table, Trainer};

use crate::planted::{WORDS, matches, plant};
use crate::support::{Corpus, Fit, for_sweeps};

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
