//! Tells calls for papers, errata and other notices from papers.
//!
//! The title must say what the record is. Where a paper could bear the same title, the abstract
//! must agree. In doubt the record is a paper, and so is every record without a title.

mod chinese;
mod english;

use redian_types::is_han;
use serde::{Deserialize, Serialize};

use crate::Record;

/// A notice says what it is at once, so no more of its abstract is searched.
const OPENING_CHARACTERS: usize = 400;

/// A kind of record that databases list among the papers, though it reports no research.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Notice {
    CallForPapers,
    Meeting,
    Contents,
    Erratum,
    /// Editorial boards, thanks to reviewers, subscriptions, and prefaces without a text.
    JournalMatter,
    Obituary,
}

impl Notice {
    pub fn of(record: &Record) -> Option<Self> {
        let body = match record.r#abstract.is_empty() {
            true => &record.text,
            false => &record.r#abstract,
        };
        let end = body.char_indices().nth(OPENING_CHARACTERS);
        let opening = end.map_or(body.as_str(), |(end, _)| &body[..end]);
        match record.title.contains(is_han) {
            true => chinese::notice(&record.title, opening),
            false => english::notice(&record.title, opening),
        }
    }

    /// What `dropped.csv` says of it.
    pub fn reason(self) -> &'static str {
        match self {
            Self::CallForPapers => "a notice: call for papers or guide for authors",
            Self::Meeting => "a notice: announcement or report of a meeting",
            Self::Contents => "a notice: table of contents or index",
            Self::Erratum => "a notice: erratum or retraction",
            Self::JournalMatter => "a notice: editorial board, preface or other journal matter",
            Self::Obituary => "a notice: obituary",
        }
    }
}

/// Phrases, separated by `|`.
#[derive(Clone, Copy)]
struct Phrases(&'static str);

impl Phrases {
    fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split('|')
    }

    fn has(self, text: &str) -> bool {
        self.0.contains(text) && self.iter().any(|phrase| phrase == text)
    }

    fn occur_in(self, text: &str) -> bool {
        self.iter().any(|phrase| text.contains(phrase))
    }

    fn start(self, text: &str) -> bool {
        self.iter().any(|phrase| text.starts_with(phrase))
    }

    fn end(self, text: &str) -> bool {
        self.iter().any(|phrase| text.ends_with(phrase))
    }
}
