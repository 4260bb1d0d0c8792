//! What format 1 held, which knew only LDA.

use redian_lda::{ModelKind, Settings, TopicModel};
use redian_text::{Pipeline, VocabularyEntry};
use serde::Deserialize;

use crate::{Choice, Stability, TermInYear};

#[derive(Deserialize)]
pub struct Fitted {
    pipeline: Pipeline,
    vocabulary: Vec<VocabularyEntry>,
    model: TopicModel,
    text_settings: TextSettings,
    settings: Settings,
    sweeps: u32,
    coherence: Vec<f64>,
    choice: Option<Choice>,
    stability: Option<Stability>,
    terms_by_year: Vec<TermInYear>,
}

#[derive(Deserialize)]
struct TextSettings {
    pretokenized: bool,
    dictionary: Vec<String>,
    stop_words: Vec<String>,
    synonyms: Vec<String>,
    min_df: Option<u32>,
    max_df: Option<f64>,
}

impl From<Fitted> for crate::Fitted {
    fn from(old: Fitted) -> Self {
        let text = old.text_settings;
        Self {
            kind: ModelKind::Lda,
            pipeline: old.pipeline,
            vocabulary: old.vocabulary,
            model: old.model,
            text_settings: redian_text::TextSettings {
                pretokenized: text.pretokenized,
                dictionary: text.dictionary,
                stop_words: text.stop_words,
                synonyms: text.synonyms,
                min_df: text.min_df,
                max_df: text.max_df,
                nouns: false,
            },
            settings: old.settings,
            sweeps: old.sweeps,
            coherence: old.coherence,
            choice: old.choice,
            stability: old.stability,
            terms_by_year: old.terms_by_year,
            phrases: Vec::new(),
            embedded: None,
        }
    }
}
