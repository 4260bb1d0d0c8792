//! Plain arrays: the definition that the other instruction sets must match.

use std::array::from_fn;

use super::{LANES, Lanes, Lookup, Simd};

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Simd for Portable {
    type Vector = [f32; LANES];

    #[inline(always)]
    fn splat(self, value: f32) -> Self::Vector {
        [value; LANES]
    }

    #[inline(always)]
    fn load(self, values: &[f32; LANES]) -> Self::Vector {
        *values
    }

    #[inline(always)]
    fn store(self, vector: Self::Vector) -> Lanes {
        Lanes(vector)
    }

    #[inline(always)]
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        from_fn(|lane| a[lane] + b[lane])
    }

    #[inline(always)]
    fn mul(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        from_fn(|lane| a[lane] * b[lane])
    }

    #[inline(always)]
    fn running_sum(self, mut sums: Self::Vector) -> Self::Vector {
        for half in [1, 2, 4, 8] {
            for lane in 0..LANES {
                if lane & half != 0 {
                    sums[lane] += sums[lane / half * half - 1];
                }
            }
        }
        sums
    }

    #[inline(always)]
    fn count_at_most(self, vector: Self::Vector, limit: f32) -> usize {
        vector
            .iter()
            .map(|&value| u32::from(value <= limit))
            .sum::<u32>() as usize
    }

    #[inline(always)]
    fn gather(self, values: &Lookup, indices: &[u16; LANES]) -> Self::Vector {
        from_fn(|lane| values[usize::from(indices[lane])])
    }

    #[inline(always)]
    fn prefetch<T>(self, _: *const T) {}
}
