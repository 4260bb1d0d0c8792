//! Format 1 of a saved estimator.

use super::Frozen;
use super::topics::TopicModel;

frozen! {
    struct ColumnModel for crate::ColumnModel {
        width: u32,
        columns: Vec<u32>,
        model: TopicModel,
        sweeps: u32,
    }
}
