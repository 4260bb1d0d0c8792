//! Finds where a text defines an acronym: "long form (LF)", 长形式(LF) or 长形式(long form, LF).

use std::ops::RangeInclusive;

use redian_types::is_han;

const ACRONYM_LETTERS: RangeInclusive<usize> = 2..=10;
const MAX_BRACKET_BYTES: usize = 100;
const MAX_ENGLISH_BYTES: usize = 100;
const MAX_CHINESE_CHARS: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Definition<'a> {
    /// As it is written, perhaps with a plural's "s".
    pub acronym: &'a str,
    /// In Chinese, where no initials show its start, all the words before the bracket.
    pub long_form: &'a str,
    /// The English that a Chinese text puts before the acronym, or nothing.
    pub gloss: &'a str,
}

impl<'a> Definition<'a> {
    /// The definition whose opening bracket is at `at`.
    pub fn at(text: &'a str, at: usize) -> Option<Self> {
        let (before, after) = (text[..at].trim_end_matches(' '), &text[at + 1..]);
        let mut inside = after.bytes().take(MAX_BRACKET_BYTES);
        let inside = &after[..inside.position(|byte| byte == b')')?];
        let (gloss, acronym) = inside.rsplit_once([',', ';']).unwrap_or(("", inside));
        let (gloss, acronym) = (gloss.trim(), acronym.trim());
        if !is_acronym(acronym) {
            return None;
        }
        let letters = singular(acronym);
        let long_form = if before.ends_with(is_han) {
            let is_gloss = gloss.is_empty() || english_long_form(gloss, letters).is_some();
            let in_phrase = |c: char| is_han(c) || c.is_ascii_alphanumeric() || c == '-';
            is_gloss.then(|| tail(before, MAX_CHINESE_CHARS, in_phrase))
        } else {
            english_long_form(before, letters).filter(|_| gloss.is_empty())
        }?;
        Some(Self {
            acronym,
            long_form,
            gloss,
        })
    }

    /// What it is counted under.
    pub fn to_key(self) -> String {
        let words = format!("{}\t{}", self.long_form, self.gloss).to_lowercase();
        format!("{}\t{}", self.acronym, words.replace('\n', " "))
    }

    pub fn from_key(key: &'a str) -> Option<Self> {
        let (acronym, words) = key.split_once('\t')?;
        let (long_form, gloss) = words.split_once('\t')?;
        Some(Self {
            acronym,
            long_form,
            gloss,
        })
    }
}

pub(crate) fn singular(acronym: &str) -> &str {
    acronym.strip_suffix('s').unwrap_or(acronym)
}

pub(super) fn capitals(acronym: &str) -> usize {
    acronym.bytes().filter(u8::is_ascii_uppercase).count()
}

fn is_acronym(word: &str) -> bool {
    ACRONYM_LETTERS.contains(&word.len())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && capitals(word) >= 2
}

/// The last characters of `text` that pass the test, and at most `most` of them.
fn tail(text: &str, most: usize, passes: impl Fn(char) -> bool) -> &str {
    let last = text.char_indices().rev().take(most);
    let start = last.take_while(|&(_, c)| passes(c)).last();
    start.map_or("", |(start, _)| &text[start..])
}

/// The shortest run of last words that holds the acronym's letters in order, and starts with its
/// first (Schwartz and Hearst, 2003). Initials alone are tried first.
fn english_long_form<'a>(before: &'a str, acronym: &str) -> Option<&'a str> {
    let in_phrase = |c: char| c.is_ascii_alphanumeric() || matches!(c, ' ' | '-' | '\'');
    let phrase = tail(before, MAX_ENGLISH_BYTES, in_phrase);
    let bytes = phrase.as_bytes();
    let starts_word = |at: usize| at == 0 || matches!(bytes[at - 1], b' ' | b'-');
    let matched = |initials_only: bool, most_words: usize| {
        let mut at = bytes.len();
        for (place, letter) in acronym.bytes().enumerate().rev() {
            at = (0..at).rfind(|&at| {
                bytes[at].eq_ignore_ascii_case(&letter)
                    && (starts_word(at) || (place > 0 && !initials_only))
            })?;
        }
        let long_form = &phrase[at..];
        (long_form.split([' ', '-']).count() <= most_words).then_some(long_form)
    };
    let letters = acronym.len();
    matched(true, letters)
        .or_else(|| matched(false, (2 * letters).min(letters + 5)))
        .filter(|long_form| long_form.len() > 2 * letters)
}
