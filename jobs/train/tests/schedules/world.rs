//! A cluster in one thread: the real scheduler and real workers, on a made-up network, disk and clock.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use rayon::ThreadPool;
use redian_coordinator::scheduler::*;
use redian_lda::InstructionSet;
use redian_model::{Choice, Stability};
use redian_model::{decode, encode};
use redian_proto::parts::Placement;
use redian_proto::{JobSpec, Reply};
use redian_worker::{Pinned, Worker};

use crate::corpus::{Corpus, Random};

/// Times are in milliseconds.
pub const LEASE: u64 = 1000;
const HEARTBEAT: u64 = LEASE / 5;
const END_OF_TIME: u64 = 1000 * LEASE;

enum Happening {
    Task(WorkerId, Bytes),
    Reply(WorkerId, Bytes),
    Connect(WorkerId),
    Heartbeats,
}

pub type Tamper = fn(&mut Reply) -> bool;

pub struct Process {
    worker: Worker,
    pub part: Option<u32>,
    connected: bool,
    leaving: bool,
    frozen_until: u64,
    pub memory: u64,
    /// The time that it takes over each shard of a task.
    pub slowness: u64,
    /// Changes its replies. If it returns false, the process dies instead.
    pub tamper: Option<Tamper>,
}

#[derive(Default)]
pub struct Disk {
    vocabulary: Option<Vocabulary>,
    course: Option<TrainingPlan>,
    pub checkpoint: Option<(Checkpoint, BTreeMap<usize, Bytes>)>,
    draft: BTreeMap<usize, Bytes>,
    /// By fit: what was fitted, then each document's topics.
    pub models: BTreeMap<u32, Vec<u8>>,
    /// Of the last fit.
    pub result: Option<(usize, Choice, Stability)>,
}

pub struct World<'a> {
    pub random: Random,
    /// The chance, in thousandths, that a message is lost; likewise late, and likewise repeated.
    pub mishaps: u64,
    /// The coordinator dies after carrying out this many more actions.
    pub crash_after: Option<u64>,
    pub processes: BTreeMap<WorkerId, Process>,
    pub disk: Disk,
    pub notices: Vec<Notice>,
    pub ended: Option<Result<(), String>>,
    /// How often each kind of thing has happened.
    pub seen: BTreeMap<&'static str, u64>,
    /// The sweeps of the checkpoints that a coordinator has started from.
    pub resumed_at: Vec<u32>,
    pub scheduler: Scheduler,
    /// Each shard's part, from the coordinator's next start on.
    pub pins: Vec<u32>,
    policy: Policy,
    corpus: &'a Corpus,
    spec: JobSpec,
    pool: Arc<ThreadPool>,
    now: u64,
    serial: u64,
    future: BTreeMap<(u64, u64), Happening>,
}

impl<'a> World<'a> {
    pub fn new(corpus: &'a Corpus, spec: JobSpec, policy: Policy, pool: &Arc<ThreadPool>) -> Self {
        let mut world = Self {
            random: Random(0),
            mishaps: 0,
            crash_after: None,
            processes: BTreeMap::new(),
            disk: Disk::default(),
            notices: Vec::new(),
            ended: None,
            seen: BTreeMap::new(),
            resumed_at: Vec::new(),
            scheduler: Scheduler::new(policy.clone(), 0),
            pins: Vec::new(),
            policy,
            corpus,
            spec,
            pool: pool.clone(),
            now: 0,
            serial: 0,
            future: BTreeMap::new(),
        };
        world.after(0, Happening::Heartbeats);
        world.restart_coordinator();
        world
    }

    /// Starts a worker, whose name is its id.
    pub fn spawn(&mut self) -> (WorkerId, &mut Process) {
        let id = self.serial + 1;
        self.after(0, Happening::Connect(id));
        let process = Process {
            worker: Worker::new(self.pool.clone(), InstructionSet::available()[0]),
            part: None,
            connected: false,
            leaving: false,
            frozen_until: 0,
            memory: u64::MAX,
            slowness: 5,
            tamper: None,
        };
        (id, self.processes.entry(id).or_insert(process))
    }

