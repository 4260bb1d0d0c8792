//! The limits that docs/input.md states.

use std::io;

use crate::error::{Step, Stop};

/// The most text that one record may hold, as UTF-8.
pub const MAX_RECORD_BYTES: usize = 16 << 20;

/// The largest workbook, file in an archive, and Parquet file that is piped or gzipped.
pub(crate) const MAX_HELD_BYTES: usize = 256 << 20;

/// The sheets of an `.xls` workbook are held as full rectangles, empty cells included.
pub(crate) const MAX_XLS_CELLS: usize = 8_000_000;

/// How deep JSON, XML and Parquet may nest.
pub(crate) const MAX_NESTING: usize = 128;

/// The header of a table is among this many first rows that are not empty.
pub(crate) const HEADER_ROWS: usize = 30;

/// Real text shrinks to a tenth at best. Small files may expand as they like.
const MAX_EXPANSION: u64 = 200;
const FREE_EXPANSION_BYTES: u64 = 64 << 20;

pub(crate) fn check_record_size(bytes: usize, line: u64) -> Step {
    if bytes <= MAX_RECORD_BYTES {
        return Ok(());
    }
    let limit = MAX_RECORD_BYTES >> 20;
    let reason = format!("a record is larger than the limit of {limit} MiB; split it or remove it");
    Err(Stop::RefusedAt(line, reason))
}

pub(crate) fn check_nesting(depth: usize, line: u64) -> Step {
    if depth <= MAX_NESTING {
        return Ok(());
    }
    let reason =
        format!("nested deeper than the limit of {MAX_NESTING} levels; flatten the record");
    Err(Stop::RefusedAt(line, reason))
}

pub(crate) fn expansion_limit(packed: u64) -> u64 {
    FREE_EXPANSION_BYTES.max(packed.saturating_mul(MAX_EXPANSION))
}

pub(crate) fn check_expansion(packed: u64, unpacked: u64) -> io::Result<()> {
    if unpacked <= expansion_limit(packed) {
        return Ok(());
    }
    let reason = format!(
        "it expands past the limit of {MAX_EXPANSION} times its size; \
         if it is sound, give it as uncompressed text"
    );
    Err(io::Error::new(io::ErrorKind::FileTooLarge, reason))
}
