//! What reading yields.

use serde::{Deserialize, Serialize};

/// One paper or document. Any field but `id` and `source` may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub id: String,
    pub title: String,
    pub r#abstract: String,
    pub text: String,
    pub keywords: Vec<String>,
    pub year: Option<i32>,
    pub label: Option<String>,
    pub citations: Option<u32>,
    pub downloads: Option<u32>,
    pub doi: Option<String>,
    /// Where the record starts, as `file:line`.
    pub source: String,
}

impl Record {
    /// One line of JSON, without the line end, that reads back as the same record.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("strings and integers always serialise")
    }
}

/// A record that was left out, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dropped {
    pub id: String,
    pub source: String,
    pub reason: String,
}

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
}
