//! Results are written in a hidden folder, and appear only when they are complete.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use redian_types::is_desktop_file;

use crate::in_use::{self, rename};
use crate::workspace::{self, NEW, OLD, SCRATCH, Workspace, sync_folder};
use crate::{Claim, Error, Result, layout};

/// A RUN being written. Dropped without [`commit`](Self::commit), it leaves nothing behind;
/// what a killed process leaves is removed by the next one that writes in the same place.
#[derive(Debug)]
pub struct StagedRun {
    /// As the user spelled it.
    out: PathBuf,
    /// With links resolved, so that a link to a RUN stays a link.
    target: PathBuf,
    workspace: Workspace,
    replaces: Replaces,
    claim: Option<Claim>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Replaces {
    Folder,
    Namesakes,
    /// All that an earlier RUN had drawn from its model.
    Drawn,
}

impl StagedRun {
    /// Starts a RUN that will replace `out`, and says at once if it could not.
    pub fn begin(out: &Path) -> Result<Self> {
        let cannot_write = || Error::io("write in", out);
        let target = resolve(out).map_err(cannot_write())?;
        let Some(parent) = target.parent() else {
            return Err(unfit(
                out,
                "it is the root folder; name a new folder with --out",
            ));
        };
        workspace::remove_abandoned(parent);
        check_replaceable(out, &target)?;
        let workspace = Workspace::create(parent).map_err(cannot_write())?;
        let run = Self {
            out: out.to_owned(),
            target,
            workspace,
            replaces: Replaces::Folder,
            claim: None,
        };
        fs::create_dir(run.model_dir()).map_err(cannot_write())?;
        Ok(run)
    }

    /// Starts files that will replace their namesakes in `folder`, leaving the rest of it alone.
    /// None appears before all are complete.
    pub fn amend(folder: &Path) -> Result<Self> {
        let cannot_write = || Error::io("write in", folder);
        fs::create_dir_all(folder).map_err(cannot_write())?;
        workspace::remove_abandoned(folder);
        let workspace = Workspace::create(folder).map_err(cannot_write())?;
        Ok(Self {
            out: folder.to_owned(),
            target: folder.to_owned(),
            workspace,
            replaces: Replaces::Namesakes,
            claim: None,
        })
    }

    /// Like [`amend`](Self::amend), for a RUN's tables, figures and page. Those that are not
    /// written again are removed.
    pub fn redraw(run: &Path) -> Result<Self> {
        let figures = run.join(layout::FIGURES);
        if figures.is_symlink() || figures.exists() {
            if !figures.is_dir() {
                return Err(unfit(&figures, "it is not a folder; give it another name"));
            }
            tempfile::tempfile_in(&figures).map_err(Error::io("write in", &figures))?;
        }
        Ok(Self {
            replaces: Replaces::Drawn,
            ..Self::amend(run)?
        })
    }

    /// Finishes or undoes what a killed process was doing to this RUN, and gives the user's own
    /// files back. Whatever opens a RUN calls this first.
    pub fn recover(run: &Path) {
        // Between the two steps of a swap, the folder is not there to be resolved.
        let linked = fs::read_link(run).map_or(run.to_owned(), |target| run.with_file_name(target));
        if let Ok(target) = run.canonicalize().or_else(|_| std::path::absolute(linked)) {
            target.parent().map(workspace::remove_abandoned);
            workspace::remove_abandoned(&target);
        }
    }

    /// Refuses a file that the job reads, if a new RUN in `out` would replace or remove it.
    pub fn check_spared(out: &Path, input: &Path) -> Result<()> {
        let (Ok(run), Ok(path)) = (real_path(out), real_path(input)) else {
            return Ok(());
        };
        let is_stored_paper = |within: &Path| {
            layout::corpus::FILES
                .iter()
                .any(|name| within == Path::new(layout::CORPUS).join(name))
                && layout::is_corpus(&run.join(layout::CORPUS))
        };
        match path.strip_prefix(&run) {
            Ok(within) if layout::is_ours(within) || is_stored_paper(within) => {
                Err(Error::InputReplaced {
                    input: input.to_owned(),
                    out: out.to_owned(),
                })
            }
            _ => Ok(()),
        }
    }

    /// Keeps other commands from changing the RUN until this one has ended.
    pub fn holding(self, claim: Option<Claim>) -> Self {
        Self { claim, ..self }
    }

    pub fn has_claim(&self) -> bool {
        self.claim.is_some()
    }

    /// Where the results will appear.
    pub fn out(&self) -> &Path {
        &self.out
    }

    /// Where to write them meanwhile.
    pub fn path(&self) -> PathBuf {
        self.workspace.join(NEW)
    }

    /// The model that the results describe: an empty folder at first, or the amended RUN's own.
    pub fn model_dir(&self) -> PathBuf {
        if self.replaces == Replaces::Folder {
            self.path()
        } else {
            self.target.clone()
        }
        .join(layout::MODEL)
    }

    /// Where a new RUN's papers go. It does not exist until they are written.
    pub fn corpus_dir(&self) -> PathBuf {
        self.path().join(layout::CORPUS)
    }

    /// A folder for working files, on the same disk, which never outlives the job.
    pub fn scratch_dir(&self) -> PathBuf {
        self.workspace.join(SCRATCH)
    }

    /// A file of the earlier RUN that another program has open, which would stop the commit.
    pub fn file_in_use(&self) -> Option<PathBuf> {
        in_use::first_open(&self.earlier_files()).cloned()
    }

    fn earlier_files(&self) -> Vec<PathBuf> {
        let names = in_use::files_within(&self.target);
        names.iter().map(|name| self.out.join(name)).collect()
    }

