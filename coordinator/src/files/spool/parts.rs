//! Feeds a spool from the listings of shards that stay with their workers.

use std::path::Path;

use redian_proto::parts::{Entry, Listing, Placement, Screening};
use redian_records::{Details, Paper, UniqueIds};

use super::{Shard, Spool, Spooled};
use crate::Result;
use crate::files::frame_file::FrameReader;
use crate::files::{PINS, SHARDS, write_value};

pub struct PartSpool {
    spool: Spool,
    /// For each part, the records in each of its shards.
    parts: Vec<Vec<u32>>,
    ids: UniqueIds,
    /// The first id that was changed because another part has it too.
    pub renamed: Option<String>,
}

impl PartSpool {
    pub fn new(spool: Spool) -> Self {
        Self {
            spool,
            parts: Vec::new(),
            ids: UniqueIds::default(),
            renamed: None,
        }
    }

    /// Takes the next part, from a file of its listings as frames.
    pub fn part(&mut self, listings: &Path) -> Result<()> {
        let mut listings = FrameReader::open(listings.to_owned())?;
        let mut shards = Vec::new();
        while let Some(Listing {
            documents,
            entries,
            screenings,
            mut details,
        }) = listings.next_value()?
        {
            shards.push(documents);
            if entries.is_empty() {
                self.spool.count += documents as usize;
            }
            let mut screenings = screenings.into_iter();
            for (place, entry) in (0..).zip(entries) {
                let details = details.remove(&place).unwrap_or_default();
                self.list(entry, details, &mut screenings)?;
            }
        }
        self.parts.push(shards);
        Ok(())
    }

    pub fn notices(&self) -> u64 {
        self.spool.notices()
    }

    fn list(
        &mut self,
        entry: Entry,
        details: Details,
        screenings: &mut impl Iterator<Item = Screening>,
    ) -> Result<()> {
        match entry {
            Entry::Record(mut record, fingerprint) => {
                self.make_unique(&mut record.id, &record.source);
                let screening = screenings.next().unwrap_or_default();
                self.spool
                    .add(Paper::new(*record, details), fingerprint, screening)
            }
            Entry::Dropped(mut dropped) => {
                self.make_unique(&mut dropped.id, &dropped.source);
                self.spool.dropped(&dropped)
            }
        }
    }

    /// Makes an id unique across parts. The reader has already made it unique within its part.
    fn make_unique(&mut self, id: &mut String, place: &str) {
        if self.ids.claim(id, || place.to_owned()) {
            self.renamed.get_or_insert_with(|| id.clone());
        }
    }

    /// Returns each part's placements too.
    pub fn finish(self) -> Result<(Spooled, Vec<Vec<Placement>>)> {
        let folder = self.spool.folder.clone();
        let (spooled, removals) = self.spool.screen()?;
        let (mut shards, mut pins, mut placements) = (Vec::new(), Vec::new(), Vec::new());
        let (mut listed, mut first) = (0, 0);
        for (part, sizes) in (0u32..).zip(self.parts) {
            let mut own = Vec::new();
            for size in sizes {
                let duplicates = Vec::from_iter(
                    (0..size).filter(|&i| removals.of(listed + i as usize).is_some()),
                );
                let documents = size - duplicates.len() as u32;
                own.push(Placement { first, duplicates });
                if documents > 0 {
                    let bytes = 0..0;
                    shards.push(Shard { documents, bytes });
                    pins.push(part);
                }
                listed += size as usize;
                first += u64::from(documents);
            }
            placements.push(own);
        }
        write_value(&folder.join(SHARDS), &shards)?;
        write_value(&folder.join(PINS), &pins)?;
        Ok((spooled, placements))
    }
}
