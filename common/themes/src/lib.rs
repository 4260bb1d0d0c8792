//! Clusters of similar papers, from which a topic model starts.
//!
//! A [`Sample`] of the papers becomes TF-IDF vectors, and each is linked to its nearest
//! neighbours. [`find`] clusters that graph, and its [`ThemeStart`] gives every paper of the
//! corpus its cluster. Only the sample is compared pair by pair, so the cost is linear in the corpus.
//!
//! With [`SentenceVectors`], each paper is also linked to those nearest to it in meaning.
//!
//! The result depends on these and the token ids alone: the random numbers here have fixed seeds, so that a
//! corpus has the same themes whatever `--seed` is. Resampling the papers shows how firm they are.

mod clusters;
mod embedding;
mod evolution;
mod given_count;
mod map;
mod natural;
mod neighbours;
mod pieces;
mod resampling;
mod sample;
mod seeded;
mod sentence_vectors;
mod start;
mod suggestions;
mod update;
mod ward;

pub use clusters::{Clusters, Count, Detail, find, find_around};
pub use evolution::{Profile, Succession, period_themes, successions};
pub use map::PaperMap;
pub use resampling::RESAMPLE_SHARE;
pub use sample::{Sample, Vector};
pub use seeded::SeedWord;
pub use sentence_vectors::SentenceVectors;
pub use start::ThemeStart;
pub use suggestions::{Suggestions, divide};
pub use update::extend;
