//! The one training loop, as a state machine: [`Event`]s and the time go in, [`Action`]s come out.
//! It opens no file or socket and reads no clock.
//!
//! A job trains a series of models (`plan`) in a series of rounds (`job`, `round`), each needing
//! one result for every shard. A worker keeps its shards between rounds (`slots`), and is sent
//! whatever it lacks before it works on one. So recovery needs no code of its own: a lost shard is
//! treated as one that nobody holds yet. A *pinned* shard is on one worker's own disk, and only
//! that worker may take it.

mod balance;
mod job;
mod members;
mod memory;
mod messages;
mod plan;
mod round;
mod run;
mod seed_words;
mod slots;
mod themes;

use redian_model::Themes;
use std::mem::take;
use std::time::Duration;

use redian_lda::TopicModel;
use redian_proto::{Outcome, Reply, Start, Task, TaskId, Work};
use redian_text::Pipeline;
use tracing::{debug, info, warn};

use members::{Member, MemberInJob, Members, Pending, available};
pub use messages::*;
pub use plan::{Purpose, TrainingPlan};
use run::Run;

#[deprecated(note = "renamed to `TrainingPlan`")]
pub type Course = TrainingPlan;

/// The most shards whose texts or assignments are in one task.
const MAX_BATCH: usize = 16;

pub struct Scheduler {
    policy: Policy,
    epoch: u64,
    serial: u64,
    now: Duration,
    members: Members,
    run: Option<Run>,
    prepared: Option<Prepared>,
    written_themes: Option<Themes>,
    stopping: bool,
    actions: Vec<Action>,
}

impl Scheduler {
    /// `epoch` must differ from that of any scheduler that the workers have served before.
    pub fn new(policy: Policy, epoch: u64) -> Self {
        Self {
            policy,
            epoch,
            serial: 0,
            now: Duration::ZERO,
            members: Members::new(),
            run: None,
            prepared: None,
            written_themes: None,
            stopping: false,
            actions: Vec::new(),
        }
    }

    /// Starts a job in place of any other. It has at least one shard and one fit.
    /// A fit that names no start has a random one here.
    pub fn start(&mut self, mut order: Order) -> Vec<Action> {
        for fit in &mut order.spec.fits {
            fit.start.get_or_insert(Start::Random);
        }
        self.start_within(order, Scope::default())
    }

    /// [`start`](Self::start), for a job of any scope, whose fits may start from themes by default.
    pub fn start_within(&mut self, order: Order, scope: Scope) -> Vec<Action> {
        for member in self.members.values_mut() {
            member.in_job = MemberInJob::default();
        }
        self.run = Some(Run::new(order, scope, self.now, &mut self.actions));
        self.dispatch()
    }

    /// Drops the job, without an [`Action::End`].
    pub fn abandon(&mut self) -> Vec<Action> {
        self.run = None;
        self.dispatch()
    }

    /// Asks for a checkpoint at the next chance, and for no work after it.
    pub fn wind_down(&mut self) {
        self.stopping = true;
    }

    /// Whether stopping now would lose no sweep.
    pub fn is_at_rest(&self) -> bool {
        let busy = |run: &Run| run.job.has_unsaved_sweeps() || run.job.phase() == Phase::Documents;
        !self.run.as_ref().is_some_and(busy)
    }

    /// The result of a job that only prepares, once it has ended.
    pub fn take_prepared(&mut self) -> Option<Prepared> {
        self.prepared.take()
    }

    /// Those of the model in the last [`Action::WriteModel`], if it was started from themes.
    pub fn take_themes(&mut self) -> Option<Themes> {
        self.written_themes.take()
    }

    pub fn status(&self) -> Option<Status> {
        self.run.as_ref().map(|run| run.status(&self.members))
    }

    /// A copy of the model as the last sweep left it, and its words.
    pub fn snapshot(&self) -> Option<(&Pipeline, TopicModel)> {
        self.run.as_ref()?.job.snapshot()
    }

    /// `now` is the time at which the event happened, from any fixed start.
    pub fn handle(&mut self, now: Duration, event: Event) -> Vec<Action> {
        self.now = self.now.max(now);
        match event {
            Event::Joined(worker, profile) => self.join(worker, profile),
            Event::Heard(worker) => drop(self.hear(worker)),
            Event::Replied(worker, reply) => self.receive(worker, *reply),
            Event::Garbled(worker, cause) => {
                if let Some(pending) = self.hear(worker).and_then(|member| member.pending.take()) {
                    self.fail(worker, &pending, &cause);
                }
            }
            Event::Leaving(worker) => {
                if let Some(member) = self.hear(worker) {
                    member.leaving = true;
                }
            }
            Event::Disconnected(worker) => {
                if let Some(member) = self.members.get_mut(&worker) {
                    (member.connected, member.heard) = (false, self.now);
                }
            }
            Event::Tick => {
                let (now, lease) = (self.now, self.policy.lease);
                for worker in self.workers(|member| member.has_expired(now, lease)) {
                    self.lose(worker);
                }
            }
        }
        self.dispatch()
    }

