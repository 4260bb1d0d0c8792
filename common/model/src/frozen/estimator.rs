//! Formats 1 and 2 of a saved estimator.

use super::Frozen;
use super::topics::TopicModel;
use crate::{Result, decode, encode};

pub(crate) fn write(live: &crate::ColumnModel) -> Vec<u8> {
    encode(&(ColumnModel::freeze(live), live.model.stops_early()))
}

pub(crate) fn read(version: u32, bytes: &[u8]) -> Result<crate::ColumnModel> {
    let (stored, stops_early): (ColumnModel, bool) = match version {
        ..2 => (decode(bytes)?, false),
        _ => decode(bytes)?,
    };
    let mut live = stored.thaw()?;
    live.model.set_stops_early(stops_early);
    Ok(live)
}

frozen! {
    struct ColumnModel for crate::ColumnModel {
        width: u32,
        columns: Vec<u32>,
        model: TopicModel,
        sweeps: u32,
    }
}
