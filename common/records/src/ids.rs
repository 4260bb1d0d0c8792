//! Keeps the records' ids unique.

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_64;

/// The ids that are taken, as hashes.
#[derive(Default)]
pub struct UniqueIds(HashSet<u64>);

impl UniqueIds {
    /// Takes `id`, first adding the record's `place` to it if it is taken. Returns whether it was.
    pub fn claim(&mut self, id: &mut String, place: impl Fn() -> String) -> bool {
        let length = id.len();
        while !self.0.insert(xxh3_64(id.as_bytes())) {
            *id = format!("{id}@{}", place());
        }
        id.len() != length
    }
}
