//! A job's files. Texts, assignments and document rows stay here, not in memory.

mod bare;
mod folder;
mod frame_file;
mod results;
mod shard_file;
mod spool;

use std::fs::File;
use std::path::Path;

pub use bare::BareModel;
pub use folder::JobFolder;
pub(crate) use spool::cut_again;
pub(crate) use spool::parts::PartSpool;
pub use spool::{Spool, Spooled};

use crate::Result;

/// The records that are modelled, in order.
const RECORDS: &str = "records";
/// The records that were left out: the unreadable ones, then the duplicates and notices.
const DROPPED: &str = "dropped";
/// Where each shard lies in `records`.
pub(crate) const SHARDS: &str = "shards";
/// Each shard's partition, if the workers hold the shards themselves. `records` then has no texts.
const PINS: &str = "pins";
/// In a job's folder, a mark that it ends with a [`BareModel`]; in a model's, that model.
const BARE: &str = "bare";
/// Set if the documents are token ids: the size of their vocabulary.
const GIVEN_WORDS: &str = "given-words";
/// The keys of the sentences that recur in the abstracts, if there are any.
const RECURRING: &str = "recurring";
/// The encoder and the documents' embeddings, if any came with the records.
const EMBEDDINGS: &str = "embeddings";
/// An incomplete corpus, if the job keeps its papers.
const PAPERS: &str = "papers";
/// The vocabulary, and each shard's token ids if the job saves them.
const VOCABULARY: &str = "vocabulary";
/// The results of the models trained so far. The file keeps the name that earlier releases gave it.
pub(crate) const TRAINING_PLAN: &str = "course";
/// A model whose themes are about to be numbered.
const UNNUMBERED: &str = "unnumbered";
const CHECKPOINT: &str = "checkpoint";
/// The file that is being written. It is renamed when it is whole.
const DRAFT: &str = "draft";

/// Turns an I/O error into one that names the action and the file.
pub(crate) trait AtPath<T> {
    fn at(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for std::io::Result<T> {
    fn at(self, action: &'static str, path: &Path) -> Result<T> {
        Ok(self.map_err(redian_model::Error::io(action, path))?)
    }
}

/// Waits until a file, or a folder's list of files, is on the disk.
pub(crate) fn sync(path: &Path) -> Result<()> {
    if cfg!(windows) && path.is_dir() {
        return Ok(());
    }
    let file = File::options().read(true).write(cfg!(windows)).open(path);
    file.and_then(|file| file.sync_all()).at("write", path)
}

pub(crate) fn sync_folder(folder: &Path) -> Result<()> {
    for entry in std::fs::read_dir(folder).at("read", folder)? {
        let path = entry.at("read", folder)?.path();
        if path.is_dir() {
            sync_folder(&path)
        } else {
            sync(&path)
        }?;
    }
    sync(folder)
}

fn decode<T: serde::de::DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<T> {
    redian_model::decode(bytes).map_err(|error| damaged(path, error))
}

pub(crate) fn damaged(path: &Path, reason: impl ToString) -> crate::Error {
    let cause = std::io::Error::new(
        std::io::ErrorKind::InvalidData,
        format!("it is damaged ({})", reason.to_string()),
    );
    redian_model::Error::io("read", path)(cause).into()
}

pub(crate) fn write_value(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    std::fs::write(path, redian_model::encode(value)).at("write", path)
}

pub(crate) fn read_value<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    decode(&std::fs::read(path).at("read", path)?, path)
}
