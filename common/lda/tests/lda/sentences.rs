//! Sentence LDA: whole fits, segments, inference and held-out scores.

use std::sync::Arc;

use rand::distr::weighted::WeightedIndex;
use rand::prelude::*;
use rand_pcg::Pcg64;
use redian_lda::{
    Chain, Documents, HeldOutScorer, InstructionSet, ModelKind, Sampler, SentenceInferencer,
    Settings, Split, Table, TopicModel,
};

use crate::planted::{WORDS, dirichlet, matches};
use crate::support::{Fit, fastest, for_sweeps, ragged_corpus};

type Text = Vec<Vec<u32>>;

fn shards(kind: ModelKind, texts: &[Text], size: usize) -> Vec<Arc<Documents>> {
    let shard = |(index, texts): (usize, &[Text])| {
        let mut documents = Documents::of_kind(kind, (index * size) as u64);
        (texts.iter()).for_each(|text| documents.push_sentences(text.iter().map(Vec::as_slice)));
        Arc::new(documents)
    };
    texts.chunks(size).enumerate().map(shard).collect()
}

fn fit(texts: &[Text], settings: &Settings, shard_size: usize) -> Fit {
    Fit::of_shards(
        shards(ModelKind::Sentence, texts, shard_size),
        WORDS,
        settings,
    )
}

struct Planted {
    phi: Vec<Vec<f64>>,
    texts: Vec<Text>,
    /// Of each text's sentences.
    topics: Vec<Vec<usize>>,
}

fn plant(seed: u64, alpha: &[f64], documents: usize, sentences: usize) -> Planted {
    let mut random = Pcg64::seed_from_u64(seed);
    let phi = Vec::from_iter(alpha.iter().map(|_| dirichlet(&mut random, &[0.02; WORDS])));
    let words = Vec::from_iter(
        phi.iter()
            .map(|weights| WeightedIndex::new(weights).unwrap()),
    );
    let document = |_| {
        let mixture = WeightedIndex::new(dirichlet(&mut random, alpha)).unwrap();
        let sentence = |_| {
            let (topic, length) = (mixture.sample(&mut random), random.random_range(3..12));
            let drawn = (0..length).map(|_| words[topic].sample(&mut random) as u32);
            (Vec::from_iter(drawn), topic)
        };
        (0..sentences).map(sentence).unzip()
    };
    let (texts, topics) = (0..documents).map(document).unzip();
    Planted { phi, texts, topics }
}

/// At the true K, sampling now and then merges two topics for good.
#[test]
fn planted_topics_are_recovered_from_headlines_and_from_paragraphs() {
    for (documents, sentences, topics) in [(3000, 1, 8), (3000, 1, 16), (500, 6, 8), (500, 6, 16)] {
        let recovered = (1..=10).filter(|&seed| {
            let planted = plant(seed, &[0.3; 8], documents, sentences);
            let settings = Settings {
                seed,
                ..Settings::new(topics)
            };
            let found = matches(&planted.phi, &fit(&planted.texts, &settings, 500).finish());
            found.iter().all(|&(_, cosine)| cosine > 0.95)
        });
        let recovered = recovered.count();
        assert!(
            recovered >= if topics == 8 { 7 } else { 9 },
            "{recovered} seeds of 10, at K = {topics} with {sentences} sentences"
        );
    }
}

