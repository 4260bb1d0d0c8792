//! Fetches encoders, and embeds a sample of a job's papers.

#[cfg(feature = "neural")]
pub mod cache;
#[cfg(feature = "neural")]
mod download;
#[cfg(feature = "neural")]
pub mod files;
mod given;
#[cfg(feature = "neural")]
mod hub;
#[cfg_attr(not(feature = "neural"), path = "model_absent.rs")]
mod model;
mod papers;

pub use model::Encoder;
pub use papers::PaperEmbedder;

/// Sentence encoders that are small and do well, for English and for Chinese or both.
pub const ENGLISH: &str = "sentence-transformers/all-MiniLM-L6-v2";
pub const MULTILINGUAL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
