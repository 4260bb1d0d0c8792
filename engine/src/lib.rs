//! Whole jobs as a library. Each takes a [`Control`], which hears of its progress and can stop it.
//!
//! This is the one crate that a program needs: it also names the jobs that have crates of their own.

mod check;
mod edit;
mod export;
mod held;
mod infer;
mod mine;
mod names;
mod new_texts;
mod output_file;
mod papers;
mod preview;
mod records;
mod report;
mod sheet;
mod tokens;
mod update;
mod weights;

pub use check::{record_check, sample_to_check};
pub use edit::{edit, edits};
pub use export::export;
pub use infer::infer;
pub use mine::mine;
pub use output_file::{BYTE_ORDER_MARK, write_output};
pub use papers::papers;
pub use preview::preview;
pub use records::records;
pub use redian_analysis::edits::Edit;
pub use redian_analysis::{Analysis, RunView};
pub use redian_classifiers as classify;
pub use redian_cluster as cluster;
pub use redian_encoder::{ENGLISH as ENGLISH_ENCODER, MULTILINGUAL as MULTILINGUAL_ENCODER};
pub use redian_hotspots::{Hotspot, Periods, RankBy, Ranking};
pub use redian_job::{
    Change, Colours, Control, Error, Event, FigureFormat, InputOptions, Lang, ModelKind, Options,
    Order, ReportOptions, Result, Stage, VocabularyOptions, thread_pool,
};
pub use redian_lda::InstructionSet;
pub use redian_model::{Choice, Reason, discard_unfinished};
pub use redian_proto::{ChooseBy, Detail, Start, Topics};
pub use redian_run::{OpenRun, Outcome, RunFacts, Seconds, publish};
pub use redian_train::counts;
pub use report::report;
pub use tokens::{sentences, tokens};
pub use update::{UpdateOptions, update};
pub use weights::{check_run, document_lengths, topic_weights};
