//! How the number of topics was chosen, and how the topics hold up under other seeds.

use serde::{Deserialize, Serialize};

/// The values of K that were tried. The winner is the saved model's K.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    /// By rising K.
    pub candidates: Vec<Candidate>,
    pub reason: Reason,
    /// The documents that each trial learned from: on a large corpus, a sample.
    pub trained_on: u64,
    /// The documents that scored it.
    pub held_out: u64,
    /// The trials of each K.
    pub seeds: u32,
}

/// One K, with its scores averaged over the seeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub topics: usize,
    /// `None` if no held-out document could be scored.
    pub perplexity: Option<f64>,
    /// How far above the lowest perplexity it may lie by chance, in units of perplexity.
    pub error: f64,
    pub coherence: f64,
    pub diversity: f64,
}

/// Why the chosen K won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// It has the lowest perplexity, and no smaller K comes near.
    Lowest,
    /// It is the smallest K that comes near the lowest perplexity, which this K has.
    NearLowest(usize),
    /// Perplexity still fell at the largest K, and this is where its curve bends most.
    Knee,
    /// Too little text could be held out to score any K, so it follows from the corpus's size.
    Unscored,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stability {
    /// The fits that were compared, the saved one included.
    pub seeds: u32,
    /// For each topic, the mean cosine of its φ with its best match in each other fit.
    pub cosines: Vec<f64>,
}

impl Choice {
    /// For a K that came from the graph of the papers, with its model's scores. Nothing was tried
    /// or held out, so its reason is [`Reason::Unscored`].
    pub fn by_graph(topics: usize, papers: u64, coherence: &[f64], diversity: f64) -> Self {
        let candidate = Candidate {
            topics,
            perplexity: None,
            error: 0.0,
            coherence: coherence.iter().sum::<f64>() / coherence.len().max(1) as f64,
            diversity,
        };
        Self {
            candidates: vec![candidate],
            reason: Reason::Unscored,
            trained_on: papers,
            held_out: 0,
            seeds: 0,
        }
    }

    /// Whether K came from the graph of the papers, and not from trials.
    pub fn is_by_graph(&self) -> bool {
        self.seeds == 0
    }

    /// Whether it is sound, and could have ended at this K.
    pub(crate) fn chose(&self, topics: usize) -> bool {
        let is_finite = |of: &Candidate| {
            let scores = [
                of.perplexity.unwrap_or(1.0),
                of.error,
                of.coherence,
                of.diversity,
            ];
            scores.iter().all(|score| score.is_finite())
        };
        self.candidates.iter().all(is_finite)
            && self.candidates.iter().any(|of| of.topics == topics)
    }
}
