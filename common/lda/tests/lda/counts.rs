//! Tables and deltas: that they match the assignments, survive the wire, and are refused when they are wrong.

use std::collections::BTreeMap;

use rand::prelude::*;
use rand_pcg::Pcg64;
use redian_lda::{Chain, Delta, Error, Plan, Sampler, Table, Trainer};

use crate::support::{EVERY_KERNEL, Fit, fastest, for_sweeps, ragged_corpus};

const WORDS: usize = 600;

#[test]
fn the_table_equals_a_recount_of_the_assignments() {
    for topics in EVERY_KERNEL {
        let mut fit = Fit::new(
            &ragged_corpus(topics as u64, 120, WORDS),
            WORDS,
            &for_sweeps(topics, 6),
            5,
        );
        while fit.sweep() {
            let mut recount = BTreeMap::new();
            for (shard, chain) in fit.shards.iter().zip(&fit.chains) {
                let words = (0..shard.len()).flat_map(|index| shard.get(index));
                for (&word, topic) in words.zip(chain.assignments()) {
                    *recount
                        .entry((word as usize, usize::from(topic)))
                        .or_insert(0) += 1;
                }
            }
            let model = fit.trainer.model();
            let cells = (0..WORDS).flat_map(|word| {
                model
                    .table()
                    .row(word)
                    .map(move |(topic, n)| ((word, topic), n))
            });
            assert_eq!(
                cells.collect::<Vec<_>>(),
                recount.into_iter().collect::<Vec<_>>(),
                "K = {topics}"
            );
        }
    }
}

#[test]
fn thousands_of_one_word_s_tokens_may_move_in_a_sweep() {
    let settings = for_sweeps(2, 1);
    let shard = Fit::new(&vec![vec![0]; 5000], 1, &settings, 5000)
        .shards
        .remove(0);
    // With one word the topics are alike, so about half leave the first.
    let mut chain = Chain::resume(shard, &settings, vec![0; 5000]).unwrap();
    let mut trainer = Trainer::new(settings, Table::count(&[&chain], 1, 2));
    let delta = Sampler::new(fastest())
        .sweep(&trainer.plan().unwrap(), &mut [&mut chain])
        .unwrap();
    trainer.merge(&[delta]).unwrap();
    let moved = chain
        .assignments()
        .iter()
        .filter(|&&topic| topic == 1)
        .count() as u64;
    assert!(moved > 2000);
    assert_eq!(
        trainer.model().table().topic_totals(),
        [5000 - moved, moved]
    );
}

#[test]
fn plans_deltas_and_tables_survive_the_wire() {
    let mut fit = Fit::new(
        &ragged_corpus(1, 60, WORDS),
        WORDS,
        &for_sweeps(300, 21),
        60,
    );
    while let Some(plan) = fit.trainer.plan() {
        assert_eq!(Plan::from_bytes(&plan.to_bytes()).unwrap(), *plan);
        let deltas = fit.sample().unwrap();
        assert_eq!(Delta::from_bytes(&deltas[0].to_bytes()).unwrap(), deltas[0]);
        fit.trainer.merge(&deltas).unwrap();
    }
    let model = fit.trainer.model();
    assert_eq!(
        &Table::from_bytes(&model.table().to_bytes()).unwrap(),
        model.table()
    );
}

#[test]
fn damaged_bytes_are_refused_or_harmless() {
    let mut random = Pcg64::seed_from_u64(2);
    for topics in [5, 300] {
        let mut fit = Fit::new(&ragged_corpus(2, 3, 40), 40, &for_sweeps(topics, 30), 3);
        (1..20).for_each(|_| assert!(fit.sweep()));
        let plan = fit.trainer.plan().unwrap().to_bytes();
        let delta = fit.sample().unwrap()[0].to_bytes();
        assert!((0..plan.len()).all(|cut| Plan::from_bytes(&plan[..cut]).is_err()));
        assert!((0..delta.len()).all(|cut| Delta::from_bytes(&delta[..cut]).is_err()));
        let mut damage = |bytes: &[u8]| {
            let mut bytes = bytes.to_vec();
            *bytes.choose_mut(&mut random).unwrap() = random.random();
            bytes
        };
        for _ in 0..500 {
            if let Ok(plan) = Plan::from_bytes(&damage(&plan)) {
                let _ = Sampler::new(fastest()).sweep(&plan, &mut [&mut fit.chains[0]]);
            }
            let mut trainer = fit.trainer.clone();
            if Delta::from_bytes(&damage(&delta))
                .and_then(|delta| trainer.merge(&[delta]))
                .is_ok()
            {
                let tokens: u64 = trainer.model().table().topic_totals().iter().sum();
                assert_eq!(tokens, fit.shards[0].tokens());
            }
        }
    }
}

#[test]
fn a_wrong_delta_is_refused_and_changes_nothing() {
    let mut fit = Fit::new(&vec![vec![0, 0, 0]], 1, &for_sweeps(2, 1), 1);
    let before = fit.trainer.model();
    // One word and two topics; a block of five bytes whose row has two cells; the tokens; three draws;
    // one document; no histograms; no joining documents.
    let zigzag = |change: i8| ((change << 1) ^ (change >> 7)) as u8;
    let delta = |a, b, tokens| {
        Delta::from_bytes(&[1, 2, 5, 2, 0, zigzag(a), 0, zigzag(b), tokens, 3, 1, 0, 0]).unwrap()
    };
    let cases = [
        (vec![delta(1, 1, 3)], "a word's changes do not sum to zero"),
        (vec![delta(4, -4, 3)], "a count would be negative"),
        (
            vec![delta(0, 0, 2)],
            "the deltas do not cover every token once",
        ),
        (
            vec![delta(0, 0, 3), delta(0, 0, 3)],
            "the deltas do not cover every token once",
        ),
    ];
    for (deltas, reason) in cases {
        assert_eq!(fit.trainer.merge(&deltas), Err(Error::Invalid(reason)));
        assert_eq!(
            (fit.trainer.sweeps_done(), &fit.trainer.model()),
            (0, &before)
        );
    }
    assert_eq!(fit.trainer.merge(&[delta(0, 0, 3)]), Ok(()));
}

#[test]
fn assignments_that_do_not_fit_the_shard_are_refused() {
    let settings = for_sweeps(2, 1);
    let shard = Fit::new(&vec![vec![0, 1]], 2, &settings, 1)
        .shards
        .remove(0);
    assert!(Chain::resume(shard.clone(), &settings, vec![0, 1]).is_ok());
    assert!(Chain::resume(shard.clone(), &settings, vec![0]).is_err());
    assert!(Chain::resume(shard, &settings, vec![0, 2]).is_err());
}
