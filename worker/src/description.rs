//! Applies a trained model to a worker's shards: held-out scores, documents' topics and
//! co-occurrence counts.

use std::sync::Arc;

use rayon::prelude::*;
use redian_hotspots::{Cooccurrence, PairCounts, PairWords, terms_by_year};
use redian_lda::{
    Documents, Estimator, HeldOutScorer, InstructionSet, ModelKind, Split, TopicCounts, TopicModel,
};
use redian_proto::Outcome;

/// The number of each topic's top words whose coherence is measured.
const COHERENCE_WORDS: usize = 10;

pub struct Describer {
    model: Arc<TopicModel>,
    scorer: HeldOutScorer,
    top_words: Vec<Vec<u32>>,
}

impl Describer {
    pub fn new(kind: ModelKind, model: Arc<TopicModel>, instructions: InstructionSet) -> Self {
        Self {
            top_words: model.top_words(COHERENCE_WORDS),
            scorer: HeldOutScorer::of_kind(kind, model.clone(), instructions),
            model,
        }
    }

    /// A trial's scores.
    pub fn score(&self, shards: &[&Arc<Documents>], split: Split) -> Outcome {
        let score = |documents: &&Arc<Documents>| {
            let cooccurrence = self.count_pairs(&split.training_part(documents));
            (self.scorer.score(documents, split), cooccurrence)
        };
        let (completions, counts) = shards.par_iter().map(score).unzip();
        Outcome::Scored {
            completions,
            cooccurrence: self.sum(counts),
        }
    }

    /// Each shard comes with its documents' years.
    pub fn describe(&self, shards: &[&Arc<Documents>], years: &[&Vec<Option<i32>>]) -> Outcome {
        let (topics, pairs) = self.topics(shards);
        let counts = (shards
            .par_iter()
            .map(|documents| self.count_pairs(documents)))
        .collect();
        let dated = shards.par_iter().zip(years);
        Outcome::Described {
            topics,
            cooccurrence: self.sum(counts),
            terms: dated
                .flat_map_iter(|(documents, years)| {
                    terms_by_year((0..documents.len()).map(|it| documents.get(it)), years)
                })
                .collect(),
            pairs,
        }
    }

    /// Each shard's documents' topics, and the words that share their segments.
    fn topics(&self, shards: &[&Arc<Documents>]) -> (Vec<Vec<Option<TopicCounts>>>, PairCounts) {
        let mut topics = Vec::from_iter(shards.iter().map(|documents| vec![None; documents.len()]));
        let all = topics
            .par_iter_mut()
            .zip(shards)
            .flat_map(|(topics, documents)| {
                let rows = topics.par_iter_mut().enumerate();
                (rows.map(move |(index, row)| (row, documents, index)))
                    .filter(|(_, documents, index)| !documents.get(*index).is_empty())
            });
        let pairs = match self.scorer.estimator() {
            Estimator::Lda(inferencer) => {
                all.for_each(|(row, documents, at)| {
                    *row = Some(inferencer.infer(documents.get(at)))
                });
                PairCounts::default()
            }
            Estimator::Sentence(inferencer) => {
                let counted = PairWords::new(&self.model);
                let parts = all.fold(PairCounts::default, |mut pairs, (row, documents, at)| {
                    let count = |segment: &[u32], topic| pairs.add(&counted, segment, topic);
                    *row = Some(inferencer.infer_held(documents, at, count));
                    pairs
                });
                parts.reduce(PairCounts::default, PairCounts::plus)
            }
        };
        (topics, pairs)
    }

    fn count_pairs(&self, documents: &Documents) -> Cooccurrence {
        let mut cooccurrence = Cooccurrence::new(&self.top_words);
        (0..documents.len()).for_each(|index| cooccurrence.add(documents.get(index)));
        cooccurrence
    }

    fn sum(&self, parts: Vec<Cooccurrence>) -> Cooccurrence {
        let mut sum = Cooccurrence::new(&self.top_words);
        parts.into_iter().for_each(|part| sum.merge(part));
        sum
    }
}
