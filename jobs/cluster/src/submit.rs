//! Uploads a job to a coordinator.

use std::mem::take;
use std::path::{Path, PathBuf};

use prost::Message;
use redian_job::input::Input;
use redian_job::{Error, Event, Options, Result, Stage, check_distributed};
use redian_model::StagedRun;
use redian_proto::chunks::CHUNK_BYTES;
use redian_proto::v1::{self, Job, Records, SubmitRequest, submit_request};
use redian_run::{Outcome, Request, RunFacts};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Response, Status};

use crate::client::{Client, hung_up};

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
        let mut jobs = client.jobs_for_upload();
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
    /// `mine` on the cluster. It writes the same RUN.
    pub fn submit(&self, inputs: &[PathBuf], out: &Path, options: &Options) -> Result<Outcome> {
        let request = self.request(inputs, Some(out), options)?;
        let run = StagedRun::begin(out)?;
        let job = self.send(request)?;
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
        self.send(self.request(inputs, None, options)?)
    }

    fn request(
        &self,
        inputs: &[PathBuf],
        out: Option<&Path>,
        options: &Options,
    ) -> Result<Request> {
        check_distributed(options)?;
        let request = Request::new(inputs, out, options, &self.control)?;
        // A stored run may bring the kind of model.
        check_distributed(request.options())?;
        Ok(request)
    }

    fn send(&self, mut request: Request) -> Result<Job> {
        let pool = request.options().thread_pool()?;
        let mut embedder = request.embedder(&self.control)?;
        self.control.emit(Event::Stage(Stage::Upload));
        let mut upload = Upload::begin(self);
        upload.send(submit_request::Part::Settings(v1::Settings {
            no_corpus: request.options().no_corpus,
            keep_notices: request.options().keep_notices,
            ..request.spec.clone().into()
        }))?;
        let (mut batch, mut bytes) = (Records::default(), 0);
        let add = |input| {
            embedder.offer(&input);
            bytes += match input {
                Input::Paper(paper) => push(&mut batch.records, paper.into()),
                Input::Dropped(dropped) => push(&mut batch.dropped, dropped.into()),
            };
            if bytes < CHUNK_BYTES {
                return Ok(());
            }
            bytes = 0;
            upload.send(submit_request::Part::Records(take(&mut batch)))
        };
        pool.install(|| request.read(&self.control, add))?;
        upload.send(submit_request::Part::Records(batch))?;
        let send = |encoder: &_, papers: Vec<_>| {
            upload.send(submit_request::Part::Records(Records {
                embeddings: Some(v1::Embeddings::new(encoder, &papers)),
                ..Records::default()
            }))
        };
        pool.install(|| embedder.finish(&self.control, send))?;
        let mut facts = request.facts;
        let job = upload.end(note(facts.clone()))?;
        facts.read.duplicates = job.duplicates;
        facts.read.notices = job.notices;
        self.control.emit(Event::Summary(facts.read.to_string()));
        Ok(job)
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
