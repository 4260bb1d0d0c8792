//! `redian open`: the whole job in a browser.
//!
//! It serves this machine alone, and calls the same jobs as the commands. Its pages are the plain
//! modules in `web/`, which are built into the binary.

mod access;
mod assets;
mod cache;
mod command;
mod explore;
mod home;
mod jobs;
mod problem;
mod routes;
mod uploads;

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use redian_engine::{Control, Error, Event, Result};

const POLL: Duration = Duration::from_millis(50);

#[derive(clap::Args, Clone, Debug, Default)]
pub struct OpenOptions {
    /// A folder that `mine` wrote, to show at once
    pub run: Option<PathBuf>,
    /// The port on this machine [default: any that is free]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    pub no_browser: bool,
    /// Where uploads and new runs are kept [default: the folder redian in your Documents]
    #[arg(long, value_name = "DIR", env = "REDIAN_HOME")]
    pub home: Option<PathBuf>,
}

struct App {
    access: access::Access,
    home: home::Home,
    jobs: jobs::Jobs,
    explorer: explore::Explorer,
    /// The id of the RUN that the command named.
    first_run: Option<String>,
    /// The port that was asked for, if it was taken.
    busy_port: Option<u16>,
}

/// Serves until `control` is cancelled. `announce` is told the whole address, which holds the key.
pub fn open(
    options: &OpenOptions,
    announce: impl FnOnce(&str) -> Result<()>,
    control: &Control,
) -> Result<()> {
    let cannot_start =
        |cause: std::io::Error| Error::Failed(format!("cannot start the app: {cause}"));
    options
        .run
        .as_deref()
        .map(redian_engine::check_run)
        .transpose()?;
    let home = home::Home::new(options.home.clone())?;
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = bind(options.port.unwrap_or(0))
        .or_else(|_| bind(0))
        .map_err(cannot_start)?;
    let port = listener.local_addr().map_err(cannot_start)?.port();
    let app = Arc::new(App {
        access: access::Access::new(port)?,
        first_run: options
            .run
            .as_deref()
            .map(|run| home.remember(run))
            .transpose()?,
        home,
        jobs: jobs::Jobs::default(),
        explorer: explore::Explorer::default(),
        busy_port: options.port.filter(|&wanted| wanted != 0 && wanted != port),
    });
    if let Some(Ok(run)) = app.first_run.as_ref().map(|id| app.home.run(id)) {
        let app = app.clone();
        std::thread::spawn(move || app.explorer.prepare(&run));
    }
    announce(&app.access.address())?;
    if let Some(wanted) = app.busy_port {
        control.emit(Event::Warning(format!(
            "port {wanted} is in use or closed to you, so the app is on port {port}"
        )));
    }
    control.emit(Event::Summary(
        "The app runs for as long as this window stays open. Ctrl-C ends it.".into(),
    ));
    if !options.no_browser {
        let (address, control) = (app.access.address(), control.clone());
        // A text browser would not return until it is closed.
        std::thread::spawn(move || {
            if webbrowser::open(&address).is_err() {
                control.emit(Event::Warning(
                    "cannot start a browser; copy the address above into one".into(),
                ));
            }
        });
    }

    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .enable_all()
        .build()
        .map_err(cannot_start)?;
    let served = runtime.block_on(async {
        listener.set_nonblocking(true)?;
        let server = axum::serve(
            tokio::net::TcpListener::from_std(listener)?,
            routes::router(app.clone()),
        );
        let cancelled = async {
            while !control.is_cancelled() {
                tokio::time::sleep(POLL).await;
            }
        };
        tokio::select! {
            served = server => served,
            () = cancelled => Ok(()),
        }
    });
    runtime.shutdown_background();
    app.jobs.cancel();
    while app.jobs.is_running() {
        std::thread::sleep(POLL);
    }
    served.map_err(cannot_start)
}
