//! The first sweeps, which are steered so that the model reaches in tens of sweeps what takes plain Gibbs
//! sampling hundreds. Two things hold plain sampling back:
//!
//! - Under a small β, a word can hardly enter a topic in which it has no count yet. So the priors start at the
//!   scale of the corpus's own counts, and are annealed from there.
//! - Topics drift the same way for many sweeps. So a sweep samples against where the counts are heading: the
//!   last change is added once more (Nesterov's momentum).
//!
//! On a large corpus both are stronger, and most of the warm-up draws only a [sample](crate::sample) of the documents.
//!
//! Every fit ends with plain sweeps, under its own priors and its true counts.

use crate::priors::Priors;
use crate::rows::{Block, Rows};
use crate::settings::PRIOR_RANGE;
use crate::{Settings, Table};

const USUAL_SWEEPS: u32 = 80;
/// A longer fit spends nine tenths of its sweeps in the warm-up, but at most this many.
const MOST_SWEEPS: u32 = 200;
const LEAST_PLAIN_SWEEPS: u32 = 3;
/// Σα as a multiple of the mean document length, at the start and at the end of the warm-up.
const ALPHA_SCHEDULE: (f64, f64) = (1.0, 0.1);
/// A fixed α below that final value scales the whole schedule down, but not by a smaller factor
/// than this.
const LEAST_SCALE: f64 = 0.3;
/// With more topics than this, a fixed α above that final value ends the schedule in its place,
/// because so many small topics would be slow to adapt to it afterwards. With fewer topics, the
/// full schedule gives better models.
const MANY_TOPICS: usize = 256;
/// The multiple at which Σα starts in that case.
const ALPHA_START_OF_MANY: f64 = 0.7;
/// Vβ over a topic's tokens. In proportion to each topic, since one β for all would drown the small ones.
const SMOOTHING: (f64, f64) = (0.15, 0.1);
/// The fraction of the warm-up that uses momentum. Momentum adds noise, so it ends before the
/// annealing does.
const WITH_MOMENTUM: f64 = 0.9;
/// The largest α is raised to at most this many times the others.
const MOST_RATIO: f64 = 8.0;
/// A corpus is large from so many tokens for each topic, counting 80 topics if there are fewer.
const LARGE_FOR_A_TOPIC: u64 = 4000;
/// The smoothing and the momentum of a large corpus. They gave no gain on small ones.
const LARGE_SMOOTHING: (f64, f64) = (0.6, 0.2);
const LARGE_MOMENTUM: f64 = 1.3;
/// Where Σα starts on a large corpus, if sweeps draw a sample or a fixed α ends the schedule.
const LARGE_ALPHA: f64 = 0.3;
/// Many topics take longer to shed that smoothing, so one sweep in so many is plain.
const PLAIN_ONE_IN: u32 = 6;
/// The usual sweeps of a warm-up that samples.
const SAMPLED_SWEEPS: u32 = 120;
/// Its smoothing starts higher, and the last documents to join need one plain sweep in so many.
const SAMPLED_SMOOTHING: (f64, f64) = (0.9, 0.2);
const SAMPLED_PLAIN_ONE_IN: u32 = 12;

#[derive(Debug, Clone, Copy)]
pub(crate) struct WarmUp {
    pub sweeps: u32,
    is_large: bool,
    samples: bool,
    is_alpha_fixed: bool,
}

impl WarmUp {
    pub fn of(settings: &Settings) -> Self {
        let within = |all: u32| {
            let longer = (all - all / 10).clamp(USUAL_SWEEPS, MOST_SWEEPS);
            longer.min(all.saturating_sub(LEAST_PLAIN_SWEEPS))
        };
        Self {
            sweeps: settings.sweeps.map_or(USUAL_SWEEPS, within),
            is_large: false,
            samples: false,
            is_alpha_fixed: !settings.learn_alpha,
        }
    }

    /// For LDA on so many tokens.
    pub fn on_tokens(mut self, settings: &Settings, tokens: u64) -> Self {
        self.is_large = tokens / settings.topics.max(80) as u64 >= LARGE_FOR_A_TOPIC;
        if let Some(all) = settings.sweeps
            && self.is_large
            && settings.topics > MANY_TOPICS
        {
            self.sweeps = self.sweeps.min(all - all / PLAIN_ONE_IN);
        }
        self
    }

    /// For a fit whose early sweeps draw a sample.
    pub fn sampled(self, settings: &Settings) -> Self {
        let within = |all: u32| self.sweeps.min(all - all.div_ceil(SAMPLED_PLAIN_ONE_IN));
        Self {
            sweeps: settings.sweeps.map_or(SAMPLED_SWEEPS, within),
            samples: true,
            ..self
        }
    }

