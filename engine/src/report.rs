//! `report`: draws a RUN's tables, figures and page again, from its model.

use std::path::Path;

use redian_analysis::RunView;
use redian_job::{Control, Event, ReportOptions, Result};
use redian_model::StagedRun;
use redian_run::{Outcome, RunFacts, publish_view};

use crate::names;

/// What is not given stays as the RUN has it, names included.
pub fn report(
    run: &Path,
    options: &ReportOptions,
    names: Option<&Path>,
    control: &Control,
) -> Result<Outcome> {
    let view = RunView::open(run)?;
    let mut facts = earlier_facts(run, control);
    facts.seconds.report = 0.0;
    facts.change_report(options);
    if let Some(path) = names {
        facts.names = names::read(path, view.topics())?;
    }
    publish_view(StagedRun::redraw(run)?, view, &facts, control)
}

/// The model alone is enough for a report.
fn earlier_facts(run: &Path, control: &Control) -> RunFacts {
    RunFacts::of_run(run).unwrap_or_else(|cause| {
        let warning = format!("{cause}; the new one has only what the model tells");
        control.emit(Event::Warning(warning));
        RunFacts::default()
    })
}
