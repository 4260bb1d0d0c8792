//! Latent Dirichlet allocation on integers: counts, samplers, priors and inference.
//!
//! A fit has two sides. The [`Trainer`] owns the word-topic [`Table`] and issues a [`Plan`] for each sweep.
//! A [`Sampler`] redraws the assignments of its [`Chain`]s against that frozen plan, and answers with a
//! [`Delta`]. A document's draws depend on the plan and its own number alone, so the model is the same
//! however documents are spread over threads, shards and machines.
//!
//! The [`Documents`] say which model is fitted: LDA to bags of words, and sentence LDA to sentences.
//!
//! Parallel parts run on the caller's current rayon pool.

mod chain;
mod clustered;
mod convergence;
mod delta;
mod documents;
mod error;
mod estimator;
mod fixed_point;
mod held_out;
mod inference;
mod kernel;
mod model;
mod plan;
mod priors;
mod random;
mod rows;
mod sample;
mod sampler;
mod segments;
mod sentence_inference;
mod settings;
mod simd;
mod size;
mod table;
mod trainer;
mod warm_up;
mod wire;

pub use chain::Chain;
pub use clustered::{BACKGROUND, BACKGROUND_PRIOR, CLUSTER_PRIOR, CLUSTERED_SWEEPS};
pub use delta::Delta;
pub use documents::Documents;
pub use error::Error;
pub use estimator::Estimator;
pub use held_out::{Completion, HeldOutScorer, Split};
pub use inference::{Inferencer, TopicCounts};
pub use model::TopicModel;
pub use plan::Plan;
pub use sampler::Sampler;
pub use segments::LONGEST_SEGMENT;
pub use sentence_inference::{SentenceInferencer, SentenceTopics};
pub use settings::{DEFAULT_BETA, DEFAULT_SEED, MAX_TOPICS, ModelKind, Settings};
pub use simd::InstructionSet;
pub use size::CorpusSize;
pub use table::Table;
pub use trainer::{Trainer, TrainerState};

#[deprecated(note = "renamed to `HeldOutScorer`")]
pub type Judge = HeldOutScorer;
