//! The result of a job that needs only the topics, such as an estimator's. It has no documents'
//! rows and no RUN.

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
    /// Marks the job in this folder, so that each of its fits ends with a `BareModel`.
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
