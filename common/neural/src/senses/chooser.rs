//! The sense of a use, from its neighbours alone.
//!
//! A use's context is the mean direction of its neighbours' vectors, and the sense with the nearest
//! mean context wins. That rule is a sum over the neighbours, so a table of scores replaces the
//! vectors.

use crate::Vectors;
use crate::encoder::Sample;
use crate::math::{add_scaled, arg_max, dot, normalise};

/// The number of neighbours on either side of a use.
const REACH: usize = 10;
/// The most neighbours whose scores are saved for a word.
const TELLING_WORDS: usize = 2000;
/// The least recall of each sense's samples, in leave-one-out cross-validation.
const LEAST_RECALL: f32 = 0.7;

#[derive(Clone, Copy)]
pub struct Chooser<'a> {
    /// In rising order, and not empty.
    pub neighbours: &'a [u32],
    /// By neighbour and sense.
    pub scores: &'a [f32],
}

impl Chooser<'_> {
    /// The sense of the word at `place`: the commonest, if no neighbour tells.
    pub fn choose(&self, text: &[u32], place: usize) -> usize {
        let mut sums = vec![0.0; self.scores.len() / self.neighbours.len()];
        for word in neighbours(text, place) {
            if let Ok(row) = self.neighbours.binary_search(&word) {
                let scores = &self.scores[row * sums.len()..];
                add_scaled(&mut sums, 1.0, scores);
            }
        }
        arg_max(sums)
    }
}

/// The other words near `place`.
pub fn neighbours(text: &[u32], place: usize) -> impl Iterator<Item = u32> {
    let near = &text[place.saturating_sub(REACH)..text.len().min(place + REACH + 1)];
    near.iter()
        .copied()
        .filter(move |&word| word != text[place])
}

/// A [`Chooser`]'s tables, unless it would often be wrong.
pub(super) fn learn(
    word: u32,
    senses: &[Vec<&Sample>],
    directions: &Vectors,
    texts: &[Vec<u32>],
) -> Option<(Vec<u32>, Vec<f32>)> {
    let context = |sample: &&Sample| {
        let mut sum = vec![0.0; directions.dimensions];
        for word in neighbours(&texts[sample.text], sample.place) {
            add_scaled(&mut sum, 1.0, directions.row(word as usize));
        }
        normalise(&mut sum);
        sum
    };
    let contexts = Vec::from_iter(
        senses
            .iter()
            .map(|uses| Vec::from_iter(uses.iter().map(context))),
    );
    let centre = |sense: usize, without: Option<usize>| {
        let mut sum = vec![0.0; directions.dimensions];
        let others = (contexts[sense].iter().enumerate()).filter(|(it, _)| Some(*it) != without);
        others.for_each(|(_, context)| add_scaled(&mut sum, 1.0, context));
        normalise(&mut sum);
        sum
    };
    let centres = Vec::from_iter((0..senses.len()).map(|sense| centre(sense, None)));
    let recall = |(sense, own): (usize, &Vec<Vec<f32>>)| {
        let is_right = |(left_out, context): &(usize, &Vec<f32>)| {
            let own = centre(sense, Some(*left_out));
            let centres = centres.iter().enumerate();
            let centres = centres.map(|(it, centre)| if it == sense { &own } else { centre });
            arg_max(centres.map(|centre| dot(centre, context))) == sense
        };
        own.iter().enumerate().filter(is_right).count() as f32 / own.len() as f32
    };
    let least = contexts.iter().enumerate().map(recall).fold(1.0, f32::min);
    if least < LEAST_RECALL {
        return None;
    }

    let mut meetings = vec![0_u32; directions.words()];
    for text in texts {
        let places = (0..text.len()).filter(|&place| text[place] == word);
        (places.flat_map(|place| neighbours(text, place)))
            .for_each(|it| meetings[it as usize] += 1);
    }
    let scores = |other: usize| {
        centres
            .iter()
            .map(move |centre| dot(centre, directions.row(other)))
    };
    let worth = |other: usize| {
        let (low, high) = scores(other).fold((f32::MAX, f32::MIN), |(low, high), x| {
            (low.min(x), high.max(x))
        });
        (
            (high - low) * (1.0 + 4.0 * meetings[other] as f32),
            other as u32,
        )
    };
    let mut best = Vec::from_iter((0..directions.words()).map(worth));
    best.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut kept = Vec::from_iter(best.iter().take(TELLING_WORDS).map(|&(_, other)| other));
    kept.sort_unstable();
    let scores = kept
        .iter()
        .flat_map(|&other| scores(other as usize))
        .collect();
    Some((kept, scores))
}
