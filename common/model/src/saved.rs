//! Writing and opening `model/`.

use std::fs;
use std::path::{Path, PathBuf};

use redian_types::Dropped;

use crate::frozen::Frozen;
use crate::frozen::model::{self as stored, RowCounts};
use crate::layout::{DOCUMENTS_FILE, DROPPED_FILE, FITTED_FILE, MODEL, MODEL_FILES};
use crate::rows::{Block, RowWriter, read_rows};
use crate::{DocumentRow, Error, Fitted, Manifest, Result, StagedRun, Themes};

/// The format of `model/` that this program writes, and the newest that it reads.
pub const FORMAT_VERSION: u64 = 5;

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
        })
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
        self.rows.documents
    }

    pub fn dropped_count(&self) -> u64 {
        self.rows.dropped
    }

    /// The training documents in order, read from disk as they are asked for.
    pub fn documents(&self) -> Result<impl Iterator<Item = Result<Block<DocumentRow>>> + use<>> {
        let topics = self.fitted.model.topics();
        read_rows(
            self.folder.join(DOCUMENTS_FILE),
            self.rows.documents,
            move |bytes| {
                stored::DocumentRow::read(bytes)
                    .ok()
                    .filter(|row| row.fits(topics))
            },
        )
    }

    /// The records that were left out.
    pub fn dropped(&self) -> Result<impl Iterator<Item = Result<Block<Dropped>>> + use<>> {
        read_rows(self.folder.join(DROPPED_FILE), self.rows.dropped, |bytes| {
            stored::Dropped::read(bytes).ok()
        })
    }
}
