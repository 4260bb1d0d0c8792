//! Pairs each Chinese theme with the same theme in the other language, if there is one.
//!
//! Links between single papers across languages are mostly false, so whole themes are compared.

mod by_meaning;
mod by_words;

use std::collections::BTreeMap;

use redian_corpus::Corpus;
use redian_hotspots::{Hotspot, Ranking};
use redian_model::{Error, Result};
use redian_types::Paper;
use serde::{Deserialize, Serialize};

use crate::RunView;

/// A theme is worth a mention from this part of the similarity that a pair needs.
const NEAR: f64 = 0.9;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counterparts {
    /// None if the RUN has no sound copy of its papers.
    pub basis: Option<Basis>,
    /// By the Chinese theme's number.
    pub pairs: Vec<Pair>,
    /// By number: the most similar theme of the other language, if that is nearly similar enough for a pair.
    pub nearest: BTreeMap<usize, usize>,
}

/// What the themes were compared by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Basis {
    Embeddings,
    /// Those in Latin letters, which both languages have.
    Words,
}

impl Basis {
    /// What a pair needs.
    pub fn least_similarity(self) -> f64 {
        match self {
            Self::Embeddings => by_meaning::LEAST_SIMILARITY,
            Self::Words => by_words::LEAST_COSINE,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pair {
    /// By their numbers.
    pub chinese: usize,
    pub other: usize,
    /// At most 1.
    pub similarity: Option<f64>,
    /// The user made it.
    pub is_chosen: bool,
}

/// The themes of the other language, and then the Chinese ones.
type Sides<'a> = [Vec<&'a Hotspot>; 2];

/// By the numbers of a Chinese theme and another.
type Similarities = BTreeMap<(usize, usize), Similarity>;

struct Similarity {
    value: f64,
    is_enough: bool,
}

impl Counterparts {
    /// None unless the ranking has two languages. Themes are compared by all their papers, shown or not.
    pub fn of(view: &RunView, ranking: &Ranking) -> Result<Option<Self>> {
        if ranking.literatures.is_empty() {
            return Ok(None);
        }
        if let Some(whole) = view.widened()? {
            return Ok(Some(
                Self::of(&whole, &whole.ranking()?)?.unwrap_or_default(),
            ));
        }
        let sides = [false, true].map(|is_chinese| {
            let is_own = |it: &&Hotspot| {
                it.in_language
                    .as_ref()
                    .is_some_and(|it| it.is_chinese == is_chinese)
            };
            let mut themes = Vec::from_iter(ranking.hotspots.iter().filter(is_own));
            // Sums are then the same in any order of the ranking.
            themes.sort_by_key(|it| it.topic);
            themes
        });
        let compare = |corpus: Corpus| match by_meaning::compare(view, &corpus, &sides)? {
            Some(found) => Ok((Some(Basis::Embeddings), found)),
            None => Ok((
                Some(Basis::Words),
                by_words::compare(view, &corpus, &sides)?,
            )),
        };
        let (basis, similarities) = match view.corpus().and_then(compare) {
            Err(
                Error::NoCorpus(_)
                | Error::NoModel(_)
                | Error::DamagedCorpus { .. }
                | Error::NewerCorpus { .. },
            ) => Default::default(),
            found => found?,
        };

        let mut nearest = nearest(
            &similarities,
            NEAR * basis.map_or(0.0, Basis::least_similarity),
        );
        let pair = |chinese, other, is_chosen| Pair {
            chinese,
            other,
            similarity: similarities.get(&(chinese, other)).map(|it| it.value),
            is_chosen,
        };
        let chosen = view.revision().pairs();
        let counterpart = |theme: &&Hotspot| {
            let own = theme.topic;
            let found = sides[0].iter().map(|it| it.topic).find(|&other| {
                chosen.pairs.contains(&[own, other]) || chosen.pairs.contains(&[other, own])
            });
            found.map(|other| pair(own, other, true)).or_else(|| {
                let other = *nearest.get(&own)?;
                let is_free = !chosen.decide(own) && !chosen.decide(other);
                (is_free
                    && nearest.get(&other) == Some(&own)
                    && similarities[&(own, other)].is_enough)
                    .then(|| pair(own, other, false))
            })
        };
        let pairs = sides[1].iter().filter_map(counterpart).collect();
        nearest.retain(|one, other| {
            !chosen.unpaired.contains(one) && !chosen.unpaired.contains(other)
        });
        Ok(Some(Self {
            basis,
            pairs,
            nearest,
        }))
    }

    /// The number of a theme's counterpart.
    pub fn of_topic(&self, number: usize) -> Option<usize> {
        let pair = self
            .pairs
            .iter()
            .find(|it| [it.chinese, it.other].contains(&number))?;
        Some(if pair.chinese == number {
            pair.other
        } else {
            pair.chinese
        })
    }
}

fn nearest(similarities: &Similarities, least: f64) -> BTreeMap<usize, usize> {
    let mut rising = Vec::from_iter(similarities.iter().filter(|it| it.1.value >= least));
    rising.sort_by(|a, b| a.1.value.total_cmp(&b.1.value));
    let mut nearest = BTreeMap::new();
    for (&(one, other), _) in rising {
        nearest.extend([(one, other), (other, one)]);
    }
    nearest
}

/// Hands `each` every shown paper, with these columns filled and its place among the shown ones.
fn each_shown(
    view: &RunView,
    corpus: &Corpus,
    columns: &[&str],
    mut each: impl FnMut(usize, Paper),
) -> Result<()> {
    let mut places = 0..view.model().document_count() as usize;
    view.each_paper(corpus, &|it| columns.contains(&it), |paper, _, is_shown| {
        if is_shown && let Some(place) = places.next() {
            each(place, paper);
        }
    })
}
