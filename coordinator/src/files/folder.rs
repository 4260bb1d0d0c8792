//! The folder of a job whose records are all in.

use std::fs;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use redian_lda::TopicCounts;
use redian_model::{DocumentRow, Fitted, ModelWriter};
use redian_proto::JobSpec;
use redian_records::{Dropped, Record};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::draft::{Draft, Spans, read_summary};
use super::frame_file::{FrameReader, read_span};
use super::spool::Shard;
use super::{
    AtPath, BARE, BareModel, CHECKPOINT, COURSE, DRAFT, DROPPED, PINS, RECORDS, SHARDS, VOCABULARY,
    decode, sync_folder,
};
use crate::scheduler::{Attachment, Checkpoint, Order};
use crate::{Error, Result};

pub struct JobFolder {
    path: PathBuf,
    /// Where each fit's model goes.
    models: Vec<PathBuf>,
    shards: Vec<Shard>,
    pins: Vec<u32>,
    assignments: Spans,
    draft: Option<Draft>,
}

impl JobFolder {
    /// Opens a folder that a [`Spool`](super::Spool) has finished.
    pub fn open(path: &Path, models: Vec<PathBuf>) -> Result<Self> {
        let (index, pins) = (path.join(SHARDS), path.join(PINS));
        Ok(Self {
            shards: decode(&fs::read(&index).at("read", &index)?, &index)?,
            pins: match pins.exists() {
                true => decode(&fs::read(&pins).at("read", &pins)?, &pins)?,
                false => Vec::new(),
            },
            path: path.to_owned(),
            models,
            assignments: Spans::new(),
            draft: None,
        })
    }

    /// Leaves only the records, from which the job starts again.
    pub fn forget_progress(path: &Path) -> Result<()> {
        for file in [CHECKPOINT, COURSE, VOCABULARY].map(|name| path.join(name)) {
            if file.exists() {
                fs::remove_file(&file).at("remove", &file)?;
            }
        }
        Ok(())
    }

    /// The job, as far as it had come.
    pub(crate) fn order(&mut self, id: u64, spec: JobSpec) -> Order {
        let vocabulary = self.saved(VOCABULARY).map(|(vocabulary, _)| vocabulary);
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
            course: self.saved(COURSE).map(|(course, _)| course),
            checkpoint,
        }
    }

    /// What cannot be read is worked out again, to the same bits.
    fn saved<T: DeserializeOwned>(&self, name: &str) -> Option<(T, Spans)> {
        let path = Some(self.path.join(name)).filter(|path| path.exists())?;
        let warn = |error: &Error| tracing::warn!("{error}; doing without it");
        read_summary(&path).inspect_err(warn).ok()
    }

    pub(crate) fn attachment(&self, kind: Attachment, shard: usize) -> Result<Bytes> {
        let (name, span) = match kind {
            Attachment::Records => (RECORDS, &self.shards[shard].bytes),
            Attachment::Assignments => (CHECKPOINT, &self.assignments[shard]),
        };
        Ok(read_span(&self.path.join(name), span)?.into())
    }

    pub(crate) fn save(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let draft = Draft::create(self.path.join(DRAFT), 0)?;
        draft.commit(value, &self.path.join(name))?;
        Ok(())
    }

    pub(crate) fn begin_draft(&mut self) -> Result<()> {
        self.draft = Some(Draft::create(self.path.join(DRAFT), self.shards.len())?);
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

    pub(crate) fn write_model(&mut self, fit: u32, fitted: &Fitted) -> Result<()> {
        let draft = self.draft.take().expect(BEGUN);
        let shards = (0..self.shards.len()).map(|shard| draft.get(shard));
        self.write_documents(fit, fitted, shards)
    }

    /// Writes a fit's model, pairing the records with their topics a block at a time.
    pub fn write_documents(
        &self,
        fit: u32,
        fitted: &Fitted,
        blocks: impl Iterator<Item = Result<Vec<Option<TopicCounts>>>>,
    ) -> Result<()> {
        let folder = &self.models[fit as usize];
        let mut model = ModelWriter::create(folder)?;
        let mut unread = FrameReader::open(self.path.join(DROPPED))?;
        while let Some(dropped) = unread.next_value()? {
            model.dropped(&dropped)?;
        }
        let mut records = self.records()?;
        let cut_short = || Error::failed(format!("{} lacks records", self.path.display()));
        for block in blocks {
            for topics in block? {
                let record = records.next().ok_or_else(cut_short)??;
                match topics {
                    Some(topics) => model.document(&DocumentRow::new(&record, topics))?,
                    None => model.dropped(&Dropped {
                        id: record.id,
                        source: record.source,
                        reason: "no word left after filtering".into(),
                    })?,
                }
            }
        }
        model.finish(fitted)?;
        sync_folder(folder)
    }
}

const BEGUN: &str = "the scheduler begins a draft before it fills one";
