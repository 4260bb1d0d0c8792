//! Plain arrays: the definition that the other instruction sets must match.

use std::array::from_fn;

use super::{LANES, Lanes, Lookup, Simd};

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Simd for Portable {
    type Vector = [f32; LANES];
    type Mask = [bool; LANES];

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
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        from_fn(|lane| a[lane] - b[lane])
    }

    #[inline(always)]
    fn div(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        from_fn(|lane| a[lane] / b[lane])
    }

    #[inline(always)]
    fn at_most(self, a: Self::Vector, b: Self::Vector) -> Self::Mask {
        from_fn(|lane| a[lane] <= b[lane])
    }

    #[inline(always)]
    fn select(self, mask: Self::Mask, set: Self::Vector, unset: Self::Vector) -> Self::Vector {
        from_fn(|lane| if mask[lane] { set[lane] } else { unset[lane] })
    }

    #[inline(always)]
    fn bits(self, mask: Self::Mask) -> u32 {
        (0..LANES).fold(0, |bits, lane| bits | u32::from(mask[lane]) << lane)
    }

    #[inline(always)]
    fn transpose(self, rows: &[Lanes; LANES]) -> [Self::Vector; LANES] {
        from_fn(|column| from_fn(|row| rows[row].0[column]))
    }

    #[inline(always)]
    fn gather(self, values: &Lookup, indices: &[u16; LANES]) -> Self::Vector {
        from_fn(|lane| values[usize::from(indices[lane])])
    }

    #[inline(always)]
    fn prefetch<T>(self, _: *const T) {}
}
