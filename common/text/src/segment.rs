//! Records to integers, before anything is known of the corpus.

use foldhash::HashSet;
use redian_types::Record;
use redian_types::is_han;
use serde::{Deserialize, Serialize};

use crate::acronyms::definitions::{Definition, singular};
use crate::fold::{script, shown};
use crate::foreign::{self, WithoutStopWords};
use crate::interner::{Counted, Counter, Interner, Lines};
use crate::split::{Sink, Splitter};
use crate::{Language, TextSettings, lists, recurring, sentences};

/// The empty piece, which stands for punctuation. It has this number in every numbering.
pub(crate) const PAUSE: u32 = 0;
/// Longer keywords and compounds are sentences, not terms.
const MAX_TERM_BYTES: usize = 120;
/// In a stream of pieces, marks that the next two values hold one 32-bit number.
const WIDE: u16 = u16::MAX;

/// The settings that decide where a text is cut into pieces.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lexicon {
    pub(crate) pretokenized: bool,
    /// The user's Chinese words, with their frequencies for jieba.
    pub(crate) words: Vec<(String, Option<u64>)>,
    pub(crate) rules: RecordRules,
}

/// What is done to a record before it is cut. Models of formats 1 to 4 have the default, which
/// does nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecordRules {
    /// The keys of the sentences to remove from abstracts, in rising order.
    pub recurring: Vec<u64>,
    /// Each record is cut by the rules of its own language.
    pub by_language: bool,
    /// Two words each, in sorted order. The second is no stop word where it follows the first.
    pub kept_pairs: Vec<String>,
}

impl Lexicon {
    pub fn new(settings: &TextSettings) -> Self {
        let entries = settings
            .dictionary
            .iter()
            .filter_map(|line| lists::dictionary_entry(line));
        let mut words: Vec<_> = entries
            .map(|(word, frequency)| (shown(word), frequency))
            .filter(|(word, _)| word.chars().all(is_han))
            .collect();
        words.sort();
        let mut recurring = settings.recurring.clone();
        recurring.sort_unstable();
        Self {
            pretokenized: settings.pretokenized,
            words,
            rules: RecordRules {
                recurring,
                by_language: !settings.pretokenized,
                kept_pairs: foreign::pairs_in_terms(settings),
            },
        }
    }

    pub(crate) fn splitter(&self) -> Splitter {
        Splitter::new(self.words.clone())
    }
}

/// Cuts records into pieces. Make one for a job, and share it between threads.
pub struct Segmenter {
    /// None for text that is already tokens.
    splitter: Option<Splitter>,
    rules: RecordRules,
}

impl Segmenter {
    pub fn new(lexicon: &Lexicon) -> Self {
        Self {
            splitter: (!lexicon.pretokenized).then(|| lexicon.splitter()),
            rules: lexicon.rules.clone(),
        }
    }

    /// `first_number` is the place in the corpus of the first of `records`.
    pub fn segment(&self, first_number: u64, records: &[Record]) -> Segmented {
        let mut shard = ShardWriter::default();
        shard.pieces.intern("");
        let mut keywords = Counter::default();
        let mut with_keywords = [0; 2];
        let mut ends = Vec::with_capacity(records.len());
        let (mut languages, mut removed) = (Counter::default(), Counter::default());
        for record in records {
            shard.begin_record();
            let language = self.rules.by_language.then(|| Language::of(record));
            if let Some(language) = language {
                languages.add(language.code(), 1);
            }
            let trimmed = (!self.rules.recurring.is_empty()).then(|| {
                recurring::without(&record.r#abstract, &self.rules.recurring, |sentence| {
                    removed.add(&Vec::from_iter(sentence.split_whitespace()).join(" "), 1);
                })
            });
            for text in [
                &record.title,
                trimmed.as_ref().unwrap_or(&record.r#abstract),
                &record.text,
            ] {
                self.split(text, language, &mut shard);
                shard.stop();
            }
            // The keywords together are one sentence.
            let stops = shard.stops.len();
            (record.keywords.iter()).for_each(|keyword| self.split(keyword, language, &mut shard));
            shard.stops.truncate(stops);
            // Terms are spelled and cut as Chinese is.
            if self.splitter.is_some() && language != Some(Language::JAPANESE) {
                record
                    .keywords
                    .iter()
                    .for_each(|keyword| count_keyword(keyword, &mut keywords));
            }
            if let Some(script) = record.keywords.iter().map(|keyword| script(keyword)).max() {
                with_keywords[script] += 1;
            }
            ends.push([shard.stream.len(), shard.stops.len()]);
        }
        shard.capitals.resize(shard.pieces.len(), 0);
        Segmented {
            first_number,
            pieces: shard.pieces.lines().clone(),
            // Copies fit the gaps in the heap, while shrinking in place would leave new ones.
            capitals: shard.capitals.clone(),
            keywords: keywords.into_counted(),
            with_keywords,
            compounds: shard.compounds.into_counted(),
            definitions: shard.definitions.into_counted(),
            languages: languages.into_counted(),
            removed: removed.into_counted(),
            stream: shard.stream.clone(),
            stops: shard.stops.clone(),
            ends,
        }
    }

