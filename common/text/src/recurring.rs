//! Sentences that recur in many abstracts, such as a publisher's notice.
//!
//! A sentence is known by a *key*: a hash that ignores names, numbers and short words. Saved models
//! hold keys, so neither [`sentences`] nor [`key`] may ever change.

use foldhash::{HashMap, HashSet};
use redian_types::{Record, is_han};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// A sentence recurs if it is in this many different papers, and in one abstract in [`ONE_IN`].
pub const FEWEST_PAPERS: usize = 5;
pub const ONE_IN: usize = 1000;
/// A shorter sentence is too likely to recur by chance. A Chinese character takes three.
const FEWEST_BYTES: usize = 24;
/// With fewer ordinary words than this, a sentence's names and numbers count too.
const FEWEST_PLAIN_WORDS: usize = 5;
/// The key of a sentence that is never removed.
const TOO_SHORT: u64 = 0;

/// An opening sentence recurs because the field writes so, unless it has one of these.
const PUBLISHERS_WORDS: [&str; 16] = [
    "copyright",
    "©",
    "rights reserved",
    "creative commons",
    "peer review",
    "peer-review",
    "this preprint",
    "this manuscript",
    "this abstract",
    "this content",
    "this record",
    "the publisher",
    "版权",
    "版權",
    "本刊",
    "转载",
];

/// What [`RecurringSentences`] needs of a record, which may be held elsewhere.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SentenceKeys {
    /// The same for two copies of a paper.
    paper: u64,
    keys: Vec<u64>,
    opens_with_notice: bool,
}

