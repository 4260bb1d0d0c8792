//! The one job that runs at a time. It goes on when its page is closed, and any page can follow it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::http::StatusCode;
use redian_engine::{Control, Error, Event, Result};
use serde::Serialize;
use serde_json::Value;

use crate::problem::{Problem, Reply};

const MOST_WARNINGS: usize = 30;

#[derive(Clone, Default, Serialize)]
pub struct Job {
    /// From 1.
    number: u64,
    kind: &'static str,
    /// The id of the RUN that it makes or changes.
    run: Option<String>,
    command: String,
    /// The name of its `Stage`.
    stage: String,
    /// Of that stage, if it is known.
    part: Option<f64>,
    warnings: Vec<String>,
    /// "running", "done", "cancelled" or "failed".
    state: &'static str,
    error: Option<String>,
    result: Value,
    #[serde(skip)]
    control: Control,
}

#[derive(Default)]
pub struct Jobs(Arc<Mutex<Job>>);

fn lock(job: &Mutex<Job>) -> MutexGuard<'_, Job> {
    job.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Job {
    fn follow(&mut self, event: Event) {
        match event {
            Event::Stage(stage) => (self.stage, self.part) = (format!("{stage:?}"), None),
            Event::Waiting(_) => self.stage = "Waiting".into(),
            Event::Progress { done, total } => {
                self.part = total.map(|total| done as f64 / total.max(1) as f64)
            }
            Event::Sweep { done, limit } => {
                self.part = Some(f64::from(done) / f64::from(limit.max(1)))
            }
            Event::Warning(text) if self.warnings.len() < MOST_WARNINGS => self.warnings.push(text),
            _ => {}
        }
    }
}

impl Jobs {
    /// The one that runs, or else the last.
    pub fn latest(&self) -> Option<Job> {
        Some(lock(&self.0).clone()).filter(|job| job.number > 0)
    }

    pub fn is_running(&self) -> bool {
        lock(&self.0).state == "running"
    }

    pub fn cancel(&self) {
        lock(&self.0).control.cancel();
    }

    pub fn busy() -> Problem {
        Problem::new(
            StatusCode::CONFLICT,
            "Another step is still running, perhaps in another tab. Wait for it, or cancel it.",
            "另一项任务仍在进行（可能来自其他标签页）。请等待其完成，或将其取消。",
        )
    }

    pub fn start(
        &self,
        kind: &'static str,
        run: Option<String>,
        command: String,
        work: impl FnOnce(&Control) -> Result<Value> + Send + 'static,
    ) -> Reply<Job> {
        let mut job = lock(&self.0);
        if job.state == "running" {
            return Err(Self::busy());
        }
        let (observed, ended) = (Arc::downgrade(&self.0), self.0.clone());
        let control = Control::new(move |event| {
            observed
                .upgrade()
                .into_iter()
                .for_each(|job| lock(&job).follow(event.clone()))
        });
        *job = Job {
            number: job.number + 1,
            kind,
            run,
            command,
            state: "running",
            control: control.clone(),
            ..Job::default()
        };
        std::thread::spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&control)));
            let outcome = outcome.unwrap_or_else(|_| {
                Err(Error::Failed(
                    "redian met a fault of its own; the run is as it was".into(),
                ))
            });
            let mut job = lock(&ended);
            match outcome {
                Ok(result) => (job.state, job.result) = ("done", result),
                Err(Error::Cancelled) => job.state = "cancelled",
                Err(error) => (job.state, job.error) = ("failed", Some(error.to_string())),
            }
        });
        Ok(job.clone())
    }
}
