//! What an encoder reads of a paper.

use redian_types::Record;

/// More than 512 pieces hold in any language.
const MOST_BYTES: usize = 4096;

/// The keywords come before the abstract, whose end many encoders never reach.
pub(crate) fn of(record: &Record) -> String {
    let keywords = record.keywords.join(", ");
    let parts = [&record.title, &keywords, &record.r#abstract, &record.text];
    let parts = parts.map(|part| start(part.trim(), MOST_BYTES));
    let text = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(". ");
    start(&text, MOST_BYTES).to_owned()
}

pub(crate) fn start(text: &str, bytes: usize) -> &str {
    (0..=bytes)
        .rev()
        .find_map(|end| text.get(..end.min(text.len())))
        .unwrap_or_default()
}
