//! What every job shares: the user's settings, errors, progress, and reading records.

mod change;
mod config;
mod control;
mod error;
pub mod files;
pub mod input;
pub mod memory;
mod options;
mod presentation;
mod settings;
mod spec;
mod themes_file;
mod wording;

pub use change::Change;
pub use control::{Control, Event, Stage};
pub use error::{Error, Result};
pub use options::{
    Colours, FigureFormat, InputOptions, Lang, ModelKind, Options, Order, ReportOptions,
    VocabularyOptions,
};
pub use redian_types::Selection;
pub use settings::thread_pool;
pub use spec::{check_distributed, local_spec, spec};
pub use wording::listed;
