//! Sixteen `f32` lanes on every instruction set, with the same bits on each.
//!
//! Every operation is one exactly rounded IEEE operation a lane, or a sum in a fixed order. None is fused, since
//! a CPU without fused multiply-add could only imitate it slowly.

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
#[allow(unsafe_code)]
mod arm;
mod portable;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

use std::fmt;

use crate::Error;

pub(crate) const LANES: usize = 16;

/// One vector in memory, on a cache line of its own.
#[derive(Debug, Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Lanes(pub [f32; LANES]);

impl Lanes {
    pub const ZERO: Self = Self([0.0; LANES]);
}

/// The values in single precision, padded with zeros to whole vectors.
pub(crate) fn lanes_of(values: impl ExactSizeIterator<Item = f64>) -> Vec<Lanes> {
    let mut vectors = vec![Lanes::ZERO; values.len().div_ceil(LANES)];
    vectors
        .iter_mut()
        .flat_map(|lanes| &mut lanes.0)
        .zip(values)
        .for_each(|(lane, value)| *lane = value as f32);
    vectors
}

/// A value for every `u16`, so that no index of a gather can be out of bounds.
pub(crate) type Lookup = [f32; 1 << 16];

/// An `f32` of 2²³ + n has the integer n in its lowest bits.
const COUNTING_FLOAT: f32 = (1 << 23) as f32;

/// The outcome of one draw for each lane.
pub(crate) struct Draws {
    /// A bit for each lane whose draw fell in one of its sums.
    pub moving: u32,
    /// Which sum each draw fell in, in the lowest bits, and how far into it.
    pub lane: Lanes,
    pub rest: Lanes,
}

/// A value of an implementing type is the proof that the CPU has its instructions.
pub(crate) trait Simd: Copy {
    type Vector: Copy;
    type Mask: Copy;

    fn splat(self, value: f32) -> Self::Vector;
    fn load(self, values: &[f32; LANES]) -> Self::Vector;
    fn store(self, vector: Self::Vector) -> Lanes;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn mul(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn div(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn at_most(self, a: Self::Vector, b: Self::Vector) -> Self::Mask;
    fn select(self, mask: Self::Mask, set: Self::Vector, unset: Self::Vector) -> Self::Vector;
    /// Bit i is lane i.
    fn bits(self, mask: Self::Mask) -> u32;
    fn transpose(self, rows: &[Lanes; LANES]) -> [Self::Vector; LANES];
    /// Lane i becomes the sum of lanes 0 to i: within pairs, then fours, eights and sixteens, each upper half
    /// adds the last lane of its lower half. In that order rounding never makes the sums fall.
    fn running_sum(self, vector: Self::Vector) -> Self::Vector;
    fn gather(self, values: &Lookup, indices: &[u16; LANES]) -> Self::Vector;
    /// A hint that the cache line at this address will soon be read. Any address will do.
    fn prefetch<T>(self, address: *const T);

    #[inline(always)]
    fn prefetch_row<const WIDTH: usize>(self, row: *const [[f32; LANES]; WIDTH]) {
        (0..WIDTH).for_each(|vector| self.prefetch(row.cast::<Lanes>().wrapping_add(vector)));
    }

    /// Adds up the products of `a` and `b` into `total`. `running` gets every sum on the way but the last.
    #[inline(always)]
    fn sum_products<const WIDTH: usize>(
        self,
        a: &[[f32; LANES]],
        b: &[[f32; LANES]; WIDTH],
        running: &mut [Lanes; WIDTH],
        total: &mut Lanes,
    ) {
        let mut sum = self.mul(self.load(&a[0]), self.load(&b[0]));
        for vector in 1..WIDTH {
            running[vector - 1] = self.store(sum);
            sum = self.add(sum, self.mul(self.load(&a[vector]), self.load(&b[vector])));
        }
        *total = self.store(sum);
    }

    /// Lane i draws by `units[i]` among the sixteen weights of `sums[i]`, and then the weight `stay[i]`.
    #[inline(always)]
    fn draw(self, sums: &[Lanes; LANES], stay: &Lanes, units: &[f32; LANES]) -> Draws {
        let mut up_to = self.transpose(sums);
        for lane in 1..LANES {
            up_to[lane] = self.add(up_to[lane - 1], up_to[lane]);
        }
        let others = up_to[LANES - 1];
        // Leaving out a token that the table lacks may give less than nothing.
        let (stay, zero) = (self.load(&stay.0), self.splat(0.0));
        let all = self.add(others, self.select(self.at_most(stay, zero), zero, stay));
        let point = self.mul(self.load(units), all);
        // A binary search, in which `up_to[..half]` are the lanes still in question.
        let (mut lane, mut before) = (self.splat(COUNTING_FLOAT), self.splat(0.0));
        macro_rules! halve {
            ($($half:literal)*) => {$(
                let past = self.at_most(up_to[$half - 1], point);
                lane = self.select(past, self.add(lane, self.splat($half as f32)), lane);
                before = self.select(past, up_to[$half - 1], before);
                for low in 0..$half {
                    up_to[low] = self.select(past, up_to[low + $half], up_to[low]);
                }
            )*};
        }
        halve!(8 4 2 1);
        Draws {
            moving: !self.bits(self.at_most(others, point)),
            lane: self.store(lane),
            rest: self.store(self.sub(point, before)),
        }
    }
}

/// Work that is compiled once for each instruction set. `run` and all that it calls must be inlined.
pub(crate) trait Vectorised {
    type Output;

    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

/// An instruction set that this machine has. The choice changes the speed, never the result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct InstructionSet(Kind);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Scalar,
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
}

impl InstructionSet {
    /// From the slowest to the fastest.
    pub fn available() -> Vec<Self> {
        let kinds = [
            Some(Kind::Scalar),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Some(Kind::Neon),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Kind::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Kind::Avx512),
        ];
        kinds.into_iter().flatten().map(Self).collect()
    }

    /// The one that `REDIAN_SIMD` names, or else the fastest.
    pub fn from_env() -> Result<Self, Error> {
        let asked = std::env::var_os("REDIAN_SIMD")
            .unwrap_or_default()
            .to_string_lossy()
            .trim()
            .to_lowercase();
        let available = Self::available();
        available
            .iter()
            .copied()
            .rfind(|set| asked.is_empty() || set.to_string() == asked)
            .ok_or_else(|| {
                let names: Vec<String> = available.iter().map(Self::to_string).collect();
                Error::InstructionSet {
                    asked,
                    available: names.join(", "),
                }
            })
    }

    pub(crate) fn run<W: Vectorised>(self, work: W) -> W::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2(simd) => simd.run(work),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512(simd) => simd.run(work),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Kind::Neon => work.run(arm::Neon),
            Kind::Scalar => work.run(portable::Portable),
        }
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self.0 {
            Kind::Scalar => "scalar",
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Kind::Neon => "neon",
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512(_) => "avx512",
        })
    }
}
