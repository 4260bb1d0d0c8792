//! CSV and its kin. Unlike a general CSV reader, it loses one row to a stray quotation mark,
//! not all the rows up to the next one.

use std::collections::VecDeque;

use super::bare_quotes;
use super::table::{Fault, Header, Row, Table, find_header};
use crate::clean::ends_sentence;
use crate::collector::Collector;
use crate::error::Step;
use crate::fields::{Columns, MAX_NAME_BYTES};
use crate::limits::{HEADER_ROWS, MAX_RECORD_BYTES, check_record_size};
use crate::source::Lines;

const SEPARATORS: [char; 10] = [',', '\t', ';', '|', '，', '；', '^', '~', '\u{1}', '\u{1f}'];

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// A line end, in a table of one column.
    pub separator: char,
    /// The header's number of cells, or 0 if there is no header.
    width: usize,
}

/// The layout, if `lines` start a table. Text that is not `named_a_table` has to prove it.
pub(super) fn detect(lines: &[&str], named_a_table: bool, columns: &Columns) -> Option<Layout> {
    let mut best = None;
    for separator in separators(lines.first()?) {
        let first_lines = &lines[..lines.len().min(HEADER_ROWS)];
        if !first_lines.iter().any(|line| line.contains(separator)) {
            continue;
        }
        let rows = first_rows(lines, separator, 2 * HEADER_ROWS);
        let candidates = rows.iter().take(HEADER_ROWS).map(Vec::as_slice);
        let widest = || {
            rows.iter()
                .take(HEADER_ROWS)
                .enumerate()
                .rev()
                .max_by_key(|(_, row)| row.len())
        };
        let (index, header) = find_header(candidates, columns)
            .or_else(|| widest().map(|(index, row)| (index, Header::new(row, columns))))?;
        let (names, below) = (&rows[index], &rows[index + 1..]);
        let even = below.iter().filter(|row| row.len() == names.len()).count();
        let is_regular = 2 * even > below.len() && names.len() > 1;
        let short = names.iter().all(|name| name.len() <= MAX_NAME_BYTES);
        let proven = short
            && match (header.has_text(), header.is_unmistakable()) {
                (_, true) => is_regular || index == 0,
                (true, false) => is_regular,
                (false, _) => {
                    header.fields() > 0 && index == 0 && is_regular && even == below.len()
                }
            };
        let score = (header.has_text(), header.fields(), is_regular, names.len());
        if (named_a_table || proven) && best.is_none_or(|(best, _)| score > best) {
            let separator = if names.len() == 1 { '\n' } else { separator };
            best = Some((
                score,
                Layout {
                    separator,
                    width: names.len(),
                },
            ));
        }
    }
    best.map(|(_, layout)| layout)
        .or(named_a_table.then_some(Layout {
            separator: '\n',
            width: 1,
        }))
}

/// The separator of a small table whose header the caller knows, wherever that row stands.
pub fn find_separator(text: &str, is_header: impl Fn(&[String]) -> bool) -> Option<char> {
    let lines = Vec::from_iter(text.lines());
    let rows = |separator| first_rows(&lines, separator, usize::MAX);
    separators(lines.first()?).find(|&separator| rows(separator).iter().any(|row| is_header(row)))
}

/// The candidates, beginning with one that the first line declares as Excel does.
fn separators(first_line: &str) -> impl Iterator<Item = char> {
    let declared = first_line.trim_matches('"').strip_prefix("sep=");
    let declared = declared.and_then(|rest| rest.chars().next());
    declared.into_iter().chain(SEPARATORS)
}

fn first_rows(lines: &[&str], separator: char, most: usize) -> Vec<Vec<String>> {
    let (mut rows, mut row) = (Vec::new(), Splitter::new(separator));
    for line in lines {
        if row.feed(line) != Progress::InQuotes {
            rows.push(std::mem::replace(&mut row, Splitter::new(separator)).cells);
        }
        if rows.len() == most {
            break;
        }
    }
    if rows.is_empty() {
        rows.push(row.cells);
    }
    rows
}

#[derive(PartialEq)]
enum Progress {
    Complete,
    InQuotes,
    /// The quotation marks do not pair up.
    Malformed,
}

struct Splitter {
    separator: char,
    cells: Vec<String>,
    /// A quoted cell that goes on in the next line.
    open: Option<String>,
    /// Whether a quotation mark inside a cell was not doubled.
    has_bare_mark: bool,
}

impl Splitter {
    fn new(separator: char) -> Self {
        Self {
            separator,
            cells: Vec::new(),
            open: None,
            has_bare_mark: false,
        }
    }

    fn feed(&mut self, mut rest: &str) -> Progress {
        loop {
            let continued = self.open.is_some();
            let mut cell = match (
                self.open.take(),
                rest.trim_start_matches(' ').strip_prefix('"'),
            ) {
                (Some(cell), _) => cell + "\n",
                (None, Some(inside)) => {
                    rest = inside;
                    String::new()
                }
                (None, None) => {
                    let parts = rest.split_once(self.separator);
                    let cell = parts.map_or(rest, |(cell, _)| cell);
                    // The rest of a quoted cell that a bare mark has closed too early.
                    self.has_bare_mark |= self.separator != '\t' && cell.ends_with('"');
                    self.cells.push(cell.to_owned());
                    let Some((_, after)) = parts else {
                        return Progress::Complete;
                    };
                    rest = after;
                    continue;
                }
            };
            // Unescaped marks are forgiven in a cell that closes on the line where it opened.
            let mut stray_mark = false;
            loop {
                let Some((text, after)) = rest.split_once('"') else {
                    self.open = Some(cell + rest);
                    return if stray_mark {
                        Progress::Malformed
                    } else {
                        Progress::InQuotes
                    };
                };
                cell.push_str(text);
                let next = after.trim_start_matches(' ');
                if next.is_empty() || next.starts_with(self.separator) {
                    self.cells.push(cell);
                    let Some(after) = next.strip_prefix(self.separator) else {
                        return Progress::Complete;
                    };
                    rest = after;
                    break;
                }
                cell.push('"');
                rest = after.strip_prefix('"').unwrap_or(after);
                stray_mark |= rest.len() == after.len();
                self.has_bare_mark |= stray_mark;
                if stray_mark && continued {
                    return Progress::Malformed;
                }
            }
        }
    }
}

