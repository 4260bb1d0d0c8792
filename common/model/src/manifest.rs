//! `model/manifest.json`: the format's version, and a checksum of every other file.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::layout::{MANIFEST, MODEL_FILES, PROGRAM};
use crate::{Error, Result};

/// The format that this program writes, and the newest that it reads.
pub const FORMAT_VERSION: u64 = 3;

#[derive(Serialize, Deserialize)]
struct Manifest {
    program: String,
    format_version: u64,
    files: BTreeMap<String, Checksum>,
}

/// The part of a manifest that no format will change.
#[derive(Deserialize)]
struct Versioned {
    format_version: u64,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Checksum {
    bytes: u64,
    crc32: u32,
}

fn data_files() -> impl Iterator<Item = &'static str> {
    MODEL_FILES.into_iter().filter(|name| *name != MANIFEST)
}

pub fn write(folder: &Path) -> Result<()> {
    let mut files = BTreeMap::new();
    for name in data_files() {
        let path = folder.join(name);
        files.insert(
            name.to_owned(),
            checksum(&path).map_err(Error::io("read", &path))?,
        );
    }
    let manifest = Manifest {
        program: PROGRAM.to_owned(),
        format_version: FORMAT_VERSION,
        files,
    };
    let json = serde_json::to_string_pretty(&manifest).expect("strings and integers are JSON");
    let path = folder.join(MANIFEST);
    fs::write(&path, json + "\n").map_err(Error::io("write", &path))
}

/// Returns the format's version.
pub fn verify(folder: &Path) -> Result<u64> {
    let path = folder.join(MANIFEST);
    let json = fs::read(&path).map_err(unreadable(&path))?;
    let damaged = |error| Error::damaged(&path, error);
    match serde_json::from_slice::<Versioned>(&json)
        .map_err(damaged)?
        .format_version
    {
        1..=FORMAT_VERSION => {}
        0 => return Err(Error::damaged(&path, "there is no format 0")),
        version => {
            return Err(Error::Newer {
                path: folder.to_owned(),
                version,
            });
        }
    }
    let manifest: Manifest = serde_json::from_slice(&json).map_err(damaged)?;
    for name in data_files() {
        let path = folder.join(name);
        if manifest.files.get(name) != Some(&checksum(&path).map_err(unreadable(&path))?) {
            return Err(Error::damaged(
                &path,
                "its size or checksum is not the one in the manifest",
            ));
        }
    }
    Ok(manifest.format_version)
}

fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| match error.kind() {
        io::ErrorKind::NotFound => Error::damaged(path, "it is missing"),
        _ => Error::io("read", path)(error),
    }
}

fn checksum(path: &Path) -> io::Result<Checksum> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    let mut hasher = crc32fast::Hasher::new();
    let mut bytes = 0;
    loop {
        let block = file.fill_buf()?;
        let length = block.len();
        if length == 0 {
            return Ok(Checksum {
                bytes,
                crc32: hasher.finalize(),
            });
        }
        hasher.update(block);
        file.consume(length);
        bytes += length as u64;
    }
}
