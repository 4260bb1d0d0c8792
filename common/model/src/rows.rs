//! Files of rows that are written and read one at a time: each is its length in four bytes,
//! little-endian, and then its encoding.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result, decode, encode};

const BUFFER_BYTES: usize = 1 << 16;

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

/// The `rows` rows of a file, each of which must be `valid`. Ends after the first error.
pub fn read_rows<T: DeserializeOwned, V: Fn(&T) -> bool>(
    path: PathBuf,
    rows: u64,
    valid: V,
) -> Result<impl Iterator<Item = Result<T>> + use<T, V>> {
    let file = File::open(&path).map_err(Error::io("read", &path))?;
    let mut file = BufReader::with_capacity(BUFFER_BYTES, file);
    let mut bytes = Vec::new();
    let mut failed = false;
    Ok((1..=rows).map_while(move |number| {
        if failed {
            return None;
        }
        let row = read_row(&mut file, &mut bytes, &path).and_then(|row| match row {
            Some(row) if valid(&row) => Ok(row),
            _ => Err(Error::damaged(
                &path,
                format!("row {number} is missing or makes no sense"),
            )),
        });
        failed = row.is_err();
        Some(row)
    }))
}

fn read_row<T: DeserializeOwned>(
    file: &mut impl BufRead,
    bytes: &mut Vec<u8>,
    path: &Path,
) -> Result<Option<T>> {
    // Reading through `take` allocates no more than the file holds, whatever a length claims.
    let mut read = |length: u32, bytes: &mut Vec<u8>| {
        bytes.clear();
        file.take(length.into())
            .read_to_end(bytes)
            .map_err(Error::io("read", path))
    };
    read(4, bytes)?;
    let Ok(length) = bytes[..].try_into().map(u32::from_le_bytes) else {
        return Ok(None);
    };
    read(length, bytes)?;
    Ok(decode(bytes).ok())
}
