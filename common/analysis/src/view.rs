//! A RUN as the user sees it: what is stored, with the user's changes.
//!
//! Edits can leave gaps among the topics' numbers. Within a view a *topic* is a place in
//! [`RunView::model`], which has no gaps, and its *number* is what the user calls it.

use std::path::{Path, PathBuf};

use redian_corpus::Corpus;
use redian_edits::{Edit, Log, Revision};
use redian_hotspots::{Namer, background_topic, map_in_order, reserved_background, strongest_but};
use redian_model::{BLOCK_ROWS, Block, DocumentRow, Result, SavedModel, StagedRun, layout};
use redian_text::VocabularyEntry;
use redian_themes::Sample;
use redian_types::{Dropped, Paper, Summary};

use crate::{Listed, Update};

pub struct RunView {
    folder: PathBuf,
    model_folder: PathBuf,
    is_narrowed: bool,
    trained: SavedModel,
    log: Log,
    revision: Revision,
    /// The paths that were read.
    pub inputs: Vec<String>,
    /// What they held.
    pub read: Summary,
    pub updates: Vec<Update>,
}

impl RunView {
    /// Opens the RUN in this folder. Only its model and its edits must be sound.
    pub fn open(run: &Path) -> Result<Self> {
        StagedRun::recover(run);
        Self::with_log(&run.join(layout::MODEL), Log::read(run)?, None)
    }

    /// Opens a model's folder, whatever its name, without any edit.
    pub fn of_model(model: &Path) -> Result<Self> {
        Self::with_log(model, Log::default(), None)
    }

    /// Opens a model's folder under this log, and one more edit.
    pub fn with_log(model: &Path, mut log: Log, pending: Option<Edit>) -> Result<Self> {
        let (folder, trained) = (
            model.parent().unwrap_or(model).to_owned(),
            SavedModel::open(model)?,
        );
        let revision = Revision::new(&trained, &folder, &log, pending.as_ref())?;
        log.edits.extend(pending);
        Ok(Self {
            folder,
            model_folder: model.to_owned(),
            is_narrowed: !log.show.is_empty(),
            trained,
            log,
            revision,
            inputs: Vec::new(),
            read: Summary::default(),
            updates: Vec::new(),
        })
    }

    /// Opens a model's folder under a log's edits, whichever papers the log shows.
    pub fn with_all_papers(model: &Path, log: &Log) -> Result<Self> {
        let mut log = log.clone();
        log.show = Default::default();
        Self::with_log(model, log, None)
    }

    /// Shows only the trained documents at the places that are chosen. The log stays as it is.
    pub fn narrow(&mut self, is_chosen: &dyn Fn(usize) -> bool) -> Result<()> {
        self.revision = Revision::of_some(&self.trained, &self.folder, &self.log, is_chosen)?;
        self.is_narrowed = true;
        Ok(())
    }

    /// The same edits over all papers, unless this view shows them all.
    pub(crate) fn widened(&self) -> Result<Option<Self>> {
        let whole = || Self::with_all_papers(&self.model_folder, &self.log);
        self.is_narrowed.then(whole).transpose()
    }

    /// With the edits, and with only the papers that are shown.
    pub fn model(&self) -> &SavedModel {
        self.revision.model.as_ref().unwrap_or(&self.trained)
    }

