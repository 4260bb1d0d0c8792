//! Names for a model started from themes. They come from the terms that set a theme's papers apart,
//! by G², and prefer those that authors put in their keywords or titles.

use redian_model::{ThemeTerm, Themes};
use redian_text::VocabularyEntry;
use serde::{Deserialize, Serialize};

use crate::prominence::Prominence;
use crate::{ScoredWord, names};

/// A name is chosen from so many of a theme's best terms.
const CANDIDATES: usize = 25;
/// A term of fewer papers describes those papers, and not the theme.
const LEAST_PAPERS: u64 = 3;
/// A word that authors never feature keeps this part of its score.
const ORDINARY: f64 = 0.15;
/// One that they feature in this part of its papers keeps all of it.
const FEATURED: f64 = 0.3;

/// A term that sets a theme's papers apart from the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Term {
    pub word: String,
    /// The theme's papers that have it.
    pub documents: u64,
    /// G², the log-likelihood ratio of that number against the other papers'.
    pub score: f64,
}

/// A topic's best terms.
pub fn terms(themes: &Themes, topic: usize, vocabulary: &[String], wanted: usize) -> Vec<Term> {
    let term = |term: &ThemeTerm| Term {
        word: vocabulary[term.word as usize].clone(),
        documents: term.documents,
        score: term.score,
    };
    themes.terms[topic].iter().take(wanted).map(term).collect()
}

/// By topic. One without terms, such as the background, is named by its `words`.
pub fn of(
    terms: &[Vec<ThemeTerm>],
    words: &[Vec<ScoredWord>],
    vocabulary: &[String],
    entries: &[VocabularyEntry],
    prominence: &Prominence,
) -> Vec<String> {
    let candidate = |term: &ThemeTerm| {
        let entry = entries.get(term.word as usize);
        let featured = entry.and_then(|entry| prominence.of(term.word, entry));
        let credit = featured.map_or(1.0, |part| (part / FEATURED).min(1.0));
        // G² alone favours a rare term that a corner of the theme has to itself.
        let breadth = (term.documents as f64).sqrt();
        ScoredWord {
            word: vocabulary[term.word as usize].clone(),
            score: term.score * breadth * (ORDINARY + (1.0 - ORDINARY) * credit),
        }
    };
    let candidates = |(terms, words): (&Vec<ThemeTerm>, &Vec<ScoredWord>)| {
        // G² is 0 throughout if one theme has every paper.
        let fits = |term: &&ThemeTerm| term.documents >= LEAST_PAPERS && term.score > 1e-6;
        let fitting = Vec::from_iter(terms.iter().filter(fits).take(CANDIDATES).map(candidate));
        if fitting.is_empty() {
            words.clone()
        } else {
            fitting
        }
    };
    names::of(&Vec::from_iter(terms.iter().zip(words).map(candidates)))
}
