//! Carries out the scheduler's actions on a job's folder.

use std::time::{Duration, Instant};

use redian_proto::{JobSpec, Task};

use crate::files::TRAINING_PLAN;
use crate::scheduler::{Action, Event, Notice, Phase, Policy, Scheduler, WorkerId};
use crate::{Error, JobFolder, Result};

/// What is left for the caller to do.
pub enum Output {
    Send(WorkerId, Box<Task>),
    Dismiss(WorkerId),
    Notify(Notice),
    /// The job is over. If it went well, every fit's model is in its place.
    End(Result<Timing>),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub text: Duration,
    pub train: Duration,
    pub documents: Duration,
}

pub struct Driver {
    pub scheduler: Scheduler,
    folder: Option<JobFolder>,
    timing: Timing,
    timed_until: Instant,
}

impl Driver {
    pub fn new(policy: Policy, epoch: u64) -> Self {
        Self {
            scheduler: Scheduler::new(policy, epoch),
            folder: None,
            timing: Timing::default(),
            timed_until: Instant::now(),
        }
    }

    /// Starts a job, or resumes it from what its folder holds.
    pub fn start(&mut self, id: u64, spec: JobSpec, mut folder: JobFolder) -> Vec<Output> {
        (self.timing, self.timed_until) = (Timing::default(), Instant::now());
        let (order, scope) = (folder.order(id, spec), folder.scope);
        self.folder = Some(folder);
        self.step(|scheduler| scheduler.start_within(order, scope))
    }

    pub fn abandon(&mut self) -> Vec<Output> {
        self.folder = None;
        self.step(Scheduler::abandon)
    }

    pub fn handle(&mut self, now: Duration, event: Event) -> Vec<Output> {
        self.step(|scheduler| scheduler.handle(now, event))
    }

    fn step(&mut self, decide: impl FnOnce(&mut Scheduler) -> Vec<Action>) -> Vec<Output> {
        // The time until now was spent on the last decision's tasks. Deciding prepares the next,
        // and may take long: it finds the clusters that training starts from.
        self.add_time();
        let actions = decide(&mut self.scheduler);
        self.add_time();
        let (mut outputs, mut failure) = (Vec::new(), None);
        for action in actions {
            if let Err(error) = self.perform(action, &mut outputs) {
                failure = Some(error);
                self.folder = None;
            }
        }
        if let Some(error) = failure {
            outputs.retain(|output| !matches!(output, Output::End(_)));
            outputs.push(Output::End(Err(error)));
            outputs.extend(self.abandon());
        }
        outputs
    }

    /// Counts the time since the last call under the present phase.
    fn add_time(&mut self) {
        let elapsed = std::mem::replace(&mut self.timed_until, Instant::now()).elapsed();
        let status = self.scheduler.status().filter(|s| s.waiting_for.is_none());
        match status.map(|s| s.phase) {
            Some(Phase::Text) => self.timing.text += elapsed,
            Some(Phase::Training(_)) => self.timing.train += elapsed,
            Some(Phase::Documents) => self.timing.documents += elapsed,
            None => {}
        }
    }

    fn perform(&mut self, action: Action, outputs: &mut Vec<Output>) -> Result<()> {
        match (action, &mut self.folder) {
            (
                Action::Send {
                    worker,
                    mut task,
                    attach,
                    shards,
                },
                folder,
            ) => {
                // The task goes out even if its job has just failed, since its reply is awaited.
                let attached = folder
                    .as_ref()
                    .zip(attach)
                    .map_or(Ok(()), |(folder, kind)| {
                        let read = shards.iter().map(|&shard| folder.attachment(kind, shard));
                        let mut attachments: Vec<_> = read.collect::<Result<_>>()?;
                        attachments.extend(task.attachments.drain(..).skip(shards.len()));
                        task.attachments = attachments;
                        Ok(())
                    });
                outputs.push(Output::Send(worker, task));
                return attached;
            }
            (Action::Dismiss(worker), _) => outputs.push(Output::Dismiss(worker)),
            (Action::Notify(notice), _) => outputs.push(Output::Notify(notice)),
            (Action::End(result), folder) => {
                *folder = None;
                let result = result.map(|()| self.timing).map_err(Error::Failed);
                outputs.push(Output::End(result));
            }
            (_, None) => {}
            (Action::SaveVocabulary(words), Some(folder)) => folder.save_vocabulary(&words)?,
            (Action::SaveCourse(plan), Some(folder)) => folder.save(TRAINING_PLAN, &plan)?,
            (Action::BeginDraft, Some(folder)) => folder.begin_draft()?,
            (Action::DraftAssignments(shard, bytes), Some(folder)) => folder.put(shard, &bytes)?,
            (Action::DraftTopics(shard, topics), Some(folder)) => {
                folder.put(shard, &redian_model::encode(&topics))?;
            }
            (Action::CommitCheckpoint(saved), Some(folder)) => folder.commit_checkpoint(&saved)?,
            (Action::WriteBare(fit, model), Some(folder)) => folder.write_bare(fit, &model)?,
            (Action::WriteModel(fit, fitted), Some(folder)) => {
                folder.write_model(fit, &fitted, self.scheduler.take_themes())?
            }
        }
        Ok(())
    }
}
