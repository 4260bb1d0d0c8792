//! Why reading ends early.

use std::cell::Cell;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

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

impl Stop {
    /// The rest of the file is lost, but the records before the damage stand.
    pub fn damage(cause: String) -> Self {
        Self::Io(io::Error::new(io::ErrorKind::InvalidData, cause))
    }
}

/// Calls a library that answers some damaged files with a panic instead of an error.
pub(crate) fn guarded<T, E: ToString>(call: impl FnOnce() -> Result<T, E>) -> Result<T, String> {
    thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    // Such a panic is reported as damage, so it is not printed. All others still are.
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                print(panic);
            }
        }));
    });
    IS_GUARDED.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    IS_GUARDED.set(false);
    match outcome {
        Ok(result) => result.map_err(|error| error.to_string()),
        Err(_) => Err("its structure is inconsistent".into()),
    }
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
