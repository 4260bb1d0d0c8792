use std::fs::File;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use redian_engine::{Error, Result};

use crate::progress::say;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder that `mine` wrote
    run: PathBuf,
    /// The papers to draw from each theme
    #[arg(long, value_name = "N", default_value = "10")]
    size: NonZeroUsize,
    /// A new file for the sample
    #[arg(long, short, value_name = "FILE", default_value = "sample.csv")]
    out: PathBuf,
    /// Record the sample's column fits, which you have filled with yes and no, for the report
    #[arg(long, value_name = "FILE", conflicts_with_all = ["size", "out"])]
    answers: Option<PathBuf>,
}

pub fn run(
    Arguments {
        run,
        size,
        out,
        answers,
    }: Arguments,
) -> Result<()> {
    if let Some(answers) = answers {
        let outcome =
            crate::follow(|control| redian_engine::record_check(&run, &answers, control))?;
        let all = outcome.analysis.history.agreement().unwrap_or_default();
        say(&format!(
            "{} of {} papers fit their topics. The report and the draft now say so.",
            all.fitting, all.checked
        ));
        return Ok(());
    }
    if out.exists() {
        return Err(Error::Failed(format!(
            "{} exists, and may hold your answers; name another file with --out",
            out.display()
        )));
    }
    let mut csv = Vec::new();
    crate::follow(|control| redian_engine::sample_to_check(&run, size.get(), &mut csv, control))?;
    File::create_new(&out)
        .and_then(|mut file| file.write_all(&csv))
        .map_err(Error::io("write", &out))?;
    say(&format!(
        "Write yes or no under fits in {0}, and then run: redian check {1} --answers {0}",
        out.display(),
        run.display()
    ));
    Ok(())
}
