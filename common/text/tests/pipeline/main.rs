//! The pipeline through its public API.

mod acronyms;
mod lists;
mod rounds;
mod sentences;
mod terms;
mod words;

use redian_text::{Learned, TextSettings, Tokenizer, VocabularyEntry};
use redian_types::Record;

fn record(text: &str, keywords: &[&str]) -> Record {
    Record {
        text: text.to_owned(),
        keywords: owned(keywords),
        ..Record::default()
    }
}

fn records(texts: &[&str]) -> Vec<Record> {
    texts.iter().map(|text| record(text, &[])).collect()
}

fn owned(lines: &[&str]) -> Vec<String> {
    lines.iter().map(|&line| line.to_owned()).collect()
}

fn tokenizer(settings: &TextSettings, records: &[Record]) -> Tokenizer {
    let mut tokenizer = Tokenizer::new(settings).unwrap();
    tokenizer.push(records);
    tokenizer
}

/// Each record's words, parted by `|`.
fn tokens(settings: &TextSettings, records: &[Record]) -> Vec<String> {
    tokenizer(settings, records)
        .finish()
        .iter()
        .map(|words| words.join("|"))
        .collect()
}

fn words_of(text: &str) -> String {
    tokens(&TextSettings::default(), &[record(text, &[])]).remove(0)
}

fn min_df(documents: u32) -> TextSettings {
    TextSettings {
        min_df: Some(documents),
        ..TextSettings::default()
    }
}

fn entry<'a>(learned: &'a Learned, word: &str) -> &'a VocabularyEntry {
    learned
        .entries
        .iter()
        .find(|entry| entry.word == word)
        .unwrap_or_else(|| panic!("no row for {word}"))
}

/// A seeded stream of numbers.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    fn pick<'a>(&mut self, items: &[&'a str]) -> &'a str {
        items[self.below(items.len())]
    }

    /// One of `count` invented words.
    fn filler(&mut self, count: usize) -> String {
        format!("w{}x", self.below(count))
    }
}
