//! The `Parts` service: makes one job of the partitions of a corpus that the workers hold
//! themselves.
//!
//! A platform such as Spark starts all the workers together, and starts them all again if one is
//! lost. If they come back with the same documents, the job goes on from its checkpoint.

use std::collections::BTreeMap;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use redian_proto::chunks::{self, Joiner};
use redian_proto::parts::{Fault, Offer, Placement, Rank};
use redian_proto::v1::parts_server::Parts;
use redian_proto::v1::{Chunk, Job, State, Submission};
use redian_proto::{JobSpec, Numbering, TokenCounts, frames};
use redian_records::Summary;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use tokio::sync::mpsc::{UnboundedSender, WeakUnboundedSender, unbounded_channel};
use tokio::sync::{Mutex, oneshot, watch};
use tokio::task::block_in_place;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::{Request, Response, Status, Streaming};

use super::queue::Queue;
use super::runner::{Command, Handle};
use crate::files::{AtPath, PartSpool, read_value, write_value};
use crate::{BareModel, Error, Result, Spool};

/// The one job of a coordinator whose workers bring the documents.
pub struct Hosting {
    pub spec: JobSpec,
    /// Whether it ends with a [`BareModel`].
    pub bare: bool,
    /// Hears when the job begins, and again if it begins anew on other documents.
    pub gatherings: UnboundedSender<Result<Gathered, Fault>>,
}

/// What the workers of a hosted job bring.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum HostedInput {
    /// Records, whose abstracts and texts stay with the workers.
    #[default]
    Records,
    /// Records, which the coordinator also keeps whole as a corpus.
    Corpus,
    /// Lists of integers.
    Tokens,
}

/// Beside a hosted job's model: the integer that each word id stands for.
const NUMBERING: &str = "numbering";

/// Reads the numbering of a job on [`HostedInput::Tokens`] from its model's folder.
pub fn hosted_numbering(model: &Path) -> Result<Numbering> {
    read_value(&model.with_file_name(NUMBERING)).map(Numbering::new)
}

pub struct Gathered {
    pub job: watch::Receiver<Job>,
    /// Where the model will be.
    pub model: PathBuf,
    pub width: u32,
    pub read: Summary,
    pub warnings: Vec<String>,
}

type ResponseChunk = Result<Chunk, Status>;

struct Arrival {
    offer: Offer,
    counts: TokenCounts,
    listings: NamedTempFile,
    outbox: UnboundedSender<ResponseChunk>,
}

struct Placed {
    id: u64,
    job: watch::Receiver<Job>,
    digests: Vec<u64>,
    placements: Vec<Vec<Placement>>,
    numbering: Numbering,
}

#[derive(Default)]
struct Gathering {
    attempt: u64,
    waiting: BTreeMap<u32, Arrival>,
    /// Of every worker of this attempt.
    outboxes: Vec<WeakUnboundedSender<ResponseChunk>>,
    placed: Option<Placed>,
}

pub struct PartService {
    hosting: Hosting,
    input: HostedInput,
    queue: Arc<Queue>,
    runner: Handle,
    gathering: Mutex<Gathering>,
}

#[tonic::async_trait]
impl Parts for PartService {
    type BringStream = UnboundedReceiverStream<ResponseChunk>;

    async fn bring(
        &self,
        request: Request<Streaming<Chunk>>,
    ) -> Result<Response<Self::BringStream>, Status> {
        let (offer, counts, listings) = receive(request.into_inner()).await?;
        let Rank {
            attempt,
            part,
            parts,
        } = offer.seat;
        let superseded = || Status::aborted("the job's workers have been started again");
        let mut gathering = self.gathering.lock().await;
        if attempt < gathering.attempt {
            return Err(superseded());
        }
        if attempt > gathering.attempt {
            for outbox in take(&mut gathering.outboxes) {
                outbox.upgrade().map(|open| open.send(Err(superseded())));
            }
            gathering.waiting.clear();
            gathering.attempt = attempt;
        }
        let (outbox, outgoing) = unbounded_channel();
        gathering.outboxes.push(outbox.downgrade());
        let arrival = Arrival {
            offer,
            counts,
            listings,
            outbox,
        };
        gathering.waiting.insert(part, arrival);
        if gathering.waiting.keys().copied().eq(0..parts) {
            let arrivals = take(&mut gathering.waiting).into_values().collect();
            if let Err(fault) = block_in_place(|| self.place(arrivals, &mut gathering.placed)) {
                self.hosting.gatherings.send(Err(fault)).ok();
            }
        }
        Ok(Response::new(UnboundedReceiverStream::new(outgoing)))
    }
}

impl PartService {
    pub fn new(hosting: Hosting, input: HostedInput, queue: Arc<Queue>, runner: Handle) -> Self {
        Self {
            hosting,
            input,
            queue,
            runner,
            gathering: Mutex::default(),
        }
    }

