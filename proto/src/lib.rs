//! What the coordinator, its workers and its clients say to each other.
//!
//! Tasks and replies are plain values. Within one process they are passed as they are.

pub mod frames;
mod packed;
mod spec;
mod task;

pub use packed::SharedPlan;
pub use spec::{Fit, JobSpec};
pub use task::{Briefing, Outcome, Reply, ShardSize, Task, TaskId, Work};
