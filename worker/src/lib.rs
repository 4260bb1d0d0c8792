//! Holds shards of a corpus, and runs the coordinator's tasks on them.

mod description;
mod link;
mod pinned;
mod state;
mod themes;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use bytes::Bytes;
use rayon::ThreadPool;
use redian_lda::InstructionSet;
use redian_proto::{Outcome, Reply, Task, TaskId, Work};
use redian_text::Segmented;
use tracing::{debug, info, warn};

pub use link::Link;
pub use pinned::Pinned;
use state::JobState;

pub struct Worker {
    pool: Arc<ThreadPool>,
    instructions: InstructionSet,
    state: Option<JobState>,
    pinned: Option<Pinned>,
    keeps_segmented: bool,
    last_task: TaskId,
    last_answer: Option<Bytes>,
}

impl Worker {
    pub fn new(pool: Arc<ThreadPool>, instructions: InstructionSet) -> Self {
        Self {
            pool,
            instructions,
            state: None,
            pinned: None,
            keeps_segmented: false,
            last_task: TaskId::default(),
            last_answer: None,
        }
    }

    /// A worker that loads its shards from its own disk.
    pub fn with_pinned(self, pinned: Pinned) -> Self {
        let pinned = Some(pinned);
        Self { pinned, ..self }
    }

    /// Makes it keep the texts' spellings, which word ids do not tell, for a job that begins later.
    pub fn keep_segmented(&mut self) {
        self.keeps_segmented = true;
    }

    /// What was kept of the present job's texts, in their order.
    pub fn take_segmented(&mut self) -> Vec<Segmented> {
        let kept = self.state.as_mut().and_then(|state| state.kept.take());
        kept.unwrap_or_default().into_values().flatten().collect()
    }

    /// Runs a task on the pool. Calling it from one of the pool's threads saves a change of thread.
    pub fn run(&mut self, mut task: Task) -> Reply {
        let id = task.id;
        let forget = matches!(task.work, Work::Forget);
        if forget || !self.is_on(id) {
            self.state = None;
        }
        self.last_task = id;
        let state = self
            .state
            .get_or_insert_with(|| JobState::new(self.instructions, self.keeps_segmented));
        let outcome = self.pool.install(|| {
            if let (Work::Load, Some(pinned)) = (&task.work, &self.pinned) {
                let texts = task.shards.iter().map(|&first| pinned.records(first));
                task.attachments = texts.collect::<Result<_, _>>()?;
            }
            state.run(task)
        });
        let outcome = outcome.unwrap_or_else(|error| Outcome::Failed(error.to_string()));
        Reply { id, outcome }
    }

    fn is_on(&self, id: TaskId) -> bool {
        (id.epoch, id.job) == (self.last_task.epoch, self.last_task.job)
    }

    /// [`run`](Self::run) for an encoded task, which may come late or twice. The last task gets
    /// the same reply again without being run again, and an older one gets none.
    pub fn answer(&mut self, task: &[u8]) -> redian_model::Result<Option<Bytes>> {
        let pool = self.pool.clone();
        pool.install(|| {
            let task: Task = redian_model::decode(task)?;
            let id = task.id;
            if id.epoch == self.last_task.epoch && id.serial <= self.last_task.serial {
                return Ok(self.last_answer.clone().filter(|_| id == self.last_task));
            }
            let is_new_job = !task.shards.is_empty() && !self.is_on(id);
            let reply = catch_unwind(AssertUnwindSafe(|| self.run(task))).unwrap_or_else(|_| {
                self.state = None;
                let outcome = Outcome::Failed("the worker panicked; its log says where".into());
                Reply { id, outcome }
            });
            let (job, sweep) = (id.job, id.sweep);
            match &reply.outcome {
                Outcome::Failed(cause) => warn!(job, sweep, cause, "a task failed"),
                _ if is_new_job => info!(job, sweep, "working"),
                _ => debug!(job, sweep, "did a task"),
            }
            self.last_answer = Some(redian_model::encode(&reply).into());
            Ok(self.last_answer.clone())
        })
    }
}
