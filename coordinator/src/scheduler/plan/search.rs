//! Which values of K to try. K doubles until perplexity rises again (the *ladder*, whose values are
//! *rungs*), and then the values around the best one are tried.

use std::f64::consts::SQRT_2;

use redian_lda::{CorpusSize, Split};
use redian_model::Reason;
use redian_proto::Topics;

use super::selection::{Trial, choose};

const FIRST_RUNG: usize = 5;
/// A reader cannot use a list of more topics than this.
const LAST_RUNG: usize = 160;
const DOCUMENTS_A_TOPIC: u64 = 10;
const WORDS_A_TOPIC: usize = 5;
/// A larger corpus is sampled, so that choosing costs about the same on any.
const TOKENS_A_TOPIC: u64 = 10_000;
/// A curve needs three points to show a turn or a knee.
const LEAST_RUNGS: usize = 3;

pub struct Search {
    pub split: Split,
    ladder: Vec<usize>,
    /// A list is tried whole, and nothing between its values.
    is_list: bool,
}

impl Search {
    pub fn new(topics: &Topics, size: &CorpusSize) -> Self {
        let ladder = match *topics {
            Topics::Auto => {
                let by_documents = (size.documents / DOCUMENTS_A_TOPIC).min(LAST_RUNG as u64);
                let most = (by_documents as usize)
                    .min(size.words / WORDS_A_TOPIC)
                    .max(2);
                ladder(if most < 4 * FIRST_RUNG { 2 } else { FIRST_RUNG }, most)
            }
            Topics::Range(least, most) => ladder(least, most),
            Topics::One(_) | Topics::List(_) => topics.named(),
        };
        let most = ladder.iter().copied().fold(LAST_RUNG, usize::max);
        Self {
            split: Split::sample(most as u64 * TOKENS_A_TOPIC, size.tokens),
            ladder,
            is_list: matches!(topics, Topics::List(_)),
        }
    }

    /// The K to try after these trials, which are `seeds` for each K that this has named.
    pub fn next(&self, trials: &[Trial], seeds: usize) -> Option<usize> {
        let done = trials.len() / seeds;
        if self.is_list {
            return self.ladder.get(done).copied();
        }
        for rungs in 1..=self.ladder.len() {
            if done < rungs {
                return Some(self.ladder[done]);
            }
            let (winner, choice) = choose(&trials[..rungs * seeds], seeds, 0);
            let has_turned = match choice.reason {
                Reason::Unscored => return None,
                Reason::Knee => false,
                Reason::Lowest | Reason::NearLowest(_) => winner < self.ladder[rungs - 1],
            };
            if (has_turned && rungs >= LEAST_RUNGS) || rungs == self.ladder.len() {
                let finer = around(&self.ladder[..rungs], winner, choice.reason);
                return finer.get(done - rungs).copied();
            }
        }
        None
    }
}

/// From `least` to `most`, each rung about twice the one before.
fn ladder(least: usize, most: usize) -> Vec<usize> {
    if most < 4 * least {
        let mut rungs = vec![least, between(least, most, 2), most];
        rungs.dedup();
        return rungs;
    }
    let doubled = std::iter::successors(Some(least), |rung| Some(2 * rung));
    let below = doubled.take_while(|&rung| rung as f64 * SQRT_2 < most as f64);
    below.chain([most]).collect()
}

/// So many quarters of the way from `low` to `high`, on a logarithmic scale.
fn between(low: usize, high: usize, quarters: u32) -> usize {
    let quarter = (high as f64 / low as f64).sqrt().sqrt();
    (0..quarters).fold(low as f64, |k, _| k * quarter).round() as usize
}

/// The smallest good K lies below the winning rung more often than above it. A knee is too blunt for fine steps.
fn around(rungs: &[usize], winner: usize, reason: Reason) -> Vec<usize> {
    let below = rungs.iter().rfind(|&&rung| rung < winner);
    let above = rungs.iter().find(|&&rung| rung > winner);
    let quarters = if reason == Reason::Knee { 2..=2 } else { 1..=3 };
    let lower = quarters.filter_map(|quarters| Some(between(*below?, winner, quarters)));
    let mut finer: Vec<_> = lower
        .chain(above.map(|&above| between(winner, above, 2)))
        .collect();
    finer.dedup();
    finer.retain(|topics| !rungs.contains(topics));
    finer
}

#[cfg(test)]
mod tests {
    use super::super::selection::tests::trial;
    use super::*;

    /// The values tried, in order, where K has this loss.
    fn tried(topics: &str, documents: u64, loss: impl Fn(f64) -> f64) -> Vec<usize> {
        let size = CorpusSize {
            kind: Default::default(),
            documents,
            tokens: 100 * documents,
            words: 5000,
        };
        let search = Search::new(&topics.parse().unwrap(), &size);
        let mut trials = Vec::new();
        while let Some(topics) = search.next(&trials, 1) {
            trials.push(trial(topics, &[loss(topics as f64); 4]));
        }
        trials.iter().map(|trial| trial.topics).collect()
    }

    #[test]
    fn the_ladder_ends_where_the_curve_turns() {
        let least_at_18 = |k: f64| 5.0 + (k / 18.0).ln().abs();
        assert_eq!(
            tried("auto", 9000, least_at_18),
            [5, 10, 20, 40, 12, 14, 17, 28]
        );
        assert_eq!(tried("3,9,50,70,90", 9000, least_at_18), [3, 9, 50, 70, 90]);
        assert_eq!(tried("16..20", 9000, least_at_18), [16, 18, 20, 17, 19]);
    }

    #[test]
    fn a_curve_that_never_turns_is_refined_at_its_knee() {
        let falling = |k: f64| 5.0 + 1.0 / k;
        assert_eq!(
            tried("auto", 9000, falling),
            [5, 10, 20, 40, 80, 160, 14, 28]
        );
        assert_eq!(tried("auto", 30, falling), [2, 3]);
        assert_eq!(tried("auto", 2, falling), [2]);
    }
}
