//! The kernels' draws against the sampling formula, by exact enumeration.
//!
//! A sweep is frozen, so many copies of one short document are independent trials of the same draws.

use std::collections::HashMap;
use std::sync::Arc;

use crate::priors::Priors;
use crate::rows::{Block, Rows};
use crate::sample::Sample;
use crate::{
    CLUSTER_PRIOR, Chain, Documents, InstructionSet, ModelKind, Plan, Sampler, Settings, Table,
};

pub(super) const COPIES: usize = 200_000;
const BETA: f64 = 0.05;

struct Case {
    /// By word, then topic.
    counts: Vec<Vec<i32>>,
    alpha: Vec<f64>,
    words: [u32; 3],
    start: [u16; 3],
    cluster: Option<u16>,
    /// The document joins a sample, so that only the tokens drawn so far count in it.
    is_new: bool,
}

impl Case {
    /// Counts so small that leaving the token out matters in all three places.
    fn new(topics: usize, words: [u32; 3], start: [usize; 3]) -> Self {
        let mut counts = vec![vec![0; topics]; 4];
        for (word, row) in counts.iter_mut().enumerate() {
            (0..3).for_each(|cell| {
                row[(cell * topics / 3 + word / 2) % topics] += (cell + word) as i32 % 3
            });
        }
        (0..topics).for_each(|topic| {
            counts[3][topic] += if start.contains(&topic) {
                0
            } else {
                2 + topic as i32 % 5
            }
        });
        (0..3).for_each(|token| counts[words[token] as usize][start[token]] += 1);
        let alpha = |topic| {
            if start.contains(&topic) {
                0.7
            } else {
                (1 + topic % 4) as f64 / topics as f64
            }
        };
        Self {
            counts,
            alpha: (0..topics).map(alpha).collect(),
            words,
            start: start.map(|topic| topic as u16),
            cluster: None,
            is_new: false,
        }
    }

    /// The distribution of one token's new topic, given the document's current assignments.
    fn conditional(&self, token: usize, current: [u16; 3]) -> Vec<f64> {
        let weight = |topic: usize| {
            let own = f64::from(usize::from(self.start[token]) == topic);
            let counted = if self.is_new { token + 1 } else { 3 };
            let in_document = current[..counted]
                .iter()
                .filter(|&&other| usize::from(other) == topic)
                .count() as f64;
            let of_word = f64::from(self.counts[self.words[token] as usize][topic]);
            let in_topic: i32 = self.counts.iter().map(|row| row[topic]).sum();
            let is_cluster = self.cluster == Some(topic as u16);
            let alpha =
                self.alpha[topic] + f64::from(is_cluster) * (3.0 * f64::from(CLUSTER_PRIOR)).ceil();
            (in_document - own + alpha) * (of_word - own + BETA)
                / (f64::from(in_topic) - own + 4.0 * BETA)
        };
        let weights: Vec<f64> = (0..self.alpha.len()).map(weight).collect();
        let total: f64 = weights.iter().sum();
        weights.into_iter().map(|weight| weight / total).collect()
    }

    /// Every outcome of the three draws that is expected at least ten times, and how often.
    fn expected(&self) -> Vec<([u16; 3], f64)> {
        let mut outcomes = vec![(self.start, COPIES as f64)];
        for token in 0..3 {
            let branches = |(current, times): ([u16; 3], f64)| {
                (0..)
                    .zip(self.conditional(token, current))
                    .map(move |(topic, probability)| {
                        let mut next = current;
                        next[token] = topic;
                        (next, times * probability)
                    })
            };
            outcomes = outcomes
                .into_iter()
                .flat_map(branches)
                .filter(|&(_, times)| times >= 10.0)
                .collect();
        }
        outcomes
    }

    /// To a sentence model, each word is a sentence.
    fn observed(&self, kind: ModelKind, instructions: InstructionSet) -> HashMap<[u16; 3], f64> {
        let (topics, mut plan) = (
            self.alpha.len(),
            plain_plan(&self.counts, &self.alpha, BETA),
        );
        let mut documents = Documents::of_kind(kind, 0);
        if self.is_new {
            plan.sample.before = 1;
        }
        while documents.tokens() < 3 * COPIES as u64 {
            let is_wanted = plan.sample.is_new(documents.len() as u64) == self.is_new;
            documents.push_sentences(self.words.chunks(1).filter(|_| is_wanted));
        }
        let mut chain = Chain::resume(
            Arc::new(documents),
            &Settings::new(topics),
            self.start.repeat(COPIES),
        )
        .unwrap();
        if let Some(cluster) = self.cluster {
            chain = chain.in_clusters(vec![cluster; COPIES]).unwrap();
        }
        Sampler::new(instructions)
            .sweep(&plan, &mut [&mut chain])
            .unwrap();
        let mut observed = HashMap::new();
        for &outcome in chain.assignments.as_chunks::<3>().0 {
            *observed.entry(outcome).or_default() += 1.0;
        }
        observed
    }
}

