//! Takes what the readers find, and hands the caller records with ids, drops and warnings.

use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;

use encoding_rs::Encoding;

use crate::builder::RecordBuilder;
use crate::decoding::Malformed;
use crate::error::{Step, Stop, quoted};
use crate::fields::{Columns, Field};
use crate::formats::Format;
use crate::inputs::InputFile;
use crate::limits::{check_expansion, check_record_size};
use crate::{Details, Dropped, Item, Paper, ReadError, ReadOptions, Record, Summary, UniqueIds};

/// How many dropped records of a file, and how many skipped files, get a warning each.
const ANNOUNCED_DROPS: u64 = 5;
const ANNOUNCED_SKIPS: u64 = 100;

/// Where a record is in its file. Broken records count too, so they shift no other's id.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    /// A line that is a record.
    Line(u64),
    /// The record with this number, which starts on this line.
    Numbered {
        number: u64,
        line: u64,
    },
    WholeFile,
}

impl Place {
    pub fn line(self) -> u64 {
        match self {
            Self::Line(line) | Self::Numbered { line, .. } => line,
            Self::WholeFile => 1,
        }
    }
}

#[derive(Default)]
struct CurrentFile {
    name: String,
    /// With the sheet, in a workbook of several.
    source: String,
    label: Option<String>,
    in_folder: bool,
    kind: Option<(Format, Option<&'static Encoding>)>,
    records: u64,
    without_abstract: u64,
    dropped: u64,
    /// The size of a file that stores repeated text once, and of the text that it has given.
    packed_bytes: Option<u64>,
    text_bytes: u64,
    /// A warning about a field's values is given once for each file.
    warned_of_field: [bool; Field::COUNT],
    warned_of_encoding: bool,
    malformed: Malformed,
    has_years: bool,
    has_keywords: bool,
    /// A table's columns that were not read, listed, unless a warning has done so.
    unread_columns: String,
}

pub(crate) struct Collector<'a> {
    pub columns: &'a Columns,
    options: &'a ReadOptions,
    sink: &'a mut dyn FnMut(Item, Details) -> ControlFlow<()>,
    file: CurrentFile,
    summary: Summary,
    ids: UniqueIds,
    warned_of_shared_ids: bool,
    first_problem: Option<String>,
}

impl<'a> Collector<'a> {
    pub fn new(
        options: &'a ReadOptions,
        columns: &'a Columns,
        sink: &'a mut dyn FnMut(Item, Details) -> ControlFlow<()>,
    ) -> Self {
        Self {
            columns,
            options,
            sink,
            file: CurrentFile::default(),
            summary: Summary::default(),
            ids: UniqueIds::default(),
            warned_of_shared_ids: false,
            first_problem: None,
        }
    }

    pub fn is_verbatim(&self) -> bool {
        self.options.verbatim
    }

    pub fn lines_before(&self) -> u64 {
        self.options.lines_before
    }

    pub fn begin_file(&mut self, file: &InputFile) {
        self.file = CurrentFile {
            name: file.name.clone(),
            source: file.name.clone(),
            label: file.label.clone(),
            in_folder: file.in_folder,
            ..CurrentFile::default()
        };
    }

    pub fn set_format(&mut self, format: Format, encoding: Option<&'static Encoding>) {
        self.file.kind = Some((format, encoding));
    }

    /// Applies the limit on expansion to the text of this file's records.
    pub fn set_packed_size(&mut self, bytes: u64) {
        self.file.packed_bytes = Some(bytes);
    }

    pub fn watch_decoding(&mut self, malformed: Malformed) {
        self.file.malformed = malformed;
    }

    /// They are listed at the end of the file, if it has given no years or no keywords.
    pub fn note_unread_columns(&mut self, listed: String) {
        self.file.unread_columns = listed;
    }

    pub fn begin_sheet(&mut self, sheet: &str) {
        self.file.source = format!("{}[{sheet}]", self.file.name);
    }

