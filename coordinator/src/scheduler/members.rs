//! The workers, as the scheduler knows them.

use std::collections::BTreeMap;
use std::time::Duration;

use redian_proto::Task;

use super::messages::{Action, Attachment, Profile, WorkerId};
use super::slots::Held;

/// A worker that has failed this often in a job gets no shards while another has failed less.
const FAULTS_TO_EXCLUDE: u32 = 2;

pub struct Member {
    pub profile: Profile,
    pub heard: Duration,
    pub connected: bool,
    pub leaving: bool,
    /// A worker has one task at a time.
    pub pending: Option<Pending>,
    pub in_job: MemberInJob,
}

/// What is known of a worker within one job.
#[derive(Default)]
pub struct MemberInJob {
    /// The round in which it was last sent the broadcasts; 0 if never.
    pub last_broadcast: u64,
    pub faults: u32,
    /// A moving mean over its sweeps.
    pub seconds_per_token: Option<f64>,
    /// Whether the shards have been balanced since this worker joined.
    pub considered: bool,
}

pub struct Pending {
    pub task: Task,
    pub attach: Option<Attachment>,
    pub shards: Vec<usize>,
    pub reaches: Option<Held>,
    pub round_number: u64,
    pub sent: Duration,
}

impl Pending {
    pub fn send(&self, worker: WorkerId) -> Action {
        Action::Send {
            worker,
            task: Box::new(self.task.clone()),
            attach: self.attach,
            shards: self.shards.clone(),
        }
    }
}

impl Member {
    pub fn new(profile: Profile, now: Duration) -> Self {
        Self {
            profile,
            heard: now,
            connected: true,
            leaving: false,
            pending: None,
            in_job: MemberInJob::default(),
        }
    }

    /// A closed connection nearly always means a dead process, so it gets a shorter wait.
    pub fn has_expired(&self, now: Duration, lease: Duration) -> bool {
        let patience = if self.connected { lease } else { lease / 4 };
        now.saturating_sub(self.heard) > patience
    }

    pub fn is_idle(&self) -> bool {
        self.connected && self.pending.is_none()
    }

    /// Records a failure, and returns its cause with the worker's name. Nothing that the worker
    /// holds is trusted any more.
    pub fn record_fault(&mut self, job: u64, sweep: u32, cause: &str) -> String {
        self.in_job.last_broadcast = 0;
        self.in_job.faults += 1;
        let worker = &self.profile.name;
        tracing::warn!(job, sweep, worker, cause, "a task failed");
        format!("worker {worker} failed: {cause}")
    }

    pub fn time_sweep(&mut self, took: Duration, tokens: u64) {
        let now = took.as_secs_f64() / tokens.max(1) as f64;
        let mean = self.in_job.seconds_per_token.get_or_insert(now);
        *mean += (now - *mean) / 8.0;
    }
}

pub type Members = BTreeMap<WorkerId, Member>;

/// The workers that may be given more shards.
pub fn available(members: &Members) -> impl Iterator<Item = (WorkerId, &Member)> {
    let staying = || members.iter().filter(|(_, m)| m.connected && !m.leaving);
    let fewest = staying().map(|(_, m)| m.in_job.faults).min().unwrap_or(0);
    staying()
        .filter(move |(_, m)| m.in_job.faults < FAULTS_TO_EXCLUDE || m.in_job.faults == fewest)
        .map(|(&id, member)| (id, member))
}
