//! What a sentence encoder reads of a paper, and the key under which its embedding is stored.

use redian_types::{EncoderId, Record};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// More than 512 pieces hold in any language.
const MOST_BYTES: usize = 4096;

/// The keywords come before the abstract, whose end many encoders never reach.
pub fn text(record: &Record) -> String {
    let keywords = record.keywords.join(", ");
    let parts = [&record.title, &keywords, &record.r#abstract, &record.text];
    let parts = parts.map(|part| start(part.trim(), MOST_BYTES));
    let text = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(". ");
    start(&text, MOST_BYTES).to_owned()
}

pub fn key(text: &str, encoder: &EncoderId) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), encoder.checksum)
}

pub fn start(text: &str, bytes: usize) -> &str {
    (0..=bytes)
        .rev()
        .find_map(|end| text.get(..end.min(text.len())))
        .unwrap_or_default()
}
