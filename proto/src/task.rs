//! Tasks and their replies. A shard is known by the number of its first document.

use std::sync::Arc;

use bytes::Bytes;
use redian_hotspots::{Cooccurrence, PairCounts};
use redian_lda::{Completion, Delta, ModelKind, Settings, Split, Table, TopicCounts, TopicModel};
use redian_model::TermInYear;
use redian_text::{Lexicon, Pipeline, Question, Tally};
use serde::{Deserialize, Serialize};

use crate::{SharedPlan, packed};

/// A reply repeats its task's id, so that a late or repeated reply can be recognised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TaskId {
    /// Differs each time that a coordinator starts.
    pub epoch: u64,
    /// Rises with every task of an epoch.
    pub serial: u64,
    pub job: u64,
    pub fit: u32,
    /// The number of sweeps that were done before this task.
    pub sweep: u32,
    /// How often the fit has returned to a checkpoint.
    pub attempt: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    pub id: TaskId,
    /// Every shard that is this worker's now, in rising order. It drops any other.
    pub owned: Vec<u64>,
    /// What the worker has not been told yet.
    pub briefings: Vec<Broadcast>,
    pub work: Work,
    /// The shards to work on, in rising order.
    pub shards: Vec<u64>,
    /// One for each shard where the work says so, otherwise none.
    pub attachments: Vec<Bytes>,
}

/// Something that many tasks need, and that a worker is therefore told once.
#[derive(Clone, Serialize, Deserialize)]
pub enum Broadcast {
    Lexicon(Arc<Lexicon>),
    Question(Arc<Question>),
    /// With the model that the documents are encoded for.
    Pipeline(Arc<Pipeline>, ModelKind),
    /// With a split, it is a trial, and trains on that part of the corpus alone.
    Fit(Settings, Option<Split>),
    Model(Arc<TopicModel>),
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Work {
    /// Segment the attached records and keep them. Under [`Pipeline::for_token_ids`], each
    /// attached document is a list of word ids already.
    Load,
    /// Answer the vocabulary's question.
    Survey,
    /// Turn segments into word ids.
    Encode,
    /// Give the sizes of the part that trials train on.
    Measure(Split),
    /// Take up the attached assignments, or without any, draw the first ones.
    /// A fit that starts from themes has them as one more attachment, after those of the shards,
    /// which are empty if there is no checkpoint.
    Start,
    /// Count the assignments into a table.
    Count {
        words: usize,
    },
    Sweep(SharedPlan),
    /// Hand over what a checkpoint keeps of the shards: their assignments, or before the first
    /// fit, their token ids.
    Save,
    /// Score a trial's model on the held-out documents.
    Score(Split),
    /// Find each document's topics, how often the topics' words occur together, and the words of each year.
    Describe,
    /// The job is over.
    Forget,
}

#[derive(Serialize, Deserialize)]
pub struct Reply {
    pub id: TaskId,
    pub outcome: Outcome,
}

/// Where a list has an entry for each shard, it is in the task's order.
#[derive(Serialize, Deserialize)]
pub enum Outcome {
    Done,
    /// As many as the worker likes.
    Tallies(Vec<Tally>),
    Sizes(Vec<ShardSize>),
    Table(Table),
    Delta(#[serde(with = "packed::delta")] Delta),
    /// Little-endian `u16`s. Token ids are [`frames`](crate::frames), one for each document.
    Assignments(Vec<Bytes>),
    Scored {
        completions: Vec<Vec<Completion>>,
        cooccurrence: Cooccurrence,
    },
    Described {
        /// `None` for a document without a word.
        topics: Vec<Vec<Option<TopicCounts>>>,
        cooccurrence: Cooccurrence,
        /// In any order, and a cell may come several times.
        terms: Vec<TermInYear>,
        /// Empty but for a sentence model.
        pairs: PairCounts,
    },
    Failed(String),
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ShardSize {
    /// The number of documents with a word left.
    pub documents: u64,
    pub tokens: u64,
}
