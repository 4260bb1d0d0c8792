//! Bursts of terms: Kleinberg's two-state model for batched counts, a year to a batch.

use std::collections::BTreeSet;
use std::ops::Range;

use libm::{log, log1p};
use redian_lda::TopicModel;
use redian_model::TermInYear;
use serde::{Deserialize, Serialize};

use crate::{Ranking, Year};

/// A burst is this many times a term's usual rate (s). Its cost to enter is ln(years), so γ is 1.
const RATE: f64 = 2.0;
const HIGHEST_RATE: f64 = 0.9999;
const LEAST_DOCUMENTS: u64 = 5;
/// A term that is common for longer than this has had an era, and no burst.
const MOST_YEARS: u32 = 10;
/// An ordinary word's burst is worth showing only at so many times the strength that chance gives.
const NOTABLE: f64 = 1.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Burst {
    pub term: String,
    pub start: i32,
    pub end: i32,
    /// The logarithm of how much likelier the raised rate makes its years.
    pub strength: f64,
    /// Those with the term, in its years.
    pub documents: u64,
    /// The one that has most of the term's tokens.
    pub topic: usize,
}

pub struct Bursts {
    /// Strongest first.
    pub all: Vec<Burst>,
    /// Chance alone seldom passes this strength.
    pub chance_strength: f64,
    pub ordinary_words: BTreeSet<String>,
}

impl Ranking {
    /// Whether chance alone could have made it.
    pub fn is_weak(&self, burst: &Burst) -> bool {
        burst.strength < self.chance_strength
    }

    /// Whether it is of an ordinary word, and not strong enough to matter in spite of that.
    pub fn is_filler(&self, burst: &Burst) -> bool {
        self.ordinary_words.contains(&burst.term) && burst.strength < NOTABLE * self.chance_strength
    }

    /// Its term as authors write it: BERT, and not bert.
    pub fn spelling<'a>(&'a self, burst: &'a Burst) -> &'a str {
        self.spellings.get(&burst.term).unwrap_or(&burst.term)
    }

    /// Puts terms before ordinary words, and within each group keeps the order of strength.
    pub(crate) fn sort_bursts(&mut self) {
        let mut bursts = std::mem::take(&mut self.bursts);
        bursts.sort_by_cached_key(|burst| {
            let is_ordinary = self.ordinary_words.contains(&burst.term);
            (self.is_filler(burst), self.is_weak(burst), is_ordinary)
        });
        self.bursts = bursts;
    }
}

/// A burst is given to the `reserved` background only if no other topic has the term. It is sought
/// among the years of that topic's language.
pub fn find<'a>(
    terms: &[TermInYear],
    years_of: impl Fn(usize) -> &'a [Year],
    model: &TopicModel,
    vocabulary: &[String],
    reserved: Option<usize>,
    is_term: impl Fn(u32) -> bool,
) -> Bursts {
    let (mut bursts, mut tested, mut ordinary_words) = (Vec::new(), 0, BTreeSet::new());
    for cells in terms.chunk_by(|a, b| a.word == b.word) {
        let word = cells[0].word as usize;
        let row = model.table().row(word);
        let main = row.max_by_key(|&(topic, count)| (Some(topic) != reserved, count));
        let topic = main.map_or(0, |(topic, _)| topic);
        let years = years_of(topic);
        let sizes = Vec::from_iter(years.iter().map(|year| year.documents));
        let mut counts = vec![0; years.len()];
        for cell in cells {
            if let Ok(place) = years.binary_search_by_key(&cell.year, |year| year.year) {
                counts[place] = cell.documents.min(sizes[place]);
            }
        }
        if counts.iter().sum::<u64>() < LEAST_DOCUMENTS {
            continue;
        }
        tested += 1;
        let found = burst_spans(&counts, &sizes)
            .into_iter()
            .map(|(span, strength)| Burst {
                term: vocabulary[word].clone(),
                start: years[span.start].year,
                end: years[span.end - 1].year,
                strength,
                documents: counts[span].iter().sum(),
                topic,
            });
        let before = bursts.len();
        bursts.extend(found.filter(|burst| {
            burst.documents >= LEAST_DOCUMENTS && burst.end.abs_diff(burst.start) < MOST_YEARS
        }));
        if bursts.len() > before && !is_term(word as u32) {
            ordinary_words.insert(vocabulary[word].clone());
        }
    }
    bursts.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    Bursts {
        all: bursts,
        // By chance, a likelihood ratio passes eˣ once in eˣ tries at the most.
        chance_strength: log(f64::from(tested.max(1))),
        ordinary_words,
    }
}

