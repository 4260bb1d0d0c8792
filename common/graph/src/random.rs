//! SplitMix64, whose numbers never change between releases.

const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// Sends neighbouring values far apart.
#[inline]
pub fn mix(value: u64) -> u64 {
    let mut bits = value.wrapping_add(STEP);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(STEP);
        ((u128::from(mix(self.0)) * bound as u128) >> 64) as usize
    }

    /// The numbers below `count`, in a random order.
    pub fn permutation(&mut self, count: usize) -> Vec<u32> {
        let mut order = Vec::from_iter(0..count as u32);
        for last in (1..count).rev() {
            order.swap(last, self.below(last + 1));
        }
        order
    }
}
