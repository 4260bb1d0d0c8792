//! Numbers as people read them.

pub fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// With a true minus sign, and none before zero.
pub fn fixed(value: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", value.abs());
    if value < 0.0 && !is_zero(&digits) {
        format!("−{digits}")
    } else {
        digits
    }
}

fn is_zero(digits: &str) -> bool {
    digits.trim_matches(['0', '.']).is_empty()
}

pub fn percent(fraction: f64) -> String {
    fixed(100.0 * fraction, if fraction < 0.001 { 2 } else { 1 }) + "%"
}

/// A setting, without trailing zeros.
pub fn plain(value: f64) -> String {
    let digits = fixed(value, 4);
    digits
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}

/// A change of share, in percentage points and with its sign. The `largest` of those that are shown
/// together decides the decimals.
pub fn points(change: f64, largest: f64) -> String {
    let decimals = 2 + [5e-3, 1e-4]
        .iter()
        .filter(|&&small| largest.abs() < small)
        .count();
    let digits = fixed(100.0 * change, decimals);
    if change > 0.0 && !is_zero(&digits) {
        format!("+{digits}")
    } else {
        digits
    }
}

pub fn percentile(fraction: f64) -> String {
    fixed(100.0 * fraction, 0)
}

pub fn p_value(p: f64) -> String {
    if p < 0.001 {
        "p < 0.001".into()
    } else {
        format!("p = {p:.3}")
    }
}

pub fn span(first: i32, last: i32) -> String {
    if first == last {
        first.to_string()
    } else {
        format!("{first}–{last}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_are_shown_but_never_on_zero() {
        assert_eq!(
            [0.0123, -0.0123, 0.000_42, -1e-9, 1e-9].map(|change| points(change, 0.0123)),
            ["+1.23", "−1.23", "+0.04", "0.00", "0.00"]
        );
        assert_eq!([999, 1_002_030].map(grouped), ["999", "1,002,030"]);
    }
}
