//! Cuts a part into shards, and keeps each one's records and listing in a file without a name.

use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{Read, Seek, SeekFrom, Write};
use std::mem::take;
use std::ops::Range;
use std::path::{Path, PathBuf};

use redian_job::{Error, Result};
use redian_proto::frames;
use redian_proto::parts::{Entry, Listing, Screening};
use redian_records::Details;
use serde::Serialize;

/// A shard ends at so many documents or entries, or so many bytes of records.
const SHARD_DOCUMENTS: usize = 4096;
const SHARD_BYTES: usize = 16 << 20;

pub struct SpillFile {
    file: File,
    folder: PathBuf,
    /// Each shard's records, and its listing.
    spans: Vec<[Range<u64>; 2]>,
    digest: DefaultHasher,
    records: Vec<u8>,
    listing: Listing,
}

impl SpillFile {
    pub fn new(folder: &Path) -> Result<Self> {
        Ok(Self {
            file: tempfile::tempfile_in(folder).map_err(Error::io("write in", folder))?,
            folder: folder.to_owned(),
            spans: Vec::new(),
            digest: DefaultHasher::new(),
            records: Vec::new(),
            listing: Listing::default(),
        })
    }

    /// A record's entry comes just before the record.
    pub fn list(&mut self, entry: Entry) -> Result<()> {
        if self.listing.entries.len() >= SHARD_DOCUMENTS {
            self.end_shard()?;
        }
        self.listing.entries.push(entry);
        Ok(())
    }

    /// Adds to the record that was listed last.
    pub fn describe(&mut self, screening: Screening, details: Option<Details>) {
        let place = self.listing.entries.len() as u32 - 1;
        self.listing.screenings.push(screening);
        self.listing
            .details
            .extend(details.map(|details| (place, details)));
    }

    /// A record, or a list of integers.
    pub fn document(&mut self, document: &impl Serialize) -> Result<()> {
        frames::write(&mut self.records, &redian_model::encode(document))
            .map_err(Error::io("write in", &self.folder))?;
        self.listing.documents += 1;
        if self.listing.documents as usize >= SHARD_DOCUMENTS || self.records.len() >= SHARD_BYTES {
            self.end_shard()?;
        }
        Ok(())
    }

    /// Returns the number of shards, and a digest of them all.
    pub fn close(&mut self) -> Result<(u32, u64)> {
        self.end_shard()?;
        Ok((self.spans.len() as u32, self.digest.finish()))
    }

    pub fn listings(&self) -> impl Iterator<Item = Result<Vec<u8>>> {
        self.spans.iter().map(|[_, span]| {
            let (mut file, mut bytes) = (&self.file, vec![0; (span.end - span.start) as usize]);
            file.seek(SeekFrom::Start(span.start))
                .and_then(|_| file.read_exact(&mut bytes))
                .map_err(Error::io("read in", &self.folder))?;
            Ok(bytes)
        })
    }

    pub fn into_records(self) -> (File, impl Iterator<Item = Range<u64>>) {
        (self.file, self.spans.into_iter().map(|[span, _]| span))
    }

    fn end_shard(&mut self) -> Result<()> {
        let listing = redian_model::encode(&take(&mut self.listing));
        let start = self.spans.last().map_or(0, |[_, last]| last.end);
        let middle = start + self.records.len() as u64;
        (self.spans).push([start..middle, middle..middle + listing.len() as u64]);
        for bytes in [take(&mut self.records), listing] {
            self.digest.write(&bytes);
            (self.file.write_all(&bytes)).map_err(Error::io("write in", &self.folder))?;
        }
        Ok(())
    }
}
