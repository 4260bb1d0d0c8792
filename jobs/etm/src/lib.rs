//! `--model etm`: word vectors, and an embedded topic model on them.

mod corpus;
mod encoded;
mod passages;
mod reader;
mod senses;
mod source;
mod train;
pub mod vectors;

pub use reader::Reader;
pub use train::{needs_spellings, train};
