//! Streaming a model's rows into files.

use std::cell::Cell;
use std::fs::File;
use std::io::{BufWriter, Write};

use redian_model::StagedRun;

use crate::{Control, Error, Event, Result};

/// Creates a file of `run`. An [`Error::Output`] from `fill` becomes an error that names the file.
pub fn write_file(
    run: &StagedRun,
    name: &str,
    fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
) -> Result<()> {
    let written = File::create(run.path().join(name))
        .map_err(Error::Output)
        .and_then(|file| {
            let mut file = BufWriter::with_capacity(1 << 16, file);
            fill(&mut file)?;
            file.flush().map_err(Error::Output)
        });
    written.map_err(|error| match error {
        Error::Output(cause) => Error::io("write", &run.out().join(name))(cause),
        other => other,
    })
}

/// One measure of progress over several streams, which end when the job is cancelled.
pub struct Followed<'a> {
    control: &'a Control,
    done: Cell<u64>,
    total: u64,
}

impl<'a> Followed<'a> {
    pub fn new(control: &'a Control, total: u64) -> Self {
        Self {
            control,
            done: Cell::new(0),
            total,
        }
    }

    pub fn steps<T>(
        &self,
        steps: impl Iterator<Item = redian_model::Result<T>>,
    ) -> impl Iterator<Item = Result<T>> {
        steps.map(|step| {
            self.control.check()?;
            let done = self.done.get() + 1;
            self.done.set(done);
            let total = Some(self.total);
            self.control.emit(Event::Progress { done, total });
            Ok(step?)
        })
    }
}
