//! `manifest.json`: a stored folder's version, and a checksum of every other file in it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::layout::{MANIFEST, PROGRAM};
use crate::{Error, Result};

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    program: String,
    pub format_version: u64,
    files: BTreeMap<String, Checksum>,
}

/// The part of a manifest that no format will change.
#[derive(Deserialize)]
struct Versioned {
    format_version: u64,
}

/// It is stored as it stands, so its shape never changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checksum {
    bytes: u64,
    crc32: u32,
}

impl Checksum {
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        let mut hasher = crc32fast::Hasher::new();
        let mut bytes = 0;
        loop {
            let block = file.fill_buf()?;
            let length = block.len();
            if length == 0 {
                return Ok(Self {
                    bytes,
                    crc32: hasher.finalize(),
                });
            }
            hasher.update(block);
            file.consume(length);
            bytes += length as u64;
        }
    }
}

impl Manifest {
    /// Describes the files of `folder` that `names` lists. It does not list itself.
    pub fn write(folder: &Path, format_version: u64, names: &[&str]) -> Result<()> {
        let mut files = BTreeMap::new();
        for &name in names.iter().filter(|&&name| name != MANIFEST) {
            let path = folder.join(name);
            let checksum = Checksum::of(&path).map_err(Error::io("read", &path))?;
            files.insert(name.to_owned(), checksum);
        }
        let manifest = Self {
            program: PROGRAM.to_owned(),
            format_version,
            files,
        };
        let json = serde_json::to_string_pretty(&manifest).expect("strings and integers are JSON");
        let path = folder.join(MANIFEST);
        fs::write(&path, json + "\n").map_err(Error::io("write", &path))
    }

    /// Refuses a format after `newest`.
    pub fn read(folder: &Path, newest: u64) -> Result<Self> {
        let path = folder.join(MANIFEST);
        let json = fs::read(&path).map_err(unreadable(&path))?;
        let damaged = |error| Error::damaged(&path, error);
        let versioned: Versioned = serde_json::from_slice(&json).map_err(damaged)?;
        match versioned.format_version {
            0 => Err(Error::damaged(&path, "there is no format 0")),
            version if version > newest => Err(Error::Newer {
                path: folder.to_owned(),
                version,
            }),
            _ => serde_json::from_slice(&json).map_err(damaged),
        }
    }

    /// Checks these files against their checksums.
    pub fn verify(&self, folder: &Path, names: &[&str]) -> Result<()> {
        for &name in names.iter().filter(|&&name| name != MANIFEST) {
            let path = folder.join(name);
            if self.files.get(name) != Some(&Checksum::of(&path).map_err(unreadable(&path))?) {
                let reason = "its size or checksum is not the one in the manifest";
                return Err(Error::damaged(&path, reason));
            }
        }
        Ok(())
    }
}

fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| match error.kind() {
        io::ErrorKind::NotFound => Error::damaged(path, "it is missing"),
        _ => Error::io("read", path)(error),
    }
}
