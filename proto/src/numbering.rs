//! Word ids for documents that arrive as integers, such as the columns of a matrix of counts.

use std::cmp::Reverse;
use std::collections::HashMap;

use redian_text::TextSettings;
use serde::{Deserialize, Serialize};

/// How often each integer occurs. Those of a corpus's parts add up.
#[derive(Default, Serialize, Deserialize)]
pub struct TokenCounts {
    documents: u64,
    by_token: HashMap<u32, Uses>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Uses {
    count: u64,
    documents: u64,
}

impl TokenCounts {
    pub fn add(&mut self, document: &[u32]) {
        let mut sorted = document.to_vec();
        sorted.sort_unstable();
        self.documents += 1;
        for run in sorted.chunk_by(u32::eq) {
            let uses = self.by_token.entry(run[0]).or_default();
            uses.count += run.len() as u64;
            uses.documents += 1;
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.documents += other.documents;
        for (&token, more) in &other.by_token {
            let uses = self.by_token.entry(token).or_default();
            uses.count += more.count;
            uses.documents += more.documents;
        }
    }

    /// Numbers the integers as the text pipeline numbers words: the commonest first, without those
    /// that the settings' frequency cuts remove. `tie` orders those that are equally common.
    pub fn numbering<T: Ord>(&self, cuts: &TextSettings, tie: impl Fn(u32) -> T) -> Numbering {
        let is_kept = |uses: &Uses| {
            let share = uses.documents as f64 / self.documents as f64;
            uses.documents >= cuts.min_df.unwrap_or(1).into() && share <= cuts.max_df.unwrap_or(1.0)
        };
        let mut kept = Vec::from_iter(self.by_token.iter().filter(|(_, uses)| is_kept(uses)));
        kept.sort_by_cached_key(|&(&token, uses)| (Reverse(uses.count), tie(token)));
        Numbering::new(kept.into_iter().map(|(&token, _)| token).collect())
    }
}

/// Which integer each word id stands for.
#[derive(Clone, Default)]
pub struct Numbering {
    tokens: Vec<u32>,
    ids: HashMap<u32, u32>,
}

impl Numbering {
    pub fn new(tokens: Vec<u32>) -> Self {
        let ids = tokens.iter().copied().zip(0..).collect();
        Self { tokens, ids }
    }

    /// By word id.
    pub fn tokens(&self) -> &[u32] {
        &self.tokens
    }

    pub fn word_id(&self, token: u32) -> Option<u32> {
        self.ids.get(&token).copied()
    }

    /// The word ids of those of a document's integers that have one.
    pub fn word_ids(&self, document: &[u32]) -> Vec<u32> {
        let known = document.iter().filter_map(|&token| self.word_id(token));
        known.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_add_up_and_the_commonest_come_first() {
        let (mut counts, mut other) = (TokenCounts::default(), TokenCounts::default());
        counts.add(&[70, 9, 70, 70, 5]);
        other.add(&[10, 5]);
        counts.merge(&other);
        let mut cuts = TextSettings::default();
        let numbering = counts.numbering(&cuts, |token| token);
        assert_eq!(numbering.tokens(), [70, 5, 9, 10]);
        assert_eq!(numbering.word_ids(&[10, 11, 70]), [3, 0]);
        assert_eq!(counts.numbering(&cuts, Reverse).tokens(), [70, 5, 10, 9]);
        cuts.min_df = Some(2);
        assert_eq!(counts.numbering(&cuts, |token| token).tokens(), [5]);
        (cuts.min_df, cuts.max_df) = (None, Some(0.5));
        assert_eq!(counts.numbering(&cuts, |token| token).tokens(), [70, 9, 10]);
    }
}
