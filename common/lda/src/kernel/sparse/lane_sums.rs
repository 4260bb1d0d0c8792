//! Searching a document's weights, which lie in several vectors.

use crate::simd::{LANES, Lanes, Simd};

/// The running sums across the lanes of a vector, after a zero, so that the sum before any lane is one load.
#[derive(Clone, Copy)]
pub(super) struct LaneSums([Lanes; 2]);

impl LaneSums {
    pub const ZERO: Self = Self([Lanes::ZERO; 2]);

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, lanes: S::Vector) {
        self.0[1] = simd.store(simd.running_sum(lanes));
    }

    #[inline(always)]
    pub fn total(&self) -> f32 {
        self.0[1].0[LANES - 1]
    }

    /// The index of the weight on which `point` falls: first its lane, then its vector. `running` holds each
    /// lane's running sums down the vectors, without the last. Rounding may, very rarely, give a weight of zero.
    #[inline(always)]
    pub fn find<S: Simd>(&self, simd: S, running: &[Lanes], point: f32) -> usize {
        let lane = simd.bits(simd.at_most(simd.load(&self.0[1].0), simd.splat(point)));
        let lane = (lane.count_ones() as usize).min(LANES - 1);
        let before = lane + LANES - 1;
        let rest = point - self.0[before / LANES].0[before % LANES];
        let mut vector = 0;
        for sums in running {
            vector += usize::from(sums.0[lane] <= rest);
        }
        vector * LANES + lane
    }
}
