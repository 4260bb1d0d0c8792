//! The readable records that are not modelled, and their removal from the spool's file.

use std::collections::BTreeMap;
use std::path::Path;

use redian_proto::frames::HEADER_BYTES;
use redian_records::{Dropped, DuplicateGroups, Notice, Record};

use crate::Result;
use crate::files::decode;
use crate::files::frame_file::{FrameReader, FrameWriter, read_span};

pub struct Removals {
    pub groups: Option<DuplicateGroups>,
    pub notices: BTreeMap<usize, Notice>,
    /// With the reasons.
    pub unselected: BTreeMap<usize, String>,
}

pub enum Removal {
    Notice(Notice),
    /// With the place of the record that is kept.
    Duplicate(usize),
    Unselected,
}

impl Removals {
    pub fn of(&self, place: usize) -> Option<Removal> {
        let duplicate = || self.groups.as_ref()?.repeats(place).map(Removal::Duplicate);
        let notice = self.notices.get(&place).copied().map(Removal::Notice);
        let unselected = self
            .unselected
            .contains_key(&place)
            .then_some(Removal::Unselected);
        notice.or_else(duplicate).or(unselected)
    }

    /// Visits them in order, with their places among the `count` records at `path`.
    pub fn for_each(
        &self,
        path: &Path,
        count: usize,
        mut each: impl FnMut(usize, Dropped) -> Result<()>,
    ) -> Result<()> {
        let mut reader = FrameReader::open(path.to_owned())?;
        let mut starts = Vec::with_capacity(count + 1);
        starts.push(0);
        while reader.next_body()?.is_some() {
            starts.push(reader.position);
        }
        let record = |place: usize| -> Result<Record> {
            let span = starts[place] + HEADER_BYTES as u64..starts[place + 1];
            decode(&read_span(path, &span)?, path)
        };
        for place in 0..count {
            let reason = match self.of(place) {
                Some(Removal::Notice(notice)) => notice.reason().to_owned(),
                Some(Removal::Duplicate(kept)) => format!("duplicate of {}", record(kept)?.id),
                Some(Removal::Unselected) => format!("not selected: {}", self.unselected[&place]),
                None => continue,
            };
            let Record { id, source, .. } = record(place)?;
            each(place, Dropped { id, source, reason })?;
        }
        Ok(())
    }

    /// In place, to need no second copy's room: the writer never overtakes the reader.
    pub fn remove_from(&self, path: &Path) -> Result<()> {
        let mut reader = FrameReader::open(path.to_owned())?;
        let mut writer = FrameWriter::open(path.to_owned())?;
        let mut place = 0;
        while let Some(body) = reader.next_body()? {
            if self.of(place).is_none() {
                writer.write(body)?;
            }
            place += 1;
        }
        writer.finish()
    }
}
