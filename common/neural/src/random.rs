//! Random streams from a fixed algorithm.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

pub(crate) type Random = Pcg64Mcg;

pub(crate) fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// Evenly drawn from −`bound` to `bound`.
pub(crate) fn uniform(random: &mut Random, bound: f32) -> f32 {
    bound * (2.0 * random.random::<f32>() - 1.0)
}

/// From the standard normal distribution, by Box and Muller's method.
pub(crate) fn normal(random: &mut Random) -> f32 {
    let radius = (-2.0 * (1.0 - random.random::<f32>()).ln()).sqrt();
    radius * (std::f32::consts::TAU * random.random::<f32>()).cos()
}
