//! Word vectors, a text encoder, the embedded topic model and a convolutional classifier, on the
//! CPU. A text is a list of word ids.
//!
//! Parallel parts run on the caller's rayon pool, and the data alone decide how they are divided,
//! so no result depends on the number of threads. Kernels use what the CPU has, fused
//! multiply-add included, so another machine may give other bits.

mod adam;
pub mod cnn;
pub mod encoder;
pub mod etm;
mod math;
mod random;
pub mod senses;
pub mod vector_file;
mod vectors;
mod word2vec;

pub use vectors::Vectors;
pub use word2vec::Word2Vec;

/// The caller asked for the work to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// Hears of the steps that are done and of all, and may end the work.
pub type Observer<'a> = dyn FnMut(u64, u64) -> Result<(), Stopped> + 'a;
