//! An encoder's vocabulary, in which the `tokenizers` library spells words by WordPiece.

use std::collections::HashMap;

use tokenizers::{EncodeOptions, Tokenizer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Config, Error, damaged};

/// A longer word is unknown, as it is to BERT's own tokenizer.
const LONGEST_WORD: usize = 100;

pub struct WordPieces {
    tokenizer: Tokenizer,
    unknown: u32,
    /// The ids of `[CLS]` and `[SEP]`, which stand before a text and after it.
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
        // It has no normaliser, because `vocab.txt` does not say which one the encoder needs.
        let description = serde_json::json!({
            "version": "2.0",
            "added_tokens": [],
            "model": {
                "type": "WordPiece",
                "unk_token": "[UNK]",
                "continuing_subword_prefix": "##",
                "max_input_chars_per_word": LONGEST_WORD,
                "vocab": ids,
            },
        });
        Ok(Self {
            tokenizer: tokenizers::from_json(&description.to_string()).map_err(damaged)?,
            unknown,
            ends: [first, last],
        })
    }

    /// Appends the pieces of a text without white space.
    pub fn cut(&self, text: &str, pieces: &mut Vec<u32>) {
        for word in words(text) {
            // An uncased vocabulary fails at capitals and accents, so the word is tried without them.
            let plain =
                || String::from_iter(word.to_lowercase().nfd().filter(|&c| !is_combining_mark(c)));
            let found = self.pieces(word).or_else(|| self.pieces(&plain()));
            pieces.extend(found.unwrap_or(vec![self.unknown]));
        }
    }

    /// False for a word that is unknown or falls into many short pieces, as a foreign one does.
    pub fn knows(&self, word: &str) -> bool {
        word.split_whitespace().flat_map(words).all(|word| {
            let mut pieces = Vec::new();
            self.cut(word, &mut pieces);
            !is_fragmented(word, pieces.len()) && !pieces.contains(&self.unknown)
        })
    }

    /// `None` if the vocabulary cannot spell the word.
    fn pieces(&self, word: &str) -> Option<Vec<u32>> {
        let (mut tokens, options) = (Vec::new(), EncodeOptions::default());
        self.tokenizer
            .encode_into(word, &options, &mut tokens)
            .ok()?;
        let ids = Vec::from_iter(tokens.iter().map(|token| token.id()));
        (!ids.is_empty() && ids != [self.unknown]).then_some(ids)
    }
}

pub(super) fn is_fragmented(word: &str, pieces: usize) -> bool {
    pieces > 1 && 3 * pieces > word.chars().count()
}

/// Each Chinese character and each sign stands alone.
fn words(mut rest: &str) -> impl Iterator<Item = &str> {
    // These are BERT's own ranges, which differ a little from those of the text pipeline.
    let is_cjk = |c| matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{2fa1f}');
    let stands_alone = move |c: char| is_cjk(c) || !(c.is_alphanumeric() || is_combining_mark(c));
    std::iter::from_fn(move || {
        let first = rest.chars().next()?.len_utf8();
        let word;
        (word, rest) = rest.split_at(rest.find(stands_alone).unwrap_or(rest.len()).max(first));
        Some(word)
    })
}
