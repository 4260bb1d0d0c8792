//! The `Workers` service: turns each worker's stream into the runner's commands.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use redian_proto::chunks::Joiner;
use redian_proto::net::{HEARTBEATS, RELEASE};
use redian_proto::v1::workers_server::Workers;
use redian_proto::v1::{FromWorker, Heartbeat, Hello, ToWorker, Welcome, from_worker, to_worker};
use tokio::sync::mpsc::{WeakUnboundedSender, unbounded_channel};
use tokio::time::{MissedTickBehavior, interval, timeout};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::{Request, Response, Status, Streaming};
use tracing::warn;

use super::runner::{Command, Handle, Session};
use crate::scheduler::{Event, Profile};

const HELLO_TIMEOUT: Duration = Duration::from_secs(10);

type ResponseChunk = Result<ToWorker, Status>;

pub struct WorkerService {
    runner: Handle,
    lease: Duration,
    sessions: AtomicU64,
}

impl WorkerService {
    pub fn new(runner: Handle, lease: Duration) -> Self {
        Self {
            runner,
            lease,
            sessions: AtomicU64::new(0),
        }
    }
}

#[tonic::async_trait]
impl Workers for WorkerService {
    type AttendStream = UnboundedReceiverStream<ResponseChunk>;

    async fn attend(
        &self,
        request: Request<Streaming<FromWorker>>,
    ) -> Result<Response<Self::AttendStream>, Status> {
        let mut incoming = request.into_inner();
        let first = timeout(HELLO_TIMEOUT, incoming.message()).await;
        let first = first.map_err(|_| Status::deadline_exceeded("no hello came"))??;
        let Some(from_worker::Message::Hello(hello)) = first.and_then(|first| first.message) else {
            return Err(Status::invalid_argument(
                "a worker's first message is a hello",
            ));
        };
        let profile = profile(&hello);
        if hello.release != RELEASE {
            let release = plain(&hello.release);
            warn!(worker = profile.name, release, "refused: another release");
            return Err(Status::failed_precondition(format!(
                "the coordinator is redian {RELEASE} and this worker is redian {release}; \
                 run the same release on both"
            )));
        }
        let session = Session {
            worker: hello.id,
            number: self.sessions.fetch_add(1, Ordering::Relaxed),
        };
        let (outbox, outgoing) = unbounded_channel();
        let lease_milliseconds = self.lease.as_millis().try_into().unwrap_or(u32::MAX);
        let welcome = to_worker::Message::Welcome(Welcome { lease_milliseconds });
        outbox.send(response(welcome)).ok();
        // The runner alone keeps the stream open, and hangs up by dropping the outbox.
        let weak = outbox.downgrade();
        if !self.runner.send(Command::Attach(session, profile, outbox)) {
            return Err(Status::unavailable("it is stopping"));
        }
        let (runner, lease) = (self.runner.clone(), self.lease);
        tokio::spawn(async move {
            if let Err(status) = listen(incoming, session, &runner, &weak, lease).await
                && let Some(outbox) = weak.upgrade()
            {
                outbox.send(Err(status)).ok();
            }
            runner.send(Command::Event(session, Event::Disconnected(session.worker)));
        });
        Ok(Response::new(UnboundedReceiverStream::new(outgoing)))
    }
}

async fn listen(
    mut incoming: Streaming<FromWorker>,
    session: Session,
    runner: &Handle,
    outbox: &WeakUnboundedSender<ResponseChunk>,
    lease: Duration,
) -> Result<(), Status> {
    let mut beat = interval(lease / HEARTBEATS);
    beat.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut joiner = Joiner::default();
    loop {
        let message = tokio::select! {
            message = incoming.message() => message?,
            _ = beat.tick() => {
                let heartbeat = response(to_worker::Message::Heartbeat(Heartbeat {}));
                match outbox.upgrade().map(|outbox| outbox.send(heartbeat)) {
                    Some(Ok(())) => continue,
                    _ => return Ok(()),
                }
            }
        };
        let heard = Command::Event(session, Event::Heard(session.worker));
        runner.send(match message.map(|message| message.message) {
            None => return Ok(()),
            Some(Some(from_worker::Message::Result(chunk))) => {
                let whole = joiner.push(chunk)?;
                whole.map_or(heard, |bytes| Command::Reply(session, bytes))
            }
            Some(Some(from_worker::Message::Leaving(_))) => {
                Command::Event(session, Event::Leaving(session.worker))
            }
            Some(_) => heard,
        });
    }
}

fn response(message: to_worker::Message) -> ResponseChunk {
    let message = Some(message);
    Ok(ToWorker { message })
}

fn profile(hello: &Hello) -> Profile {
    Profile {
        name: plain(&hello.name),
        threads: hello.threads.max(1) as usize,
        memory: hello.memory_bytes,
        part: hello.part,
    }
}

/// Makes a worker's text safe for a log line and for a metric's label.
fn plain(text: &str) -> String {
    let fit = |c: char| c.is_alphanumeric() || "-_.:@+".contains(c);
    let plain = text.chars().map(|c| if fit(c) { c } else { '_' });
    plain.take(100).collect()
}
