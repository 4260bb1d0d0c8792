//! Records up to a coordinator, and a RUN back.

use std::fs::File;
use std::io::Write;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::time::Instant;

use prost::Message;
use redian_model::StagedRun;
use redian_model::layout::MODEL_FILES;
use redian_proto::chunks::CHUNK_BYTES;
use redian_proto::v1::{self, Job, Records, ResultRequest, Submission, SubmitRequest};
use redian_proto::v1::{fetch_response, submit_request};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Response, Status};

use super::client::{Client, hung_up};
use crate::input::{Part, for_each_part};
use crate::{Error, Event, Options, Outcome, Result, RunFacts, Stage, job, publish};

/// The inputs that `run.json` names, if naming all would pass the limit on a job's note.
const NOTED_INPUTS: usize = 100;

/// An upload under way. Dropping it before the end leaves no job.
struct Upload<'a> {
    client: &'a Client,
    parts: mpsc::Sender<SubmitRequest>,
    reply: JoinHandle<Result<Response<Job>, Status>>,
}

impl<'a> Upload<'a> {
    fn begin(client: &'a Client) -> Self {
        let (parts, stream) = mpsc::channel(2);
        let _context = client.runtime.enter();
        let mut jobs = client.jobs();
        let reply = tokio::spawn(async move { jobs.submit(ReceiverStream::new(stream)).await });
        Self {
            client,
            parts,
            reply,
        }
    }

    /// Fails as soon as the coordinator has refused the job.
    fn send(&mut self, part: submit_request::Part) -> Result<()> {
        self.client.call(async {
            tokio::select! {
                biased;
                reply = &mut self.reply => Err(reply.ok().and_then(Result::err).unwrap_or_else(hung_up)),
                Ok(()) = self.parts.send(SubmitRequest { part: Some(part) }) => Ok(()),
            }
        })
    }

    fn end(mut self, note: Vec<u8>) -> Result<Job> {
        self.send(submit_request::Part::End(v1::End { note: note.into() }))?;
        drop(self.parts);
        let reply = async { self.reply.await.map_err(|_| hung_up())? };
        Ok(self.client.call(reply)?.into_inner())
    }
}

impl Client {
    /// [`mine`](crate::mine) on the cluster. It writes the same RUN.
    pub fn submit(&self, inputs: &[PathBuf], out: &Path, options: &Options) -> Result<Outcome> {
        job::spec(options)?;
        let run = StagedRun::begin(out)?;
        let job = self.upload(inputs, options)?;
        let id = job.id.clone();
        self.control
            .emit(Event::Summary(format!("Submitted job {id}")));
        let done = self.follow(job);
        let outcome = done.and_then(|job| self.download(&job, run));
        if let Err(Error::Cancelled) = outcome {
            self.control.emit(Event::Summary(format!(
                "Job {id} goes on; see `redian jobs watch {id}`, `fetch {id}` and `cancel {id}`"
            )));
        }
        outcome
    }

    /// Queues a job, and returns once it is safe on the coordinator's disk.
    pub fn upload(&self, inputs: &[PathBuf], options: &Options) -> Result<Job> {
        let (spec, pool) = (job::spec(options)?, options.thread_pool()?);
        let (mut facts, started) = (RunFacts::new(inputs, options), Instant::now());
        self.control.emit(Event::Stage(Stage::Upload));
        let mut upload = Upload::begin(self);
        upload.send(submit_request::Part::Settings(spec.into()))?;
        let (mut batch, mut bytes) = (Records::default(), 0);
        let add = |part| {
            bytes += match part {
                Part::Record(record) => push(&mut batch.records, record.into()),
                Part::Dropped(dropped) => push(&mut batch.dropped, dropped.into()),
            };
            if bytes < CHUNK_BYTES {
                return Ok(());
            }
            bytes = 0;
            upload.send(submit_request::Part::Records(take(&mut batch)))
        };
        let reading = options.read_options();
        facts.read = pool.install(|| for_each_part(inputs, &reading, &self.control, add))?;
        upload.send(submit_request::Part::Records(batch))?;
        facts.seconds.read = started.elapsed().as_secs_f64();
        let job = upload.end(note(facts.clone()))?;
        facts.read.duplicates = job.duplicates;
        self.control.emit(Event::Summary(facts.read.to_string()));
        Ok(job)
    }

    /// Writes the RUN of a job that is done.
    pub fn fetch(&self, id: &str, out: &Path) -> Result<Outcome> {
        let run = StagedRun::begin(out)?;
        self.download(&self.job(id)?, run)
    }

    fn download(&self, job: &Job, run: StagedRun) -> Result<Outcome> {
        self.control.emit(Event::Stage(Stage::Download));
        let folder = run.model_dir();
        let submission =
            self.persist(async |answered| self.copy(job, &folder, answered).await)??;
        // Another client's note means nothing here, and the model itself tells its settings.
        let mut facts = serde_json::from_slice(&submission.note).unwrap_or_else(|_| {
            let mut facts = RunFacts::default();
            facts.read.records = job.documents + job.duplicates;
            facts.options.keep_duplicates = submission.settings.is_some_and(|s| s.keep_duplicates);
            facts
        });
        facts.read.duplicates = job.duplicates;
        facts.seconds.text = job.text_seconds;
        facts.seconds.train = job.train_seconds;
        facts.seconds.report = job.documents_seconds;
        let pool = facts.options.thread_pool()?;
        pool.install(|| publish(run, &facts, &self.control))
    }

    /// The outer error is the coordinator's, and the inner one this disk's.
    async fn copy(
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
        let (mut submission, mut last_name) = (Submission::default(), String::new());
        while let Some(response) = stream.message().await? {
            match response.part {
                Some(fetch_response::Part::Submission(first)) => submission = first,
                // No other name may become a path.
                Some(fetch_response::Part::Chunk(chunk)) if MODEL_FILES.contains(&&*chunk.name) => {
                    let (path, is_new) = (folder.join(&chunk.name), chunk.name != last_name);
                    let file = if is_new {
                        File::create(&path)
                    } else {
                        File::options().append(true).open(&path)
                    };
                    if let Err(error) = file.and_then(|mut file| file.write_all(&chunk.data)) {
                        return Ok(Err(Error::io("write", &path)(error)));
                    }
                    last_name = chunk.name;
                }
                _ => {}
            }
        }
        Ok(Ok(submission))
    }
}

/// Returns the bytes that the item adds to a message.
fn push<T: Message>(list: &mut Vec<T>, item: T) -> usize {
    let bytes = item.encoded_len();
    list.push(item);
    bytes
}

/// What only the client knows of a job, for the `run.json` that `jobs fetch` may write elsewhere.
fn note(mut facts: RunFacts) -> Vec<u8> {
    let json = |facts: &RunFacts| serde_json::to_vec(facts).expect("every key is a string");
    if json(&facts).len() > CHUNK_BYTES {
        facts.inputs.truncate(NOTED_INPUTS);
        facts.read = Default::default();
    }
    json(&facts)
}
