//! A linear SVM, transfer between domains, and metrics. It sees numbers, never text or files.
//!
//! Parallel parts run on the caller's rayon pool. Each block of classes is solved by one thread
//! from its own random stream, so no result depends on the number of threads.

mod dual;
mod folds;
pub mod lda_tsvm;
mod linear;
mod metrics;
mod planes;
mod self_training;
mod svm;
mod tfidf;
mod transfer;
mod tuning;
mod watch;

pub use folds::Folds;
pub use linear::{Linear, Prediction};
pub use metrics::{Confusion, Scores};
pub use self_training::{ENOUGH_TEXTS, SelfTrained, self_train};
pub use svm::{Sample, Svm, Trained};
pub use tfidf::{count_terms, inverse_frequencies, tf_idf};
pub use transfer::{Comparison, Domains, divergence};
pub use tuning::{TUNING_FOLDS, Tuned, choose_c};
pub use watch::{Stopped, Watch};

/// A text's features that are not zero, by rising number.
pub type Row = [(u32, f32)];

#[deprecated(note = "renamed to `Prediction`")]
pub type Verdict = Prediction;
