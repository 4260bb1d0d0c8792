//! A coordinator for one job, whose workers bring the documents. This is the driver's side on Spark.

use std::fs;
use std::net::ToSocketAddrs;
use std::num::NonZeroU32;
use std::path::Path;
use std::time::{Duration, Instant};

use redian_coordinator::BareModel;
use redian_coordinator::scheduler::Cadence;
use redian_coordinator::server::{self, Config, Gathered, HostedInput, Hosting, hosted_numbering};
use redian_job::{Control, Error, Event, Options, Result, Stage, memory};
use redian_model::StagedRun;
use redian_model::layout::{CORPUS, MODEL_FILES, corpus};
use redian_proto::net::{RELEASE, Token};
use redian_proto::parts::Fault;
use redian_proto::v1::{Job, State};
use redian_records::ReadOptions;
use redian_run::{Outcome, RunFacts, publish};
use redian_train::counts::{self, ColumnTopics};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use tokio::runtime::Runtime;
use tokio::sync::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::client::show;
use crate::services::unique;
use crate::{cancelled, runtime};

const LEASE: Duration = Duration::from_secs(10);

pub struct HostOptions {
    /// The address to listen on; port 0 takes any free one.
    pub listen: (String, u16),
    /// What the workers call this machine.
    pub name: String,
    pub token: String,
    /// Sweeps between checkpoints; 0 for none. Without it, they are timed.
    pub checkpoint_every: Option<u32>,
    /// Whether the documents are rows of counts, and not records.
    pub counts: bool,
}

/// All that a worker needs to join. It holds the token.
#[derive(Serialize, Deserialize)]
pub(crate) struct Ticket {
    pub release: String,
    pub url: String,
    pub token: String,
    pub reading: ReadOptions,
    pub removes_duplicates: bool,
    pub removes_notices: bool,
    pub selection: redian_job::Selection,
    pub input: HostedInput,
}

/// Serves until it is dropped.
pub struct Host {
    runtime: Runtime,
    gatherings: Mutex<UnboundedReceiver<Result<Gathered, Fault>>>,
    ticket: String,
    options: Options,
    given_up: Control,
    _state: TempDir,
}

impl Host {
    pub fn start(options: &Options, host: &HostOptions) -> Result<Self> {
        let spec = match host.counts {
            true => counts::spec(options)?,
            false => redian_job::spec(options)?,
        };
        if options.from.is_some() {
            return Err(Error::usage(
                "on Spark the papers are a DataFrame's; read the run's corpus/papers.parquet into one",
            ));
        }
        let input = match (host.counts, options.no_corpus) {
            (true, _) => HostedInput::Tokens,
            (false, true) => HostedInput::Records,
            (false, false) => HostedInput::Corpus,
        };
        let mut ticket = Ticket {
            release: RELEASE.into(),
            url: String::new(),
            token: host.token.clone(),
            reading: ReadOptions {
                encoding: Some("utf-8".into()),
                word_lists: Vec::new(),
                ..options.read_options()
            },
            removes_duplicates: spec.removes_duplicates(),
            removes_notices: spec.removes_notices(options.keep_notices),
            selection: options.report.selection(),
            input,
        };
        let state = tempfile::tempdir().map_err(Error::temporary)?;
        let (name, port) = (host.listen.0.trim_matches(['[', ']']), host.listen.1);
        let listen = (name, port)
            .to_socket_addrs()
            .ok()
            .and_then(|mut all| all.next());
        let (sender, gatherings) = unbounded_channel();
        let config = Config {
            listen: listen.ok_or_else(|| Error::Failed(format!("{name} has no address")))?,
            metrics_listen: None,
            state: state.path().to_owned(),
            token: Some(Token::new(&host.token).ok_or_else(|| Error::usage("unfit token"))?),
            insecure: false,
            tls: None,
            lease: LEASE,
            checkpoints: match host.checkpoint_every.map(NonZeroU32::new) {
                None => Cadence::Timed,
                Some(None) => Cadence::Never,
                Some(Some(sweeps)) => Cadence::Sweeps(sweeps),
            },
            max_upload_bytes: 0,
            max_waiting_jobs: 0,
            memory: memory::limit()?,
            hosting: Some(Hosting {
                spec,
                bare: host.counts,
                gatherings: sender,
            }),
        };
        let pool = options.thread_pool()?;
        let runtime = runtime(pool.current_num_threads().div_ceil(4))?;
        let running = runtime.block_on(server::start(config, pool, unique(), input))?;
        let listening = running.listening();
        let port = listening.service.rsplit(':').next().unwrap_or_default();
        ticket.url = match host.name.trim_matches(['[', ']']) {
            name if name.contains(':') => format!("http://[{name}]:{port}"),
            name => format!("http://{name}:{port}"),
        };
        Ok(Self {
            runtime,
            gatherings: Mutex::new(gatherings),
            ticket: serde_json::to_string(&ticket).expect("every key is a string"),
            options: options.clone(),
            given_up: Control::default(),
            _state: state,
        })
    }

