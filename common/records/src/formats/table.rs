//! Rows of cells, from any kind of table: finds the header and reads the rows under it.

use crate::builder::RecordBuilder;
use crate::collector::{Collector, Place};
use crate::error::{Step, Stop, quoted};
use crate::fields::{self, CHOSEN, Columns, Field, MAX_NAME_BYTES, Slot};
use crate::limits::HEADER_ROWS;

use super::dialects::{column_slot, is_title_tag};
use super::mesh;
use super::object::{INVERTED_ABSTRACT, uninverted};

/// As many as a spreadsheet has.
pub(super) const MAX_COLUMNS: usize = 16_384;

const TOTALS: [&str; 6] = ["total", "totals", "sum", "合计", "总计", "合計"];

/// In a header that is `tagged` as Web of Science's is, ID means Keywords Plus.
pub(super) fn slot(name: &str, tagged: bool, columns: &Columns) -> Option<Slot> {
    let tag = || column_slot(name);
    (columns.chosen(name))
        .or_else(|| tagged.then(tag)?)
        .or_else(|| fields::known(name))
}

pub(super) struct Header {
    names: Vec<String>,
    slots: Vec<Option<Slot>>,
}

impl Header {
    pub fn new(names: &[String], columns: &Columns) -> Self {
        let tagged = names.iter().any(|name| is_title_tag(name));
        let slot = |name: &String| slot(name, tagged, columns);
        Self {
            names: names.to_vec(),
            slots: names.iter().map(slot).collect(),
        }
    }

    /// How many different fields of a record it names. Details do not count: a cell of data may say "Journal".
    pub fn fields(&self) -> u32 {
        self.slots
            .iter()
            .flatten()
            .filter(|slot| !slot.field.is_detail())
            .fold(0u16, |set, slot| set | 1 << slot.field as u16)
            .count_ones()
    }

    pub fn has_text(&self) -> bool {
        self.slots
            .iter()
            .flatten()
            .any(|slot| slot.field.is_prose() || slot.field == Field::Keywords)
    }

    /// Whether no row of data could look like it.
    pub fn is_unmistakable(&self) -> bool {
        let named = || {
            self.names
                .iter()
                .zip(&self.slots)
                .filter(|(name, _)| !name.trim().is_empty())
        };
        let all_names =
            named().all(|(name, slot)| slot.is_some() || fields::cnki_name(name).is_some());
        self.has_text() && (self.fields() >= 3 || (all_names && named().count() >= 2))
    }

    /// A row may leave out its last cells, if they are not the text, and may add empty ones.
    fn fits(&self, cells: &[String]) -> bool {
        let mut missing = self.slots.iter().skip(cells.len()).flatten();
        let mut extra = cells.iter().skip(self.slots.len());
        !missing.any(|slot| slot.field.is_prose()) && extra.all(|cell| cell.trim().is_empty())
    }

    /// Scopus writes a cell for each funding statement, however many its header announces.
    fn remove_surplus_funding(&self, cells: &mut Vec<String>) {
        let used = |cells: &[String]| cells.iter().rposition(|cell| !cell.is_empty()).unwrap_or(0);
        let surplus = used(cells).saturating_sub(used(&self.names));
        if surplus > 0
            && let Some(at) = self
                .names
                .iter()
                .rposition(|name| fields::fold(name).starts_with("fundingtext"))
        {
            cells.drain(at..at + surplus);
        }
    }

    pub fn reads(&self, column: usize) -> bool {
        self.slots[column].is_some()
    }

    fn unread(&self) -> String {
        let named = self.names.iter().zip(&self.slots);
        let unknown = named.filter(|(_, slot)| slot.is_none());
        fields::listed(&unknown.map(|(name, _)| name.clone()).collect::<Vec<_>>())
    }

    /// Sees to it that the user hears of the columns that are not read, if a field is lacking.
    pub fn announce(&self, line: u64, out: &mut Collector) -> Step {
        match self.missing_column_warning() {
            Some(warning) => out.warn_at(line, &warning),
            None => {
                out.note_unread_columns(self.unread());
                Ok(())
            }
        }
    }

