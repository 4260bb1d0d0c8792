//! Keyword arguments arrive as the command's flags. So Python has every option that the command
//! has, with the same checks and the same messages.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Command};
use pyo3::PyResult;
use redian_engine::{Change, InputOptions, Options, ReportOptions};

use crate::call::{UsageError, exception};

pub type Flags = Vec<OsString>;

#[derive(Args)]
struct Mining {
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

#[derive(Args)]
pub struct Reading {
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pub options: InputOptions,
}

#[derive(Args)]
pub struct Reporting {
    #[arg(long, value_name = "FILE")]
    pub names: Option<PathBuf>,
    #[command(flatten)]
    pub options: ReportOptions,
}

#[derive(Args)]
pub struct Editing {
    #[command(subcommand)]
    pub change: Change,
}

pub fn parse<T: Args>(flags: Flags) -> PyResult<T> {
    let command = Command::new("redian").no_binary_name(true);
    let matches = T::augment_args(command.disable_help_flag(true)).try_get_matches_from(flags);
    let parsed = matches.and_then(|matches| T::from_arg_matches(&matches));
    parsed.map_err(|error| {
        let text = error.to_string();
        let text = text.split("\nUsage:").next().unwrap_or_default();
        let lines = text.trim_start_matches("error: ").lines().map(str::trim);
        UsageError::new_err(Vec::from_iter(lines.filter(|line| !line.is_empty())).join("; "))
    })
}

/// Those of `mine`.
pub fn options(flags: Flags) -> PyResult<Options> {
    match parse(flags)? {
        Mining {
            config: Some(path),
            options,
        } => options.or_config(&path).map_err(exception),
        Mining { options, .. } => Ok(options),
    }
}