    fn split(&self, text: &str, language: Option<Language>, shard: &mut ShardWriter) {
        if let Some(splitter) = &self.splitter {
            match language.filter(|language| !language.is_english_or_chinese()) {
                None => splitter.split(text, shard),
                Some(Language::JAPANESE) => splitter.split_japanese(text, shard),
                Some(language) => {
                    let mut filtered = WithoutStopWords {
                        sink: shard,
                        is_stop_word: language.stop_word_test(),
                        kept_pairs: &self.rules.kept_pairs,
                        previous: String::new(),
                    };
                    splitter.split(text, &mut filtered);
                }
            }
            return shard.pause();
        }
        for line in text.lines() {
            for token in line.split_whitespace() {
                shard.piece(token, false);
                if sentences::is_closing_token(token) {
                    shard.stop();
                }
            }
            shard.stop();
        }
    }
}

/// "Support vector machine (SVM)" is two keywords, and quotation marks are no part of one.
fn count_keyword(keyword: &str, keywords: &mut Counter<u64>) {
    for term in shown(keyword).split(['(', ')', '[', ']', '《', '》', '“', '”', '"', ';', '、'])
    {
        let term = term.trim_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '+' | '#'));
        if (1..=MAX_TERM_BYTES).contains(&term.len()) {
            keywords.add(term, 1);
        }
    }
}

#[derive(Default)]
struct ShardWriter {
    pieces: Interner,
    capitals: Vec<u32>,
    compounds: Counter<u64>,
    /// In how many records each acronym is defined in each way.
    definitions: Counter<u64>,
    defined_in_record: HashSet<String>,
    stream: Vec<u16>,
    in_phrase: bool,
    stops: Vec<u32>,
    /// The number of values in the stream that are not pieces of the current record.
    not_counted: usize,
    last_stop: u32,
}

impl ShardWriter {
    fn begin_record(&mut self) {
        (self.not_counted, self.last_stop) = (self.stream.len(), 0);
        self.defined_in_record.clear();
    }
}

impl Sink for ShardWriter {
    #[inline]
    fn piece(&mut self, piece: &str, capital: bool) {
        let id = self.pieces.intern(piece);
        if id < u32::from(WIDE) {
            self.stream.push(id as u16);
        } else {
            self.stream.extend([WIDE, (id >> 16) as u16, id as u16]);
            self.not_counted += 2;
        }
        if capital {
            self.capitals.resize(self.pieces.len(), 0);
            self.capitals[id as usize] += 1;
        }
        self.in_phrase = true;
    }

    fn pause(&mut self) {
        if std::mem::take(&mut self.in_phrase) {
            self.stream.push(PAUSE as u16);
        }
    }

    fn stop(&mut self) {
        let pieces = (self.stream.len() - self.not_counted) as u32;
        if pieces > std::mem::replace(&mut self.last_stop, pieces) {
            self.stops.push(pieces);
        }
    }

    fn definition(&mut self, definition: Definition) {
        let acronym = singular(definition.acronym).to_owned();
        if self.defined_in_record.insert(acronym) {
            self.definitions.add(&definition.to_key(), 1);
        }
    }

    fn compound(&mut self, text: &str) {
        if text.len() <= MAX_TERM_BYTES {
            self.compounds.add(&text.to_lowercase(), 1);
        }
    }
}

/// One shard's records as numbered pieces, at about two bytes each.
#[derive(Debug)]
pub struct Segmented {
    pub(crate) first_number: u64,
    /// The shard's distinct pieces, by their number in it.
    pub(crate) pieces: Lines,
    /// How often each ended in a capital.
    pub(crate) capitals: Vec<u32>,
    pub(crate) keywords: Counted<u64>,
    /// The records that have keywords, by the script of those.
    pub(crate) with_keywords: [u64; 2],
    pub(crate) compounds: Counted<u64>,
    pub(crate) definitions: Counted<u64>,
    /// The records in each language, and the uses of each recurring sentence.
    pub(crate) languages: Counted<u64>,
    pub(crate) removed: Counted<u64>,
    stream: Vec<u16>,
    stops: Vec<u32>,
    /// Where each record ends, in `stream` and in `stops`.
    ends: Vec<[usize; 2]>,
}

impl Segmented {
    /// The number of records.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    fn start(&self, record: usize) -> [usize; 2] {
        record
            .checked_sub(1)
            .map_or([0; 2], |before| self.ends[before])
    }

    /// How many of a record's pieces come before each end of a sentence. The last end may be missing.
    pub(crate) fn stops(&self, record: usize) -> &[u32] {
        &self.stops[self.start(record)[1]..self.ends[record][1]]
    }

    /// Fills `out` with a record's pieces, each replaced by its entry in `numbering`.
    pub(crate) fn read(&self, record: usize, numbering: &[u32], out: &mut Vec<u32>) {
        let mut rest = &self.stream[self.start(record)[0]..self.ends[record][0]];
        out.clear();
        loop {
            let any_wide = numbering.len() > usize::from(WIDE);
            let narrow = if any_wide {
                rest.iter().position(|&id| id == WIDE)
            } else {
                None
            };
            let (ids, tail) = rest.split_at(narrow.unwrap_or(rest.len()));
            out.extend(ids.iter().map(|&id| numbering[usize::from(id)]));
            let [_, high, low, tail @ ..] = tail else {
                return;
            };
            out.push(numbering[usize::from(*high) << 16 | usize::from(*low)]);
            rest = tail;
        }
    }
}
