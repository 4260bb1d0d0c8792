//! The rows of `vocabulary.csv`.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A word of the corpus, kept or cut.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VocabularyEntry {
    pub word: String,
    /// Its uses, not counting those inside a longer term.
    pub count: u64,
    pub documents: u64,
    pub origin: Origin,
    pub cut: Option<Cut>,
    /// The other spellings that count as this word.
    pub forms: Vec<String>,
}

impl VocabularyEntry {
    pub(crate) fn new(word: String, origin: Origin) -> Self {
        Self {
            word,
            count: 0,
            documents: 0,
            origin,
            cut: None,
            forms: Vec::new(),
        }
    }

    /// Shows the word as `spelling`, and keeps its old one among the forms.
    pub(crate) fn rename(&mut self, spelling: String) {
        self.forms.push(std::mem::replace(&mut self.word, spelling));
    }
}

/// What made it one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Text,
    Keyword,
    /// Joined by hyphens, or by jieba's model of words that its dictionary lacks.
    Compound,
    Collocation,
    Dictionary,
    Synonyms,
    /// One of a word's several senses.
    Sense,
}

/// The rule that took a word out of the vocabulary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cut {
    GeneralStopWord,
    AcademicStopWord,
    UserStopWord,
    Number,
    SingleCharacter,
    TooLong,
    Rare,
    /// A rare term, whose parts were counted in its place.
    RareTerm,
    Common,
    NoNoun,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text => "text",
            Self::Keyword => "keyword",
            Self::Compound => "compound",
            Self::Collocation => "collocation",
            Self::Dictionary => "dictionary",
            Self::Synonyms => "synonyms",
            Self::Sense => "sense",
        })
    }
}

impl fmt::Display for Cut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::GeneralStopWord => "general stop word",
            Self::AcademicStopWord => "academic stop word",
            Self::UserStopWord => "user's stop word",
            Self::Number => "number",
            Self::SingleCharacter => "single character",
            Self::TooLong => "too long",
            Self::Rare => "min-df",
            Self::RareTerm => "min-df, replaced by its parts",
            Self::Common => "max-df",
            Self::NoNoun => "not a noun",
        })
    }
}
