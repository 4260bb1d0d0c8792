//! Papers, and the records that were left out.

use serde::{Deserialize, Serialize};

/// One paper or document. Any field but `id` and `source` may be empty.
///
/// A coordinator's state stores it as it stands, so its fields and their order never change.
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

/// A paper with every field that is read. [`Record`] has the fields that models use and never
/// changes, so a new field goes here.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Paper {
    pub record: Record,
}

impl From<Record> for Paper {
    fn from(record: Record) -> Self {
        Self { record }
    }
}

/// A record that was left out, and why. It is stored as it stands, so its shape never changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dropped {
    pub id: String,
    pub source: String,
    pub reason: String,
}
