//! The types that every layer shares. This crate stays light, so that none waits for a file
//! format's library.

mod embedding;
mod encoding;
mod languages;
mod record;
mod selection;
mod summary;
mod tokens;

pub use embedding::{EmbeddedPaper, Embedding, EncoderId, dot};
pub use encoding::{decode_short_text, guess_encoding};
pub use languages::{ChineseWords, are_two_languages};
pub use record::{Details, Dropped, Paper, Record};
pub use selection::{Filter, Selection};
pub use summary::Summary;
pub use tokens::TokenIds;

/// Whether this is a Chinese character.
#[inline]
pub fn is_han(character: char) -> bool {
    matches!(character, '\u{4e00}'..='\u{9fff}' | '\u{3400}'..='\u{4dbf}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// Whether Finder or Explorer leaves files of this name in the folders that it shows.
pub fn is_desktop_file(name: &str) -> bool {
    [".DS_Store", ".localized", "Thumbs.db", "desktop.ini"]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(name))
}
