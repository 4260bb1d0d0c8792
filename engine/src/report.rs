//! `report`: draws a RUN's tables, figures and page again, from its model.

use std::path::Path;

use redian_analysis::edits::{Edit, TopicName};
use redian_job::{Control, Error, ReportOptions, Result};
use redian_run::{OpenRun, Outcome, claim};

use crate::names;

/// What is not given stays as the RUN has it, names included.
pub fn report(
    run: &Path,
    options: &ReportOptions,
    names: Option<&Path>,
    control: &Control,
) -> Result<Outcome> {
    options.validate()?;
    let claim = claim(run, control)?;
    let mut open = OpenRun::new(run, control)?;
    open.facts.seconds.report = 0.0;
    open.facts.change_report(options);
    open.log.show = open.log.show.changed_by(&options.selection());
    let mut view = open.view(None)?;
    if let Some(topic) = options
        .presentation()?
        .lines
        .into_iter()
        .find(|&topic| view.revision().topic(topic).is_none())
    {
        return Err(Error::Failed(format!(
            "--lines: there is no topic {topic}; hotspots.csv lists the topics"
        )));
    }
    if let Some(path) = names {
        let names = names::read(path, view.numbers())?;
        if names != *view.revision().names() {
            let names = names
                .into_iter()
                .map(|(topic, name)| TopicName { topic, name });
            view = open.view(Some(Edit::Names {
                names: names.collect(),
            }))?;
        }
    }
    open.redraw(view, claim, control)
}
