//! A running job: its rounds, who owns its shards, and when to checkpoint and to rebalance.

use std::collections::BTreeSet;
use std::time::Duration;

use tracing::{debug, info, warn};

use super::balance::{self, Load};
use super::job::{Halt, Job};
use super::members::{Member, Members, available};
use super::memory;
use super::messages::{Action, Cadence, Notice, Order, Policy, Scope, Status, WorkerId};
use super::slots::{Held, Slots};

/// A checkpoint costs about as much as a sweep, so timed ones are at least this far apart.
const CHECKPOINT_GAP: (Duration, u32) = (Duration::from_secs(30), 10);
/// Shards are rebalanced if that shortens a sweep to this fraction of its time.
const WORTH_MOVING: f64 = 0.88;
/// Rebalancing waits until the imbalance has cost about this many seconds, which is what moving
/// costs, over at least this many sweeps.
const WAIT_TO_MOVE: (f64, u32) = (1.0, 8);
/// Before a fit's first sweep a smaller gain is enough, because moving needs no checkpoint then.
const WORTH_MOVING_AT_START: f64 = 0.98;

pub struct Run {
    pub job: Job,
    pub slots: Slots,
    /// The furthest fit, step and sweep so far.
    frontier: (u32, u32, u32),
    saved_at: Duration,
    sweeps_since_move: u32,
}

impl Run {
    pub fn new(order: Order, scope: Scope, now: Duration, actions: &mut Vec<Action>) -> Self {
        Self {
            slots: Slots::new(&order.shards, &order.pins),
            job: Job::new(order, scope, actions),
            frontier: (0, 0, 0),
            saved_at: now,
            sweeps_since_move: 0,
        }
    }

    pub fn status(&self, members: &Members) -> Status {
        let (job, slots) = (&self.job, &self.slots);
        let owners: BTreeSet<_> = slots.0.iter().filter_map(|slot| slot.owner).collect();
        let none = members.values().all(|member| !member.connected);
        let no_worker = none.then(|| "a worker; start one with `redian worker`".into());
        Status {
            phase: job.phase(),
            fit: job.plan.fit,
            step: job.plan.step,
            topics: job.topics(),
            sweep: job.sweep,
            sweep_limit: job.sweep_limit,
            checkpoint: job.checkpoint_sweep(),
            attempt: job.attempt,
            shards: (slots.0.iter().filter(|s| s.done).count(), slots.0.len()),
            workers: owners.len(),
            waiting_for: no_worker.or_else(|| self.memory_shortage(members)),
        }
    }

    pub fn memory_shortage(&self, members: &Members) -> Option<String> {
        // Where shards are pinned, no further worker can come to help.
        if !self.job.is_counting() || self.slots.are_pinned() {
            return None;
        }
        let profiles = members.values().map(|member| &member.profile);
        memory::shortage(&self.job.size, self.job.topics(), profiles)
    }

    /// Whether the fit could not go on from where it is without this worker.
    pub fn depends_on(&self, worker: WorkerId) -> bool {
        let unsaved = self.job.has_unsaved_sweeps();
        let mut owned = self.slots.owned_by(worker);
        owned.any(|slot| unsaved || (slot.done && self.job.is_sweeping()))
    }

    pub fn release(&mut self, worker: WorkerId, actions: &mut Vec<Action>) {
        if self.depends_on(worker) {
            self.roll_back(actions);
        }
        self.slots.release(worker);
    }

    /// Counts a failure against these shards. An error fails the job.
    pub fn count_failure(
        &mut self,
        shards: &[usize],
        cause: &str,
        policy: &Policy,
    ) -> Result<(), String> {
        let mut most = 0;
        for &shard in shards {
            self.slots.0[shard].failures += 1;
            most = most.max(self.slots.0[shard].failures);
        }
        match most {
            _ if most < policy.tries => Ok(()),
            1 => Err(cause.to_owned()),
            _ => Err(format!(
                "a task failed {most} times; the last time, {cause}"
            )),
        }
    }