    pub fn record(&mut self, place: Place, builder: RecordBuilder) -> Step {
        let own_id = builder.has_own_id();
        let format = self.file.kind.map_or("", |(format, _)| format.name);
        let (
            Paper {
                mut record,
                details,
                ..
            },
            warnings,
        ) = builder.finish(self.options.verbatim, format);
        let keyword_bytes: usize = record.keywords.iter().map(String::len).sum();
        let bytes =
            record.title.len() + record.r#abstract.len() + record.text.len() + keyword_bytes;
        check_record_size(bytes + details.bytes() + record.id.len(), place.line())?;
        self.file.text_bytes += (bytes + details.bytes()) as u64;
        if let Some(packed) = self.file.packed_bytes {
            check_expansion(packed, self.file.text_bytes)?;
        }
        if bytes == 0 {
            return self.drop(place, record.id, "no title, abstract, text or keywords");
        }
        for (field, warning) in warnings {
            if !std::mem::replace(&mut self.file.warned_of_field[field as usize], true) {
                self.warn_at(
                    place.line(),
                    &format!("{warning} (said once for this file)"),
                )?;
            }
        }
        self.check_decoding(&record, place)?;
        let given = std::mem::take(&mut record.id);
        let given_length = given.len();
        record.id = self.unique_id(given, place);
        let renamed = own_id && given_length > 0 && record.id.len() != given_length;
        if renamed && !std::mem::replace(&mut self.warned_of_shared_ids, true) {
            let id = quoted(&record.id[..given_length]);
            let warning = format!(
                "the id {id} is not unique; each repeat gets its place added, as in {}",
                record.id
            );
            self.warn_at(place.line(), &warning)?;
        }
        record.source = self.source(place.line());
        record.label = record.label.or_else(|| self.file.label.clone());
        self.file.records += 1;
        self.file.has_years |= record.year.is_some();
        self.file.has_keywords |= !record.keywords.is_empty();
        self.file.without_abstract +=
            u64::from(record.r#abstract.is_empty() && record.text.is_empty());
        self.summary.count_record(&record);
        self.send_with(Item::Record(record), details)
    }

    pub fn broken(&mut self, place: Place, reason: &str) -> Step {
        self.drop(place, String::new(), reason)
    }

    /// The file ends inside the record at `place`.
    pub fn cut_off(&mut self, place: Place) -> Step {
        if self.file.dropped >= ANNOUNCED_DROPS {
            self.warn_at(place.line(), "the file is cut off; download it again")?;
        }
        self.broken(
            place,
            "the file is cut off inside this record; download it again",
        )
    }

    /// The last record is kept, since the format does not show whether it is whole.
    pub fn may_be_cut_off(&mut self, line: u64) -> Step {
        self.warn_at(line, "the last record ends early; the file may be cut off")
    }

    /// Records may be missing from the file, though none is known to be broken.
    pub fn damaged(&mut self, reason: &str) -> Step {
        if self.options.strict {
            return Err(Stop::Refused(reason.to_owned()));
        }
        self.problem(format!("{}: {reason}", self.file.name), true)
    }

    pub fn warn_at(&mut self, line: u64, warning: &str) -> Step {
        self.send(Item::Warning(format!("{}: {warning}", self.source(line))))
    }

    pub fn warn(&mut self, warning: &str) -> Step {
        self.send(Item::Warning(format!("{}: {warning}", self.file.name)))
    }

    /// Decides whether the reader's outcome is a warning or ends the reading, and counts the file.
    pub fn end_file(&mut self, outcome: Step) -> Step {
        let mut unusable = None;
        match outcome {
            Ok(()) => {}
            Err(Stop::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                let read = self.file.records;
                self.damaged(&format!(
                    "the file is cut off or damaged after {read} records ({error}); download it again"
                ))?;
            }
            Err(Stop::Unusable(reason)) if self.file.in_folder => unusable = Some(reason),
            Err(stop) => return Err(stop),
        }
        if let Some(reason) = unusable {
            self.summary.passed_over += 1;
            let announce = self.summary.passed_over <= ANNOUNCED_SKIPS;
            return self.problem(
                format!("{} is passed over: {reason}", self.file.name),
                announce,
            );
        }
        if self.file.dropped > ANNOUNCED_DROPS {
            self.warn(&format!(
                "{} records were dropped in all",
                self.file.dropped
            ))?;
        }
        self.warn_of_unread_columns()?;
        if let Some((format, encoding)) = self.file.kind {
            self.summary.count_file(
                format.name,
                format.advice,
                encoding,
                self.file.records,
                self.file.without_abstract,
            );
        }
        Ok(())
    }

    pub fn is_file_without_records(&self) -> bool {
        self.file.records + self.file.dropped == 0
    }

    pub fn check_something_was_read(&self, inputs: &[PathBuf]) -> Result<(), ReadError> {
        if self.summary.records > 0 {
            return Ok(());
        }
        let inputs = match inputs {
            [only] if only.as_os_str() != "-" => only.display().to_string(),
            _ => "the input".to_owned(),
        };
        let empty = || "it is empty; give a database export, a table or text files".to_owned();
        Err(ReadError::NoRecords {
            inputs,
            reason: self.first_problem.clone().unwrap_or_else(empty),
        })
    }

    pub fn into_summary(self) -> Summary {
        self.summary
    }

    fn drop(&mut self, place: Place, id: String, reason: &str) -> Step {
        if self.options.strict {
            let reason = format!("{reason} (without --strict, the record is dropped)");
            return Err(Stop::RefusedAt(place.line(), reason));
        }
        self.file.dropped += 1;
        self.summary.dropped += 1;
        let (id, source) = (self.unique_id(id, place), self.source(place.line()));
        if self.file.dropped <= ANNOUNCED_DROPS {
            self.problem(format!("{source}: record dropped: {reason}"), true)?;
        }
        self.send(Item::Dropped(Dropped {
            id,
            source,
            reason: reason.to_owned(),
        }))
    }

    fn warn_of_unread_columns(&mut self) -> Step {
        let unread = std::mem::take(&mut self.file.unread_columns);
        let (lacking, field) = match (self.file.has_years, self.file.has_keywords) {
            _ if unread.is_empty() || self.file.records == 0 => return Ok(()),
            (true, true) => return Ok(()),
            (false, true) => ("years", "year=HEADER"),
            (true, false) => ("keywords", "keywords=HEADER"),
            (false, false) => ("years or keywords", "year=HEADER or keywords=HEADER"),
        };
        self.warn(&format!("no {lacking} were found; if a column has them, use --column {field}. Not read: {unread}"))
    }

    fn check_decoding(&mut self, record: &Record, place: Place) -> Step {
        let Some((_, Some(encoding))) = self.file.kind else {
            return Ok(());
        };
        let texts = [&record.title, &record.r#abstract, &record.text];
        if self.file.warned_of_encoding
            || !self.file.malformed.get()
            || !texts.iter().any(|text| text.contains("\u{fffd}"))
        {
            return Ok(());
        }
        self.file.warned_of_encoding = true;
        let name = encoding.name();
        let warning = format!(
            "some characters are unreadable as {name}; if many are, name the right encoding with --encoding"
        );
        self.warn_at(place.line(), &warning)
    }

    fn unique_id(&mut self, given: String, place: Place) -> String {
        let name = &self.file.name;
        let made = || match place {
            Place::Line(line) => format!("{name}:{line}"),
            Place::Numbered { number, .. } => format!("{name}#{number}"),
            Place::WholeFile => name.clone(),
        };
        let mut id = if given.is_empty() { made() } else { given };
        self.ids.claim(&mut id, made);
        id
    }

    fn source(&self, line: u64) -> String {
        format!("{}:{line}", self.file.source)
    }

    /// The first problem, other than a hidden file, explains a run that reads nothing.
    fn problem(&mut self, message: String, announce: bool) -> Step {
        if self
            .first_problem
            .as_ref()
            .is_none_or(|first| first.starts_with('.'))
        {
            self.first_problem = Some(message.clone());
        }
        if announce {
            self.send(Item::Warning(message))
        } else {
            Ok(())
        }
    }

    fn send(&mut self, item: Item) -> Step {
        self.send_with(item, Details::default())
    }

    fn send_with(&mut self, item: Item, details: Details) -> Step {
        match (self.sink)(item, details) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Stop::Sink),
        }
    }
}
