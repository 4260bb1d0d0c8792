//! What goes into the scheduler, and what comes out.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use redian_lda::{TopicCounts, TrainerState};
use redian_model::{Choice, Fitted};
use redian_proto::{JobSpec, Reply, Task};
use redian_text::{Pipeline, TextSettings, VocabularyEntry};
use serde::{Deserialize, Serialize};

use super::plan::{Purpose, TrainingPlan};
use crate::BareModel;

pub type WorkerId = u64;

#[derive(Clone, Debug)]
pub struct Policy {
    /// A worker that is silent for this long loses its shards.
    pub lease: Duration,
    pub checkpoints: Cadence,
    /// The job fails once the work on one shard has failed this often with no progress between.
    pub tries: u32,
    /// The bytes of memory that this machine has.
    pub memory: u64,
    /// The threads of a worker that shares that memory.
    pub local_threads: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cadence {
    /// Nothing is saved for a restart, and shards never move.
    Never,
    Sweeps(NonZeroU32),
    Timed,
}

#[derive(Clone, Debug)]
pub struct Profile {
    pub name: String,
    pub threads: usize,
    pub memory: u64,
    /// The partition of the corpus that it holds itself, as a Spark task does.
    pub part: Option<u32>,
}

/// A job, and whatever an earlier coordinator saved of it.
pub struct Order {
    pub id: u64,
    pub spec: JobSpec,
    /// The number of documents in each shard.
    pub shards: Vec<u32>,
    /// Each shard's partition, whose worker alone can load it. Empty if the coordinator serves the
    /// shards.
    pub pins: Vec<u32>,
    /// Whether a fit ends with a [`BareModel`], without working out any document's topics.
    pub bare: bool,
    pub vocabulary: Option<Vocabulary>,
    pub course: Option<TrainingPlan>,
    pub checkpoint: Option<Checkpoint>,
}

/// Where a job starts and how far it goes. The default is from records to a described model.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Scope {
    /// Set if the documents are token ids already: the size of their vocabulary.
    pub given_words: Option<usize>,
    /// The documents' token ids are saved with the vocabulary.
    pub saves_tokens: bool,
    /// The job ends once K is known, for a model that is trained elsewhere. See [`Prepared`].
    pub only_prepares: bool,
    /// The caller writes no `dropped.csv`, and tells of documents without a word itself.
    pub omits_dropped: bool,
}

/// What a job that only prepares has found.
#[non_exhaustive]
pub struct Prepared {
    pub vocabulary: Vocabulary,
    pub topics: usize,
    pub choice: Option<Choice>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Vocabulary {
    pub pipeline: Arc<Pipeline>,
    pub entries: Arc<Vec<VocabularyEntry>>,
    /// With the frequency cuts that were used.
    pub settings: TextSettings,
}

/// With every shard's assignments, this is enough to resume training. The table is counted again
/// from them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    pub fit: u32,
    pub step: u32,
    pub sweep: u32,
    pub trainer: TrainerState,
}

pub enum Event {
    /// A worker has connected, for the first time or again.
    Joined(WorkerId, Profile),
    Heard(WorkerId),
    Replied(WorkerId, Box<Reply>),
    /// The worker's reply could not be decoded.
    Garbled(WorkerId, String),
    /// The worker would like to stop, and will wait to be dismissed.
    Leaving(WorkerId),
    Disconnected(WorkerId),
    /// Time has passed, so leases may have run out.
    Tick,
}

/// To be carried out in order.
pub enum Action {
    /// Deliver the task, after attaching this for each of these shards.
    Send {
        worker: WorkerId,
        task: Box<Task>,
        attach: Option<Attachment>,
        shards: Vec<usize>,
    },
    /// Hang up on a worker. If it calls again, it is a new one.
    Dismiss(WorkerId),
    /// Save the vocabulary. If a draft was begun, it holds every shard's token ids, which are saved
    /// too.
    SaveVocabulary(Vocabulary),
    SaveCourse(TrainingPlan),
    /// Start a *draft*: a temporary file that collects one entry for every shard. Any earlier draft
    /// is discarded.
    BeginDraft,
    /// A shard's answer to `Work::Save`: its assignments, or its token ids.
    DraftAssignments(usize, Bytes),
    DraftTopics(usize, Vec<Option<TopicCounts>>),
    /// The draft holds every shard's assignments, and replaces the last checkpoint.
    CommitCheckpoint(Checkpoint),
    /// The draft holds every document's topics.
    WriteModel(u32, Box<Fitted>),
    WriteBare(u32, Box<BareModel>),
    Notify(Notice),
    End(Result<(), String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attachment {
    Records,
    /// From the last checkpoint.
    Assignments,
}

/// For people and metrics.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    Warning(String),
    Sampled { worker: String, tokens: u64 },
    Swept,
    Checkpointed,
    RolledBack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Text,
    Training(Purpose),
    Documents,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    pub phase: Phase,
    pub fit: u32,
    /// The number of models that the fit has trained, and the K of the present one.
    pub step: u32,
    pub topics: usize,
    pub sweep: u32,
    /// 0 until training has begun.
    pub sweep_limit: u32,
    pub checkpoint: u32,
    pub attempt: u32,
    /// The shards that the current round is done with, out of all.
    pub shards: (usize, usize),
    /// The number of workers that own a shard.
    pub workers: usize,
    pub waiting_for: Option<String>,
}
