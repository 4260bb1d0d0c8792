//! Reads paper records from files.

mod record;

use std::collections::HashMap;
use std::io::BufRead;
use std::ops::ControlFlow;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use record::{Dropped, Item, ReadOptions, Record};

/// The largest record that is read.
pub const MAX_RECORD_BYTES: usize = 16 << 20;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    #[error("{0}")]
    Option(String),
    #[error("cannot read {file}: {source}")]
    Io {
        file: String,
        source: std::io::Error,
    },
}

impl ReadError {
    /// Whether the options are at fault, not the files.
    pub fn is_wrong_call(&self) -> bool {
        matches!(self, Self::Option(_))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub records: u64,
    pub dropped: u64,
    /// Set by the caller, from [`Verdicts::duplicates`].
    pub duplicates: u64,
}

impl std::fmt::Display for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Read {} records", self.records)
    }
}

/// Hands every record of `inputs` to `sink`, in order, until the sink breaks.
pub fn read(
    inputs: &[PathBuf],
    _options: &ReadOptions,
    sink: &mut dyn FnMut(Item) -> ControlFlow<()>,
) -> Result<Summary, ReadError> {
    let mut summary = Summary::default();
    for path in inputs {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let failed = |source| ReadError::Io {
            file: path.display().to_string(),
            source,
        };
        let lines = std::io::BufReader::new(std::fs::File::open(path).map_err(failed)?).lines();
        for (index, line) in lines.enumerate() {
            let line = line.map_err(failed)?;
            if line.trim().is_empty() {
                continue;
            }
            let source = format!("{file}:{}", index + 1);
            let mut record = Record {
                id: source.clone(),
                source,
                ..Record::default()
            };
            if let Ok(serde_json::Value::Object(object)) = serde_json::from_str(&line) {
                let text = |key| object.get(key).and_then(|v| v.as_str()).map(String::from);
                record.id = text("id").unwrap_or(record.id);
                record.title = text("title").unwrap_or_default();
                record.r#abstract = text("abstract").unwrap_or_default();
                record.text = text("text").unwrap_or_default();
                record.label = text("label");
                record.year = object
                    .get("year")
                    .and_then(|v| v.as_i64())
                    .map(|y| y as i32);
                let keywords = object.get("keywords").cloned().unwrap_or_default();
                record.keywords = serde_json::from_value(keywords).unwrap_or_default();
            } else {
                record.text = line;
            }
            summary.records += 1;
            if sink(Item::Record(record)).is_break() {
                return Ok(summary);
            }
        }
    }
    Ok(summary)
}

#[derive(Default)]
pub struct Duplicates {
    first_with_doi: HashMap<String, usize>,
    repeats: Vec<Option<usize>>,
}

impl Duplicates {
    pub fn observe(&mut self, record: &Record) {
        let index = self.repeats.len();
        let first = record
            .doi
            .clone()
            .map(|doi| *self.first_with_doi.entry(doi).or_insert(index));
        self.repeats.push(first.filter(|&first| first != index));
    }

    pub fn finish(self) -> Verdicts {
        Verdicts(self.repeats)
    }
}

pub struct Verdicts(Vec<Option<usize>>);

impl Verdicts {
    /// The kept record that this one repeats. It may come before or after it.
    pub fn repeats(&self, index: usize) -> Option<usize> {
        self.0.get(index).copied().flatten()
    }

    pub fn duplicates(&self) -> usize {
        self.0.iter().flatten().count()
    }
}
