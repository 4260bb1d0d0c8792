//! The state folder, and the only code that knows its layout:
//!
//! ```text
//! lock              held by the coordinator that runs
//! jobs.sqlite       a row for each job
//! uploads/          jobs that are still arriving, and folders on their way out
//! jobs/ID/job       its description: a copy of its row, and its files' checksums
//! jobs/ID/work/     records, vocabulary and checkpoint, until the job ends
//! jobs/ID/model-N/  the result of fit N
//! jobs/ID/corpus/   its papers, unless it keeps none
//! ```
//!
//! Files are on the disk before the description that lists them, and that before the row.

mod database;
mod description;
mod recovery;

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use redian_proto::JobSpec;
use redian_proto::v1::{Job, State, Submission};
use tempfile::TempDir;
use tracing::warn;

use self::database::{Database, Row};
use self::description::Description;
use crate::files::{AtPath, SHARDS, cut_again, sync, sync_folder};
use crate::{Error, JobFolder, Result};

const JOBS: &str = "jobs";
const UPLOADS: &str = "uploads";
const WORK: &str = "work";

pub struct Store {
    root: PathBuf,
    database: Mutex<Database>,
    _lock: File,
}

/// The folder of a job that is still being uploaded. Dropping it removes it.
pub struct Upload(TempDir);

impl Upload {
    pub fn work(&self) -> PathBuf {
        self.0.path().join(WORK)
    }
}

impl Store {
    /// Opens or makes the folder, clears up after a crash, and returns every job.
    pub fn open(root: &Path) -> Result<(Self, Vec<(u64, Job)>)> {
        fs::create_dir_all(root).at("create", root)?;
        let in_use = |name| fs::read_dir(root.join(name)).is_ok_and(|mut all| all.next().is_some());
        let is_ours = root.join(database::FILE).exists() || recovery::holds_a_job(root);
        if !is_ours && (in_use(JOBS) || in_use(UPLOADS)) {
            return Err(Error::Failed(format!(
                "{} holds other files and no {}; give --state a folder of its own",
                root.display(),
                database::FILE
            )));
        }
        let _lock = lock(root)?;
        let (database, rows) = Database::open(root)?;
        remove(&root.join(UPLOADS));
        for folder in [UPLOADS, JOBS].map(|name| root.join(name)) {
            fs::create_dir_all(&folder).at("create", &folder)?;
        }
        sync(root)?;
        let store = Self {
            _lock,
            database: Mutex::new(database),
            root: root.to_owned(),
        };
        let jobs = store.recover(rows)?;
        Ok((store, jobs))
    }

    pub fn begin_upload(&self) -> Result<Upload> {
        let uploads = self.root.join(UPLOADS);
        let upload = Upload(TempDir::new_in(&uploads).at("write", &uploads)?);
        fs::create_dir(upload.work()).at("write", &uploads)?;
        Ok(upload)
    }

    /// Makes the upload a job that survives any crash, and returns its id.
    pub fn add(&self, upload: Upload, submission: &Submission, job: &Job) -> Result<u64> {
        sync_folder(&upload.work())?;
        let description = Description::of(Row::new(submission, job), upload.0.path(), |_| true)?;
        description.write(upload.0.path())?;
        let database = self.database();
        let id = database.next_id()?;
        let folder = self.folder(id);
        redian_model::rename(upload.0.path(), &folder).at("write", &folder)?;
        sync(&self.root.join(JOBS))
            .and_then(|()| database.put(id, &description.row))
            .inspect_err(|_| self.discard(id))?;
        Ok(id)
    }

    pub fn submission(&self, id: u64) -> Result<Submission> {
        let damaged = || {
            Error::Failed(format!(
                "the settings of job {id} are damaged; submit it again"
            ))
        };
        self.database().get(id)?.submission().ok_or_else(damaged)
    }

