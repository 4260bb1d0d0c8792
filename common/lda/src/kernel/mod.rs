//! The two ways to run a sweep. K alone chooses between them, never the CPU or a timing.
//!
//! Both draw each token's topic from p(k) ∝ (n_dk + α_k)(n_kw + β) / (n_k + Vβ), the token itself left out of all
//! three counts, with n_dk current and the other two as the plan gives them.

pub(crate) mod dense;
pub(crate) mod sparse;
pub(crate) mod word_order;

use std::sync::{Mutex, PoisonError};

use crate::Plan;
use crate::simd::{LANES, Lanes, Simd};

/// What a sweep knows of one topic.
#[derive(Debug, Clone, Copy, Default)]
struct Topic {
    alpha: f32,
    /// 1 / (n_k + Vβ).
    scale: f32,
    /// n_k + Vβ and 1, each over n_k − 1 + Vβ.
    growth: f32,
    own_share: f32,
}

impl Topic {
    fn all(plan: &Plan) -> Vec<Self> {
        let totals = plan.table.smoothed_totals(plan.priors.beta);
        let topic = |(&alpha, total): (&f64, f64)| {
            // The floor matters only to an empty topic, which is no token's own.
            let without = (total - 1.0).max(plan.priors.beta);
            Self {
                alpha: alpha as f32,
                scale: (1.0 / total) as f32,
                growth: (total / without) as f32,
                own_share: (1.0 / without) as f32,
            }
        };
        plan.priors.alpha.iter().zip(totals).map(topic).collect()
    }

    /// φ_kw with one token of the word left out of this topic.
    #[inline(always)]
    fn without_own(&self, phi: f32) -> f32 {
        phi * self.growth - self.own_share
    }
}

/// The running sums across the lanes of a vector, after a zero, so that the sum before any lane is one load.
#[derive(Clone, Copy)]
struct LaneSums([Lanes; 2]);

impl LaneSums {
    const ZERO: Self = Self([Lanes::ZERO; 2]);

    #[inline(always)]
    fn set<S: Simd>(&mut self, simd: S, lanes: S::Vector) {
        self.0[1] = simd.store(simd.running_sum(lanes));
    }

    #[inline(always)]
    fn total(&self) -> f32 {
        self.0[1].0[LANES - 1]
    }

    /// The index of the weight on which `point` falls: first its lane, then its vector. `running` holds each
    /// lane's running sums down the vectors, without the last. Rounding may, very rarely, give a weight of zero.
    #[inline(always)]
    fn find<S: Simd>(&self, simd: S, running: &[Lanes], point: f32) -> usize {
        let lane = simd
            .count_at_most(simd.load(&self.0[1].0), point)
            .min(LANES - 1);
        let before = lane + LANES - 1;
        let rest = point - self.0[before / LANES].0[before % LANES];
        let mut vector = 0;
        for sums in running {
            vector += usize::from(sums.0[lane] <= rest);
        }
        vector * LANES + lane
    }
}

/// Runs every job on the current pool. Each thread has one of `states` to itself, and takes the next job when it is free.
fn share_out<Job: Send, State: Send + Default>(
    jobs: Vec<Job>,
    states: &mut Vec<State>,
    work: impl Fn(Job, &mut State) + Sync,
) {
    use rayon::prelude::*;
    states.resize_with(rayon::current_num_threads().min(jobs.len()), State::default);
    let queue = Mutex::new(jobs.into_iter());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    states.par_iter_mut().with_max_len(1).for_each(|state| {
        while let Some(job) = next() {
            work(job, state);
        }
    });
}
