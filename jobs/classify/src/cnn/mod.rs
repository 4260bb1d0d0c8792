//! `sentence-cnn`: the topic filter, word vectors, and a convolutional network.

mod filter;
mod reader;
mod train;

pub(super) use reader::{Reader, telling_words};
pub(super) use train::fit;

use redian_job::Result;

pub(super) fn check_built() -> Result<()> {
    Ok(())
}
