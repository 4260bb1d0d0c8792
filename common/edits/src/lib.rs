//! What the user changed in a RUN, and the model as those changes leave it.
//!
//! The trained model is never touched. The [`Log`] in `edits.toml` is replayed over it whenever the
//! RUN is opened, so taking an edit off the log undoes it exactly.

mod log;
mod pairs;
mod replay;
mod revision;

pub use log::{Checked, Edit, FORMAT_VERSION, Log, Part, TopicName};
pub use pairs::ChosenPairs;
pub use revision::{DROPPED_TOPIC, NOT_SHOWN, Revision};
