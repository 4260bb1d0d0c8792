//! What an embedded topic model holds besides its topics' words.

use redian_lda::TopicModel;
use serde::{Deserialize, Serialize};

/// The inference network's hidden units, and its inputs that are no word.
const HIDDEN: usize = 128;
const OTHER_INPUTS: usize = 2;
/// Far above what training gives, and low enough that no sum overflows.
const GREATEST_WEIGHT: f32 = 1e6;

/// An ETM's inference network and word senses. Its [`TopicModel`] holds φ in fixed point in place
/// of counts, with priors too small to matter.
#[derive(Clone, Serialize, Deserialize)]
pub struct Embedded {
    pub source: VectorSource,
    pub dimensions: usize,
    /// The number of tokens in the corpus.
    pub tokens: u64,
    /// By input and hidden unit.
    pub inputs: Vec<f32>,
    /// By topic and hidden unit.
    pub means: Vec<f32>,
    /// By word. None unless senses were sought.
    pub senses: Option<Vec<Senses>>,
}

/// Where the word vectors came from. A name holds no folder of the user's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum VectorSource {
    Word2Vec,
    File(String),
    Encoder(String),
}

/// A word of several senses, and the neighbours that tell them apart.
#[derive(Clone, Serialize, Deserialize)]
pub struct Senses {
    /// Each sense's word id. The first is the one that the text pipeline gives.
    pub entries: Vec<u32>,
    /// In rising order.
    pub neighbours: Vec<u32>,
    /// By neighbour and sense.
    pub scores: Vec<f32>,
}

impl Embedded {
    /// Those of vectors that came from an encoder by way of the texts. Earlier releases took the
    /// encoder's own, which have more.
    pub const TOPICAL_DIMENSIONS: usize = 96;

    pub(crate) fn fits(&self, model: &TopicModel) -> bool {
        let are_sound = |weights: &[f32]| weights.iter().all(|it| it.abs() <= GREATEST_WEIGHT);
        let senses = self.senses.as_deref().unwrap_or_default();
        let is_whole = |word: &Senses| {
            word.entries.len() >= 2
                && word.entries.iter().all(|&it| (it as usize) < model.words())
                && !word.neighbours.is_empty()
                && word.scores.len() == word.neighbours.len() * word.entries.len()
                && are_sound(&word.scores)
        };
        self.tokens > 0
            && self.inputs.len() == (model.words() + OTHER_INPUTS) * HIDDEN
            && self.means.len() == model.topics() * HIDDEN
            && are_sound(&self.inputs)
            && are_sound(&self.means)
            && senses.iter().all(is_whole)
            && senses.is_sorted_by_key(|word| word.entries[0])
    }
}
