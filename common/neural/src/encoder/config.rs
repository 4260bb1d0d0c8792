//! `config.json`.

use serde::Deserialize;

use super::{Error, damaged};

const LONGEST_WINDOW: usize = 512;

#[derive(Clone, Debug, Deserialize)]
pub struct Config {
    model_type: Option<String>,
    pad_token_id: Option<usize>,
    pub(super) vocab_size: usize,
    pub(super) hidden_size: usize,
    /// ELECTRA's, which may be narrower than its layers.
    pub(super) embedding_size: Option<usize>,
    pub(super) intermediate_size: usize,
    pub(super) num_hidden_layers: usize,
    pub(super) num_attention_heads: usize,
    pub(super) max_position_embeddings: usize,
    pub(super) type_vocab_size: usize,
    pub(super) layer_norm_eps: Option<f32>,
}

impl Config {
    pub fn parse(json: &str) -> Result<Self, Error> {
        let value: serde_json::Value = serde_json::from_str(json).map_err(damaged)?;
        for (key, supported) in [
            ("model_type", &["bert", "electra", "xlm-roberta"][..]),
            ("hidden_act", &["gelu"]),
            ("position_embedding_type", &["absolute"]),
        ] {
            if let Some(found) = value[key].as_str().filter(|it| !supported.contains(it)) {
                return Err(Error::Unsupported(format!("its {key} is `{found}`")));
            }
        }
        if value["is_decoder"] == true {
            return Err(Error::Unsupported("it is a decoder".into()));
        }
        let config = Self::deserialize(value).map_err(damaged)?;
        let sizes = [
            config.vocab_size,
            config.hidden_size,
            config.embedding_size.unwrap_or(1),
            config.intermediate_size,
            config.num_attention_heads,
            config.type_vocab_size,
            config.positions().saturating_sub(2),
        ];
        if sizes.contains(&0)
            || !config
                .hidden_size
                .is_multiple_of(config.num_attention_heads)
        {
            return Err(damaged("its sizes do not fit together"));
        }
        Ok(config)
    }

    /// The most word pieces of a text that are read at once, between the two that mark its ends.
    pub fn window(&self) -> usize {
        self.positions().min(LONGEST_WINDOW) - 2
    }

    /// RoBERTa numbers its positions from after the id of its padding.
    pub(super) fn first_position(&self) -> usize {
        match self.model_type.as_deref() {
            Some("xlm-roberta") => self.pad_token_id.unwrap_or(1).saturating_add(1),
            _ => 0,
        }
    }

    fn positions(&self) -> usize {
        (self.max_position_embeddings).saturating_sub(self.first_position())
    }

    pub fn dimensions(&self) -> usize {
        self.hidden_size
    }
}
