//! `records`: what was read, as JSON Lines.

use std::io::Write;
use std::path::PathBuf;

use redian_job::input::{Input, for_each_input};
use redian_job::{Control, Error, Event, InputOptions, Result, Stage};
use redian_records::{Duplicates, ReadOptions, Summary};

use crate::held::HeldPapers;

pub fn records(
    inputs: &[PathBuf],
    options: &InputOptions,
    keep_duplicates: bool,
    out: &mut dyn Write,
    control: &Control,
) -> Result<()> {
    control.emit(Event::Stage(Stage::Read));
    let options = options.read_options(false);
    let summary = if keep_duplicates {
        for_each_input(inputs, &options, control, |input| match input {
            Input::Paper(paper) => writeln!(out, "{}", paper.to_json()).map_err(Error::Output),
            Input::Dropped(_) => Ok(()),
        })
    } else {
        without_duplicates(inputs, &options, out, control)
    }?;
    out.flush().map_err(Error::Output)?;
    control.emit(Event::Summary(summary.to_string()));
    Ok(())
}

/// A later record may be the better copy of an earlier one.
fn without_duplicates(
    inputs: &[PathBuf],
    options: &ReadOptions,
    out: &mut dyn Write,
    control: &Control,
) -> Result<Summary> {
    let mut duplicates = Duplicates::default();
    let mut held = HeldPapers::read(inputs, options, control, |paper| {
        duplicates.observe(&paper.record)
    })?;
    (held.sentences.trimmed(&held.sentences.find()))
        .for_each(|it| duplicates.trim_abstract(it.record, it.ends, it.is_emptied));
    let groups = duplicates.finish();
    held.summary.duplicates = groups.duplicates() as u64;
    for (index, line) in held.lines(control).enumerate() {
        let line = line?;
        if groups.repeats(index).is_none() {
            writeln!(out, "{line}").map_err(Error::Output)?;
        }
    }
    Ok(held.summary)
}
