//! Opens a RUN to show or to change it.

use std::path::Path;
use std::time::Duration;

use redian_analysis::RunView;
use redian_edits::{Edit, Log, TopicName};
use redian_job::{Control, Event, Result};
use redian_model::{Claim, StagedRun, layout};

use crate::{Outcome, RunFacts, publish_view};

/// Waits until no other command is changing the RUN.
pub fn claim(run: &Path, control: &Control) -> Result<Claim> {
    for attempt in 0u32.. {
        if let Some(claim) = Claim::try_new(run)? {
            StagedRun::recover(run);
            return Ok(claim);
        }
        if attempt == 3 {
            control.emit(Event::Waiting(format!(
                "Waiting for another command that is changing {}",
                run.display()
            )));
        }
        // Two that asked at the same moment must not ask together again.
        let jitter =
            std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), attempt) % 100;
        std::thread::sleep(Duration::from_millis(20 + jitter));
        control.check()?;
    }
    unreachable!("the attempts never run out")
}

/// What a RUN holds beside its model and its papers.
pub struct OpenRun<'a> {
    folder: &'a Path,
    pub facts: RunFacts,
    pub log: Log,
}

impl<'a> OpenRun<'a> {
    /// The model alone is enough, so a `run.json` that cannot be read is only a warning.
    pub fn new(folder: &'a Path, control: &Control) -> Result<Self> {
        StagedRun::recover(folder);
        let mut log = Log::read(folder)?;
        let facts = RunFacts::of_run(folder).unwrap_or_else(|cause| {
            if folder.join(layout::MODEL).exists() {
                control.emit(Event::Warning(format!(
                    "{cause}; the new one has only what the model tells"
                )));
            }
            RunFacts::default()
        });
        // Earlier releases kept the user's names in `run.json` alone.
        if facts.edits == 0 && log.edits.is_empty() {
            log.edits.extend(names_edit(&facts));
        }
        Ok(Self { folder, facts, log })
    }

    /// With one more edit, if there is one.
    pub fn view(&self, pending: Option<Edit>) -> Result<RunView> {
        let mut view =
            RunView::with_log(&self.folder.join(layout::MODEL), self.log.clone(), pending)?;
        self.facts.apply_to(&mut view);
        Ok(view)
    }

    /// The same with all papers, whichever the user has chosen to show.
    pub fn whole_view(&self) -> Result<RunView> {
        Ok(RunView::with_all_papers(
            &self.folder.join(layout::MODEL),
            &self.log,
        )?)
    }

    /// Draws the RUN again from this view, and saves the view's log.
    pub fn redraw(self, view: RunView, claim: Claim, control: &Control) -> Result<Outcome> {
        publish_view(
            StagedRun::redraw(self.folder)?.holding(Some(claim)),
            view,
            &self.facts,
            control,
        )
    }
}

pub fn names_edit(facts: &RunFacts) -> Option<Edit> {
    let names = facts.names.iter().map(|(&topic, name)| TopicName {
        topic,
        name: name.clone(),
    });
    (!facts.names.is_empty()).then(|| Edit::Names {
        names: names.collect(),
    })
}
