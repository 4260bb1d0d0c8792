//! NEON. This is compiled only for targets whose every CPU has it, so its instructions are always there.

use std::arch::aarch64::*;
use std::arch::asm;
use std::array::from_fn;

use super::{Draws, LANES, Lanes, Lookup, Simd};

#[derive(Clone, Copy)]
pub(super) struct Neon;

impl Neon {
    /// The sixteen columns of four rows.
    #[inline(always)]
    fn columns(self, rows: &[Lanes; 4]) -> [float32x4_t; LANES] {
        // SAFETY: NEON is there, and a row is four vectors.
        let rows: [[float32x4_t; 4]; 4] =
            from_fn(|row| unsafe { std::mem::transmute(vld1q_f32_x4(rows[row].0.as_ptr())) });
        // SAFETY: NEON is there.
        let four = |quarter: usize| unsafe {
            let even = vzipq_f32(rows[0][quarter], rows[2][quarter]);
            let odd = vzipq_f32(rows[1][quarter], rows[3][quarter]);
            [vzipq_f32(even.0, odd.0), vzipq_f32(even.1, odd.1)]
        };
        // SAFETY: both types are sixteen vectors.
        unsafe { std::mem::transmute([four(0), four(1), four(2), four(3)]) }
    }
}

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
        let parts: [_; 4] = from_fn(|part| self.columns(&rows.as_chunks().0[part]));
        from_fn(|column| from_fn(|part| parts[part][column]))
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
            asm!("prfm pldl1keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags));
        }
    }

    /// The offsets are constants, so that no address is computed.
    #[inline(always)]
    fn prefetch_row<const WIDTH: usize>(self, row: *const [[f32; LANES]; WIDTH]) {
        macro_rules! prefetch {
            ($($vector:literal)*) => {$(
                if $vector < WIDTH {
                    // SAFETY: as in `prefetch`.
                    unsafe {
                        asm!("prfm pldl1keep, [{}, #{}]", in(reg) row, const 64 * $vector, options(readonly, nostack, preserves_flags));
                    }
                }
            )*};
        }
        prefetch!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    }

    /// One instruction moves four registers and advances the address. The compiler does not write that.
    #[inline(always)]
    fn sum_products<const WIDTH: usize>(
        self,
        a: &[[f32; LANES]],
        b: &[[f32; LANES]; WIDTH],
        running: &mut [Lanes; WIDTH],
        total: &mut Lanes,
    ) {
        const { assert!(WIDTH > 0) };
        // SAFETY: this reads `WIDTH` vectors of `a` and of `b`, and writes `total` and fewer than `WIDTH` of `running`.
        unsafe {
            asm!(
                "ld1 {{v16.4s, v17.4s, v18.4s, v19.4s}}, [{a}], #64",
                "ld1 {{v4.4s, v5.4s, v6.4s, v7.4s}}, [{b}], #64",
                "fmul v16.4s, v16.4s, v4.4s",
                "fmul v17.4s, v17.4s, v5.4s",
                "fmul v18.4s, v18.4s, v6.4s",
                "fmul v19.4s, v19.4s, v7.4s",
                ".rept {more}",
                "ld1 {{v0.4s, v1.4s, v2.4s, v3.4s}}, [{a}], #64",
                "ld1 {{v4.4s, v5.4s, v6.4s, v7.4s}}, [{b}], #64",
                "st1 {{v16.4s, v17.4s, v18.4s, v19.4s}}, [{running}], #64",
                "fmul v0.4s, v0.4s, v4.4s",
                "fmul v1.4s, v1.4s, v5.4s",
                "fmul v2.4s, v2.4s, v6.4s",
                "fmul v3.4s, v3.4s, v7.4s",
                "fadd v16.4s, v16.4s, v0.4s",
                "fadd v17.4s, v17.4s, v1.4s",
                "fadd v18.4s, v18.4s, v2.4s",
                "fadd v19.4s, v19.4s, v3.4s",
                ".endr",
                "st1 {{v16.4s, v17.4s, v18.4s, v19.4s}}, [{total}]",
                more = const WIDTH - 1,
                a = inout(reg) a[..WIDTH].as_ptr() => _,
                b = inout(reg) b.as_ptr() => _,
                running = inout(reg) running.as_mut_ptr() => _,
                total = in(reg) total,
                out("v0") _, out("v1") _, out("v2") _, out("v3") _,
                out("v4") _, out("v5") _, out("v6") _, out("v7") _,
                out("v16") _, out("v17") _, out("v18") _, out("v19") _,
                options(nostack, preserves_flags),
            );
        }
    }

    /// Four lanes at a time, since the sums of all sixteen would need twice the registers that there are.
    #[inline(always)]
    fn draw(self, sums: &[Lanes; LANES], stay: &Lanes, units: &[f32; LANES]) -> Draws {
        let (stay, units) = (self.load(&stay.0), self.load(units));
        let (mut lanes, mut rest) = (self.splat(0.0), self.splat(0.0));
        let mut stays = self.at_most(lanes, lanes);
        for (part, rows) in sums.as_chunks().0.iter().enumerate() {
            let mut up_to = self.columns(rows);
            // SAFETY: NEON is there.
            unsafe {
                for lane in 1..LANES {
                    up_to[lane] = vaddq_f32(up_to[lane - 1], up_to[lane]);
                }
                let (others, zero) = (up_to[LANES - 1], vdupq_n_f32(0.0));
                let point = vmulq_f32(units[part], vaddq_f32(others, vmaxq_f32(stay[part], zero)));
                let (mut lane, mut before) = (vdupq_n_u32(0), zero);
                macro_rules! halve {
                    ($($half:literal)*) => {$(
                        let past = vcleq_f32(up_to[$half - 1], point);
                        // A set mask is −1.
                        lane = vsubq_u32(vaddq_u32(lane, lane), past);
                        before = vbslq_f32(past, up_to[$half - 1], before);
                        for low in 0..$half - 1 {
                            up_to[low] = vbslq_f32(past, up_to[low + $half], up_to[low]);
                        }
                    )*};
                }
                halve!(8 4 2 1);
                stays[part] = vcleq_f32(others, point);
                lanes[part] = vreinterpretq_f32_u32(lane);
                rest[part] = vsubq_f32(point, before);
            }
        }
        Draws {
            moving: !self.bits(stays),
            lane: self.store(lanes),
            rest: self.store(rest),
        }
    }
}