    /// Starts a worker that has this part's texts, and no others.
    pub fn spawn_with_part(&mut self, part: u32) {
        let mut file = tempfile::tempfile().unwrap();
        let (mut shards, mut first, mut start) = (Vec::new(), 0, 0);
        for ((documents, bytes), &pin) in self.corpus.shards.iter().zip(&self.pins) {
            if pin == part {
                file.write_all(bytes).unwrap();
                let (end, duplicates) = (start + bytes.len() as u64, Vec::new());
                shards.push((start..end, Placement { first, duplicates }));
                start = end;
            }
            first += u64::from(*documents);
        }
        let worker = Worker::new(self.pool.clone(), InstructionSet::available()[0]);
        let (_, process) = self.spawn();
        process.worker = worker.with_pinned(Pinned::new(part, file, shards));
        process.part = Some(part);
    }

    /// The coordinator may see the connection close, or only miss the heartbeats.
    pub fn kill(&mut self, id: WorkerId) {
        self.processes.remove(&id);
        if self.random.below(2) == 0 {
            self.tell(Event::Disconnected(id));
        }
    }

    pub fn freeze(&mut self, id: WorkerId, time: u64) {
        self.processes.get_mut(&id).unwrap().frozen_until = self.now + time;
    }

    pub fn ask_to_leave(&mut self, id: WorkerId) {
        self.processes.get_mut(&id).unwrap().leaving = true;
        self.tell(Event::Leaving(id));
    }

    /// Tasks die with their connections, but a reply to the old coordinator may reach the new.
    pub fn restart_coordinator(&mut self) {
        self.future
            .retain(|_, happening| !matches!(happening, Happening::Task(..)));
        self.serial += 1;
        self.scheduler = Scheduler::new(self.policy.clone(), self.serial);
        self.disk.draft.clear();
        for id in self.processes.keys().copied().collect::<Vec<_>>() {
            self.hang_up(id, HEARTBEAT);
        }
        let saved = self.disk.checkpoint.as_ref();
        self.resumed_at.extend(saved.map(|saved| saved.0.sweep));
        let actions = self.scheduler.start(Order {
            id: 1,
            spec: self.spec.clone(),
            shards: self.corpus.shards.iter().map(|shard| shard.0).collect(),
            pins: self.pins.clone(),
            bare: false,
            vocabulary: self.disk.vocabulary.clone(),
            course: self.disk.course.clone(),
            checkpoint: self.disk.checkpoint.as_ref().map(|saved| saved.0.clone()),
        });
        self.carry_out(actions);
    }

    pub fn run_until(&mut self, mut enough: impl FnMut(&mut Self) -> bool) {
        while self.ended.is_none() && !enough(self) {
            let ((time, _), happening) = self.future.pop_first().unwrap();
            self.now = time;
            assert!(time < END_OF_TIME, "stuck at {:?}", self.scheduler.status());
            self.happen(happening);
        }
    }

    pub fn run_to_sweep(&mut self, sweep: u32) {
        self.run_until(|world| world.scheduler.status().unwrap().sweep >= sweep);
    }

    pub fn finish(&mut self) -> Result<(), String> {
        self.run_until(|_| false);
        self.ended.clone().unwrap()
    }

    fn happen(&mut self, happening: Happening) {
        match happening {
            Happening::Task(id, task) => self.work(id, task),
            Happening::Reply(id, reply) => self.tell(Event::Replied(id, decode(&reply).unwrap())),
            Happening::Connect(id) => {
                if let Some(process) = self.processes.get_mut(&id) {
                    process.connected = true;
                    let profile = Profile {
                        name: id.to_string(),
                        threads: 1 + id as usize % 2,
                        memory: process.memory,
                        part: process.part,
                    };
                    self.tell(Event::Joined(id, profile));
                }
            }
            Happening::Heartbeats => {
                self.after(HEARTBEAT, Happening::Heartbeats);
                let awake = |p: &Process| p.connected && p.frozen_until <= self.now;
                let beating = self.processes.iter().filter(|(_, process)| awake(process));
                for id in beating.map(|(&id, _)| id).collect::<Vec<_>>() {
                    self.tell(Event::Heard(id));
                }
                self.tell(Event::Tick);
            }
        }
    }

    fn work(&mut self, id: WorkerId, task: Bytes) {
        let Some(process) = self.processes.get_mut(&id) else {
            return;
        };
        let Some(mut reply) = process.worker.answer(&task).unwrap() else {
            return self.count("ignored an old task");
        };
        let frozen = process.frozen_until.saturating_sub(self.now);
        if let Some(tamper) = process.tamper {
            let mut decoded = decode(&reply).unwrap();
            if !tamper(&mut decoded) {
                return self.kill(id);
            }
            reply = encode(&decoded).into();
        }
        self.transmit(id, frozen, || Happening::Reply(id, reply.clone()));
    }

