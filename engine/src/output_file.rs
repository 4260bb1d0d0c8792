//! A command's output in a file, in place of standard output.

use std::io::Write;
use std::path::{Path, PathBuf};

use redian_job::files::write_file;
use redian_job::{Error, Result};
use redian_model::{StagedRun, real_path};
pub use redian_report::BYTE_ORDER_MARK;

/// Lets `job` fill the file `out`, which appears when it is complete. `sources` are the files and
/// folders that the job reads, and `run` the RUN, if it reads one.
pub fn write_output(
    out: &Path,
    sources: &[PathBuf],
    run: Option<&Path>,
    job: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let refuse = |reason: &str| {
        let out = out.display();
        Error::Usage(format!("{out} {reason}; name another file with --out"))
    };
    let target = (out.canonicalize())
        .or_else(|_| std::path::absolute(out))
        .map_err(Error::io("write", out))?;
    let names_folder = out.to_string_lossy().ends_with(std::path::is_separator);
    let is_file = !names_folder && (target.is_file() || !target.exists());
    let name = target.file_name().and_then(|name| name.to_str());
    let (true, Some(folder), Some(name)) = (is_file, target.parent(), name) else {
        return Err(refuse("is not a plain file"));
    };
    let holds = |source: &PathBuf| real_path(source).is_ok_and(|it| target.starts_with(it));
    if target.exists() && sources.iter().any(holds) {
        return Err(refuse("is read by this job"));
    }
    if run.is_some_and(|run| StagedRun::check_spared(run, out).is_err()) {
        return Err(refuse("is one of the run's own files"));
    }
    let staged = StagedRun::amend(folder)?;
    write_file(&staged, name, |file| job(file))?;
    Ok(staged.commit()?)
}
