//! One vector for a whole text, as the `sentence-transformers` library makes it.

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use super::{Error, SentenceTokenizer, Transformer, damaged};
use crate::math::add_scaled;

/// What `modules.json` says: the folders of a model's parts, each empty or with its final slash.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Modules {
    pub transformer: String,
    pub pooling: String,
}

impl Modules {
    pub fn parse(json: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Module {
            path: String,
            r#type: String,
        }
        let modules: Vec<Module> = serde_json::from_str(json).map_err(damaged)?;
        let kinds = Vec::from_iter(modules.iter().filter_map(|it| it.r#type.rsplit('.').next()));
        // Only directions are used, so normalising changes nothing.
        if !matches!(
            kinds[..],
            ["Transformer", "Pooling"] | ["Transformer", "Pooling", "Normalize"]
        ) {
            return Err(Error::Unsupported(format!(
                "its modules are {}",
                kinds.join(", ")
            )));
        }
        let folder = |Module { path, .. }: &Module| match path.as_str() {
            "" => Ok(String::new()),
            _ if path.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => {
                Ok(format!("{path}/"))
            }
            _ => Err(damaged("a module's path is no plain folder name")),
        };
        Ok(Self {
            transformer: folder(&modules[0])?,
            pooling: folder(&modules[1])?,
        })
    }
}

/// How the pieces' states become one vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pooling {
    Mean,
    First,
    Max,
}

impl Pooling {
    /// From the pooling module's `config.json`, which names its mode or has a flag for each.
    pub fn parse(json: &str) -> Result<Self, Error> {
        let config: serde_json::Map<String, Value> = serde_json::from_str(json).map_err(damaged)?;
        let set = config.iter().filter(|(_, value)| **value == true);
        let modes = match config.get("pooling_mode") {
            Some(Value::Array(modes)) => Vec::from_iter(modes.iter().filter_map(Value::as_str)),
            Some(Value::String(mode)) => vec![mode.as_str()],
            _ => Vec::from_iter(set.filter_map(|(key, _)| key.strip_prefix("pooling_mode_"))),
        };
        match modes[..] {
            ["mean" | "mean_tokens" | "mean_sqrt_len_tokens"] => Ok(Self::Mean),
            ["cls" | "cls_token"] => Ok(Self::First),
            ["max" | "max_tokens"] => Ok(Self::Max),
            _ => Err(Error::Unsupported(format!(
                "its pooling is `{}`",
                modes.join(", ")
            ))),
        }
    }
}

pub struct SentenceEncoder {
    tokenizer: SentenceTokenizer,
    transformer: Transformer,
    pooling: Pooling,
}

impl SentenceEncoder {
    pub fn new(tokenizer: SentenceTokenizer, transformer: Transformer, pooling: Pooling) -> Self {
        Self {
            tokenizer,
            transformer,
            pooling,
        }
    }

    /// A vector for each text, of any length. Runs on the caller's rayon pool.
    pub fn embed(&self, texts: &[&str]) -> Vec<Vec<f32>> {
        let pieces: Vec<_> = texts
            .par_iter()
            .map(|it| self.tokenizer.pieces(it))
            .collect();
        let dimensions = self.transformer.dimensions();
        let pool = |states: &[f32]| {
            let mut rows = states.chunks(dimensions);
            let mut vector = rows.next().map_or(vec![0.0; dimensions], Vec::from);
            match self.pooling {
                Pooling::First => {}
                Pooling::Mean => rows.for_each(|row| add_scaled(&mut vector, 1.0, row)),
                Pooling::Max => rows.for_each(|row| {
                    (vector.iter_mut().zip(row)).for_each(|(most, value)| *most = value.max(*most));
                }),
            }
            vector
        };
        (self.transformer).map(&Vec::from_iter(pieces.iter().map(Vec::as_slice)), pool)
    }
}
