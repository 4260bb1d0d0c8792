//! The 32 bytes of hashes by which a record is compared with the others.

use redian_types::is_han;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

use crate::Record;

/// Two abstracts that start or end with this many equal letters are the same abstract.
const ANCHOR_LETTERS: usize = 32;
/// Abstracts of this length that differ at both ends belong to different papers.
const LONG_ABSTRACT_BYTES: usize = 200;

/// Two titles that differ within this many letters of both ends are clearly different.
const TITLE_END_LETTERS: usize = 16;
/// How much of each is kept, to fit the fingerprint's size.
const DOI_BYTES: usize = 6;
const COMPLETENESS_BYTES: usize = 3;

/// Normalised titles that many papers bear, beyond those of one word or four characters.
const COMMON_TITLES: &str = "guesteditorial editorialboard editorialintroduction editorialnote \
    editorialcomment editorsnote editorsintroduction guesteditorsintroduction fromtheeditor \
    fromtheeditors letterfromtheeditor lettertotheeditor letterstotheeditor inthisissue \
    introductiontothespecialissue prefacetothespecialissue specialissue bookreview bookreviews \
    booksreceived frontmatter backmatter tableofcontents authorindex subjectindex titlepage \
    callforpapers authorsreply authorreply theauthorsreply authorsresponse inreply inmemoriam \
    invitedcommentary invitedtalk keynoteaddress concludingremarks generaldiscussion \
    issueinformation researchhighlights newsinbrief retractionnotice messagefromthechairs \
    welcomemessage programcommittee organizingcommittee casereport \
    主持人的话 专栏主持人语 栏目主持人语 本期主持人语 专题主持人语 编辑部的话 写在前面的话 \
    本刊征稿启事 本刊投稿须知 本刊编辑部声明 征订启事 本期内容导读";

/// All that [`Duplicates`](crate::Duplicates) needs of a record. A hash of 0 is a missing value.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Fingerprint {
    pub(super) doi: u64,
    pub(super) title: u64,
    /// Of its first and its last letters, if there is a DOI.
    title_ends: [u16; 2],
    chinese_title: bool,
    pub(super) abstract_start: u32,
    pub(super) abstract_end: u32,
    pub(super) completeness: u32,
    pub(super) year: i16,
    pub(super) common_title: bool,
    pub(super) long_abstract: bool,
}

impl Fingerprint {
    /// Rises whenever a record would get other bytes, so that stored ones are known to be stale.
    pub const VERSION: u32 = 2;

    pub fn to_bytes(&self) -> [u8; 32] {
        let flags = u8::from(self.common_title)
            | u8::from(self.long_abstract) << 1
            | u8::from(self.chinese_title) << 2;
        let fields: [&[u8]; 9] = [
            &self.doi.to_le_bytes()[..DOI_BYTES],
            &self.title.to_le_bytes(),
            &self.title_ends[0].to_le_bytes(),
            &self.title_ends[1].to_le_bytes(),
            &self.abstract_start.to_le_bytes(),
            &self.abstract_end.to_le_bytes(),
            &self.completeness.to_le_bytes()[..COMPLETENESS_BYTES],
            &self.year.to_le_bytes(),
            &[flags],
        ];
        fields
            .concat()
            .try_into()
            .expect("the fields take 32 bytes")
    }

    /// Whether two records with one DOI are surely different papers, of one supplement or book.
    pub(super) fn differs_from(&self, other: &Self) -> bool {
        let may_be_translated = self.chinese_title != other.chinese_title;
        if self.title == 0 || other.title == 0 || may_be_translated {
            return false;
        }
        let same_ends = [0, 1].map(|end| self.title_ends[end] == other.title_ends[end]);
        let same_ends = same_ends.into_iter().filter(|&same| same).count();
        if self.abstract_start != 0 && other.abstract_start != 0 {
            return same_ends + usize::from(self.abstract_end == other.abstract_end) < 2;
        }
        // All the papers of a supplement have its year.
        same_ends == 0 && (self.year == other.year || self.year == 0 || other.year == 0)
    }

