//! A RUN as the user sees it: what is stored, with the user's changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use redian_corpus::Corpus;
use redian_hotspots::{background_topic, reserved_background};
use redian_model::{BLOCK_ROWS, Block, DocumentRow, Result, SavedModel, StagedRun, layout};
use redian_text::VocabularyEntry;
use redian_types::{Dropped, Summary};

use crate::Listed;

pub struct RunView {
    folder: PathBuf,
    saved: SavedModel,
    /// The user's own names, by topic.
    pub names: BTreeMap<usize, String>,
    /// The paths that were read.
    pub inputs: Vec<String>,
    /// What they held.
    pub read: Summary,
}

impl RunView {
    /// Opens the RUN in this folder. Only its model must be sound.
    pub fn open(run: &Path) -> Result<Self> {
        StagedRun::recover(run);
        Self::of_model(&run.join(layout::MODEL))
    }

    /// Opens a model's folder, whatever its name.
    pub fn of_model(model: &Path) -> Result<Self> {
        Ok(Self {
            folder: model.parent().unwrap_or(model).to_owned(),
            saved: SavedModel::open(model)?,
            names: BTreeMap::new(),
            inputs: Vec::new(),
            read: Summary::default(),
        })
    }

    pub fn model(&self) -> &SavedModel {
        &self.saved
    }

    /// The stored papers. They are opened on demand, so a missing or damaged corpus stops only what
    /// needs it.
    pub fn corpus(&self) -> Result<Corpus> {
        Corpus::open(&self.folder)
    }

    pub fn topics(&self) -> usize {
        self.saved.fitted().model.topics()
    }

    /// How many blocks [`Self::documents`] yields.
    pub fn document_blocks(&self) -> u64 {
        self.saved.document_count().div_ceil(BLOCK_ROWS)
    }

    /// The modelled documents, in order.
    pub fn documents(&self) -> Result<impl Iterator<Item = Result<Block<DocumentRow>>> + use<>> {
        self.saved.documents()
    }

    /// The background topic, for a caller that needs no more of an analysis.
    pub fn background(&self) -> Result<usize> {
        background_topic(&self.saved)
    }

    /// These documents with their strongest topics.
    pub fn list(&self, rows: &[DocumentRow], background: usize) -> Vec<Listed> {
        let (model, reserved) = (&self.saved.fitted().model, reserved_background(&self.saved));
        let listed = |row| Listed::beside_background(model, row, background, reserved.is_some());
        rows.iter().map(listed).collect()
    }

    /// The records that were left out, in order.
    pub fn dropped(&self) -> Result<impl Iterator<Item = Result<Block<Dropped>>> + use<>> {
        self.saved.dropped()
    }

    /// The words that were kept, and then those that were cut.
    pub fn vocabulary(&self) -> &[VocabularyEntry] {
        &self.saved.fitted().vocabulary
    }
}
