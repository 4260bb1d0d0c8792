//! The kernel against the sampling formula, which is worked out here in logarithms.

use std::collections::HashMap;
use std::sync::Arc;

use super::*;
use crate::kernel::tests::{COPIES, assert_as_expected, plain_plan};
use crate::{Documents, ModelKind, Sampler, Settings};

/// Words 0 and 1 are in most topics, and 2 and 3 in so few that a large K gives them no row.
fn counts(topics: usize, segments: &[&[u32]], start: &[u16]) -> Vec<Vec<i32>> {
    let count = |word: usize, topic: usize| match word {
        0 | 1 => ((topic + word) % 3) as i32,
        _ => i32::from(topic.is_multiple_of(topics / 3 + word - 1)) * 2,
    };
    let row = |word| Vec::from_iter((0..topics).map(|topic| count(word, topic)));
    let mut counts = Vec::from_iter((0..4).map(row));
    for (words, &topic) in segments.iter().zip(start) {
        (words.iter()).for_each(|&word| counts[word as usize][usize::from(topic)] += 1);
    }
    counts
}

/// ln Π_w Π_i (n_kw + β + i) / Π_j (n_k + Vβ + j), with the segment taken out first if it `is_counted`.
fn log_likelihood(
    counts: &[Vec<i32>],
    beta: f64,
    words: &[u32],
    topic: usize,
    is_counted: bool,
) -> f64 {
    let rising =
        |from: f64, length: usize| (0..length).map(|i| (from + i as f64).ln()).sum::<f64>();
    let (mut sum, mut total) = (0.0, 0.0);
    for (word, row) in (0..).zip(counts) {
        let uses = words.iter().filter(|&&other| other == word).count();
        let rest = f64::from(row[topic]) - if is_counted { uses as f64 } else { 0.0 };
        sum += rising(rest + beta, uses);
        total += rest + beta;
    }
    sum - rising(total, words.len())
}

/// Sweeps many copies of a document of two segments, and compares the pairs of topics with their exact probabilities.
fn assert_draws(counts: &[Vec<i32>], beta: f64, segments: [&[u32]; 2], start: [u16; 2]) {
    let topics = counts[0].len();
    let alpha = Vec::from_iter((0..topics).map(|topic| (1 + topic % 4) as f64 / topics as f64));
    let conditional = |which: usize, other: u16| {
        let log_weight = |topic: usize| {
            let is_own = topic == start[which].into();
            (f64::from(topic == other.into()) + alpha[topic]).ln()
                + log_likelihood(counts, beta, segments[which], topic, is_own)
        };
        let logs = Vec::from_iter((0..topics).map(log_weight));
        let best = logs.iter().copied().fold(f64::MIN, f64::max);
        let total: f64 = logs.iter().map(|log| (log - best).exp()).sum();
        (0..)
            .zip(logs)
            .map(move |(topic, log)| (topic, (log - best).exp() / total))
    };
    let mut expected = Vec::new();
    for (first, chance) in conditional(0, start[1]) {
        let times = COPIES as f64 * chance;
        if times >= 10.0 {
            let pairs =
                conditional(1, first).map(|(second, chance)| ([first, second], times * chance));
            expected.extend(pairs.filter(|&(_, times)| times >= 10.0));
        }
    }
    assert!(expected.len() > 2, "the case leaves nothing to chance");

    let plan = plain_plan(counts, &alpha, beta);
    let mut documents = Documents::of_kind(ModelKind::Sentence, 0);
    (0..COPIES).for_each(|_| documents.push_sentences(segments));
    let documents = Arc::new(documents);
    let one = [0, 1]
        .map(|which| vec![start[which]; segments[which].len()])
        .concat();
    let mut all = InstructionSet::available().into_iter().map(|instructions| {
        let mut chain = Chain::resume(
            documents.clone(),
            &Settings::new(topics),
            one.repeat(COPIES),
        )
        .unwrap();
        Sampler::new(instructions)
            .sweep(&plan, &mut [&mut chain])
            .unwrap();
        chain.assignments
    });
    let assignments = all.next().unwrap();
    assert!(all.all(|other| other == assignments));
    let mut observed = HashMap::new();
    for document in assignments.chunks(one.len()) {
        *observed
            .entry([document[0], document[one.len() - 1]])
            .or_default() += 1.0;
    }
    assert_as_expected(&expected, &observed, &format!("K = {topics}, {segments:?}"));
}

