//! Gives a BibTeX entry the year of the entry that its `crossref` names, which may come later.

use std::collections::{HashMap, VecDeque};

use xxhash_rust::xxh3::xxh3_64;

use crate::builder::RecordBuilder;
use crate::collector::{Collector, Place};
use crate::error::Step;
use crate::fields::Field;

/// Entries wait in order, up to this much. After that the first goes on without a year.
const MAX_WAITING_BYTES: usize = 64 << 20;

struct Entry {
    place: Place,
    builder: RecordBuilder,
    parent: Option<u64>,
    bytes: usize,
}

#[derive(Default)]
pub(super) struct Crossrefs {
    /// By the hash of the key.
    years: HashMap<u64, Option<i32>>,
    waiting: VecDeque<Entry>,
    bytes: usize,
}

fn hash(key: &str) -> u64 {
    xxh3_64(key.trim().to_lowercase().as_bytes())
}

impl Crossrefs {
    pub fn push(
        &mut self,
        place: Place,
        key: &str,
        fields: &[(String, String)],
        builder: RecordBuilder,
        out: &mut Collector,
    ) -> Step {
        self.years.insert(hash(key), builder.year());
        let parent = fields.iter().find(|(name, _)| name == "crossref");
        let text: usize = fields.iter().map(|(_, value)| value.len()).sum();
        let bytes = text + size_of::<Entry>();
        self.bytes += bytes;
        self.waiting.push_back(Entry {
            place,
            parent: parent
                .filter(|_| builder.year().is_none())
                .map(|(_, key)| hash(key)),
            builder,
            bytes,
        });
        self.release(MAX_WAITING_BYTES, out)
    }

    pub fn finish(mut self, out: &mut Collector) -> Step {
        self.release(0, out)
    }

    fn release(&mut self, most_bytes: usize, out: &mut Collector) -> Step {
        while let Some(first) = self.waiting.front() {
            let year = first
                .parent
                .map_or(Some(None), |key| self.years.get(&key).copied());
            if year.is_none() && self.bytes <= most_bytes {
                break;
            }
            let mut entry = self.waiting.pop_front().expect("there is a first");
            self.bytes -= entry.bytes;
            if let Some(year) = year.flatten() {
                entry.builder.set(Field::Year.rank(3), year.to_string());
            }
            out.record(entry.place, entry.builder)?;
        }
        Ok(())
    }
}
