//! How alike topics are: the cosine of their φ.

use rayon::prelude::*;
use redian_lda::TopicModel;

/// Each topic's words and their counts.
pub(crate) fn columns(model: &TopicModel) -> Vec<Vec<(u32, u32)>> {
    let mut columns = vec![Vec::new(); model.topics()];
    for word in 0..model.words() {
        for (topic, count) in model.table().row(word) {
            columns[topic].push((word as u32, count));
        }
    }
    columns
}

/// Each topic's tokens, and the length of its smoothed counts.
fn sizes(model: &TopicModel) -> Vec<(f64, f64)> {
    let mut squares = vec![0.0; model.topics()];
    for (topic, count) in (0..model.words()).flat_map(|word| model.table().row(word)) {
        squares[topic] += f64::from(count) * f64::from(count);
    }
    let (beta, words) = (model.beta(), model.words() as f64);
    let size = |(tokens, squares): (u64, f64)| {
        let tokens = tokens as f64;
        (
            tokens,
            (squares + beta * (2.0 * tokens + words * beta)).sqrt(),
        )
    };
    let totals = model.table().topic_totals();
    totals.into_iter().zip(squares).map(size).collect()
}

/// For each topic of `model`, the most similar topic of `other` that `admits` lets it pair with, and
/// their cosine. The two have one vocabulary. No K × K matrix is ever held.
pub fn best_matches(
    model: &TopicModel,
    other: &TopicModel,
    admits: impl Fn(usize, usize) -> bool + Sync,
) -> Vec<Option<(usize, f64)>> {
    let (ours, theirs) = (sizes(model), sizes(other));
    let smoothing = model.words() as f64 * model.beta() * other.beta();
    let best = |(topic, column): (usize, Vec<(u32, u32)>)| {
        let mut products = vec![0.0; other.topics()];
        for (word, count) in column {
            for (candidate, other_count) in other.table().row(word as usize) {
                products[candidate] += f64::from(count) * f64::from(other_count);
            }
        }
        let (tokens, length) = ours[topic];
        let cosine = |candidate: usize| {
            let (other_tokens, other_length) = theirs[candidate];
            let priors = other.beta() * tokens + model.beta() * other_tokens + smoothing;
            let cosine = (products[candidate] + priors) / (length * other_length);
            (candidate, cosine.min(1.0))
        };
        (0..other.topics())
            .filter(|&candidate| admits(topic, candidate))
            .map(cosine)
            .max_by(|a, b| a.1.total_cmp(&b.1))
    };
    columns(model)
        .into_par_iter()
        .enumerate()
        .map(best)
        .collect()
}
