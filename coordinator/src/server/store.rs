//! The state folder, and the only code that knows its layout:
//!
//! ```text
//! lock              held by the coordinator that runs
//! jobs.sqlite       a row for each job; its `user_version` is the whole folder's format
//! uploads/          jobs that are still arriving
//! jobs/ID/work/     records, vocabulary and checkpoint, until the job ends
//! jobs/ID/model-N/  the result of fit N
//! jobs/ID/corpus/   its papers, unless it keeps none
//! ```
//!
//! Files are on the disk before the row that names them, and a row goes before its files.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use prost::Message;
use redian_proto::net::RELEASE;
use redian_proto::v1::{Job, State, Submission};
use rusqlite::{Connection, ErrorCode, params};
use tempfile::TempDir;
use tracing::{info, warn};

use crate::files::{AtPath, sync, sync_folder};
use crate::{Error, JobFolder, Result};

const FORMAT: u32 = 1;
const DATABASE: &str = "jobs.sqlite";
const WORK: &str = "work";

pub struct Store {
    root: PathBuf,
    database: Mutex<Connection>,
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
        let path = root.join(DATABASE);
        let in_use = |name| fs::read_dir(root.join(name)).is_ok_and(|mut all| all.next().is_some());
        if !path.exists() && (in_use("jobs") || in_use("uploads")) {
            return Err(Error::Failed(format!(
                "{} holds other files and no {DATABASE}; give --state a folder of its own",
                root.display()
            )));
        }
        let store = Self {
            _lock: lock(root)?,
            database: Mutex::new(Connection::open(&path).map_err(|e| sql_error(&path, e))?),
            root: root.to_owned(),
        };
        store.check_format()?;
        let jobs = store.recover()?;
        Ok((store, jobs))
    }

    fn check_format(&self) -> Result<()> {
        match self.sql(|db| db.pragma_query_value(None, "user_version", |row| row.get(0)))? {
            FORMAT => Ok(()),
            0 => self.sql(|db| {
                db.execute_batch(&format!(
                    "BEGIN;
                     CREATE TABLE jobs (
                         id INTEGER PRIMARY KEY AUTOINCREMENT,
                         release TEXT NOT NULL,    -- that wrote its vocabulary and checkpoint
                         submission BLOB NOT NULL, -- a redian.v1.Submission
                         job BLOB NOT NULL         -- a redian.v1.Job
                     );
                     PRAGMA user_version = {FORMAT};
                     COMMIT;"
                ))
            }),
            newer => Err(Error::Failed(format!(
                "{} is a state folder of format {newer}, newer than this program reads; upgrade \
                 redian, or give --state another folder",
                self.root.display()
            ))),
        }
    }

    fn recover(&self) -> Result<Vec<(u64, Job)>> {
        let (uploads, folders) = (self.root.join("uploads"), self.root.join("jobs"));
        remove(&uploads);
        for folder in [&uploads, &folders] {
            fs::create_dir_all(folder).at("create", folder)?;
        }
        sync(&self.root)?;
        let rows: Vec<(i64, String, Vec<u8>)> = self.sql(|db| {
            let mut rows = db.prepare("SELECT id, release, job FROM jobs ORDER BY id")?;
            rows.query_map([], |row| row.try_into())?.collect()
        })?;
        let mut jobs = Vec::new();
        for (id, release, job) in rows {
            let (id, job) = (id as u64, self.decode::<Job>(&job)?);
            if job.has_ended() {
                self.tidy(id, &job);
            } else if release != RELEASE {
                info!(
                    job = id,
                    release, "begun by another release; starting from its records"
                );
                JobFolder::forget_progress(&self.folder(id).join(WORK))?;
                let update = "UPDATE jobs SET release = ? WHERE id = ?";
                self.sql(|db| db.execute(update, params![RELEASE, id as i64]))?;
            }
            jobs.push((id, job));
        }
        for entry in fs::read_dir(&folders).at("read", &folders)?.flatten() {
            let id = entry.file_name().to_string_lossy().parse::<u64>();
            if id.is_ok_and(|id| jobs.binary_search_by_key(&id, |job| job.0).is_err()) {
                remove(&entry.path());
            }
        }
        Ok(jobs)
    }

    pub fn begin_upload(&self) -> Result<Upload> {
        let uploads = self.root.join("uploads");
        let upload = Upload(TempDir::new_in(&uploads).at("write", &uploads)?);
        fs::create_dir(upload.work()).at("write", &uploads)?;
        Ok(upload)
    }

    /// Makes the upload a job that survives any crash, and returns its id.
    pub fn add(&self, upload: Upload, submission: &Submission, job: &Job) -> Result<u64> {
        sync_folder(&upload.work())?;
        sync(upload.0.path())?;
        let failed = |error| sql_error(&self.root.join(DATABASE), error);
        let mut database = self.database();
        let transaction = database.transaction().map_err(failed)?;
        let insert = "INSERT INTO jobs (release, submission, job) VALUES (?, ?, ?)";
        let row = params![RELEASE, submission.encode_to_vec(), job.encode_to_vec()];
        transaction.execute(insert, row).map_err(failed)?;
        let id = transaction.last_insert_rowid() as u64;
        let folder = self.folder(id);
        fs::rename(upload.0.path(), &folder).at("write", &folder)?;
        sync(&self.root.join("jobs"))
            .and_then(|()| transaction.commit().map_err(failed))
            .inspect_err(|_| remove(&folder))?;
        Ok(id)
    }

    pub fn submission(&self, id: u64) -> Result<Submission> {
        let select = "SELECT submission FROM jobs WHERE id = ?";
        let bytes: Vec<u8> = self.sql(|db| db.query_row(select, [id as i64], |row| row.get(0)))?;
        self.decode(&bytes)
    }

    pub fn open_job(&self, id: u64, fits: usize) -> Result<JobFolder> {
        let models = (0..fits as u32).map(|fit| self.model(id, fit)).collect();
        Ok(JobFolder::open(&self.folder(id).join(WORK), models)?.with_corpus(self.corpus(id)))
    }

    pub fn corpus(&self, id: u64) -> PathBuf {
        self.folder(id).join(redian_model::layout::CORPUS)
    }

    pub fn model(&self, id: u64, fit: u32) -> PathBuf {
        self.folder(id).join(format!("model-{fit}"))
    }

    /// Records how a job ended, and removes the files that it no longer needs.
    pub fn end(&self, id: u64, job: &Job) -> Result<()> {
        let (update, row) = ("UPDATE jobs SET job = ? WHERE id = ?", job.encode_to_vec());
        let record = || self.sql(|db| db.execute(update, params![row, id as i64]).map(drop));
        let recorded = sync(&self.folder(id)).and_then(|()| record());
        self.tidy(id, job);
        // On a full disk, the row may fit only now.
        recorded.or_else(|_| record())
    }

    pub fn delete(&self, id: u64) -> Result<()> {
        let delete = || self.sql(|db| db.execute("DELETE FROM jobs WHERE id = ?", [id as i64]));
        let deleted = delete();
        remove(&self.folder(id));
        deleted.or_else(|_| delete()).map(drop)
    }

    fn tidy(&self, id: u64, job: &Job) {
        match job.state() {
            State::Done => remove(&self.folder(id).join(WORK)),
            _ => remove(&self.folder(id)),
        }
    }

    fn folder(&self, id: u64) -> PathBuf {
        self.root.join("jobs").join(id.to_string())
    }

    fn database(&self) -> MutexGuard<'_, Connection> {
        self.database.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn sql<T>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        query(&self.database()).map_err(|error| sql_error(&self.root.join(DATABASE), error))
    }

    fn decode<T: Message + Default>(&self, bytes: &[u8]) -> Result<T> {
        T::decode(bytes).map_err(|error| unusable(&self.root.join(DATABASE), error))
    }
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

/// What stays behind is removed at the next start.
fn remove(folder: &Path) {
    if let Err(error) = fs::remove_dir_all(folder)
        && error.kind() != ErrorKind::NotFound
    {
        warn!(%error, "cannot remove {}", folder.display());
    }
}

fn sql_error(path: &Path, error: rusqlite::Error) -> Error {
    match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => {
            redian_model::Error::io("write", path)(ErrorKind::StorageFull.into()).into()
        }
        _ => unusable(path, error),
    }
}

fn unusable(path: &Path, error: impl std::error::Error) -> Error {
    Error::Failed(format!(
        "cannot use {}: {error}; restore it from a copy, or give --state another folder",
        path.display()
    ))
}
