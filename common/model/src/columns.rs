//! A model of a matrix of counts, as scikit-learn pickles it and Spark saves it:
//! a mark, the format's version, a checksum, and the model.

use redian_lda::TopicModel;
use serde::{Deserialize, Serialize};

use crate::frozen::estimator;
use crate::{Error, Result};

const MAGIC: &[u8] = b"redian columns\n";
const FORMAT_VERSION: u32 = 2;

/// A topic model whose words are the columns of a matrix.
#[derive(Clone, Serialize, Deserialize)]
pub struct ColumnModel {
    /// The matrix's columns, of which the model knows those that had a count.
    pub width: u32,
    /// Each word's column.
    pub columns: Vec<u32>,
    pub model: TopicModel,
    pub sweeps: u32,
}

impl ColumnModel {
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = estimator::write(self);
        let [version, checksum] = [FORMAT_VERSION, crc32fast::hash(&body)].map(u32::to_le_bytes);
        [MAGIC, &version, &checksum, &body].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged = || {
            Error::Malformed("the model is damaged; restore it from a copy, or fit it again".into())
        };
        let (version, rest) = (bytes.strip_prefix(MAGIC).and_then(number)).ok_or_else(damaged)?;
        if version > FORMAT_VERSION {
            return Err(Error::Newer {
                path: "this".into(),
                version: version.into(),
            });
        }
        let (_, body) = number(rest)
            .filter(|&(checksum, body)| checksum == crc32fast::hash(body))
            .ok_or_else(damaged)?;
        let is_consistent = |found: &Self| {
            found.columns.len() == found.model.words()
                && found.columns.iter().all(|&column| column < found.width)
        };
        let model = estimator::read(version, body);
        model.ok().filter(is_consistent).ok_or_else(damaged)
    }
}

fn number(bytes: &[u8]) -> Option<(u32, &[u8])> {
    let (number, rest) = bytes.split_first_chunk()?;
    Some((u32::from_le_bytes(*number), rest))
}
