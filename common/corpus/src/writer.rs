//! Takes a corpus's papers as they are read.

use std::fs;
use std::path::{Path, PathBuf};

use redian_model::layout::PROGRAM;
use redian_model::layout::corpus::{FINGERPRINTS, HEADER, PAPERS, UNREADABLE};
use redian_model::{Error, Manifest, Result, RowWriter};
use redian_types::{Dropped, EmbeddedPaper, Paper};

use crate::header::Header;
use crate::papers::PaperWriter;
use crate::{CorpusSettings, FORMAT_VERSION, embeddings};

/// Only in an incomplete corpus: each duplicate's place among the papers, and its reason.
pub(crate) const DUPLICATES: &str = "duplicates.bin";
pub(crate) const INCOMPLETE_FILES: [&str; 5] =
    [HEADER, PAPERS, FINGERPRINTS, UNREADABLE, DUPLICATES];

/// Writes an incomplete corpus, in bounded memory. It lacks the token ids and the column `dropped`.
pub struct CorpusWriter {
    folder: PathBuf,
    settings: CorpusSettings,
    fingerprint_version: u32,
    papers: PaperWriter,
    fingerprints: RowWriter,
    unreadable: RowWriter,
    duplicates: RowWriter,
    embeddings: Option<u64>,
}

impl CorpusWriter {
    pub fn create(
        folder: &Path,
        settings: CorpusSettings,
        fingerprint_version: u32,
    ) -> Result<Self> {
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        Ok(Self {
            folder: folder.to_owned(),
            settings,
            fingerprint_version,
            papers: PaperWriter::create(folder.join(PAPERS))?,
            fingerprints: RowWriter::create(folder.join(FINGERPRINTS))?,
            unreadable: RowWriter::create(folder.join(UNREADABLE))?,
            duplicates: RowWriter::create(folder.join(DUPLICATES))?,
            embeddings: None,
        })
    }

    pub fn paper(&mut self, paper: Paper, fingerprint: [u8; 32]) -> Result<()> {
        self.fingerprints.push(&fingerprint)?;
        self.papers.push(paper)
    }

    pub fn unreadable(&mut self, record: &Dropped) -> Result<()> {
        (self.unreadable).push(&(&record.id, &record.source, &record.reason))
    }

    /// Marks the paper at this place, from 0, as left out. The places must rise.
    pub fn duplicate(&mut self, place: u64, reason: &str) -> Result<()> {
        self.duplicates.push(&(place, reason))
    }

    /// All of them at once.
    pub fn embeddings<'a>(
        &mut self,
        papers: impl Iterator<Item = &'a EmbeddedPaper>,
    ) -> Result<()> {
        let rows = papers.map(|paper| (paper.key, &paper.embedding));
        self.embeddings = Some(embeddings::write(&self.folder, rows)?);
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        self.papers.finish()?;
        let header = Header {
            program: PROGRAM.into(),
            papers: self.fingerprints.finish()?,
            duplicates: self.duplicates.finish()?,
            unreadable: self.unreadable.finish()?,
            embeddings: self.embeddings,
            fingerprint_version: self.fingerprint_version,
            settings: self.settings,
            words: Vec::new(),
        };
        header.write(&self.folder)?;
        Manifest::write(&self.folder, FORMAT_VERSION, &INCOMPLETE_FILES)
    }
}