    fn workers(&self, such_that: impl Fn(&Member) -> bool) -> Vec<WorkerId> {
        let chosen = self.members.iter().filter(|(_, member)| such_that(member));
        chosen.map(|(&worker, _)| worker).collect()
    }

    fn join(&mut self, worker: WorkerId, profile: Profile) {
        if let Some(member) = self.members.get_mut(&worker) {
            info!(worker = profile.name, "reconnected");
            (member.connected, member.heard) = (true, self.now);
            let resent = member.pending.as_ref().map(|pending| pending.send(worker));
            self.actions.extend(resent);
        } else {
            info!(worker = profile.name, threads = profile.threads, "joined");
            self.members.insert(worker, Member::new(profile, self.now));
        }
    }

    fn hear(&mut self, worker: WorkerId) -> Option<&mut Member> {
        let Some(member) = self.members.get_mut(&worker) else {
            self.actions.push(Action::Dismiss(worker));
            return None;
        };
        member.heard = self.now;
        Some(member)
    }

    fn receive(&mut self, worker: WorkerId, Reply { id, outcome }: Reply) {
        let awaited = |member: &mut Member| member.pending.take_if(|pending| pending.task.id == id);
        let Some(pending) = self.hear(worker).and_then(awaited) else {
            debug!(job = id.job, sweep = id.sweep, "dropped a late result");
            return;
        };
        let accepted = match outcome {
            Outcome::Failed(cause) => Err(cause),
            _ if !self.is_current(&pending) => return,
            outcome => self.accept(worker, &pending, outcome),
        };
        if let Err(cause) = accepted {
            return self.fail(worker, &pending, &cause);
        }
        // The plan in it is as large as the table, and merging may want to reuse its memory.
        drop(pending);
        let Some(run) = &mut self.run else { return };
        let (members, actions) = (&mut self.members, &mut self.actions);
        let result = run.advance(self.now, members, &self.policy, self.stopping, actions);
        self.written_themes = run.job.written_themes.take();
        if result.is_err() || run.job.is_over() {
            self.end(result);
        }
    }

    fn is_current(&self, pending: &Pending) -> bool {
        let asked = (pending.task.id.job, pending.round_number);
        (self.run.as_ref()).is_some_and(|run| asked == (run.job.id, run.job.round_number))
    }

    fn accept(&mut self, worker: WorkerId, task: &Pending, outcome: Outcome) -> Result<(), String> {
        let (Some(run), Some(member)) = (&mut self.run, self.members.get_mut(&worker)) else {
            return Ok(());
        };
        if task.reaches.is_none() {
            run.job.absorb(&task.shards, outcome, &mut self.actions)?;
        }
        for &shard in &task.shards {
            let slot = &mut run.slots.0[shard];
            slot.held = task.reaches.unwrap_or(slot.held);
            slot.done = task.reaches.is_none();
        }
        if let Work::Sweep(_) = task.task.work {
            let tokens = task.shards.iter().map(|&shard| run.job.tokens(shard)).sum();
            member.time_sweep(self.now - task.sent, tokens);
            let worker = member.profile.name.clone();
            let notice = Notice::Sampled { worker, tokens };
            self.actions.push(Action::Notify(notice));
        }
        Ok(())
    }

    fn fail(&mut self, worker: WorkerId, pending: &Pending, cause: &str) {
        let Some(member) = self.members.get_mut(&worker) else {
            return;
        };
        let cause = member.record_fault(pending.task.id.job, pending.task.id.sweep, cause);
        self.release(worker, Some((pending, cause)));
    }

    fn lose(&mut self, worker: WorkerId) {
        let Some(member) = self.members.remove(&worker) else {
            return;
        };
        let name = member.profile.name;
        let (job, sweep) = self.run.as_ref().map(|r| (r.job.id, r.job.sweep)).unzip();
        warn!(job, sweep, worker = name, "lost: its lease ran out");
        self.actions.push(Action::Dismiss(worker));
        // The task may have killed the worker, so the loss counts against its shards, unless the
        // worker was silent before it was sent.
        let suspect = member.pending.filter(|task| task.sent <= member.heard);
        let cause = format!("worker {name} died or fell silent during it; it may need more memory");
        self.release(worker, suspect.as_ref().map(|task| (task, cause)));
    }

