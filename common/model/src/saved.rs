//! Writing and opening `model/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use redian_lda::TopicCounts;
use redian_types::Dropped;

use crate::frozen::Frozen;
use crate::frozen::model::{self as stored, RowCounts};
use crate::layout::{DOCUMENTS_FILE, DROPPED_FILE, FITTED_FILE, MODEL, MODEL_FILES};
use crate::rows::{BLOCK_ROWS, Block, RowWriter, read_rows};
use crate::{DocumentRow, Error, Fitted, Manifest, Result, StagedRun, Themes};

/// The format of `model/` that this program writes, and the newest that it reads.
pub const FORMAT_VERSION: u64 = 7;

/// Writes a model, holding no more than a row in memory. Its bytes depend only on what it is given.
pub struct ModelWriter {
    folder: PathBuf,
    documents: RowWriter,
    dropped: RowWriter,
}

impl ModelWriter {
    pub fn create(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        Ok(Self {
            folder: folder.to_owned(),
            documents: RowWriter::create(folder.join(DOCUMENTS_FILE))?,
            dropped: RowWriter::create(folder.join(DROPPED_FILE))?,
        })
    }

    pub fn document(&mut self, row: &DocumentRow) -> Result<()> {
        self.documents.push(&stored::DocumentRow::freeze(row))
    }

    pub fn dropped(&mut self, record: &Dropped) -> Result<()> {
        self.dropped.push(&stored::Dropped::freeze(record))
    }

    pub fn finish(self, fitted: &Fitted) -> Result<()> {
        self.finish_with(fitted, None)
    }

    /// [`finish`](Self::finish), for a model that may have been started from themes.
    pub fn finish_with(self, fitted: &Fitted, themes: Option<&Themes>) -> Result<()> {
        let rows = RowCounts {
            documents: self.documents.finish()?,
            dropped: self.dropped.finish()?,
        };
        let path = self.folder.join(FITTED_FILE);
        fs::write(&path, stored::write_fitted(rows, fitted, themes))
            .map_err(Error::io("write", &path))?;
        Manifest::write(&self.folder, FORMAT_VERSION, &MODEL_FILES)
    }
}

/// A model whose files have been checked against their checksums.
pub struct SavedModel {
    folder: PathBuf,
    rows: RowCounts,
    fitted: Fitted,
    themes: Option<Themes>,
    /// The number of topics that the stored rows have.
    stored_topics: usize,
    changes: Option<Arc<RowChanges>>,
}

struct RowChanges {
    topics: Vec<Option<TopicCounts>>,
    dropped: Vec<Dropped>,
}

impl SavedModel {
    /// Opens the model of the RUN in this folder.
    pub fn of_run(run: &Path) -> Result<Self> {
        StagedRun::recover(run);
        Self::open(&run.join(MODEL))
    }

    /// Opens the `model/` folder of a RUN.
    pub fn open(folder: &Path) -> Result<Self> {
        if MODEL_FILES.iter().all(|name| !folder.join(name).exists()) {
            return Err(Error::NoModel(folder.parent().unwrap_or(folder).to_owned()));
        }
        let manifest = Manifest::read(folder, FORMAT_VERSION)?;
        manifest.verify(folder, &MODEL_FILES)?;
        let path = folder.join(FITTED_FILE);
        let bytes = fs::read(&path).map_err(Error::io("read", &path))?;
        let (rows, fitted, themes) = stored::read_fitted(manifest.format_version, &bytes)
            .map_err(|error| Error::damaged(&path, error))?;
        let (topics, words) = (fitted.model.topics(), fitted.model.words());
        if !fitted.is_consistent()
            || themes.as_ref().is_some_and(|it| !it.fits(topics, words))
            || rows.documents < 2
        {
            return Err(Error::damaged(&path, "its parts do not belong together"));
        }
        Ok(Self {
            folder: folder.to_owned(),
            rows,
            fitted,
            themes,
            stored_topics: topics,
            changes: None,
        })
    }

    /// The same documents under a revised model, in memory. `topics` has an item for each stored
    /// document, and `dropped` a record for each item that is None.
    pub fn revised(
        &self,
        fitted: Fitted,
        themes: Option<Themes>,
        topics: Vec<Option<TopicCounts>>,
        dropped: Vec<Dropped>,
    ) -> Self {
        Self {
            folder: self.folder.clone(),
            rows: RowCounts { ..self.rows },
            fitted,
            themes,
            stored_topics: self.stored_topics,
            changes: Some(Arc::new(RowChanges { topics, dropped })),
        }
    }

    /// Whether the stored document at this place is among [`Self::documents`].
    pub fn keeps(&self, document: usize) -> bool {
        (self.changes.as_ref())
            .is_none_or(|it| it.topics.get(document).is_some_and(Option::is_some))
    }

    fn newly_dropped(&self) -> usize {
        self.changes.as_ref().map_or(0, |it| it.dropped.len())
    }

    pub fn fitted(&self) -> &Fitted {
        &self.fitted
    }

    /// Set if the model was started from themes.
    pub fn themes(&self) -> Option<&Themes> {
        self.themes.as_ref()
    }

    pub fn into_fitted(self) -> Fitted {
        self.fitted
    }

    /// At least 2.
    pub fn document_count(&self) -> u64 {
        self.rows.documents - self.newly_dropped() as u64
    }

    pub fn dropped_count(&self) -> u64 {
        self.rows.dropped + self.newly_dropped() as u64
    }

    /// The training documents in order, read from disk as they are asked for.
    pub fn documents(&self) -> Result<impl Iterator<Item = Result<Block<DocumentRow>>> + use<>> {
        let (topics, changes) = (self.stored_topics, self.changes.clone());
        let parse = move |bytes: &[u8]| {
            stored::DocumentRow::read(bytes)
                .ok()
                .filter(|row| row.fits(topics))
        };
        let blocks = read_rows(self.folder.join(DOCUMENTS_FILE), self.rows.documents, parse)?;
        Ok(blocks.enumerate().map(move |(number, block)| {
            let Some(changes) = changes.clone() else {
                return block;
            };
            let block = block?;
            let changed: Block<DocumentRow> = Box::new(move || {
                let rows = block()?
                    .into_iter()
                    .zip(&changes.topics[number * BLOCK_ROWS as usize..]);
                let kept = rows.filter_map(|(row, topics)| {
                    Some(DocumentRow {
                        topics: topics.clone()?,
                        ..row
                    })
                });
                Ok(kept.collect())
            });
            Ok(changed)
        }))
    }

    /// The records that were left out.
    pub fn dropped(&self) -> Result<impl Iterator<Item = Result<Block<Dropped>>> + use<>> {
        let parse = |bytes: &[u8]| stored::Dropped::read(bytes).ok();
        let stored = read_rows(self.folder.join(DROPPED_FILE), self.rows.dropped, parse)?;
        let changes = self.changes.clone();
        let block = move |first: usize| {
            let records = changes.iter().flat_map(|it| &it.dropped[first..]);
            let records = Vec::from_iter(records.take(BLOCK_ROWS as usize).cloned());
            Ok(Box::new(|| Ok(records)) as Block<Dropped>)
        };
        Ok(stored.chain(
            (0..self.newly_dropped())
                .step_by(BLOCK_ROWS as usize)
                .map(block),
        ))
    }
}
