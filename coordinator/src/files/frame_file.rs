//! Files of values laid end to end.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use redian_proto::frames::{self, HEADER_BYTES};
use serde::de::DeserializeOwned;

use super::{AtPath, decode};
use crate::Result;

const BUFFER_BYTES: usize = 1 << 16;

pub struct FrameWriter {
    file: BufWriter<File>,
    path: PathBuf,
    pub position: u64,
}

impl FrameWriter {
    /// Writes from the start of the file, over what it holds.
    pub fn open(path: PathBuf) -> Result<Self> {
        let mut options = File::options();
        let file = options.write(true).create(true).truncate(false).open(&path);
        Ok(Self {
            file: BufWriter::with_capacity(BUFFER_BYTES, file.at("write", &path)?),
            path,
            position: 0,
        })
    }

    pub fn write(&mut self, body: &[u8]) -> Result<()> {
        self.position += (HEADER_BYTES + body.len()) as u64;
        frames::write(&mut self.file, body).at("write", &self.path)
    }

    /// Ends the file here.
    pub fn finish(mut self) -> Result<()> {
        self.file.flush().at("write", &self.path)?;
        let file = self.file.get_ref();
        file.set_len(self.position).at("write", &self.path)
    }
}

pub struct FrameReader {
    file: BufReader<File>,
    path: PathBuf,
    body: Vec<u8>,
    pub position: u64,
}

impl FrameReader {
    pub fn open(path: PathBuf) -> Result<Self> {
        Ok(Self {
            file: BufReader::with_capacity(BUFFER_BYTES, File::open(&path).at("read", &path)?),
            path,
            body: Vec::new(),
            position: 0,
        })
    }

    pub fn next_body(&mut self) -> Result<Option<&[u8]>> {
        if self.file.fill_buf().at("read", &self.path)?.is_empty() {
            return Ok(None);
        }
        let mut header = [0; HEADER_BYTES];
        self.file.read_exact(&mut header).at("read", &self.path)?;
        let length = u32::from_le_bytes(header).into();
        read_exactly(&mut self.file, length, &mut self.body).at("read", &self.path)?;
        self.position += HEADER_BYTES as u64 + length;
        Ok(Some(&self.body))
    }

    pub fn next_value<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        match self.next_body()? {
            Some(_) => decode(&self.body, &self.path).map(Some),
            None => Ok(None),
        }
    }
}

pub fn read_span(path: &Path, span: &Range<u64>) -> Result<Vec<u8>> {
    let mut file = File::open(path).at("read", path)?;
    let size = file.metadata().at("read", path)?.len();
    let length = span.end.saturating_sub(span.start);
    let mut bytes = Vec::with_capacity(length.min(size) as usize);
    file.seek(SeekFrom::Start(span.start)).at("read", path)?;
    read_exactly(&mut file, length, &mut bytes).at("read", path)?;
    Ok(bytes)
}

/// Unlike `read_exact`, takes no memory for bytes that a damaged length only claims.
fn read_exactly(from: &mut impl Read, length: u64, into: &mut Vec<u8>) -> io::Result<()> {
    into.clear();
    if from.take(length).read_to_end(into)? as u64 == length {
        Ok(())
    } else {
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}
