//! The stored forms of `redian_text`'s types.

use redian_text::PipelineParts;
use serde::{Deserialize, Serialize};

use super::Frozen;
use crate::{Error, Result};

frozen! {
    struct TextSettings1 for redian_text::TextSettings {
        pretokenized: bool,
        dictionary: Vec<String>,
        stop_words: Vec<String>,
        synonyms: Vec<String>,
        min_df: Option<u32>,
        max_df: Option<f64>,
    } else {
        nouns: false,
        recurring: Vec::new(),
    }

    struct TextSettings2 for redian_text::TextSettings {
        pretokenized: bool,
        dictionary: Vec<String>,
        stop_words: Vec<String>,
        synonyms: Vec<String>,
        min_df: Option<u32>,
        max_df: Option<f64>,
        nouns: bool,
    } else {
        recurring: Vec::new(),
    }

    struct RecordRules for redian_text::RecordRules {
        recurring: Vec<u64>,
        by_language: bool,
        kept_pairs: Vec<String>,
    }

    struct Findings for redian_text::Findings {
        languages: Vec<(String, u64)>,
        sentences: Vec<(String, u64)>,
    }

    struct VocabularyEntry for redian_text::VocabularyEntry {
        word: String,
        count: u64,
        documents: u64,
        origin: Origin,
        cut: Option<Cut>,
        forms: Vec<String>,
    }
}

frozen! {
    enum Origin for redian_text::Origin {
        Text,
        Keyword,
        Compound,
        Collocation,
        Dictionary,
        Synonyms,
        Sense,
    }

    enum Cut for redian_text::Cut {
        GeneralStopWord,
        AcademicStopWord,
        UserStopWord,
        Number,
        SingleCharacter,
        TooLong,
        Rare,
        RareTerm,
        Common,
        NoNoun,
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Pipeline {
    pretokenized: bool,
    dictionary: Vec<(String, Option<u64>)>,
    words: Vec<String>,
    spellings: String,
    units: Vec<u32>,
    values: Vec<u32>,
    terms: Vec<(Vec<u32>, u32)>,
}

impl Frozen for Pipeline {
    type Live = redian_text::Pipeline;

    fn freeze(live: &Self::Live) -> Self {
        let parts = live.to_parts();
        Self {
            pretokenized: parts.pretokenized,
            dictionary: parts.dictionary,
            words: parts.words,
            spellings: parts.spellings,
            units: parts.units,
            values: parts.values,
            terms: parts.terms,
        }
    }

    fn thaw(self) -> Result<Self::Live> {
        let parts = PipelineParts {
            pretokenized: self.pretokenized,
            dictionary: self.dictionary,
            words: self.words,
            spellings: self.spellings,
            units: self.units,
            values: self.values,
            terms: self.terms,
        };
        Self::Live::from_parts(parts).ok_or_else(|| {
            Error::Malformed("the text pipeline names words that it does not hold".into())
        })
    }
}

/// What a pipeline gained in format 5 of a model and format 4 of a classifier.
#[derive(Serialize, Deserialize)]
pub(crate) struct PipelineRest(RecordRules, Findings);

impl PipelineRest {
    pub fn of(live: &redian_text::Pipeline) -> Self {
        Self(
            Frozen::freeze(live.rules()),
            Frozen::freeze(live.findings()),
        )
    }

    pub fn add_to(self, live: &mut redian_text::Pipeline) -> Result<()> {
        live.complete(self.0.thaw()?, self.1.thaw()?);
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Gram(char, Option<char>);

impl Frozen for Gram {
    type Live = redian_text::Gram;

    fn freeze(live: &Self::Live) -> Self {
        let (first, second) = live.characters();
        Self(first, second)
    }

    fn thaw(self) -> Result<Self::Live> {
        Ok(Self::Live::new(self.0, self.1))
    }
}
