//! `embeddings.bin`: what a sentence encoder made of the papers, and in two languages of the terms.

use std::path::Path;

use redian_model::layout::corpus::{EMBEDDINGS, files_in};
use redian_model::{Manifest, Result, RowWriter};
use redian_types::Embedding;

use crate::{Corpus, FORMAT_VERSION, papers};

/// The key, and the values as little-endian `i16`s.
type EmbeddingRow = (u64, Vec<[u8; 2]>);

/// Returns the number of rows.
pub fn write<'a>(
    folder: &Path,
    embeddings: impl Iterator<Item = (u64, &'a Embedding)>,
) -> Result<u64> {
    let mut rows = RowWriter::create(folder.join(EMBEDDINGS))?;
    for (key, embedding) in embeddings {
        let values = embedding.values().into_iter();
        let row: EmbeddingRow = (key, values.map(|it| (it as i16).to_le_bytes()).collect());
        rows.push(&row)?;
    }
    rows.finish()
}

impl Corpus {
    /// Each with its key. There is none unless the job had an encoder.
    pub fn embeddings(&self) -> Result<Vec<(u64, Embedding)>> {
        let Some(count) = self.header.embeddings else {
            return Ok(Vec::new());
        };
        let embedding = |row: Result<EmbeddingRow>| {
            let (key, values) = row?;
            let values = Vec::from_iter(values.into_iter().map(|it| i16::from_le_bytes(it).into()));
            let damaged = || papers::damaged(&self.folder.join(EMBEDDINGS), "a row makes no sense");
            Ok((key, Embedding::new(&values).ok_or_else(damaged)?))
        };
        self.rows(EMBEDDINGS, count)?.map(embedding).collect()
    }

    /// Only for the corpus of a RUN that is still staged.
    pub fn add_embeddings(mut self, more: Vec<(u64, Embedding)>) -> Result<()> {
        let all = [self.embeddings()?, more].concat();
        self.header.embeddings = Some(write(&self.folder, all.iter().map(|it| (it.0, &it.1)))?);
        self.header.write(&self.folder)?;
        Manifest::write(&self.folder, FORMAT_VERSION, &files_in(&self.folder))
    }
}
