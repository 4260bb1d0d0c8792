//! From the user's options to a job for the scheduler.

use redian_proto::JobSpec;

use crate::{Error, Options, Result};

/// Of a job that the scheduler does from start to end, on workers or not.
pub fn spec(options: &Options) -> Result<JobSpec> {
    check_distributed(options)?;
    if options.encoder().is_some() {
        return Err(Error::usage(
            "--encoder is only for `mine` and `submit`; leave it out",
        ));
    }
    local_spec(options)
}

pub fn check_distributed(options: &Options) -> Result<()> {
    if options.is_embedded() {
        return Err(Error::usage(
            "--model etm is not distributed; run it on one machine with `redian mine`, or use --model lda",
        ));
    }
    Ok(())
}

pub fn local_spec(options: &Options) -> Result<JobSpec> {
    options.validate()?;
    let mut fit = options.fit();
    if let Some(path) = &options.themes {
        fit.themes = crate::themes_file::read(path)?;
    }
    let spec = JobSpec {
        text: options.text_settings()?,
        model: options.model.map(Into::into).unwrap_or_default(),
        keep_duplicates: options.keep_duplicates,
        shard_size: options.shard_size,
        fits: vec![fit],
    };
    spec.validate().map_err(Error::Usage)?;
    Ok(spec)
}
