//! The first sweeps, which are steered so that the model reaches in tens of sweeps what takes plain Gibbs
//! sampling hundreds. Two things hold plain sampling back:
//!
//! - Under a small β, a word can hardly enter a topic in which it has no count yet. So the priors start at the
//!   scale of the corpus's own counts, and cool down.
//! - Topics drift the same way for many sweeps. So a sweep samples against where the counts are heading: the
//!   last change is added once more (Nesterov's momentum).
//!
//! Every fit ends with plain sweeps, under its own priors and its true counts.

use crate::priors::Priors;
use crate::rows::{Block, Rows};
use crate::settings::PRIOR_RANGE;
use crate::{Settings, Table};

const MOST_SWEEPS: u32 = 80;
const LEAST_PLAIN_SWEEPS: u32 = 3;
/// Σα over the mean length of a document, at the start and at the end.
const ALPHA_HEAT: (f64, f64) = (1.0, 0.1);
/// Vβ over a topic's tokens. In proportion to each topic, since one β for all would drown the small ones.
const SMOOTHING: (f64, f64) = (0.15, 0.1);
/// The part of the warm-up with momentum. That adds noise too, so it ends before the heat does.
const WITH_MOMENTUM: f64 = 0.9;

#[derive(Debug, Clone, Copy)]
pub(crate) struct WarmUp {
    pub sweeps: u32,
}

impl WarmUp {
    pub fn of(settings: &Settings) -> Self {
        let room = settings.sweeps.unwrap_or(u32::MAX);
        Self {
            sweeps: room.saturating_sub(LEAST_PLAIN_SWEEPS).min(MOST_SWEEPS),
        }
    }

    /// The priors for a sweep, numbered from 1. α keeps its shape, so a learned one already lets a
    /// topic of generic words grow.
    pub fn heat(self, sweep: u32, priors: &Priors, tokens: u64, documents: u64) -> Priors {
        let mut heated = priors.clone();
        if let Some(heat) = cool(ALPHA_HEAT, sweep, self.sweeps).filter(|_| documents > 0) {
            let scale = heat * tokens as f64 / documents as f64 / priors.alpha.iter().sum::<f64>();
            for alpha in &mut heated.alpha {
                *alpha = (*alpha * scale).clamp(*PRIOR_RANGE.start(), *PRIOR_RANGE.end());
            }
        }
        heated
    }

    pub fn smoothing(self, sweep: u32) -> f64 {
        cool(SMOOTHING, sweep, self.sweeps).unwrap_or(0.0)
    }

    pub fn has_momentum(self, sweep: u32) -> bool {
        f64::from(sweep) <= f64::from(self.sweeps) * WITH_MOMENTUM
    }
}

/// Falls from `first` to `last` by a constant factor a sweep, and then ends.
fn cool((first, last): (f64, f64), sweep: u32, sweeps: u32) -> Option<f64> {
    (sweep <= sweeps).then(|| first * libm::pow(last / first, f64::from(sweep) / f64::from(sweeps)))
}

/// `now` with its change since `before` added once more. A count stays at least 1, so that any token can still be
/// left out of it.
pub(crate) fn look_ahead(before: &Table, now: &Table) -> Table {
    let rows = Rows::build(now.words(), now.topics(), |index, rows| {
        let (before, mut ahead): (&Block, Block) =
            (&before.rows.blocks[index], now.rows.blocks[index].clone());
        let mut earlier = vec![0; now.topics()];
        for row in 0..rows {
            before
                .row(row)
                .for_each(|(topic, count)| earlier[topic] = count);
            let cells = ahead.cells(row);
            for (&topic, count) in ahead.topics[cells.clone()]
                .iter()
                .zip(&mut ahead.counts[cells])
            {
                *count = count
                    .saturating_add(*count - earlier[usize::from(topic)])
                    .max(1);
            }
            before.row(row).for_each(|(topic, _)| earlier[topic] = 0);
        }
        ahead
    });
    Table::new(rows).expect("every count is positive")
}
