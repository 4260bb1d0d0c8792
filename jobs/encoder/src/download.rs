//! Downloads one file with `hf-hub`, and adds what it lacks: retries, a timeout and cancelling.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use hf_hub::Cache;
use hf_hub::api::tokio::{Api, ApiBuilder, ApiError, Progress};
use redian_job::{Control, Event};

use crate::files::LARGEST_FILE;

/// A download resumes after its last whole chunk, so a break loses no more than this.
const CHUNK_BYTES: usize = 4 << 20;
const POLL: Duration = Duration::from_millis(50);
const USUAL_TIMEOUT: Duration = Duration::from_secs(20);
/// It doubles with each retry.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// Retries in a row that get no further. A busy hub gets a minute, and a broken network a second.
const RETRIES_IF_BUSY: u32 = 8;
const RETRIES_IF_BROKEN: u32 = 2;

pub(crate) struct Download<'a> {
    pub hub: &'a str,
    pub cache: &'a Cache,
    /// Where the file goes if the mirror does not tell its version, which the hub's cache needs.
    pub plain_folder: &'a Path,
    pub model: &'a str,
    pub name: &'a str,
    pub control: &'a Control,
}

pub(crate) enum Failure {
    Api(ApiError),
    /// The hub sent nothing for this long.
    Silent(Duration),
    /// The connection kept failing after this many bytes.
    BrokenOff(u64),
    TooLarge,
    Cancelled,
}

impl Failure {
    /// The HTTP status with which the hub refused.
    pub fn status(&self) -> Option<u16> {
        match self {
            Self::Api(ApiError::RequestError(error)) => Some(error.status()?.as_u16()),
            _ => None,
        }
    }

    fn is_network(&self) -> bool {
        matches!(self, Self::Silent(_) | Self::Api(ApiError::RequestError(_)))
            && self.status().is_none()
    }

    fn retries(&self) -> u32 {
        match self {
            _ if matches!(self.status(), Some(408 | 429 | 500 | 502..=504)) => RETRIES_IF_BUSY,
            _ if self.is_network() => RETRIES_IF_BROKEN,
            _ => 0,
        }
    }
}

impl Download<'_> {
    /// Returns the file's path in the cache, where it appears only when it is whole.
    pub fn run(&self) -> Result<PathBuf, Failure> {
        let (mut furthest, mut retries) = (0, 0);
        loop {
            let bytes = ByteCounts::default();
            let failure = match self.try_once(&bytes) {
                Ok(path) => return Ok(path),
                Err(failure) => failure,
            };
            if bytes.done.load(Relaxed) > furthest {
                (furthest, retries) = (bytes.done.load(Relaxed), 0);
            }
            if matches!(failure, Failure::Api(ApiError::LockAcquisition(_))) {
                // Another process is fetching the same file, and hf-hub has waited five seconds.
                if let Some(path) = self.cache.model(self.model.to_owned()).get(self.name) {
                    return Ok(path);
                }
            } else if retries < failure.retries() {
                self.pause(FIRST_PAUSE * 2u32.pow(retries))?;
                retries += 1;
            } else if furthest > 0 && failure.is_network() {
                return Err(Failure::BrokenOff(furthest));
            } else {
                return Err(failure);
            }
        }
    }

    /// Each try has a runtime of its own, because hf-hub's tasks go on after one of them fails.
    fn try_once(&self, bytes: &ByteCounts) -> Result<PathBuf, Failure> {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = (runtime.enable_all().build()).map_err(|error| Failure::Api(error.into()))?;
        let result = runtime.block_on(async {
            tokio::select! {
                result = self.transfer(bytes.clone()) => result.map_err(Failure::Api),
                failure = self.watch(bytes) => Err(failure),
            }
        });
        // A name lookup that hangs must not hold up the retry.
        runtime.shutdown_timeout(POLL);
        result
    }

    async fn transfer(&self, bytes: ByteCounts) -> Result<PathBuf, ApiError> {
        let api = ApiBuilder::from_cache(self.cache.clone())
            .with_endpoint(self.hub.to_owned())
            // Only public models are read, and the user's token must not go to a mirror.
            .with_token(None)
            .with_chunk_size(Some(CHUNK_BYTES))
            .build()?;
        let model = api.model(self.model.to_owned());
        match model.download_with_progress(self.name, bytes.clone()).await {
            Err(ApiError::MissingHeader(_)) => {
                self.transfer_whole(&api, &model.url(self.name), bytes)
                    .await
            }
            result => result,
        }
    }

    /// For a mirror that hf-hub refuses, because it serves no ranges or omits the hub's headers.
    /// Without a version to compare, a partial file could not safely be resumed.
    async fn transfer_whole(
        &self,
        api: &Api,
        url: &str,
        mut bytes: ByteCounts,
    ) -> Result<PathBuf, ApiError> {
        let mut response = api.client().get(url).send().await?.error_for_status()?;
        (bytes.total).store(response.content_length().unwrap_or(0), Relaxed);
        let path = self.plain_folder.join(self.name);
        std::fs::create_dir_all(path.parent().unwrap_or(self.plain_folder))?;
        let mut file = tempfile::NamedTempFile::new_in(self.plain_folder)?;
        while let Some(block) = response.chunk().await? {
            file.write_all(&block)?;
            bytes.update(block.len()).await;
        }
        file.as_file().sync_all()?;
        file.persist(&path).map_err(io::Error::from)?;
        Ok(path)
    }

    /// Reports progress until there is a reason to stop.
    async fn watch(&self, bytes: &ByteCounts) -> Failure {
        let seconds = std::env::var("HF_HUB_DOWNLOAD_TIMEOUT").ok();
        let seconds = seconds.and_then(|seconds| seconds.parse().ok());
        let timeout = seconds.map_or(USUAL_TIMEOUT, Duration::from_secs);
        let (mut reported, mut last_change) = (0, Instant::now());
        loop {
            tokio::time::sleep(POLL).await;
            let (done, total) = (bytes.done.load(Relaxed), bytes.total.load(Relaxed));
            if self.control.is_cancelled() {
                return Failure::Cancelled;
            } else if total.max(done) > LARGEST_FILE {
                return Failure::TooLarge;
            } else if done > reported {
                (reported, last_change) = (done, Instant::now());
                let total = (total > 0).then_some(total);
                self.control.emit(Event::Progress { done, total });
            } else if last_change.elapsed() > timeout {
                return Failure::Silent(timeout);
            }
        }
    }

    fn pause(&self, time: Duration) -> Result<(), Failure> {
        let end = Instant::now() + time;
        while Instant::now() < end {
            self.control.check().map_err(|_| Failure::Cancelled)?;
            std::thread::sleep(POLL);
        }
        Ok(())
    }
}

/// How far one try has come. `done` includes what earlier tries saved.
#[derive(Clone, Default)]
struct ByteCounts {
    done: Arc<AtomicU64>,
    total: Arc<AtomicU64>,
}

impl Progress for ByteCounts {
    async fn init(&mut self, size: usize, _name: &str) {
        self.total.store(size as u64, Relaxed);
    }

    async fn update(&mut self, size: usize) {
        self.done.fetch_add(size as u64, Relaxed);
    }

    async fn finish(&mut self) {}
}
