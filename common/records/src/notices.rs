//! Tells calls for papers, errata and other notices from papers.
//!
//! The document type or the title must say what the record is. Where a paper could bear the same title, the abstract
//! must agree. In doubt the record is a paper, and so is every record without a title.

mod chinese;
mod english;

use redian_types::is_han;
use serde::{Deserialize, Serialize};

use crate::fields::fold;
use crate::{Paper, Record};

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
    /// A book review, an editorial or a news item, by its document type, that has no abstract.
    Commentary,
}

/// Document types, folded, that are never papers.
const TYPES: [(Notice, Phrases); 4] = [
    (
        Notice::Erratum,
        Phrases(
            "correction|correctionaddition|erratum|publishederratum|retraction|retractionnotice|retractionofpublication",
        ),
    ),
    (Notice::Meeting, Phrases("conferencereview|meetingsummary")),
    (Notice::JournalMatter, Phrases("paratext|frontmatter")),
    (
        Notice::Obituary,
        Phrases("obituary|biographicalitem|itemaboutanindividual"),
    ),
];
const COMMENTARIES: Phrases = Phrases("bookreview|editorial|editorialmaterial|newsitem");

impl Notice {
    /// By its document type, or else as [`of`](Self::of) tells.
    pub fn of_paper(
        Paper {
            record, details, ..
        }: &Paper,
    ) -> Option<Self> {
        let lacks_text = record.r#abstract.is_empty() && record.text.is_empty();
        let by_type = |name: String| match TYPES.iter().find(|(_, names)| names.has(&name)) {
            Some((notice, _)) => Some(*notice),
            None => (lacks_text && COMMENTARIES.has(&name)).then_some(Self::Commentary),
        };
        let types = details
            .r#type
            .iter()
            .flat_map(|types| types.split(';'))
            .map(fold);
        types
            .into_iter()
            .find_map(by_type)
            .or_else(|| Self::of(record))
    }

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
            Self::Commentary => "a notice: book review, editorial or news item without an abstract",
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
