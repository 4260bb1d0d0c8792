//! A file of one entry for each shard, which arrive in any order.

use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::frame_file::read_span;
use super::{AtPath, decode, sync};
use crate::Result;

pub type Spans = Vec<Range<u64>>;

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
            spans: vec![0..0; shards],
            length: 0,
        })
    }

    pub fn put(&mut self, shard: usize, bytes: &[u8]) -> Result<()> {
        let start = self.length;
        self.length += bytes.len() as u64;
        self.spans[shard] = start..self.length;
        self.file.write_all(bytes).at("write", &self.path)
    }

    pub fn get<T: DeserializeOwned>(&self, shard: usize) -> Result<T> {
        decode(&read_span(&self.path, &self.spans[shard])?, &self.path)
    }

    /// Appends a footer with `summary` and each entry's byte range, then the footer's offset, and
    /// renames the file to `path`. After a crash, `path` is the old file or the new one, whole.
    pub fn commit(mut self, summary: &impl Serialize, path: &Path) -> Result<Spans> {
        let mut end = redian_model::encode(&(summary, &self.spans));
        end.extend(self.length.to_le_bytes());
        self.file.write_all(&end).at("write", &self.path)?;
        self.file.sync_all().at("write", &self.path)?;
        drop(self.file);
        std::fs::rename(&self.path, path).at("write", path)?;
        path.parent().map_or(Ok(()), sync)?;
        Ok(self.spans)
    }
}

/// What [`ShardFile::commit`] ended a file with.
pub fn read_summary<T: DeserializeOwned>(path: &Path) -> Result<(T, Spans)> {
    let length = path.metadata().at("read", path)?.len();
    let end = length.saturating_sub(8);
    let start = read_span(path, &(end..end + 8))?;
    let start = u64::from_le_bytes(start.try_into().expect("eight bytes were read"));
    decode(&read_span(path, &(start..end))?, path)
}
