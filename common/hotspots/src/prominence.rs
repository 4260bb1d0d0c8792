//! Tells the terms of a field from ordinary words, without a list of either.
//!
//! Authors put terms in their keywords and titles. Words such as "struggle" and 改变 occur in
//! abstracts alone.

use foldhash::HashMap;
use redian_model::DocumentRow;
use redian_text::{Origin, VocabularyEntry};
use redian_types::is_han;

/// A term is a keyword, or in the title, of at least this part of the papers that use it.
const TERM: f64 = 0.1;

/// Finds the vocabulary's words in keywords and titles.
pub struct Finder {
    /// By spelling. The start of a longer term is here too, with no word.
    words: HashMap<String, Option<u32>>,
}

/// What a block of documents holds: a word's id once for each document.
#[derive(Default)]
pub struct Found {
    documents: u64,
    keywords: (u64, Vec<u32>),
    titles: (u64, Vec<u32>),
}

pub struct Prominence {
    documents: u64,
    keywords: Counts,
    titles: Counts,
}

struct Counts {
    /// Those that have the field.
    documents: u64,
    by_word: Vec<u32>,
}

/// A text's Chinese characters, and its other words.
fn units(text: &str) -> impl Iterator<Item = &str> {
    let pieces =
        (text.split(|c: char| !c.is_alphanumeric())).flat_map(|run| run.split_inclusive(is_han));
    let split = |piece| {
        <[&str; 2]>::from(str::split_at(
            piece,
            str::trim_end_matches(piece, is_han).len(),
        ))
    };
    pieces.flat_map(split).filter(|unit| !unit.is_empty())
}

fn push_unit(key: &mut String, unit: &str) {
    key.push_str(unit);
    key.push(' ');
}

impl Finder {
    pub fn new(vocabulary: &[VocabularyEntry]) -> Self {
        let mut words = HashMap::default();
        for (word, entry) in (0..).zip(vocabulary) {
            for spelling in entry.forms.iter().chain([&entry.word]) {
                let mut key = String::new();
                for unit in units(&spelling.to_lowercase()) {
                    words.entry(key.clone()).or_insert(None);
                    push_unit(&mut key, unit);
                }
                words.entry(key).or_insert(None).get_or_insert(word);
            }
        }
        Self { words }
    }

    pub fn find(&self, rows: &[DocumentRow]) -> Found {
        let mut found = Found::default();
        let add = |(documents, all): &mut (u64, Vec<u32>), mut words: Vec<u32>| {
            words.sort_unstable();
            words.dedup();
            *documents += 1;
            all.extend(words);
        };
        for row in rows {
            found.documents += 1;
            if !row.keywords.is_empty() {
                let words = row
                    .keywords
                    .iter()
                    .filter_map(|keyword| self.whole(keyword));
                add(&mut found.keywords, words.collect());
            }
            // The start of a text, which stands in for a missing title, ends so.
            if !row.title.ends_with('…') {
                add(&mut found.titles, self.within(&row.title));
            }
        }
        found
    }

    fn whole(&self, text: &str) -> Option<u32> {
        let mut key = String::new();
        units(&text.to_lowercase()).for_each(|unit| push_unit(&mut key, unit));
        *self.words.get(&key)?
    }

    /// Takes the longest term at each place, as the text pipeline does.
    fn within(&self, text: &str) -> Vec<u32> {
        let text = text.to_lowercase();
        let (units, mut key, mut words) = (Vec::from_iter(units(&text)), String::new(), Vec::new());
        let mut rest = units.as_slice();
        while !rest.is_empty() {
            key.clear();
            let mut longest = None;
            for (unit, length) in rest.iter().zip(1..) {
                push_unit(&mut key, unit);
                let Some(found) = self.words.get(&key) else {
                    break;
                };
                longest = found.map(|word| (word, length)).or(longest);
            }
            words.extend(longest.map(|(word, _)| word));
            rest = &rest[longest.map_or(1, |(_, length)| length)..];
        }
        words
    }
}

impl Prominence {
    pub fn new(words: usize) -> Self {
        let counts = || Counts {
            documents: 0,
            by_word: vec![0; words],
        };
        Self {
            documents: 0,
            keywords: counts(),
            titles: counts(),
        }
    }

    pub fn add(&mut self, found: Found) {
        self.documents += found.documents;
        for (counts, (documents, words)) in [
            (&mut self.keywords, found.keywords),
            (&mut self.titles, found.titles),
        ] {
            counts.documents += documents;
            for word in words {
                counts.by_word[word as usize] = counts.by_word[word as usize].saturating_add(1);
            }
        }
    }

    /// The part of the papers with this word that feature it: as a keyword if most papers have
    /// keywords, and else in the title. None if most have neither.
    pub fn of(&self, word: u32, entry: &VocabularyEntry) -> Option<f64> {
        let mut fields = [&self.keywords, &self.titles].into_iter();
        let field = fields.find(|field| 2 * field.documents >= self.documents)?;
        let users = entry.documents as f64 * field.documents as f64 / self.documents as f64;
        Some((f64::from(field.by_word[word as usize]) / users.max(1.0)).min(1.0))
    }

    /// When in doubt, a word is a term.
    pub fn is_term(&self, word: u32, entry: &VocabularyEntry) -> bool {
        let is_the_users = matches!(
            entry.origin,
            Origin::Dictionary | Origin::Synonyms | Origin::Sense
        );
        is_the_users || self.of(word, entry).is_none_or(|part| part >= TERM)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_holds_its_longest_terms_in_any_spelling() {
        let entry = |spellings: &str| {
            let mut spellings = spellings.split('|').map(str::to_owned);
            VocabularyEntry {
                word: spellings.next().unwrap(),
                count: 1,
                documents: 1,
                origin: Origin::Text,
                cut: None,
                forms: spellings.collect(),
            }
        };
        let words = [
            "responses|response",
            "response generation",
            "few-shot",
            "数字人文",
            "人文",
            "gis",
            "art",
        ];
        let finder = Finder::new(&words.map(entry));
        assert_eq!(
            finder.within("Few Shot Response Generation: A Smart Response"),
            [2, 1, 0]
        );
        assert_eq!(finder.within("数字人文与人文GIS"), [3, 4, 5]);
        assert_eq!(
            (finder.whole("Few-Shot"), finder.whole("few")),
            (Some(2), None)
        );
    }
}
