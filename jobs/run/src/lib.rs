//! A job's two ends. It starts as a [`Request`], on files or on a RUN's stored papers. Every job that
//! makes or redraws a RUN ends in [`publish`].

mod carry;
mod embedded;
mod opening;
mod outputs;
mod publish;
mod request;
mod run_json;
mod stored_settings;
mod users_files;
mod warnings;

pub use embedded::encoder_at_hand;
pub use opening::{OpenRun, claim};
pub use publish::{Outcome, publish, publish_view};
pub use request::Request;
pub use run_json::{RunFacts, Seconds};
