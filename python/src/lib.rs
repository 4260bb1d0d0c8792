//! The module `redian._native`. It converts values and holds no logic; `redian/_native.pyi` has
//! its types.
#![cfg(feature = "extension")]

mod call;
mod client;
mod counts;
mod flags;
mod runs;
mod spark;

use std::ffi::OsString;
use std::io::Write;

use pyo3::prelude::*;

#[pyfunction]
fn command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| {
        let status = redian_cli::run(arguments);
        // A Rust binary flushes standard output when it exits, but Python does not do that for it.
        let _ = std::io::stdout().flush();
        status
    })
}

#[pymodule]
mod _native {
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_ROW_TOKENS: u64 = redian_engine::counts::MAX_ROW_TOKENS;

    #[pymodule_export]
    use super::{
        client::Client,
        command,
        counts::{Matrix, Model},
        runs::{
            check_run, document_lengths, edit, edits, export, infer, mine, papers, record_check,
            report, sample_to_check, topic_weights, update,
        },
        spark::{Host, Partition},
    };
}