    /// Checks the job's records first.
    pub fn open_job(&self, id: u64, spec: &JobSpec) -> Result<JobFolder> {
        let work = self.folder(id).join(WORK);
        let damaged = self.damaged(id, WORK);
        if let Some(path) = damaged.iter().find(|path| !path.ends_with(SHARDS)) {
            return Err(lost(path));
        }
        if !damaged.is_empty() {
            warn!(job = id, "its list of shards is damaged; making it again");
            cut_again(&work, spec)?;
            self.check(id, &work)?;
        }
        let models = (0..spec.fits.len() as u32)
            .map(|fit| self.model(id, fit))
            .collect();
        Ok(JobFolder::open(&work, models)?.with_corpus(self.corpus(id)))
    }

    /// Fails if a file in this subfolder of the job's is not as it was written.
    pub fn check(&self, id: u64, subfolder: &Path) -> Result<()> {
        let name = subfolder.file_name().unwrap_or_default().to_string_lossy();
        self.damaged(id, &name)
            .first()
            .map_or(Ok(()), |path| Err(lost(path)))
    }

    /// Leaves only the records of a job that has not ended.
    pub fn forget_progress(&self, id: u64) -> Result<()> {
        JobFolder::forget_progress(&self.folder(id).join(WORK))
    }

    pub fn corpus(&self, id: u64) -> PathBuf {
        self.folder(id).join(redian_model::layout::CORPUS)
    }

    pub fn model(&self, id: u64, fit: u32) -> PathBuf {
        self.folder(id).join(format!("model-{fit}"))
    }

    /// Records how a job ended, and removes the files that it no longer needs.
    pub fn end(&self, id: u64, job: &Job) -> Result<()> {
        let (folder, is_done) = (self.folder(id), job.state() == State::Done);
        let row = self.database().get(id)?.with_job(job);
        let description = Description::of(row, &folder, |name| is_done && name != WORK)?;
        let record = || {
            let described = if folder.exists() {
                description.write(&folder)
            } else {
                Ok(())
            };
            described.and(self.database().put(id, &description.row))
        };
        let recorded = record();
        match is_done {
            true => remove(&folder.join(WORK)),
            false => self.discard(id),
        }
        // On a full disk, there may be room only now.
        recorded.or_else(|_| record())
    }

    pub fn delete(&self, id: u64) -> Result<()> {
        let deleted = self.database().delete(id);
        self.discard(id);
        deleted.or_else(|_| self.database().delete(id))
    }

    fn damaged(&self, id: u64, subfolder: &str) -> Vec<PathBuf> {
        let folder = self.folder(id);
        Description::read(&folder).map_or_else(Vec::new, |description| {
            let names = description.damaged(&folder, subfolder);
            names.into_iter().map(|name| folder.join(name)).collect()
        })
    }

    /// Moves the folder out of `jobs/` first, so that a crash leaves no part of it there.
    fn discard(&self, id: u64) {
        let (folder, aside) = (
            self.folder(id),
            self.root.join(UPLOADS).join(format!("removed-{id}")),
        );
        match redian_model::rename(&folder, &aside)
            .at("write", &folder)
            .and_then(|()| sync(&self.root.join(JOBS)))
        {
            Ok(()) => remove(&aside),
            Err(_) => remove(&folder),
        }
    }

    fn folder(&self, id: u64) -> PathBuf {
        self.root.join(JOBS).join(id.to_string())
    }

    fn database(&self) -> MutexGuard<'_, Database> {
        self.database.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn lost(path: &Path) -> Error {
    crate::files::damaged(
        path,
        "missing, or not as it was written; submit the job again",
    )
}

fn lock(root: &Path) -> Result<File> {
    let path = root.join("lock");
    let file = File::create(&path).at("write", &path)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(error)) => Err(error).at("lock", &path),
        Err(TryLockError::WouldBlock) => Err(Error::Failed(format!(
            "another coordinator is using {}; stop it, or give --state another folder",
            root.display()
        ))),
    }
}

fn remove(folder: &Path) {
    if let Err(error) = fs::remove_dir_all(folder)
        && error.kind() != ErrorKind::NotFound
    {
        warn!(%error, "cannot remove {}", folder.display());
    }
}
