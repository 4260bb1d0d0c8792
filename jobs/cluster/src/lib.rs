//! The same job on a cluster: its two services, and the calls of a client. A [`Host`] and its
//! [`Partition`]s are a cluster for one job, whose documents are on the workers' machines already.
//!
//! Every function blocks. A service runs until its [`Control`] is cancelled, and then ends in good
//! order; it logs through `tracing`.

mod access;
mod client;
mod fetch;
mod host;
mod partition;
mod services;
mod spill;
mod submit;

use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

pub use access::Remote;
pub use client::Client;
pub use host::{Host, HostOptions};
pub use partition::Partition;
pub use redian_coordinator::server::Listening;
pub use redian_proto::parts::Rank;
pub use redian_proto::v1::{Job, Stage, State};
pub use services::{CoordinatorOptions, WorkerOptions, coordinator, worker};

use redian_job::{Control, Error, Result};

#[deprecated(note = "renamed to `Partition`")]
pub type Part = Partition;
#[deprecated(note = "renamed to `Rank`")]
pub type Seat = Rank;

/// Resolves once the control's flag is set.
async fn cancelled(control: &Control) {
    while !control.is_cancelled() {
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

/// Threads for connections alone. They only copy bytes, so few are needed.
fn runtime(threads: usize) -> Result<Runtime> {
    let mut builder = Builder::new_multi_thread();
    let runtime = builder.worker_threads(threads).enable_all().build();
    runtime.map_err(|error| Error::Failed(format!("cannot start threads: {error}")))
}
