//! The folder of a job whose records are all in.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use redian_proto::JobSpec;
use redian_themes::SentenceVectors;
use redian_types::{EncoderId, Record};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::frame_file::{FrameReader, read_span};
use super::shard_file::{ShardFile, Spans, read_summary};
use super::spool::Shard;
use super::{
    AtPath, BARE, BareModel, CHECKPOINT, DRAFT, EMBEDDINGS, GIVEN_WORDS, PAPERS, PINS, RECORDS,
    RECURRING, SHARDS, TRAINING_PLAN, VOCABULARY, read_value,
};
use crate::scheduler::{Attachment, Checkpoint, Order, Scope, Vocabulary};
use crate::{Error, Result};

pub struct JobFolder {
    pub(super) path: PathBuf,
    /// Where each fit's model goes.
    pub(super) models: Vec<PathBuf>,
    /// Where the corpus goes.
    pub(super) corpus: Option<PathBuf>,
    pub scope: Scope,
    pub(super) shards: Vec<Shard>,
    pins: Vec<u32>,
    recurring: Vec<u64>,
    pub(super) embeddings: Option<(EncoderId, Arc<SentenceVectors>)>,
    assignments: Spans,
    pub(super) draft: Option<ShardFile>,
}

impl JobFolder {
    /// Opens a folder that a [`Spool`](super::Spool) has finished.
    pub fn open(path: &Path, models: Vec<PathBuf>) -> Result<Self> {
        let if_present = |name| Some(path.join(name)).filter(|file| file.exists());
        let pins = if_present(PINS).map(|file| read_value(&file));
        let given_words = if_present(GIVEN_WORDS).map(|file| read_value(&file));
        let recurring = if_present(RECURRING).map(|file| read_value(&file));
        let embeddings = if_present(EMBEDDINGS).map(|file| read_value(&file));
        Ok(Self {
            embeddings: embeddings.transpose()?,
            recurring: recurring.transpose()?.unwrap_or_default(),
            shards: read_value(&path.join(SHARDS))?,
            pins: pins.transpose()?.unwrap_or_default(),
            scope: Scope {
                given_words: given_words.transpose()?,
                ..Scope::default()
            },
            corpus: None,
            path: path.to_owned(),
            models,
            assignments: Spans::new(),
            draft: None,
        })
    }

    /// Has the corpus written to `folder` with the first model, if the spool kept the papers.
    pub fn with_corpus(mut self, folder: PathBuf) -> Self {
        self.corpus = self.path.join(PAPERS).exists().then_some(folder);
        self.scope.saves_tokens |= self.corpus.is_some();
        self
    }

    /// The same folder again, to read what a job that takes this one will have saved.
    pub fn reopen(&self) -> Result<Self> {
        Ok(Self {
            corpus: self.corpus.clone(),
            scope: self.scope,
            ..Self::open(&self.path, self.models.clone())?
        })
    }

    /// Leaves only the records, from which the job starts again.
    pub fn forget_progress(path: &Path) -> Result<()> {
        for file in [CHECKPOINT, TRAINING_PLAN, VOCABULARY].map(|name| path.join(name)) {
            if file.exists() {
                fs::remove_file(&file).at("remove", &file)?;
            }
        }
        Ok(())
    }

    /// Whether the error is about a file that the job wrote and can write again.
    pub(crate) fn is_lost_progress(error: &Error) -> bool {
        let Error::Saved(redian_model::Error::Io {
            action: "read",
            path,
            ..
        }) = error
        else {
            return false;
        };
        [CHECKPOINT, VOCABULARY, DRAFT]
            .iter()
            .any(|name| path.ends_with(name))
    }

    /// The job, as far as it had come.
    pub(crate) fn order(&mut self, id: u64, mut spec: JobSpec) -> Order {
        spec.text.recurring.extend(&self.recurring);
        (spec.fits.iter_mut()).for_each(|fit| fit.embeddings.clone_from(&self.embeddings));
        let is_whole = |(_, tokens): &(Vocabulary, Spans)| {
            !self.scope.saves_tokens || tokens.len() == self.shards.len()
        };
        let (vocabulary, _) = self.saved(VOCABULARY).filter(is_whole).unzip();
        let fits = |(_, spans): &(Checkpoint, Spans)| spans.len() == self.shards.len();
        let (checkpoint, spans) = self.saved(CHECKPOINT).filter(fits).unzip();
        self.assignments = spans.unwrap_or_default();
        Order {
            id,
            spec,
            shards: self.shards.iter().map(|shard| shard.documents).collect(),
            pins: self.pins.clone(),
            bare: self.path.join(BARE).exists(),
            vocabulary,
            course: self.saved(TRAINING_PLAN).map(|(plan, _)| plan),
            checkpoint,
        }
    }

    /// `None` if the file is missing or damaged. The job then computes it again, with the same
    /// result.
    fn saved<T: DeserializeOwned>(&self, name: &str) -> Option<(T, Spans)> {
        let path = Some(self.path.join(name)).filter(|path| path.exists())?;
        let warn = |error: &Error| tracing::warn!("{error}; doing without it");
        let whole = read_summary(&path).and_then(|(summary, spans): (T, Spans)| {
            spans
                .iter()
                .try_for_each(|span| span.read(&path).map(drop))?;
            Ok((summary, spans))
        });
        whole.inspect_err(warn).ok()
    }

    pub(crate) fn attachment(&self, kind: Attachment, shard: usize) -> Result<Bytes> {
        let bytes = match kind {
            Attachment::Records => read_span(&self.path.join(RECORDS), &self.shards[shard].bytes),
            Attachment::Assignments => self.assignments[shard].read(&self.path.join(CHECKPOINT)),
        };
        Ok(bytes?.into())
    }

    pub(crate) fn save(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let draft = ShardFile::create(self.path.join(DRAFT), 0)?;
        draft.commit(value, &self.path.join(name))?;
        Ok(())
    }

    pub(crate) fn save_vocabulary(&mut self, vocabulary: &Vocabulary) -> Result<()> {
        match self.draft.take() {
            Some(tokens) => tokens
                .commit(vocabulary, &self.path.join(VOCABULARY))
                .map(drop),
            None => self.save(VOCABULARY, vocabulary),
        }
    }

    pub(crate) fn begin_draft(&mut self) -> Result<()> {
        self.draft = Some(ShardFile::create(self.path.join(DRAFT), self.shards.len())?);
        Ok(())
    }

    pub(crate) fn put(&mut self, shard: usize, bytes: &[u8]) -> Result<()> {
        self.draft.as_mut().expect(BEGUN).put(shard, bytes)
    }

    pub(crate) fn commit_checkpoint(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let draft = self.draft.take().expect(BEGUN);
        self.assignments = draft.commit(checkpoint, &self.path.join(CHECKPOINT))?;
        Ok(())
    }

    pub(crate) fn write_bare(&self, fit: u32, model: &BareModel) -> Result<()> {
        model.write(&self.models[fit as usize])
    }

    pub fn records(&self) -> Result<impl Iterator<Item = Result<Record>> + use<>> {
        let mut records = FrameReader::open(self.path.join(RECORDS))?;
        Ok(std::iter::from_fn(move || records.next_value().transpose()))
    }
}

pub(super) const BEGUN: &str = "the scheduler begins a draft before it fills one";
