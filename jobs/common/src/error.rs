use std::io;
use std::path::Path;

use redian_proto::parts::Fault;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Every message is complete: it names the cause and the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The call is wrong, whatever the input holds.
    #[error("{0}")]
    Usage(String),
    /// The job cannot be done with this input, or on this machine or cluster.
    #[error("{0}")]
    Failed(String),
    #[error("stopped before the end; earlier results are unchanged")]
    Cancelled,
    /// The caller's writer failed.
    #[error("cannot write the output: {0}")]
    Output(io::Error),
    #[error(transparent)]
    Saved(#[from] redian_model::Error),
    #[error(transparent)]
    Read(#[from] redian_records::ReadError),
    #[error(transparent)]
    Text(#[from] redian_text::Error),
    #[error(transparent)]
    Lda(#[from] redian_lda::Error),
}

impl Error {
    /// Whether the flags are at fault, and not the files or the machine.
    pub fn is_wrong_call(&self) -> bool {
        match self {
            Self::Usage(_) | Self::Lda(redian_lda::Error::InstructionSet { .. }) => true,
            Self::Read(error) => error.is_wrong_call(),
            _ => false,
        }
    }

    pub fn usage(message: impl ToString) -> Self {
        Self::Usage(message.to_string())
    }

    pub fn temporary(cause: io::Error) -> Self {
        Self::Failed(format!(
            "cannot keep a working file in {}: {cause}; free some space there, or name another folder in {}",
            std::env::temp_dir().display(),
            if cfg!(windows) { "TMP" } else { "TMPDIR" }
        ))
    }

    /// For `map_err`. `action` is a verb, such as "read" or "write".
    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| redian_model::Error::io(action, path)(cause).into()
    }
}

impl From<redian_coordinator::Error> for Error {
    fn from(error: redian_coordinator::Error) -> Self {
        match error {
            redian_coordinator::Error::Failed(message) => Self::Failed(message),
            redian_coordinator::Error::Saved(error) => error.into(),
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault.is_wrong_call {
            true => Self::Usage(fault.message),
            false => Self::Failed(fault.message),
        }
    }
}
