//! Whole jobs as a library. Each takes a [`Control`], which hears of its progress and can stop it.

pub mod classify;
pub mod cluster;
mod config;
mod control;
pub mod counts;
mod doubts;
mod error;
#[cfg_attr(not(feature = "neural"), path = "etm/absent.rs")]
mod etm;
mod export;
mod files;
mod infer;
mod inference;
mod input;
mod job;
mod memory;
mod mine;
mod names;
mod options;
mod publish;
mod records;
mod report;
mod run_json;
mod settings;
mod tokens;
#[cfg(feature = "neural")]
mod vectors;
mod weights;

pub use control::{Control, Event, Stage};
pub use error::{Error, Result};
pub use export::export;
pub use infer::infer;
pub use mine::mine;
pub use options::{
    InputOptions, Lang, ModelKind, Options, Order, ReportOptions, VocabularyOptions,
};
pub use publish::{Outcome, publish};
pub use records::records;
pub use redian_hotspots::{Hotspot, Ranking};
pub use redian_lda::InstructionSet;
pub use redian_model::{Choice, Reason, discard_unfinished};
pub use redian_proto::Topics;
pub use report::report;
pub use run_json::{RunFacts, Seconds};
pub use settings::thread_pool;
pub use tokens::{sentences, tokens};
pub use weights::{check_run, document_lengths, topic_weights};
