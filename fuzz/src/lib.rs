//! What the targets share.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::LazyLock;

use redian_records::{Fingerprint, Item, Notice, Paper, ReadOptions};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

pub fn file(name: &str, bytes: &[u8]) -> PathBuf {
    let path = FOLDER.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

/// Reads, cleans and screens a file of this name. Any error is a fair answer.
pub fn read(name: &str, bytes: &[u8]) {
    let mut sink = |item, details| {
        if let Item::Record(record) = item {
            Fingerprint::of(&record);
            Notice::of_paper(&Paper::new(record, details));
        }
        ControlFlow::Continue(())
    };
    let _ = redian_records::read_papers(&[file(name, bytes)], &ReadOptions::default(), &mut sink);
}
