//! What is saved. This is the only code that knows bincode and the layout of a RUN folder.

mod choice;
pub mod classifier;
mod codec;
mod columns;
mod contents;
mod embedded;
mod error;
mod format_1;
pub mod layout;
mod manifest;
mod rows;
mod saved;
mod staging;
mod workspace;

pub use choice::{Candidate, Choice, Reason, Stability};
pub use codec::{decode, encode};
pub use columns::ColumnModel;
pub use contents::{DocumentRow, Fitted, TermInYear, WordPair};
pub use embedded::{Embedded, Senses, VectorSource};
pub use error::{Error, Result};
pub use manifest::FORMAT_VERSION;
pub use rows::{BLOCK_ROWS, Block};
pub use saved::{ModelWriter, SavedModel};
pub use staging::StagedRun;
pub use workspace::discard_unfinished;
