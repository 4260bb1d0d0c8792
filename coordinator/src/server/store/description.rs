//! `jobs/ID/job`: a copy of the job's row, and a checksum of each of its files.
//!
//! The file is the CRC-32 of the rest in four bytes, little-endian, and an encoded [`Description`].

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use redian_model::Checksum;
use serde::{Deserialize, Serialize};

use super::database::Row;
use crate::Result;
use crate::files::{AtPath, sync};

const FILE: &str = "job";
const DRAFT: &str = "job.draft";

/// It is stored as it stands, so its shape never changes.
#[derive(Serialize, Deserialize)]
pub struct Description {
    pub row: Row,
    /// By their paths within the job's folder. A job of format 1 has none.
    pub files: BTreeMap<String, Checksum>,
}

impl Description {
    /// With the checksums of all that lies in these subfolders.
    pub fn of(row: Row, folder: &Path, is_listed: impl Fn(&str) -> bool) -> Result<Self> {
        let mut files = BTreeMap::new();
        let mut subfolders = names(folder)?;
        subfolders.retain(|name| folder.join(name).is_dir() && is_listed(name));
        while let Some(name) = subfolders.pop() {
            let path = folder.join(&name);
            if path.is_dir() {
                subfolders.extend(names(&path)?.iter().map(|inner| format!("{name}/{inner}")));
            } else {
                files.insert(name, Checksum::of(&path).at("read", &path)?);
            }
        }
        Ok(Self { row, files })
    }

    /// None if it is missing or damaged.
    pub fn read(folder: &Path) -> Option<Self> {
        let bytes = fs::read(folder.join(FILE)).ok()?;
        let (crc32, body) = bytes.split_first_chunk()?;
        (u32::from_le_bytes(*crc32) == crc32fast::hash(body))
            .then(|| redian_model::decode(body).ok())?
    }

    /// After a crash, the folder has the old description or the new one.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let (draft, body) = (folder.join(DRAFT), redian_model::encode(self));
        fs::write(
            &draft,
            [&crc32fast::hash(&body).to_le_bytes()[..], &body].concat(),
        )
        .at("write", &draft)?;
        sync(&draft)?;
        redian_model::rename(&draft, folder.join(FILE)).at("write", &draft)?;
        sync(folder)
    }

    /// The listed files under `subfolder` that are missing or have changed.
    pub fn damaged(&self, folder: &Path, subfolder: &str) -> Vec<&str> {
        let within = self
            .files
            .iter()
            .filter(|(name, _)| Path::new(name).starts_with(subfolder));
        let damaged = within
            .filter(|(name, sum)| Checksum::of(&folder.join(name)).ok().as_ref() != Some(sum));
        damaged.map(|(name, _)| name.as_str()).collect()
    }
}

pub fn names(folder: &Path) -> Result<Vec<String>> {
    let entries = fs::read_dir(folder).at("read", folder)?.flatten();
    Ok(entries
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect())
}
