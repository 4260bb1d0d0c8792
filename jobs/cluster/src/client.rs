//! A client of a coordinator.

use std::time::Duration;

use redian_job::{Control, Error, Event, Result, Stage};
use redian_proto::net::{self, Connection, Dialer};
use redian_proto::v1::corpora_client::CorporaClient;
use redian_proto::v1::jobs_client::JobsClient;
use redian_proto::v1::{self, Job, JobRequest, ListRequest, State};
use tokio::runtime::Runtime;
use tokio::time::{sleep, timeout};
use tonic::Status;
use tonic::codec::CompressionEncoding;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use crate::{Remote, cancelled, runtime};

const HEALTH_TIMEOUT: Duration = Duration::from_secs(5);
const RETRY_PAUSE: Duration = Duration::from_millis(500);

/// Cancelling the [`Control`] stops a call, never the job on the cluster.
pub struct Client {
    pub(crate) runtime: Runtime,
    pub(crate) control: Control,
    dialer: Dialer,
}

impl Client {
    pub fn new(remote: &Remote, control: &Control) -> Result<Self> {
        Ok(Self {
            dialer: remote.dialer()?,
            runtime: runtime(1)?,
            control: control.clone(),
        })
    }

    /// Succeeds if the coordinator, or a worker's `--health-listen`, says that it is well.
    pub fn health(&self) -> Result<()> {
        let reply = self.call(async {
            let mut health = HealthClient::new(self.dialer.dial());
            let reply = timeout(HEALTH_TIMEOUT, health.check(HealthCheckRequest::default())).await;
            reply.map_err(|_| Status::deadline_exceeded("it does not answer"))?
        })?;
        match reply.get_ref().status() {
            ServingStatus::Serving => Ok(()),
            _ => Err(Error::Failed(format!(
                "{} is not serving",
                self.dialer.url()
            ))),
        }
    }

    /// Oldest first.
    pub fn list(&self) -> Result<Vec<Job>> {
        self.call(async {
            let mut stream = self.jobs().list(ListRequest {}).await?.into_inner();
            let mut jobs = Vec::new();
            while let Some(job) = stream.message().await? {
                jobs.push(job);
            }
            Ok(jobs)
        })
    }

    /// Returns the job, which may have ended otherwise before.
    pub fn cancel(&self, id: &str) -> Result<Job> {
        let reply = self.call(async { self.jobs().cancel(request(id)).await })?;
        Ok(reply.into_inner())
    }

    pub fn delete(&self, id: &str) -> Result<()> {
        self.call(async { self.jobs().delete(request(id)).await.map(drop) })
    }

    /// Reports the job's progress until it ends, through any outage. Fails unless it ends well.
    pub fn watch(&self, id: &str) -> Result<Job> {
        self.follow(self.job(id)?)
    }

    /// The job as it stands.
    pub(crate) fn job(&self, id: &str) -> Result<Job> {
        self.call(async {
            let mut stream = self.jobs().watch(request(id)).await?.into_inner();
            stream.message().await?.ok_or_else(hung_up)
        })
    }

    pub(crate) fn follow(&self, mut job: Job) -> Result<Job> {
        let id = job.id.clone();
        show(&self.control, &Job::default(), &job);
        self.persist(async |answered| {
            let mut stream = self.jobs().watch(request(&id)).await?.into_inner();
            *answered = true;
            loop {
                let next = stream.message().await?.ok_or_else(hung_up)?;
                // A coordinator that returns with another state folder counts its ids anew.
                if (next.submitted, next.documents) != (job.submitted, job.documents) {
                    return Err(Status::not_found(format!(
                        "the coordinator came back without job {id}; submit it again"
                    )));
                }
                show(&self.control, &job, &next);
                job = next;
                if job.has_ended() {
                    return Ok(());
                }
            }
        })?;
        match job.state() {
            State::Done => Ok(job),
            State::Failed => Err(Error::Failed(format!("job {id} failed: {}", job.error))),
            state => Err(Error::Failed(format!("job {id} was {}", state.word()))),
        }
    }

