//! A view of a RUN, and the one value that every output is drawn from.
//!
//! An [`Analysis`] is a pure function of a [`RunView`] and the [`Settings`]. It is plain data, and its
//! size does not grow with the corpus beyond a limit. The three tables that do grow (documents,
//! dropped records and vocabulary) are read from the view.

mod analysis;
mod left_out;
mod listing;
mod training;
mod view;
mod vocabulary;

pub use analysis::{Analysis, Overview, Settings};
pub use left_out::{Cause, LeftOut};
pub use listing::{Listed, Listing};
pub use training::{Clustering, Embeddings, Priors, Training};
pub use view::RunView;
pub use vocabulary::Vocabulary;

/// An analysis holds a table of dropped records or of words only up to this many rows.
pub const MOST_ROWS: usize = 20_000;