    /// The annealed priors for a sweep, numbered from 1. α keeps its proportions, except that its
    /// largest value is raised.
    pub fn anneal(self, sweep: u32, priors: &Priors, tokens: u64, documents: u64) -> Priors {
        let mut annealed = priors.clone();
        if documents > 0 && sweep <= self.sweeps {
            widen_background(&mut annealed.alpha);
            let mut scale = tokens as f64 / documents as f64 / annealed.alpha.iter().sum::<f64>();
            let mut schedule = ALPHA_SCHEDULE;
            if self.is_alpha_fixed {
                if annealed.alpha.len() > MANY_TOPICS && ALPHA_SCHEDULE.1 * scale < 1.0 {
                    schedule = (ALPHA_START_OF_MANY, (1.0 / scale).min(ALPHA_SCHEDULE.0));
                }
                scale *= (1.0 / (ALPHA_SCHEDULE.1 * scale)).clamp(LEAST_SCALE, 1.0);
            }
            if self.samples || (self.is_large && schedule != ALPHA_SCHEDULE) {
                schedule.0 = LARGE_ALPHA;
            }
            scale *= geometric(schedule, sweep, self.sweeps).unwrap_or(schedule.1);
            for alpha in &mut annealed.alpha {
                *alpha = (*alpha * scale).clamp(*PRIOR_RANGE.start(), *PRIOR_RANGE.end());
            }
        }
        annealed
    }

    pub fn smoothing(self, sweep: u32) -> f64 {
        let schedule = if self.samples {
            SAMPLED_SMOOTHING
        } else if self.is_large {
            LARGE_SMOOTHING
        } else {
            SMOOTHING
        };
        geometric(schedule, sweep, self.sweeps).unwrap_or(0.0)
    }

    /// How much of the last change a sweep adds to the counts.
    pub fn momentum(self, sweep: u32) -> Option<f64> {
        let part = if self.is_large { LARGE_MOMENTUM } else { 1.0 };
        (f64::from(sweep) <= f64::from(self.sweeps) * WITH_MOMENTUM).then_some(part)
    }
}

/// Multiplies the largest α by the square of its ratio to the others. Sampling against frozen
/// counts makes a learned α too small, and the background topic then absorbs a small theme. If all
/// values are equal, nothing changes.
fn widen_background(alpha: &mut [f64]) {
    let Some(first) = (0..alpha.len()).max_by(|&a, &b| alpha[a].total_cmp(&alpha[b])) else {
        return;
    };
    let largest = alpha[first];
    let others = || (alpha[..first].iter().chain(&alpha[first + 1..])).map(|own| own / largest);
    // Each value is its own weight in the mean, so that empty topics do not inflate the ratio.
    let ratio = others().sum::<f64>() / others().map(|part| part * part).sum::<f64>();
    alpha[first] *= (ratio * ratio).min(MOST_RATIO / ratio).max(1.0);
}

/// A geometric schedule from `first` to `last`. `None` after the warm-up.
fn geometric((first, last): (f64, f64), sweep: u32, sweeps: u32) -> Option<f64> {
    (sweep <= sweeps).then(|| first * libm::pow(last / first, f64::from(sweep) / f64::from(sweeps)))
}

/// `now` with `part` times `change` added. A count stays at least 1, so that any token can still be left out
/// of it.
pub(crate) fn look_ahead(now: &Table, change: &Rows, part: f64) -> Table {
    let rows = Rows::build(now.words(), now.topics(), |index, rows| {
        let (change, mut ahead): (&Block, Block) =
            (&change.blocks[index], now.rows.blocks[index].clone());
        let mut added = vec![0; now.topics()];
        for row in 0..rows {
            (change.row(row))
                .for_each(|(topic, count)| added[topic] = (f64::from(count) * part) as i32);
            let cells = ahead.cells(row);
            for (&topic, count) in ahead.topics[cells.clone()]
                .iter()
                .zip(&mut ahead.counts[cells])
            {
                *count = count.saturating_add(added[usize::from(topic)]).max(1);
            }
            change.row(row).for_each(|(topic, _)| added[topic] = 0);
        }
        ahead
    });
    Table::new(rows).expect("every count is positive")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_leading_alpha_is_raised_and_only_so_far() {
        let widened = |first: f64| {
            let mut alpha = [first, 1.0, 1.0, 1e-4, 1e-4];
            widen_background(&mut alpha);
            assert_eq!(alpha[1..], [1.0, 1.0, 1e-4, 1e-4]);
            alpha[0]
        };
        for (first, raised) in [(1.01, 1.0303), (1.5, 3.375), (4.0, 8.0), (9.0, 9.0)] {
            assert!((widened(first) - raised).abs() < 0.002, "{first}");
        }
        let mut equal = [0.1; 7];
        widen_background(&mut equal);
        assert_eq!(equal, [0.1; 7]);
    }

    #[test]
    fn a_fixed_alpha_moves_the_end_of_the_warm_up() {
        // Documents of 100 tokens, so that Σα usually ends at 10.
        let last_sum = |topics: usize, alpha: f64, learn_alpha: bool| {
            let warm_up = WarmUp::of(&Settings {
                learn_alpha,
                ..Settings::new(topics)
            });
            let priors = Priors {
                alpha: vec![alpha; topics],
                beta: 0.01,
            };
            warm_up
                .anneal(warm_up.sweeps, &priors, 700, 7)
                .alpha
                .iter()
                .sum::<f64>()
        };
        for (topics, alpha, learned, sum) in [
            (10, 0.5, true, 10.0),
            (10, 2.0, false, 10.0),
            (10, 0.5, false, 5.0),
            (10, 0.01, false, 3.0),
            (500, 0.1, true, 10.0),
            (500, 0.01, false, 5.0),
            (500, 0.1, false, 50.0),
            (500, 1.0, false, 100.0),
        ] {
            let found = last_sum(topics, alpha, learned);
            assert!((found - sum).abs() < 1e-9, "{topics}, {alpha}");
        }
    }
}
