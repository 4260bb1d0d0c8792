//! A random stream for each (seed, sweep, document), from a fixed algorithm.

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// The wyrand generator: one multiplication a draw.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Stream(u64);

impl Stream {
    pub fn new(seed: u64, sweep: u32, document: u64) -> Self {
        Self(scramble(
            scramble(scramble(seed) ^ u64::from(sweep)) ^ document,
        ))
    }

    #[inline(always)]
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0xa076_1d64_78bd_642f);
        let product = u128::from(self.0) * u128::from(self.0 ^ 0xe703_7ed1_a0b4_28db);
        (product >> 64) as u64 ^ product as u64
    }

    /// Uniform on [0, 1), in steps of 2⁻²⁴.
    #[inline(always)]
    pub fn unit(&mut self) -> f32 {
        (self.next() >> 40) as i32 as f32 / (1 << 24) as f32
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next()) * bound as u128) >> 64) as usize
    }
}

/// One step of SplitMix64, which sends neighbouring inputs far apart.
fn scramble(value: u64) -> u64 {
    let mut bits = value.wrapping_add(GOLDEN_RATIO);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