    /// Begins the next round if this one has all its results. An error fails the job.
    pub fn advance(
        &mut self,
        now: Duration,
        members: &mut Members,
        policy: &Policy,
        stopping: bool,
        actions: &mut Vec<Action>,
    ) -> Result<(), String> {
        if !self.slots.0.iter().all(|slot| slot.done) {
            return Ok(());
        }
        let swept = self.job.is_sweeping();
        let saved = !swept && self.job.has_unsaved_sweeps();
        match self.job.advance(policy, actions) {
            Ok(()) => {}
            Err(Halt::Refused(reason)) => return Err(reason),
            Err(Halt::Inconsistent(mut cause, at_fault)) => {
                let shard = at_fault.unwrap_or(0);
                if let Some(worker) = at_fault.and_then(|shard| self.slots.0[shard].owner)
                    && let Some(member) = members.get_mut(&worker)
                {
                    cause = member.record_fault(self.job.id, self.job.sweep, &cause);
                    self.slots.release(worker);
                }
                self.roll_back(actions);
                return self.count_failure(&[shard], &cause, policy);
            }
        }
        let (job, sweep) = (self.job.id, self.job.sweep);
        let (fit, step) = (self.job.plan.fit, self.job.plan.step);
        let starts_fit = self.job.is_counting();
        let most = if starts_fit { Held::Words } else { Held::Chain };
        self.slots.reopen(most);
        if (fit, step, sweep) > self.frontier {
            self.frontier = (fit, step, sweep);
            self.slots.0.iter_mut().for_each(|slot| slot.failures = 0);
        }
        if starts_fit {
            let (topics, tokens) = (self.job.topics(), self.job.size.tokens);
            info!(job, fit, step, topics, sweep, tokens, "training");
            for member in members.values_mut() {
                member.in_job.seconds_per_token = None;
            }
        } else if saved {
            info!(job, fit, sweep, "checkpoint");
        } else if swept {
            debug!(job, fit, sweep, "swept");
            self.sweeps_since_move += 1;
        }
        if starts_fit || saved {
            self.saved_at = now;
            self.move_shards(members);
        } else if swept && self.job.is_sweeping() {
            let held_back = |(&id, member): (_, &Member)| member.leaving && self.depends_on(id);
            let urgent = stopping || members.iter().any(held_back);
            if urgent || self.is_checkpoint_due(now, policy) || !self.moves(members).is_empty() {
                self.job.save_first(actions);
            }
        }
        Ok(())
    }

    fn roll_back(&mut self, actions: &mut Vec<Action>) {
        let (job, from) = (self.job.id, self.job.sweep);
        self.job.roll_back();
        self.slots.reopen(Held::Words);
        let (sweep, attempt) = (self.job.sweep, self.job.attempt);
        warn!(job, from, sweep, attempt, "returning to the checkpoint");
        actions.push(Action::Notify(Notice::RolledBack));
    }

    fn is_checkpoint_due(&self, now: Duration, policy: &Policy) -> bool {
        match policy.checkpoints {
            Cadence::Never => false,
            Cadence::Sweeps(every) => self.job.sweep % every == 0,
            Cadence::Timed => {
                now.saturating_sub(self.saved_at) >= CHECKPOINT_GAP.0
                    && self.job.sweep - self.job.checkpoint_sweep() >= CHECKPOINT_GAP.1
            }
        }
    }

    fn move_shards(&mut self, members: &mut Members) {
        for (shard, to) in self.moves(members) {
            let (job, sweep, worker) = (self.job.id, self.job.sweep, &members[&to].profile.name);
            info!(job, sweep, shard, worker, "moving a shard");
            self.slots.0[shard].hand_to(Some(to));
            self.sweeps_since_move = 0;
        }
        for member in members.values_mut() {
            member.in_job.considered = true;
        }
    }

    /// The moves that are worth making now.
    fn moves(&self, members: &Members) -> Vec<(usize, WorkerId)> {
        let available: Vec<_> = available(members).collect();
        if available.len() < 2 || self.slots.are_pinned() {
            return Vec::new();
        }
        // A worker that has not been timed is taken to be as fast, thread for thread, as the rest.
        let threads = |member: &Member| member.profile.threads as f64;
        let per_thread = |(_, m): &(_, &Member)| Some(m.in_job.seconds_per_token? * threads(m));
        let timed: Vec<f64> = available.iter().filter_map(per_thread).collect();
        let usual = match timed.len() {
            0 => 1.0,
            count => timed.iter().sum::<f64>() / count as f64,
        };
        let load = |&(worker, member): &(WorkerId, &Member)| Load {
            worker,
            seconds_per_token: (member.in_job.seconds_per_token).unwrap_or(usual / threads(member)),
            shards: (self.slots.open(Some(worker)))
                .map(|shard| (shard, self.job.tokens(shard)))
                .collect(),
        };
        let plan = balance::plan(available.iter().map(load).collect());
        let is_newcomer = |&(_, to): &(usize, WorkerId)| {
            !members[&to].in_job.considered && self.slots.owned_by(to).next().is_none()
        };
        let sweeps = self.sweeps_since_move;
        let lost_seconds = (plan.before - plan.after) * f64::from(sweeps);
        let overdue = lost_seconds >= WAIT_TO_MOVE.0 && sweeps >= WAIT_TO_MOVE.1;
        let worthwhile = match timed.is_empty() {
            true => plan.after <= WORTH_MOVING_AT_START * plan.before,
            false => overdue && plan.after <= WORTH_MOVING * plan.before,
        };
        if worthwhile || plan.moves.iter().any(is_newcomer) {
            plan.moves
        } else {
            Vec::new()
        }
    }
}
