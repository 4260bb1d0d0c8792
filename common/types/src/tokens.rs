//! A text as integers.

use serde::{Deserialize, Serialize};

/// One document's word ids. It is stored as it stands, so its shape never changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TokenIds {
    /// In reading order.
    pub words: Vec<u32>,
    /// The number of words in each sentence.
    pub sentences: Vec<u32>,
}
