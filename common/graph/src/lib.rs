//! Weighted graphs, their clusters and their layout.
//!
//! The same graph and seed give the same clusters on any threads and CPU: sums have a fixed order,
//! and no logarithm or hash map is used. That is why this is no library's Leiden.

mod betweenness;
mod graph;
mod labels;
mod layout;
mod leiden;
mod random;

pub use betweenness::betweenness;
pub use graph::Graph;
pub use labels::{Tally, renumber, sizes};
pub use layout::{layout, normalise};
pub use leiden::{best_leiden, consensus, leiden, quick_leiden};
pub use random::{Random, mix};
