//! What a set of documents says of each topic: statistics of the columns of θ and of the document
//! score T = θ · (−ln h), where h is the topic's mean weight in the other documents of the set.

/// The `N` strongest topics of one row of θ, strongest first; of equals, the lower number.
pub fn strongest<const N: usize>(weights: &[f64]) -> [Option<(usize, f64)>; N] {
    strongest_but(weights, None)
}

/// [`strongest`], among the topics other than `passed_over`.
pub fn strongest_but<const N: usize>(
    weights: &[f64],
    passed_over: Option<usize>,
) -> [Option<(usize, f64)>; N] {
    let mut best = [None; N];
    let beats =
        |weight: f64, place: &Option<(usize, f64)>| place.is_none_or(|(_, held)| weight > held);
    for (topic, &weight) in weights.iter().enumerate() {
        if Some(topic) != passed_over && best.last().is_some_and(|last| beats(weight, last)) {
            let place = best.partition_point(|place| !beats(weight, place));
            best[place..].rotate_right(1);
            best[place] = Some((topic, weight));
        }
    }
    best
}

/// Sums of θ.
#[derive(Clone)]
pub struct Totals {
    pub documents: u64,
    pub weights: Vec<f64>,
    pub squared_weights: Vec<f64>,
    /// The documents in which each topic is the strongest.
    pub strongest_in: Vec<u64>,
    /// Each topic's weight in those documents.
    weights_as_strongest: Vec<f64>,
    /// Each topic's two greatest weights, the greater first.
    pub two_largest: Vec<[f64; 2]>,
}

impl Totals {
    pub fn new(topics: usize) -> Self {
        Self {
            documents: 0,
            weights: vec![0.0; topics],
            squared_weights: vec![0.0; topics],
            strongest_in: vec![0; topics],
            weights_as_strongest: vec![0.0; topics],
            two_largest: vec![[0.0; 2]; topics],
        }
    }

    /// `main` is the document's strongest topic and its weight.
    pub fn add(&mut self, weights: &[f64], main: Option<(usize, f64)>) {
        self.documents += 1;
        add_to(&mut self.weights, weights);
        add_squares(&mut self.squared_weights, weights);
        for (largest, &weight) in self.two_largest.iter_mut().zip(weights) {
            keep_largest(largest, weight);
        }
        if let Some((topic, weight)) = main {
            self.weights_as_strongest[topic] += weight;
            self.strongest_in[topic] += 1;
        }
    }

    pub fn merge(&mut self, later: &Self) {
        self.documents += later.documents;
        add_to(&mut self.weights, &later.weights);
        add_to(&mut self.squared_weights, &later.squared_weights);
        add_to(&mut self.weights_as_strongest, &later.weights_as_strongest);
        for (count, more) in self.strongest_in.iter_mut().zip(&later.strongest_in) {
            *count += more;
        }
        for (largest, more) in self.two_largest.iter_mut().zip(&later.two_largest) {
            more.iter()
                .for_each(|&weight| keep_largest(largest, weight));
        }
    }

    /// The part of a topic that lies in the documents which it leads. It is large for a theme;
    /// generic words are a lesser part of many documents.
    pub fn concentration(&self, topic: usize) -> f64 {
        self.weights_as_strongest[topic] / self.weights[topic].max(f64::MIN_POSITIVE)
    }

    pub fn share(&self, topic: usize) -> f64 {
        self.weights[topic] / self.documents as f64
    }
}

fn keep_largest(largest: &mut [f64; 2], weight: f64) {
    if weight > largest[1] {
        *largest = [weight.max(largest[0]), weight.min(largest[0])];
    }
}

/// Computes rows of T.
pub struct Scorer<'a> {
    totals: &'a Totals,
    other_documents: f64,
    /// −ln h for a document in which the topic has no weight.
    rarity: Vec<f64>,
}

impl<'a> Scorer<'a> {
    pub fn new(totals: &'a Totals) -> Self {
        let other_documents = (totals.documents as f64 - 1.0).max(1.0);
        let rarity = totals
            .weights
            .iter()
            .map(|total| -ln(total / other_documents))
            .collect();
        Self {
            totals,
            other_documents,
            rarity,
        }
    }

    pub fn scores(&self, weights: &[f64]) -> Vec<f64> {
        let score = |((weight, total), rarity): ((&f64, &f64), &f64)| {
            let part = weight / total;
            // Nearly all parts are so small that three terms of −ln(1 − x) give every digit.
            let rarity = if part < 1e-4 {
                rarity + part * (1.0 + part * (0.5 + part / 3.0))
            } else {
                -ln((total - weight) / self.other_documents)
            };
            weight * rarity.max(0.0)
        };
        let columns = weights.iter().zip(&self.totals.weights).zip(&self.rarity);
        columns.map(score).collect()
    }
}

/// What makes each column of T sum to 1.
pub fn scales(sums: &[f64]) -> Vec<f64> {
    sums.iter()
        .map(|sum| 1.0 / sum.max(f64::MIN_POSITIVE))
        .collect()
}

/// The topic that is spread most evenly, among those with at least half an even share.
pub fn background(totals: &Totals, scales: &[f64], squared_scores: &[f64]) -> usize {
    // Scaled columns all have the same mean, so their squares order them as their variances do.
    let squares = |topic: usize| squared_scores[topic] * scales[topic] * scales[topic];
    (0..scales.len())
        .filter(|&topic| totals.share(topic) >= 0.5 / scales.len() as f64)
        .min_by(|&a, &b| squares(a).total_cmp(&squares(b)))
        .unwrap_or(0)
}

/// Adds one document's part of each scaled column's Jensen-Shannon divergence from the background's.
pub fn add_divergences(nats: &mut [f64], scores: &[f64], scales: &[f64], background: usize) {
    let x_ln_x = |x: f64| x * ln(x);
    let q = scores[background] * scales[background];
    let q_ln_q = x_ln_x(q);
    for ((sum, score), scale) in nats.iter_mut().zip(scores).zip(scales) {
        let p = score * scale;
        *sum += 0.5 * (x_ln_x(p) + q_ln_q) - x_ln_x(0.5 * (p + q));
    }
}

pub fn in_bits(nats: &[f64]) -> Vec<f64> {
    nats.iter()
        .map(|nats| (nats / std::f64::consts::LN_2).clamp(0.0, 1.0))
        .collect()
}

pub fn add_squares(sums: &mut [f64], terms: &[f64]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term * term;
    }
}

/// Finite at 0, which an extreme prior can reach by rounding.
fn ln(x: f64) -> f64 {
    libm::log(x.max(f64::MIN_POSITIVE))
}

pub fn add_to(sums: &mut [f64], terms: &[f64]) {
    sums.iter_mut()
        .zip(terms)
        .for_each(|(sum, term)| *sum += term);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_strongest_come_in_order_and_ties_go_to_the_lower_number() {
        let best = strongest(&[0.1, 0.3, 0.05, 0.3, 0.25]);
        assert_eq!(best, [Some((1, 0.3)), Some((3, 0.3)), Some((4, 0.25))]);
        assert_eq!(
            strongest(&[0.4, 0.6]),
            [Some((1, 0.6)), Some((0, 0.4)), None]
        );
    }
}
