//! Brings the database and the jobs' folders into agreement, after a crash, damage or an upgrade.
//!
//! A sound description outranks the row. A folder is removed only if its own description says that
//! the job failed or was cancelled.

use std::collections::BTreeMap;
use std::path::Path;

use redian_model::SavedModel;
use redian_proto::net::RELEASE;
use redian_proto::v1::{Job, State, Submission};
use tracing::{info, warn};

use super::database::Row;
use super::description::{Description, names};
use super::{JOBS, Store, WORK};
use crate::{JobFolder, Result};

impl Store {
    pub(super) fn recover(&self, mut rows: BTreeMap<u64, Row>) -> Result<Vec<(u64, Job)>> {
        let mut ids = job_ids(&self.root);
        ids.extend(rows.keys());
        ids.sort_unstable();
        ids.dedup();
        let mut jobs = Vec::new();
        for id in ids {
            let stored = rows.remove(&id);
            let row = self.recover_job(id, stored.clone())?;
            if stored.as_ref() != Some(&row) {
                self.database().put(id, &row)?;
            }
            jobs.extend(row.job().map(|job| (id, job)));
        }
        Ok(jobs)
    }

    fn recover_job(&self, id: u64, stored: Option<Row>) -> Result<Row> {
        let folder = self.folder(id);
        let stored = stored.filter(|row| row.job().is_some() && row.submission().is_some());
        let described = Description::read(&folder);
        if stored.is_none() {
            warn!(
                job = id,
                "the database has no sound row of it; going by its folder"
            );
        }
        let state = |row: &Row| row.job().unwrap_or_default().state();
        let is_queued = |row: &Row| state(row) == State::Queued && folder.join(WORK).exists();
        let is_done = |row: &Row| state(row) == State::Done && self.model(id, 0).exists();
        let is_given_up = |row: &Row| matches!(state(row), State::Failed | State::Cancelled);
        let (mut description, is_written) = match (described, stored) {
            (Some(description), _) if is_given_up(&description.row) => {
                self.discard(id);
                return Ok(description.row);
            }
            (Some(it), _) if is_queued(&it.row) || is_done(&it.row) => (it, true),
            (_, Some(row)) if is_queued(&row) || is_done(&row) => {
                (Description::of(row, &folder, |_| false)?, false)
            }
            (_, Some(row)) if is_given_up(&row) && !self.model(id, 0).exists() => return Ok(row),
            (described, stored) => {
                return Ok(self.salvage(id, described.map(|it| it.row).or(stored)));
            }
        };
        let is_upgraded = description.row.release != RELEASE && is_queued(&description.row);
        if is_upgraded {
            info!(
                job = id,
                release = description.row.release,
                "begun by another release; starting from its records"
            );
            JobFolder::forget_progress(&folder.join(WORK))?;
            RELEASE.clone_into(&mut description.row.release);
        }
        if is_upgraded || !is_written {
            description.write(&folder)?;
        }
        if is_written && is_done(&description.row) {
            super::remove(&folder.join(WORK));
        }
        Ok(description.row)
    }

    /// For a job whose row and description are both lost, or do not fit what its folder holds.
    fn salvage(&self, id: u64, known: Option<Row>) -> Row {
        let (folder, row) = (
            self.folder(id),
            known.unwrap_or_else(|| Row::new(&Submission::default(), &Job::default())),
        );
        let mut job = row.job().unwrap_or_default();
        if let Ok(model) = SavedModel::open(&self.model(id, 0)) {
            job.documents = job.documents.max(model.document_count());
            job.set_state(State::Done);
        } else {
            job.set_state(State::Failed);
            job.error = format!(
                "its files in {} are missing or damaged; submit it again. What is left stays there until `redian jobs delete {id}`",
                folder.display()
            );
            warn!(job = id, "{}", job.error);
        }
        row.with_job(&job)
    }
}

fn job_ids(root: &Path) -> Vec<u64> {
    let names = names(&root.join(JOBS)).unwrap_or_default();
    let id = |name: &String| {
        name.parse::<u32>()
            .ok()
            .filter(|id| id.to_string() == *name)
    };
    names.iter().filter_map(id).map(u64::from).collect()
}

/// Whether a coordinator has kept a job here, as opposed to a user with a folder called `jobs`.
pub fn holds_a_job(root: &Path) -> bool {
    job_ids(root).iter().any(|id| {
        let folder = root.join(JOBS).join(id.to_string());
        Description::read(&folder).is_some()
            || ["model-0/fitted.bin", "work/shards"]
                .iter()
                .any(|file| folder.join(file).exists())
    })
}
