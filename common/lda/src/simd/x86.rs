//! AVX2 and AVX-512. Only `detect` makes these types, so holding one proves that its instructions exist.

use std::arch::x86_64::*;

use super::{LANES, Lanes, Lookup, Simd, Vectorised};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Avx2(());

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Avx512(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Self(()))
    }

    pub fn run<W: Vectorised>(self, work: W) -> W::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<W: Vectorised>(simd: Avx2, work: W) -> W::Output {
            work.run(simd)
        }
        // SAFETY: `detect` found these features.
        unsafe { enabled(self, work) }
    }

    #[inline(always)]
    fn running_sum_of_eight(self, mut sums: __m256) -> __m256 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            sums = _mm256_add_ps(
                sums,
                _mm256_castsi256_ps(_mm256_slli_epi64::<32>(_mm256_castps_si256(sums))),
            );
            sums = _mm256_add_ps(
                sums,
                _mm256_shuffle_ps::<0b0101_0000>(_mm256_setzero_ps(), sums),
            );
            let last_of_four = _mm256_permute_ps::<0b1111_1111>(sums);
            _mm256_add_ps(
                sums,
                _mm256_permute2f128_ps::<0x08>(last_of_four, last_of_four),
            )
        }
    }
}

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vl");
        Avx2::detect().filter(|_| found).map(|_| Self(()))
    }

    pub fn run<W: Vectorised>(self, work: W) -> W::Output {
        #[target_feature(enable = "avx512f,avx512vl,avx2,bmi1,bmi2,popcnt")]
        fn enabled<W: Vectorised>(simd: Avx512, work: W) -> W::Output {
            work.run(simd)
        }
        // SAFETY: `detect` found these features.
        unsafe { enabled(self, work) }
    }
}

#[inline(always)]
fn prefetch<T>(address: *const T) {
    // SAFETY: every x86-64 has SSE, and a prefetch never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
}

impl Simd for Avx2 {
    type Vector = [__m256; 2];

    #[inline(always)]
    fn splat(self, value: f32) -> Self::Vector {
        // SAFETY: `self` proves AVX2.
        unsafe { [_mm256_set1_ps(value); 2] }
    }

    #[inline(always)]
    fn load(self, values: &[f32; LANES]) -> Self::Vector {
        // SAFETY: `self` proves AVX2, and both halves lie within `values`.
        unsafe {
            [
                _mm256_loadu_ps(values.as_ptr()),
                _mm256_loadu_ps(values.as_ptr().add(8)),
            ]
        }
    }

    #[inline(always)]
    fn store(self, vector: Self::Vector) -> Lanes {
        // SAFETY: both types are sixteen floats.
        unsafe { std::mem::transmute(vector) }
    }

    #[inline(always)]
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        // SAFETY: `self` proves AVX2.
        unsafe { [_mm256_add_ps(a[0], b[0]), _mm256_add_ps(a[1], b[1])] }
    }

    #[inline(always)]
    fn mul(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        // SAFETY: `self` proves AVX2.
        unsafe { [_mm256_mul_ps(a[0], b[0]), _mm256_mul_ps(a[1], b[1])] }
    }

    #[inline(always)]
    fn running_sum(self, vector: Self::Vector) -> Self::Vector {
        let (low, high) = (
            self.running_sum_of_eight(vector[0]),
            self.running_sum_of_eight(vector[1]),
        );
        // SAFETY: `self` proves AVX2.
        unsafe {
            [
                low,
                _mm256_add_ps(high, _mm256_permutevar8x32_ps(low, _mm256_set1_epi32(7))),
            ]
        }
    }

    #[inline(always)]
    fn count_at_most(self, vector: Self::Vector, limit: f32) -> usize {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let limit = _mm256_set1_ps(limit);
            let low = _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LE_OQ>(vector[0], limit));
            let high = _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LE_OQ>(vector[1], limit));
            (low | high << 8).count_ones() as usize
        }
    }

    #[inline(always)]
    fn gather(self, values: &Lookup, indices: &[u16; LANES]) -> Self::Vector {
        // SAFETY: `self` proves AVX2, both halves lie within `indices`, and a `Lookup` has a value for every u16.
        unsafe {
            let low = _mm256_cvtepu16_epi32(_mm_loadu_si128(indices.as_ptr().cast()));
            let high = _mm256_cvtepu16_epi32(_mm_loadu_si128(indices.as_ptr().add(8).cast()));
            [
                _mm256_i32gather_ps::<4>(values.as_ptr(), low),
                _mm256_i32gather_ps::<4>(values.as_ptr(), high),
            ]
        }
    }

    #[inline(always)]
    fn prefetch<T>(self, address: *const T) {
        prefetch(address);
    }
}

impl Simd for Avx512 {
    type Vector = __m512;

    #[inline(always)]
    fn splat(self, value: f32) -> __m512 {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_set1_ps(value) }
    }

    #[inline(always)]
    fn load(self, values: &[f32; LANES]) -> __m512 {
        // SAFETY: `self` proves AVX-512, and `values` is sixteen floats.
        unsafe { _mm512_loadu_ps(values.as_ptr()) }
    }

    #[inline(always)]
    fn store(self, vector: __m512) -> Lanes {
        // SAFETY: both types are sixteen floats.
        unsafe { std::mem::transmute(vector) }
    }

    #[inline(always)]
    fn add(self, a: __m512, b: __m512) -> __m512 {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_add_ps(a, b) }
    }

    #[inline(always)]
    fn mul(self, a: __m512, b: __m512) -> __m512 {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_mul_ps(a, b) }
    }

    #[inline(always)]
    fn running_sum(self, mut sums: __m512) -> __m512 {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            sums = _mm512_mask_add_ps(sums, 0xaaaa, sums, _mm512_moveldup_ps(sums));
            sums = _mm512_mask_add_ps(sums, 0xcccc, sums, _mm512_permute_ps::<0b0101_0101>(sums));
            let last_of_four =
                _mm512_setr_epi32(3, 3, 3, 3, 3, 3, 3, 3, 11, 11, 11, 11, 11, 11, 11, 11);
            sums = _mm512_mask_add_ps(
                sums,
                0xf0f0,
                sums,
                _mm512_permutexvar_ps(last_of_four, sums),
            );
            _mm512_mask_add_ps(
                sums,
                0xff00,
                sums,
                _mm512_permutexvar_ps(_mm512_set1_epi32(7), sums),
            )
        }
    }

    #[inline(always)]
    fn count_at_most(self, vector: __m512, limit: f32) -> usize {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            _mm512_cmp_ps_mask::<_CMP_LE_OQ>(vector, _mm512_set1_ps(limit)).count_ones() as usize
        }
    }

    #[inline(always)]
    fn gather(self, values: &Lookup, indices: &[u16; LANES]) -> __m512 {
        // SAFETY: `self` proves AVX-512, `indices` is 256 bits, and a `Lookup` has a value for every u16.
        unsafe {
            let indices = _mm512_cvtepu16_epi32(_mm256_loadu_si256(indices.as_ptr().cast()));
            _mm512_i32gather_ps::<4>(indices, values.as_ptr().cast())
        }
    }

    #[inline(always)]
    fn prefetch<T>(self, address: *const T) {
        prefetch(address);
    }
}
