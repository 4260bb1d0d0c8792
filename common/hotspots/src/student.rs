//! Student's t distribution.

use libm::{exp, lgamma, log, log1p};

/// The chance of a value farther from 0 than `t`.
pub fn two_tails(t: f64, degrees: f64) -> f64 {
    // The regularised incomplete beta function, at x and with these parameters.
    let (x, a, b) = (degrees / (degrees + t * t), degrees / 2.0, 0.5);
    if x <= 0.0 || x >= 1.0 {
        return x;
    }
    let front = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x));
    // Each fraction converges fast on its own side.
    if x < (a + 1.0) / (a + b + 2.0) {
        front * continued_fraction(x, a, b) / a
    } else {
        1.0 - front * continued_fraction(1.0 - x, b, a) / b
    }
}

/// The `t` for which [`two_tails`] is `chance`, if that is below 1,000.
pub fn critical(chance: f64, degrees: f64) -> f64 {
    let (mut low, mut high) = (0.0, 1000.0);
    for _ in 0..60 {
        let middle = (low + high) / 2.0;
        if two_tails(middle, degrees) > chance {
            low = middle;
        } else {
            high = middle;
        }
    }
    high
}

/// 1 / (1 + d₁ / (1 + d₂ / …)), from a depth at which the rest no longer matters.
fn continued_fraction(x: f64, a: f64, b: f64) -> f64 {
    let term = |n: u32| {
        let (m, below) = (
            f64::from(n / 2),
            (a + f64::from(n) - 1.0) * (a + f64::from(n)),
        );
        match n % 2 {
            0 => m * (b - m) * x / below,
            _ => -(a + m) * (a + b + m) * x / below,
        }
    };
    1.0 / (1..400).rev().fold(1.0, |rest, n| 1.0 + term(n) / rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tails_match_the_closed_forms() {
        for t in [0.0f64, 0.01, 0.5, 1.0, 1.7, 2.5, 8.0, 300.0] {
            let cauchy = 1.0 - 2.0 * t.atan() / std::f64::consts::PI;
            assert!((two_tails(t, 1.0) - cauchy).abs() < 1e-10, "{t}");
            let two = 1.0 - t / (2.0 + t * t).sqrt();
            assert!((two_tails(t, 2.0) - two).abs() < 1e-10, "{t}");
            let normal = libm::erfc(t / 2f64.sqrt());
            assert!((two_tails(t, 1e7) - normal).abs() < 1e-6, "{t}");
        }
        assert!((critical(0.05, 10.0) - 2.228).abs() < 1e-3);
    }
}
