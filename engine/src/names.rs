//! `report --names`: the user's own names for topics.

use std::collections::BTreeMap;
use std::path::Path;

use redian_job::{Error, Result};
use redian_report::unguard;

/// A line's number, its topic and its name, as they are written.
type Entry = (u64, String, String);

/// Reads a table with the columns `topic` and `name`, or lines of a number and a name. A topic
/// whose name is blank or absent keeps the automatic one.
pub fn read(path: &Path, topics: usize) -> Result<BTreeMap<usize, String>> {
    let text = redian_records::read_text(path)?
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let is_header = |row: &[String]| columns(row.iter().map(String::as_str)).is_some();
    let table = redian_records::find_separator(&text, is_header)
        .filter(char::is_ascii)
        .and_then(|separator| under_header(&text, separator as u8));
    let mut names = BTreeMap::new();
    for (line, topic, name) in table.unwrap_or_else(|| without_header(&text)) {
        let refuse =
            |problem: String| Error::Failed(format!("{}:{line}: {problem}", path.display()));
        if topic.is_empty() && name.is_empty() {
            continue;
        }
        let Some(topic) = topic.parse().ok().filter(|&topic: &usize| topic < topics) else {
            return Err(refuse(format!(
                "no topic has this number; give the columns topic and name, with topics from 0 to {} as in hotspots.csv",
                topics - 1
            )));
        };
        let name = unguard(&name)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        if names.insert(topic, name).is_some() {
            return Err(refuse(format!(
                "topic {topic} is named twice; keep one of the lines"
            )));
        }
    }
    names.retain(|_, name| !name.is_empty());
    Ok(names)
}

/// The places of the topic and the name, if this row is the header.
fn columns<'a>(row: impl Iterator<Item = &'a str>) -> Option<(usize, usize)> {
    let cells = Vec::from_iter(row.map(|cell| cell.trim().to_lowercase()));
    let column = |headers: [&str; 2]| cells.iter().position(|cell| headers.contains(&&**cell));
    column(["topic", "主题"]).zip(column(["name", "名称"]))
}

fn under_header(text: &str, delimiter: u8) -> Option<Vec<Entry>> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All);
    // Text in memory, in rows of any width, gives no error.
    let mut rows = reader.from_reader(text.as_bytes()).into_records().flatten();
    let (topic, name) = rows.find_map(|row| columns(row.iter()))?;
    let entry = |row: csv::StringRecord| {
        let cell = |column| row.get(column).unwrap_or_default().to_owned();
        (
            row.position().map_or(0, csv::Position::line),
            cell(topic),
            cell(name),
        )
    };
    Some(rows.map(entry).collect())
}

fn without_header(text: &str) -> Vec<Entry> {
    let is_mark = |c: char| ",;:=，；：、".contains(c);
    let is_blank = |c: char| c.is_whitespace() || c == '"';
    let is_padding = |c: char| is_mark(c) || is_blank(c);
    let entry = |(number, line): (u64, &str)| {
        let line = line.trim_matches(is_padding);
        let (topic, rest) = line.split_at(line.find(is_padding).unwrap_or(line.len()));
        // Only the first mark parts the two: a second belongs to the name.
        let rest = rest.trim_start_matches(is_blank);
        let name = rest.strip_prefix(is_mark).unwrap_or(rest);
        (
            number,
            topic.to_owned(),
            name.trim_start_matches(is_blank).to_owned(),
        )
    };
    (1..).zip(text.lines()).map(entry).collect()
}
