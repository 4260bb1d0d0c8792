//! Opens a stored corpus. Each file is checked when it is asked for, so damage to one stops only
//! what needs that one.

use std::path::{Path, PathBuf};

use redian_model::layout::corpus::{FILES, FINGERPRINTS, HEADER, PAPERS, TOKENS, UNREADABLE};
use redian_model::{Block, Error, Manifest, Result, StagedRun, layout, read_blocks};
use redian_types::{Dropped, Paper, TokenIds};
use serde::de::DeserializeOwned;

use crate::header::{Header, UnreadableRow};
use crate::{CorpusSettings, FORMAT_VERSION, papers};

pub struct Corpus {
    pub(crate) folder: PathBuf,
    manifest: Manifest,
    pub(crate) header: Header,
}

impl Corpus {
    /// Opens the corpus of the RUN in this folder.
    pub fn open(run: &Path) -> Result<Self> {
        StagedRun::recover(run);
        let folder = run.join(layout::CORPUS);
        if FILES.iter().all(|name| !folder.join(name).exists()) {
            let is_run = run.join(layout::MODEL).exists() || run.join(layout::RUN_JSON).exists();
            let missing = if is_run {
                Error::NoCorpus
            } else {
                Error::NoModel
            };
            return Err(missing(run.to_owned()));
        }
        Self::open_folder(&folder)
    }

    pub(crate) fn open_folder(folder: &Path) -> Result<Self> {
        let manifest = Manifest::read(folder, FORMAT_VERSION).map_err(of_corpus)?;
        manifest.verify(folder, &[HEADER]).map_err(of_corpus)?;
        Ok(Self {
            folder: folder.to_owned(),
            manifest,
            header: Header::read(folder)?,
        })
    }

    /// Checks these files, of those in [`layout::corpus`], against their checksums.
    pub fn verify(&self, names: &[&str]) -> Result<()> {
        self.manifest.verify(&self.folder, names).map_err(of_corpus)
    }

    pub fn settings(&self) -> &CorpusSettings {
        &self.header.settings
    }

    /// By token id.
    pub fn words(&self) -> &[String] {
        &self.header.words
    }

    pub fn paper_count(&self) -> u64 {
        self.header.papers
    }

    /// Every readable record in order, each with the reason that it was not modelled, or none.
    pub fn papers(&self) -> Result<impl Iterator<Item = Result<(Paper, String)>> + use<>> {
        self.papers_with(&|_| true)
    }

    /// [`Self::papers`] with only some columns filled, which is faster.
    pub fn papers_with(
        &self,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<impl Iterator<Item = Result<(Paper, String)>> + use<>> {
        self.verify(&[PAPERS])?;
        papers::read(self.folder.join(PAPERS), is_wanted)
    }

    /// The words of each paper that was modelled, so that they line up with a model's documents.
    pub fn documents(&self) -> Result<impl Iterator<Item = Result<Vec<u32>>> + use<>> {
        let known = self.header.words.len();
        let documents = self.token_ids()?.map(move |ids| {
            let mut words = ids?.words;
            words.retain(|&word| (word as usize) < known);
            Ok(words)
        });
        Ok(documents.filter(|words| !words.as_ref().is_ok_and(Vec::is_empty)))
    }

    /// For a corpus that has other papers than the model beside it.
    pub fn mismatch(&self) -> Error {
        papers::damaged(&self.folder, "its papers are not those of the model")
    }

    /// One for each paper. A paper that was dropped has no token.
    pub fn token_ids(&self) -> Result<impl Iterator<Item = Result<TokenIds>> + use<>> {
        self.rows(TOKENS, self.header.papers)
    }

    /// Their version, and one for each paper.
    pub fn fingerprints(&self) -> Result<(u32, impl Iterator<Item = Result<[u8; 32]>> + use<>)> {
        let rows = self.rows(FINGERPRINTS, self.header.papers)?;
        Ok((self.header.fingerprint_version, rows))
    }

    /// The records that could not be read.
    pub fn unreadable(&self) -> Result<impl Iterator<Item = Result<Dropped>> + use<>> {
        let rows = self.rows::<UnreadableRow>(UNREADABLE, self.header.unreadable)?;
        Ok(rows.map(|row| row.map(|(id, source, reason)| Dropped { id, source, reason })))
    }

    pub(crate) fn rows<T: DeserializeOwned + 'static>(
        &self,
        name: &str,
        count: u64,
    ) -> Result<impl Iterator<Item = Result<T>> + use<T>> {
        self.verify(&[name])?;
        let rows = |block: Result<Block<T>>| match block.and_then(|decode| decode()) {
            Ok(rows) => rows.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(of_corpus(error))],
        };
        Ok(read_blocks(self.folder.join(name), count, |_: &T| true)?.flat_map(rows))
    }
}

/// The cure for a damaged corpus is not the one for a damaged model.
fn of_corpus(error: Error) -> Error {
    match error {
        Error::Damaged { path, reason } => Error::DamagedCorpus { path, reason },
        Error::Newer { path, version } => Error::NewerCorpus { path, version },
        other => other,
    }
}
