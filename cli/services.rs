//! `redian coordinator` and `redian worker`.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use redian_engine::cluster::{self, CoordinatorOptions, Listening, WorkerOptions};
use redian_engine::{Control, Error, Result};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

/// After a signal, a service has this long to stop before the process is ended.
const PATIENCE: Duration = Duration::from_secs(9);

pub fn coordinator(options: &CoordinatorOptions) -> Result<()> {
    let announce = |Listening { service, metrics }| {
        let metrics = metrics.map_or(String::new(), |url| format!("metrics on {url}\n"));
        let _ = write!(io::stdout(), "listening on {service}\n{metrics}");
    };
    cluster::coordinator(options, announce, &start()?)
}

pub fn worker(options: &WorkerOptions) -> Result<()> {
    cluster::worker(options, &start()?)
}

fn start() -> Result<Control> {
    let level = match std::env::var("REDIAN_LOG") {
        Ok(name) if !name.is_empty() => name.parse().map_err(|_| {
            Error::Usage("REDIAN_LOG must be off, error, warn, info or debug".into())
        })?,
        _ => LevelFilter::INFO,
    };
    let lines = tracing_subscriber::fmt::layer()
        .with_target(false)
        .with_ansi(io::stderr().is_terminal())
        .log_internal_errors(false)
        .with_writer(io::stderr);
    // Only our own crates log, so no library can print a header with the token in it.
    let ours = Targets::new().with_target("redian", level);
    tracing_subscriber::registry().with(lines).with(ours).init();
    let control = Control::default();
    crate::interrupt::cancel_on_signal(&control, PATIENCE);
    Ok(control)
}
