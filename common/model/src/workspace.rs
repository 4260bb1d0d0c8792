//! The hidden folder in which results grow, and what becomes of it however its process ends.
//!
//! ```text
//! .redian-partial-XXXXXX/
//!   lock        locked for as long as the process lives
//!   new/        the results so far
//!   scratch/    working files
//!   commit      if new/ is whole and is being moved out: the files that are to be removed
//!   old/NAME    an earlier RUN on its way out, which may hold files of the user's
//! ```

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::in_use::rename;
use crate::layout;

const PREFIX: &str = ".redian-partial-";
const LOCK: &str = "lock";
const COMMIT: &str = "commit";
/// Either of these two, until it is ready.
const UNNAMED: &str = "unnamed";
pub const NEW: &str = "new";
pub const SCRATCH: &str = "scratch";
pub const OLD: &str = "old";

/// A folder with no lock file is being made or removed, which takes far less time than this.
const GRACE: Duration = Duration::from_secs(60);

/// This process's workspaces. Whoever commits or removes one holds the lock meanwhile.
static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn lock_live() -> MutexGuard<'static, Vec<PathBuf>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a process that is about to exit without waiting for its jobs: removes what they have
/// written so far. From then on, a job that would commit or end waits for ever.
pub fn discard_unfinished() {
    let live = lock_live();
    for root in live.iter() {
        let _ = remove(root, None);
    }
    std::mem::forget(live);
}

#[derive(Debug)]
pub struct Workspace {
    root: PathBuf,
    lock: Option<File>,
}

impl Workspace {
    pub fn create(parent: &Path) -> io::Result<Self> {
        let root = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?;
        for name in [NEW, SCRATCH, OLD] {
            fs::create_dir(root.path().join(name))?;
        }
        // Locked before it gets its name, so that nobody takes the folder for abandoned.
        let lock = File::create(root.path().join(UNNAMED))?;
        // Where the file system has no locks, nobody else can take this one either.
        let _ = lock.try_lock();
        rename(root.path().join(UNNAMED), root.path().join(LOCK))?;
        let root = root.keep();
        lock_live().push(root.clone());
        Ok(Self {
            root,
            lock: Some(lock),
        })
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn rescue(&self) -> io::Result<()> {
        rescue(&self.root)
    }

    /// Moves the new files into the folder that holds the workspace, and removes the `stale` ones
    /// there. Once begun, this is finished by whoever next opens that folder.
    pub fn move_files_out(&self, stale: &[String]) -> io::Result<()> {
        let mut commit = File::create(self.join(UNNAMED))?;
        commit.write_all(stale.join("\n").as_bytes())?;
        commit.sync_all()?;
        rename(self.join(UNNAMED), self.join(COMMIT))?;
        finish_commit(&self.root)
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        let mut live = lock_live();
        live.retain(|root| *root != self.root);
        // What cannot be removed now is tried again by the next run in this folder.
        let _ = remove(&self.root, self.lock.take());
    }
}

pub fn is_workspace(entry: &fs::DirEntry) -> bool {
    entry.file_name().to_string_lossy().starts_with(PREFIX)
        && entry.file_type().is_ok_and(|kind| kind.is_dir())
}

/// Clears up after processes that were killed while they wrote in `parent`.
pub fn remove_abandoned(parent: &Path) {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    for root in entries.filter(is_workspace).map(|entry| entry.path()) {
        let lock = File::options().write(true).open(root.join(LOCK));
        let abandoned = match &lock {
            Ok(lock) => lock.try_lock().is_ok(),
            Err(error) => error.kind() == io::ErrorKind::NotFound && is_stale(&root),
        };
        if abandoned {
            // It may be another user's, and is no reason to fail this run.
            let _ = remove(&root, lock.ok());
        }
    }
}

fn is_stale(path: &Path) -> bool {
    let modified = fs::metadata(path).and_then(|metadata| metadata.modified());
    modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > GRACE))
}

fn remove(root: &Path, lock: Option<File>) -> io::Result<()> {
    finish_commit(root)?;
    rescue(root)?;
    // The large folders go while the lock file is still there to say whose they are.
    for name in [SCRATCH, NEW, OLD] {
        let _ = fs::remove_dir_all(root.join(name));
    }
    // On Windows, a file that is open may keep its folder from being removed.
    let _ = fs::remove_file(root.join(LOCK));
    drop(lock);
    fs::remove_dir_all(root)
}

fn finish_commit(root: &Path) -> io::Result<()> {
    let (Ok(stale), Some(folder)) = (fs::read_to_string(root.join(COMMIT)), root.parent()) else {
        return Ok(());
    };
    move_files(&root.join(NEW), folder)?;
    for name in stale
        .lines()
        .filter(|name| layout::is_ours(Path::new(name)))
    {
        if folder.join(name).is_file() {
            fs::remove_file(folder.join(name))?;
        }
        if name.starts_with(layout::NETWORKS) {
            // It goes with its last file.
            let _ = fs::remove_dir(folder.join(layout::NETWORKS));
        }
    }
    fs::remove_file(root.join(COMMIT))
}

/// Folders are merged, since the user may keep files in them.
fn move_files(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            move_files(&from, &to)?;
        } else {
            rename(from, to)?;
        }
    }
    sync_folder(to);
    Ok(())
}

/// Not every system lets a folder be synced.
pub fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// The workspaces in `parent` whose processes still run.
pub fn live_in(parent: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    entries
        .filter(is_workspace)
        .map(|entry| entry.path())
        .filter(|root| {
            let lock = File::open(root.join(LOCK));
            lock.is_ok_and(|lock| {
                matches!(lock.try_lock_shared(), Err(fs::TryLockError::WouldBlock))
            })
        })
}

/// Gives back what must outlive a replaced RUN: all of it if no new one arrived, else the
/// user's own files.
fn rescue(root: &Path) -> io::Result<()> {
    let old = root.join(OLD);
    if !old.try_exists()? {
        return Ok(());
    }
    for entry in fs::read_dir(old)? {
        let entry = entry?;
        move_users_files(
            &entry.path(),
            &root.with_file_name(entry.file_name()),
            Path::new(""),
        )?;
    }
    Ok(())
}

fn move_users_files(from: &Path, to: &Path, relative: &Path) -> io::Result<()> {
    let is_folder = fs::symlink_metadata(from)?.is_dir();
    if !is_folder && layout::is_ours(relative) {
        return Ok(());
    }
    if is_folder && relative == Path::new(layout::CORPUS) && layout::is_corpus(from) {
        // The earlier papers do not belong to the new model. The files that mark them go last.
        for name in layout::corpus::FILES.iter().rev() {
            let _ = fs::remove_file(from.join(name));
        }
        if fs::remove_dir(from).is_ok() {
            return Ok(());
        }
    }
    if is_folder && relative == Path::new(layout::NETWORKS) {
        for name in layout::contested().filter(|name| name.starts_with(layout::NETWORKS)) {
            let _ = fs::remove_file(from.with_file_name(name));
        }
        if fs::remove_dir(from).is_ok() {
            return Ok(());
        }
    }
    if fs::symlink_metadata(to).is_err() {
        return rename(from, to);
    }
    if !(is_folder && to.is_dir()) {
        // The name is taken, so both are kept.
        let mut beside = to.as_os_str().to_owned();
        beside.push(".earlier");
        let beside = PathBuf::from(beside);
        return move_users_files(from, &beside, relative);
    }
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        move_users_files(&from.join(&name), &to.join(&name), &relative.join(&name))?;
    }
    Ok(())
}
