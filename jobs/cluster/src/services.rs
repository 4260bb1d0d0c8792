//! Runs a coordinator or a worker until it is stopped.

use std::hash::{BuildHasher, RandomState};
use std::net::{SocketAddr, ToSocketAddrs};
use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use clap::Args;
use redian_coordinator::scheduler::Cadence;
use redian_coordinator::server::{self, Config, Listening};
use redian_job::{Control, Error, Result, memory, thread_pool};
use redian_proto::net::DEFAULT_PORT;
use redian_worker::Link;

use crate::{Remote, access, cancelled, runtime};

/// The time allowed for connections to close, and for broken-off uploads to remove their files.
pub(crate) const CLOSING_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Args, Clone, Debug)]
#[non_exhaustive]
pub struct CoordinatorOptions {
    /// The folder that keeps the jobs, their checkpoints and their results
    #[arg(long, value_name = "DIR")]
    pub state: PathBuf,
    /// Where to serve clients and workers; port 0 takes any free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7878", value_parser = address)]
    pub listen: SocketAddr,
    /// Where to serve Prometheus metrics, at /metrics
    #[arg(long, value_name = "HOST:PORT", value_parser = address)]
    pub metrics_listen: Option<SocketAddr>,
    /// Sweeps between checkpoints [default: as many as take 30 seconds, and at least 10]
    #[arg(long, value_name = "SWEEPS")]
    pub checkpoint_every: Option<NonZeroU32>,
    /// How long a worker may be silent before others take its shards
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = lease)]
    pub lease: Duration,
    /// Threads for merging; never changes the result [default: one a core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    /// The largest upload that is taken, in megabytes
    #[arg(
        long,
        value_name = "N",
        default_value = "200000",
        help_heading = "Limits"
    )]
    pub max_upload_mb: NonZeroU64,
    /// The most jobs that may be waiting or arriving
    #[arg(long, value_name = "N", default_value = "100", help_heading = "Limits")]
    pub max_waiting_jobs: NonZeroUsize,

    /// A file with the token that clients and workers must show [default: the token in REDIAN_TOKEN]
    #[arg(long, value_name = "FILE", help_heading = "Access")]
    pub token_file: Option<PathBuf>,
    /// Listen beyond this machine even without a token
    #[arg(long, help_heading = "Access")]
    pub insecure: bool,
    /// Serve TLS with this certificate chain (PEM)
    #[arg(
        long,
        value_name = "FILE",
        requires = "tls_key",
        help_heading = "Access"
    )]
    pub tls_cert: Option<PathBuf>,
    /// The certificate's private key (PEM)
    #[arg(
        long,
        value_name = "FILE",
        requires = "tls_cert",
        help_heading = "Access"
    )]
    pub tls_key: Option<PathBuf>,
}

#[derive(Args, Clone, Debug)]
#[non_exhaustive]
pub struct WorkerOptions {
    /// Threads to use; never changes the result [default: one a core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// What logs and metrics call this worker [default: its host and process id]
    #[arg(long, value_name = "NAME")]
    pub name: Option<String>,
    /// Where to answer `redian health`: well while connected to a coordinator
    #[arg(long, value_name = "HOST:PORT", value_parser = address)]
    pub health_listen: Option<SocketAddr>,
    #[command(flatten)]
    pub remote: Remote,
}

/// Runs a coordinator. `ready` hears its addresses once it answers on them.
pub fn coordinator(
    options: &CoordinatorOptions,
    ready: impl FnOnce(Listening),
    control: &Control,
) -> Result<()> {
    run_coordinator(options, Box::new(ready), control)
}

/// Not generic, so that its async code is compiled here and not in the caller.
fn run_coordinator(
    options: &CoordinatorOptions,
    ready: Box<dyn FnOnce(Listening) + '_>,
    control: &Control,
) -> Result<()> {
    let tls = match (&options.tls_cert, &options.tls_key) {
        (Some(certificate), Some(key)) => Some((access::read(certificate)?, access::read(key)?)),
        (None, None) => None,
        _ => return Err(Error::usage("--tls-cert and --tls-key go together")),
    };
    let config = Config {
        listen: options.listen,
        metrics_listen: options.metrics_listen,
        state: options.state.clone(),
        token: access::token(options.token_file.as_deref())?,
        insecure: options.insecure,
        tls,
        lease: options.lease,
        checkpoints: (options.checkpoint_every).map_or(Cadence::Timed, Cadence::Sweeps),
        max_upload_bytes: options.max_upload_mb.get().saturating_mul(1_000_000),
        max_waiting_jobs: options.max_waiting_jobs.get(),
        memory: memory::limit()?,
        hosting: None,
    };
    config.check_access().map_err(Error::Usage)?;
    let pool = thread_pool(options.threads)?;
    let runtime = runtime(pool.current_num_threads().div_ceil(4))?;
    let served = runtime.block_on(server::serve(
        config,
        pool,
        unique(),
        ready,
        cancelled(control),
    ));
    runtime.shutdown_timeout(CLOSING_TIMEOUT);
    Ok(served?)
}

/// Runs a worker. It outlasts any outage of its coordinator, and fails only if it is refused.
pub fn worker(options: &WorkerOptions, control: &Control) -> Result<()> {
    let dialer = options.remote.dialer()?;
    let worker = redian_train::worker(Arc::new(thread_pool(options.threads)?))?;
    let name = options.name.clone().unwrap_or_else(|| {
        let host = sysinfo::System::host_name().unwrap_or_else(|| "worker".into());
        format!("{host}-{}", std::process::id())
    });
    let link = Link::new(worker, dialer, unique(), name, memory::limit()?);
    let runtime = runtime(1)?;
    // On the runtime's own thread, a task reaches the pool with one wake-up less.
    let (health, control) = (options.health_listen, control.clone());
    let served = runtime.block_on(runtime.spawn(async move {
        if let Some(address) = health {
            link.report_health(address)?;
        }
        link.serve(cancelled(&control)).await
    }));
    runtime.shutdown_timeout(CLOSING_TIMEOUT);
    let served = served.unwrap_or_else(|panic| Err(panic.to_string()));
    served.map_err(Error::Failed)
}

/// A random number that differs between processes and between calls.
pub(crate) fn unique() -> u64 {
    RandomState::new().hash_one((std::process::id(), SystemTime::now()))
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let found = (text.to_socket_addrs()).or_else(|_| (text, DEFAULT_PORT).to_socket_addrs());
    let first = found.ok().and_then(|mut addresses| addresses.next());
    first.ok_or_else(|| "give a host and a port, as in 127.0.0.1:7878".into())
}

fn lease(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|s| (0.1..=3600.0).contains(s));
    let lease = seconds.map(Duration::from_secs_f64);
    lease.ok_or_else(|| "give a number of seconds from 0.1 to 3600".into())
}
