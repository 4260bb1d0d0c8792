//! One pass over the shards: what it asks of each, and the results that it has so far.

use std::collections::BTreeMap;
use std::sync::Arc;

use redian_hotspots::{Cooccurrence, PairCounts};
use redian_lda::{Completion, Delta, Split, Table, TopicModel, Trainer};
use redian_proto::{Outcome, ShardSize, SharedPlan, Work};
use redian_text::Learner;

use super::messages::Action;
use super::plan::FitResult;
use super::slots::Held;

pub enum Round {
    Survey(Box<Learner>),
    /// Encodes the shards, and collects their token ids.
    SaveTokens,
    Encode(Vec<ShardSize>),
    Measure(Split, Vec<ShardSize>),
    Count(Vec<Table>),
    /// The deltas so far, and a shard that each one covers.
    Sweep(Sweeping, Vec<Delta>, Vec<usize>),
    Save(Sweeping),
    Score(Scoring),
    Describe(Box<Describing>),
    Over,
}

pub struct Sweeping {
    pub trainer: Box<Trainer>,
    pub plan: SharedPlan,
}

pub struct Scoring {
    pub model: Arc<TopicModel>,
    pub split: Split,
    /// By shard, so that they are summed in the corpus's order.
    pub completions: BTreeMap<usize, Vec<Completion>>,
    pub cooccurrence: Option<Cooccurrence>,
}

pub struct Describing {
    pub result: FitResult,
    pub cooccurrence: Option<Cooccurrence>,
    /// Documents, by word and year.
    pub terms: Vec<BTreeMap<i32, u64>>,
    pub pairs: PairCounts,
}

/// What a result is checked against.
pub struct Expected<'a> {
    pub words: usize,
    /// For each shard, its size and the size of the part that is trained on.
    pub records: &'a [u32],
    pub sizes: &'a [ShardSize],
}

impl Round {
    /// What it does to a shard, and what a worker must hold of the shard first.
    pub fn work(&self, words: usize) -> (Work, Held) {
        match self {
            Self::Survey(_) => (Work::Survey, Held::Words),
            Self::SaveTokens => (Work::Save, Held::Words),
            Self::Encode(_) => (Work::Encode, Held::Words),
            Self::Measure(split, _) => (Work::Measure(*split), Held::Words),
            Self::Count(_) => (Work::Count { words }, Held::Chain),
            Self::Sweep(training, ..) => (Work::Sweep(training.plan.clone()), Held::Chain),
            Self::Save(_) => (Work::Save, Held::Chain),
            Self::Score(scoring) => (Work::Score(scoring.split), Held::Words),
            Self::Describe(_) => (Work::Describe, Held::Words),
            Self::Over => (Work::Forget, Held::Nothing),
        }
    }

    /// Adds the result of its work on `shards`. On an error nothing changes.
    pub fn absorb(
        &mut self,
        shards: &[usize],
        outcome: Outcome,
        expected: &Expected,
        actions: &mut Vec<Action>,
    ) -> Result<(), String> {
        let each = shards.iter().copied();
        let tokens: u64 = each.clone().map(|shard| expected.sizes[shard].tokens).sum();
        match (self, outcome) {
            (Self::Survey(learner), Outcome::Tallies(tallies)) => {
                tallies.into_iter().for_each(|tally| learner.absorb(tally));
            }
            (Self::SaveTokens, Outcome::Assignments(all)) if all.len() == shards.len() => {
                let drafts = each.zip(all);
                actions.extend(drafts.map(|(shard, bytes)| Action::DraftAssignments(shard, bytes)));
            }
            (Self::Encode(all) | Self::Measure(_, all), Outcome::Sizes(sizes))
                if sizes.len() == shards.len() =>
            {
                each.zip(sizes).for_each(|(shard, size)| all[shard] = size);
            }
            (Self::Count(tables), Outcome::Table(table))
                if table.words() == expected.words
                    && table.topic_totals().iter().sum::<u64>() == tokens =>
            {
                tables.push(table);
            }
            (Self::Sweep(_, deltas, from), Outcome::Delta(delta)) if delta.tokens() == tokens => {
                deltas.push(delta);
                from.push(shards[0]);
            }
            (Self::Save(_), Outcome::Assignments(all))
                if (all.iter().map(|bytes| bytes.len() as u64))
                    .eq(each.clone().map(|shard| 2 * expected.sizes[shard].tokens)) =>
            {
                let drafts = each.zip(all);
                actions.extend(drafts.map(|(shard, bytes)| Action::DraftAssignments(shard, bytes)));
            }
            (
                Self::Score(sum),
                Outcome::Scored {
                    completions,
                    cooccurrence,
                },
            ) if completions.len() == shards.len() => {
                add(&mut sum.cooccurrence, cooccurrence);
                sum.completions.extend(each.zip(completions));
            }
            (
                Self::Describe(sum),
                Outcome::Described {
                    topics,
                    cooccurrence,
                    terms,
                    pairs,
                },
            ) if (topics.iter().map(Vec::len))
                .eq(each.clone().map(|shard| expected.records[shard] as usize))
                && pairs.fits(&sum.result.model)
                && terms
                    .iter()
                    .all(|cell| (cell.word as usize) < expected.words) =>
            {
                add(&mut sum.cooccurrence, cooccurrence);
                sum.pairs = std::mem::take(&mut sum.pairs).plus(pairs);
                for cell in terms {
                    let documents = sum.terms[cell.word as usize].entry(cell.year).or_default();
                    *documents = documents.saturating_add(cell.documents);
                }
                let drafts = each.zip(topics);
                actions.extend(drafts.map(|(shard, rows)| Action::DraftTopics(shard, rows)));
            }
            _ => return Err("its result does not fit the task".into()),
        }
        Ok(())
    }
}

fn add(sum: &mut Option<Cooccurrence>, part: Cooccurrence) {
    match sum {
        Some(sum) => sum.merge(part),
        None => *sum = Some(part),
    }
}
