//! The shards of a worker's own partition. Their texts stay in a local file and are never sent.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use bytes::Bytes;
use redian_proto::parts::Placement;
use redian_proto::{Numbering, frames};
use redian_types::Record;

pub struct Pinned {
    pub(crate) part: u32,
    file: File,
    shards: BTreeMap<u64, (Range<u64>, Vec<u32>)>,
    numbering: Option<Numbering>,
}

impl Pinned {
    /// Each shard is a span of `file` that holds its records as frames.
    pub fn new(
        part: u32,
        file: File,
        shards: impl IntoIterator<Item = (Range<u64>, Placement)>,
    ) -> Self {
        let mut by_number = BTreeMap::new();
        // A shard with no document left has the next one's number, and gives way to it.
        for (span, Placement { first, duplicates }) in shards {
            by_number.insert(first, (span, duplicates));
        }
        Self {
            part,
            file,
            shards: by_number,
            numbering: None,
        }
    }

    /// For shards that hold lists of integers in place of records.
    pub fn with_numbering(self, numbering: Option<Numbering>) -> Self {
        Self { numbering, ..self }
    }

    /// What a coordinator would have attached for this shard.
    pub(crate) fn records(&self, first: u64) -> io::Result<Bytes> {
        let foreign = || io::Error::other(format!("document {first} is of another part"));
        let (span, duplicates) = self.shards.get(&first).ok_or_else(foreign)?;
        let mut bytes = vec![0; (span.end - span.start) as usize];
        (&self.file).seek(SeekFrom::Start(span.start))?;
        (&self.file).read_exact(&mut bytes)?;
        if let Some(numbering) = &self.numbering {
            let rows: Vec<Vec<u32>> = frames::decode_all(&bytes).map_err(io::Error::other)?;
            bytes = frames::encode_all(rows.iter().map(|row| numbering.word_ids(row)));
        } else if !duplicates.is_empty() {
            let records: Vec<Record> = frames::decode_all(&bytes).map_err(io::Error::other)?;
            let kept = (0..).zip(records);
            let kept = kept.filter(|(place, _)| duplicates.binary_search(place).is_err());
            bytes = frames::encode_all(kept.map(|(_, record)| record));
        }
        Ok(bytes.into())
    }
}
