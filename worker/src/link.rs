//! A worker's connection to its coordinator. Sampling has the pool's threads and heartbeats have
//! the runtime's, so a long task never looks like a dead worker.

use std::net::SocketAddr;
use std::pin::{Pin, pin};
use std::sync::mpsc;
use std::time::Duration;

use bytes::Bytes;
use redian_proto::chunks::{self, Joiner};
use redian_proto::net::{self, Dialer, HEARTBEATS, RELEASE};
use redian_proto::v1::workers_client::WorkersClient;
use redian_proto::v1::{FromWorker, Heartbeat, Hello, Leaving, from_worker, to_worker};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::watch;
use tokio::time::{Instant, MissedTickBehavior, interval, sleep, sleep_until, timeout};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::Status;
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;
use tonic_health::ServingStatus::{NotServing, Serving};
use tracing::{info, warn, warn_span};

use crate::Worker;

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
const WELCOME_TIMEOUT: Duration = Duration::from_secs(10);
/// Under the ten seconds that Docker waits before it kills.
const LEAVING_TIMEOUT: Duration = Duration::from_secs(7);

#[derive(Clone)]
struct Outbox(UnboundedSender<FromWorker>);

impl Outbox {
    /// A broken connection is noticed by its reader, and the coordinator asks again.
    fn send(&self, message: from_worker::Message) {
        let message = Some(message);
        self.0.send(FromWorker { message }).ok();
    }
}

pub struct Link {
    dialer: Dialer,
    hello: Hello,
    tasks: mpsc::Sender<(Bytes, Outbox)>,
    connected: watch::Sender<bool>,
    leaving: watch::Sender<bool>,
}

impl Link {
    /// `id` must differ from every other worker's.
    pub fn new(mut worker: Worker, dialer: Dialer, id: u64, name: String, memory: u64) -> Self {
        let (tasks, inbox) = mpsc::channel::<(Bytes, Outbox)>();
        let pool = worker.pool.clone();
        let part = worker.pinned.as_ref().map(|pinned| pinned.part);
        let span = warn_span!("task", worker = name);
        pool.spawn(move || {
            let _named = span.enter();
            for (task, outbox) in inbox {
                // An empty answer tells the coordinator that the task failed.
                let answer = worker.answer(&task).unwrap_or_else(|error| {
                    warn!(%error, "cannot decode a task");
                    Some(Bytes::new())
                });
                for chunk in answer.into_iter().flat_map(chunks::split) {
                    outbox.send(from_worker::Message::Result(chunk));
                }
            }
        });
        let hello = Hello {
            release: RELEASE.into(),
            id,
            name,
            threads: pool.current_num_threads() as u32,
            memory_bytes: memory,
            part,
        };
        Self {
            dialer,
            hello,
            tasks,
            connected: watch::Sender::new(false),
            leaving: watch::Sender::new(false),
        }
    }

    /// Serves gRPC's health service in the background. It reports SERVING while the worker is
    /// connected to a coordinator.
    pub fn report_health(&self, address: SocketAddr) -> Result<(), String> {
        let incoming = TcpIncoming::bind(address).map_err(|error| {
            format!("cannot listen on {address}: {error}; choose another address")
        })?;
        if let Ok(address) = incoming.local_addr() {
            info!("health on http://{address}");
        }
        let (reporter, service) = tonic_health::server::health_reporter();
        let mut connected = self.connected.subscribe();
        tokio::spawn(async move {
            reporter.set_service_status("", NotServing).await;
            tokio::spawn(Server::builder().serve_with_incoming(service, incoming));
            while connected.changed().await.is_ok() {
                let status = if *connected.borrow() {
                    Serving
                } else {
                    NotServing
                };
                reporter.set_service_status("", status).await;
            }
        });
        Ok(())
    }

    /// Works until `stop`, then hands its shards over. It fails only if the coordinator refuses it.
    pub async fn serve(self, stop: impl Future<Output = ()>) -> Result<(), String> {
        let mut attending = pin!(self.keep_attending());
        tokio::select! {
            result = &mut attending => return result,
            () = stop => {}
        }
        self.leaving.send_replace(true);
        if *self.connected.borrow() {
            info!(worker = self.hello.name, "handing over");
            timeout(LEAVING_TIMEOUT, attending).await.ok();
        }
        info!(worker = self.hello.name, "stopped");
        Ok(())
    }

    async fn keep_attending(&self) -> Result<(), String> {
        let (mut pause, mut last_complaint) = (FIRST_PAUSE, String::new());
        loop {
            let ended = self.attend().await;
            if self.connected.send_replace(false) {
                (pause, last_complaint) = (FIRST_PAUSE, String::new());
            }
            let complaint = match ended {
                _ if *self.leaving.borrow() => return Ok(()),
                Ok(()) => "the coordinator hung up".into(),
                Err(status) if net::is_transient(&status) => self.dialer.explain(&status),
                Err(status) => return Err(self.dialer.explain(&status)),
            };
            if complaint != last_complaint {
                warn!(worker = self.hello.name, "{complaint}; trying again");
                last_complaint = complaint;
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    /// One connection, from its start to its end.
    /// It is boxed so that the gRPC client is compiled here, and not in every caller.
    fn attend(&self) -> Pin<Box<dyn Future<Output = Result<(), Status>> + Send + '_>> {
        Box::pin(self.exchange())
    }

    async fn exchange(&self) -> Result<(), Status> {
        let silent = || Status::unavailable("it has fallen silent");
        let (sender, outgoing) = unbounded_channel();
        let outbox = Outbox(sender);
        outbox.send(from_worker::Message::Hello(self.hello.clone()));
        let mut client = WorkersClient::new(self.dialer.dial());
        let call = client.attend(UnboundedReceiverStream::new(outgoing));
        let response = timeout(WELCOME_TIMEOUT, call).await;
        let mut incoming = response.map_err(|_| silent())??.into_inner();

        let (mut lease, mut heard) = (WELCOME_TIMEOUT, Instant::now());
        let mut beat = interval(lease);
        let mut leaving = self.leaving.subscribe();
        let mut joiner = Joiner::default();
        loop {
            let message = tokio::select! {
                biased;
                _ = beat.tick() => {
                    outbox.send(from_worker::Message::Heartbeat(Heartbeat {}));
                    continue;
                }
                Ok(()) = leaving.changed() => {
                    outbox.send(from_worker::Message::Leaving(Leaving {}));
                    continue;
                }
                message = incoming.message() => message?,
                () = sleep_until(heard + lease) => return Err(silent()),
            };
            heard = Instant::now();
            match message.map(|message| message.message) {
                None => return Ok(()),
                Some(Some(to_worker::Message::Welcome(welcome))) => {
                    lease = Duration::from_millis(welcome.lease_milliseconds.max(1).into());
                    beat = interval(lease / HEARTBEATS);
                    beat.set_missed_tick_behavior(MissedTickBehavior::Delay);
                    self.connected.send_replace(true);
                    let (worker, threads) = (&self.hello.name, self.hello.threads);
                    info!(worker, threads, "connected to {}", self.dialer.url());
                }
                Some(Some(to_worker::Message::Task(chunk))) => {
                    if let Some(task) = joiner.push(chunk)? {
                        self.tasks.send((task, outbox.clone())).ok();
                    }
                }
                Some(Some(to_worker::Message::Heartbeat(_)) | None) => {}
            }
        }
    }
}
