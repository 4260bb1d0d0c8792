use std::io;
use std::path::Path;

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
}

impl Error {
    /// For `map_err`. `action` is a verb, such as "read" or "write".
    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| redian_model::Error::io(action, path)(cause).into()
    }
}