#[test]
fn each_sentence_gets_its_planted_topic_and_alpha_counts_segments() {
    let planted = plant(1, &[0.3; 8], 1500, 6);
    let model = Arc::new(fit(&planted.texts, &Settings::new(12), 500).finish());
    // With topics to spare, a planted one may be split in two.
    let source = |topic| {
        let phi = model.word_probabilities(topic);
        let overlap = |truth: &[f64]| {
            let shared = truth.iter().zip(&phi).map(|(a, b)| (a * b).sqrt());
            shared.sum::<f64>() / truth.iter().sum::<f64>().sqrt()
        };
        (0..8).max_by(|&a, &b| overlap(&planted.phi[a]).total_cmp(&overlap(&planted.phi[b])))
    };
    let sources = Vec::from_iter((0..12).flat_map(source));
    let total: f64 = model.alpha().iter().sum();
    assert!((total / 2.4 - 1.0).abs() < 0.15, "Σα = {total}");

    let inferencer = SentenceInferencer::new(model, fastest());
    let (mut right, mut all) = (0, 0);
    for (text, topics) in planted.texts.iter().zip(&planted.topics) {
        let truth = text
            .iter()
            .zip(topics)
            .flat_map(|(words, &topic)| vec![topic; words.len()]);
        let inferred = inferencer.infer(text.iter().map(Vec::as_slice)).topics;
        assert_eq!(inferred.len(), text.concat().len());
        all += inferred.len();
        right += truth
            .zip(inferred)
            .filter(|&(truth, topic)| truth == sources[usize::from(topic)])
            .count();
    }
    assert!(right * 100 > all * 95, "{right} of {all}");
}

#[test]
fn hundreds_of_planted_topics_are_recovered() {
    let planted = plant(1, &[0.01; 260], 5000, 5);
    let model = fit(&planted.texts, &Settings::new(400), 5000).finish();
    let found = matches(&planted.phi, &model).into_iter();
    let found = found.filter(|&(_, cosine)| cosine > 0.9).count();
    assert!(found >= 234, "{found} of 260 topics were found");
}

#[test]
fn the_model_is_the_same_however_the_work_is_spread_and_its_counts_are_true() {
    let cut = |words: Vec<u32>| {
        words
            .split_inclusive(|word| word % 11 == 0)
            .map(Vec::from)
            .collect()
    };
    let texts: Vec<Text> = ragged_corpus(1, 300, WORDS).into_iter().map(cut).collect();
    let sets = InstructionSet::available();
    for topics in [2, 20, 128, 200, 700] {
        let settings = Settings {
            learn_beta: true,
            ..for_sweeps(topics, 22)
        };
        let mut whole = fit(&texts, &settings, texts.len());
        let expected = whole.finish();
        assert!(*expected.table() == Table::count(&[&whole.chains[0]], WORDS, topics));
        for (turn, (threads, shard_size, samplers)) in
            [(1, 7, 3), (2, 128, 1), (7, 50, 2)].into_iter().enumerate()
        {
            let set = sets[turn % sets.len()];
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            let model = pool.install(|| {
                let mut fit = fit(&texts, &settings, shard_size);
                fit.samplers = (0..samplers).map(|_| Sampler::new(set)).collect();
                fit.finish()
            });
            assert!(model == expected, "K = {topics}, {threads} threads, {set}");
        }
    }
}

/// Three topics over four words, with a count for every word in every topic.
fn small_model() -> (Arc<TopicModel>, [[usize; 3]; 4]) {
    let counts = [[5, 1, 2], [1, 4, 2], [2, 2, 1], [1, 1, 3]];
    let (mut words, mut topics) = (Vec::new(), Vec::new());
    for (word, row) in (0..).zip(counts) {
        for (topic, count) in (0..).zip(row) {
            words.extend(vec![word; count]);
            topics.extend(vec![topic; count]);
        }
    }
    let documents = shards(ModelKind::Lda, &[vec![words]], 1).remove(0);
    let chain = Chain::resume(documents, &Settings::new(3), topics).unwrap();
    let model = TopicModel::new(Table::count(&[&chain], 4, 3), vec![0.5, 0.9, 0.3], 0.1);
    (Arc::new(model.unwrap()), counts)
}

