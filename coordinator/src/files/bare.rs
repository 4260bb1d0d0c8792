//! A job that wants only its topics: no document's row is made, and no RUN.

use std::fs;
use std::path::Path;

use redian_lda::TopicModel;
use serde::{Deserialize, Serialize};

use super::{AtPath, BARE, read_value, write_value};
use crate::Result;

/// It lasts no longer than its job, and so has no version.
#[derive(Serialize, Deserialize)]
pub struct BareModel {
    /// Empty if the documents were token ids.
    pub words: Vec<String>,
    pub model: TopicModel,
    pub sweeps: u32,
}

impl BareModel {
    /// Makes the job in this folder end with one in each model's place.
    pub fn ask_for(job: &Path) -> Result<()> {
        let path = job.join(BARE);
        fs::write(&path, []).at("write", &path)
    }

    pub fn read(folder: &Path) -> Result<Self> {
        read_value(&folder.join(BARE))
    }

    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder).at("create", folder)?;
        write_value(&folder.join(BARE), self)
    }
}