    /// Puts the results in place. Files that the user kept in an earlier RUN stay where they were.
    pub fn commit(self) -> Result<()> {
        sync_tree(&self.path()).map_err(Error::io("write in", &self.out))?;
        let _not_discarded_meanwhile = workspace::lock_live();
        if self.replaces != Replaces::Folder {
            return self.replace_files();
        }
        // Training may have taken hours.
        check_replaceable(&self.out, &self.target)?;
        if let Some(file) = in_use::first_kept_open(&self.earlier_files()) {
            let file = dunce::simplified(file).display();
            let cause = format!("{file} is open in another program; close it");
            return Err(self.keep_beside(io::Error::other(cause)));
        }
        (self.replace_folder()).map_err(|cause| self.keep_beside(cause))
    }

    /// Saves the results that could not take the earlier RUN's place, and says where.
    fn keep_beside(&self, cause: io::Error) -> Error {
        let numbered = |number: u32| {
            let mut name = self.target.clone().into_os_string();
            name.push(format!("-new-{number}"));
            PathBuf::from(name)
        };
        let unused = (1..)
            .map(numbered)
            .find(|path| path.symlink_metadata().is_err());
        match unused.filter(|kept| rename(self.path(), kept).is_ok()) {
            Some(kept) => Error::KeptBeside {
                out: self.out.clone(),
                kept: dunce::simplified(&kept).to_owned(),
                cause: cause.to_string(),
            },
            None => Error::io("replace", &self.out)(cause),
        }
    }

    fn replace_folder(&self) -> io::Result<()> {
        let new = self.path();
        if let Ok(earlier) = fs::metadata(&self.target) {
            fs::set_permissions(&new, earlier.permissions())?;
            let old = self
                .workspace
                .join(OLD)
                .join(self.target.file_name().unwrap_or_default());
            rename(&new, &old)?;
            if exchange(&old, &self.target).is_err() {
                // In two steps. Should the second never come, the workspace puts the old one back.
                rename(&old, &new)?;
                rename(&self.target, &old)?;
                rename(&new, &self.target)?;
            }
            self.workspace.rescue()?;
        } else {
            rename(&new, &self.target)?;
        }
        self.target.parent().map(sync_folder);
        Ok(())
    }

    fn replace_files(&self) -> Result<()> {
        let earlier = layout::drawn()
            .filter(|name| self.replaces == Replaces::Drawn && self.target.join(name).is_file());
        let stale = Vec::from_iter(earlier.filter(|name| !self.path().join(name).exists()));
        // A file that cannot be replaced must show before the first is moved.
        let touched = (in_use::files_within(&self.path()).into_iter())
            .chain(stale.iter().map(PathBuf::from))
            .map(|name| self.out.join(name));
        if let Some(file) = in_use::first_kept_open(&Vec::from_iter(touched)) {
            return Err(Error::InUse(file.clone()));
        }
        (self.workspace.move_files_out(&stale)).map_err(Error::io("replace", &self.out))
    }
}

fn unfit(out: &Path, reason: &'static str) -> Error {
    Error::Unfit {
        path: out.to_owned(),
        reason,
    }
}

/// The path of something that exists, with links resolved where the drive can do that. Some virtual drives
/// on Windows cannot.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    match path.canonicalize() {
        Err(_) if cfg!(windows) && path.exists() => std::path::absolute(path),
        resolved => resolved,
    }
}

fn resolve(out: &Path) -> io::Result<PathBuf> {
    let absolute = std::path::absolute(out)?;
    match (absolute.parent(), absolute.file_name()) {
        (Some(parent), Some(name)) if !absolute.try_exists()? => {
            fs::create_dir_all(parent)?;
            Ok(real_path(parent)?.join(name))
        }
        _ => real_path(&absolute),
    }
}

fn check_replaceable(out: &Path, target: &Path) -> Result<()> {
    let Ok(metadata) = fs::symlink_metadata(target) else {
        return Ok(());
    };
    if !metadata.is_dir() {
        return Err(unfit(
            out,
            "it is not a folder; name a new folder with --out",
        ));
    }
    let mut entries = fs::read_dir(target).map_err(Error::io("read", out))?;
    let is_users = |entry: fs::DirEntry| !is_desktop_file(&entry.file_name().to_string_lossy());
    if entries.any(|entry| entry.map_or(true, is_users)) && !layout::is_run(target) {
        return Err(unfit(
            out,
            "it holds other files, and only an earlier run is replaced; name a new folder with --out",
        ));
    }
    let current = std::env::current_dir().and_then(|current| real_path(&current));
    if current.is_ok_and(|current| current == target) || is_mount_point(target) {
        return Err(unfit(
            out,
            "a run replaces its folder whole, which the current folder and a mounted one do not \
             allow; name a folder inside it with --out",
        ));
    }
    workspace::remove_abandoned(target);
    // Moving a folder takes the right to write in it.
    tempfile::tempfile_in(target)
        .map(drop)
        .map_err(Error::io("write in", out))
}

#[cfg(target_os = "linux")]
fn is_mount_point(path: &Path) -> bool {
    use rustix::fs::{AtFlags, CWD, StatxAttributes, StatxFlags, statx};
    statx(CWD, path, AtFlags::empty(), StatxFlags::empty())
        .is_ok_and(|status| status.stx_attributes.contains(StatxAttributes::MOUNT_ROOT))
}

#[cfg(not(target_os = "linux"))]
fn is_mount_point(_: &Path) -> bool {
    false
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(a: &Path, b: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Some file systems report a full disk only here.
fn sync_tree(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            sync_tree(&path)?;
        } else {
            File::options().write(true).open(&path)?.sync_all()?;
        }
    }
    sync_folder(folder);
    Ok(())
}