    fn release(&mut self, worker: WorkerId, failed: Option<(&Pending, String)>) {
        let failed = failed.filter(|(pending, _)| self.is_current(pending));
        let Some(run) = &mut self.run else { return };
        run.release(worker, &mut self.actions);
        if let Some((pending, cause)) = failed
            && let Err(error) = run.count_failure(&pending.shards, &cause, &self.policy)
        {
            self.end(Err(error));
        }
    }

    fn end(&mut self, result: Result<(), String>) {
        self.prepared = self.run.take().and_then(|run| run.job.prepared);
        self.actions.push(Action::End(result));
    }

    /// Gives every idle worker its next task.
    fn dispatch(&mut self) -> Vec<Action> {
        for worker in self.workers(|member| member.leaving && member.pending.is_none()) {
            if !self.run.as_ref().is_some_and(|run| run.depends_on(worker)) {
                info!(worker = self.members[&worker].profile.name, "left");
                self.members.remove(&worker);
                self.release(worker, None);
                self.actions.push(Action::Dismiss(worker));
            }
        }
        let short = |run: &Run| run.memory_shortage(&self.members).is_some();
        if !(self.stopping && self.is_at_rest() || self.run.as_ref().is_some_and(short)) {
            let awaited = self.run.as_ref().map(|run| run.slots.awaited());
            let mut idle = self.workers(Member::is_idle);
            if let Some(awaited) = awaited.filter(|awaited| !awaited.contains(&None)) {
                idle.retain(|&worker| awaited.contains(&Some(worker)));
            }
            for worker in idle {
                let pending = self.next_task(worker);
                (self.actions).extend(pending.as_ref().map(|pending| pending.send(worker)));
                self.members
                    .entry(worker)
                    .and_modify(|m| m.pending = pending);
            }
        }
        take(&mut self.actions)
    }

    fn next_task(&mut self, worker: WorkerId) -> Option<Pending> {
        self.serial += 1;
        let mut pending = Pending {
            task: Task {
                id: TaskId {
                    epoch: self.epoch,
                    serial: self.serial,
                    ..TaskId::default()
                },
                owned: Vec::new(),
                briefings: Vec::new(),
                work: Work::Forget,
                shards: Vec::new(),
                attachments: Vec::new(),
            },
            attach: None,
            shards: Vec::new(),
            reaches: None,
            round_number: 0,
            sent: self.now,
        };
        let Some(Run { job, slots, .. }) = &mut self.run else {
            let last_broadcast = take(&mut self.members.get_mut(&worker)?.in_job.last_broadcast);
            return (last_broadcast > 0).then_some(pending);
        };
        let batch = self.members[&worker].profile.threads.clamp(1, MAX_BATCH);
        let part = self.members[&worker].profile.part;
        let claim = match slots.open(None).count() {
            0 => 0,
            unowned if part.is_some() => unowned,
            unowned if available(&self.members).any(|(other, _)| other == worker) => {
                let idle = available(&self.members).filter(|(_, member)| member.is_idle());
                unowned.div_ceil(idle.count()).min(batch)
            }
            _ => 0,
        };
        let step = slots.next_step(worker, job.work(), batch, claim, part)?;
        let last_broadcast = &mut self.members.get_mut(&worker)?.in_job.last_broadcast;
        pending.attach = match step.work {
            Work::Load if !slots.are_pinned() => Some(Attachment::Records),
            Work::Start if job.checkpoint_sweep() > 0 => Some(Attachment::Assignments),
            _ => None,
        };
        let task = &mut pending.task;
        (task.id.job, task.id.fit) = (job.id, job.plan.fit);
        (task.id.sweep, task.id.attempt) = (job.sweep, job.attempt);
        task.owned = slots.owned_by(worker).map(|slot| slot.first).collect();
        task.briefings = job.broadcasts_since(std::mem::replace(last_broadcast, job.round_number));
        if let (Work::Start, Some(themes)) = (&step.work, job.theme_start()) {
            task.attachments
                .resize(step.shards.len(), Default::default());
            task.attachments.push(themes);
        }
        task.work = step.work;
        task.shards = step.shards.iter().map(|&i| slots.0[i].first).collect();
        (pending.shards, pending.reaches) = (step.shards, step.reaches);
        pending.round_number = job.round_number;
        Some(pending)
    }
}
