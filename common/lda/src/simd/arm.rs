//! NEON. This is compiled only for targets whose every CPU has it, so its instructions are always there.

use std::arch::aarch64::*;
use std::array::from_fn;

use super::{LANES, Lanes, Lookup, Simd};

#[derive(Clone, Copy)]
pub(super) struct Neon;

impl Simd for Neon {
    type Vector = [float32x4_t; 4];
    type Mask = [uint32x4_t; 4];

    #[inline(always)]
    fn splat(self, value: f32) -> Self::Vector {
        // SAFETY: NEON is there.
        unsafe { [vdupq_n_f32(value); 4] }
    }

    #[inline(always)]
    fn load(self, values: &[f32; LANES]) -> Self::Vector {
        // SAFETY: both types are sixteen floats.
        unsafe { std::mem::transmute(*values) }
    }

    #[inline(always)]
    fn store(self, vector: Self::Vector) -> Lanes {
        // SAFETY: both types are sixteen floats.
        unsafe { std::mem::transmute(vector) }
    }

    #[inline(always)]
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        // SAFETY: NEON is there.
        from_fn(|part| unsafe { vaddq_f32(a[part], b[part]) })
    }

    #[inline(always)]
    fn mul(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        // SAFETY: NEON is there.
        from_fn(|part| unsafe { vmulq_f32(a[part], b[part]) })
    }

    #[inline(always)]
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        // SAFETY: NEON is there.
        from_fn(|part| unsafe { vsubq_f32(a[part], b[part]) })
    }

    #[inline(always)]
    fn div(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        // SAFETY: NEON is there.
        from_fn(|part| unsafe { vdivq_f32(a[part], b[part]) })
    }

    #[inline(always)]
    fn at_most(self, a: Self::Vector, b: Self::Vector) -> Self::Mask {
        // SAFETY: NEON is there.
        from_fn(|part| unsafe { vcleq_f32(a[part], b[part]) })
    }

    #[inline(always)]
    fn select(self, mask: Self::Mask, set: Self::Vector, unset: Self::Vector) -> Self::Vector {
        // SAFETY: NEON is there.
        from_fn(|part| unsafe { vbslq_f32(mask[part], set[part], unset[part]) })
    }

    #[inline(always)]
    fn bits(self, mask: Self::Mask) -> u32 {
        const BITS: [u16; 8] = [1, 2, 4, 8, 16, 32, 64, 128];
        // SAFETY: NEON is there, and `BITS` is one vector.
        unsafe {
            let [a, b, c, d] = mask.map(|part| vreinterpretq_u16_u32(part));
            let bytes = vsliq_n_u16::<8>(vuzp1q_u16(a, b), vuzp1q_u16(c, d));
            let bits = vmulq_n_u16(vld1q_u16(BITS.as_ptr()), 0x0101);
            vaddvq_u16(vandq_u16(bytes, bits)).into()
        }
    }

    #[inline(always)]
    fn transpose(self, rows: &[Lanes; LANES]) -> [Self::Vector; LANES] {
        let mut columns = [self.splat(0.0); LANES];
        for (part, rows) in rows.as_chunks::<4>().0.iter().enumerate() {
            let four: [Self::Vector; 4] = from_fn(|row| self.load(&rows[row].0));
            for (quarter, columns) in columns.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                // SAFETY: NEON is there.
                unsafe {
                    let even = vzipq_f32(four[0][quarter], four[2][quarter]);
                    let odd = vzipq_f32(four[1][quarter], four[3][quarter]);
                    columns[0][part] = vzip1q_f32(even.0, odd.0);
                    columns[1][part] = vzip2q_f32(even.0, odd.0);
                    columns[2][part] = vzip1q_f32(even.1, odd.1);
                    columns[3][part] = vzip2q_f32(even.1, odd.1);
                }
            }
        }
        columns
    }

    #[inline(always)]
    fn running_sum(self, mut sums: Self::Vector) -> Self::Vector {
        // SAFETY: NEON is there.
        unsafe {
            for four in &mut sums {
                *four = vaddq_f32(*four, vtrn1q_f32(vdupq_n_f32(0.0), *four));
                let second = vdupq_laneq_f32::<1>(*four);
                *four = vaddq_f32(*four, vextq_f32::<2>(vdupq_n_f32(0.0), second));
            }
            for (upper, lower) in [(1, 0), (3, 2), (2, 1), (3, 1)] {
                sums[upper] = vaddq_f32(sums[upper], vdupq_laneq_f32::<3>(sums[lower]));
            }
        }
        sums
    }

    #[inline(always)]
    fn gather(self, values: &Lookup, indices: &[u16; LANES]) -> Self::Vector {
        self.load(&from_fn(|lane| values[usize::from(indices[lane])]))
    }

    #[inline(always)]
    fn prefetch<T>(self, address: *const T) {
        // SAFETY: a prefetch never faults, and changes no memory, stack or flag.
        unsafe {
            std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags));
        }
    }
}
