//! Scores a model on documents that it was not trained on, by document completion.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::random::{GOLDEN_RATIO, Stream};
use crate::{Documents, Estimator, InstructionSet, ModelKind, SentenceInferencer, TopicModel};

/// A sample of the corpus, of which a tenth is held out. A document's number alone gives its side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Split {
    /// The sample is the documents whose points are at most this.
    last_point: u64,
}

impl Split {
    /// About `wanted` of the corpus's `tokens`, or all of them.
    pub fn sample(wanted: u64, tokens: u64) -> Self {
        let part = u128::from(u64::MAX) * u128::from(wanted) / u128::from(tokens.max(1));
        Self {
            last_point: part.try_into().unwrap_or(u64::MAX),
        }
    }

    /// Multiples of the golden ratio spread evenly over any run of numbers, and follow no period in the corpus.
    fn point(number: u64) -> u64 {
        (number + 1).wrapping_mul(GOLDEN_RATIO)
    }

    fn holds_out(&self, number: u64) -> bool {
        Self::point(number) < self.last_point / 10
    }

    /// The shard with every document emptied that is not trained on.
    pub fn training_part(&self, documents: &Documents) -> Documents {
        documents.part(|number| Self::point(number) <= self.last_point && !self.holds_out(number))
    }
}

/// How well one half of a document predicts the other.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Completion {
    pub log_likelihood: f64,
    /// The number of tokens that were scored.
    pub tokens: u32,
}

pub struct HeldOutScorer {
    model: Arc<TopicModel>,
    estimator: Estimator,
    smoothed_totals: Vec<f64>,
}

/// A word, and the number of its segment in the document. LDA has no use for that.
type Token = (u32, usize);

impl HeldOutScorer {
    /// For LDA.
    pub fn new(model: Arc<TopicModel>, instructions: InstructionSet) -> Self {
        Self::of_kind(ModelKind::Lda, model, instructions)
    }

    pub fn of_kind(kind: ModelKind, model: Arc<TopicModel>, instructions: InstructionSet) -> Self {
        Self {
            estimator: Estimator::new(kind, model.clone(), instructions),
            smoothed_totals: model.table.smoothed_totals(model.beta()),
            model,
        }
    }

    pub fn estimator(&self) -> &Estimator {
        &self.estimator
    }

    /// Scores, in order, the shard's held-out documents that have at least two tokens known from
    /// training. LDA and sentence LDA score the same tokens.
    pub fn score(&self, documents: &Documents, split: Split) -> Vec<Completion> {
        let is_known = |&(word, _): &Token| {
            (word as usize) < self.model.words()
                && self.model.table.row(word as usize).next().is_some()
        };
        let score = |index| {
            let mut tokens: Vec<Token> = match documents.kind() {
                ModelKind::Lda => documents.get(index).iter().map(|&word| (word, 0)).collect(),
                ModelKind::Sentence => (documents.segments(index).enumerate())
                    .flat_map(|(at, segment)| segment.words.iter().map(move |&word| (word, at)))
                    .collect(),
            };
            tokens.retain(is_known);
            tokens.sort_unstable();
            // In order of id, a word's repeats would always fall on both halves.
            let mut stream = Stream::new(0, 0, documents.number(index));
            for last in (1..tokens.len()).rev() {
                tokens.swap(last, stream.below(last + 1));
            }
            let half = tokens.len().div_ceil(2);
            let (given, scored) = tokens.split_at_mut(half);
            (!scored.is_empty()).then(|| self.complete_tokens(given, scored))
        };
        (0..documents.len())
            .filter(|&index| split.holds_out(documents.number(index)))
            .filter_map(score)
            .collect()
    }

    /// θ is fitted to `given`, under the model's own α, and scores the others. To a sentence model, each word is a
    /// sentence.
    pub fn complete(&self, given: &[u32], scored: &[u32]) -> Completion {
        let mut tokens: Vec<Token> = given.iter().chain(scored).copied().zip(0..).collect();
        let (given, scored) = tokens.split_at_mut(given.len());
        self.complete_tokens(given, scored)
    }

    fn complete_tokens(&self, given: &mut [Token], scored: &mut [Token]) -> Completion {
        let log_likelihood = match &self.estimator {
            Estimator::Lda(inferencer) => {
                let counts = inferencer.infer(&words(given));
                self.log_likelihood(self.model.topic_weights(&counts), scored)
            }
            Estimator::Sentence(inferencer) => self.complete_segments(inferencer, given, scored),
        };
        Completion {
            log_likelihood,
            tokens: scored.len() as u32,
        }
    }