/// `counts` are by word, then topic.
pub(super) fn plain_plan(counts: &[Vec<i32>], alpha: &[f64], beta: f64) -> Plan {
    let mut block = Block::with_capacity(0);
    counts.iter().for_each(|row| block.push_dense_row(row));
    let rows = Rows {
        words: counts.len(),
        topics: alpha.len(),
        blocks: vec![block],
    };
    Plan {
        seed: 1,
        sweep: 1,
        priors: Priors {
            alpha: alpha.to_vec(),
            beta,
        },
        smoothing: 0.0,
        wants_histograms: false,
        sample: Sample::WHOLE,
        table: Arc::new(Table::new(rows).unwrap()),
    }
}

/// A χ² test, with one cell for all the outcomes that are not listed.
pub(super) fn assert_as_expected<const N: usize>(
    expected: &[([u16; N], f64)],
    observed: &HashMap<[u16; N], f64>,
    case: &str,
) {
    let seen = |outcome| observed.get(outcome).copied().unwrap_or(0.0);
    let mut cells: Vec<(f64, f64)> = expected
        .iter()
        .map(|(outcome, times)| (seen(outcome), *times))
        .collect();
    let rest = cells
        .iter()
        .fold((COPIES as f64, COPIES as f64), |rest, cell| {
            (rest.0 - cell.0, rest.1 - cell.1)
        });
    cells.push((rest.0, rest.1.max(1.0)));
    let chi_square: f64 = cells
        .iter()
        .map(|(seen, times)| (seen - times).powi(2) / times)
        .sum();
    let freedom = expected.len() as f64;
    assert!(
        chi_square < freedom + 4.0 * (2.0 * freedom).sqrt(),
        "{case}: χ² = {chi_square} on {freedom} degrees of freedom"
    );
}

fn assert_lda_draws(kind: ModelKind, all_topics: &[usize]) {
    for &topics in all_topics {
        for (words, start) in [
            ([0, 1, 2], [0, topics - 1, 1]),
            ([1, 1, 2], [topics - 1, topics - 1, topics - 1]),
        ] {
            let case = Case::new(topics, words, start);
            let expected = case.expected();
            for instructions in InstructionSet::available() {
                let name = format!("K = {topics}, words {words:?}, {instructions}");
                assert_as_expected(&expected, &case.observed(kind, instructions), &name);
            }
        }
    }
}

#[test]
fn draws_follow_the_sampling_formula() {
    assert_lda_draws(ModelKind::Lda, &[3, 20, 100, 256, 257, 1000]);
}

#[test]
fn segments_of_one_word_give_the_distribution_of_lda() {
    assert_lda_draws(ModelKind::Sentence, &[3, 20, 100, 257]);
}

#[test]
fn a_cluster_raises_the_prior_of_its_topic_in_every_kernel() {
    for (kind, topics) in [
        (ModelKind::Lda, 20),
        (ModelKind::Lda, 300),
        (ModelKind::Sentence, 20),
    ] {
        // A topic that the document uses, and one that it does not.
        for cluster in [1, 7] {
            let mut case = Case::new(topics, [0, 1, 2], [0, topics - 1, 1]);
            case.cluster = Some(cluster);
            for instructions in InstructionSet::available() {
                let name = format!("{kind:?}, K = {topics}, cluster {cluster}, {instructions}");
                assert_as_expected(&case.expected(), &case.observed(kind, instructions), &name);
            }
        }
    }
}

#[test]
fn a_document_that_joins_a_sample_forgets_its_start() {
    let case = Case {
        is_new: true,
        ..Case::new(20, [1, 1, 2], [19, 19, 1])
    };
    for instructions in InstructionSet::available() {
        let observed = case.observed(ModelKind::Lda, instructions);
        assert_as_expected(&case.expected(), &observed, &instructions.to_string());
    }
}
