//! The stopping rule of a fit that was given no number of sweeps.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Table;
use crate::rows::Block;

pub(crate) const MOST_SWEEPS: u32 = 1000;
const CHECK_EVERY: u32 = 5;
/// The change in log-likelihood over two checks, in nats per token, below which training stops. It
/// is loose because held-out perplexity levels off well before the training likelihood does.
const TOLERANCE: f64 = 0.03;

/// The log-likelihood per token at each check since the warm-up.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Convergence(Vec<f64>);

impl Convergence {
    pub fn observe(&mut self, plain_sweeps: u32, table: &Table) {
        if plain_sweeps > 0 && plain_sweeps.is_multiple_of(CHECK_EVERY) {
            self.0.push(log_likelihood_per_token(table));
        }
    }

    pub fn is_done(&self) -> bool {
        matches!(self.0[..], [.., before, _, now] if (now - before).abs() < TOLERANCE)
    }
}

/// The mean over tokens of ln(n_kw / n_k). Blocks are summed in order, whatever the threads.
fn log_likelihood_per_token(table: &Table) -> f64 {
    let n_ln_n = |n: f64| if n > 1.0 { n * libm::log(n) } else { 0.0 };
    let of_block = |block: &Block| block.counts.iter().map(|&count| n_ln_n(count.into())).sum();
    let blocks: Vec<f64> = table.rows.blocks.par_iter().map(of_block).collect();
    let totals: f64 = table.totals.iter().map(|&total| n_ln_n(total as f64)).sum();
    (blocks.iter().sum::<f64>() - totals) / table.tokens().max(1) as f64
}
