//! The coordinator as a service: a durable queue of jobs, and gRPC for clients and workers.
//!
//! One thread, the `runner`, owns the scheduler. Connections are served on a tokio runtime,
//! and only send it messages, so nothing that it does can delay a heartbeat.

mod download;
mod jobs;
mod metrics;
mod parts;
mod queue;
mod runner;
mod store;
mod upload;
mod workers;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use rayon::ThreadPool;
use redian_proto::net::{self, Token};
use redian_proto::v1::corpora_server::CorporaServer;
use redian_proto::v1::jobs_server::JobsServer;
use redian_proto::v1::parts_server::PartsServer;
use redian_proto::v1::workers_server::WorkersServer;
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tonic::codec::CompressionEncoding;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Identity, Server, ServerTlsConfig};
use tonic::{Code, Status};
use tonic_health::server::HealthReporter;
use tracing::info;

use crate::scheduler::{Cadence, Policy};
use crate::{Error, Result};
use download::CorpusService;
use jobs::JobService;
use metrics::Metrics;
use parts::PartService;
pub use parts::{Gathered, HostedInput, Hosting, hosted_numbering};
use queue::Queue;
use runner::Command;
use workers::WorkerService;

/// How often the work on one shard may fail, with no progress between, before its job does.
const TRIES: u32 = 5;
/// Under the ten seconds that Docker waits before it kills.
const STOPPING_TIMEOUT: Duration = Duration::from_secs(7);

pub struct Config {
    pub listen: SocketAddr,
    pub metrics_listen: Option<SocketAddr>,
    pub state: PathBuf,
    pub token: Option<Token>,
    /// Allows an address other than loopback without a token.
    pub insecure: bool,
    /// A certificate chain and its private key, in PEM form.
    pub tls: Option<(Vec<u8>, Vec<u8>)>,
    pub lease: Duration,
    pub checkpoints: Cadence,
    pub max_upload_bytes: u64,
    pub max_waiting_jobs: usize,
    /// The bytes of memory that the coordinator may use.
    pub memory: u64,
    /// Set if it runs one job, whose workers bring the documents.
    pub hosting: Option<Hosting>,
}

/// The URLs that a coordinator answers on.
#[derive(Clone)]
pub struct Listening {
    pub service: String,
    pub metrics: Option<String>,
}

impl Config {
    /// Refuses to open the coordinator to a network by accident.
    pub fn check_access(&self) -> Result<(), String> {
        let mut addresses = self.metrics_listen.into_iter().chain([self.listen]);
        match addresses.find(|address| !address.ip().to_canonical().is_loopback()) {
            Some(address) if self.token.is_none() && !self.insecure => Err(format!(
                "other machines can reach {address}; set a token with --token-file or \
                 REDIAN_TOKEN, or give --insecure if you trust all of them"
            )),
            _ => Ok(()),
        }
    }
}

/// Serves until `stop`, then saves the running job. Needs a multi-threaded runtime.
/// `epoch` must differ each time that a coordinator starts.
pub async fn serve(
    config: Config,
    pool: ThreadPool,
    epoch: u64,
    ready: impl FnOnce(Listening),
    stop: impl Future<Output = ()>,
) -> Result<()> {
    let mut running = start(config, pool, epoch, HostedInput::default()).await?;
    ready(running.listening());
    tokio::select! {
        () = stop => {}
        error = running.failure() => return Err(error),
    }
    running.stop().await;
    Ok(())
}

/// The services are generic, and slow to compile. A boxed future has them compiled once, in this
/// crate, and not again in every caller.
type Boxed<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// A coordinator that answers on its addresses.
pub struct Running {
    listening: Listening,
    service: JoinHandle<Result<(), tonic::transport::Error>>,
    runner: runner::Handle,
    finished: oneshot::Receiver<()>,
    reporter: HealthReporter,
}

impl Running {
    pub fn listening(&self) -> Listening {
        self.listening.clone()
    }

    /// Resolves only if the coordinator breaks down.
    pub async fn failure(&mut self) -> Error {
        tokio::select! {
            ended = &mut self.service => Error::Failed(format!("the service ended: {ended:?}")),
            _ = &mut self.finished => Error::failed("the scheduler's thread ended"),
        }
    }

    /// Saves the running job first.
    pub async fn stop(self) {
        info!("stopping");
        let leaving = tonic_health::ServingStatus::NotServing;
        self.reporter.set_service_status("", leaving).await;
        self.reporter
            .set_not_serving::<JobsServer<JobService>>()
            .await;
        self.runner.send(Command::Stop);
        tokio::time::timeout(STOPPING_TIMEOUT, self.finished)
            .await
            .ok();
        self.service.abort();
    }
}

/// The first half of [`serve`]. The coordinator lives until it is stopped or its runtime ends.
pub fn start(
    config: Config,
    pool: ThreadPool,
    epoch: u64,
    input: HostedInput,
) -> Boxed<'static, Result<Running>> {
    Box::pin(listen(config, pool, epoch, input))
}

