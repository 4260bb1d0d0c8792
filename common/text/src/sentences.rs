//! Where sentences end, in Chinese and English.

use redian_types::{TokenIds, is_han};

/// A full stop after these never ends a sentence.
const ABBREVIATIONS: &str = "approx ca cf ch dept dr eq eqs fig figs jr mr mrs ms mt pp prof ref refs resp sec sr st \
                             viz vol vs";
/// A full stop after these ends a sentence only before a capital.
const MAY_BE_LAST: &str = "al co corp etc inc ltd sp spp";
/// No abbreviation is longer, and looking no further keeps the time linear.
const LONGEST_ABBREVIATION: usize = 6;

/// A record's word ids, and its sentences among them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sentences {
    /// In reading order.
    pub words: Vec<u32>,
    pub(crate) lengths: Vec<usize>,
}

impl Sentences {
    /// None is empty.
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        let mut rest = self.words.as_slice();
        (self.lengths.iter()).map_while(move |&length| rest.split_off(..length))
    }
}

impl From<Sentences> for TokenIds {
    fn from(Sentences { words, lengths }: Sentences) -> Self {
        let sentences = lengths.into_iter().map(|length| length as u32).collect();
        Self { words, sentences }
    }
}

/// Whether the character at `at` of a folded text ends a sentence.
#[inline]
pub(crate) fn ends_at(text: &str, at: usize, sign: char) -> bool {
    match sign {
        '。' | '!' | '?' | ';' | '\u{2029}' => true,
        '.' => is_full_stop(&text[..at], &text[at + 1..]),
        // Only an empty line counts, since lines may have been wrapped to fit a page.
        '\n' => (text[at + 1..].trim_start_matches([' ', '\t', '\r'])).starts_with('\n'),
        _ => false,
    }
}

/// Whether a token of `--pretokenized` text ends a sentence.
#[inline]
pub(crate) fn is_closing_token(token: &str) -> bool {
    let closes = |sign| {
        matches!(
            sign,
            '.' | '!' | '?' | ';' | '。' | '．' | '！' | '？' | '；'
        )
    };
    token.chars().all(closes)
}

fn is_full_stop(before: &str, after: &str) -> bool {
    let mut following = after.chars();
    let (last, next) = (before.chars().next_back(), following.next());
    // Chinese journals of science end their sentences with a point, and no space.
    if last.is_some_and(is_han) || next.is_some_and(is_han) {
        return true;
    }
    if let Some(next) = next.filter(|next| next.is_alphanumeric()) {
        // A lost space, as in "results.We", and not ASP.NET, node.js or Ph.D.
        let starts_word = next.is_uppercase() && following.next().is_some_and(char::is_lowercase);
        if !(starts_word && last.is_some_and(char::is_lowercase)) {
            return false;
        }
    }
    let letters = before.bytes().rev().take(LONGEST_ABBREVIATION + 1);
    let length = letters.take_while(u8::is_ascii_alphanumeric).count();
    let (earlier, word) = before.split_at(before.len() - length);
    if earlier.ends_with(|c: char| c.is_alphanumeric() && !is_han(c) || c == '\'') {
        return true;
    }
    let is_among = |list: &str| list.split(' ').any(|one| one.eq_ignore_ascii_case(word));
    match word.as_bytes() {
        // An initial, or a part of "e.g." or "U.S."
        [letter] => letter.is_ascii_digit(),
        [] => true,
        _ if is_among(MAY_BE_LAST) => after.trim_start().starts_with(char::is_uppercase),
        _ => !is_among(ABBREVIATIONS),
    }
}
