//! What the documents say of each topic: statistics of the columns of θ and of the document score
//! T = θ · (−ln h), where h is the topic's mean weight in the other documents.
//!
//! Each needs the totals of the one before, so the documents go by three times.

use redian_lda::TopicModel;
use redian_model::{Block, DocumentRow, Error};

use crate::map_in_order;

const TYPICAL_PAPERS: usize = 5;
/// On real papers, generic backgrounds measure 0.1 to 0.4, and themes taken for one 0.75 and more.
const CONCENTRATED: f64 = 2.0 / 3.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Paper {
    pub id: String,
    pub title: String,
    pub year: Option<i32>,
    /// The topic's weight in it.
    pub weight: f64,
}

/// The `N` strongest topics of one row of θ, strongest first; of equals, the lower number.
pub fn strongest<const N: usize>(weights: &[f64]) -> [Option<(usize, f64)>; N] {
    let mut best = [None; N];
    let beats =
        |weight: f64, place: &Option<(usize, f64)>| place.is_none_or(|(_, held)| weight > held);
    for (topic, &weight) in weights.iter().enumerate() {
        if best.last().is_some_and(|last| beats(weight, last)) {
            let place = best.partition_point(|place| !beats(weight, place));
            best[place..].rotate_right(1);
            best[place] = Some((topic, weight));
        }
    }
    best
}

/// The first pass.
pub struct Totals {
    documents: u64,
    weights: Vec<f64>,
    /// The documents in which each topic is the strongest.
    pub strongest_in: Vec<u64>,
    /// Each topic's weight in those documents.
    weights_as_strongest: Vec<f64>,
    pub typical: Vec<Vec<Paper>>,
}

impl Totals {
    pub fn new(topics: usize) -> Self {
        Self {
            documents: 0,
            weights: vec![0.0; topics],
            strongest_in: vec![0; topics],
            weights_as_strongest: vec![0.0; topics],
            typical: vec![Vec::new(); topics],
        }
    }

    pub fn of(model: &TopicModel, rows: &[DocumentRow]) -> Self {
        let mut totals = Self::new(model.topics());
        for row in rows {
            totals.add(row, &model.topic_weights(&row.topics));
        }
        totals
    }

    fn add(&mut self, row: &DocumentRow, weights: &[f64]) {
        self.documents += 1;
        add_to(&mut self.weights, weights);
        if let [Some((topic, weight))] = strongest(weights) {
            self.weights_as_strongest[topic] += weight;
            self.strongest_in[topic] += 1;
        }
        for &(topic, _) in &row.topics.0 {
            let weight = weights[usize::from(topic)];
            offer(&mut self.typical[usize::from(topic)], weight, || Paper {
                id: row.id.clone(),
                title: row.title.clone(),
                year: row.year,
                weight,
            });
        }
    }

    pub fn merge(&mut self, later: Self) {
        self.documents += later.documents;
        add_to(&mut self.weights, &later.weights);
        add_to(&mut self.weights_as_strongest, &later.weights_as_strongest);
        for (topic, papers) in later.typical.into_iter().enumerate() {
            self.strongest_in[topic] += later.strongest_in[topic];
            for paper in papers {
                offer(&mut self.typical[topic], paper.weight, || paper);
            }
        }
    }

    /// Whether most of the topic lies in a minority of documents, which it leads. That is how a
    /// theme lies; generic words are a lesser part of many documents.
    pub fn is_concentrated(&self, topic: usize) -> bool {
        self.weights_as_strongest[topic] > CONCENTRATED * self.weights[topic]
            && 2 * self.strongest_in[topic] < self.documents
    }

    pub fn share(&self, topic: usize) -> f64 {
        self.weights[topic] / self.documents as f64
    }
}

/// T grows with θ, so the documents with the best scores are those with the greatest weights.
fn offer(best: &mut Vec<Paper>, weight: f64, paper: impl FnOnce() -> Paper) {
    let place = best.partition_point(|held| held.weight >= weight);
    if place < TYPICAL_PAPERS {
        best.truncate(TYPICAL_PAPERS - 1);
        best.insert(place, paper());
    }
}

/// Computes rows of T.
pub struct Scorer<'a> {
    model: &'a TopicModel,
    totals: &'a Totals,
    other_documents: f64,
    /// −ln h for a document in which the topic has no weight.
    rarity: Vec<f64>,
}

