//! Growth: the least-squares slope of a topic's weight on the year, over documents.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::columns::Totals;
use crate::student;

const LEAST_DOCUMENTS: u64 = 20;
const LEVEL: f64 = 0.05;
/// Sums of weights are no finer than this, so a constant weight never shows a trend.
const LEAST_ERROR: f64 = 1e-12;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Growth {
    /// The change of share in a year.
    pub slope: f64,
    /// The 95% interval.
    pub low: f64,
    pub high: f64,
    /// After the Benjamini-Hochberg correction over the topics.
    pub p: f64,
    pub trend: Trend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trend {
    Rising,
    Falling,
    Steady,
}

impl fmt::Display for Trend {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Rising => "rising",
            Self::Falling => "falling",
            Self::Steady => "steady",
        })
    }
}

/// Why a corpus shows no growth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NoTrends {
    NoYears,
    OneYear,
    /// Under 20 have a year.
    TooFewDocuments,
}

pub fn of_topics(years: &[(i32, &Totals)]) -> Result<Vec<Growth>, NoTrends> {
    let documents: u64 = years.iter().map(|(_, totals)| totals.documents).sum();
    let topics = match years {
        [] => return Err(NoTrends::NoYears),
        [_] => return Err(NoTrends::OneYear),
        _ if documents < LEAST_DOCUMENTS => return Err(NoTrends::TooFewDocuments),
        [(_, totals), ..] => totals.weights.len(),
    };
    let degrees = documents as f64 - 2.0;
    let points = Vec::from_iter(years.iter().map(|&(year, of)| (f64::from(year), of)));
    let lines: Vec<_> = (0..topics).map(|topic| fit_line(&points, topic)).collect();
    let p_values = lines
        .iter()
        .map(|(slope, error)| student::two_tails(slope / error, degrees));
    let critical_t = student::critical(LEVEL, degrees);
    let growth = |(&(slope, error), p): (&(f64, f64), f64)| Growth {
        slope,
        low: slope - critical_t * error,
        high: slope + critical_t * error,
        p,
        trend: trend(slope, p),
    };
    Ok(lines
        .iter()
        .zip(adjust(p_values.collect()))
        .map(growth)
        .collect())
}

/// `p` is the adjusted p-value of the slope.
pub fn trend(slope: f64, p: f64) -> Trend {
    match (p <= LEVEL, slope > 0.0) {
        (false, _) => Trend::Steady,
        (true, true) => Trend::Rising,
        (true, false) => Trend::Falling,
    }
}

/// One topic's slope over these years, and its p-value before adjustment.
pub fn test(years: &[(f64, &Totals)], topic: usize) -> (f64, f64) {
    let documents: u64 = years.iter().map(|(_, totals)| totals.documents).sum();
    if years.len() < 2 || documents < LEAST_DOCUMENTS {
        return (0.0, 1.0);
    }
    let (slope, error) = fit_line(years, topic);
    (
        slope,
        student::two_tails(slope / error, documents as f64 - 2.0),
    )
}

/// The slope and its standard error.
///
/// Weights are far from normal, and each usual error then fails in its own way: the classical one
/// when an outlying year holds a paper on the topic, the robust one when it holds none. So this is
/// the larger of the two.
fn fit_line(years: &[(f64, &Totals)], topic: usize) -> (f64, f64) {
    let sum = |term: &dyn Fn(f64, f64, &Totals) -> f64| -> f64 {
        let each = years.iter();
        each.map(|(year, totals)| term(*year, totals.documents as f64, totals))
            .sum()
    };
    let documents = sum(&|_, n, _| n);
    let middle = sum(&|year, n, _| year * n) / documents;
    let mean = sum(&|_, _, totals| totals.weights[topic]) / documents;
    let leverage = |year: f64| (year - middle) * (year - middle);
    let spread = sum(&|year, n, _| n * leverage(year));
    let slope = sum(&|year, _, totals| (year - middle) * totals.weights[topic]) / spread;
    let residuals = |year: f64, n: f64, totals: &Totals| {
        let line = mean + slope * (year - middle);
        let cross = 2.0 * line * totals.weights[topic];
        (totals.squared_weights[topic] - cross + n * line * line).max(0.0)
    };
    let classical = sum(&residuals) / spread;
    let weighted = sum(&|year, n, totals| leverage(year) * residuals(year, n, totals));
    let robust = documents * weighted / (spread * spread);
    let variance = classical.max(robust) / (documents - 2.0);
    (slope, variance.sqrt().max(LEAST_ERROR))
}

/// Benjamini and Hochberg's adjusted p-values.
pub fn adjust(mut p_values: Vec<f64>) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut least = 1f64;
    for (place, &test) in order.iter().enumerate().rev() {
        least = least.min(p_values[test] * order.len() as f64 / (place + 1) as f64);
        p_values[test] = least;
    }
    p_values
}

#[cfg(test)]
mod tests {
    #[test]
    fn adjusted_p_values_never_fall_as_the_raw_ones_rise() {
        let corrected = super::adjust(vec![0.04, 0.005, 0.9, 0.03]);
        let expected = [0.04 * 4.0 / 3.0, 0.02, 0.9, 0.04 * 4.0 / 3.0];
        for (found, expected) in corrected.iter().zip(expected) {
            assert!((found - expected).abs() < 1e-12, "{corrected:?}");
        }
    }
}