/// The batches that the cheapest path spends in the raised state, with each span's strength.
pub fn burst_spans(counts: &[u64], sizes: &[u64]) -> Vec<(Range<usize>, f64)> {
    let usual = counts.iter().sum::<u64>() as f64 / sizes.iter().sum::<u64>() as f64;
    let raised = (RATE * usual).min(HIGHEST_RATE);
    if raised <= usual {
        return Vec::new();
    }
    let (with, without) = (log(raised / usual), log1p(-raised) - log1p(-usual));
    let gain =
        |(&count, &size): (&u64, &u64)| count as f64 * with + (size - count) as f64 * without;
    let gains: Vec<f64> = counts.iter().zip(sizes).map(gain).collect();
    let entry = log(counts.len() as f64);

    // The best path's score, by its last state; and for each batch, whether such a path was raised before it.
    let mut score = [0.0, f64::NEG_INFINITY];
    let mut was_raised = Vec::with_capacity(gains.len());
    for gain in &gains {
        let [low, high] = score;
        was_raised.push([high > low, high > low - entry]);
        score = [low.max(high), high.max(low - entry) + gain];
    }
    let mut is_raised = score[1] > score[0];
    let mut spans: Vec<(Range<usize>, f64)> = Vec::new();
    for batch in (0..gains.len()).rev() {
        match spans.last_mut() {
            _ if !is_raised => {}
            Some((span, strength)) if span.start == batch + 1 => {
                (span.start, *strength) = (batch, *strength + gains[batch]);
            }
            _ => spans.push((batch..batch + 1, gains[batch])),
        }
        is_raised = was_raised[batch][usize::from(is_raised)];
    }
    spans.reverse();
    spans
}

/// How many texts of each year have each word. By word, and then by year.
pub fn terms_by_year<'a>(
    texts: impl Iterator<Item = &'a [u32]>,
    years: &[Option<i32>],
) -> Vec<TermInYear> {
    let (mut uses, mut words) = (Vec::new(), Vec::new());
    for (text, year) in texts
        .zip(years)
        .filter_map(|(text, year)| Some((text, (*year)?)))
    {
        text.clone_into(&mut words);
        words.sort_unstable();
        let distinct = words.chunk_by(|a, b| a == b);
        uses.extend(distinct.map(|run| u64::from(run[0]) << 32 | u64::from(year as u32)));
    }
    uses.sort_unstable();
    let cell = |run: &[u64]| TermInYear {
        word: (run[0] >> 32) as u32,
        year: run[0] as i32,
        documents: run.len() as u64,
    };
    uses.chunk_by(|a, b| a == b).map(cell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const BATCHES: usize = 8;

    /// The cost of being raised in the batches whose bits are set.
    fn cost(path: u32, counts: &[u64], sizes: &[u64]) -> f64 {
        let usual = counts.iter().sum::<u64>() as f64 / sizes.iter().sum::<u64>() as f64;
        let fit = |batch: usize| {
            let rate = usual * f64::from(1 + (path >> batch & 1));
            let (with, without) = (counts[batch], sizes[batch] - counts[batch]);
            -(with as f64 * rate.ln() + without as f64 * (1.0 - rate).ln())
        };
        let entries = f64::from((path & !(path << 1)).count_ones());
        (0..BATCHES).map(fit).sum::<f64>() + entries * (BATCHES as f64).ln()
    }

    #[test]
    fn the_spans_are_the_cheapest_of_all_paths() {
        let mut state = 1u64;
        let mut below = |bound: u64| {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1);
            (state >> 33) % bound
        };
        let mut seen = 0;
        for _ in 0..300 {
            let sizes: Vec<u64> = (0..BATCHES).map(|_| 20 + below(200)).collect();
            let counts: Vec<u64> = sizes.iter().map(|size| 1 + below(size / 3)).collect();
            let cost = |path| cost(path, &counts, &sizes);
            let (mut path, mut score) = (0, 0.0);
            for (span, strength) in burst_spans(&counts, &sizes) {
                span.for_each(|batch| path |= 1 << batch);
                score += strength - (BATCHES as f64).ln();
                seen += 1;
            }
            let least = (0..1 << BATCHES).map(cost).fold(f64::INFINITY, f64::min);
            assert!((cost(path) - least).abs() < 1e-9);
            assert!((cost(0) - score - least).abs() < 1e-9);
        }
        assert!(seen > 100);
    }

    #[test]
    fn a_term_in_every_document_has_no_burst() {
        assert!(burst_spans(&[10, 30], &[10, 30]).is_empty());
    }
}