    pub fn trained(&self) -> &SavedModel {
        &self.trained
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn revision(&self) -> &Revision {
        &self.revision
    }

    /// The stored papers. They are opened on demand, so a missing or damaged corpus stops only what
    /// needs it.
    pub fn corpus(&self) -> Result<Corpus> {
        Corpus::open(&self.folder)
    }

    /// Hands `each` every stored paper with the wanted columns, why it was not modelled if it was not,
    /// and whether it is shown.
    pub(crate) fn each_paper(
        &self,
        corpus: &Corpus,
        is_wanted: &dyn Fn(&str) -> bool,
        mut each: impl FnMut(Paper, &str, bool),
    ) -> Result<()> {
        let mut documents = 0;
        for row in corpus.papers_with(is_wanted)? {
            let (paper, reason) = row?;
            let is_shown = reason.is_empty() && self.model().keeps(documents);
            documents += usize::from(reason.is_empty());
            each(paper, &reason, is_shown);
        }
        if documents as u64 != self.trained.document_count() {
            return Err(corpus.mismatch());
        }
        Ok(())
    }

    /// By topic.
    pub fn numbers(&self) -> &[usize] {
        &self.revision.numbers
    }

    /// Values by topic, as values by number. A vacant number gets 0.
    pub fn by_number(&self, values: Vec<f64>) -> Vec<f64> {
        let mut spread = vec![0.0; self.revision.width()];
        self.numbers()
            .iter()
            .zip(values)
            .for_each(|(&number, value)| spread[number] = value);
        spread
    }

    /// By topic: the user's name, or else the automatic one.
    pub fn names(&self, namer: &Namer) -> Vec<String> {
        let name = |(number, automatic)| {
            self.revision
                .names()
                .get(number)
                .cloned()
                .unwrap_or(automatic)
        };
        self.numbers()
            .iter()
            .zip(self.automatic_names(namer))
            .map(name)
            .collect()
    }

    /// By topic. A name changes only if its own topic is reshaped, or one of its words is hidden.
    pub fn automatic_names(&self, namer: &Namer) -> Vec<String> {
        let (trained, revision) = (namer.names(&self.trained), &self.revision);
        let revised = revision
            .model
            .as_ref()
            .map_or(trained.clone(), |model| namer.names(model));
        let is_intact =
            |name: &&String| !name.split([',', '、']).any(|term| self.hides(term.trim()));
        let name = |(topic, revised): (usize, &String)| {
            let earlier = revision
                .unchanged(topic)
                .map(|it| &trained[it])
                .or(revision.kept_name(topic));
            earlier.filter(is_intact).unwrap_or(revised).clone()
        };
        revised.iter().enumerate().map(name).collect()
    }

    /// Whether the user hid this word, in any of its forms.
    pub fn hides(&self, word: &str) -> bool {
        self.revision.hides(word)
    }

    /// How many blocks [`Self::documents`] yields.
    pub fn document_blocks(&self) -> u64 {
        self.trained.document_count().div_ceil(BLOCK_ROWS)
    }

    /// The documents that are shown, in order.
    pub fn documents(&self) -> Result<impl Iterator<Item = Result<Block<DocumentRow>>> + use<>> {
        self.model().documents()
    }

    /// A value for each shown document of a model, from its row and its main topic.
    pub fn gather<T: Send>(
        saved: &SavedModel,
        value: impl Fn(&DocumentRow, usize) -> T + Sync,
    ) -> Result<Vec<T>> {
        let (mut values, reserved) = (Vec::new(), reserved_background(saved));
        let of_row = |row: &DocumentRow| {
            let [main] = strongest_but(&saved.fitted().model.topic_weights(&row.topics), reserved);
            value(row, main.map_or(0, |main| main.0))
        };
        map_in_order(
            saved.documents()?,
            |rows| Vec::from_iter(rows.iter().map(of_row)),
            |more| {
                values.extend(more);
                Ok::<_, redian_model::Error>(())
            },
        )?;
        Ok(values)
    }

    /// The places of the shown documents among the trained ones.
    pub fn shown(&self) -> impl Iterator<Item = usize> {
        (0..self.trained.document_count() as usize).filter(|&document| self.model().keeps(document))
    }

    /// An empty sample, which weighs words as training did.
    pub fn sample(&self) -> Sample {
        let fitted = self.trained.fitted();
        let frequencies = fitted
            .vocabulary
            .iter()
            .take(fitted.model.words())
            .map(|entry| entry.documents);
        Sample::new(self.trained.document_count(), frequencies)
    }

    /// The background topic, for a caller that needs no more of an analysis.
    pub fn background(&self) -> Result<usize> {
        self.revision
            .background()
            .map_or_else(|| background_topic(&self.trained), Ok)
    }

    /// These documents with the numbers of their strongest topics.
    pub fn list(&self, rows: &[DocumentRow], background: usize) -> Vec<Listed> {
        let (model, reserved) = (
            &self.model().fitted().model,
            reserved_background(&self.trained),
        );
        let listed = |row| {
            let mut listed = Listed::beside_background(model, row, background, reserved.is_some());
            (listed.topics.iter_mut().flatten())
                .for_each(|(topic, _)| *topic = self.numbers()[*topic]);
            listed
        };
        rows.iter().map(listed).collect()
    }

    /// The records that were left out, in order.
    pub fn dropped(&self) -> Result<impl Iterator<Item = Result<Block<Dropped>>> + use<>> {
        self.model().dropped()
    }

    /// The words that were kept, and then those that were cut.
    pub fn vocabulary(&self) -> &[VocabularyEntry] {
        &self.trained.fitted().vocabulary
    }
}
