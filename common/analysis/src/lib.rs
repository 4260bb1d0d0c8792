//! A view of a RUN, and the one value that every output is drawn from.
//!
//! An [`Analysis`] is a pure function of a [`RunView`] and the [`Settings`]. It is plain data, and its
//! size does not grow with the corpus beyond a limit. The three tables that do grow (documents,
//! dropped records and vocabulary) are read from the view.

mod analysis;
mod comparison;
mod counterparts;
mod evolution;
pub mod explorer;
mod history;
mod left_out;
mod listing;
mod mapping;
mod paper_map;
mod training;
mod view;
mod vocabulary;

pub use analysis::{Analysis, Overview, Settings};
pub use comparison::{Comparison, Field, Group, MOST_GROUPS};
pub use counterparts::{Basis, Counterparts, Pair};
pub use evolution::{Evolution, PeriodTheme, PeriodThemes};
pub use history::{Agreement, History, Update};
pub use left_out::{Cause, LeftOut};
pub use listing::{Citation, Listed, Listing};
pub use mapping::ScienceMapping;
pub use paper_map::{Point, Suggestion};
pub use redian_bibliometrics as bibliometrics;
pub use redian_edits as edits;
pub use redian_themes::Succession;
pub use training::{Clustering, Embeddings, Priors, Training};
pub use view::RunView;
pub use vocabulary::Vocabulary;

/// An analysis holds a table of dropped records or of words only up to this many rows.
pub const MOST_ROWS: usize = 20_000;
