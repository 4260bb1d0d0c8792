//! What is kept between runs: the word vectors that encoders gave. Any of it may be deleted.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use redian_job::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

/// The folder in an environment variable. An empty variable counts as unset.
pub(crate) fn named_folder(variable: &str) -> Option<PathBuf> {
    let path = std::env::var_os(variable).filter(|path| !path.is_empty());
    path.map(PathBuf::from)
}

pub(crate) fn root() -> PathBuf {
    named_folder("REDIAN_CACHE")
        .or_else(|| Some(dirs::cache_dir()?.join("redian")))
        .unwrap_or_else(|| ".redian-cache".into())
}

/// Makes a folder of the cache.
fn folder(name: &str) -> Result<PathBuf> {
    let path = root().join(name);
    fs::create_dir_all(&path).map_err(|cause| unwritable(&path, cause))?;
    Ok(path)
}

fn unwritable(path: &std::path::Path, cause: io::Error) -> Error {
    Error::Failed(format!(
        "cannot write to the cache in {}: {cause}; free some space there, or name another folder \
         in REDIAN_CACHE",
        path.display()
    ))
}

/// None if it is missing or damaged.
pub fn load<T: DeserializeOwned>(key: u64) -> Option<T> {
    let bytes = fs::read(folder("vectors").ok()?.join(format!("{key:016x}"))).ok()?;
    let (checksum, body) = bytes.split_first_chunk()?;
    (*checksum == crc32fast::hash(body).to_le_bytes()).then(|| redian_model::decode(body).ok())?
}

pub fn store(key: u64, value: &impl Serialize) -> Result<()> {
    let (folder, body) = (folder("vectors")?, redian_model::encode(value));
    let write = || {
        let mut file = NamedTempFile::new_in(&folder)?;
        file.write_all(&crc32fast::hash(&body).to_le_bytes())?;
        file.write_all(&body)?;
        file.persist(folder.join(format!("{key:016x}")))?;
        Ok(())
    };
    write().map_err(|cause| unwritable(&folder, cause))
}
