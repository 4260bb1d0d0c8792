//! Every job's state, for anyone to read and follow, over the store that keeps it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use redian_proto::v1::{Job, State, Submission};
use tokio::sync::watch;
use tonic::Status;
use tracing::{error, info, warn};

use super::store::{Store, Upload};
use crate::Result;

type Jobs = BTreeMap<u64, watch::Sender<Job>>;

pub struct Queue {
    pub store: Store,
    jobs: Mutex<Jobs>,
    uploads: Mutex<usize>,
    max_waiting: usize,
}

/// An upload's place in the queue.
pub struct Place<'a>(&'a Queue);

impl Drop for Place<'_> {
    fn drop(&mut self) {
        *lock(&self.0.uploads) -= 1;
    }
}

impl Queue {
    pub fn open(state: &Path, max_waiting: usize) -> Result<Self> {
        let (store, jobs) = Store::open(state)?;
        let queue = Self {
            store,
            jobs: Mutex::default(),
            uploads: Mutex::default(),
            max_waiting,
        };
        for (id, job) in jobs {
            queue.insert(id, job);
        }
        Ok(queue)
    }

    /// Uploads count as waiting jobs, so that a full queue is known before a record is sent.
    pub fn reserve(&self) -> Result<Place<'_>, Status> {
        let mut uploads = lock(&self.uploads);
        if *uploads + self.count(State::Queued) >= self.max_waiting {
            return Err(Status::resource_exhausted(format!(
                "the queue is full, with {} waiting or arriving (--max-waiting-jobs); \
                 submit again later, or cancel a job",
                self.max_waiting
            )));
        }
        *uploads += 1;
        Ok(Place(self))
    }

    pub fn add(&self, upload: Upload, submission: &Submission, job: Job) -> Result<Job> {
        let id = self.store.add(upload, submission, &job)?;
        info!(job = id, documents = job.documents, "queued");
        Ok(self.insert(id, job))
    }

    fn insert(&self, id: u64, mut job: Job) -> Job {
        job.id = id.to_string();
        lock(&self.jobs).insert(id, watch::Sender::new(job.clone()));
        job
    }

    /// Looks up an id as a client gave it.
    pub fn find(&self, id: &str) -> Result<(u64, watch::Receiver<Job>), Status> {
        let follow = |id| Some((id, lock(&self.jobs).get(&id)?.subscribe()));
        id.trim().parse().ok().and_then(follow).ok_or_else(|| {
            Status::not_found(format!(
                "there is no job {:?}; `redian jobs list` shows those that there are",
                id.chars().take(80).collect::<String>()
            ))
        })
    }

    /// [`find`](Self::find), for a job that must have a result.
    pub fn find_done(&self, id: &str) -> Result<u64, Status> {
        let (id, job) = self.find(id)?;
        let job = job.borrow();
        Err(Status::failed_precondition(match job.state() {
            State::Done => return Ok(id),
            State::Failed => format!("job {id} failed: {}", job.error),
            State::Cancelled => format!("job {id} was cancelled, so it has no result"),
            state => format!(
                "job {id} is still {}; wait for it with `redian jobs watch {id}`",
                state.word()
            ),
        }))
    }

    pub fn list(&self) -> Vec<Job> {
        let jobs = lock(&self.jobs);
        jobs.values().map(|job| job.borrow().clone()).collect()
    }

    pub fn count(&self, state: State) -> usize {
        self.ids(state).len()
    }

    /// Oldest first.
    pub fn ids(&self, state: State) -> Vec<u64> {
        let jobs = lock(&self.jobs);
        let such = jobs.iter().filter(|(_, job)| job.borrow().state() == state);
        such.map(|(&id, _)| id).collect()
    }

    /// A change that need not survive a crash.
    pub fn update(&self, id: u64, change: impl FnOnce(&mut Job)) {
        if let Some(job) = lock(&self.jobs).get(&id) {
            job.send_if_modified(|job| {
                let before = job.clone();
                change(job);
                *job != before
            });
        }
    }

    /// Ends a job that has not ended yet. Its watchers hear of it once it is on the disk.
    pub fn end(&self, id: u64, state: State, change: impl FnOnce(&mut Job)) {
        let job = lock(&self.jobs).get(&id).map(|job| job.borrow().clone());
        let Some(mut job) = job.filter(|job| !job.has_ended()) else {
            return;
        };
        job.set_state(state);
        (job.progress, job.waiting_for) = (None, String::new());
        change(&mut job);
        if let Err(cause) = self.store.end(id, &job) {
            error!(job = id, %cause, "cannot record the job's end");
        }
        match state {
            State::Failed => warn!(job = id, cause = job.error, "failed"),
            _ => info!(job = id, "{}", state.word()),
        }
        self.update(id, |shown| *shown = job);
    }

    pub fn delete(&self, id: u64) -> Result<()> {
        self.store.delete(id)?;
        lock(&self.jobs).remove(&id);
        info!(job = id, "deleted");
        Ok(())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
