//! Reads files made on the spot, and keeps all that comes out.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use redian_records::{
    Dropped, DuplicateGroups, Duplicates, Item, ReadError, ReadOptions, Record, Summary,
};
use tempfile::TempDir;

#[derive(Debug, Default)]
pub struct Outcome {
    pub records: Vec<Record>,
    pub dropped: Vec<Dropped>,
    pub warnings: Vec<String>,
    pub summary: Summary,
    pub error: Option<ReadError>,
}

impl Outcome {
    /// The records without what depends on the file's name, provided that nothing went wrong.
    #[track_caller]
    pub fn clean(&self) -> Vec<Record> {
        assert!(self.error.is_none() && self.dropped.is_empty(), "{self:#?}");
        self.records.iter().map(content).collect()
    }

    pub fn ids(&self) -> Vec<&str> {
        self.records
            .iter()
            .map(|record| record.id.as_str())
            .collect()
    }

    pub fn titles(&self) -> Vec<&str> {
        self.records
            .iter()
            .map(|record| record.title.as_str())
            .collect()
    }

    pub fn dropped_at(&self) -> Vec<&str> {
        self.dropped
            .iter()
            .map(|dropped| dropped.source.as_str())
            .collect()
    }

    pub fn complains(&self) -> bool {
        self.error.is_some() || !self.warnings.is_empty()
    }

    #[track_caller]
    pub fn fails_with(&self, parts: &[&str]) {
        let message = self
            .error
            .as_ref()
            .map(ReadError::to_string)
            .unwrap_or_default();
        assert!(
            parts.iter().all(|part| message.contains(part)),
            "{parts:?} not in {message:?}"
        );
    }

    #[track_caller]
    pub fn warns_with(&self, parts: &[&str]) {
        let found = self
            .warnings
            .iter()
            .any(|warning| parts.iter().all(|part| warning.contains(part)));
        assert!(
            found,
            "{parts:?} not in {:?} ({:?})",
            self.warnings, self.error
        );
    }
}

pub fn content(record: &Record) -> Record {
    Record {
        id: String::new(),
        source: String::new(),
        ..record.clone()
    }
}

pub fn read_paths(paths: &[PathBuf], options: &ReadOptions) -> Outcome {
    let mut outcome = Outcome::default();
    let result = redian_records::read(paths, options, &mut |item| {
        match item {
            Item::Record(record) => outcome.records.push(record),
            Item::Dropped(dropped) => outcome.dropped.push(dropped),
            Item::Warning(warning) => outcome.warnings.push(warning),
        }
        ControlFlow::Continue(())
    });
    match result {
        Ok(summary) => outcome.summary = summary,
        Err(error) => outcome.error = Some(error),
    }
    outcome
}

pub fn read_path(path: &Path) -> Outcome {
    read_paths(&[path.to_owned()], &ReadOptions::default())
}

pub fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

pub fn read_with(name: &str, bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Outcome {
    let folder = folder(&[(name, bytes.as_ref())]);
    read_paths(&[folder.path().join(name)], options)
}

pub fn read(name: &str, bytes: impl AsRef<[u8]>) -> Outcome {
    read_with(name, bytes, &ReadOptions::default())
}

pub fn columns(pairs: &[&str]) -> ReadOptions {
    ReadOptions {
        columns: pairs.iter().map(|pair| pair.to_string()).collect(),
        ..ReadOptions::default()
    }
}

pub fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(fixtures().join(name)).unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn find_duplicates(records: &[Record]) -> DuplicateGroups {
    let mut duplicates = Duplicates::default();
    records.iter().for_each(|record| duplicates.observe(record));
    duplicates.finish()
}

/// Seeded numbers: each is the hash of the one before.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = xxhash_rust::xxh3::xxh3_64(&self.0.to_le_bytes());
        (self.0 % bound as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

pub fn archive(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
