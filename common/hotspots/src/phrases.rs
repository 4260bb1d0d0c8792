//! A sentence model's phrases: the pairs of words that share a topic's segments most, beyond chance.

use foldhash::HashMap;
use redian_lda::{LONGEST_SEGMENT, TopicModel};
use redian_model::WordPair;
use serde::{Deserialize, Serialize};

/// Pairs are sought among so many of each topic's most probable words.
const WORDS: usize = 100;
const PHRASES: usize = 20;
const LEAST_SEGMENTS: u64 = 3;
/// Chance gives a G² above this once in a thousand.
const LEAST_SCORE: f64 = 10.83;
/// And each phrase brings a new word. Otherwise one much repeated sentence would fill the list with all its pairs.
const MOST_USES_OF_A_WORD: usize = 2;
/// In place of a word: any segment at all.
const ANY: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Phrase {
    /// In their usual order.
    pub words: [String; 2],
    /// The topic's segments that hold both, and how many would by chance.
    pub segments: u64,
    pub expected: f64,
    /// G², the log-likelihood ratio against chance.
    pub score: f64,
}

impl Phrase {
    pub(crate) fn new(pair: &WordPair, vocabulary: &[String]) -> Self {
        Self {
            words: pair.words.map(|word| vocabulary[word as usize].clone()),
            segments: pair.segments,
            expected: pair.expected,
            score: pair.score,
        }
    }

    /// A plus sign separates the two if either contains a space.
    pub fn text(&self) -> String {
        let has_space = self.words.iter().any(|word| word.contains(' '));
        self.words.join(if has_space { " + " } else { " " })
    }
}

/// The words whose pairs are counted: by topic, in order of id.
pub struct PairWords(Vec<Vec<u32>>);

impl PairWords {
    pub fn new(model: &TopicModel) -> Self {
        let mut words = model.top_words(WORDS);
        words.iter_mut().for_each(|words| words.sort_unstable());
        Self(words)
    }
}

/// The segments of a topic in which one word first comes before another. A word paired with itself counts those that
/// hold it. Parts of a corpus may be counted apart and merged.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PairCounts(HashMap<(u16, u32, u32), u64>);

impl PairCounts {
    pub fn add(&mut self, counted: &PairWords, segment: &[u32], topic: u16) {
        let (mut found, mut length) = ([0; LONGEST_SEGMENT], 0);
        for word in segment {
            let is_counted = counted.0[usize::from(topic)].binary_search(word).is_ok();
            if is_counted && !found[..length].contains(word) {
                found[length] = *word;
                length += 1;
                for &earlier in &found[..length] {
                    *self.0.entry((topic, earlier, *word)).or_default() += 1;
                }
            }
        }
        *self.0.entry((topic, ANY, ANY)).or_default() += 1;
    }

    pub fn plus(mut self, mut other: Self) -> Self {
        if self.0.len() < other.0.len() {
            std::mem::swap(&mut self, &mut other);
        }
        for (pair, count) in other.0 {
            let sum = self.0.entry(pair).or_default();
            *sum = sum.saturating_add(count);
        }
        self
    }

    /// Whether it names only topics and words of this model.
    pub fn fits(&self, model: &TopicModel) -> bool {
        self.0.keys().all(|&(topic, first, second)| {
            usize::from(topic) < model.topics()
                && ((first, second) == (ANY, ANY) || (first.max(second) as usize) < model.words())
        })
    }

    /// By topic, and the best first.
    pub fn best(&self) -> Vec<WordPair> {
        let mut pairs = Vec::from_iter(self.0.keys().filter_map(|&key| self.phrase(key)));
        pairs.sort_unstable_by(|a, b| {
            let by_score = a.topic.cmp(&b.topic).then(b.score.total_cmp(&a.score));
            by_score.then(a.words.cmp(&b.words))
        });
        let of_topic = |pairs: &[WordPair]| {
            let mut used = Vec::new();
            let is_fresh = |pair: &&WordPair| {
                let uses = |word| used.iter().filter(|&&other| other == word).count();
                let [first, second] = pair.words.map(uses);
                let is_fresh = first.min(second) == 0 && first.max(second) < MOST_USES_OF_A_WORD;
                used.extend(is_fresh.then_some(pair.words).into_iter().flatten());
                is_fresh
            };
            Vec::from_iter(pairs.iter().filter(is_fresh).take(PHRASES).copied())
        };
        let by_topic = pairs.chunk_by(|a, b| a.topic == b.topic);
        by_topic.flat_map(of_topic).collect()
    }

    /// The pair, if it is a phrase and this is its usual order.
    fn phrase(&self, (topic, first, second): (u16, u32, u32)) -> Option<WordPair> {
        let count = |first, second| self.0.get(&(topic, first, second)).copied().unwrap_or(0);
        let (forward, backward) = (count(first, second), count(second, first));
        let segments = forward.saturating_add(backward);
        if segments < LEAST_SEGMENTS || (forward, second) <= (backward, first) {
            return None;
        }
        let [both, a, b, all] = [
            segments,
            count(first, first),
            count(second, second),
            count(ANY, ANY),
        ]
        .map(|count| count as f64);
        let cells = [
            (both, a * b),
            (a - both, a * (all - b)),
            (b - both, (all - a) * b),
            (all - a - b + both, (all - a) * (all - b)),
        ];
        let filled = cells.into_iter().filter(|&(seen, _)| seen > 0.0);
        let gains = filled.map(|(seen, margins)| seen * libm::log(seen * all / margins));
        let (score, expected) = (2.0 * gains.sum::<f64>(), a * b / all);
        (both > expected && score >= LEAST_SCORE && score.is_finite()).then_some(WordPair {
            topic,
            words: [first, second],
            segments,
            expected,
            score,
        })
    }
}
