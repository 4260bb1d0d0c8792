use std::sync::Arc;

use redian_lda::{Inferencer, InstructionSet, TopicModel};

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
        let model = Arc::new(Fit::new(&corpus, WORDS, &for_sweeps(topics, 30), 200).finish());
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
