//! From topics to hotspots: scores, the ranking, names and coherence.
//!
//! Documents are streamed, and the parallel parts run on the caller's rayon pool. No result
//! depends on the number of threads.

mod coherence;
mod columns;
mod names;
mod ranking;
mod spelling;
mod stream;
mod words;

pub use coherence::Cooccurrence;
pub use columns::{Paper, strongest};
pub use names::is_chinese;
pub use ranking::{Hotspot, PASSES, RankBy, Ranking, TINY_DOCUMENTS, rank};
pub use stream::map_in_order;
pub use words::ScoredWord;
