//! Restores the capitals of the words in names: BERT, WordNet, LLMs.
//!
//! The papers' titles and keywords show the usual spelling. A first capital alone does not count, since many titles give every word one.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use redian_types::is_han;

use crate::names::is_chinese;

/// Looks for the words of some names.
pub struct Speller<'a>(HashSet<&'a str>);

/// How often each spelling was seen.
#[derive(Default)]
pub struct Spellings {
    /// Those with an inner capital.
    marked: HashMap<String, u64>,
    /// The others, by a hash of their lower case, since most words are such and none is shown.
    plain: HashMap<u64, u64>,
}

fn hash(lower: &str) -> u64 {
    FixedState::default().hash_one(lower)
}

fn ends_a_word(character: char) -> bool {
    !character.is_alphanumeric() || is_han(character)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(ends_a_word).filter(|word| !word.is_empty())
}

/// A capital before a digit, as in L2, counts too.
fn has_inner_capital(word: &str) -> bool {
    let is_inner = |pair: &[u8]| {
        pair[1].is_ascii_uppercase() || (pair[0].is_ascii_uppercase() && pair[1].is_ascii_digit())
    };
    word.as_bytes().windows(2).any(is_inner)
}

impl<'a> Speller<'a> {
    pub fn new(names: &'a [String]) -> Self {
        Self(names.iter().flat_map(|name| words(name)).collect())
    }

    pub fn count<'t>(&self, texts: impl Iterator<Item = &'t str>) -> Spellings {
        let is_not_all_capitals =
            |text: &&str| text.contains(char::is_lowercase) || is_chinese(text);
        let (mut seen, mut lower) = (Spellings::default(), String::new());
        for word in texts.filter(is_not_all_capitals).flat_map(words) {
            word.clone_into(&mut lower);
            lower.make_ascii_lowercase();
            if !has_inner_capital(word) {
                *seen.plain.entry(hash(&lower)).or_default() += 1;
            } else if self.0.contains(lower.as_str()) {
                *seen.marked.entry(word.to_owned()).or_default() += 1;
            }
        }
        seen
    }
}

impl Spellings {
    pub fn merge(&mut self, other: Self) {
        for (word, count) in other.marked {
            *self.marked.entry(word).or_default() += count;
        }
        for (word, count) in other.plain {
            *self.plain.entry(word).or_default() += count;
        }
    }

    /// The names, with inner capitals in each word that is mostly written so.
    pub fn apply(&self, names: &[String]) -> Vec<String> {
        let mut by_word = HashMap::<String, Vec<(u64, &str)>>::default();
        for (spelling, &count) in &self.marked {
            let word = by_word.entry(spelling.to_ascii_lowercase()).or_default();
            word.push((count, spelling));
        }
        let usual = |word: &str| {
            let marked = by_word.get(word)?;
            let plain = self.plain.get(&hash(word)).copied().unwrap_or(0);
            let is_most = marked.iter().map(|(count, _)| count).sum::<u64>() > plain;
            let commonest = marked.iter().max().filter(|_| is_most);
            commonest.map(|(_, spelling)| *spelling)
        };
        let respell = |name: &String| {
            let mut respelled = String::new();
            for piece in name.split_inclusive(ends_a_word) {
                let word = piece.trim_end_matches(ends_a_word);
                respelled += usual(word).unwrap_or(word);
                respelled += &piece[word.len()..];
            }
            respelled
        };
        names.iter().map(respell).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inner_capitals_come_back_where_most_titles_have_them() {
        let names = [
            "bert, gpt-4, parsing, care, l2",
            "svm分类、wordnet、web服务",
        ]
        .map(String::from);
        let speller = Speller::new(&names);
        let mut spellings =
            speller.count(["Parsing With BERT", "CARE: Bert and GPT-4"].into_iter());
        let more = [
            "Health Care, BERT and WordNet",
            "PARSING IN CAPITALS",
            "PARSING AGAIN",
            "基于SVM的分类",
            "Web服务与L2",
        ];
        spellings.merge(speller.count(more.into_iter()));
        assert_eq!(
            spellings.apply(&names),
            [
                "BERT, GPT-4, parsing, care, L2",
                "SVM分类、WordNet、web服务"
            ]
        );
    }
}
