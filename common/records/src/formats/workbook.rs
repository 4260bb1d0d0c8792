//! Excel workbooks: every visible sheet that has a text column.

use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions, Xlsx};

use super::Format;
use super::table::{MAX_COLUMNS, Row, Table};
use crate::collector::Collector;
use crate::error::{Step, Stop, guarded, quoted};
use crate::limits::{MAX_XLS_CELLS, check_expansion, check_record_size};

pub(super) const COMPOUND_FILE_MARK: &[u8] = b"\xd0\xcf\x11\xe0";

fn unreadable(cause: &str) -> Stop {
    Stop::Unusable(format!(
        "not a readable Excel workbook ({cause}); if it is one, download it again, \
         or save it without a password as .xlsx or CSV"
    ))
}

pub(super) fn read_xlsx(bytes: &[u8], out: &mut Collector) -> Step {
    check_archive(bytes)?;
    out.set_format(Format::table("Excel .xlsx"), None);
    out.set_packed_size(bytes.len() as u64);
    let mut book = guarded(|| Xlsx::new(Cursor::new(bytes))).map_err(|cause| unreadable(&cause))?;
    let sheets = book.sheets_metadata().to_vec();
    read_sheets(&sheets, out, |name, sheet, out| {
        let mut cells = guarded(|| book.worksheet_cells_reader(name)).map_err(Stop::damage)?;
        while let Some(cell) = guarded(|| cells.next_cell()).map_err(Stop::damage)? {
            sheet.cell(cell.get_position(), cell.get_value().clone().into(), out)?;
        }
        Ok(())
    })
}

pub(super) fn read_xls(bytes: &[u8], out: &mut Collector) -> Step {
    out.set_format(Format::table("Excel .xls"), None);
    out.set_packed_size(bytes.len() as u64);
    let mut options = XlsOptions::default();
    options.max_cells = MAX_XLS_CELLS;
    let open = || {
        Xls::new_with_options(Cursor::new(bytes), options).map_err(|error| match error {
            XlsError::CellLimitExceeded { max, .. } => {
                format!("its sheets span more than the limit of {max} cells")
            }
            XlsError::Cfb(_) => "it is damaged, or has a password, or is a Word document".into(),
            error => error.to_string(),
        })
    };
    let mut book = guarded(open).map_err(|cause| unreadable(&cause))?;
    let sheets = book.sheets_metadata().to_vec();
    read_sheets(&sheets, out, |name, sheet, out| {
        let range = guarded(|| book.worksheet_range(name)).map_err(Stop::damage)?;
        let (top, left) = range.start().unwrap_or_default();
        range.used_cells().try_for_each(|(row, column, value)| {
            sheet.cell((top + row as u32, left + column as u32), value.clone(), out)
        })
    })
}

/// The library holds a workbook's strings in memory, so their size is measured first.
fn check_archive(bytes: &[u8]) -> Step {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))
        .map_err(|_| unreadable("it is cut off or damaged"))?;
    if archive.index_for_name("word/document.xml").is_some() {
        return Err(Stop::Unusable(
            "a Word document is not read; save it as plain text".into(),
        ));
    }
    if archive.index_for_name("xl/workbook.xml").is_none() {
        let reason = "an archive inside another, or a spreadsheet other than Excel's, is not read; \
                      unpack it and give the folder, or save it as .xlsx or CSV";
        return Err(Stop::Unusable(reason.into()));
    }
    let mut unpacked = 0;
    for index in 0..archive.len() {
        let mut part = archive
            .by_index(index)
            .map_err(|error| unreadable(&error.to_string()))?;
        loop {
            let length = io::copy(&mut part.by_ref().take(1 << 20), &mut io::sink());
            match length.map_err(|error| unreadable(&error.to_string()))? {
                0 => break,
                length => unpacked += length,
            }
            check_expansion(bytes.len() as u64, unpacked)?;
        }
    }
    Ok(())
}

fn read_sheets(
    sheets: &[calamine::Sheet],
    out: &mut Collector,
    mut read: impl FnMut(&str, &mut Rows, &mut Collector) -> Step,
) -> Step {
    let mut rows = Rows::default();
    let mut passed_over = Vec::new();
    for sheet in sheets
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
    {
        if sheet.visible != SheetVisible::Visible {
            out.warn(&format!(
                "the hidden sheet {} is passed over",
                quoted(&sheet.name)
            ))?;
            continue;
        }
        if sheets.len() > 1 {
            out.begin_sheet(&sheet.name);
        }
        let outcome = read(&sheet.name, &mut rows, out).and_then(|()| rows.end_row(out));
        match rows.table.flush(out).and(outcome) {
            Err(Stop::Unusable(reason)) => {
                passed_over.push(format!("sheet {}: {reason}", quoted(&sheet.name)))
            }
            outcome => outcome?,
        }
        rows.row = None;
        rows.table.next_sheet();
    }
    if out.is_file_without_records() && !passed_over.is_empty() {
        return Err(Stop::Unusable(passed_over.join(". And ")));
    }
    passed_over
        .iter()
        .try_for_each(|reason| out.warn(&format!("passed over {reason}")))
}

/// Gathers cells, which come in reading order, into rows.
#[derive(Default)]
struct Rows {
    table: Table,
    row: Option<Row>,
    bytes: usize,
}

impl Rows {
    fn cell(&mut self, (row, column): (u32, u32), value: Data, out: &mut Collector) -> Step {
        let (line, column, text) = (u64::from(row) + 1, column as usize, text(value));
        if text.is_empty() || column >= MAX_COLUMNS {
            return Ok(());
        }
        if self.row.as_ref().is_some_and(|row| row.line != line) {
            self.end_row(out)?;
        }
        self.bytes += text.len();
        let cells = &mut self
            .row
            .get_or_insert(Row {
                line,
                cells: Vec::new(),
                fault: None,
            })
            .cells;
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
        check_record_size(self.bytes, line)
    }

    fn end_row(&mut self, out: &mut Collector) -> Step {
        self.bytes = 0;
        self.row
            .take()
            .map_or(Ok(()), |row| self.table.push(row, out))
    }
}

fn text(value: Data) -> String {
    match value {
        Data::String(text) => text,
        // A year in a column that is formatted as dates shows as a day of 1905.
        Data::DateTime(date) if (1900.0..2100.0).contains(&date.as_f64()) => {
            date.as_f64().to_string()
        }
        Data::DateTime(date) if (1.0..1e6).contains(&date.as_f64()) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        Data::Error(_) => String::new(),
        value => value.to_string(),
    }
}
