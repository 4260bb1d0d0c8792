//! Why reading ends early.

use std::io;

/// Why the input could not be read. Every message names the cause and the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// `--column` or `--encoding` is wrong.
    #[error("{0}")]
    Option(String),
    #[error("cannot read {file}: {cause}{}", cure(cause))]
    Io { file: String, cause: io::Error },
    /// A file, or a line of it, is refused.
    #[error("{place}: {reason}")]
    File { place: String, reason: String },
    #[error("no record could be read from {inputs}: {reason}")]
    NoRecords { inputs: String, reason: String },
}

impl ReadError {
    /// Whether the options are at fault, not the files.
    pub fn is_wrong_call(&self) -> bool {
        matches!(self, Self::Option(_))
    }
}

fn cure(error: &io::Error) -> &'static str {
    match error.kind() {
        io::ErrorKind::NotFound => "; check the spelling, and the folder that you are in",
        io::ErrorKind::PermissionDenied => {
            "; check its permissions, and close any program that has it open"
        }
        _ => "",
    }
}

/// Why the reader of one file stops.
#[derive(Debug)]
pub(crate) enum Stop {
    /// The caller wants no more.
    Sink,
    Io(io::Error),
    /// The file is no source of records. In a folder it is passed over.
    Unusable(String),
    Refused(String),
    RefusedAt(u64, String),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

pub(crate) type Step<T = ()> = Result<T, Stop>;

/// The start of a user's text, quoted and safe to print.
pub(crate) fn quoted(text: &str) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = chars.by_ref().take(40).collect();
    format!(
        "\"{start}{}\"",
        if chars.next().is_some() { "…" } else { "" }
    )
}
