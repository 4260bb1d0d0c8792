//! Serves a finished job's files. The `Corpora` service does nothing else.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use redian_model::layout;
use redian_proto::chunks::CHUNK_BYTES;
use redian_proto::v1::corpora_server::Corpora;
use redian_proto::v1::{FileChunk, JobRequest};
use tokio::sync::mpsc;
use tokio::task::spawn_blocking;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, Response, Status};

use super::queue::Queue;
use crate::files::AtPath;
use crate::{Error, Result};

type Stream<T> = ReceiverStream<Result<T, Status>>;
type Sender<'a, T> = &'a dyn Fn(T) -> Result<()>;

pub struct CorpusService(pub Arc<Queue>);

#[tonic::async_trait]
impl Corpora for CorpusService {
    type FetchCorpusStream = Stream<FileChunk>;

    async fn fetch_corpus(
        &self,
        request: Request<JobRequest>,
    ) -> Result<Response<Stream<FileChunk>>, Status> {
        let id = self.0.find_done(&request.get_ref().id)?;
        let folder = self.0.store.corpus(id);
        if !folder.exists() {
            return Err(Status::not_found(format!("job {id} kept no papers")));
        }
        let queue = self.0.clone();
        Ok(stream_from_disk(move |send| {
            queue.store.check(id, &folder)?;
            send_files(&folder, &layout::corpus::files_in(&folder), send)
        }))
    }
}

/// Runs `produce` on a thread that may block. Its error ends the stream.
pub fn stream_from_disk<T: Send + 'static>(
    produce: impl FnOnce(Sender<T>) -> Result<()> + Send + 'static,
) -> Response<Stream<T>> {
    let (sender, stream) = mpsc::channel(2);
    spawn_blocking(move || {
        let send = |message| sender.blocking_send(Ok(message)).map_err(Error::failed);
        if let Err(error) = produce(&send) {
            sender.blocking_send(Err(error.into_status())).ok();
        }
    });
    Response::new(ReceiverStream::new(stream))
}

pub fn send_files(folder: &Path, names: &[&str], send: Sender<FileChunk>) -> Result<()> {
    for &name in names {
        let path = folder.join(name);
        let file = File::open(&path).at("read", &path)?;
        let mut full = true;
        while full {
            let mut data = Vec::with_capacity(CHUNK_BYTES);
            let read = (&file).take(CHUNK_BYTES as u64).read_to_end(&mut data);
            full = read.at("read", &path)? == CHUNK_BYTES;
            let (name, data) = (name.into(), data.into());
            send(FileChunk { name, data })?;
        }
    }
    Ok(())
}