    /// Tells every worker its shards' places, and keeps their streams open until the job ends.
    fn place(&self, arrivals: Vec<Arrival>, earlier: &mut Option<Placed>) -> Result<(), Fault> {
        if let Some(fault) = arrivals.iter().find_map(|one| one.offer.fault.clone()) {
            return Err(fault);
        }
        let digests = Vec::from_iter(arrivals.iter().map(|one| one.offer.digest));
        let placed = match earlier.take() {
            Some(same) if same.digests == digests => same,
            other => {
                if let Some(Placed { id, .. }) = other {
                    (self.runner).send(Command::Cancel(id, oneshot::channel().0));
                }
                self.begin(&arrivals, digests).map_err(|error| Fault {
                    message: error.to_string(),
                    is_wrong_call: false,
                })?
            }
        };
        let mut outboxes = Vec::new();
        for (Arrival { outbox, .. }, own) in arrivals.into_iter().zip(&placed.placements) {
            for chunk in
                chunks::split(redian_model::encode(&(own, placed.numbering.tokens())).into())
            {
                outbox.send(Ok(chunk)).ok();
            }
            outboxes.push(outbox);
        }
        let mut job = placed.job.clone();
        tokio::spawn(async move {
            job.wait_for(Job::has_ended).await.ok();
            drop(outboxes);
        });
        *earlier = Some(placed);
        Ok(())
    }

    fn begin(&self, arrivals: &[Arrival], digests: Vec<u64>) -> Result<Placed> {
        let Hosting { spec, bare, .. } = &self.hosting;
        let upload = self.queue.store.begin_upload()?;
        let mut counts = TokenCounts::default();
        arrivals.iter().for_each(|one| counts.merge(&one.counts));
        let numbering = counts.numbering(&spec.text, |column| column);
        let mut spool = PartSpool::new(match self.input {
            HostedInput::Tokens => {
                write_value(
                    &upload.work().with_file_name(NUMBERING),
                    &numbering.tokens(),
                )?;
                Spool::for_token_ids(&upload.work(), spec, numbering.tokens().len())?
            }
            input => Spool::for_papers(&upload.work(), spec, input == HostedInput::Corpus)?,
        });
        let (mut read, mut warnings) = (Summary::default(), Vec::new());
        for arrival in arrivals {
            spool.part(arrival.listings.path())?;
            read.add_part(&arrival.offer.read);
            warnings.extend_from_slice(&arrival.offer.warnings);
        }
        warnings.extend(
            spool.renamed.take().map(|id| {
                format!("ids are not unique; each repeat gets its place added, as in {id}")
            }),
        );
        read.notices = spool.notices();
        let (spooled, placements) = spool.finish()?;
        read.duplicates = spooled.duplicates;
        if *bare {
            BareModel::ask_for(&upload.work())?;
        }
        let submission = Submission {
            settings: Some(spec.clone().into()),
            ..Submission::default()
        };
        let job = Job {
            state: State::Queued.into(),
            documents: spooled.documents,
            duplicates: spooled.duplicates,
            notices: read.notices,
            ..Job::default()
        };
        let job = self.queue.add(upload, &submission, job)?;
        let (id, job) = self.queue.find(&job.id).map_err(Error::failed)?;
        self.runner.send(Command::Wake);
        let gathered = Gathered {
            job: job.clone(),
            model: self.queue.store.model(id, 0),
            width: arrivals[0].offer.width,
            read,
            warnings,
        };
        self.hosting.gatherings.send(Ok(gathered)).ok();
        Ok(Placed {
            id,
            job,
            digests,
            placements,
            numbering,
        })
    }
}

/// The listings go to a file, since they are of use only in the order of the parts.
async fn receive(
    mut incoming: Streaming<Chunk>,
) -> Result<(Offer, TokenCounts, NamedTempFile), Status> {
    let malformed = |error: redian_model::Error| Status::invalid_argument(error.to_string());
    let offer: Offer = redian_model::decode(&whole(&mut incoming).await?).map_err(malformed)?;
    let counts = redian_model::decode(&whole(&mut incoming).await?).map_err(malformed)?;
    let folder = std::env::temp_dir();
    let file = NamedTempFile::new().at("write in", &folder);
    let mut file = file.map_err(Error::into_status)?;
    for _ in 0..offer.shards {
        let listing = whole(&mut incoming).await?;
        let written = block_in_place(|| frames::write(&mut file, &listing));
        (written.at("write in", &folder)).map_err(Error::into_status)?;
    }
    Ok((offer, counts, file))
}

async fn whole(incoming: &mut Streaming<Chunk>) -> Result<Bytes, Status> {
    let mut joiner = Joiner::default();
    while let Some(chunk) = incoming.message().await? {
        if let Some(bytes) = joiner.push(chunk)? {
            return Ok(bytes);
        }
    }
    Err(Status::invalid_argument("the part stopped before its end"))
}
