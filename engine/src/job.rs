//! What `mine` and the cluster's commands do alike before a job starts.

use std::sync::Arc;

use rayon::ThreadPool;
use redian_lda::InstructionSet;
use redian_proto::JobSpec;
use redian_worker::Worker;

use crate::{Error, Options, Result};

/// Of a job that the scheduler does from start to end, on workers or not.
pub(crate) fn spec(options: &Options) -> Result<JobSpec> {
    if options.is_embedded() {
        return Err(Error::usage(
            "--model etm is not distributed; run it on one machine with `redian mine`, or use --model lda",
        ));
    }
    local_spec(options)
}

pub(crate) fn local_spec(options: &Options) -> Result<JobSpec> {
    options.validate()?;
    let spec = JobSpec {
        text: options.text_settings()?,
        model: options.model.map(Into::into).unwrap_or_default(),
        keep_duplicates: options.keep_duplicates,
        shard_size: options.shard_size,
        fits: vec![options.fit()],
    };
    spec.validate().map_err(Error::Usage)?;
    Ok(spec)
}

pub(crate) fn worker(pool: Arc<ThreadPool>) -> Result<Worker> {
    let instructions = InstructionSet::from_env().map_err(Error::usage)?;
    Ok(Worker::new(pool, instructions))
}

impl From<redian_coordinator::Error> for Error {
    fn from(error: redian_coordinator::Error) -> Self {
        match error {
            redian_coordinator::Error::Failed(message) => Self::Failed(message),
            redian_coordinator::Error::Saved(error) => error.into(),
        }
    }
}
