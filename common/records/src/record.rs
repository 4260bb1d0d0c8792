//! What reading yields.

use redian_types::{Dropped, Record};
use serde::{Deserialize, Serialize};

/// What [`read`](crate::read) hands to its sink, in the order of the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    Record(Record),
    Dropped(Dropped),
    Warning(String),
}

/// How to read. The defaults suit any database export.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReadOptions {
    /// `FIELD=HEADER` pairs, for columns and JSON keys that are not known by name.
    pub columns: Vec<String>,
    /// The encoding of every text file, instead of a guess for each.
    pub encoding: Option<String>,
    /// A broken record or a cut-off file is an error.
    pub strict: bool,
    /// Text is not cleaned.
    pub verbatim: bool,
    /// Files that hold no records, though they may lie in a folder of records.
    pub word_lists: Vec<std::path::PathBuf>,
    /// Lines are counted from after so many, for a file that is one part of a longer one.
    #[serde(default)]
    pub lines_before: u64,
}
