//! Plain text: a document a line, or a document a file.

use crate::builder::RecordBuilder;
use crate::collector::{Collector, Place};
use crate::error::{Step, Stop};
use crate::fields::Field;
use crate::inputs::InputFile;
use crate::limits::check_record_size;
use crate::source::Lines;

/// Text in a folder under these extensions is a program, a setting or a log, not a document.
const OTHER_TEXT: &str = "bat c cfg cmd conf cpp css do h ini ipynb java js lnk lock log m ps1 py r \
    rmd rs sh sql svg toml url yaml yml bak tmp crdownload part";
const NOTES: [&str; 5] = ["readme", "license", "licence", "说明", "說明"];

fn build(text: String) -> RecordBuilder {
    let mut builder = RecordBuilder::default();
    builder.set(Field::Text.rank(1), text);
    builder
}

pub(super) fn read_lines(mut lines: Lines, out: &mut Collector) -> Step {
    while let Some(line) = lines.next()? {
        if !line.text.trim_start().is_empty() {
            out.record(Place::Line(line.number), build(line.text.to_owned()))?;
        }
    }
    Ok(())
}

pub(super) fn read_whole(file: &InputFile, mut lines: Lines, out: &mut Collector) -> Step {
    let stem = file
        .path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let extension = file.extension();
    if NOTES.contains(&stem.as_str())
        || OTHER_TEXT
            .split_ascii_whitespace()
            .any(|other| other == extension)
    {
        return Err(Stop::Unusable(
            "by its name it is no document; give it as an input of its own to read it".into(),
        ));
    }
    let mut text = String::new();
    while let Some(line) = lines.next()? {
        if line.number > 1 {
            text.push('\n');
        }
        text.push_str(line.text);
        check_record_size(text.len(), 1)?;
    }
    out.record(Place::WholeFile, build(text))
}
