//! Heat: a hotspot is a distinct theme that is large now and has been growing.

use crate::columns::Totals;

/// A paper's weight halves in so many years.
const HALF_LIFE: f64 = 2.0;
/// The last years count as one until they hold so many papers. Otherwise a few papers with a late
/// year would outweigh all the others.
const LATEST_DOCUMENTS: u64 = 20;
/// A topic's two weightiest papers may lift it by at most this part of what its others give.
const TWO_PAPERS: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Recent {
    /// The mean of θ, weighted towards the last years.
    pub share: f64,
    /// The same, without a rise that rests on two papers.
    robust: f64,
}

impl Recent {
    /// Before it is scaled.
    pub fn heat(self, share: f64, jsd: f64) -> f64 {
        self.robust * (self.robust / share.max(f64::MIN_POSITIVE)) * jsd
    }
}

/// By topic. `all` also holds the papers that are in none of `years`; they get the mean weight.
pub fn recent(all: &Totals, years: &[(i32, &Totals)]) -> Vec<Recent> {
    let weights = year_weights(years);
    let weighted = || years.iter().map(|(_, totals)| *totals).zip(&weights);
    let dated: u64 = years.iter().map(|(_, totals)| totals.documents).sum();
    let mass: f64 = weighted()
        .map(|(of, weight)| weight * of.documents as f64)
        .sum();
    let mean_weight = if dated == 0 { 1.0 } else { mass / dated as f64 };
    let mass = mean_weight * all.documents as f64;
    let of_topic = |topic: usize| {
        let (mut sum, mut undated, mut parts) = (0.0, all.weights[topic], Vec::new());
        for (totals, weight) in weighted() {
            sum += weight * totals.weights[topic];
            undated -= totals.weights[topic];
            parts.extend(totals.two_largest[topic].map(|theta| weight * theta));
        }
        if dated < all.documents {
            sum += mean_weight * undated.max(0.0);
        }
        parts.sort_by(|a, b| b.total_cmp(a));
        let others = sum - parts.iter().take(2).sum::<f64>();
        let limit = ((1.0 + TWO_PAPERS) * others / mass).max(all.share(topic));
        Recent {
            share: sum / mass,
            robust: (sum / mass).min(limit),
        }
    };
    (0..all.weights.len()).map(of_topic).collect()
}

fn year_weights(years: &[(i32, &Totals)]) -> Vec<f64> {
    let mut later = 0;
    let last = years.iter().rev().find(|(_, totals)| {
        later += totals.documents;
        later >= LATEST_DOCUMENTS
    });
    let weight = |year: i32| {
        let age = last.map_or(0, |&(last, _)| (last - year).max(0));
        libm::exp2(-f64::from(age) / HALF_LIFE)
    };
    years.iter().map(|&(year, _)| weight(year)).collect()
}
