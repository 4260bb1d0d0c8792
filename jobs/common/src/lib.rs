//! What every job shares: the user's settings, errors, progress, and reading records.

mod config;
mod control;
mod error;
pub mod files;
pub mod input;
pub mod memory;
mod options;
mod settings;
mod spec;
mod wording;

pub use control::{Control, Event, Stage};
pub use error::{Error, Result};
pub use options::{
    InputOptions, Lang, ModelKind, Options, Order, ReportOptions, VocabularyOptions,
};
pub use settings::thread_pool;
pub use spec::{check_distributed, local_spec, spec};
pub use wording::listed;
