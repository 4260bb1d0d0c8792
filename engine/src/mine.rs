//! The main job on one machine: the cluster's scheduler, with one worker and no socket.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::ThreadPool;
use redian_coordinator::scheduler::{
    self, Cadence, Notice, Phase, Policy, Profile, Purpose, Status,
};
use redian_coordinator::{Driver, JobFolder, Output, Spool, Timing};
use redian_lda::TopicModel;
use redian_model::StagedRun;
use redian_proto::{JobSpec, Work};
use redian_text::Pipeline;
use redian_worker::Worker;

use crate::input::{Part, for_each_part};
use crate::{Control, Error, Event, Options, Outcome, Result, RunFacts, Stage};
use crate::{etm, job, memory, publish};

/// Mines the hotspots of `inputs` into the RUN folder `out`.
pub fn mine(
    inputs: &[PathBuf],
    out: &Path,
    options: &Options,
    control: &Control,
) -> Result<Outcome> {
    let spec = job::local_spec(options)?;
    let pool = Arc::new(options.thread_pool()?);
    let training = Training::new(spec, &pool, control)?;
    let run = StagedRun::begin(out)?;
    // One of the pool's own threads does the coordinator's part, so no more than `--threads` are
    // ever busy, and a sweep wakes no thread but those that sample.
    pool.install(|| {
        let mut facts = RunFacts::new(inputs, options);
        let started = Instant::now();
        control.emit(Event::Stage(Stage::Read));
        let mut spool = Spool::create(&run.scratch_dir(), &training.spec)?;
        facts.read = for_each_part(
            inputs,
            &options.read_options(),
            control,
            |part| match part {
                Part::Record(record) => Ok(spool.record(&record)?),
                Part::Dropped(dropped) => Ok(spool.dropped(&dropped)?),
            },
        )?;
        facts.read.duplicates = spool.finish()?.duplicates;
        facts.seconds.read = started.elapsed().as_secs_f64();
        control.emit(Event::Summary(facts.read.to_string()));

        let timing = training.fit(options, &run.scratch_dir(), &run.model_dir(), None)?;
        facts.seconds.text = timing.text.as_secs_f64();
        facts.seconds.train = timing.train.as_secs_f64();
        facts.seconds.report = timing.documents.as_secs_f64();
        publish(run, &facts, control)
    })
}

/// Is shown the model after each sweep.
pub(crate) type SweepObserver<'a> = dyn FnMut(&Pipeline, TopicModel) + 'a;

/// A job that this process does alone.
pub(crate) struct Training {
    pub spec: JobSpec,
    pub policy: Policy,
    pub control: Control,
    worker: Worker,
}

impl Training {
    pub fn new(spec: JobSpec, pool: &Arc<ThreadPool>, control: &Control) -> Result<Self> {
        Ok(Self {
            spec,
            worker: job::worker(pool.clone())?,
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

    /// Writes a model of any kind to the folder `model`, from the records in the folder `job`.
    pub fn fit(
        self,
        options: &Options,
        job: &Path,
        model: &Path,
        observer: Option<&mut SweepObserver>,
    ) -> Result<Timing> {
        match options.is_embedded() {
            true => etm::train(self, options, job, model),
            false => self.run(JobFolder::open(job, vec![model.to_owned()])?, observer),
        }
    }

    /// Drives the scheduler.
    pub fn run(
        self,
        folder: JobFolder,
        mut observer: Option<&mut SweepObserver>,
    ) -> Result<Timing> {
        let Self {
            spec,
            policy,
            ref control,
            mut worker,
        } = self;
        let profile = Profile {
            name: "in this process".into(),
            threads: rayon::current_num_threads(),
            // The policy counts this worker's memory with the coordinator's.
            memory: u64::MAX,
            part: None,
        };
        let mut driver = Driver::new(policy, 0);
        driver.handle(Duration::ZERO, scheduler::Event::Joined(0, profile));
        let mut outputs = VecDeque::from(driver.start(1, spec, folder));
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
                    }
                    let reply = scheduler::Event::Replied(id, Box::new(worker.run(*task)));
                    outputs.extend(driver.handle(Duration::ZERO, reply));
                }
                Output::Notify(Notice::Warning(text)) => control.emit(Event::Warning(text)),
                Output::Notify(Notice::Swept) => {
                    if let Some(observer) = &mut observer
                        && let Some((pipeline, model)) = driver.scheduler.snapshot()
                    {
                        observer(pipeline, model);
                    }
                }
                Output::Notify(_) | Output::Dismiss(_) => {}
                Output::End(result) => return Ok(result?),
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
            Phase::Training(Purpose::Rival) => Stage::Compare,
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