    /// A table of papers that lacks titles or abstracts may have them under a name that is not known.
    fn missing_column_warning(&self) -> Option<String> {
        let has = |field| self.slots.iter().flatten().any(|slot| slot.field == field);
        let lacking = [Field::Abstract, Field::Title]
            .into_iter()
            .find(|&field| !has(field) && !has(Field::Text))?
            .name();
        let unread = self.unread();
        (!unread.is_empty()).then(|| {
            format!(
                "no column is known as the {lacking}; if one is, use --column {lacking}=HEADER. \
                 Not read: {unread}"
            )
        })
    }

    fn check_unambiguous(&self, line: u64) -> Step {
        for field in [Field::Title, Field::Abstract, Field::Text] {
            let ranks = || {
                self.slots
                    .iter()
                    .flatten()
                    .filter(|slot| slot.field == field)
                    .map(|slot| slot.rank)
            };
            let Some(best) = ranks().min().filter(|&rank| rank != CHOSEN) else {
                continue;
            };
            let candidates = self
                .names
                .iter()
                .zip(&self.slots)
                .filter(|(_, slot)| **slot == Some(field.rank(best)));
            if let [first, second, ..] = candidates
                .map(|(name, _)| quoted(name))
                .collect::<Vec<_>>()
                .as_slice()
            {
                let (field, columns) = (field.name(), fields::listed(&self.names));
                return Err(Stop::RefusedAt(
                    line,
                    format!(
                        "both {first} and {second} could be the {field}; choose with --column {field}=HEADER. \
                     The columns are {columns}"
                    ),
                ));
            }
        }
        Ok(())
    }
}

/// The index of the header among the first rows of a table.
pub(super) fn find_header<'a>(
    rows: impl Iterator<Item = &'a [String]>,
    columns: &Columns,
) -> Option<(usize, Header)> {
    let mut best: Option<(usize, Header)> = None;
    for (index, row) in rows.enumerate() {
        let header = Header::new(row, columns);
        if header.is_unmistakable() {
            return Some((index, header));
        }
        let score = |header: &Header| (header.fields(), header.names.len());
        if header.has_text()
            && best
                .as_ref()
                .is_none_or(|(_, best)| score(&header) > score(best))
        {
            best = Some((index, header));
        }
    }
    best
}

pub(super) struct Row {
    pub line: u64,
    pub cells: Vec<String>,
    /// Why the row cannot be trusted.
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fault {
    OpenQuote,
    CutOff,
}

impl Fault {
    pub fn report(self, place: Place, out: &mut Collector) -> Step {
        match self {
            Self::CutOff => out.cut_off(place),
            Self::OpenQuote => out.broken(place, "a quotation mark is not closed"),
        }
    }
}

#[derive(Default)]
pub(super) struct Table {
    header: Option<Header>,
    /// The first rows, until the header is found among them.
    waiting: Vec<Row>,
    /// Rows of data so far, broken ones included.
    number: u64,
    /// Whether cells are divided by a separator, which text may hold by mistake.
    delimited: bool,
}

impl Table {
    pub fn delimited() -> Self {
        Self {
            delimited: true,
            ..Self::default()
        }
    }

    pub fn push(&mut self, row: Row, out: &mut Collector) -> Step {
        let is_rule = |cell: &String| {
            cell.chars()
                .all(|c| c.is_whitespace() || "-=_*:".contains(c))
        };
        if row.fault.is_none() && row.cells.iter().all(is_rule) {
            return Ok(());
        }
        if self.header.is_some() {
            return self.read_row(row, out);
        }
        let settled = Header::new(&row.cells, out.columns).is_unmistakable();
        self.waiting.push(row);
        if settled || self.waiting.len() == HEADER_ROWS {
            self.flush(out)
        } else {
            Ok(())
        }
    }

