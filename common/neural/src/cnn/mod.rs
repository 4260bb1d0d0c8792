//! A convolutional classifier of texts (Kim, 2014): word vectors, one layer of filters, the maximum
//! of each over the text, dropout, and a softmax layer.

mod batch;
mod convolution;
mod network;
#[cfg(test)]
mod tests;
mod training;

pub use convolution::Convolution;
pub use network::Network;
pub use training::{CnnTrainer, Epoch, Error, Event, Example, Trained};

#[deprecated(note = "renamed to `CnnTrainer`")]
pub type Training = CnnTrainer;