async fn listen(
    config: Config,
    pool: ThreadPool,
    epoch: u64,
    input: HostedInput,
) -> Result<Running> {
    config.check_access().map_err(Error::Failed)?;
    let mut server = transport(&config)?;
    let queue = Arc::new(Queue::open(&config.state, config.max_waiting_jobs)?);
    let (listener, address) = bind(config.listen).await?;
    let metrics = Arc::new(Metrics::new());
    let mut metrics_url = None;
    if let Some(address) = config.metrics_listen {
        let (listener, address) = bind(address).await?;
        metrics_url = Some(format!("http://{address}/metrics"));
        tokio::spawn(metrics.clone().serve(listener, queue.clone()));
    }

    let policy = Policy {
        lease: config.lease,
        checkpoints: config.checkpoints,
        tries: TRIES,
        memory: config.memory,
        local_threads: None,
    };
    let threads = pool.current_num_threads();
    let (runner, finished) = runner::spawn(pool, policy, epoch, &queue, &metrics);
    let parts = |hosting| PartService::new(hosting, input, queue.clone(), runner.clone());
    let parts = config.hosting.map(parts).map(PartsServer::new);
    let corpora = CorporaServer::new(CorpusService(queue.clone()));
    let jobs = JobService::new(queue, runner.clone(), config.max_upload_bytes, threads);
    let jobs = JobsServer::new(jobs)
        .accept_compressed(CompressionEncoding::Zstd)
        .max_decoding_message_size(net::MAX_MESSAGE_BYTES);
    let workers = WorkersServer::new(WorkerService::new(runner.clone(), config.lease));
    let (reporter, health) = tonic_health::server::health_reporter();
    reporter.set_serving::<JobsServer<JobService>>().await;
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(redian_proto::v1::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let (current, older) = (reflection().build_v1(), reflection().build_v1alpha());
    let guard = move |request| match &config.token {
        Some(token) => token.admit(request),
        None => Ok(request),
    };
    let service = server
        .add_service(health)
        .add_service(InterceptedService::new(jobs, guard.clone()))
        .add_service(InterceptedService::new(corpora, guard.clone()))
        .add_service(InterceptedService::new(workers, guard.clone()))
        .add_optional_service(parts.map(|parts| InterceptedService::new(parts, guard.clone())))
        .add_service(InterceptedService::new(
            current.map_err(Error::failed)?,
            guard.clone(),
        ))
        .add_service(InterceptedService::new(
            older.map_err(Error::failed)?,
            guard,
        ))
        .serve_with_incoming(TcpIncoming::from(listener).with_nodelay(Some(true)));
    let service = tokio::spawn(service);

    let scheme = config.tls.map_or("http", |_| "https");
    info!(%address, state = %config.state.display(), release = net::RELEASE, "ready");
    let listening = Listening {
        service: format!("{scheme}://{address}"),
        metrics: metrics_url,
    };
    Ok(Running {
        listening,
        service,
        runner,
        finished,
        reporter,
    })
}

fn transport(config: &Config) -> Result<Server> {
    let server = Server::builder()
        .initial_stream_window_size(net::WINDOW_BYTES)
        .initial_connection_window_size(net::WINDOW_BYTES)
        .max_frame_size(redian_proto::chunks::CHUNK_BYTES as u32)
        .http2_keepalive_interval(Some(net::KEEPALIVE_INTERVAL))
        .http2_keepalive_timeout(Some(net::KEEPALIVE_TIMEOUT.max(config.lease)));
    let Some((certificate, key)) = &config.tls else {
        return Ok(server);
    };
    let tls = ServerTlsConfig::new().identity(Identity::from_pem(certificate, key));
    let tls = tls.timeout(net::KEEPALIVE_TIMEOUT);
    server.tls_config(tls).map_err(|error| {
        Error::Failed(format!(
            "cannot set up TLS: {}; --tls-cert and --tls-key must be a matching pair of PEM files",
            net::root_cause(&error)
        ))
    })
}

async fn bind(address: SocketAddr) -> Result<(TcpListener, SocketAddr)> {
    let failed = |error| format!("cannot listen on {address}: {error}; choose another address");
    let bound = TcpListener::bind(address).await;
    let bound = bound.and_then(|listener| listener.local_addr().map(|local| (listener, local)));
    bound.map_err(|error| Error::Failed(failed(error)))
}

impl Error {
    /// The error as a gRPC status. It leaves out cures that only the coordinator's operator could
    /// apply.
    fn into_status(self) -> Status {
        use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        match self {
            Self::Saved(redian_model::Error::Io { path, cause, .. })
                if matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge) =>
            {
                Status::resource_exhausted(format!(
                    "the coordinator's state disk is full (writing {}: {cause}); free some of it \
                     with `redian jobs delete`, or enlarge it, and submit again",
                    path.display()
                ))
            }
            Self::Saved(error) => {
                Status::new(Code::DataLoss, format!("on the coordinator: {error}"))
            }
            Self::Failed(message) => Status::failed_precondition(message),
        }
    }
}
