//! Queues jobs, hands their tasks to workers, and merges the results.
//!
//! The [`scheduler`] makes every decision and does no I/O. A [`Driver`] carries out its decisions
//! on a job's folder, and leaves only the delivery of tasks to its caller. The [`server`] delivers
//! them by gRPC, and keeps a queue of jobs.

mod driver;
mod files;
pub mod scheduler;
pub mod server;

pub use driver::{Driver, Output, Timing};
pub use files::{BareModel, JobFolder, Spool, Spooled};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The message names the cause and the cure.
    #[error("{0}")]
    Failed(String),
    #[error(transparent)]
    Saved(#[from] redian_model::Error),
}

impl Error {
    pub(crate) fn failed(cause: impl ToString) -> Self {
        Self::Failed(cause.to_string())
    }
}
