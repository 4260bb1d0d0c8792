//! Saved models and classifiers, and the layout of a RUN folder. This is the only code that knows
//! bincode.

mod choice;
mod claim;
pub mod classifier;
mod codec;
mod columns;
mod contents;
mod embedded;
mod error;
mod frozen;
mod in_use;
pub mod layout;
mod manifest;
mod renumbering;
mod rows;
mod saved;
mod staging;
mod themes;
mod workspace;

pub use choice::{Candidate, Choice, Reason, Stability};
pub use claim::Claim;
pub use codec::{decode, encode};
pub use columns::ColumnModel;
pub use contents::{DocumentRow, Fitted, FittedKind, TermInYear, WordPair};
pub use embedded::{Embedded, Senses, VectorSource};
pub use error::{Error, Result};
pub use in_use::rename;
pub use manifest::{Checksum, Manifest};
pub use rows::{BLOCK_ROWS, Block, RowWriter, read_blocks};
pub use saved::{FORMAT_VERSION, ModelWriter, SavedModel};
pub use staging::{StagedRun, real_path};
pub use themes::{Centroid, GivenTheme, ThemeEmbeddings, ThemeTerm, Themes};
pub use workspace::discard_unfinished;
