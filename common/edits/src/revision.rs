//! The model as a log leaves it. Its topics are numbered without gaps, and `numbers` has what users
//! call them.

mod documents;
mod topics;

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashMap;
use redian_corpus::Corpus;
use redian_lda::TopicCounts;
use redian_model::{DocumentRow, Error, Result, SavedModel, layout};

use crate::replay::{Replay, Step, word_key};
use crate::{ChosenPairs, Edit, Log};

/// How the reasons in `dropped.csv` start.
pub const DROPPED_TOPIC: &str = "in a dropped topic";
pub const NOT_SHOWN: &str = "not shown";

pub struct Revision {
    /// None if the log changes nothing but names.
    pub model: Option<SavedModel>,
    /// By topic, rising.
    pub numbers: Vec<usize>,
    replay: Replay,
    /// By id. A new document is taken for a moved one only if it also has its title.
    moved_titles: HashMap<String, String>,
}

impl Revision {
    /// `run` is the folder with the corpus. `pending` is an edit that is not yet in the log.
    pub fn new(
        trained: &SavedModel,
        run: &Path,
        log: &Log,
        pending: Option<&Edit>,
    ) -> Result<Self> {
        Self::build(trained, run, log, pending, None)
    }

    /// Shows only those of the log's documents whose places are chosen.
    pub fn of_some(
        trained: &SavedModel,
        run: &Path,
        log: &Log,
        is_chosen: &dyn Fn(usize) -> bool,
    ) -> Result<Self> {
        Self::build(trained, run, log, None, Some(is_chosen))
    }

    fn build(
        trained: &SavedModel,
        run: &Path,
        log: &Log,
        pending: Option<&Edit>,
        is_chosen: Option<&dyn Fn(usize) -> bool>,
    ) -> Result<Self> {
        let in_log = |place: usize, error| match error {
            Error::Edit(problem) if place < log.edits.len() => Error::Edit(format!(
                "{}, edit {} ({}): {problem}; correct that edit, or remove it",
                run.join(layout::EDITS).display(),
                place + 1,
                log.edits[place]
            )),
            other => other,
        };
        let (edits, mut replay) = (
            || log.edits.iter().chain(pending).enumerate(),
            Replay::new(trained),
        );
        for (place, edit) in edits() {
            replay
                .push(edit, trained)
                .map_err(|error| in_log(place, error))?;
        }
        replay.hide_other_forms(&trained.fitted().vocabulary);
        let filter = log.show.filter().map_err(Error::Edit)?;
        let mut revision = Self {
            model: None,
            numbers: replay.numbers(),
            replay,
            moved_titles: HashMap::default(),
        };
        if revision.replay.steps.is_empty()
            && revision.replay.hidden.is_empty()
            && log.show.is_empty()
            && is_chosen.is_none()
        {
            return Ok(revision);
        }
        if revision.replay.background.is_none() {
            revision.replay.background =
                Some(revision.replay.trained[redian_hotspots::background_topic(trained)?]);
        }

        let needs_corpus = !(filter.included().is_empty() && filter.excluded().is_empty())
            || (revision.replay.steps.iter())
                .any(|step| matches!(step, Step::Split(..) | Step::Drop(..)));
        let corpus = match Corpus::open(run) {
            Err(Error::NoCorpus(_)) if !needs_corpus => None,
            opened => Some(opened?),
        };
        let mut documents = documents::revise(
            &revision,
            trained,
            corpus.as_ref(),
            &filter,
            is_chosen.unwrap_or(&|_| true),
        )?;
        for (place, edit) in edits() {
            if let Edit::Move { id, .. } = edit
                && !documents.moved_titles.contains_key(id)
            {
                let problem = format!("no paper has the id \"{id}\"; documents.csv lists the ids");
                return Err(in_log(place, Error::Edit(problem)));
            }
        }
        let left = documents.topics.len() - documents.dropped.len();
        if left < 2 {
            return Err(Error::Edit(format!(
                "that would leave {left} of the {} papers to show, and a report needs two; loosen --years, --include and --exclude, or drop fewer topics",
                documents.topics.len()
            )));
        }
        let (fitted, themes) = topics::revise(&revision, trained, &documents)?;
        revision.moved_titles = std::mem::take(&mut documents.moved_titles);
        revision.model = Some(trained.revised(fitted, themes, documents.topics, documents.dropped));
        Ok(revision)
    }

    /// The user's own, by number.
    pub fn names(&self) -> &BTreeMap<usize, String> {
        &self.replay.names
    }

    pub fn pairs(&self) -> &ChosenPairs {
        &self.replay.pairs
    }

    /// One more than the highest number that a topic has had.
    pub fn width(&self) -> usize {
        self.replay.alpha.len()
    }

    /// The topic with this number.
    pub fn topic(&self, number: usize) -> Option<usize> {
        self.numbers.binary_search(&number).ok()
    }

    /// The same, unless it is missing or the background. `action` says what it cannot then be.
    pub fn theme(&self, number: usize, action: &str) -> Result<usize> {
        let number = self.replay.theme(number, action).map_err(Error::Edit)?;
        Ok(self.numbers.partition_point(|&other| other < number.into()))
    }

    /// None for a model that has yet to be searched for one.
    pub fn background(&self) -> Option<usize> {
        self.topic(self.replay.background?.into())
    }

    /// The trained topic that this one still is, unless it was merged into or split.
    pub fn unchanged(&self, topic: usize) -> Option<usize> {
        let number = self.numbers[topic];
        (!self.replay.reshaped.contains_key(&(number as u16))).then(|| self.replay.origins[number])
    }

    /// The name that an update has kept for a topic that was merged into or split.
    pub fn kept_name(&self, topic: usize) -> Option<&String> {
        self.replay
            .reshaped
            .get(&(self.numbers[topic] as u16))?
            .as_ref()
    }

    pub fn hides(&self, word: &str) -> bool {
        !self.replay.hidden.is_empty() && self.replay.hidden.contains(&word_key(word))
    }

    /// A new document's topics, from those under the trained model. None if its topic was dropped.
    pub fn apply(&self, row: &DocumentRow, words: &[u32]) -> Option<TopicCounts> {
        let id = (self.moved_titles.get(&row.id) == Some(&row.title)).then_some(row.id.as_str());
        let counts = self.replay.document(id, &row.topics, words, |_, _, _| {});
        Some(self.without_gaps(counts.ok()?))
    }

    fn without_gaps(&self, cells: BTreeMap<u16, f32>) -> TopicCounts {
        let cell = |(number, count): (u16, f32)| Some((self.topic(number.into())? as u16, count));
        TopicCounts(cells.into_iter().filter_map(cell).collect())
    }
}
