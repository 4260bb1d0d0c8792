//! Files in, paper records out: database exports, tables and text, known by their content.
//!
//! A reader in `formats` finds each record's fields and puts them in a `RecordBuilder`; the
//! `Collector` cleans the record, gives it an id and hands it on. Nothing but a workbook is held in
//! memory whole.

mod builder;
mod clean;
mod collector;
mod duplicates;
mod error;
mod fields;
mod formats;
mod ids;
mod inputs;
mod keywords;
mod limits;
mod notices;
mod record;
mod source;
mod values;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

pub use duplicates::{DuplicateGroups, Duplicates, Fingerprint};
pub use error::ReadError;
pub use formats::find_separator;
pub use ids::UniqueIds;
pub use limits::MAX_RECORD_BYTES;
pub use notices::Notice;
pub use record::{Item, ReadOptions};
pub use redian_types::{Dropped, Paper, Record, Summary, decode_short_text};
pub use values::YEARS;

use collector::Collector;
use error::Stop;
use fields::Columns;

#[deprecated = "renamed to `Fingerprint`"]
pub type Print = Fingerprint;
#[deprecated = "renamed to `DuplicateGroups`"]
pub type Verdicts = DuplicateGroups;

/// Hands every record of `inputs` (files, folders or `-`) to `sink`, in order, until it breaks.
///
/// Ids are unique within one call. The first dropped records of each file are also announced as
/// warnings. Reading no record at all is an error.
pub fn read(
    inputs: &[PathBuf],
    options: &ReadOptions,
    sink: &mut dyn FnMut(Item) -> ControlFlow<()>,
) -> Result<Summary, ReadError> {
    let columns = Columns::new(&options.columns)?;
    let encoding = options
        .encoding
        .as_deref()
        .map(source::encoding_named)
        .transpose()?;
    let files = inputs::list(inputs, &options.word_lists)?;
    let mut collector = Collector::new(options, &columns, sink);
    for file in &files {
        collector.begin_file(file);
        let outcome = formats::read(file, encoding, &mut collector);
        match collector.end_file(outcome) {
            Ok(()) => {}
            Err(Stop::Sink) => return Ok(collector.into_summary()),
            Err(Stop::Io(cause)) => {
                return Err(ReadError::Io {
                    file: file.shown(),
                    cause,
                });
            }
            Err(Stop::Unusable(reason) | Stop::Refused(reason)) => {
                return Err(ReadError::File {
                    place: file.shown(),
                    reason,
                });
            }
            Err(Stop::RefusedAt(line, reason)) => {
                return Err(ReadError::File {
                    place: format!("{}:{line}", file.shown()),
                    reason,
                });
            }
        }
    }
    collector.check_something_was_read(inputs)?;
    columns.check_all_were_found()?;
    Ok(collector.into_summary())
}

/// A small file of settings or names as text, in whichever encoding it was saved.
pub fn read_text(path: &Path) -> Result<String, ReadError> {
    let failed = |cause| ReadError::Io {
        file: path.display().to_string(),
        cause,
    };
    let bytes = std::fs::read(path).map_err(failed)?;
    Ok(decode_short_text(&bytes))
}
