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