    /// A new connection, since the last may be to a coordinator that is gone.
    pub(crate) fn jobs(&self) -> JobsClient<Connection> {
        JobsClient::new(self.dialer.dial()).max_decoding_message_size(2 * net::MAX_MESSAGE_BYTES)
    }

    /// [`Self::jobs`], compressing what it sends. Within one machine that would only cost time.
    pub(crate) fn jobs_for_upload(&self) -> JobsClient<Connection> {
        match self.dialer.is_local() {
            true => self.jobs(),
            false => self.jobs().send_compressed(CompressionEncoding::Zstd),
        }
    }

    pub(crate) fn corpora(&self) -> CorporaClient<Connection> {
        CorporaClient::new(self.dialer.dial())
    }

    pub(crate) fn call<T>(&self, call: impl Future<Output = Result<T, Status>>) -> Result<T> {
        self.runtime.block_on(async {
            tokio::select! {
                result = call => result.map_err(|status| Error::Failed(self.dialer.explain(&status))),
                () = cancelled(&self.control) => Err(Error::Cancelled),
            }
        })
    }

    /// Repeats a call for as long as it is the connection that fails. The call sets its argument
    /// when the coordinator has answered, so that each outage is reported once.
    pub(crate) fn persist<T>(
        &self,
        mut call: impl AsyncFnMut(&mut bool) -> Result<T, Status>,
    ) -> Result<T> {
        self.call(async {
            let mut answered = true;
            loop {
                match call(&mut answered).await {
                    Err(status) if net::is_transient(&status) => {}
                    result => return result,
                }
                if std::mem::take(&mut answered) {
                    let url = self.dialer.url();
                    let text = format!("Lost the coordinator at {url}; waiting for it to return");
                    self.control.emit(Event::Waiting(text));
                }
                sleep(RETRY_PAUSE).await;
            }
        })
    }
}

/// Reports what has changed in the job as events.
pub(crate) fn show(control: &Control, before: &Job, now: &Job) {
    let emit = |event| control.emit(event);
    for warning in now.warnings.iter().filter(|w| !before.warnings.contains(w)) {
        emit(Event::Warning(warning.clone()));
    }
    if !now.waiting_for.is_empty() && now.waiting_for != before.waiting_for {
        let (id, what) = (&now.id, &now.waiting_for);
        emit(Event::Waiting(format!("Job {id} is waiting for {what}")));
    }
    let (old, Some(new)) = (before.progress.unwrap_or_default(), now.progress) else {
        return;
    };
    if new.stage != old.stage {
        emit(Event::Stage(match new.stage() {
            v1::Stage::Unspecified | v1::Stage::Text => Stage::Text,
            v1::Stage::Choosing => Stage::Choose,
            v1::Stage::Training => Stage::Train,
            v1::Stage::Comparing => Stage::Compare,
            v1::Stage::Documents => Stage::Infer,
        }));
    }
    if new.topics > 0 && (new.step, new.topics) != (old.step, old.topics) {
        let topics = new.topics as usize;
        emit(Event::Model { topics });
    }
    if new.attempt > old.attempt && before.progress.is_some() {
        let sweep = new.checkpoint;
        let text = format!("a worker was lost; going back to sweep {sweep}, with the same result");
        emit(Event::Warning(text));
    }
    match new.stage() {
        _ if new.sweep > 0 && new.sweep_limit > 0 => {
            let (done, limit) = (new.sweep, new.sweep_limit);
            emit(Event::Sweep { done, limit });
        }
        v1::Stage::Documents => {
            let (done, total) = (new.shards_done.into(), Some(new.shards.into()));
            emit(Event::Progress { done, total });
        }
        _ => {}
    }
}

fn request(id: &str) -> JobRequest {
    JobRequest { id: id.into() }
}

pub(crate) fn hung_up() -> Status {
    Status::unavailable("it hung up")
}
