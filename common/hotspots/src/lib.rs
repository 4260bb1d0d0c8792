//! From topics to hotspots: scores, the ranking, names, diagnostics, trends and bursts.
//!
//! Documents are streamed, and the parallel parts run on the caller's rayon pool. No result
//! depends on the number of threads.

mod bursts;
mod calendar;
mod coherence;
mod columns;
mod embedding_prior;
mod groups;
mod growth;
mod heat;
mod hotspot;
mod impact;
mod languages;
mod map;
mod measures;
mod namer;
mod names;
mod order;
mod papers;
mod passes;
mod periods;
mod phrases;
mod prominence;
mod ranking;
mod replicates;
mod similarity;
mod spelling;
mod stage;
mod stream;
mod student;
mod theme_names;
mod theme_terms;
mod time;
mod words;

pub use bursts::{Burst, burst_spans, terms_by_year};
pub use calendar::{Coverage, THIN_DOCUMENTS, Year, overweight_years};
pub use coherence::{Cooccurrence, diversity};
pub use columns::{strongest, strongest_but};
pub use embedding_prior::EmbeddingPrior;
pub use groups::{Difference, GroupShare, GroupSums};
pub use growth::{Growth, NoTrends, Trend};
pub use hotspot::{Flag, Hotspot, InYear};
pub use languages::{FIRST_PAPERS, InLanguage, Literature, are_chinese};
pub use namer::{Namer, name_clusters};
pub use names::is_chinese;
pub use order::RankBy;
pub use papers::Paper;
pub use passes::PASSES;
pub use periods::{InPeriod, Period, Periods};
pub use phrases::{PairCounts, PairWords, Phrase};
pub use ranking::{
    Ranking, STABLE_IN_RESAMPLES, TINY_DOCUMENTS, background_topic, hottest_first, rank,
    reserved_background,
};
pub use replicates::Replicates;
pub use similarity::best_matches;
pub use stage::Stage;
pub use stream::map_in_order;
pub use theme_names::Term;
pub use theme_terms::{ThemeTermCounts, log_likelihood_ratio};
pub use words::{ScoredWord, WordScores};
