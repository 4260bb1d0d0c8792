//! `tables.xlsx`: a sheet for each table.

use std::io;

use redian_analysis::MOST_ROWS;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use crate::language::say;
use crate::numbers::grouped;
use crate::sheet::is_formula;
use crate::table::{Cell, Column};
use crate::{Language, Report, Table, tables};

/// Excel's limit, in UTF-16 units.
const LONGEST_TEXT: usize = 32_767;
/// The rows that decide a column's width.
const MEASURED_ROWS: usize = 50;
const WIDEST_COLUMN: usize = 60;

impl Report<'_> {
    pub fn workbook(&self) -> io::Result<Vec<u8>> {
        let records = [
            (self.listing.total, tables::listed(&self.listing.documents)),
            (self.overview.dropped, tables::dropped(&self.left_out.first)),
            (
                self.vocabulary.kept,
                tables::vocabulary(&self.vocabulary.first),
            ),
        ];
        let results = tables::results(self).into_iter().map(whole);
        assemble(results.chain(records), self.language).map_err(io::Error::other)
    }
}

fn whole(table: Table) -> (u64, Table) {
    (table.rows as u64, table)
}

/// Each table comes with the rows of its CSV file.
fn assemble<'a>(
    tables: impl Iterator<Item = (u64, Table<'a>)>,
    language: Language,
) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // The same results give the same bytes.
    let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
    for (rows, table) in tables {
        let (sheet, file) = (workbook.add_worksheet(), table.file);
        sheet.set_name(file.trim_end_matches(".csv"))?;
        // A cell takes far longer to write than in CSV, so long sheets would slow the whole run.
        if rows <= MOST_ROWS as u64 {
            fill(sheet, &table)?;
        } else {
            // A part of a table would be taken for the whole.
            let (rows, most) = (grouped(rows), grouped(MOST_ROWS as u64));
            let pointer = say!(
                language,
                "This table has {rows} rows, and the workbook holds tables of up to {most}. Open {file} instead.",
                "此表共 {rows} 行，超过了工作簿收录的上限（{most} 行），请打开 {file}。",
            );
            sheet.write_string(0, 0, pointer)?;
        }
    }
    let mut bytes = workbook.save_to_buffer()?;
    // Each entry names the system that packed it. With one for all, Windows gives the same bytes.
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(&bytes))?;
    let headers = (0..archive.len()).map(|index| {
        archive
            .by_index_raw(index)
            .map(|entry| entry.central_header_start())
    });
    for header in headers.collect::<Result<Vec<_>, _>>()? {
        bytes[header as usize + 5] = zip::System::Unix as u8;
    }
    Ok(bytes)
}

fn fill(sheet: &mut Worksheet, table: &Table) -> Result<(), XlsxError> {
    let header = Format::new().set_bold().set_background_color(0xF1EFEA);
    // Without it, such text would become a formula as soon as the cell is edited.
    let stays_text = Format::new().set_quote_prefix();
    for (place, column) in (0..).zip(&table.columns) {
        sheet.write_string_with_format(0, place, column.name, &header)?;
        sheet.set_column_width(place, width(column, table.rows) as f64)?;
    }
    for (line, row) in (1..).zip(0..table.rows) {
        for (place, column) in (0..).zip(&table.columns) {
            match (column.cell)(row) {
                Cell::Empty => continue,
                Cell::Text(text) if is_formula(&text) => {
                    sheet.write_string_with_format(line, place, fitting(&text), &stays_text)
                }
                Cell::Text(text) => sheet.write_string(line, place, fitting(&text)),
                Cell::Truth(truth) => sheet.write_boolean(line, place, truth),
                Cell::Whole(number) => sheet.write_number(line, place, number as f64),
                Cell::Decimal(number) => {
                    sheet.write_number(line, place, (number * 1e6).round() / 1e6)
                }
                // Excel has no subnormal numbers.
                Cell::Small(number) if !number.is_normal() => sheet.write_number(line, place, 0),
                Cell::Small(number) => sheet.write_number(line, place, number),
            }?;
        }
    }
    sheet.set_freeze_panes(1, 0)?;
    sheet.autofilter(0, 0, table.rows as u32, table.columns.len() as u16 - 1)?;
    Ok(())
}

/// In digits, with room for the filter's button.
fn width(column: &Column, rows: usize) -> usize {
    let digits = |text: &str| text.chars().map(|c| c.len_utf8().min(2)).sum::<usize>();
    let cells = (0..rows.min(MEASURED_ROWS)).map(|row| digits(&(column.cell)(row).into_text()));
    (cells.fold(column.name.len() + 2, usize::max) + 2).min(WIDEST_COLUMN)
}

fn fitting(text: &str) -> &str {
    if text.len() <= LONGEST_TEXT {
        return text;
    }
    let mut units = 0;
    let too_much = text.char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units > LONGEST_TEXT
    });
    too_much.map_or(text, |(end, _)| &text[..end])
}
