//! The sampling kernels: a dense and a sparse one for LDA, and one for [`sentence`] LDA. K alone
//! chooses between dense and sparse, never the CPU or a timing.
//!
//! Both draw each token's topic from p(k) ∝ (n_dk + α_k)(n_kw + β) / (n_k + Vβ), the token itself left out of all
//! three counts, with n_dk current and the other two as the plan gives them.

pub(crate) mod dense;
mod huge_pages;
pub(crate) mod sentence;
pub(crate) mod sparse;
#[cfg(test)]
mod tests;

use std::sync::{Mutex, PoisonError};

use crate::Plan;

/// One topic's constants for a sweep.
#[derive(Debug, Clone, Copy, Default)]
struct Topic {
    alpha: f32,
    beta: f32,
    /// 1 / (n_k + Vβ).
    scale: f32,
    /// (n_k + Vβ) / (n_k − 1 + Vβ) and 1 / (n_k − 1 + Vβ), which take a token out of φ.
    growth: f32,
    own_share: f32,
}

impl Topic {
    fn all(plan: &Plan) -> Vec<Self> {
        let words = plan.table.words() as f64;
        let topic = |(&alpha, &tokens): (&f64, &u64)| {
            let beta = plan.priors.beta.max(plan.smoothing * tokens as f64 / words);
            let total = tokens as f64 + words * beta;
            // The floor matters only to an empty topic, which is no token's own.
            let without = (total - 1.0).max(plan.priors.beta);
            Self {
                alpha: alpha as f32,
                beta: beta as f32,
                scale: (1.0 / total) as f32,
                growth: (total / without) as f32,
                own_share: (1.0 / without) as f32,
            }
        };
        plan.priors
            .alpha
            .iter()
            .zip(&plan.table.totals)
            .map(topic)
            .collect()
    }

    #[inline(always)]
    fn phi(&self, count: i32) -> f32 {
        (count as f32 + self.beta) * self.scale
    }

    /// φ_kw with one token of the word left out of this topic.
    #[inline(always)]
    fn without_own(&self, phi: f32) -> f32 {
        phi * self.growth - self.own_share
    }
}

/// Runs every job on the current pool. Each thread has one of `states` to itself, and takes the next job when it is free.
fn run_in_parallel<Job: Send, State: Send + Default>(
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