impl<'a> Scorer<'a> {
    pub fn new(model: &'a TopicModel, totals: &'a Totals) -> Self {
        let other_documents = totals.documents as f64 - 1.0;
        let rarity = totals
            .weights
            .iter()
            .map(|total| -ln(total / other_documents))
            .collect();
        Self {
            model,
            totals,
            other_documents,
            rarity,
        }
    }

    fn scores(&self, row: &DocumentRow) -> Vec<f64> {
        let mut scores = self.model.topic_weights(&row.topics);
        for ((weight, total), rarity) in scores
            .iter_mut()
            .zip(&self.totals.weights)
            .zip(&self.rarity)
        {
            let part = *weight / total;
            // Nearly all parts are so small that three terms of −ln(1 − x) give every digit.
            *weight *= if part < 1e-4 {
                rarity + part * (1.0 + part * (0.5 + part / 3.0))
            } else {
                -ln((total - *weight) / self.other_documents)
            }
            .max(0.0);
        }
        scores
    }

    /// Sums, over the documents, what `add` makes of their scores.
    fn sum<E: From<Error>>(
        &self,
        rows: impl Iterator<Item = Result<Block<DocumentRow>, E>>,
        width: usize,
        add: impl Fn(&mut [f64], &[f64]) + Sync,
    ) -> Result<Vec<f64>, E> {
        let mut all = vec![0.0; width];
        let block = |rows: &[DocumentRow]| {
            let mut sums = vec![0.0; width];
            rows.iter()
                .for_each(|row| add(&mut sums, &self.scores(row)));
            sums
        };
        map_in_order(rows, block, |sums| {
            add_to(&mut all, &sums);
            Ok(())
        })?;
        Ok(all)
    }

    /// The second pass.
    pub fn columns<E: From<Error>>(
        &self,
        rows: impl Iterator<Item = Result<Block<DocumentRow>, E>>,
    ) -> Result<Columns, E> {
        let topics = self.model.topics();
        let sums = self.sum(rows, 2 * topics, |sums, scores| {
            for (sums, score) in sums.chunks_exact_mut(2).zip(scores) {
                sums[0] += score;
                sums[1] += score * score;
            }
        })?;
        let scale: Vec<f64> = sums
            .iter()
            .step_by(2)
            .map(|sum| 1.0 / sum.max(f64::MIN_POSITIVE))
            .collect();
        // Scaled columns all have the same mean, so their squares order them as their variances do.
        let squares = |topic: usize| sums[2 * topic + 1] * scale[topic] * scale[topic];
        let background = (0..topics)
            .filter(|&topic| self.totals.share(topic) >= 0.5 / topics as f64)
            .min_by(|&a, &b| squares(a).total_cmp(&squares(b)))
            .unwrap_or(0);
        Ok(Columns { scale, background })
    }

    /// The third pass: each scaled column's Jensen-Shannon divergence from the background's, in bits.
    pub fn divergences<E: From<Error>>(
        &self,
        rows: impl Iterator<Item = Result<Block<DocumentRow>, E>>,
        &Columns {
            ref scale,
            background,
        }: &Columns,
    ) -> Result<Vec<f64>, E> {
        let x_ln_x = |x: f64| x * ln(x);
        let nats = self.sum(rows, scale.len(), |sums, scores| {
            let q = scores[background] * scale[background];
            let q_ln_q = x_ln_x(q);
            for ((sum, score), scale) in sums.iter_mut().zip(scores).zip(scale) {
                let p = score * scale;
                *sum += 0.5 * (x_ln_x(p) + q_ln_q) - x_ln_x(0.5 * (p + q));
            }
        })?;
        Ok(nats
            .iter()
            .map(|nats| (nats / std::f64::consts::LN_2).clamp(0.0, 1.0))
            .collect())
    }
}

pub struct Columns {
    /// What makes each column of T sum to 1.
    scale: Vec<f64>,
    /// The topic that is spread most evenly, among those with at least half an even share.
    pub background: usize,
}

/// Finite at 0, which an extreme prior can reach by rounding.
fn ln(x: f64) -> f64 {
    libm::log(x.max(f64::MIN_POSITIVE))
}

fn add_to(sums: &mut [f64], terms: &[f64]) {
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
