//! A sentence encoder's own tokenizer, which takes whole texts.

use redian_types::is_han;
use serde_json::{Value, json};
use tokenizers::{EncodeOptions, Override, Tokenizer, TruncationParams};

use super::word_pieces::is_fragmented;
use super::{Config, Error, damaged};

/// A shorter word in several pieces says nothing of its language: it is as often an acronym.
const LEAST_TELLING_LETTERS: usize = 4;

pub struct SentenceTokenizer {
    tokenizer: Tokenizer,
    options: EncodeOptions,
    lowers: bool,
    unknown: Option<u32>,
}

impl SentenceTokenizer {
    /// From `tokenizer.json`. `settings` are the texts of `sentence_bert_config.json` and
    /// `tokenizer_config.json`.
    pub fn from_json(json: &str, settings: [&str; 2], config: &Config) -> Result<Self, Error> {
        let [model, own] =
            settings.map(|json| serde_json::from_str::<Value>(json).map_err(damaged));
        let (model, own) = (model?, own?);
        let tokenizer = tokenizers::from_str(json).map_err(|error| {
            match serde_json::from_str::<Value>(json) {
                Ok(_) => Error::Unsupported(format!("its tokenizer cannot be run ({error})")),
                Err(_) => damaged(error),
            }
        })?;
        if (tokenizer.get_vocab(true)).any(|(_, id)| id as usize >= config.vocab_size) {
            return Err(damaged("it has more entries than config.json says"));
        }
        let stated = model["max_seq_length"]
            .as_f64()
            .or(own["model_max_length"].as_f64());
        let (mut options, mut truncation) = (EncodeOptions::default(), TruncationParams::default());
        truncation.max_length = stated
            .map_or(usize::MAX, |it| it as usize)
            .clamp(3, config.window() + 2);
        (options.padding, options.truncation) = (Override::Off, truncation.into());
        Ok(Self {
            unknown: ["[UNK]", "<unk>"]
                .iter()
                .find_map(|it| tokenizer.token_to_id(it)),
            options,
            lowers: model["do_lower_case"] == true,
            tokenizer,
        })
    }

    /// From `vocab.txt`, which is all that older BERTs have.
    pub fn from_list(list: &str, settings: [&str; 2], config: &Config) -> Result<Self, Error> {
        let own: Value = serde_json::from_str(settings[1]).map_err(damaged)?;
        let ids = serde_json::Map::from_iter(
            list.lines()
                .map(str::to_owned)
                .zip((0..).map(|id| json!(id))),
        );
        let end = |mark: &str| json!([mark, ids.get(mark)]);
        let description = json!({
            "version": "1.0",
            "added_tokens": [],
            "normalizer": {
                "type": "BertNormalizer",
                "clean_text": true,
                "handle_chinese_chars": own["tokenize_chinese_chars"] != false,
                "strip_accents": own["strip_accents"],
                "lowercase": own["do_lower_case"] != false,
            },
            "pre_tokenizer": {"type": "BertPreTokenizer"},
            "post_processor": {"type": "BertProcessing", "sep": end("[SEP]"), "cls": end("[CLS]")},
            "model": {
                "type": "WordPiece",
                "unk_token": "[UNK]",
                "continuing_subword_prefix": "##",
                "max_input_chars_per_word": 100,
                "vocab": ids,
            },
        });
        Self::from_json(&description.to_string(), settings, config)
    }

    /// With the marks of its ends, and cut to the model's length.
    pub fn pieces(&self, text: &str) -> Vec<u32> {
        self.encode(text.trim(), &self.options)
    }

    /// Of a text's words, how many are unknown or fall into scraps, and how many there are. Chinese
    /// has no spaces, so each of its pieces counts as a word.
    pub fn foreign_words(&self, text: &str) -> [usize; 2] {
        let options = self.options.clone().with_add_special_tokens(false);
        let is_unknown = |&&piece: &&u32| Some(piece) == self.unknown;
        let chinese = text.split(|c| !is_han(c)).filter(|run| !run.is_empty());
        let pieces = Vec::from_iter(chinese.flat_map(|run| self.encode(run, &options)));
        let mut counts = [pieces.iter().filter(is_unknown).count(), pieces.len()];
        let others = text.split(|c: char| is_han(c) || !c.is_alphabetic());
        for word in others.filter(|word| !word.is_empty()) {
            let pieces = self.encode(word, &options);
            let is_long = word.chars().count() >= LEAST_TELLING_LETTERS;
            let is_foreign = pieces.iter().any(|it| is_unknown(&it))
                || (is_long && is_fragmented(word, pieces.len()));
            counts = [counts[0] + usize::from(is_foreign), counts[1] + 1];
        }
        counts
    }

    fn encode(&self, text: &str, options: &EncodeOptions) -> Vec<u32> {
        let lowered = self.lowers.then(|| text.to_lowercase());
        let encoded = self
            .tokenizer
            .encode(lowered.as_deref().unwrap_or(text), options)
            .wait();
        Vec::from_iter(encoded.iter().flatten().flat_map(|it| it.ids()).copied())
    }
}
