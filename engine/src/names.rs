//! `report --names`: the user's own names for topics.

use std::collections::BTreeMap;
use std::path::Path;

use redian_job::{Error, Result};
use redian_report::unguard;

use crate::sheet::{self, Row};

/// Reads a table with the columns `topic` and `name`, or lines of a number and a name. A topic
/// whose name is blank or absent keeps the automatic one.
pub fn read(path: &Path, numbers: &[usize]) -> Result<BTreeMap<usize, String>> {
    let text = sheet::text(path)?;
    let table = sheet::rows(&text, [["topic", "主题"], ["name", "名称"]]);
    let mut names = BTreeMap::new();
    for (line, [topic, name]) in table.unwrap_or_else(|| without_header(&text)) {
        let refuse =
            |problem: String| Error::Failed(format!("{}:{line}: {problem}", path.display()));
        if topic.is_empty() && name.is_empty() {
            continue;
        }
        let Some(topic) = topic.parse().ok().filter(|topic| numbers.contains(topic)) else {
            return Err(refuse(format!(
                "no topic has this number; give the columns topic and name, with topics from 0 to {} as in hotspots.csv",
                numbers[numbers.len() - 1]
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

fn without_header(text: &str) -> Vec<Row<2>> {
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
            [topic, name.trim_start_matches(is_blank)].map(String::from),
        )
    };
    (1..).zip(text.lines()).map(entry).collect()
}
