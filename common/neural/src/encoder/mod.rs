//! BERT, ELECTRA and XLM-RoBERTa, from the files that the `transformers` library saves.

mod config;
mod linear;
mod pickle;
mod sentence_tokenizer;
mod sentences;
mod tensors;
mod torch;
mod transformer;
mod word_pieces;
mod word_vectors;

pub use config::Config;
pub use linear::Precision;
pub use sentence_tokenizer::SentenceTokenizer;
pub use sentences::{Modules, Pooling, SentenceEncoder};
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
