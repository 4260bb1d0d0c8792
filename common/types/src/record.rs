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
/// changes, so a new field goes in [`Details`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Paper {
    #[serde(flatten)]
    pub record: Record,
    #[serde(flatten)]
    pub details: Details,
    /// Why the user's selection leaves it out of training, if it does.
    #[serde(skip)]
    pub unselected: Option<String>,
}

/// Who wrote a paper, where it appeared and what it cites. Names are spelled as the database has them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Details {
    pub authors: Vec<String>,
    /// Each once, without its departments.
    pub institutions: Vec<String>,
    /// Each once, by its usual short English name.
    pub countries: Vec<String>,
    pub references: Vec<String>,
    pub venue: Option<String>,
    pub r#type: Option<String>,
    pub database: Option<String>,
    /// [`Self::INDEX_TERMS`] if the keywords are the database's, and not the authors' own.
    pub keyword_source: Option<String>,
    /// The English title and keywords that some databases give a Chinese paper.
    pub translations: Vec<String>,
}

impl Details {
    pub const INDEX_TERMS: &str = "index";

    pub fn bytes(&self) -> usize {
        let lists = [
            &self.authors,
            &self.institutions,
            &self.countries,
            &self.references,
            &self.translations,
        ];
        let texts = lists
            .into_iter()
            .flatten()
            .chain(&self.venue)
            .chain(&self.r#type);
        texts.map(String::len).sum()
    }
}

impl Paper {
    pub fn new(record: Record, details: Details) -> Self {
        Self {
            record,
            details,
            unselected: None,
        }
    }

    /// One line of JSON, without the line end, that reads back as the same paper.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("strings and integers always serialise")
    }
}

impl From<Record> for Paper {
    fn from(record: Record) -> Self {
        Self::new(record, Details::default())
    }
}

/// A record that was left out, and why. It is stored as it stands, so its shape never changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dropped {
    pub id: String,
    pub source: String,
    pub reason: String,
}