impl SentenceKeys {
    pub fn of(record: &Record) -> Self {
        if record.r#abstract.is_empty() {
            return Self::default();
        }
        let mut letters = Vec::new();
        let keys = Vec::from_iter(sentences(&record.r#abstract).map(|it| key(it, &mut letters)));
        letters.clear();
        push_letters(
            if record.title.is_empty() {
                &record.r#abstract
            } else {
                &record.title
            },
            &mut letters,
        );
        let first = sentences(&record.r#abstract)
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        Self {
            paper: xxh3_64(&letters),
            keys,
            opens_with_notice: PUBLISHERS_WORDS.iter().any(|words| first.contains(words)),
        }
    }
}

/// Sees every record once, in order, and then says which sentences recur. A sentence takes 8 bytes.
#[derive(Default)]
pub struct RecurringSentences {
    keys: Vec<u64>,
    /// Each record's paper, where its keys end, and whether it opens with a publisher's words.
    records: Vec<(u64, usize, bool)>,
}

/// An abstract that starts or ends with a recurring sentence.
pub struct Trimmed {
    pub record: usize,
    /// For each of the two ends that is removed, the key of the sentence that is there instead.
    pub ends: [Option<u64>; 2],
    pub is_emptied: bool,
}

impl RecurringSentences {
    pub fn observe(&mut self, record: SentenceKeys) {
        self.keys.extend(record.keys);
        (self.records).push((record.paper, self.keys.len(), record.opens_with_notice));
    }

    /// The keys of the sentences to remove, in rising order.
    pub fn find(&self) -> Vec<u64> {
        let abstracts = self.abstracts().count();
        let frequent = self.frequent(FEWEST_PAPERS.max(abstracts.div_ceil(ONE_IN)));
        // By key: its uses after an abstract's own sentences, less those before them.
        let mut votes: HashMap<u64, i64> = HashMap::default();
        let mut emptied = 0;
        for (record, keys) in self.abstracts() {
            let own = keys.iter().position(|key| !frequent.contains(key));
            emptied += usize::from(own.is_none());
            let opening = own.filter(|_| !self.records[record].2).unwrap_or(0);
            for (place, key) in keys
                .iter()
                .enumerate()
                .filter(|(_, key)| frequent.contains(key))
            {
                *votes.entry(*key).or_default() += if place < opening { -1 } else { 1 };
            }
        }
        // Texts that are put together from set sentences have nothing else to be modelled by.
        if 2 * emptied > abstracts {
            return Vec::new();
        }
        let mut found = Vec::from_iter(votes.into_iter().filter(|it| it.1 > 0).map(|it| it.0));
        found.sort_unstable();
        found
    }

    /// `removed` is what [`find`](Self::find) gave.
    pub fn trimmed<'a>(&'a self, removed: &'a [u64]) -> impl Iterator<Item = Trimmed> {
        let stays = |key: &&u64| removed.binary_search(key).is_err();
        self.abstracts().filter_map(move |(record, keys)| {
            let kept = [keys.iter().find(stays), keys.iter().rfind(stays)];
            let ends = [(keys.first(), kept[0]), (keys.last(), kept[1])];
            let ends =
                ends.map(|(end, kept)| (end != kept).then(|| kept.copied().unwrap_or(TOO_SHORT)));
            let is_emptied = kept[0].is_none();
            (ends != [None; 2]).then_some(Trimmed {
                record,
                ends,
                is_emptied,
            })
        })
    }

    fn abstracts(&self) -> impl Iterator<Item = (usize, &[u64])> {
        let mut start = 0;
        let all = (self.records.iter())
            .map(move |&(_, end, _)| &self.keys[std::mem::replace(&mut start, end)..end]);
        all.enumerate().filter(|(_, keys)| !keys.is_empty())
    }

    /// The keys that so many different papers have.
    fn frequent(&self, fewest: usize) -> HashSet<u64> {
        // Nearly all keys are unique, and a table of counts rules them out without a map.
        let cells = self.keys.len().next_power_of_two().min(1 << 22);
        let cell = |key: u64| key as usize & (cells - 1);
        let mut counts = vec![0_u32; cells];
        for &key in &self.keys {
            counts[cell(key)] = counts[cell(key)].saturating_add(1);
        }
        let mut papers: HashMap<u64, HashSet<u64>> = HashMap::default();
        for (record, keys) in self.abstracts() {
            for &key in keys
                .iter()
                .filter(|&&key| key != TOO_SHORT && counts[cell(key)] as usize >= fewest)
            {
                let papers = papers.entry(key).or_default();
                if papers.len() < fewest {
                    papers.insert(self.records[record].0);
                }
            }
        }
        papers
            .into_iter()
            .filter(|(_, papers)| papers.len() >= fewest)
            .map(|it| it.0)
            .collect()
    }
}

/// An abstract without the sentences whose keys are in `removed`. `each` is shown those.
pub(crate) fn without(text: &str, removed: &[u64], mut each: impl FnMut(&str)) -> String {
    let (mut kept, mut letters) = (String::with_capacity(text.len()), Vec::new());
    for sentence in sentences(text) {
        match removed.binary_search(&key(sentence, &mut letters)) {
            Ok(_) => each(sentence),
            Err(_) => kept.push_str(sentence),
        }
    }
    kept
}

/// Each with the white space after it, so that together they are the text.
fn sentences(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        // 0xe3 and 0xef start the Chinese full stops.
        let marks = text.bytes().enumerate();
        let mut marks = marks.filter(|(_, byte)| matches!(byte, b'.' | b'!' | b'?' | 0xe3 | 0xef));
        let end = marks.find_map(|(at, byte)| {
            let rest = text[at..].strip_prefix(['.', '!', '?', '。', '！', '？', '．'])?;
            let closed = rest.trim_start_matches([')', ']', '"', '”', '）']);
            let next = closed.trim_start();
            let opens = next.starts_with(|c: char| c.is_uppercase() || "([©".contains(c));
            let ends = !byte.is_ascii()
                || next.starts_with(is_han)
                || (opens && next.len() < closed.len());
            ends.then_some(text.len() - next.len())
        });
        let sentence;
        (sentence, text) = text.split_at(end.unwrap_or(text.len()));
        Some(sentence).filter(|sentence| !sentence.is_empty())
    })
}

pub(crate) fn key(sentence: &str, letters: &mut Vec<u8>) -> u64 {
    letters.clear();
    let mut plain_words = 0;
    if sentence.contains(is_han) {
        // A journal's name stands in 《》.
        let outside = sentence
            .split('《')
            .map(|part| part.rsplit('》').next().unwrap_or(part));
        let han = String::from_iter(outside.flat_map(str::chars).filter(|&c| is_han(c)));
        letters.extend(han.bytes());
        plain_words = letters.len() / 6;
    } else {
        for word in sentence.as_bytes().split(u8::is_ascii_whitespace) {
            let is_letter = |byte: &u8| byte.is_ascii_lowercase() || !byte.is_ascii();
            let (word, rest) =
                word.split_at(word.iter().take_while(|byte| is_letter(byte)).count());
            if word.len() > 3 && rest.iter().all(u8::is_ascii_punctuation) {
                letters.extend(word);
                plain_words += 1;
            }
        }
    }
    if plain_words < FEWEST_PLAIN_WORDS {
        letters.clear();
        push_letters(sentence, letters);
    }
    if letters.len() < FEWEST_BYTES {
        TOO_SHORT
    } else {
        xxh3_64(letters)
    }
}

fn push_letters(text: &str, letters: &mut Vec<u8>) {
    let kept = text
        .bytes()
        .filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
    letters.extend(kept.map(|byte| byte.to_ascii_lowercase()));
}