#[test]
fn draws_follow_the_formula_with_repeated_words() {
    for topics in [3, 20, 100, 300] {
        let last = topics as u16 - 1;
        let cases: [([&[u32]; 2], _); 2] = [
            ([&[0, 2, 0], &[3, 1, 3, 3, 2]], [0, last]),
            ([&[2, 2], &[1, 2, 1, 0, 1, 3]], [last, last]),
        ];
        for (segments, start) in cases {
            assert_draws(&counts(topics, &segments, &start), 0.3, segments, start);
        }
    }
}

#[test]
fn the_longest_segments_do_not_underflow() {
    // Twenty words that no topic has, beside two billion tokens: each likelihood is under 10⁻²⁶⁰.
    let (rare, common) = (Vec::from_iter(0..20), [20; 20]);
    let mut counts = vec![vec![1, 0, 0, 0]; 20];
    counts.push(vec![
        2_000_000_000,
        1_900_000_000,
        2_000_000_000,
        2_100_000_000,
    ]);
    assert!(log_likelihood(&counts, 1e-4, &rare, 0, true) < -600.0);
    assert_draws(&counts, 1e-4, [&rare, &common], [0, 1]);
}

struct Weigh<'a>(&'a Likelihoods, &'a Plan, &'a Documents, usize);

impl Vectorised for Weigh<'_> {
    type Output = (Vec<Doubles>, f64);

    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Self(likelihoods, plan, documents, own) = self;
        let mut row = vec![[0.0; LANES]; likelihoods.width()];
        let segment = documents.segments(0).next().unwrap();
        let staying = likelihoods.weigh(simd, &plan.table, segment, own, &mut row);
        (row, staying)
    }
}

#[test]
fn likelihoods_are_right_at_every_length_and_at_the_ends_of_every_range() {
    let mut stream = Stream::new(1, 0, 0);
    for turn in 0..360 {
        let (length, topics) = (1 + turn % 20, [2, 50, 400][turn % 3]);
        let beta = [1e-4, 0.01, 1e3][turn / 3 % 3];
        let mut cell = |word: usize| match stream.below(if word < 6 { 3 } else { 200 }) {
            0 => 1 + stream.below(5) as i32,
            1 => 1 << stream.below(31),
            _ => 0,
        };
        let mut counts =
            Vec::from_iter((0..12).map(|word| Vec::from_iter((0..topics).map(|_| cell(word)))));
        let words = Vec::from_iter((0..length).map(|_| stream.below(12) as u32));
        let own = stream.below(topics);
        words
            .iter()
            .for_each(|&word| counts[word as usize][own] += 1);

        let plan = plain_plan(&counts, &vec![1.0; topics], beta);
        let mut likelihoods = Likelihoods::default();
        likelihoods.fill(&plan.table, &vec![beta; topics]);
        let mut documents = Documents::of_kind(ModelKind::Sentence, 0);
        documents.push(&words);
        let portable = InstructionSet::available()[0];
        let (row, staying) = portable.run(Weigh(&likelihoods, &plan, &documents, own));
        let exact = |topic, is_counted| log_likelihood(&counts, beta, &words, topic, is_counted);
        let scale = row[0][0].ln() - exact(0, false);
        for (topic, found) in row.iter().flatten().enumerate().take(topics) {
            assert!(
                (found.ln() - scale - exact(topic, false)).abs() < 1e-4,
                "turn {turn}"
            );
        }
        // Under the least β, leaving a token out cancels most digits of its ratio.
        let margin = if beta < 0.01 { 0.05 } else { 1e-3 };
        assert!(
            (staying.ln() - scale - exact(own, true)).abs() < margin,
            "turn {turn}"
        );
    }
}