struct OwnedLine {
    number: u64,
    text: String,
    ended: bool,
}

pub(super) struct Rows {
    lines: Lines,
    layout: Layout,
    /// Lines that a broken row had taken in.
    returned: VecDeque<OwnedLine>,
    /// Whether the file ends with no line end, full stop or closing quotation mark.
    ends_abruptly: bool,
}

impl Rows {
    fn new(lines: Lines, layout: Layout) -> Self {
        Self {
            lines,
            layout,
            returned: VecDeque::new(),
            ends_abruptly: false,
        }
    }

    /// Rows of any lengths, under no header.
    pub fn ragged(lines: Lines, separator: char) -> Self {
        Self::new(
            lines,
            Layout {
                separator,
                width: 0,
            },
        )
    }

    fn next_line(&mut self) -> Step<Option<OwnedLine>> {
        if let Some(line) = self.returned.pop_front() {
            return Ok(Some(line));
        }
        let line = self.lines.next()?;
        if let Some(line) = line.as_ref().filter(|line| !line.ended) {
            self.ends_abruptly = !line.text.ends_with(|c| c == '"' || ends_sentence(c));
        }
        Ok(line.map(|line| OwnedLine {
            number: line.number,
            text: line.text.to_owned(),
            ended: line.ended,
        }))
    }

    pub fn next(&mut self) -> Step<Option<Row>> {
        let Some(first) = self.next_line()? else {
            return Ok(None);
        };
        let Layout { separator, width } = self.layout;
        let mut splitter = Splitter::new(separator);
        let mut progress = splitter.feed(&first.text);
        // Only the last of the returned lines may take in more, so that no line is read often.
        let may_continue = self.returned.is_empty();
        let (mut taken, mut bytes) = (Vec::new(), first.text.len());
        while progress == Progress::InQuotes && may_continue && bytes <= MAX_RECORD_BYTES {
            let Some(line) = self.next_line()? else { break };
            progress = splitter.feed(&line.text);
            bytes += line.text.len() + 1;
            taken.push(line);
        }
        let is_full = |cells: &[String]| {
            width == 0
                || (cells.len() >= width
                    && cells[width..].iter().all(|cell| cell.trim().is_empty()))
        };
        let row = |cells, fault| {
            Ok(Some(Row {
                line: first.number,
                cells,
                fault,
            }))
        };
        let is_exact = |cells: &[String]| width == 0 || cells.len() == width;
        // After a bare mark, an empty cell too many may be the end of a shifted row.
        let fits =
            |cells: &[String]| is_exact(cells) || (is_full(cells) && !splitter.has_bare_mark);
        if progress == Progress::Complete && fits(&splitter.cells) {
            return row(splitter.cells, None);
        }
        let literal = |line: &OwnedLine| {
            line.text
                .split(separator)
                .map(String::from)
                .collect::<Vec<_>>()
        };
        let ended = taken.last().unwrap_or(&first).ended;
        // Web of Science does not quote, so its titles may start with a quotation mark.
        if matches!(separator, '\t' | '\n')
            && is_full(&literal(&first))
            && (first.ended || progress != Progress::InQuotes)
        {
            self.returned.extend(taken);
            return row(literal(&first), None);
        }
        if splitter.has_bare_mark
            && let Some(cells) = bare_quotes::split(&first.text, separator, is_exact)
                .or_else(|| bare_quotes::split(&first.text, separator, is_full))
        {
            self.returned.extend(taken);
            return row(cells, None);
        }
        if progress == Progress::Complete {
            let fault = match splitter.cells.len() < width {
                true if !ended => Some(Fault::CutOff),
                // Two cells may have run together, which would shift the rest.
                true if splitter.has_bare_mark => Some(Fault::OpenQuote),
                _ => None,
            };
            return row(splitter.cells, fault);
        }
        let holds_rows = width > 1 && taken.iter().any(|line| is_full(&literal(line)));
        if progress == Progress::InQuotes && may_continue && !holds_rows {
            check_record_size(bytes, first.number)?;
            return row(Vec::new(), Some(Fault::CutOff));
        }
        self.returned.extend(taken);
        row(Vec::new(), Some(Fault::OpenQuote))
    }
}

pub(super) fn read(lines: Lines, layout: Layout, out: &mut Collector) -> Step {
    let mut rows = Rows::new(lines, layout);
    let mut table = Table::delimited();
    let mut last_sound_line = None;
    loop {
        match rows.next() {
            Ok(Some(row)) => {
                last_sound_line = row.fault.is_none().then_some(row.line);
                table.push(row, out)?
            }
            Ok(None) => break table.flush(out)?,
            Err(stop) => return table.flush(out).and(Err(stop)),
        }
    }
    match last_sound_line {
        Some(line) if rows.ends_abruptly && table.ends_with_abstract() => out.may_be_cut_off(line),
        _ => Ok(()),
    }
}
