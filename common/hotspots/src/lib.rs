//! From topics to hotspots: scores, the ranking, names, diagnostics, trends and bursts.
//!
//! Documents are streamed, and the parallel parts run on the caller's rayon pool. No result
//! depends on the number of threads.

mod bursts;
mod calendar;
mod coherence;
mod columns;
mod growth;
mod hotspot;
mod impact;
mod map;
mod names;
mod papers;
mod passes;
mod phrases;
mod ranking;
mod replicates;
mod similarity;
mod spelling;
mod stream;
mod student;
mod words;

pub use bursts::{Burst, terms_by_year};
pub use calendar::{Year, overweight_years};
pub use coherence::{Cooccurrence, diversity};
pub use columns::strongest;
pub use growth::{Growth, NoTrends, Trend};
pub use hotspot::{Flag, Hotspot, InYear};
pub use names::is_chinese;
pub use papers::Paper;
pub use passes::PASSES;
pub use phrases::{PairCounts, PairWords, Phrase};
pub use ranking::{RankBy, Ranking, TINY_DOCUMENTS, rank};
pub use replicates::Replicates;
pub use similarity::best_matches;
pub use stream::map_in_order;
pub use words::{ScoredWord, WordScores};
