//! Reads a small table that the user has filled in, however it was saved.

use std::path::Path;

use redian_job::Result;

/// A line's number, and its cells in the wanted columns.
pub type Row<const N: usize> = (u64, [String; N]);

pub fn text(path: &Path) -> Result<String> {
    Ok(redian_records::read_text(path)?
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}

/// The rows under the header that has each column by one of its names. None if there is no such header.
pub fn rows<const N: usize>(text: &str, columns: [[&str; 2]; N]) -> Option<Vec<Row<N>>> {
    let places = |row: &mut dyn Iterator<Item = &str>| -> Option<[usize; N]> {
        let cells = Vec::from_iter(row.map(|cell| cell.trim().to_lowercase()));
        let places = columns
            .iter()
            .map(|names| cells.iter().position(|cell| names.contains(&&**cell)));
        places.collect::<Option<Vec<_>>>()?.try_into().ok()
    };
    let is_header = |row: &[String]| places(&mut row.iter().map(String::as_str)).is_some();
    let separator = redian_records::find_separator(text, is_header).filter(char::is_ascii)?;
    let mut reader = csv::ReaderBuilder::new();
    reader
        .delimiter(separator as u8)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All);
    // Text in memory, in rows of any width, gives no error.
    let mut rows = reader.from_reader(text.as_bytes()).into_records().flatten();
    let places = rows.find_map(|row| places(&mut row.iter()))?;
    let row = |row: csv::StringRecord| {
        (
            row.position().map_or(0, csv::Position::line),
            places.map(|place| row.get(place).unwrap_or_default().to_owned()),
        )
    };
    Some(rows.map(row).collect())
}
