use std::sync::Arc;

use redian_lda::{Inferencer, InstructionSet, Settings, TopicCounts, TopicModel};

use crate::planted::{self, plant};
use crate::support::{Fit, for_sweeps, ragged_corpus};

const WORDS: usize = 300;

/// The estimator as it is defined: token by token, in double precision, normalised at each step.
fn expected_counts(model: &TopicModel, document: &[u32]) -> Vec<f64> {
    let phi: Vec<Vec<f64>> = (0..model.topics())
        .map(|topic| model.word_probabilities(topic))
        .collect();
    let mut theta = vec![1.0 / phi.len() as f64; phi.len()];
    let mut counts = Vec::new();
    for _ in 0..50 {
        counts = vec![0.0; phi.len()];
        for &word in document {
            let joint: Vec<f64> = phi
                .iter()
                .zip(&theta)
                .map(|(phi, theta)| phi[word as usize] * theta)
                .collect();
            let total: f64 = joint.iter().sum();
            counts
                .iter_mut()
                .zip(joint)
                .for_each(|(count, joint)| *count += joint / total);
        }
        let total = document.len() as f64 + model.alpha().iter().sum::<f64>();
        theta = counts
            .iter()
            .zip(model.alpha())
            .map(|(count, alpha)| (count + alpha) / total)
            .collect();
    }
    counts
}

#[test]
fn inference_is_the_fixed_point_with_the_same_bits_on_every_instruction_set() {
    let corpus = ragged_corpus(1, 200, WORDS);
    for topics in [2, 20, 100, 300] {
        let mut model = Fit::new(&corpus, WORDS, &for_sweeps(topics, 30), 200).finish();
        model.set_stops_early(false);
        let model = Arc::new(model);
        let sets = InstructionSet::available().into_iter();
        let inferencers: Vec<_> = sets
            .map(|set| Inferencer::new(model.clone(), set))
            .collect();
        for document in &corpus[4..14] {
            let counts = inferencers[0].infer(document);
            let reversed: Vec<u32> = document.iter().rev().copied().collect();
            assert!(
                inferencers
                    .iter()
                    .all(|inferencer| inferencer.infer(&reversed) == counts)
            );
            for (topic, expected) in expected_counts(&model, document).into_iter().enumerate() {
                match counts
                    .0
                    .iter()
                    .find(|&&(other, _)| usize::from(other) == topic)
                {
                    Some(&(_, count)) => {
                        assert!(count >= 0.1 && (f64::from(count) - expected).abs() < 1e-3)
                    }
                    None => assert!(
                        expected < 0.101,
                        "topic {topic} of {topics} lost {expected} tokens"
                    ),
                }
            }
            assert!((model.topic_weights(&counts).iter().sum::<f64>() - 1.0).abs() < 1e-12);
        }
        assert!(inferencers[0].infer(&[WORDS as u32]).0.is_empty());
    }
}

#[test]
fn stopping_early_comes_close_with_the_same_bits_on_every_instruction_set() {
    let (_, corpus) = plant(1, &[0.05; 30], 0.02, 1000);
    for (topics, alpha) in [
        (2, None),
        (20, None),
        (100, None),
        (100, Some(0.1)),
        (300, None),
        (300, Some(0.1)),
    ] {
        let settings = Settings {
            alpha,
            learn_alpha: alpha.is_none(),
            ..for_sweeps(topics, 30)
        };
        let model = Arc::new(Fit::new(&corpus, planted::WORDS, &settings, 1000).finish());
        assert!(model.stops_early());
        let sets = InstructionSet::available().into_iter();
        let inferencers = Vec::from_iter(sets.map(|set| Inferencer::new(model.clone(), set)));
        for (whole, length) in corpus.iter().zip([1, 2, 5, 17, 33, 60, 60, 60]) {
            let document = &whole[..length];
            let counts = inferencers[0].infer(document);
            assert!(
                inferencers
                    .iter()
                    .all(|other| other.infer(document) == counts)
            );
            let exact = (0..)
                .zip(expected_counts(&model, document))
                .filter(|cell| cell.1 >= 0.1);
            let exact = TopicCounts(exact.map(|(topic, count)| (topic, count as f32)).collect());
            let weights = model
                .topic_weights(&counts)
                .into_iter()
                .zip(model.topic_weights(&exact));
            let moved: f64 = weights
                .map(|(found, exact)| (found - exact).abs() / 2.0)
                .sum();
            assert!(moved < 0.05, "K = {topics}, {length} tokens: {moved}");
        }
    }
}

#[test]
fn top_words_are_the_most_probable() {
    let model = Fit::new(
        &ragged_corpus(2, 200, WORDS),
        WORDS,
        &for_sweeps(4, 10),
        200,
    )
    .finish();
    for (topic, top) in model.top_words(10).into_iter().enumerate() {
        let phi = model.word_probabilities(topic);
        let mut words: Vec<u32> = (0..WORDS as u32).collect();
        words.sort_by(|&a, &b| phi[b as usize].total_cmp(&phi[a as usize]));
        assert_eq!(top, words[..10]);
    }
}
