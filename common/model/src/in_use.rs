//! Windows does not move or replace a file that a program has open, nor a folder that holds one.
//! A virus scanner or a sync client lets go within moments, and Excel only when it is closed.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

/// The pauses double from 10 ms, and so come to five seconds.
const PAUSES: u32 = 9;

/// Whether another program's hold on a file caused this error.
pub fn is_in_use(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    cfg!(windows)
        && matches!(
            error.raw_os_error(),
            Some(SHARING_VIOLATION | LOCK_VIOLATION)
        )
}

fn pauses() -> impl Iterator<Item = Duration> {
    (0..PAUSES).map(|doublings| Duration::from_millis(10 << doublings))
}

/// `fs::rename`, which waits out a short hold.
pub fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    // A hold on the file that is replaced, or on one in the folder, is reported as a denial.
    let may_pass = |error: &io::Error| {
        is_in_use(error) || (cfg!(windows) && error.kind() == io::ErrorKind::PermissionDenied)
    };
    let mut pauses = pauses();
    loop {
        match (fs::rename(&from, &to), pauses.next()) {
            (Err(error), Some(pause)) if may_pass(&error) => thread::sleep(pause),
            (result, _) => return result,
        }
    }
}

/// The first of these files that a program has open at this moment.
pub fn first_open(files: &[PathBuf]) -> Option<&PathBuf> {
    files.iter().find(|file| is_open(file))
}

/// The first of these files that a program has open, and does not soon close.
pub fn first_kept_open(files: &[PathBuf]) -> Option<&PathBuf> {
    for pause in pauses() {
        first_open(files)?;
        thread::sleep(pause);
    }
    first_open(files)
}

#[cfg(windows)]
fn is_open(file: &Path) -> bool {
    use std::os::windows::fs::OpenOptionsExt;
    let alone = fs::File::options().read(true).share_mode(0).open(file);
    alone.is_err_and(|error| is_in_use(&error))
}

#[cfg(not(windows))]
fn is_open(_: &Path) -> bool {
    false
}

/// Every file under a folder, from the folder. Links are not followed.
pub fn files_within(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    // Office's `~$` files are open whenever the user's own are, and mean nothing to the user.
    let is_named = |entry: &walkdir::DirEntry| {
        entry.file_type().is_file() && !entry.file_name().to_string_lossy().starts_with("~$")
    };
    let within =
        |entry: walkdir::DirEntry| Some(entry.path().strip_prefix(folder).ok()?.to_owned());
    entries.filter(is_named).filter_map(within).collect()
}
