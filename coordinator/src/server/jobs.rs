//! The `Jobs` service.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use redian_analysis::{Analysis, RunView, Settings};
use redian_hotspots::Flag;
use redian_model::layout::MODEL_FILES;
use redian_proto::v1::fetch_response::Part;
use redian_proto::v1::jobs_server::Jobs;
use redian_proto::v1::{
    DeleteResponse, FetchResponse, Hotspot, Job, JobRequest, ListRequest, Ranking, ResultRequest,
    SubmitRequest,
};
use tokio::sync::{Mutex, mpsc, oneshot};
use tokio::task::block_in_place;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, Response, Status, Streaming};
use tracing::warn;

use super::download::{send_files, stream_from_disk};
use super::queue::Queue;
use super::runner::{Command, Handle};
use super::upload;
use crate::{Error, Result};

/// Sweeps can follow each other faster than anyone wants to hear of them.
const WATCH_PAUSE: Duration = Duration::from_millis(100);

type Answer<T> = Result<Response<T>, Status>;

pub struct JobService {
    queue: Arc<Queue>,
    runner: Handle,
    max_upload_bytes: u64,
    /// A ranking holds a whole model in memory, so they are made one at a time.
    ranking_threads: Mutex<usize>,
}

impl JobService {
    pub fn new(queue: Arc<Queue>, runner: Handle, max_upload_bytes: u64, threads: usize) -> Self {
        Self {
            queue,
            runner,
            max_upload_bytes,
            ranking_threads: Mutex::new(threads),
        }
    }

    async fn stop(&self, id: &str) -> Result<(u64, Job), Status> {
        let (id, job) = self.queue.find(id)?;
        let (done, stopped) = oneshot::channel();
        self.runner.send(Command::Cancel(id, done));
        let gone = |_| Status::unavailable("it is stopping");
        stopped.await.map_err(gone)?;
        Ok((id, job.borrow().clone()))
    }

    fn model(&self, ResultRequest { id, fit }: &ResultRequest) -> Result<(u64, PathBuf), Status> {
        let id = self.queue.find_done(id)?;
        let folder = self.queue.store.model(id, *fit);
        match folder.exists() {
            true => Ok((id, folder)),
            false => Err(Status::not_found(format!("job {id} has no fit {fit}"))),
        }
    }
}

#[tonic::async_trait]
impl Jobs for JobService {
    type WatchStream = ReceiverStream<Result<Job, Status>>;
    type ListStream = tokio_stream::Iter<std::vec::IntoIter<Result<Job, Status>>>;
    type FetchStream = ReceiverStream<Result<FetchResponse, Status>>;

    async fn submit(&self, request: Request<Streaming<SubmitRequest>>) -> Answer<Job> {
        let job = upload::receive(&self.queue, request.into_inner(), self.max_upload_bytes).await;
        let job = job.inspect_err(|status| warn!(cause = status.message(), "refused an upload"))?;
        self.runner.send(Command::Wake);
        Ok(Response::new(job))
    }

    async fn watch(&self, request: Request<JobRequest>) -> Answer<Self::WatchStream> {
        let (_, mut changes) = self.queue.find(&request.get_ref().id)?;
        let (sender, stream) = mpsc::channel(1);
        tokio::spawn(async move {
            loop {
                let job = changes.borrow_and_update().clone();
                let ended = job.has_ended();
                if sender.send(Ok(job)).await.is_err() || ended {
                    return;
                }
                tokio::select! {
                    Ok(()) = changes.changed() => {}
                    () = sender.closed() => return,
                }
                if !changes.borrow().has_ended() {
                    tokio::time::sleep(WATCH_PAUSE).await;
                }
            }
        });
        Ok(Response::new(ReceiverStream::new(stream)))
    }

    async fn list(&self, _: Request<ListRequest>) -> Answer<Self::ListStream> {
        let jobs: Vec<_> = self.queue.list().into_iter().map(Ok).collect();
        Ok(Response::new(tokio_stream::iter(jobs)))
    }

    async fn cancel(&self, request: Request<JobRequest>) -> Answer<Job> {
        Ok(Response::new(self.stop(&request.get_ref().id).await?.1))
    }

    async fn delete(&self, request: Request<JobRequest>) -> Answer<DeleteResponse> {
        let (id, _) = self.stop(&request.get_ref().id).await?;
        block_in_place(|| self.queue.delete(id)).map_err(Error::into_status)?;
        Ok(Response::new(DeleteResponse {}))
    }

    async fn get_ranking(&self, request: Request<ResultRequest>) -> Answer<Ranking> {
        let (_, folder) = self.model(request.get_ref())?;
        let threads = self.ranking_threads.lock().await;
        let ranking = block_in_place(|| rank(&folder, *threads));
        ranking.map(Response::new).map_err(Error::into_status)
    }

    async fn fetch(&self, request: Request<ResultRequest>) -> Answer<Self::FetchStream> {
        let (id, folder) = self.model(request.get_ref())?;
        let queue = self.queue.clone();
        Ok(stream_from_disk(move |send| {
            let send = |part| send(FetchResponse { part: Some(part) });
            queue.store.check(id, &folder)?;
            send(Part::Submission(queue.store.submission(id)?))?;
            send_files(&folder, &MODEL_FILES, &|chunk| send(Part::Chunk(chunk)))
        }))
    }
}

fn rank(folder: &Path, threads: usize) -> Result<Ranking> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(Error::failed)?;
    let view = RunView::of_model(folder)?;
    let analysis = pool.install(|| Analysis::of(&view, &Settings::default()))?;
    let hotspots = analysis
        .ranking
        .hotspots
        .into_iter()
        .map(|hotspot| Hotspot {
            rank: hotspot.rank as u32,
            topic: hotspot.topic as u32,
            growth: hotspot.growth.map(|growth| growth.slope),
            trend: hotspot.growth.map(|growth| growth.trend.to_string()),
            impact: hotspot.impact,
            coherence: hotspot.coherence,
            stability: hotspot.stability,
            flags: hotspot.flags().iter().map(Flag::to_string).collect(),
            heat: hotspot.heat,
            heat_rank: hotspot.heat_rank.map(|rank| rank as u32),
            recent_share: hotspot.recent_share,
            stage: hotspot.stage.map(|stage| stage.to_string()),
            documents: hotspot.documents,
            area: hotspot.area.map(|area| area as u32),
            resample_stability: hotspot.resample_stability,
            name: hotspot.name,
            background: hotspot.background,
            jsd: hotspot.jsd,
            share: hotspot.share,
            words: hotspot.words.into_iter().map(|word| word.word).collect(),
            phrases: hotspot.phrases,
        });
    Ok(Ranking {
        hotspots: hotspots.collect(),
    })
}
