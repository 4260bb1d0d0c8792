//! A file of one entry for each shard, which arrive in any order. Every part has a checksum.

use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::frame_file::read_span;
use super::{AtPath, damaged, decode, sync};
use crate::Result;

pub type Spans = Vec<Span>;

/// The footer's offset and its checksum.
const TRAILER_BYTES: u64 = 12;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Span {
    bytes: Range<u64>,
    crc32: u32,
}

impl Span {
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let bytes = read_span(path, &self.bytes)?;
        match crc32fast::hash(&bytes) == self.crc32 {
            true => Ok(bytes),
            false => Err(damaged(path, "a checksum does not fit")),
        }
    }
}

pub struct ShardFile {
    file: File,
    path: PathBuf,
    spans: Spans,
    length: u64,
}

impl ShardFile {
    pub fn create(path: PathBuf, shards: usize) -> Result<Self> {
        Ok(Self {
            file: File::create(&path).at("write", &path)?,
            path,
            spans: vec![Span::default(); shards],
            length: 0,
        })
    }

    pub fn put(&mut self, shard: usize, bytes: &[u8]) -> Result<()> {
        let start = self.length;
        self.length += bytes.len() as u64;
        self.spans[shard] = Span {
            bytes: start..self.length,
            crc32: crc32fast::hash(bytes),
        };
        self.file.write_all(bytes).at("write", &self.path)
    }

    pub fn get<T: DeserializeOwned>(&self, shard: usize) -> Result<T> {
        decode(&self.spans[shard].read(&self.path)?, &self.path)
    }

    /// Appends a footer with `summary` and each entry's byte range, then the trailer, and
    /// renames the file to `path`. After a crash, `path` is the old file or the new one, whole.
    pub fn commit(mut self, summary: &impl Serialize, path: &Path) -> Result<Spans> {
        let mut end = redian_model::encode(&(summary, &self.spans));
        let crc32 = crc32fast::hash(&end);
        end.extend(self.length.to_le_bytes());
        end.extend(crc32.to_le_bytes());
        self.file.write_all(&end).at("write", &self.path)?;
        self.file.sync_all().at("write", &self.path)?;
        drop(self.file);
        redian_model::rename(&self.path, path).at("write", path)?;
        path.parent().map_or(Ok(()), sync)?;
        Ok(self.spans)
    }
}

/// What [`ShardFile::commit`] ended a file with.
pub fn read_summary<T: DeserializeOwned>(path: &Path) -> Result<(T, Spans)> {
    let length = path.metadata().at("read", path)?.len();
    let end = length.saturating_sub(TRAILER_BYTES);
    let trailer = read_span(path, &(end..end + TRAILER_BYTES))?;
    let (start, crc32) = trailer.split_at(8);
    let footer = Span {
        bytes: u64::from_le_bytes(start.try_into().expect("eight bytes"))..end,
        crc32: u32::from_le_bytes(crc32.try_into().expect("four bytes")),
    };
    if footer.bytes.is_empty() {
        return Err(damaged(path, "it has no footer"));
    }
    decode(&footer.read(path)?, path)
}
