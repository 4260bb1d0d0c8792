//! Files in, paper records out: database exports, tables and text, known by their content.
//!
//! A reader in `formats` finds each record's fields and puts them in a `RecordBuilder`; the
//! `Collector` cleans the record, gives it an id and hands it on. Nothing but a workbook or an archive's file is held in
//! memory whole.

mod archive;
mod builder;
mod clean;
mod collector;
mod decoding;
mod details;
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
pub use redian_types::{Details, Dropped, Paper, Record, Summary, decode_short_text};
pub use values::YEARS;

use archive::Opened;
use collector::Collector;
use encoding_rs::Encoding;
use error::{Step, Stop};
use fields::Columns;
use inputs::InputFile;
use source::Source;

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
    read_papers(inputs, options, &mut |item, _| sink(item))
}

/// [`read`], with each record's details beside it. Other items have none.
pub fn read_papers(
    inputs: &[PathBuf],
    options: &ReadOptions,
    sink: &mut dyn FnMut(Item, Details) -> ControlFlow<()>,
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
        if read_input(file, encoding, &mut collector)?.is_break() {
            return Ok(collector.into_summary());
        }
    }
    collector.check_something_was_read(inputs)?;
    columns.check_all_were_found()?;
    Ok(collector.into_summary())
}

/// Reads a file, or each file of an archive.
fn read_input(
    file: &InputFile,
    encoding: Option<&'static Encoding>,
    out: &mut Collector,
) -> Result<ControlFlow<()>, ReadError> {
    let mut archive = match archive::open(file) {
        Ok(Opened::Archive(archive)) => archive,
        Ok(Opened::File(source)) => return read_file(file, Ok(source), encoding, out),
        Err(stop) => return read_file(file, Err(stop), encoding, out),
    };
    let members = match archive.files(file) {
        Ok(members) => members,
        Err(stop) => return read_file(file, Err(stop), encoding, out),
    };
    for (index, member) in members {
        let source = member
            .check_not_skipped()
            .and_then(|()| archive.source(index));
        if read_file(&member, source, encoding, out)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

fn read_file(
    file: &InputFile,
    source: Step<Source>,
    encoding: Option<&'static Encoding>,
    out: &mut Collector,
) -> Result<ControlFlow<()>, ReadError> {
    out.begin_file(file);
    let outcome = source.and_then(|source| formats::read(file, source, encoding, out));
    match out.end_file(outcome) {
        Ok(()) => Ok(ControlFlow::Continue(())),
        Err(Stop::Sink) => Ok(ControlFlow::Break(())),
        Err(Stop::Io(cause)) => Err(ReadError::Io {
            file: file.shown(),
            cause,
        }),
        Err(Stop::Unusable(reason) | Stop::Refused(reason)) => Err(ReadError::File {
            place: file.shown(),
            reason,
        }),
        Err(Stop::RefusedAt(line, reason)) => Err(ReadError::File {
            place: format!("{}:{line}", file.shown()),
            reason,
        }),
    }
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