    /// A message is lost only with its connection, as on TCP, though nobody need notice at once.
    fn transmit(&mut self, id: WorkerId, delay: u64, message: impl Fn() -> Happening) {
        let long = self.random.below(2 * LEASE);
        if !self
            .processes
            .get(&id)
            .is_some_and(|process| process.connected)
        {
            return;
        }
        match self.random.below(1000).checked_div(self.mishaps) {
            Some(0) => {
                self.count("lost");
                self.hang_up(id, long);
            }
            Some(1) => {
                self.count("late");
                self.after(delay + long, message());
            }
            Some(2) => {
                self.count("repeated");
                self.after(delay, message());
                self.after(delay + (long >> (long % 8)), message());
            }
            _ => self.after(delay, message()),
        }
    }

    fn hang_up(&mut self, id: WorkerId, pause: u64) {
        match self.processes.get_mut(&id) {
            Some(process) if process.leaving => drop(self.processes.remove(&id)),
            Some(process) if process.connected => {
                process.connected = false;
                let frozen = process.frozen_until.saturating_sub(self.now);
                self.after(frozen + pause, Happening::Connect(id));
            }
            _ => {}
        }
    }

    fn tell(&mut self, event: Event) {
        let actions = self
            .scheduler
            .handle(Duration::from_millis(self.now), event);
        self.carry_out(actions);
    }

    fn carry_out(&mut self, actions: Vec<Action>) {
        for action in actions {
            if self.crash_after.take_if(|left| *left == 0).is_some() {
                return self.restart_coordinator();
            }
            self.crash_after = self.crash_after.map(|left| left - 1);
            self.perform(action);
        }
    }

    fn perform(&mut self, action: Action) {
        let disk = &mut self.disk;
        let mut draft = |shard, bytes| assert!(disk.draft.insert(shard, bytes).is_none());
        match action {
            Action::Send {
                worker,
                mut task,
                attach,
                shards,
            } => {
                let attachment = |shard: &usize| match attach? {
                    Attachment::Records if !self.pins.is_empty() => panic!("a text travels"),
                    Attachment::Records => Some(self.corpus.shards[*shard].1.clone()),
                    Attachment::Assignments => Some(disk.checkpoint.as_ref()?.1[shard].clone()),
                };
                let attached: Vec<_> = shards.iter().filter_map(attachment).collect();
                let more = task.attachments.drain(..).skip(attached.len());
                task.attachments = attached.into_iter().chain(more).collect();
                let slowness = self.processes.get(&worker).map_or(0, |p| p.slowness);
                let bytes = Bytes::from(encode(&task));
                let time = slowness * shards.len() as u64;
                self.transmit(worker, time, || Happening::Task(worker, bytes.clone()));
            }
            Action::Dismiss(worker) => self.hang_up(worker, HEARTBEAT),
            Action::SaveVocabulary(vocabulary) => disk.vocabulary = Some(vocabulary),
            Action::SaveCourse(course) => disk.course = Some(course),
            Action::BeginDraft => disk.draft.clear(),
            Action::DraftAssignments(shard, bytes) => draft(shard, bytes),
            Action::DraftTopics(shard, rows) => {
                draft(shard, rows.iter().flat_map(encode).collect())
            }
            Action::CommitCheckpoint(checkpoint) => {
                assert_eq!(disk.draft.len(), self.corpus.shards.len());
                disk.checkpoint = Some((checkpoint, std::mem::take(&mut disk.draft)));
            }
            Action::WriteModel(fit, fitted) => {
                let mut model = encode(&(&fitted.model, fitted.sweeps, &fitted.coherence));
                model.extend(disk.draft.values().flatten());
                disk.models.insert(fit, model);
                let (topics, found) = (fitted.model.topics(), fitted.choice.zip(fitted.stability));
                disk.result = found.map(|(choice, stability)| (topics, choice, stability));
            }
            Action::WriteBare(..) => unreachable!("no order asks for one"),
            Action::Notify(notice) => self.notices.push(notice),
            Action::End(result) => self.ended = Some(result),
        }
    }

    fn after(&mut self, delay: u64, happening: Happening) {
        self.serial += 1;
        self.future
            .insert((self.now + delay, self.serial), happening);
    }

    pub fn count(&mut self, what: &'static str) {
        *self.seen.entry(what).or_default() += 1;
    }
}
