//! `jobs.sqlite`: a row for each job. Its `user_version` is the whole state folder's format.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use prost::Message;
use redian_proto::v1::{Job, Submission};
use rusqlite::{Connection, ErrorCode, params};
use serde::{Deserialize, Serialize};
use tracing::warn;

use crate::files::AtPath;
use crate::{Error, Result};

pub const FILE: &str = "jobs.sqlite";
/// Format 2 added each job's description, which recovery writes where it is missing.
const FORMAT: u32 = 2;

/// A job's description stores it as it stands, so its shape never changes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The release that wrote its vocabulary and checkpoint.
    pub release: String,
    submission: Vec<u8>,
    job: Vec<u8>,
}

impl Row {
    pub fn new(submission: &Submission, job: &Job) -> Self {
        Self {
            release: redian_proto::net::RELEASE.to_owned(),
            submission: submission.encode_to_vec(),
            job: job.encode_to_vec(),
        }
    }

    pub fn submission(&self) -> Option<Submission> {
        Submission::decode(&*self.submission).ok()
    }

    pub fn job(&self) -> Option<Job> {
        Job::decode(&*self.job).ok()
    }

    pub fn with_job(self, job: &Job) -> Self {
        Self {
            job: job.encode_to_vec(),
            ..self
        }
    }
}

pub struct Database {
    path: PathBuf,
    connection: Connection,
}

impl Database {
    /// Returns its rows too. A damaged database is set aside, and an empty one takes its place.
    pub fn open(root: &Path) -> Result<(Self, BTreeMap<u64, Row>)> {
        let path = root.join(FILE);
        let opened = match connect(&path) {
            Err(cause) if is_damage(&cause) => {
                let mut unused = (1..).map(|n| root.join(format!("{FILE}.damaged-{n}")));
                let aside = unused
                    .find(|path| !path.exists())
                    .expect("the names never end");
                warn!(%cause, "{} is damaged; it is kept as {}, and made again from the jobs' folders", path.display(), aside.display());
                redian_model::rename(&path, &aside).at("write", &aside)?;
                connect(&path)
            }
            opened => opened,
        };
        match opened.map_err(|error| failure(&path, error))? {
            Ok((connection, rows)) => Ok((Self { path, connection }, rows)),
            Err(newer) => Err(Error::Failed(format!(
                "{} is a state folder of format {newer}, newer than this program reads; upgrade \
                 redian, or give --state another folder",
                root.display()
            ))),
        }
    }

    /// One that no job has had.
    pub fn next_id(&self) -> Result<u64> {
        let last = "SELECT max(coalesce((SELECT max(id) FROM jobs), 0), \
                    coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'jobs'), 0))";
        let last: i64 = self.run(|db| db.query_row(last, [], |row| row.get(0)))?;
        Ok(last as u64 + 1)
    }

    pub fn put(&self, id: u64, row: &Row) -> Result<()> {
        let put = "INSERT OR REPLACE INTO jobs (id, release, submission, job) VALUES (?, ?, ?, ?)";
        self.run(|db| {
            db.execute(
                put,
                params![id as i64, row.release, row.submission, row.job],
            )
        })
        .map(drop)
    }

    pub fn get(&self, id: u64) -> Result<Row> {
        let get = format!("{SELECT} WHERE id = ?");
        self.run(|db| db.query_row(&get, [id as i64], read_row))
            .map(|(_, row)| row)
    }

    pub fn delete(&self, id: u64) -> Result<()> {
        self.run(|db| db.execute("DELETE FROM jobs WHERE id = ?", [id as i64]))
            .map(drop)
    }

    fn run<T>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        query(&self.connection).map_err(|error| failure(&self.path, error))
    }
}

const SELECT: &str = "SELECT id, release, submission, job FROM jobs";

fn read_row(row: &rusqlite::Row) -> rusqlite::Result<(u64, Row)> {
    let (id, release, submission, job): (i64, _, _, _) = row.try_into()?;
    Ok((
        id as u64,
        Row {
            release,
            submission,
            job,
        },
    ))
}

type Connected = (Connection, BTreeMap<u64, Row>);

/// The inner error is a format that is too new.
fn connect(path: &Path) -> rusqlite::Result<Result<Connected, u32>> {
    let db = Connection::open(path)?;
    // With a rollback journal, only EXTRA syncs the commit itself. On macOS, only fullfsync
    // reaches the disk.
    db.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;")?;
    let format: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if format > FORMAT {
        return Ok(Err(format));
    }
    let verdict: String = db.pragma_query_value(None, "integrity_check", |row| row.get(0))?;
    if verdict != "ok" {
        let corrupt = rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_CORRUPT);
        return Err(rusqlite::Error::SqliteFailure(corrupt, Some(verdict)));
    }
    if format < FORMAT {
        db.execute_batch(&format!(
            "BEGIN;
             CREATE TABLE IF NOT EXISTS jobs (
                 id INTEGER PRIMARY KEY AUTOINCREMENT,
                 release TEXT NOT NULL,    -- that wrote its vocabulary and checkpoint
                 submission BLOB NOT NULL, -- a redian.v1.Submission
                 job BLOB NOT NULL         -- a redian.v1.Job
             );
             PRAGMA user_version = {FORMAT};
             COMMIT;"
        ))?;
    }
    let rows = db
        .prepare(SELECT)?
        .query_map([], read_row)?
        .collect::<rusqlite::Result<_>>()?;
    Ok(Ok((db, rows)))
}

/// As opposed to a disk that is full, forbidden or failing, on which a new file would fare no better.
fn is_damage(error: &rusqlite::Error) -> bool {
    use ErrorCode::{DatabaseCorrupt, NotADatabase, Unknown};
    matches!(
        error.sqlite_error_code(),
        None | Some(DatabaseCorrupt | NotADatabase | Unknown)
    )
}

fn failure(path: &Path, error: rusqlite::Error) -> Error {
    match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => {
            redian_model::Error::io("write", path)(ErrorKind::StorageFull.into()).into()
        }
        _ => Error::Failed(format!(
            "cannot use {}: {error}; check its permissions, or move it away and start again, \
             which makes a new one from the jobs' folders",
            path.display()
        )),
    }
}
