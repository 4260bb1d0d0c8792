//! The word score S = φ · (−ln g), where g is the word's mean probability in the other topics.

use rayon::prelude::*;
use redian_lda::TopicModel;
use redian_types::is_han;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScoredWord {
    pub word: String,
    pub score: f64,
}

/// The score of any word in any topic.
pub struct WordScores<'a> {
    model: &'a TopicModel,
    /// By topic: 1 / (n_k + Vβ).
    scale: Vec<f64>,
    /// By word: the sum of its φ over the topics.
    mass: Vec<f64>,
}

impl<'a> WordScores<'a> {
    pub fn new(model: &'a TopicModel) -> Self {
        let smoothing = model.words() as f64 * model.beta();
        let totals = model.table().topic_totals().into_iter();
        let scale = Vec::from_iter(totals.map(|total| 1.0 / (total as f64 + smoothing)));
        let prior_mass = model.beta() * scale.iter().sum::<f64>();
        let mass = |word| {
            let cells = model.table().row(word);
            let counted = cells.map(|(topic, count)| f64::from(count) * scale[topic]);
            prior_mass + counted.sum::<f64>()
        };
        Self {
            model,
            mass: (0..model.words()).map(mass).collect(),
            scale,
        }
    }

    pub fn score(&self, word: u32, topic: usize) -> f64 {
        let count = self.model.table().get(word as usize, topic);
        self.of_cell(word as usize, topic, count)
    }

    fn of_cell(&self, word: usize, topic: usize, count: u32) -> f64 {
        let probability = (f64::from(count) + self.model.beta()) * self.scale[topic];
        let elsewhere = (self.mass[word] - probability) / (self.scale.len() - 1) as f64;
        probability * -libm::log(elsewhere.max(f64::MIN_POSITIVE))
    }
}

/// Two Chinese words seldom have fewer characters.
const PHRASE_CHARACTERS: usize = 4;

/// Whether a term reads as several words: "neural network", 神经网络 or BP算法.
pub fn is_phrase(term: &str) -> bool {
    // The label of a sense, in brackets, is not part of the term.
    let term = term.split_once('(').map_or(term, |(word, _)| word);
    term.contains(' ') || term.chars().any(is_han) && term.chars().count() >= PHRASE_CHARACTERS
}

/// Each topic's most probable words, scored by φ.
pub fn probable_words(
    model: &TopicModel,
    vocabulary: &[String],
    wanted: usize,
) -> Vec<Vec<ScoredWord>> {
    let (table, beta) = (model.table(), model.beta());
    let topics = model.top_words(wanted).into_iter().enumerate();
    let list = |((topic, words), total): ((usize, Vec<u32>), u64)| {
        let scored = |word: u32| {
            let cell = table.row(word as usize).find(|cell| cell.0 == topic);
            let count = f64::from(cell.map_or(0, |cell| cell.1));
            ScoredWord {
                word: vocabulary[word as usize].clone(),
                score: (count + beta) / (total as f64 + model.words() as f64 * beta),
            }
        };
        words.into_iter().map(scored).collect()
    };
    topics.zip(table.topic_totals()).map(list).collect()
}

/// Each topic's best words among those that `admits`, which is told a word and its tokens in the
/// topic. Only a word with a token there counts, so the cost follows the sparse table and not K × V.
pub fn best_words(
    model: &TopicModel,
    vocabulary: &[String],
    wanted: usize,
    admits: impl Fn(&str, f64) -> bool,
) -> Vec<Vec<ScoredWord>> {
    let scores = WordScores::new(model);
    let mut candidates = vec![Vec::new(); model.topics()];
    for (word, spelling) in vocabulary.iter().enumerate() {
        let cells = model.table().row(word);
        for (topic, count) in cells.filter(|cell| admits(spelling, cell.1.into())) {
            let best = &mut candidates[topic];
            best.push((scores.of_cell(word, topic, count), word));
            if best.len() > 8 * wanted {
                keep_best(best, wanted);
            }
        }
    }
    candidates
        .into_par_iter()
        .map(|mut best| {
            keep_best(&mut best, wanted);
            let scored = |(score, word): (f64, usize)| ScoredWord {
                word: vocabulary[word].clone(),
                score,
            };
            best.into_iter().map(scored).collect()
        })
        .collect()
}

/// Leaves the best in order; of equals, the commoner word.
fn keep_best(words: &mut Vec<(f64, usize)>, wanted: usize) {
    let order = |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    if words.len() > wanted {
        words.select_nth_unstable_by(wanted, order);
        words.truncate(wanted);
    }
    words.sort_unstable_by(order);
}
