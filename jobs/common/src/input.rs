//! Reading records under a [`Control`].

use std::ops::ControlFlow;
use std::path::PathBuf;

use redian_records::{Dropped, Item, Paper, ReadOptions, Record, Summary};

use crate::{Control, Event, Result};

pub const RECORDS_AN_EVENT: u64 = 1024;
/// A batch ends at this many records a thread, or this much text in all.
const BATCH_RECORDS: usize = 4096;
const BATCH_BYTES: usize = 32 << 20;

/// What the inputs hold at one place.
#[allow(clippy::large_enum_variant, reason = "nearly all are papers")]
pub enum Input {
    Paper(Paper),
    Dropped(Dropped),
}

/// Hands `each` all that the inputs hold, until it fails or the job is cancelled. Warnings and
/// progress go to `control`.
pub fn for_each_input(
    inputs: &[PathBuf],
    options: &ReadOptions,
    control: &Control,
    mut each: impl FnMut(Input) -> Result<()>,
) -> Result<Summary> {
    let mut outcome = Ok(());
    let mut done = 0u64;
    let summary = redian_records::read_papers(inputs, options, &mut |item, details| {
        outcome = control.check().and_then(|()| match item {
            Item::Record(record) => {
                done += 1;
                if done.is_multiple_of(RECORDS_AN_EVENT) {
                    control.emit(Event::Progress { done, total: None });
                }
                each(Input::Paper(Paper::new(record, details)))
            }
            Item::Dropped(dropped) => each(Input::Dropped(dropped)),
            Item::Warning(warning) => {
                control.emit(Event::Warning(warning));
                Ok(())
            }
        });
        if outcome.is_ok() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    outcome?;
    Ok(summary?)
}

/// Passes over broken records, of which the reader warns.
pub fn for_each_record(
    inputs: &[PathBuf],
    options: &ReadOptions,
    control: &Control,
    mut each: impl FnMut(Record) -> Result<()>,
) -> Result<Summary> {
    for_each_input(inputs, options, control, |input| match input {
        Input::Paper(paper) => each(paper.record),
        Input::Dropped(_) => Ok(()),
    })
}

/// Gathers records into batches worth sharing among the pool's threads. `stand_in` says what, if
/// anything, takes the place of a broken or empty record.
pub fn for_each_batch(
    inputs: &[PathBuf],
    options: &ReadOptions,
    control: &Control,
    stand_in: fn(Dropped) -> Option<Record>,
    each: impl FnMut(&[Record]) -> Result<()>,
) -> Result<Summary> {
    let mut batches = Batches::new(each);
    let summary = for_each_input(inputs, options, control, |input| match input {
        Input::Paper(paper) => batches.push(paper.record),
        Input::Dropped(dropped) => stand_in(dropped).map_or(Ok(()), |record| batches.push(record)),
    })?;
    batches.finish()?;
    Ok(summary)
}

/// Hands records on in batches.
pub struct Batches<F> {
    each: F,
    batch: Vec<Record>,
    bytes: usize,
}

impl<F: FnMut(&[Record]) -> Result<()>> Batches<F> {
    pub fn new(each: F) -> Self {
        Self {
            each,
            batch: Vec::new(),
            bytes: 0,
        }
    }

    pub fn push(&mut self, record: Record) -> Result<()> {
        self.bytes += record.title.len() + record.r#abstract.len() + record.text.len();
        self.batch.push(record);
        if self.batch.len() >= BATCH_RECORDS * rayon::current_num_threads()
            || self.bytes >= BATCH_BYTES
        {
            (self.each)(&self.batch)?;
            self.batch.clear();
            self.bytes = 0;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        (self.each)(&self.batch)
    }
}

/// A broken or empty record keeps its row, so that the output lines up with the input.
pub fn without_text(Dropped { id, .. }: Dropped) -> Option<Record> {
    Some(Record {
        id,
        ..Record::default()
    })
}
