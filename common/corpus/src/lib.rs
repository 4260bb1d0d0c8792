//! A RUN's `corpus/`: every paper that was read, its token ids and its fingerprint.
//!
//! ```text
//! papers.parquet    a row for each readable record, in order
//! tokens.bin        a row for each paper: its token ids
//! fingerprints.bin  a row for each paper: what finds its duplicates
//! unreadable.bin    a row for each record that could not be read
//! embeddings.bin    with an encoder, a row for each text that it read: a key and an embedding
//! corpus.json       the numbers of rows, the user's word lists, and the words that the ids stand for
//! manifest.json     the format's version, and a checksum of each file
//! ```
//!
//! A [`CorpusWriter`] streams the papers to disk as they are read. [`complete`] then adds what is
//! known only later. The bytes depend on the papers and the text settings alone.

mod columns;
mod complete;
mod embeddings;
mod header;
mod papers;
mod reader;
mod writer;

pub use complete::{NO_WORD_LEFT, complete};
pub use header::CorpusSettings;
pub use reader::Corpus;
pub use writer::CorpusWriter;

/// The format that this program writes, and the newest that it reads. A new column of
/// `papers.parquet` is no new format.
pub const FORMAT_VERSION: u64 = 1;
