//! A finished job's model and papers, fetched into a RUN.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use redian_corpus::Corpus;
use redian_job::{Error, Event, Result, Stage};
use redian_model::StagedRun;
use redian_model::layout::{MODEL_FILES, corpus};
use redian_proto::v1::{FileChunk, Job, JobRequest, ResultRequest, Submission, fetch_response};
use redian_run::{Outcome, RunFacts, publish};
use tonic::{Code, Status};

use crate::client::Client;

impl Client {
    /// Writes the RUN of a job that is done.
    pub fn fetch(&self, id: &str, out: &Path) -> Result<Outcome> {
        let run = StagedRun::begin(out)?;
        self.download(&self.job(id)?, run)
    }

    pub(crate) fn download(&self, job: &Job, run: StagedRun) -> Result<Outcome> {
        self.control.emit(Event::Stage(Stage::Download));
        let folder = run.model_dir();
        let submission =
            self.persist(async |answered| self.copy_model(job, &folder, answered).await)??;
        if !submission.settings.as_ref().is_some_and(|it| it.no_corpus) {
            self.fetch_corpus(job, &run)?;
        }
        // Another client's note means nothing here, and the model itself tells its settings.
        let mut facts = serde_json::from_slice(&submission.note).unwrap_or_else(|_| {
            let mut facts = RunFacts::default();
            facts.read.records = job.documents + job.duplicates + job.notices;
            let settings = submission.settings.unwrap_or_default();
            facts.options.keep_duplicates = settings.keep_duplicates;
            facts.options.keep_notices = settings.keep_notices;
            facts
        });
        facts.read.duplicates = job.duplicates;
        facts.read.notices = job.notices;
        facts.seconds.text = job.text_seconds;
        facts.seconds.train = job.train_seconds;
        facts.seconds.report = job.documents_seconds;
        let pool = facts.options.thread_pool()?;
        pool.install(|| publish(run, &facts, &self.control))
    }

    /// The outer error is the coordinator's, and the inner one this disk's.
    async fn copy_model(
        &self,
        job: &Job,
        folder: &Path,
        answered: &mut bool,
    ) -> Result<Result<Submission>, Status> {
        let (id, fit) = (job.id.clone(), 0);
        let mut stream = self
            .jobs()
            .fetch(ResultRequest { id, fit })
            .await?
            .into_inner();
        *answered = true;
        let (mut submission, mut files) = (Submission::default(), Files::new(folder, &MODEL_FILES));
        while let Some(response) = stream.message().await? {
            match response.part {
                Some(fetch_response::Part::Submission(first)) => submission = first,
                Some(fetch_response::Part::Chunk(chunk)) => {
                    if let Err(error) = files.write(chunk) {
                        return Ok(Err(error));
                    }
                }
                None => {}
            }
        }
        Ok(Ok(submission))
    }

    /// A job of an earlier release has no papers, and they may be damaged. The rest of the RUN does
    /// not need them.
    fn fetch_corpus(&self, job: &Job, run: &StagedRun) -> Result<()> {
        let folder = run.corpus_dir();
        fs::create_dir(&folder).map_err(Error::io("write in", run.out()))?;
        let copied =
            self.persist(
                async |answered| match self.copy_corpus(job, &folder, answered).await {
                    Err(status)
                        if matches!(
                            status.code(),
                            Code::NotFound | Code::Unimplemented | Code::DataLoss
                        ) =>
                    {
                        Ok(None)
                    }
                    copied => copied.map(Some),
                },
            )?;
        let is_whole = || {
            Corpus::open(&run.path())
                .and_then(|it| it.verify(&corpus::files_in(&folder)))
                .is_ok()
        };
        if copied.transpose()?.is_none() || !is_whole() {
            fs::remove_dir_all(&folder).map_err(Error::io("write in", run.out()))?;
            self.control.emit(Event::Warning(format!(
                "the coordinator has no sound copy of the papers of job {}, so the run stores none; \
                 to use `mine --from` on it, submit the files again",
                job.id
            )));
        }
        Ok(())
    }

    async fn copy_corpus(
        &self,
        job: &Job,
        folder: &Path,
        answered: &mut bool,
    ) -> Result<Result<()>, Status> {
        let request = JobRequest { id: job.id.clone() };
        let mut stream = self.corpora().fetch_corpus(request).await?.into_inner();
        *answered = true;
        let mut files = Files::new(folder, &corpus::FILES);
        while let Some(chunk) = stream.message().await? {
            if let Err(error) = files.write(chunk) {
                return Ok(Err(error));
            }
        }
        Ok(Ok(()))
    }
}

/// Joins chunks into the files of one folder.
struct Files<'a> {
    folder: &'a Path,
    /// Only the listed names are written, so that a coordinator cannot choose a path.
    names: &'a [&'a str],
    last_name: String,
}

impl<'a> Files<'a> {
    fn new(folder: &'a Path, names: &'a [&'a str]) -> Self {
        let last_name = String::new();
        Self {
            folder,
            names,
            last_name,
        }
    }

    fn write(&mut self, chunk: FileChunk) -> Result<()> {
        if !self.names.contains(&&*chunk.name) {
            return Ok(());
        }
        let path = self.folder.join(&chunk.name);
        let file = match chunk.name == self.last_name {
            true => File::options().append(true).open(&path),
            false => File::create(&path),
        };
        self.last_name = chunk.name;
        (file.and_then(|mut file| file.write_all(&chunk.data))).map_err(Error::io("write", &path))
    }
}
