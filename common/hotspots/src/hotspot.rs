//! All that is known of one topic.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Growth, InLanguage, InPeriod, Paper, Phrase, ScoredWord, Stage, Term, names};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hotspot {
    /// From 1.
    pub rank: usize,
    /// From 0, as in every output.
    pub topic: usize,
    pub name: String,
    pub background: bool,
    /// The background looks like a real theme, so the corpus may have no true one.
    pub concentrated: bool,
    pub tiny: bool,
    /// Like the background, it is a lesser part of many papers, and the main topic of few.
    pub generic: bool,
    /// Other seeds, or resamples of the papers, give nothing much like it.
    pub unstable: bool,
    /// The topic that has nearly the same words.
    pub near_duplicate_of: Option<usize>,
    /// The Jensen-Shannon divergence from the background, in bits.
    pub jsd: f64,
    /// The mean weight in a document.
    pub share: f64,
    /// Set for a theme if there are two languages. Its divergence, heat, recent share, growth, stage
    /// and impact are then those among the papers of its language.
    pub in_language: Option<InLanguage>,
    /// How large, growing and distinct it is, where the hottest is 1.
    pub heat: f64,
    /// From 1. Tiny topics follow the others, and the background has none.
    pub heat_rank: Option<usize>,
    /// The mean weight in a document, where a document counts half for every two years of age.
    pub recent_share: f64,
    /// None where there is no `growth`.
    pub stage: Option<Stage>,
    /// The change of share in a year, over the last five years or so.
    pub recent_growth: Option<f64>,
    /// The documents in which it is the strongest topic. A reserved background is passed over.
    pub documents: u64,
    pub coherence: f64,
    /// The mean cosine with its best match under other seeds.
    pub stability: Option<f64>,
    /// How well it holds when the papers are resampled, from 0 to 1.
    pub resample_stability: Option<f64>,
    /// The group of related themes that it belongs to, from 1.
    pub area: Option<usize>,
    pub growth: Option<Growth>,
    /// One for each of the ranking's years.
    pub course: Vec<InYear>,
    /// For each of those years, its rank by that year's share times `jsd`.
    pub yearly_heat_ranks: Vec<Option<usize>>,
    /// One for each of the ranking's periods.
    pub periods: Vec<InPeriod>,
    /// Its papers' mean percentile of citations within their years, from 0 to 1.
    pub impact: Option<f64>,
    /// The same, of downloads.
    pub download_impact: Option<f64>,
    /// On the map of the topics; both are from −1 to 1.
    pub position: [f64; 2],
    /// The best by word score.
    pub words: Vec<ScoredWord>,
    /// In a model started from themes: the best by G², which its name is made of.
    pub terms: Vec<Term>,
    /// The most probable, scored by φ.
    pub probable: Vec<ScoredWord>,
    /// Its best terms of several words; in a sentence model, the best of `pairs`.
    pub phrases: Vec<String>,
    /// The words that share its segments most, in a sentence model.
    pub pairs: Vec<Phrase>,
    /// The best by document score.
    pub typical: Vec<Paper>,
    /// Among the papers in which it is the strongest topic.
    pub most_cited: Vec<Paper>,
}

/// A topic among one year's documents.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct InYear {
    pub share: f64,
    /// Those in which it is the strongest topic.
    pub documents: u64,
    /// From 1, by divergence from the background.
    pub rank: usize,
}

/// A reason to read a topic with care.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    Tiny,
    NearDuplicate(usize),
    Generic,
    Unstable,
    Concentrated,
}

impl fmt::Display for Flag {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Tiny => "tiny",
            Self::NearDuplicate(_) => "near-duplicate",
            Self::Generic => "generic",
            Self::Unstable => "unstable",
            Self::Concentrated => "concentrated",
        })
    }
}

impl Hotspot {
    /// Its best words, but for those that its name already shows.
    pub fn words_beyond_name(&self) -> impl Iterator<Item = &str> {
        self.words
            .iter()
            .map(|scored| scored.word.as_str())
            .filter(|word| !names::shows(&self.name, word))
    }

    /// The same of its terms, or of its words if it has no terms.
    pub fn terms_beyond_name(&self) -> Vec<&str> {
        if self.terms.is_empty() {
            return self.words_beyond_name().collect();
        }
        let terms = self.terms.iter().map(|term| term.word.as_str());
        Vec::from_iter(terms.filter(|term| !names::shows(&self.name, term)))
    }

    pub fn flags(&self) -> Vec<Flag> {
        let flags = [
            self.tiny.then_some(Flag::Tiny),
            self.near_duplicate_of.map(Flag::NearDuplicate),
            self.generic.then_some(Flag::Generic),
            self.unstable.then_some(Flag::Unstable),
            self.concentrated.then_some(Flag::Concentrated),
        ];
        flags.into_iter().flatten().collect()
    }
}