    /// Reads the rows that wait for a header. To be called after the last row.
    pub fn flush(&mut self, out: &mut Collector) -> Step {
        let rows = std::mem::take(&mut self.waiting);
        let filled = |row: &Row| {
            row.cells
                .iter()
                .filter(|cell| !cell.trim().is_empty())
                .count()
        };
        let Some(fullest) = rows.iter().rev().max_by_key(|row| filled(row)) else {
            return Ok(());
        };
        let Some((index, header)) =
            find_header(rows.iter().map(|row| row.cells.as_slice()), out.columns)
        else {
            // A header may leave its first cell empty.
            let likeliest = rows
                .iter()
                .find(|row| filled(row) >= 2 && filled(row) + 1 >= filled(fullest))
                .unwrap_or(fullest);
            return Err(Stop::Unusable(fields::no_text_column(&likeliest.cells)));
        };
        if let Some(row) = rows[..index].iter().find(|row| filled(row) > 2) {
            out.warn_at(
                row.line,
                &format!(
                    "rows above the header on line {} are not read",
                    rows[index].line
                ),
            )?;
        }
        self.set_header(header, rows[index].line, out)?;
        rows.into_iter()
            .skip(index + 1)
            .try_for_each(|row| self.read_row(row, out))
    }

    pub fn ends_with_abstract(&self) -> bool {
        let last = self
            .header
            .as_ref()
            .and_then(|header| *header.slots.last()?);
        last.is_some_and(|slot| slot.field == Field::Abstract)
    }

    /// Forgets the header, but numbers the next sheet's records on.
    pub fn next_sheet(&mut self) {
        self.header = None;
    }

    fn set_header(&mut self, header: Header, line: u64, out: &mut Collector) -> Step {
        header.check_unambiguous(line)?;
        // CNKI's later headers are for other kinds of publication, some of which have no abstracts.
        if self.header.is_none() {
            header.announce(line, out)?;
        }
        out.columns.note_header(&header.names);
        self.header = Some(header);
        Ok(())
    }

    fn read_row(&mut self, mut row: Row, out: &mut Collector) -> Step {
        let Some(header) = &self.header else {
            return Ok(());
        };
        if row.cells == header.names {
            return Ok(());
        }
        // CNKI starts a new header, with other columns, for each kind of publication.
        if row.fault.is_none() && row.cells.iter().all(|cell| cell.len() <= MAX_NAME_BYTES) {
            let next = Header::new(&row.cells, out.columns);
            if next.is_unmistakable() {
                return self.set_header(next, row.line, out);
            }
        }
        self.number += 1;
        let place = Place::Numbered {
            number: self.number,
            line: row.line,
        };
        if let Some(fault) = row.fault {
            return fault.report(place, out);
        }
        header.remove_surplus_funding(&mut row.cells);
        if self.delimited && !header.fits(&row.cells) {
            let (found, expected) = (row.cells.len(), header.names.len());
            let reason = format!(
                "{found} cells under a header of {expected}; put text that holds the separator or a line break in quotes"
            );
            return out.broken(place, &reason);
        }
        if is_total(&row.cells) {
            return out.broken(place, "a row of totals");
        }
        let mut builder = RecordBuilder::default();
        for (cell, (slot, name)) in row
            .cells
            .into_iter()
            .zip(header.slots.iter().zip(&header.names))
        {
            match slot {
                Some(slot) if name == INVERTED_ABSTRACT => {
                    builder.set(*slot, uninverted(cell.into()))
                }
                Some(slot) if name == "MH" && slot.rank != CHOSEN => {
                    builder.set(*slot, mesh::major(&cell))
                }
                // Ovid's SO is a whole citation.
                Some(slot)
                    if name == "SO"
                        && slot.rank != CHOSEN
                        && header.names.iter().any(|name| name == "ORN") =>
                {
                    builder.set(Field::Venue.rank(3), cell)
                }
                // CNKI's columns are known by their English halves, and its tables by nothing else.
                Some(slot) if name.starts_with("Title-") => {
                    builder.set(Field::Database.rank(3), "CNKI".into());
                    builder.set(*slot, cell)
                }
                Some(slot) => builder.set(*slot, cell),
                None => {}
            }
        }
        out.record(place, builder)
    }
}

fn is_total(cells: &[String]) -> bool {
    let mut filled = cells
        .iter()
        .map(|cell| cell.trim())
        .filter(|cell| !cell.is_empty());
    cells.len() > 1
        && filled
            .next()
            .is_some_and(|first| TOTALS.iter().any(|total| total.eq_ignore_ascii_case(first)))
        && filled.all(|cell| !cell.contains(char::is_alphabetic))
}
