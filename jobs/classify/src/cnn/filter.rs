//! The topic filter, which keeps the tokens that are typical of their sentence's topic.

use std::sync::Arc;

use rayon::prelude::*;
use redian_hotspots::WordScores;
use redian_job::{Control, Event, Result, Stage};
use redian_lda::{InstructionSet, SentenceInferencer, TopicModel};
use redian_text::Sentences;

use crate::features::in_steps;

/// The share of the training tokens that the filter keeps.
const KEPT_SHARE: f64 = 0.82;

pub(super) struct Scorer<'a> {
    inferencer: SentenceInferencer,
    model: &'a TopicModel,
    scores: WordScores<'a>,
}

impl<'a> Scorer<'a> {
    pub fn new(model: &'a TopicModel) -> Result<Self> {
        let instructions = InstructionSet::from_env()?;
        Ok(Self {
            inferencer: SentenceInferencer::new(Arc::new(model.clone()), instructions),
            scores: WordScores::new(model),
            model,
        })
    }

    /// Each token's S under the topic of its segment.
    pub fn scores(&self, text: &Sentences) -> Vec<f32> {
        self.by_token(text, |word, topic| self.scores.score(word, topic))
    }

    /// For a text that the model was trained on: each token's own count is left out of φ. With it,
    /// no word would ever be new to its topic, and new texts would lose far more than these.
    fn scores_as_if_new(&self, text: &Sentences) -> Vec<f32> {
        self.by_token(text, |word, topic| {
            let count = self.model.table().get(word as usize, topic);
            let smoothed = |count: u32| f64::from(count) + self.model.beta();
            self.scores.score(word, topic) * smoothed(count.saturating_sub(1)) / smoothed(count)
        })
    }

    fn by_token(&self, text: &Sentences, score: impl Fn(u32, usize) -> f64) -> Vec<f32> {
        let topics = self.inferencer.infer(text.iter()).topics;
        let score = |(&word, topic): (&u32, u16)| score(word, topic.into()) as f32;
        text.words.iter().zip(topics).map(score).collect()
    }
}

/// The threshold for these texts, of which some have a word, and what it leaves of each.
pub(super) fn learn(
    model: &TopicModel,
    texts: &[Sentences],
    control: &Control,
) -> Result<(f32, Vec<Vec<u32>>)> {
    control.emit(Event::Stage(Stage::Filter));
    let (scorer, mut scores) = (Scorer::new(model)?, Vec::with_capacity(texts.len()));
    in_steps(texts, control, |texts| {
        scores.par_extend(texts.par_iter().map(|text| scorer.scores_as_if_new(text)));
    })?;
    let threshold = threshold(scores.concat());
    let filter = |(text, scores): (&Sentences, &Vec<f32>)| keep(&text.words, scores, threshold);
    let kept: Vec<Vec<u32>> = texts.iter().zip(&scores).map(filter).collect();
    control.emit(Event::Summary(format!(
        "The filter keeps {} of {} tokens, by {} sentence topics",
        kept.iter().map(Vec::len).sum::<usize>(),
        scores.iter().map(Vec::len).sum::<usize>(),
        model.topics()
    )));
    Ok((threshold, kept))
}

fn threshold(mut scores: Vec<f32>) -> f32 {
    let dropped = scores.len() - (KEPT_SHARE * scores.len() as f64).ceil() as usize;
    *scores.select_nth_unstable_by(dropped, f32::total_cmp).1
}

/// A text that would lose all its words keeps them.
pub(super) fn keep(words: &[u32], scores: &[f32], threshold: f32) -> Vec<u32> {
    let passing = words
        .iter()
        .zip(scores)
        .filter(|(_, score)| **score >= threshold);
    let kept: Vec<u32> = passing.map(|(&word, _)| word).collect();
    if kept.is_empty() {
        words.to_vec()
    } else {
        kept
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_82_of_100_tokens_stay_in_order_and_no_text_is_emptied() {
        let words: Vec<u32> = (0..100).map(|at| at * 37 % 100).collect();
        let scores: Vec<f32> = words.iter().map(|&word| word as f32).collect();
        let least = threshold(scores.clone());
        let expected: Vec<u32> = words.iter().copied().filter(|&word| word >= 18).collect();
        assert_eq!(keep(&words, &scores, least), expected);
        assert_eq!(keep(&[5, 3], &[5.0, 3.0], least), [5, 3]);
        assert_eq!(threshold(vec![0.5]), 0.5);
    }
}
