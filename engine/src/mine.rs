//! The main job, on one machine.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use redian_coordinator::JobFolder;
use redian_job::{Control, Event, Options, Result};
use redian_model::{StagedRun, real_path};
use redian_run::{Outcome, Request, claim, publish};
use redian_train::LocalJob;

use crate::preview::spool;

/// Mines the hotspots of `inputs` into the RUN folder `out`. With [`Options::from`], the papers are
/// that RUN's, and `inputs` is empty.
pub fn mine(
    inputs: &[PathBuf],
    out: &Path,
    options: &Options,
    control: &Control,
) -> Result<Outcome> {
    // No other command may change the papers that this one reads and then replaces.
    let replaces_source = options
        .from
        .as_ref()
        .is_some_and(|from| out.exists() && real_path(from).ok() == real_path(out).ok());
    let claim = replaces_source.then(|| claim(out, control)).transpose()?;
    let mut request = Request::new(inputs, Some(out), options, control)?;
    let pool = Arc::new(options.thread_pool()?);
    let embedder = request.embedder(control)?;
    let job = LocalJob::new(request.spec.clone(), &pool, control)?;
    let run = StagedRun::begin(out)?.holding(claim);
    if let Some(file) = run.file_in_use() {
        control.emit(Event::Warning(format!(
            "{} is open in another program; close it before this job ends",
            file.display()
        )));
    }
    // One of the pool's own threads does the coordinator's part, so no more than `--threads` are
    // ever busy, and a sweep wakes no thread but those that sample.
    pool.install(|| {
        let documents = spool(
            &mut request,
            embedder,
            &run.scratch_dir(),
            !options.no_corpus,
            control,
        )?;
        let mut facts = request.facts;
        control.emit(Event::Summary(facts.read.to_string()));
        if !facts.options.report.selection().is_empty() {
            control.emit(Event::Summary(format!(
                "  Selected: {documents}; dropped.csv lists the others"
            )));
        }

        let folder = JobFolder::open(&run.scratch_dir(), vec![run.model_dir()])?;
        let timing = job.fit(&facts.options, folder.with_corpus(run.corpus_dir()))?;
        facts.seconds.text = timing.text.as_secs_f64();
        facts.seconds.train = timing.train.as_secs_f64();
        facts.seconds.report = timing.documents.as_secs_f64();
        publish(run, &facts, control)
    })
}
