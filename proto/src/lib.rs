//! What the coordinator, its workers and its clients say to each other.
//!
//! Tasks and replies are plain values. Within one process they are passed as they are; between
//! processes they are encoded, and cut into the [`chunks`] of the gRPC protocol, [`v1`].

pub mod chunks;
pub mod frames;
mod method;
pub mod net;
mod numbering;
mod packed;
pub mod parts;
mod spec;
mod task;
mod topics;
pub mod v1;

pub use method::{ChooseBy, Detail, Start};
pub use numbering::{Numbering, TokenCounts};
pub use packed::SharedPlan;
pub use spec::{EarlierModel, Fit, JobSpec};
pub use task::{Broadcast, Outcome, Reply, ShardSize, Task, TaskId, Work};
pub use topics::Topics;

#[deprecated(note = "renamed to `Broadcast`")]
pub type Briefing = Broadcast;