    /// For [`Partition::new`](super::Partition::new).
    pub fn ticket(&self) -> &str {
        &self.ticket
    }

    /// No worker will come any more: whoever waits for the job gets [`Error::Cancelled`].
    pub fn give_up(&self) {
        self.given_up.cancel();
    }

    /// Waits for a job on records, and writes the RUN that `mine` would.
    pub fn mine(&self, out: &Path, control: &Control) -> Result<Outcome> {
        let run = StagedRun::begin(out)?;
        let mut facts = RunFacts::new(&[super::partition::ROWS.into()], &self.options);
        let started = Instant::now();
        let (gathered, job) = self.follow(control, |gathered| {
            facts.seconds.read = started.elapsed().as_secs_f64();
            control.emit(Event::Summary(gathered.read.to_string()));
        })?;
        copy_files(&gathered.model, &run.model_dir(), &MODEL_FILES)?;
        if !self.options.no_corpus {
            let papers = gathered.model.with_file_name(CORPUS);
            copy_files(&papers, &run.corpus_dir(), &corpus::files_in(&papers))?;
        }
        facts.read = gathered.read;
        facts.seconds.text = job.text_seconds;
        facts.seconds.train = job.train_seconds;
        facts.seconds.report = job.documents_seconds;
        let pool = self.options.thread_pool()?;
        pool.install(|| publish(run, &facts, control))
    }

    /// Waits for a job on rows of counts.
    pub fn fit(&self, control: &Control) -> Result<ColumnTopics> {
        let (gathered, _) = self.follow(control, |_| {})?;
        let pool = self.options.thread_pool()?;
        let numbering = hosted_numbering(&gathered.model)?;
        pool.install(|| {
            counts::adopt(
                BareModel::read(&gathered.model)?,
                &numbering,
                gathered.width,
            )
        })
    }

    fn follow(&self, control: &Control, begun: impl FnMut(&Gathered)) -> Result<(Gathered, Job)> {
        control.emit(Event::Stage(Stage::Read));
        self.runtime.block_on(async {
            tokio::select! {
                biased;
                result = self.until_done(control, begun) => result,
                () = cancelled(control) => Err(Error::Cancelled),
                () = cancelled(&self.given_up) => Err(Error::Cancelled),
            }
        })
    }

    async fn until_done(
        &self,
        control: &Control,
        mut begun: impl FnMut(&Gathered),
    ) -> Result<(Gathered, Job)> {
        let mut gatherings = self.gatherings.lock().await;
        loop {
            let mut gathered = gatherings.recv().await.ok_or_else(ended)??;
            for warning in gathered.warnings.drain(..) {
                control.emit(Event::Warning(warning));
            }
            begun(&gathered);
            let mut shown = Job::default();
            loop {
                let mut job = gathered.job.borrow_and_update().clone();
                // Spark starts the workers, so the user is not told to.
                job.waiting_for.clear();
                show(control, &shown, &job);
                match job.state() {
                    State::Done => return Ok((gathered, job)),
                    State::Failed => return Err(Error::Failed(job.error)),
                    State::Cancelled => break,
                    _ => shown = job,
                }
                gathered.job.changed().await.map_err(|_| ended())?;
            }
            control.emit(Event::Warning(
                "the rows came back changed or in another order, so the job starts again; \
                 sort them, or save them first, for a model that can be repeated"
                    .into(),
            ));
        }
    }
}

fn copy_files(from: &Path, to: &Path, names: &[&str]) -> Result<()> {
    fs::create_dir_all(to).map_err(Error::io("create", to))?;
    for name in names {
        let path = to.join(name);
        fs::copy(from.join(name), &path).map_err(Error::io("write", &path))?;
    }
    Ok(())
}

fn ended() -> Error {
    Error::Failed("the coordinator has ended".into())
}
