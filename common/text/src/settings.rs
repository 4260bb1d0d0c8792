use serde::{Deserialize, Serialize};

use crate::{Error, WordList};

/// What the user asked of the text pipeline. The lists hold the lines of the user's files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TextSettings {
    pub pretokenized: bool,
    pub dictionary: Vec<String>,
    pub stop_words: Vec<String>,
    pub synonyms: Vec<String>,
    pub min_df: Option<u32>,
    pub max_df: Option<f64>,
    /// Of the Chinese words, keep only nouns.
    pub nouns: bool,
    /// The keys of the [`recurring`](crate::recurring) sentences to remove from abstracts. A job
    /// finds them itself.
    pub recurring: Vec<u64>,
}

impl TextSettings {
    pub fn validate(&self) -> Result<(), Error> {
        if let Some(fraction) = self.max_df
            && !(fraction > 0.0 && fraction <= 1.0)
        {
            return Err(Error::MaxDf(fraction));
        }
        for (kind, flag, lines) in [
            (WordList::Dictionary, "--dictionary", &self.dictionary),
            (WordList::StopWords, "--stop-words", &self.stop_words),
            (WordList::Synonyms, "--synonyms", &self.synonyms),
        ] {
            if self.pretokenized && kind != WordList::StopWords && !lines.is_empty() {
                return Err(Error::Pretokenized(flag));
            }
            kind.check(flag, lines)?;
        }
        Ok(())
    }

    /// The fewest documents that a word must be in. By default it grows as the root of the
    /// corpus, as the number of distinct words roughly does.
    pub(crate) fn min_df_for(&self, documents: u64) -> u32 {
        match self.min_df {
            Some(given) => given.max(1),
            None if self.pretokenized || documents < 20 => 1,
            None => (documents.isqrt() / 20).max(2) as u32,
        }
    }

    /// The largest fraction of the documents that a word may be in. A small corpus has few
    /// themes, so a theme's own words may be in most of it.
    pub(crate) fn max_df_for(&self, documents: u64) -> f64 {
        match self.max_df {
            Some(given) => given,
            None if self.pretokenized || documents < 20 => 1.0,
            None if documents < 200 => 0.9,
            None => 0.6,
        }
    }
}
