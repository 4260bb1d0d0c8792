//! Trains a model of any kind in this process, and applies one to new texts.

pub mod counts;
#[cfg(not(feature = "neural"))]
#[path = "etm_absent.rs"]
mod etm;
mod inference;
mod local;

#[cfg(feature = "neural")]
use redian_etm as etm;

pub use inference::Inference;
pub use local::{LocalJob, SweepObserver, worker};
