//! Elementary functions without a branch or a call, so that loops over them are vectorised.

use std::f32::consts::LOG2_E;

pub(crate) use redian_types::dot;

/// Below this, the product of two results could be subnormal, which is very slow on some CPUs.
const LEAST_EXPONENT: f32 = -35.0;

/// eˣ for x up to 80, and never under e⁻³⁵.
#[inline(always)]
pub(crate) fn exp(x: f32) -> f32 {
    /// Adding this rounds a float to a whole number, which is then in its lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    /// ln 2 in two parts, of which the first multiplies exactly.
    const LN_2: (f32, f32) = (355.0 / 512.0, -2.121_944_4e-4);
    let x = x.clamp(LEAST_EXPONENT, 80.0);
    let rounded = x * LOG2_E + ROUNDER;
    let twos = rounded - ROUNDER;
    let rest = x - twos * LN_2.0 - twos * LN_2.1;
    let series = [720.0, 120.0, 24.0, 6.0, 2.0, 1.0, 1.0]
        .iter()
        .fold(1.0 / 5040.0, |sum, factorial| sum * rest + 1.0 / factorial);
    series * f32::from_bits((rounded.to_bits() << 23).wrapping_add(1f32.to_bits()))
}

#[inline(always)]
pub(crate) fn softmax(values: &mut [f32]) {
    let most = values.iter().fold(f32::MIN, |most, &x| most.max(x));
    values.iter_mut().for_each(|x| *x = exp(*x - most));
    let scale = 1.0 / values.iter().sum::<f32>();
    values.iter_mut().for_each(|x| *x *= scale);
}

#[inline(always)]
pub(crate) fn add_scaled(sum: &mut [f32], scale: f32, values: &[f32]) {
    (sum.iter_mut().zip(values)).for_each(|(sum, value)| *sum += scale * value);
}

/// Brings a vector to length 1, unless it is zero.
pub(crate) fn normalise(vector: &mut [f32]) {
    let length = dot(vector, vector).sqrt();
    if length > 0.0 {
        vector.iter_mut().for_each(|value| *value /= length);
    }
}

/// The place of the first of the greatest values.
pub(crate) fn arg_max(values: impl IntoIterator<Item = f32>) -> usize {
    let best = (values.into_iter().enumerate()).reduce(|a, b| if b.1 > a.1 { b } else { a });
    best.map_or(0, |(place, _)| place)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_agrees_with_exact_values() {
        for step in -3500..8000 {
            let x = step as f32 / 100.0;
            assert!((f64::from(exp(x)) / f64::from(x).exp() - 1.0).abs() < 3e-7);
        }
    }
}
