//! Papers that wait on disk until the last is read, since what is done to one depends on the others.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Seek, Write};
use std::path::PathBuf;

use redian_job::input::{Input, for_each_input};
use redian_job::{Control, Error, Result};
use redian_records::{Paper, ReadOptions, Summary};
use redian_text::recurring::{RecurringSentences, SentenceKeys};

pub struct HeldPapers {
    file: File,
    pub summary: Summary,
    pub sentences: RecurringSentences,
}

impl HeldPapers {
    /// `observe` is shown each paper as it is read.
    pub fn read(
        inputs: &[PathBuf],
        options: &ReadOptions,
        control: &Control,
        mut observe: impl FnMut(&Paper),
    ) -> Result<Self> {
        let mut file = BufWriter::new(tempfile::tempfile().map_err(Error::temporary)?);
        let mut sentences = RecurringSentences::default();
        let summary = for_each_input(inputs, options, control, |input| {
            let Input::Paper(paper) = input else {
                return Ok(());
            };
            observe(&paper);
            sentences.observe(SentenceKeys::of(&paper.record));
            writeln!(file, "{}", paper.to_json()).map_err(Error::temporary)
        })?;
        file.rewind().map_err(Error::temporary)?;
        let file = file.into_parts().0;
        Ok(Self {
            file,
            summary,
            sentences,
        })
    }

    /// Each paper as JSON.
    pub fn lines(&self, control: &Control) -> impl Iterator<Item = Result<String>> {
        (BufReader::new(&self.file).lines())
            .map(|line| control.check().and(line.map_err(Error::temporary)))
    }
}
