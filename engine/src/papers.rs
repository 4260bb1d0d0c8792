//! A RUN's stored papers, for callers that read no Parquet.

use std::io::Write;
use std::path::Path;

use redian_corpus::Corpus;
use redian_job::{Control, Error, Result};
use redian_records::Paper;
use serde::Serialize;

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    paper: Paper,
    dropped: String,
}

/// Writes the rows of `corpus/papers.parquet` as JSON Lines.
pub fn papers(run: &Path, out: &mut dyn Write, control: &Control) -> Result<()> {
    for row in Corpus::open(run)?.papers()? {
        control.check()?;
        let (paper, dropped) = row?;
        let line = serde_json::to_string(&Row { paper, dropped });
        writeln!(out, "{}", line.expect("strings and integers are JSON")).map_err(Error::Output)?;
    }
    out.flush().map_err(Error::Output)
}
