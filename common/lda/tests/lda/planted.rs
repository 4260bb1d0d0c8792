//! Corpora drawn from a known model, which training must find again.

use rand::distr::weighted::WeightedIndex;
use rand::prelude::*;
use rand_distr::Gamma;
use rand_pcg::Pcg64;
use redian_lda::{Settings, TopicModel};

use crate::support::{Corpus, Fit};

pub const WORDS: usize = 1000;

pub fn dirichlet(random: &mut Pcg64, priors: &[f64]) -> Vec<f64> {
    priors
        .iter()
        .map(|&prior| Gamma::new(prior, 1.0).unwrap().sample(random) + 1e-200)
        .collect()
}

/// The topics' word weights, and documents of 60 tokens.
pub fn plant(seed: u64, alpha: &[f64], beta: f64, documents: usize) -> (Vec<Vec<f64>>, Corpus) {
    let mut random = Pcg64::seed_from_u64(seed);
    let phi: Vec<_> = alpha
        .iter()
        .map(|_| dirichlet(&mut random, &[beta; WORDS]))
        .collect();
    let words: Vec<_> = phi
        .iter()
        .map(|weights| WeightedIndex::new(weights).unwrap())
        .collect();
    let document = |_| {
        let topics = WeightedIndex::new(dirichlet(&mut random, alpha)).unwrap();
        (0..60)
            .map(|_| words[topics.sample(&mut random)].sample(&mut random) as u32)
            .collect()
    };
    let corpus = (0..documents).map(document).collect();
    (phi, corpus)
}

/// For each planted topic, the nearest trained one and its cosine.
pub fn matches(planted: &[Vec<f64>], model: &TopicModel) -> Vec<(usize, f64)> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let trained: Vec<_> = (0..model.topics())
        .map(|topic| model.word_probabilities(topic))
        .collect();
    let nearest = |truth: &Vec<f64>| {
        let cosines = trained
            .iter()
            .map(|phi| dot(truth, phi) / (dot(truth, truth) * dot(phi, phi)).sqrt());
        cosines
            .enumerate()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap()
    };
    planted.iter().map(nearest).collect()
}

#[test]
fn planted_topics_are_recovered_at_the_true_k_and_at_twice_it() {
    for topics in [8, 16] {
        let recovered = (1..=10).filter(|&seed| {
            let (phi, corpus) = plant(seed, &[0.1; 8], 0.05, 800);
            let model = Fit::new(
                &corpus,
                WORDS,
                &Settings {
                    seed,
                    ..Settings::new(topics)
                },
                800,
            )
            .finish();
            matches(&phi, &model)
                .iter()
                .all(|&(_, cosine)| cosine > 0.95)
        });
        let recovered = recovered.count();
        assert!(
            recovered >= 9,
            "all eight topics were found on {recovered} seeds of 10 at K = {topics}"
        );
    }
}

#[test]
fn the_sparse_kernel_recovers_hundreds_of_planted_topics() {
    let (phi, corpus) = plant(1, &[0.005; 260], 0.01, 5000);
    let model = Fit::new(&corpus, WORDS, &Settings::new(300), 5000).finish();
    let found = matches(&phi, &model)
        .iter()
        .filter(|&&(_, cosine)| cosine > 0.9)
        .count();
    assert!(found >= 234, "{found} of 260 topics were found");
}

/// At the true K, Gibbs sampling may split the largest topic and merge two small ones; then there is no α to compare.
#[test]
fn planted_alpha_is_learned_wherever_the_topics_are_found() {
    let alpha = [0.1, 0.15, 0.2, 0.3, 0.4];
    let mut compared = 0;
    for seed in 1..=4 {
        let (phi, corpus) = plant(seed, &alpha, 0.05, 3000);
        let settings = Settings {
            seed,
            sweeps: Some(300),
            ..Settings::new(5)
        };
        let model = Fit::new(&corpus, WORDS, &settings, 3000).finish();
        let found = matches(&phi, &model);
        if found.iter().all(|&(_, cosine)| cosine > 0.95) {
            for (planted, (topic, _)) in alpha.iter().zip(found) {
                assert!(
                    (model.alpha()[topic] / planted - 1.0).abs() < 0.15,
                    "{:?}",
                    model.alpha()
                );
            }
            compared += 1;
        }
    }
    assert!(
        compared >= 2,
        "the topics were found on {compared} seeds of 4"
    );
}

#[test]
fn the_learned_beta_is_the_likeliest_for_the_counts() {
    let (_, corpus) = plant(1, &[0.1; 8], 0.05, 800);
    let settings = Settings {
        learn_beta: true,
        sweeps: Some(100),
        ..Settings::new(8)
    };
    let model = Fit::new(&corpus, WORDS, &settings, 800).finish();
    // The Dirichlet-multinomial likelihood, by rising factorials.
    let rising = |from: f64, count: u64| (0..count).map(|n| (from + n as f64).ln()).sum::<f64>();
    let likelihood = |beta: f64| {
        let cells = (0..WORDS).flat_map(|word| model.table().row(word));
        let totals = model.table().topic_totals().into_iter();
        cells
            .map(|(_, count)| rising(beta, count.into()))
            .sum::<f64>()
            - totals
                .map(|total| rising(WORDS as f64 * beta, total))
                .sum::<f64>()
    };
    for factor in [0.98, 1.02] {
        assert!(
            likelihood(model.beta()) > likelihood(model.beta() * factor),
            "β = {}",
            model.beta()
        );
    }
}

#[test]
fn training_stops_by_itself_and_fixed_priors_stay() {
    let (_, corpus) = plant(1, &[0.1; 8], 0.05, 300);
    let settings = Settings {
        alpha: Some(0.3),
        learn_alpha: false,
        ..Settings::new(8)
    };
    let mut fit = Fit::new(&corpus, WORDS, &settings, 300);
    let model = fit.finish();
    assert!(fit.trainer.sweeps_done() < fit.trainer.sweep_limit());
    assert_eq!((model.alpha(), model.beta()), (&[0.3; 8][..], 0.01));
}
