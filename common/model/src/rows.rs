//! Files of rows that are streamed: each is its length in four bytes, little-endian, and then its
//! encoding.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::ops::Range;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result, decode, encode};

const BUFFER_BYTES: usize = 1 << 16;
/// Fixed, because floating-point sums are taken within a block and then over blocks.
pub const BLOCK_ROWS: u64 = 128;

/// Rows that are read but not yet decoded, which any thread may do.
pub type Block<T> = Box<dyn FnOnce() -> Result<Vec<T>> + Send>;

pub struct RowWriter {
    path: PathBuf,
    file: BufWriter<File>,
    rows: u64,
}

impl RowWriter {
    pub fn create(path: PathBuf) -> Result<Self> {
        let file = File::create(&path).map_err(Error::io("write", &path))?;
        Ok(Self {
            path,
            file: BufWriter::with_capacity(BUFFER_BYTES, file),
            rows: 0,
        })
    }

    pub fn push(&mut self, row: &impl Serialize) -> Result<()> {
        let bytes = encode(row);
        self.rows += 1;
        u32::try_from(bytes.len())
            .map_err(io::Error::other)
            .and_then(|length| self.file.write_all(&length.to_le_bytes()))
            .and_then(|()| self.file.write_all(&bytes))
            .map_err(Error::io("write", &self.path))
    }

    /// Returns the number of rows.
    pub fn finish(mut self) -> Result<u64> {
        self.file.flush().map_err(Error::io("write", &self.path))?;
        Ok(self.rows)
    }
}

/// The `rows` rows of a file, each of which must be `valid`.
pub fn read_blocks<T: DeserializeOwned, V: Fn(&T) -> bool + Copy + Send + 'static>(
    path: PathBuf,
    rows: u64,
    valid: V,
) -> Result<impl Iterator<Item = Result<Block<T>>> + use<T, V>> {
    read_rows(path, rows, move |bytes| decode(bytes).ok().filter(valid))
}

/// The `rows` rows of a file. `parse` gives `None` for a damaged one.
pub(crate) fn read_rows<T, P: Fn(&[u8]) -> Option<T> + Copy + Send + 'static>(
    path: PathBuf,
    rows: u64,
    parse: P,
) -> Result<impl Iterator<Item = Result<Block<T>>> + use<T, P>> {
    let file = File::open(&path).map_err(Error::io("read", &path))?;
    let mut file = BufReader::with_capacity(BUFFER_BYTES, file);
    Ok((0..rows).step_by(BLOCK_ROWS as usize).map(move |first| {
        let mut bytes = Vec::new();
        let spans = (0..BLOCK_ROWS.min(rows - first))
            .map(|_| append_row(&mut file, &mut bytes))
            .collect::<io::Result<Vec<_>>>()
            .map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => Error::damaged(&path, "rows are missing"),
                _ => Error::io("read", &path)(error),
            })?;
        let path = path.clone();
        let block: Block<T> = Box::new(move || {
            let row = |(span, number): (Range<usize>, u64)| {
                let damaged = || Error::damaged(&path, format!("row {number} makes no sense"));
                parse(&bytes[span]).ok_or_else(damaged)
            };
            spans.into_iter().zip(first + 1..).map(row).collect()
        });
        Ok(block)
    }))
}

fn append_row(file: &mut impl Read, bytes: &mut Vec<u8>) -> io::Result<Range<usize>> {
    let mut length = [0; 4];
    file.read_exact(&mut length)?;
    let start = bytes.len();
    // Reading through `take` allocates no more than the file holds, whatever a length claims.
    file.take(u32::from_le_bytes(length).into())
        .read_to_end(bytes)?;
    Ok(start..bytes.len())
}
