//! `corpus.json`, and the rows of `unreadable.bin`, as format 1 has them.

use std::fs;
use std::path::Path;

use redian_model::layout::corpus::HEADER;
use redian_model::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::papers::damaged;

/// What the papers were read and tokenised with, and cannot be had again once its files are gone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CorpusSettings {
    /// The texts were stored as they stood, without cleaning.
    pub pretokenized: bool,
    /// The lines of the user's word lists.
    pub dictionary: Vec<String>,
    pub stop_words: Vec<String>,
    pub synonyms: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Header {
    pub program: String,
    pub papers: u64,
    pub duplicates: u64,
    pub unreadable: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub embeddings: Option<u64>,
    /// Fingerprints of another version must be made again from the papers.
    pub fingerprint_version: u32,
    pub settings: CorpusSettings,
    /// By token id.
    pub words: Vec<String>,
}

/// The id, the source and the reason.
pub type UnreadableRow = (String, String, String);

impl Header {
    pub fn write(&self, folder: &Path) -> Result<()> {
        let json = serde_json::to_string(self).expect("strings and integers are JSON");
        let path = folder.join(HEADER);
        fs::write(&path, json + "\n").map_err(Error::io("write", &path))
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(HEADER);
        let json = fs::read(&path).map_err(Error::io("read", &path))?;
        serde_json::from_slice(&json).map_err(|error| damaged(&path, error))
    }
}
