//! Classifying texts, and carrying a classifier over to a new domain.

mod apply;
#[cfg_attr(not(feature = "neural"), path = "cnn/absent.rs")]
mod cnn;
mod domains;
mod evaluation;
mod evidence;
mod features;
mod job;
mod labels;
mod lda_tsvm;
mod options;
mod passages;
mod shares;
mod texts;
mod topics;
mod train;
mod transfer;

pub use apply::{predict, test};
pub use evaluation::Evaluation;
pub use evidence::ClassSummary;
pub use lda_tsvm::{Selected, SourceTopic};
pub use options::{
    Method, NetworkOptions, PassageOptions, TrainOptions, TransferMethod, TransferOptions,
};
pub use redian_classify::{Comparison, Confusion, Scores, TUNING_FOLDS, Tuned};
pub use train::{TrainOutcome, train};
pub use transfer::{Findings, Transfer, transfer};

#[deprecated(note = "renamed to `TrainOutcome`")]
pub type Training = TrainOutcome;
