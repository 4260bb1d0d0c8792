//! Model selection. The chosen K is the smallest whose held-out perplexity is as good as the
//! lowest, or the knee of the curve if perplexity never rises again.

use libm::{exp, log};
use redian_lda::Completion;
use redian_model::{Candidate, Choice, Reason};
use serde::{Deserialize, Serialize};

const SEED_ERRORS: f64 = 2.0;

/// One K under one seed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Trial {
    pub topics: usize,
    pub trained_on: u64,
    /// Every trial scores the same tokens of the same documents.
    pub completions: Vec<Completion>,
    pub coherence: f64,
    pub diversity: f64,
}

/// One K, over its seeds.
struct Point<'a> {
    trials: &'a [Trial],
    topics: usize,
    /// The logarithm of its perplexity, if it has one.
    loss: Option<f64>,
}

impl<'a> Point<'a> {
    fn new(trials: &'a [Trial]) -> Self {
        let mut point = Self {
            trials,
            topics: trials[0].topics,
            loss: None,
        };
        let documents = trials[0].completions.len();
        // One document gives no standard error.
        if documents > 1 && trials.iter().all(|of| of.completions.len() == documents) {
            let loss = point.losses().sum::<f64>() / point.tokens().sum::<f64>();
            point.loss = exp(loss).is_finite().then_some(loss);
        }
        point
    }

    fn mean(&self, of: impl Fn(&Trial) -> f64) -> f64 {
        self.trials.iter().map(of).sum::<f64>() / self.trials.len() as f64
    }

    fn tokens(&self) -> impl Iterator<Item = f64> {
        self.trials[0]
            .completions
            .iter()
            .map(|of| f64::from(of.tokens))
    }

    fn losses(&self) -> impl Iterator<Item = f64> {
        let documents = 0..self.trials[0].completions.len();
        documents.map(|index| -self.mean(|trial| trial.completions[index].log_likelihood))
    }

    /// The squared standard error of its loss, over the seeds.
    fn seed_variance(&self) -> f64 {
        let tokens: f64 = self.tokens().sum();
        let loss = |trial: &Trial| {
            -trial
                .completions
                .iter()
                .map(|of| of.log_likelihood)
                .sum::<f64>()
                / tokens
        };
        let mean = self.mean(loss);
        let squares = self.mean(|trial| (loss(trial) - mean) * (loss(trial) - mean));
        squares / (self.trials.len() - 1).max(1) as f64
    }

    /// How large `gap`, the difference of the two losses, may be by chance. Gibbs sampling gets
    /// stuck in local optima, more often at a small K, so without the variance between seeds a
    /// larger K would win by luck.
    fn margin(&self, other: &Self, gap: f64) -> f64 {
        let by_seeds = (self.seed_variance() + other.seed_variance()).sqrt();
        self.error(other, gap) + SEED_ERRORS * by_seeds
    }

    /// The standard error of `gap` over the documents, paired.
    fn error(&self, other: &Self, gap: f64) -> f64 {
        let pairs = self.losses().zip(other.losses()).zip(self.tokens());
        let residuals = pairs.map(|((ours, theirs), tokens)| ours - theirs - gap * tokens);
        let squares: f64 = residuals.map(|residual| residual * residual).sum();
        let documents = self.tokens().count() as f64;
        (squares * documents / (documents - 1.0)).sqrt() / self.tokens().sum::<f64>()
    }
}

/// `trials` are `seeds` in a row for each K. If none has a score, the one nearest to `usual` is taken.
pub fn choose(trials: &[Trial], seeds: usize, usual: usize) -> (usize, Choice) {
    let mut points: Vec<_> = trials.chunks(seeds).map(Point::new).collect();
    points.sort_by_key(|point| point.topics);
    let scored = || points.iter().filter_map(|point| Some((point, point.loss?)));
    let lowest = scored().min_by(|a, b| a.1.total_cmp(&b.1));
    // How far a point is above the lowest, and how far it may be.
    let distance = |point: &Point| {
        let (loss, (lowest, least)) = point.loss.zip(lowest)?;
        Some((loss - least, point.margin(lowest, loss - least)))
    };
    let near = points
        .iter()
        .find(|point| distance(point).is_some_and(|(gap, error)| gap <= error));
    let curve: Vec<_> = scored()
        .map(|(point, loss)| (point.topics, exp(loss)))
        .collect();
    let (winner, reason) = match near.zip(lowest) {
        None => {
            let tried = points.iter().map(|point| point.topics);
            let nearest = tried.min_by_key(|topics| topics.abs_diff(usual));
            (nearest.unwrap_or(usual), Reason::Unscored)
        }
        Some((near, (lowest, _))) if near.topics < lowest.topics => {
            (near.topics, Reason::NearLowest(lowest.topics))
        }
        Some((near, _)) => {
            let still_falls = curve.last().is_some_and(|last| last.0 == near.topics);
            match knee(&curve).filter(|_| still_falls) {
                Some(knee) => (knee, Reason::Knee),
                None => (near.topics, Reason::Lowest),
            }
        }
    };
    let candidate = |point: &Point| Candidate {
        topics: point.topics,
        perplexity: point.loss.map(exp),
        error: (distance(point).zip(point.loss))
            .map_or(0.0, |((_, error), loss)| error * exp(loss)),
        coherence: point.mean(|trial| trial.coherence),
        diversity: point.mean(|trial| trial.diversity),
    };
    let choice = Choice {
        candidates: points.iter().map(candidate).collect(),
        reason,
        trained_on: trials.first().map_or(0, |trial| trial.trained_on),
        held_out: trials
            .first()
            .map_or(0, |trial| trial.completions.len() as u64),
        seeds: seeds as u32,
    };
    (winner, choice)
}

