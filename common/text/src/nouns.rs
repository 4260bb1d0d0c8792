//! `--nouns`. jieba's dictionary gives each Chinese word one part of speech, so this is a cut of the vocabulary like any
//! other. There is no such dictionary for other languages.

use redian_types::is_han;

use crate::split::Splitter;
use crate::{Cut, Origin, VocabularyEntry};

/// Latin names and acronyms make up less than this part of a Chinese corpus.
const OTHER_LANGUAGE: f64 = 0.2;

/// Cuts the Chinese words that are no nouns and hold none. What authors or the user gave as a term stays.
pub(crate) fn cut_others<'a>(
    entries: impl Iterator<Item = &'a mut VocabularyEntry>,
    splitter: &Splitter,
) {
    for entry in entries.filter(|entry| entry.cut.is_none() && entry.word.contains(is_han)) {
        let given = matches!(
            entry.origin,
            Origin::Keyword | Origin::Dictionary | Origin::Synonyms
        );
        if !given && !splitter.parts_of_speech(&entry.word).any(is_noun) {
            entry.cut = Some(Cut::NoNoun);
        }
    }
}

/// Nouns and names of every kind; verbs and adjectives that serve as nouns (检测, 安全); abbreviations (高校); and
/// Latin letters within a term.
fn is_noun(tag: &str) -> bool {
    tag.starts_with('n') || matches!(tag, "vn" | "an" | "j" | "eng")
}

/// What to tell the user if much of the corpus is in a language whose nouns are unknown.
pub(crate) fn warning(entries: &[VocabularyEntry]) -> Option<String> {
    let (mut all, mut others) = (0, 0);
    for entry in (entries.iter()).filter(|entry| matches!(entry.cut, None | Some(Cut::NoNoun))) {
        all += entry.count;
        others += if entry.word.contains(is_han) {
            0
        } else {
            entry.count
        };
    }
    let part = others as f64 / all.max(1) as f64;
    (part >= OTHER_LANGUAGE).then(|| {
        format!(
            "--nouns knows the nouns of Chinese only; the {:.0}% of the words that are in other languages are all kept",
            100.0 * part
        )
    })
}
