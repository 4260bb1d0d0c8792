//! WordPiece: a word as the longest entries of the encoder's vocabulary, from the left.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Config, Error, damaged};

/// A longer word is unknown, as it is to BERT's own tokenizer.
const LONGEST_WORD: usize = 100;

pub struct WordPieces {
    ids: HashMap<String, u32>,
    unknown: u32,
    /// What stands before a text and after it.
    pub ends: [u32; 2],
}

impl WordPieces {
    /// From `vocab.txt`.
    pub fn from_list(text: &str, config: &Config) -> Result<Self, Error> {
        Self::new(text.lines().map(str::to_owned).zip(0..).collect(), config)
    }

    /// From `tokenizer.json`.
    pub fn from_json(json: &str, config: &Config) -> Result<Self, Error> {
        let mut value: serde_json::Value = serde_json::from_str(json).map_err(damaged)?;
        let ids = value.pointer_mut("/model/vocab").map(|ids| ids.take());
        let ids = ids.and_then(|ids| serde_json::from_value(ids).ok());
        Self::new(ids.unwrap_or_default(), config)
    }

    fn new(ids: HashMap<String, u32>, config: &Config) -> Result<Self, Error> {
        let marks = ["[UNK]", "[CLS]", "[SEP]"].map(|mark| ids.get(mark).copied());
        let [Some(unknown), Some(first), Some(last)] = marks else {
            return Err(Error::Unsupported("its vocabulary is not WordPiece".into()));
        };
        if ids.values().any(|&id| id as usize >= config.vocab_size) {
            return Err(damaged("it has more entries than config.json says"));
        }
        let ends = [first, last];
        Ok(Self { ids, unknown, ends })
    }

    /// Appends the pieces of a text without white space.
    pub fn cut(&self, text: &str, pieces: &mut Vec<u32>) {
        for word in words(text) {
            // A vocabulary without capitals or accents is known by its failing at them.
            let plain =
                || String::from_iter(word.to_lowercase().nfd().filter(|&c| !is_combining_mark(c)));
            let found = self.pieces(word).or_else(|| self.pieces(&plain()));
            pieces.extend(found.unwrap_or(vec![self.unknown]));
        }
    }

    /// Whether a word is neither missing nor spelled out in scraps, as a foreign one is.
    pub fn knows(&self, word: &str) -> bool {
        word.split_whitespace().flat_map(words).all(|word| {
            let mut pieces = Vec::new();
            self.cut(word, &mut pieces);
            let is_scraps = pieces.len() > 1 && 3 * pieces.len() > word.chars().count();
            !is_scraps && !pieces.contains(&self.unknown)
        })
    }

    fn pieces(&self, mut rest: &str) -> Option<Vec<u32>> {
        if rest.is_empty() || rest.chars().nth(LONGEST_WORD).is_some() {
            return None;
        }
        let mut pieces = Vec::new();
        while !rest.is_empty() {
            let prefix = if pieces.is_empty() { "" } else { "##" };
            let mut ends = (1..=rest.len())
                .rev()
                .filter(|&end| rest.is_char_boundary(end));
            let entry = |end| Some((*self.ids.get(&[prefix, &rest[..end]].concat())?, end));
            let (id, end) = ends.find_map(entry)?;
            pieces.push(id);
            rest = &rest[end..];
        }
        Some(pieces)
    }
}

/// Each Chinese character and each sign stands alone.
fn words(mut rest: &str) -> impl Iterator<Item = &str> {
    let is_han = |c| matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{2fa1f}');
    let stands_alone = move |c: char| is_han(c) || !(c.is_alphanumeric() || is_combining_mark(c));
    std::iter::from_fn(move || {
        let first = rest.chars().next()?.len_utf8();
        let word;
        (word, rest) = rest.split_at(rest.find(stands_alone).unwrap_or(rest.len()).max(first));
        Some(word)
    })
}
