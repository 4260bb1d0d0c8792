//! The embedded topic model (Dieng, Ruiz and Blei, 2020), on word vectors that stay fixed.
//!
//! A topic is a vector `a` among the words' vectors ρ, and its words are φ = softmax(ρ a). A text's
//! topics are θ = softmax(z), with a standard normal z. A network gives the mean and the
//! variance of z for any text, and Adam raises the evidence lower bound (ELBO) over both.

mod elbo;
mod k_means;
mod network;
mod start;
#[cfg(test)]
mod tests;
mod topical;
mod topics;
mod training;

pub use network::{HIDDEN, Network};
pub use topical::topical_vectors;
pub use training::{Etm, Trained};