#[test]
fn inference_reaches_the_fixed_point_and_is_exact_for_one_sentence() {
    let (model, counts) = small_model();
    let likelihood = |words: &[u32], topic: usize| {
        let total = counts
            .iter()
            .map(|row| row[topic] as f64 + 0.1)
            .sum::<f64>();
        let chance = |(at, &word): (usize, &u32)| {
            let earlier = words[..at].iter().filter(|&&other| other == word).count();
            ((counts[word as usize][topic] + earlier) as f64 + 0.1) / (total + at as f64)
        };
        words.iter().enumerate().map(chance).product::<f64>()
    };
    let texts: [&[&[u32]]; 2] = [&[&[0, 2, 2, 3]], &[&[0, 0, 2], &[1], &[3, 1, 3]]];
    for text in texts {
        let mut probabilities = vec![[0.0; 3]; text.len()];
        for at in (0..text.len()).cycle().take(300) {
            probabilities[at] = [0.0; 3];
            let weights = [0, 1, 2].map(|k| {
                let others: f64 = probabilities.iter().map(|row| row[k]).sum();
                (others + model.alpha()[k]) * likelihood(text[at], k)
            });
            probabilities[at] = weights.map(|weight| weight / weights.iter().sum::<f64>());
        }
        for set in InstructionSet::available() {
            let found = SentenceInferencer::new(model.clone(), set).infer(text.iter().copied());
            assert_eq!(found.counts.0.len(), 3);
            for (topic, count) in found.counts.0 {
                let expected: f64 = probabilities
                    .iter()
                    .map(|row| row[usize::from(topic)])
                    .sum();
                assert!((f64::from(count) - expected).abs() < 1e-4, "{text:?}");
            }
        }
    }
}

#[test]
fn a_long_sentence_is_cut_evenly_and_an_empty_text_has_no_topic() {
    let inferencer = SentenceInferencer::new(small_model().0, fastest());
    assert_eq!(inferencer.infer([&[][..]]), Default::default());
    for (length, expected) in [
        (20, vec![20]),
        (21, vec![11, 10]),
        (41, vec![14, 14, 13]),
        (30_000, vec![20; 1500]),
    ] {
        let words = Vec::from_iter((0..length).map(|at| at * at % 7 % 4));
        let documents = shards(ModelKind::Sentence, &[vec![words.clone()]], 1).remove(0);
        let mut lengths = Vec::new();
        let counts = inferencer.infer_held(&documents, 0, |segment, _| lengths.push(segment.len()));
        assert_eq!(lengths, expected);
        let total: f32 = counts.0.iter().map(|&(_, count)| count).sum();
        assert!((total - expected.len() as f32).abs() < 0.25, "{total}");
        assert_eq!(inferencer.infer([&words[..]]).counts, counts);
    }
}

#[test]
fn assignments_that_split_a_segment_are_refused() {
    let documents = shards(ModelKind::Sentence, &[vec![vec![0, 1], vec![2]]], 1).remove(0);
    let resume =
        |topics: [u16; 3]| Chain::resume(documents.clone(), &Settings::new(2), topics.into());
    assert!(resume([1, 1, 0]).is_ok());
    assert!(resume([1, 0, 0]).is_err());
}

#[test]
fn on_text_of_its_own_kind_it_completes_the_same_tokens_better_than_lda() {
    let (planted, split) = (plant(2, &[1.0; 8], 1000, 6), Split::sample(1, 1));
    let [words, sentences] = [ModelKind::Lda, ModelKind::Sentence].map(|kind| {
        let all = shards(kind, &planted.texts, 1000).remove(0);
        let training = vec![Arc::new(split.training_part(&all))];
        let model = Fit::of_shards(training, WORDS, &Settings::new(12)).finish();
        let scores = HeldOutScorer::of_kind(kind, Arc::new(model), fastest()).score(&all, split);
        let tokens: u32 = scores.iter().map(|of| of.tokens).sum();
        let sum: f64 = scores.iter().map(|of| of.log_likelihood).sum();
        (tokens, -sum / f64::from(tokens))
    });
    assert_eq!(words.0, sentences.0);
    // Who knew every sentence's topic would lose a topic's entropy on each word.
    let entropy = |weights: &Vec<f64>| {
        let total: f64 = weights.iter().sum();
        -weights
            .iter()
            .map(|weight| weight / total * (weight / total).ln())
            .sum::<f64>()
    };
    let least = planted.phi.iter().map(entropy).sum::<f64>() / 8.0;
    assert!(
        (sentences.1 - least).abs() < 0.2 && words.1 > least + 1.0,
        "{words:?} {sentences:?} {least}"
    );
}
