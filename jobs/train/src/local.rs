//! A job on one machine: the cluster's scheduler, with one worker and no socket.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rayon::ThreadPool;
use redian_coordinator::scheduler::{
    self, Cadence, Notice, Phase, Policy, Prepared, Profile, Purpose, Status,
};
use redian_coordinator::{BareModel, Driver, JobFolder, Output, Spool, Timing};
use redian_job::{Control, Error, Event, Options, Result, Stage, memory};
use redian_lda::{InstructionSet, TopicModel};
use redian_model::layout;
use redian_proto::{JobSpec, Numbering, Topics, Work};
use redian_worker::Worker;

use crate::etm;

pub fn worker(pool: Arc<ThreadPool>) -> Result<Worker> {
    let instructions = InstructionSet::from_env().map_err(Error::usage)?;
    Ok(Worker::new(pool, instructions))
}

/// Is shown the model after each sweep.
pub type SweepObserver<'a> = dyn FnMut(TopicModel) + 'a;

/// A job that this process does alone.
pub struct LocalJob {
    spec: JobSpec,
    policy: Policy,
    control: Control,
    worker: Worker,
}

impl LocalJob {
    pub fn new(spec: JobSpec, pool: &Arc<ThreadPool>, control: &Control) -> Result<Self> {
        Ok(Self {
            spec,
            worker: worker(pool.clone())?,
            policy: Policy {
                lease: Duration::MAX,
                checkpoints: Cadence::Never,
                tries: 1,
                memory: memory::limit()?,
                local_threads: Some(pool.current_num_threads()),
            },
            control: control.clone(),
        })
    }

    /// Writes a model of any kind, from the records in the folder.
    pub fn fit(mut self, options: &Options, mut folder: JobFolder) -> Result<Timing> {
        memory::check_room_for_text(folder.record_bytes())?;
        if !options.is_embedded() {
            return Ok(self.run(folder, None)?.0);
        }
        // The scheduler learns the vocabulary and chooses K, as it does for every model.
        if etm::needs_spellings(options)? {
            self.worker.keep_segmented();
        }
        // The sweeps that were asked for are ETM's, not those of the trials.
        self.spec.fits[0].sweeps = None;
        (folder.scope.only_prepares, folder.scope.saves_tokens) = (true, true);
        let (mut timing, prepared) = self.run(folder.reopen()?, None)?;
        let prepared = prepared.expect("the job only prepares");
        let spellings = self.worker.take_segmented();
        drop(self.worker);
        etm::train(
            prepared,
            spellings,
            options,
            &folder,
            &mut timing,
            &self.control,
        )?;
        Ok(timing)
    }

    /// Trains on documents that are lists of integers, keeping its working files in `scratch`.
    /// The model's word ids are those of `numbering`.
    pub fn fit_tokens<D: AsRef<[u32]>>(
        mut self,
        documents: impl Iterator<Item = D>,
        numbering: &Numbering,
        scratch: &Path,
        mut observer: Option<&mut SweepObserver>,
    ) -> Result<BareModel> {
        let mut spool = Spool::for_token_ids(scratch, &self.spec, numbering.tokens().len())?;
        for document in documents {
            self.control.check()?;
            spool.token_ids(&numbering.word_ids(document.as_ref()))?;
        }
        spool.finish()?;
        BareModel::ask_for(scratch)?;
        let model = scratch.join(layout::MODEL);
        self.run(
            JobFolder::open(scratch, vec![model.clone()])?,
            observer.as_deref_mut(),
        )?;
        let trained = BareModel::read(&model)?;
        // The job ends with its last sweep, so the scheduler has no snapshot of that one.
        if let Some(observer) = observer {
            observer(trained.model.clone());
        }
        Ok(trained)
    }

    /// Drives the scheduler.
    fn run(
        &mut self,
        folder: JobFolder,
        mut observer: Option<&mut SweepObserver>,
    ) -> Result<(Timing, Option<Prepared>)> {
        let (control, worker) = (&self.control, &mut self.worker);
        let profile = Profile {
            name: "in this process".into(),
            threads: rayon::current_num_threads(),
            // The policy counts this worker's memory with the coordinator's.
            memory: u64::MAX,
            part: None,
        };
        let mut driver = Driver::new(self.policy.clone(), 0);
        driver.handle(Duration::ZERO, scheduler::Event::Joined(0, profile));
        let mut outputs = VecDeque::from(driver.start(1, self.spec.clone(), folder));
        let fit = self.spec.resolve(&self.spec.fits[0]);
        let is_given = matches!(fit.topics, Topics::One(_));
        let clusters_first = fit.chooses_by_themes() || (is_given && fit.starts_from_themes());
        let (mut shown, mut segmented) = (None, 0);
        while let Some(output) = outputs.pop_front() {
            match output {
                Output::Send(id, task) => {
                    control.check()?;
                    if let Some(status) = driver.scheduler.status() {
                        show(&status, &mut shown, control);
                        // Segmenting is most of the text stage, and no shard counts as done by it.
                        if matches!(task.work, Work::Load) {
                            let (done, total) = (segmented, Some(status.shards.1 as u64));
                            control.emit(Event::Progress { done, total });
                            segmented += task.shards.len() as u64;
                        }
                        // The scheduler finds the clusters as soon as the last shard is encoded.
                        let is_last = status.shards.0 + task.shards.len() == status.shards.1;
                        if clusters_first && is_last && matches!(task.work, Work::Encode) {
                            control.emit(Event::Stage(Stage::Cluster));
                        }
                    }
                    let reply = scheduler::Event::Replied(id, Box::new(worker.run(*task)));
                    outputs.extend(driver.handle(Duration::ZERO, reply));
                }
                Output::Notify(Notice::Warning(text)) => control.emit(Event::Warning(text)),
                Output::Notify(Notice::Swept) => {
                    if let Some(observer) = &mut observer
                        && let Some((_, model)) = driver.scheduler.snapshot()
                    {
                        observer(model);
                    }
                }
                Output::Notify(_) | Output::Dismiss(_) => {}
                Output::End(result) => return Ok((result?, driver.scheduler.take_prepared())),
            }
        }
        Err(Error::Failed("the job came to a standstill".into()))
    }
}

fn show(status: &Status, shown: &mut Option<Status>, control: &Control) {
    let before = shown.replace(status.clone());
    if before.as_ref().map(|before| before.phase) != Some(status.phase) {
        control.emit(Event::Stage(match status.phase {
            Phase::Text => Stage::Text,
            Phase::Training(Purpose::Trial) => Stage::Choose,
            Phase::Training(Purpose::Model) => Stage::Train,
            Phase::Training(Purpose::Replicate) => Stage::Compare,
            Phase::Documents => Stage::Infer,
        }));
    }
    let model = |status: &Status| (status.step, status.topics);
    if matches!(status.phase, Phase::Training(_))
        && before.as_ref().map(model) != Some(model(status))
    {
        let topics = status.topics;
        control.emit(Event::Model { topics });
    }
    if status.sweep > before.map_or(0, |before| before.sweep) {
        let (done, limit) = (status.sweep, status.sweep_limit);
        control.emit(Event::Sweep { done, limit });
    }
    if status.phase == Phase::Documents {
        let (done, total) = (status.shards.0 as u64, Some(status.shards.1 as u64));
        control.emit(Event::Progress { done, total });
    }
}
