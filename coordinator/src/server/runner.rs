//! The one thread that runs jobs: it feeds the scheduler, and posts its tasks.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use bytes::Bytes;
use rayon::ThreadPool;
use redian_proto::v1::{self, Progress, Stage, State, ToWorker, to_worker};
use redian_proto::{JobSpec, Task, chunks};
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::oneshot;
use tonic::Status;
use tracing::{info, warn};

use super::metrics::{Metrics, Traffic};
use super::queue::Queue;
use crate::scheduler::{Event, Notice, Phase, Policy, Profile, Purpose, WorkerId};
use crate::{Driver, Error, JobFolder, Output, Result, Timing};

/// The number of times that leases are checked within the length of one lease.
const TICKS: u32 = 20;

pub type Outbox = UnboundedSender<Result<ToWorker, Status>>;

/// One connection of a worker. A new one takes the place of the last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Session {
    pub worker: WorkerId,
    pub number: u64,
}

pub enum Command {
    Attach(Session, Profile, Outbox),
    Event(Session, Event),
    Reply(Session, Bytes),
    Tick,
    /// A job has been added.
    Wake,
    Cancel(u64, oneshot::Sender<()>),
    Stop,
}

/// Commands carry the time at which they were sent. So a worker whose heartbeats queue up behind
/// a long merge does not seem to have been silent.
#[derive(Clone)]
pub struct Handle(mpsc::Sender<(Instant, Command)>);

impl Handle {
    /// Returns whether the runner is still there.
    pub fn send(&self, command: Command) -> bool {
        self.0.send((Instant::now(), command)).is_ok()
    }
}

struct Connection {
    session: Session,
    outbox: Outbox,
    /// The kind of traffic under which the metrics count the awaited reply.
    traffic: Traffic,
}

struct JobRunner {
    driver: Driver,
    policy: Policy,
    epoch: u64,
    queue: Arc<Queue>,
    metrics: Arc<Metrics>,
    connections: BTreeMap<WorkerId, Connection>,
    running: Option<u64>,
    /// The last job that was started again because a file of its progress was damaged.
    redone: Option<u64>,
    stopping: bool,
}

/// The runner takes one of the pool's threads, and merges on all of them.
/// The receiver hears when it has ended.
pub fn spawn(
    pool: ThreadPool,
    policy: Policy,
    epoch: u64,
    queue: &Arc<Queue>,
    metrics: &Arc<Metrics>,
) -> (Handle, oneshot::Receiver<()>) {
    let (sender, commands) = mpsc::channel();
    let (ticker, period) = (Handle(sender.clone()), policy.lease / TICKS);
    tokio::spawn(async move {
        while ticker.send(Command::Tick) {
            tokio::time::sleep(period).await;
        }
    });
    let (queue, metrics) = (queue.clone(), metrics.clone());
    let (finish, finished) = oneshot::channel();
    std::thread::spawn(move || {
        pool.install(move || {
            let mut runner = JobRunner {
                driver: Driver::new(policy.clone(), epoch),
                policy,
                epoch,
                queue,
                metrics,
                connections: BTreeMap::new(),
                running: None,
                redone: None,
                stopping: false,
            };
            runner.run(commands);
        });
        finish.send(()).ok();
    });
    (Handle(sender), finished)
}

impl JobRunner {
    fn run(&mut self, commands: mpsc::Receiver<(Instant, Command)>) {
        let start = Instant::now();
        for (sent, command) in commands {
            let now = sent.saturating_duration_since(start);
            if catch_unwind(AssertUnwindSafe(|| self.handle(now, command))).is_err() {
                // The job is failed, because it would otherwise crash the coordinator at every
                // restart.
                self.epoch = self.epoch.wrapping_add(1);
                self.driver = Driver::new(self.policy.clone(), self.epoch);
                self.connections.clear();
                self.end(Err(Error::failed(
                    "the coordinator panicked; its log says where",
                )));
            }
            if self.stopping && self.driver.scheduler.is_at_rest() {
                return;
            }
        }
    }

    fn handle(&mut self, now: Duration, command: Command) {
        let mut queue_moved = matches!(command, Command::Wake | Command::Tick);
        let outputs = match command {
            Command::Attach(session, profile, outbox) => {
                let line = Connection {
                    session,
                    outbox,
                    traffic: Traffic::Other,
                };
                self.connections.insert(session.worker, line);
                self.driver
                    .handle(now, Event::Joined(session.worker, profile))
            }
            Command::Event(session, _) | Command::Reply(session, _) if !self.is_open(session) => {
                return;
            }
            Command::Event(session, event) => {
                if let Event::Disconnected(_) = event {
                    self.connections.remove(&session.worker);
                }
                self.driver.handle(now, event)
            }
            Command::Reply(Session { worker, .. }, bytes) => {
                self.metrics
                    .received(self.connections[&worker].traffic, bytes.len());
                let event = match redian_model::decode(&bytes) {
                    Ok(reply) => Event::Replied(worker, reply),
                    Err(error) => Event::Garbled(worker, format!("its reply is {error}")),
                };
                drop(bytes);
                self.driver.handle(now, event)
            }
            Command::Tick => self.driver.handle(now, Event::Tick),
            Command::Wake => Vec::new(),
            Command::Cancel(id, done) => {
                let was_running = self.running.take_if(|running| *running == id).is_some();
                let outputs = was_running.then(|| self.driver.abandon());
                self.queue.end(id, State::Cancelled, |_| {});
                done.send(()).ok();
                outputs.unwrap_or_default()
            }
            Command::Stop => {
                self.stopping = true;
                self.driver.scheduler.wind_down();
                Vec::new()
            }
        };
        self.deliver(outputs);
        queue_moved |= self.running.is_none();
        if queue_moved && !self.stopping {
            self.serve_queue();
        }
        self.metrics.workers.set(self.connections.len() as i64);
        self.show_progress();
    }

