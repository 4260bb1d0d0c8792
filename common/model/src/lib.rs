//! What is saved. This is the only code that knows bincode and the layout of a RUN folder.

mod codec;
mod error;
pub mod layout;
mod staging;
mod workspace;

pub use codec::{decode, encode};
pub use error::{Error, Result};
pub use staging::StagedRun;
