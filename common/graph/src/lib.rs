//! Weighted graphs, and their clusters.
//!
//! The same graph and seed give the same clusters on any threads and CPU: sums have a fixed order,
//! and no logarithm or hash map is used. That is why this is no library's Leiden.

mod graph;
mod labels;
mod leiden;
mod random;

pub use graph::Graph;
pub use labels::{Tally, renumber, sizes};
pub use leiden::{consensus, leiden, quick_leiden};
pub use random::{Random, mix};
