use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot {action} {}: {cause}{}", path.display(), cure(cause))]
    Io {
        action: &'static str,
        path: PathBuf,
        cause: io::Error,
    },
    #[error("malformed data: {0}")]
    Malformed(String),
    #[error("{} holds no model; name a folder that `redian mine` wrote", .0.display())]
    NoModel(PathBuf),
    #[error("{} is damaged: {reason}; restore the model from a copy, or run `redian mine` again", path.display())]
    Damaged { path: PathBuf, reason: String },
    #[error("{} is a model of format {version}, newer than this program reads; upgrade redian", path.display())]
    Newer { path: PathBuf, version: u64 },
    #[error("{} has no stored papers: an earlier release or --no-corpus wrote it, or its corpus folder was removed; run `redian mine` on the original files", .0.display())]
    NoCorpus(PathBuf),
    #[error("{} is damaged: {reason}; restore the corpus folder from a copy, or run `redian mine` on the original files", path.display())]
    DamagedCorpus { path: PathBuf, reason: String },
    #[error("{} is a corpus of format {version}, newer than this program reads; upgrade redian", path.display())]
    NewerCorpus { path: PathBuf, version: u64 },
    #[error("{} is no classifier; name a file that `redian classify train` or `redian transfer` wrote", .0.display())]
    NoClassifier(PathBuf),
    #[error("{} is damaged: {reason}; restore the classifier from a copy, or train it again", path.display())]
    DamagedClassifier { path: PathBuf, reason: String },
    #[error("{} is read by this job, and the results in {} would overwrite or remove it; copy it to another place first, or name another folder with --out", input.display(), out.display())]
    InputReplaced { input: PathBuf, out: PathBuf },
    #[error("{} is open in another program, so nothing was changed; close it, and try again", dunce::simplified(.0).display())]
    InUse(PathBuf),
    #[error("cannot replace {}: {cause}. The new results are complete, in {}; use them there, or let that folder take the place of the old one", out.display(), kept.display())]
    KeptBeside {
        out: PathBuf,
        kept: PathBuf,
        cause: String,
    },
    /// An edit or a selection that does not fit the RUN. The message is complete.
    #[error("{0}")]
    Edit(String),
    #[error("cannot put the results in {}: {reason}", path.display())]
    Unfit { path: PathBuf, reason: &'static str },
}

impl Error {
    /// For `map_err`. `action` is a verb, such as "read" or "write".
    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io {
            action,
            path: path.to_owned(),
            cause,
        }
    }

    pub(crate) fn damaged(path: &Path, reason: impl ToString) -> Self {
        Self::Damaged {
            path: path.to_owned(),
            reason: reason.to_string(),
        }
    }
}

fn cure(error: &io::Error) -> &'static str {
    match error.kind() {
        _ if crate::in_use::is_in_use(error) => "; close the program that has it open",
        ErrorKind::InvalidFilename => {
            "; this system does not take that name: choose a shorter one, without any of : * ? \" < > |"
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            "; the disk is full or at its limit: free some space, or choose another disk with --out"
        }
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            "; change its permissions, or choose another place"
        }
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::AlreadyExists => {
            "; check the path"
        }
        _ => "",
    }
}