    /// A word is scored by its segment's topic probabilities, or by θ if none of that segment was
    /// given.
    fn complete_segments(
        &self,
        inferencer: &SentenceInferencer,
        given: &mut [Token],
        scored: &mut [Token],
    ) -> f64 {
        given.sort_by_key(|&(_, segment)| segment);
        scored.sort_by_key(|&(_, segment)| segment);
        let parts = || given.chunk_by(|a, b| a.1 == b.1);
        let sentences = Vec::from_iter(parts().map(words));
        let mut segments = parts().map(|part| part[0].1);
        let (mut sum, mut rest, mut unseen) = (0.0, &*scored, Vec::new());
        let counts = inferencer.solve(sentences.iter().map(Vec::as_slice), |_, probabilities| {
            let segment = segments.next().expect("a part of a segment is not cut");
            let [start, end] =
                [segment, segment + 1].map(|bound| rest.partition_point(|token| token.1 < bound));
            let probabilities = probabilities
                .iter()
                .flat_map(|lanes| lanes.0)
                .map(f64::from);
            let weights = probabilities.take(self.model.topics()).collect();
            sum += self.log_likelihood(weights, &rest[start..end]);
            unseen.extend_from_slice(&rest[..start]);
            rest = &rest[end..];
        });
        unseen.extend_from_slice(rest);
        sum + self.log_likelihood(self.model.topic_weights(&counts), &unseen)
    }

    /// The log-likelihood of tokens that are each drawn from this mixture of topics.
    fn log_likelihood(&self, mut weights: Vec<f64>, tokens: &[Token]) -> f64 {
        for (weight, total) in weights.iter_mut().zip(&self.smoothed_totals) {
            *weight /= total;
        }
        let smoothing = self.model.beta() * weights.iter().sum::<f64>();
        let of_token = |&(word, _): &Token| {
            let cells = self.model.table.row(word as usize);
            let counted = cells.map(|(topic, count)| weights[topic] * f64::from(count));
            libm::log(smoothing + counted.sum::<f64>())
        };
        tokens.iter().map(of_token).sum()
    }
}

fn words(tokens: &[Token]) -> Vec<u32> {
    tokens.iter().map(|&(word, _)| word).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Chain, Settings, Table};

    fn corpus(first: u64, documents: u32) -> Documents {
        let mut corpus = Documents::new(first);
        (0..documents).for_each(|_| corpus.push(&[0, 0, 1, 2]));
        corpus
    }

    #[test]
    fn a_tenth_of_the_sample_is_held_out_and_the_rest_trained_on() {
        for (wanted, sampled) in [(u64::MAX, 1000), (4000, 1000), (800, 200)] {
            let split = Split::sample(wanted, 4000);
            let part = split.training_part(&corpus(77, 1000));
            let held_out: Vec<_> = (0..1000)
                .filter(|&i| split.holds_out(77 + i as u64))
                .collect();
            assert!(held_out.iter().all(|&index| part.get(index).is_empty()));
            assert!(held_out.len().abs_diff(sampled / 10) <= 2);
            assert!((part.with_tokens() as usize + held_out.len()).abs_diff(sampled) <= 2);
        }
    }

    #[test]
    fn completion_follows_the_definition_and_passes_over_unknown_words() {
        let chain = Chain::resume(Arc::new(corpus(0, 1)), &Settings::new(2), vec![0, 0, 1, 1]);
        let table = Table::count(&[&chain.unwrap()], 4, 2);
        let model = Arc::new(TopicModel::new(table, vec![0.3, 0.2], 0.5).unwrap());
        let phi = [[2.5, 0.5, 0.5], [0.5, 1.5, 1.5]].map(|row| row.map(|count: f64| count / 4.0));
        let mut theta = [0.5, 0.5];
        for _ in 0..50 {
            let mixed = theta[0] * phi[0][0] + theta[1] * phi[1][0];
            theta = [0, 1].map(|k| (2.0 * theta[k] * phi[k][0] / mixed + [0.3, 0.2][k]) / 2.5);
        }
        // The second topic's expected count is under 0.1, and is dropped.
        assert!(theta[1] * 2.5 - 0.2 < 0.1);
        let kept = [theta[0] * 2.5, 0.2];
        let chance = |w: usize| (kept[0] * phi[0][w] + kept[1] * phi[1][w]) / (kept[0] + kept[1]);
        let scorer = HeldOutScorer::new(model, InstructionSet::available()[0]);
        let found = scorer.complete(&[0, 0], &[0, 2]);
        assert!((found.log_likelihood - (chance(0) * chance(2)).ln()).abs() < 1e-5);

        let mut documents = Documents::new(0);
        (0..100).for_each(|_| documents.push(&[0, 1, 2, 3, 3, 3]));
        let scores = scorer.score(&documents, Split::sample(1, 1));
        assert!(scores.len().abs_diff(10) <= 1 && scores.iter().all(|of| of.tokens == 1));
    }
}