    pub fn of(record: &Record) -> Self {
        let title = normalised(record.title.chars(), usize::MAX);
        let common_title = is_common(&record.title, &title);
        let body = if record.r#abstract.is_empty() {
            &record.text
        } else {
            &record.r#abstract
        };
        let anchors = match (title.is_empty(), common_title) {
            (true, _) => [0; 2],
            // Editorials open and close with the same phrases: all of the text must agree.
            (_, true) => [hash(&normalised(body.chars(), usize::MAX)); 2],
            _ => [
                hash(&normalised(body.chars(), ANCHOR_LETTERS)),
                hash(&normalised(body.chars().rev(), ANCHOR_LETTERS)),
            ],
        };
        Self {
            doi: record.doi.as_ref().map_or(0, |doi| {
                hash(&doi.trim().to_lowercase()) >> (64 - 8 * DOI_BYTES)
            }),
            // Thousands of records may bear a common title: too many for 32 bits to tell apart.
            title: hash(&title)
                ^ if common_title {
                    anchors[0].rotate_left(32)
                } else {
                    0
                },
            title_ends: record
                .doi
                .as_ref()
                .map_or([0; 2], |_| title_ends(&record.title)),
            chinese_title: !title.is_ascii() && title.contains(is_han),
            abstract_start: anchors[0] as u32,
            abstract_end: anchors[1] as u32,
            completeness: completeness(record),
            year: record.year.unwrap_or(0) as i16,
            common_title,
            long_abstract: body.len() >= LONG_ABSTRACT_BYTES,
        }
    }
}

/// The start is that of the main title, since some databases leave the subtitle out.
fn title_ends(title: &str) -> [u16; 2] {
    let main = title.chars().take_while(|c| !matches!(c, ':' | '：' | '—'));
    [
        normalised(main, TITLE_END_LETTERS),
        normalised(title.chars().rev(), TITLE_END_LETTERS),
    ]
    .map(|end| hash(&end) as u16)
}

fn hash(text: &str) -> u64 {
    if text.is_empty() {
        0
    } else {
        xxh3_64(text.as_bytes())
    }
}

/// The first `letters` letters and digits, without case, width or accents. C++ is not C#.
fn normalised(text: impl Iterator<Item = char>, letters: usize) -> String {
    let kept = |c: &char| c.is_alphanumeric() || matches!(c, '+' | '#');
    let mut normal = String::with_capacity(96);
    for c in text.filter(kept).take(letters) {
        if c.is_ascii() || is_han(c) {
            normal.push(c.to_ascii_lowercase());
        } else {
            normal.extend(c.nfkd().filter(kept).flat_map(char::to_lowercase));
        }
    }
    normal
}

fn is_common(title: &str, normal: &str) -> bool {
    let one_word = !normal.contains(is_han) && !title.trim().contains(' ');
    one_word
        || normal.chars().nth(4).is_none()
        || (normal.len() <= 32
            && COMMON_TITLES
                .split_ascii_whitespace()
                .any(|common| common == normal))
}

/// Bytes of text, and a bonus for each field that is there, by its worth to the analysis.
fn completeness(record: &Record) -> u32 {
    let body = record.r#abstract.len() + record.text.len();
    let keywords: usize = record.keywords.iter().map(String::len).sum();
    let bonuses = [
        (body > 0, 1000),
        (record.year.is_some(), 200),
        (keywords > 0, 100),
        (record.citations.is_some(), 50),
        (record.downloads.is_some(), 50),
        (record.label.is_some(), 50),
        (record.doi.is_some(), 50),
    ];
    let bonus: usize = bonuses
        .iter()
        .map(|&(present, worth)| usize::from(present) * worth)
        .sum();
    (body + keywords + bonus).min((1 << (8 * COMPLETENESS_BYTES)) - 1) as u32
}
