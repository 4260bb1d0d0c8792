//! Chinese characters and their pairs, which tell classes apart where segmenting errs or a word is new.

use std::cmp::Reverse;

use foldhash::HashMap;
use rayon::prelude::*;
use redian_types::Record;
use redian_types::is_han;
use serde::{Deserialize, Serialize};

use crate::fold::fold;

/// A Chinese character, or two neighbours of which at least one is Chinese.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Gram(char, Option<char>);

impl Gram {
    pub fn new(first: char, second: Option<char>) -> Self {
        Self(first, second)
    }

    pub fn characters(self) -> (char, Option<char>) {
        (self.0, self.1)
    }
}

fn for_each_gram(record: &Record, mut each: impl FnMut(Gram)) {
    let texts = [&record.title, &record.r#abstract, &record.text];
    for text in texts.into_iter().chain(&record.keywords) {
        if text.is_ascii() {
            continue;
        }
        let mut before = ' ';
        for c in fold(text).chars().map(|c| c.to_ascii_lowercase()) {
            if is_han(c) {
                each(Gram(c, None));
            }
            if (is_han(before) || is_han(c)) && !before.is_whitespace() && !c.is_whitespace() {
                each(Gram(before, Some(c)));
            }
            before = c;
        }
    }
}

/// The grams that are in at least `min_df` records, the commonest first.
pub fn learn_grams(records: &[Record], min_df: u32) -> Vec<Gram> {
    let count = |records: &[Record]| {
        // Each holds a count of records, and the last of those, from 1.
        let mut counts: HashMap<Gram, (u32, u32)> = HashMap::default();
        for (record, stamp) in records.iter().zip(1..) {
            for_each_gram(record, |gram| {
                let (count, last) = counts.entry(gram).or_default();
                *count += u32::from(*last != stamp);
                *last = stamp;
            });
        }
        counts
    };
    let size = records.len().div_ceil(rayon::current_num_threads()).max(1);
    let counts = records
        .par_chunks(size)
        .map(count)
        .reduce_with(|mut sum, part| {
            for (gram, (count, _)) in part {
                sum.entry(gram).or_default().0 += count;
            }
            sum
        });
    let mut kept: Vec<_> = (counts.into_iter().flatten())
        .filter(|&(_, (count, _))| count >= min_df)
        .map(|(gram, (count, _))| (Reverse(count), gram))
        .collect();
    kept.par_sort_unstable();
    kept.into_iter().map(|(_, gram)| gram).collect()
}

/// Gives grams their places in a list, counted from `first`.
pub struct GramEncoder(HashMap<Gram, u32>);

impl GramEncoder {
    pub fn new(grams: &[Gram], first: u32) -> Self {
        Self(grams.iter().copied().zip(first..).collect())
    }

    /// Appends the numbers of a record's grams, passing over unknown ones.
    pub fn encode(&self, record: &Record, numbers: &mut Vec<u32>) {
        if !self.0.is_empty() {
            for_each_gram(record, |gram| numbers.extend(self.0.get(&gram)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn records(texts: &[&str]) -> Vec<Record> {
        let record = |text: &&str| Record {
            text: text.to_string(),
            ..Record::default()
        };
        texts.iter().map(record).collect()
    }

    fn learned(texts: &[&str], min_df: u32) -> Vec<String> {
        let spelled = |Gram(first, second)| [first].into_iter().chain(second).collect();
        let grams = learn_grams(&records(texts), min_df);
        grams.into_iter().map(spelled).collect()
    }

    #[test]
    fn grams_are_folded_and_touch_a_chinese_character() {
        assert_eq!(
            learned(&["５G熱點？ 好 café"], 1),
            ["g热", "好", "点", "点?", "热", "热点"]
        );
    }

    #[test]
    fn records_are_counted_and_not_uses() {
        assert_eq!(learned(&["热热热", "点热", "点", "点"], 2), ["点", "热"]);
    }

    #[test]
    fn unknown_grams_are_passed_over() {
        let encoder = GramEncoder::new(&learn_grams(&records(&["热点"]), 1), 10);
        let mut numbers = Vec::new();
        encoder.encode(&records(&["热点冷热"])[0], &mut numbers);
        assert_eq!(numbers, [11, 10, 12, 11]);
    }
}
