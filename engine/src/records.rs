//! `records`: what was read, as JSON Lines.

use std::io::{BufRead, BufReader, BufWriter, Seek, Write};
use std::path::PathBuf;

use redian_job::input::for_each_record;
use redian_job::{Control, Error, Event, InputOptions, Result, Stage};
use redian_records::{Duplicates, ReadOptions, Summary};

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
        for_each_record(inputs, &options, control, |record| {
            writeln!(out, "{}", record.to_json()).map_err(Error::Output)
        })
    } else {
        without_duplicates(inputs, &options, out, control)
    }?;
    out.flush().map_err(Error::Output)?;
    control.emit(Event::Summary(summary.to_string()));
    Ok(())
}

/// A later record may be the better copy of an earlier one, so all wait on disk until the last is read.
fn without_duplicates(
    inputs: &[PathBuf],
    options: &ReadOptions,
    out: &mut dyn Write,
    control: &Control,
) -> Result<Summary> {
    let mut spool = BufWriter::new(tempfile::tempfile().map_err(Error::temporary)?);
    let mut duplicates = Duplicates::default();
    let mut summary = for_each_record(inputs, options, control, |record| {
        duplicates.observe(&record);
        writeln!(spool, "{}", record.to_json()).map_err(Error::temporary)
    })?;
    let groups = duplicates.finish();
    summary.duplicates = groups.duplicates() as u64;

    spool.rewind().map_err(Error::temporary)?;
    for (index, line) in BufReader::new(spool.get_ref()).lines().enumerate() {
        control.check()?;
        let line = line.map_err(Error::temporary)?;
        if groups.repeats(index).is_none() {
            writeln!(out, "{line}").map_err(Error::Output)?;
        }
    }
    Ok(summary)
}
