//! Finds the records that describe the same paper, from 32 bytes of hashes for each.

pub(crate) mod print;

use std::cmp::Reverse;

use redian_types::is_han;
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

use crate::Record;

/// Two abstracts that start or end with this many equal letters are the same abstract.
const ANCHOR_LETTERS: usize = 32;
/// Abstracts of this length that differ at both ends belong to different papers.
const TELLING_ABSTRACT_BYTES: usize = 200;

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

/// A hash of 0 stands for a missing value.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
struct Fingerprint {
    doi: u64,
    title: u64,
    abstract_start: u32,
    abstract_end: u32,
    fullness: u32,
    year: i16,
    common_title: bool,
    telling_abstract: bool,
}

/// Sees every record once, in order, and then says which repeat another.
#[derive(Default)]
pub struct Duplicates {
    prints: Vec<Fingerprint>,
}

impl Duplicates {
    pub fn observe(&mut self, record: &Record) {
        self.observe_print(Self::print(record));
    }

    pub fn finish(self) -> Verdicts {
        let count = u32::try_from(self.prints.len()).expect("fewer than 2^32 records");
        let mut papers = Papers {
            prints: self.prints,
            parents: (0..count).collect(),
        };
        papers.for_each_run(
            |print| (print.doi != 0).then_some(print.doi),
            Papers::join_all,
        );
        for anchor in [
            |print: &Fingerprint| print.abstract_start,
            |print: &Fingerprint| print.abstract_end,
        ] {
            let key = |print: &Fingerprint| {
                (print.title != 0 && anchor(print) != 0).then(|| (print.title, anchor(print)))
            };
            papers.for_each_run(key, Papers::join_where_years_agree);
        }
        let key = |print: &Fingerprint| {
            (print.title != 0 && !print.common_title).then_some((print.title, print.year))
        };
        papers.for_each_run(key, Papers::join_unless_told_apart);
        Verdicts {
            kept: (0..count).map(|index| papers.fullest(index)).collect(),
        }
    }
}

/// Which records are kept, by their place among those observed.
pub struct Verdicts {
    kept: Vec<u32>,
}

impl Verdicts {
    /// The kept record that this one repeats. Being the fullest, it may come before or after it.
    pub fn repeats(&self, index: usize) -> Option<usize> {
        self.kept
            .get(index)
            .map(|&kept| kept as usize)
            .filter(|&kept| kept != index)
    }

    pub fn duplicates(&self) -> usize {
        (0..self.kept.len())
            .filter(|&index| self.repeats(index).is_some())
            .count()
    }
}

/// Disjoint sets of records. A set's root is its fullest record, and carries the set's DOI.
struct Papers {
    prints: Vec<Fingerprint>,
    parents: Vec<u32>,
}

impl Papers {
    fn print(&self, index: u32) -> &Fingerprint {
        &self.prints[index as usize]
    }

    fn fullest(&mut self, mut index: u32) -> u32 {
        while self.parents[index as usize] != index {
            let grandparent = self.parents[self.parents[index as usize] as usize];
            self.parents[index as usize] = grandparent;
            index = grandparent;
        }
        index
    }

    /// Records with different DOIs are never joined, not even by way of a third.
    fn join(&mut self, a: u32, b: u32) {
        let mut roots = [self.fullest(a), self.fullest(b)];
        roots.sort_by_key(|&root| (Reverse(self.print(root).fullness), root));
        let [kept, other] = roots;
        let dois = roots.map(|root| self.print(root).doi);
        if dois[0] == dois[1] || dois.contains(&0) {
            self.prints[kept as usize].doi = dois[0].max(dois[1]);
            self.parents[other as usize] = kept;
        }
    }

    /// Visits each run of two or more records with one key, sorted by year and DOI.
    fn for_each_run<K: Ord>(
        &mut self,
        key: impl Fn(&Fingerprint) -> Option<K>,
        visit: fn(&mut Self, &[u32]),
    ) {
        let mut order = Vec::with_capacity(self.prints.len());
        order.extend(
            (0..self.parents.len() as u32).filter(|&index| key(self.print(index)).is_some()),
        );
        order.sort_unstable_by_key(|&index| {
            let print = self.print(index);
            (key(print), print.year, print.doi, index)
        });
        let mut rest = order.as_slice();
        while let Some(&first) = rest.first() {
            let shared = key(self.print(first));
            let length = rest
                .iter()
                .take_while(|&&index| key(self.print(index)) == shared)
                .count();
            if length > 1 {
                visit(self, &rest[..length]);
            }
            rest = &rest[length..];
        }
    }

    fn join_all(&mut self, run: &[u32]) {
        for pair in run.windows(2) {
            self.join(pair[0], pair[1]);
        }
    }

    /// A paper that is online first has no year yet.
    fn join_where_years_agree(&mut self, run: &[u32]) {
        for pair in run.windows(2) {
            if [0, self.print(pair[1]).year].contains(&self.print(pair[0]).year) {
                self.join(pair[0], pair[1]);
            }
        }
    }

    /// Where DOIs or abstracts show that several papers bear a title, it identifies none.
    fn join_unless_told_apart(&mut self, run: &[u32]) {
        let (mut doi, mut with_abstract) = (None, None);
        for &index in run {
            let root = self.fullest(index);
            let own_doi = self.print(root).doi;
            if own_doi != 0 && *doi.get_or_insert(own_doi) != own_doi {
                return;
            }
            if self.print(index).telling_abstract && *with_abstract.get_or_insert(root) != root {
                return;
            }
        }
        self.join_all(run);
    }
}

impl Fingerprint {
    fn of(record: &Record) -> Self {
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
            doi: record
                .doi
                .as_ref()
                .map_or(0, |doi| hash(&doi.trim().to_lowercase())),
            // Thousands of records may bear a common title: too many for 32 bits to tell apart.
            title: hash(&title)
                ^ if common_title {
                    anchors[0].rotate_left(32)
                } else {
                    0
                },
            abstract_start: anchors[0] as u32,
            abstract_end: anchors[1] as u32,
            fullness: fullness(record),
            year: record.year.unwrap_or(0) as i16,
            common_title,
            telling_abstract: body.len() >= TELLING_ABSTRACT_BYTES,
        }
    }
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
fn fullness(record: &Record) -> u32 {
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
    u32::try_from(body + keywords + bonus).unwrap_or(u32::MAX)
}
