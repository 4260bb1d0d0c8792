//! What was read, to show before training.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use crate::Record;

/// What was read. `Display` gives a few lines, with no line end after the last.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// Records handed on, duplicates included.
    pub records: u64,
    /// Broken or empty records.
    pub dropped: u64,
    /// Set by whoever removes them.
    pub duplicates: u64,
    /// Calls for papers, errata and the like. Set by whoever removes them.
    #[serde(default)]
    pub notices: u64,
    pub passed_over: u64,
    /// Files and records, by format and encoding.
    pub kinds: BTreeMap<String, (u64, u64)>,
    years: Option<(i32, i32)>,
    without_year: u64,
    pub without_abstract: u64,
    /// How to export abstracts, for each format of which a file mostly lacks them.
    advice: BTreeSet<String>,
}

impl Summary {
    pub fn count_record(&mut self, record: &Record) {
        self.records += 1;
        match record.year {
            Some(year) => {
                let (first, last) = self.years.unwrap_or((year, year));
                self.years = Some((first.min(year), last.max(year)));
            }
            None => self.without_year += 1,
        }
    }

    /// `advice` tells how to export abstracts in this format.
    pub fn count_file(
        &mut self,
        format: &str,
        advice: &[&str],
        encoding: Option<&'static Encoding>,
        records: u64,
        without_abstract: u64,
    ) {
        let kind = match encoding {
            Some(encoding) => format!("{format}, {}", encoding.name()),
            None => format.to_owned(),
        };
        let counts = self.kinds.entry(kind).or_default();
        *counts = (counts.0 + 1, counts.1 + records);
        self.without_abstract += without_abstract;
        if 2 * without_abstract > records {
            self.advice
                .extend(advice.iter().map(|line| line.to_string()));
        }
    }

    /// Adds what was read of another part of the same file.
    pub fn add_part(&mut self, part: &Self) {
        self.records += part.records;
        self.dropped += part.dropped;
        self.without_year += part.without_year;
        self.without_abstract += part.without_abstract;
        for (kind, (_, records)) in &part.kinds {
            self.kinds.entry(kind.clone()).or_insert((1, 0)).1 += records;
        }
        let spans = self.years.into_iter().chain(part.years);
        self.years = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        self.advice.extend(part.advice.iter().cloned());
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let files = self.kinds.values().map(|(files, _)| files).sum();
        write!(
            f,
            "Read {} from {}",
            counted(self.records, "record"),
            counted(files, "file")
        )?;
        for (kind, &(files, records)) in &self.kinds {
            write!(
                f,
                "\n  {kind}: {}, {}",
                counted(files, "file"),
                counted(records, "record")
            )?;
        }
        if self.passed_over > 0 {
            write!(f, "\n  Passed over: {}", counted(self.passed_over, "file"))?;
        }
        if self.dropped > 0 {
            write!(
                f,
                "\n  Broken or empty: {}",
                counted(self.dropped, "more record")
            )?;
        }
        write!(f, "\n  Duplicates removed: {}", self.duplicates)?;
        if self.notices > 0 {
            write!(
                f,
                "\n  Notices removed: {} (calls for papers, errata and the like; --keep-notices keeps them)",
                self.notices
            )?;
        }
        match self.years {
            None => write!(f, "\n  Years: none")?,
            Some((first, last)) if first == last => write!(f, "\n  Years: {first}")?,
            Some((first, last)) => write!(f, "\n  Years: {first} to {last}")?,
        }
        if self.years.is_some() && self.without_year > 0 {
            write!(f, " ({} without)", counted(self.without_year, "record"))?;
        }
        write!(
            f,
            "\n  Without an abstract: {}",
            counted(self.without_abstract, "record")
        )?;
        if 2 * self.without_abstract > self.records {
            write!(
                f,
                "\nMost records lack an abstract, and titles alone give poor topics. To export abstracts:"
            )?;
            for line in &self.advice {
                write!(f, "\n  {line}")?;
            }
        }
        Ok(())
    }
}
