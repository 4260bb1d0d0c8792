//! BERT and ELECTRA, from the files that the `transformers` library saves.

mod config;
mod pickle;
mod tensors;
mod torch;
mod transformer;
mod word_pieces;
mod word_vectors;

pub use config::Config;
pub use transformer::Transformer;
pub use word_pieces::WordPieces;
pub use word_vectors::{Occurrence, Passage, Sample, word_vectors};

/// What is wrong with one of an encoder's files.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Unsupported(String),
    #[error("{0}")]
    Damaged(String),
}

fn damaged(reason: impl ToString) -> Error {
    Error::Damaged(reason.to_string())
}