/// The K whose perplexity lies farthest below the line between the curve's ends, on log K. `None`
/// if no point is below it.
fn knee(curve: &[(usize, f64)]) -> Option<usize> {
    let [first, inner @ .., last] = curve else {
        return None;
    };
    let along = |topics: usize| log(topics as f64 / first.0 as f64);
    let sag = |&(topics, perplexity): &(usize, f64)| {
        let chord = first.1 + (last.1 - first.1) * along(topics) / along(last.0);
        (topics, chord - perplexity)
    };
    let deepest = inner.iter().map(sag).max_by(|a, b| a.1.total_cmp(&b.1));
    deepest
        .filter(|&(_, sag)| sag > 0.0)
        .map(|(topics, _)| topics)
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Documents of ten scored tokens, with these losses a token.
    pub fn trial(topics: usize, losses: &[f64]) -> Trial {
        let completion = |loss: &f64| Completion {
            log_likelihood: -10.0 * loss,
            tokens: 10,
        };
        Trial {
            topics,
            trained_on: 90,
            completions: losses.iter().map(completion).collect(),
            coherence: 0.1,
            diversity: 0.5,
        }
    }

    fn winner_of(trials: &[Trial]) -> (usize, Reason) {
        let (winner, choice) = choose(trials, 1, 9);
        (winner, choice.reason)
    }

    #[test]
    fn the_smallest_k_within_one_paired_error_wins() {
        let lowest = trial(20, &[4.0, 5.0, 6.0, 7.0]);
        // Differences of 0.3, −0.1, 0.1 and −0.1: their mean is 0.05, and its error √(0.11 / 12).
        let near = trial(10, &[4.3, 4.9, 6.1, 6.9]);
        // Nearer, but behind in every document.
        let behind = trial(5, &[4.01, 5.01, 6.01, 7.02]);
        let (winner, choice) = choose(&[lowest.clone(), near, behind.clone()], 1, 0);
        assert_eq!((winner, choice.reason), (10, Reason::NearLowest(20)));
        let (perplexity, found) = (5.55f64.exp(), &choice.candidates[1]);
        assert!((found.perplexity.unwrap() - perplexity).abs() < 1e-9);
        assert!((found.error - perplexity * (0.11f64 / 12.0).sqrt()).abs() < 1e-9);
        assert_eq!(winner_of(&[behind, lowest]), (20, Reason::Lowest));
    }

    #[test]
    fn seeds_are_averaged_and_their_spread_widens_the_margin() {
        let winner = |losses: [f64; 2]| {
            let trials = [(5, losses[0]), (5, losses[1]), (10, 4.9), (10, 4.9)];
            choose(
                &trials.map(|(topics, loss)| trial(topics, &[loss; 2])),
                2,
                0,
            )
            .0
        };
        // Both means are 0.1 behind; their standard errors are 0.04 and 0.06.
        assert_eq!([winner([4.96, 5.04]), winner([4.94, 5.06])], [10, 5]);
    }

    #[test]
    fn a_falling_curve_gives_its_knee() {
        let curve = |perplexities: [f64; 4]| {
            let points = [5, 10, 20, 40].into_iter().zip(perplexities);
            winner_of(
                &points
                    .map(|(k, of)| trial(k, &[of.ln(); 2]))
                    .collect::<Vec<_>>(),
            )
        };
        assert_eq!(curve([400.0, 280.0, 120.0, 100.0]), (20, Reason::Knee));
        assert_eq!(curve([400.0, 390.0, 300.0, 100.0]), (40, Reason::Lowest));
    }

    #[test]
    fn an_undefined_score_never_wins() {
        for undefined in [f64::NAN, f64::INFINITY, 1e9] {
            let trials = [trial(5, &[undefined, 1.0]), trial(10, &[6.0, 6.0])];
            assert_eq!(winner_of(&trials), (10, Reason::Lowest));
            assert_eq!(choose(&trials, 1, 0).1.candidates[0].perplexity, None);
        }
        let unscored = [trial(2, &[1.0]), trial(10, &[6.0]), trial(20, &[5.0])];
        assert_eq!(winner_of(&unscored), (10, Reason::Unscored));
    }
}