    fn is_open(&self, session: Session) -> bool {
        let line = self.connections.get(&session.worker);
        line.is_some_and(|line| line.session == session)
    }

    /// Starts the oldest job if none runs, and tells the others whom they wait for.
    fn serve_queue(&mut self) {
        for id in self.queue.ids(State::Queued) {
            if let Some(running) = self.running {
                let wait = |job: &mut v1::Job| job.waiting_for = format!("job {running} to end");
                self.queue.update(id, wait);
                continue;
            }
            info!(job = id, "running");
            self.running = Some(id);
            self.queue.update(id, |job| job.set_state(State::Running));
            match self.start(id) {
                Ok(outputs) => self.deliver(outputs),
                Err(error) => self.end(Err(error)),
            }
        }
    }

    fn start(&mut self, id: u64) -> Result<Vec<Output>> {
        let store = &self.queue.store;
        let spec = JobSpec::from(store.submission(id)?.settings.unwrap_or_default());
        let folder = store.open_job(id, &spec)?;
        Ok(self.driver.start(id, spec, folder))
    }

    fn deliver(&mut self, outputs: Vec<Output>) {
        for output in outputs {
            match (output, self.running) {
                (Output::Send(worker, task), _) => self.post(worker, &task),
                (Output::Dismiss(worker), _) => drop(self.connections.remove(&worker)),
                (Output::Notify(Notice::Warning(text)), Some(id)) => {
                    self.queue.update(id, |job| job.warnings.push(text));
                }
                (Output::Notify(notice), _) => self.metrics.note(notice),
                (Output::End(result), _) => self.end(result),
            }
        }
    }

    /// A task that is lost with its connection is sent again when the worker reconnects.
    fn post(&mut self, worker: WorkerId, task: &Task) {
        let Some(line) = self.connections.get_mut(&worker) else {
            return;
        };
        let bytes = Bytes::from(redian_model::encode(task));
        line.traffic = Traffic::of(&task.work);
        self.metrics.sent(line.traffic, bytes.len());
        for chunk in chunks::split(bytes) {
            let message = Some(to_worker::Message::Task(chunk));
            line.outbox.send(Ok(ToWorker { message })).ok();
        }
    }

    fn end(&mut self, result: Result<Timing>) {
        let Some(id) = self.running.take() else {
            return;
        };
        match result {
            Ok(timing) => self.queue.end(id, State::Done, |job| {
                job.text_seconds = timing.text.as_secs_f64();
                job.train_seconds = timing.train.as_secs_f64();
                job.documents_seconds = timing.documents.as_secs_f64();
            }),
            Err(error)
                if JobFolder::is_lost_progress(&error)
                    && self.redone.replace(id) != Some(id)
                    && self.queue.store.forget_progress(id).is_ok() =>
            {
                warn!(job = id, "{error}; starting again from its records");
                self.queue.update(id, |job| job.set_state(State::Queued));
            }
            Err(error) => self.queue.end(id, State::Failed, |job| {
                job.error = error.into_status().message().to_owned();
            }),
        }
    }

    fn show_progress(&self) {
        let (Some(id), Some(status)) = (self.running, self.driver.scheduler.status()) else {
            return;
        };
        let stage = match status.phase {
            Phase::Text => Stage::Text,
            Phase::Training(Purpose::Trial) => Stage::Choosing,
            Phase::Training(Purpose::Model) => Stage::Training,
            Phase::Training(Purpose::Replicate) => Stage::Comparing,
            Phase::Documents => Stage::Documents,
        };
        self.queue.update(id, |job| {
            job.waiting_for = status.waiting_for.unwrap_or_default();
            job.progress = Some(Progress {
                stage: stage.into(),
                fit: status.fit,
                step: status.step,
                topics: status.topics as u32,
                sweep: status.sweep,
                sweep_limit: status.sweep_limit,
                checkpoint: status.checkpoint,
                attempt: status.attempt,
                workers: status.workers as u32,
                shards_done: status.shards.0 as u32,
                shards: status.shards.1 as u32,
            });
        });
    }
}
