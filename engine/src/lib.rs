//! Whole jobs as a library. Each takes a [`Control`], which hears of its progress and can stop it.

mod control;
mod error;
mod options;

pub use control::{Control, Event, Stage};
pub use error::{Error, Result};
pub use options::{InputOptions, Options, VocabularyOptions};
