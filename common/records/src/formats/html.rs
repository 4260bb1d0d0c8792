//! The `.xls` files that are really HTML (CNKI's) or Excel 2003 XML.

use super::markup::{self, Tag, Token};
use super::table::{Fault, MAX_COLUMNS, Row, Table};
use crate::collector::Collector;
use crate::error::Step;
use crate::limits::check_record_size;
use crate::source::Pieces;

#[derive(Default)]
struct Reader {
    table: Table,
    row: Option<Row>,
    bytes: usize,
    in_cell: bool,
    /// Empty cells that follow a merged one.
    covered: usize,
    in_table: bool,
}

pub(super) fn read(pieces: Pieces, out: &mut Collector) -> Step {
    let mut reader = Reader::default();
    let scanned = markup::scan(pieces, "tr", |token, line| match token {
        Token::Tag(tag) => reader.tag(&tag, line, out),
        Token::Text(text) => reader.text(text),
    });
    let cut_in_row = reader.row.take().map(|row| Row {
        fault: Some(Fault::CutOff),
        ..row
    });
    if let Err(stop) = scanned {
        return reader.table.flush(out).and(Err(stop));
    }
    match cut_in_row {
        Some(row) => reader.table.push(row, out)?,
        None if reader.in_table => {
            out.damaged("the file is cut off after its last whole record; download it again")?
        }
        None => {}
    }
    reader.table.flush(out)
}

impl Reader {
    fn tag(&mut self, tag: &Tag, line: u64, out: &mut Collector) -> Step {
        match tag.name.to_ascii_lowercase().as_str() {
            "table" => {
                self.in_table = !tag.closes;
                self.end_row(out)
            }
            "tr" | "row" => {
                self.end_row(out)?;
                if !tag.closes && !tag.is_empty() {
                    self.row = Some(Row {
                        line,
                        cells: Vec::new(),
                        fault: None,
                    });
                }
                Ok(())
            }
            "td" | "th" | "cell" if tag.closes => {
                self.in_cell = false;
                Ok(())
            }
            "td" | "th" | "cell" => {
                let number = |name| {
                    tag.attribute(name)
                        .and_then(|value| value.parse::<usize>().ok())
                };
                let cells = &mut self
                    .row
                    .get_or_insert(Row {
                        line,
                        cells: Vec::new(),
                        fault: None,
                    })
                    .cells;
                let column = number("ss:Index")
                    .unwrap_or(0)
                    .max(cells.len() + self.covered + 1);
                self.in_cell = !tag.is_empty() && column <= MAX_COLUMNS;
                cells.resize(column.min(MAX_COLUMNS), String::new());
                let merged = number("colspan")
                    .map(|span| span.saturating_sub(1))
                    .or(number("ss:MergeAcross"));
                self.covered = merged.unwrap_or(0).min(MAX_COLUMNS);
                Ok(())
            }
            "data" | "ss:data" | "namedcell" => Ok(()),
            // It may be "a<b and c>d": cleaning decides.
            _ => self.text(&format!("<{}>", tag.inner)),
        }
    }

    fn text(&mut self, text: &str) -> Step {
        let Some(row) = self.row.as_mut().filter(|_| self.in_cell) else {
            return Ok(());
        };
        if let Some(cell) = row.cells.last_mut() {
            cell.push_str(text);
        }
        self.bytes += text.len();
        check_record_size(self.bytes, row.line)
    }

    fn end_row(&mut self, out: &mut Collector) -> Step {
        (self.bytes, self.in_cell, self.covered) = (0, false, 0);
        self.row
            .take()
            .map_or(Ok(()), |row| self.table.push(row, out))
    }
}
