//! Reading records under a [`Control`].

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc;

use redian_records::{Dropped, Item, Paper, ReadOptions, Record, Summary};

use crate::{Control, Error, Event, Result};

pub const RECORDS_AN_EVENT: u64 = 1024;
/// A batch ends at this many records a thread, or this much text in all.
const BATCH_RECORDS: usize = 4096;
const BATCH_BYTES: usize = 32 << 20;
/// Inputs go to another thread so many at a time, or sooner with this much text.
const PASSED_INPUTS: usize = 256;
const PASSED_BYTES: usize = 1 << 20;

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

/// Runs `read` here, and `each` on its inputs, in order, on another thread of the pool if it has one.
pub fn alongside(
    read: impl FnOnce(&mut dyn FnMut(Input) -> Result<()>) -> Result<()>,
    mut each: impl FnMut(Input) -> Result<()> + Send,
) -> Result<()> {
    if rayon::current_num_threads() == 1 {
        return read(&mut each);
    }
    let mut taken = Ok(());
    let outcome = rayon::in_place_scope(|scope| {
        let (sender, batches) = mpsc::sync_channel::<Vec<Input>>(2);
        scope.spawn(|_| taken = batches.into_iter().flatten().try_for_each(each));
        // Sending fails only if `each` has, whose error is then the one that is returned.
        let send = |batch| sender.send(batch).map_err(|_| Error::Cancelled);
        let (mut batch, mut bytes) = (Vec::new(), 0);
        read(&mut |input| {
            if let Input::Paper(paper) = &input {
                bytes += text_bytes(&paper.record) + paper.details.bytes();
            }
            batch.push(input);
            if batch.len() < PASSED_INPUTS && bytes < PASSED_BYTES {
                return Ok(());
            }
            bytes = 0;
            send(std::mem::take(&mut batch))
        })?;
        send(batch)
    });
    taken.and(outcome)
}

fn text_bytes(record: &Record) -> usize {
    record.title.len() + record.r#abstract.len() + record.text.len()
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
        self.bytes += text_bytes(&record);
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads `count` records and then `ends`, where taking the record `refused` fails.
    fn taken(
        threads: usize,
        count: usize,
        ends: Result<()>,
        refused: usize,
    ) -> (usize, Result<()>) {
        let read = |pass_on: &mut dyn FnMut(Input) -> Result<()>| {
            for number in 0..count {
                let id = number.to_string();
                pass_on(Input::Paper(
                    Record {
                        id,
                        ..Record::default()
                    }
                    .into(),
                ))?;
            }
            ends
        };
        let mut next = 0;
        let each = |input| {
            assert!(matches!(input, Input::Paper(paper) if paper.record.id == next.to_string()));
            if next == refused {
                return Err(Error::Failed("the disk is full".into()));
            }
            next += 1;
            Ok(())
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let outcome = pool.unwrap().install(|| alongside(read, each));
        (next, outcome)
    }

    #[test]
    fn inputs_are_taken_in_order_and_either_side_s_error_ends_the_other() {
        for threads in [1, 2] {
            for count in [0, PASSED_INPUTS, 10 * PASSED_INPUTS + 1] {
                let (done, outcome) = taken(threads, count, Ok(()), usize::MAX);
                assert!(done == count && outcome.is_ok());
            }
            let (done, outcome) = taken(threads, 100 * PASSED_INPUTS, Ok(()), 7);
            assert!(done == 7 && matches!(outcome, Err(Error::Failed(_))));
            let unreadable = Err(Error::usage("no such file"));
            assert!(matches!(
                taken(threads, 300, unreadable, usize::MAX).1,
                Err(Error::Usage(_))
            ));
        }
    }
}
