//! LDA-TSVM (Tang and Bai, 2017): train on the part of the source whose topics lie nearest to the
//! target's. The topic models are the caller's.

use std::collections::BTreeMap;

use crate::linear::best;
use crate::{Domains, Sample, Stopped, Svm, Trained};

/// A text's strongest topic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Membership {
    pub topic: usize,
    pub theta: f64,
}

impl Membership {
    pub fn of(theta: &[f64]) -> Self {
        let strongest = best(theta);
        Self {
            topic: strongest.class,
            theta: strongest.score,
        }
    }
}

/// The target's topic model after one sweep. Every sweep is kept in this small form, so that each
/// fold of a cross-validation can choose its own, blind to the labels that it holds out.
#[derive(Clone, Debug, PartialEq)]
pub struct TargetSweep {
    /// By labelled text; None for one without a word.
    pub members: Vec<Option<Membership>>,
    /// By source topic.
    pub distances: Vec<f64>,
}

pub struct Topics {
    /// By source text; None for one without a word.
    pub source: Vec<Option<Membership>>,
    /// At least one.
    pub target: Vec<TargetSweep>,
}

pub struct Selection {
    pub trained: Trained,
    /// A place in [`Topics::target`].
    pub sweep: usize,
    /// The source topics, the nearest first.
    pub ranking: Vec<usize>,
    /// How many of the nearest source topics were kept.
    pub kept: usize,
}

/// The entropy of the classes within topics, in bits, weighted by the topics' sizes.
pub fn label_entropy(texts: impl IntoIterator<Item = (Option<Membership>, usize)>) -> f64 {
    let (mut topics, mut cells) = (BTreeMap::new(), BTreeMap::new());
    for (member, class) in texts {
        if let Some(Membership { topic, .. }) = member {
            *topics.entry(topic).or_insert(0.0) += 1.0;
            *cells.entry((topic, class)).or_insert(0.0) += 1.0;
        }
    }
    let bits = |(&(topic, _), &n): (&(usize, usize), &f64)| n * libm::log2(topics[&topic] / n);
    cells.iter().map(bits).sum::<f64>() / topics.values().sum::<f64>().max(1.0)
}

/// For each source topic, the least Euclidean distance from its φ to a target topic's.
pub fn distances(source: &[Vec<f64>], target: &[Vec<f64>]) -> Vec<f64> {
    let nearest = |from: &Vec<f64>| {
        let squared = |to: &Vec<f64>| from.iter().zip(to).map(|(a, b)| (a - b) * (a - b)).sum();
        let least = target.iter().map(squared).fold(f64::INFINITY, f64::min);
        least.sqrt()
    };
    source.iter().map(nearest).collect()
}

/// Uses the labelled target texts at `places`. Without `keep`, cross-validation on those chooses
/// how many topics to keep; among equals, the most.
pub fn train(
    svm: &Svm,
    domains: &Domains,
    topics: &Topics,
    places: &[usize],
    keep: Option<usize>,
) -> Result<Selection, Stopped> {
    let sweep = purest_sweep(domains, topics, places);
    let distances = &topics.target[sweep].distances;
    let mut ranking: Vec<usize> = (0..distances.len()).collect();
    ranking.sort_by(|&a, &b| distances[a].total_cmp(&distances[b]));

    let train_with = |kept: usize, places: &[usize]| {
        let mut samples = domains.pick(places);
        for (sample, member) in domains.source.iter().zip(&topics.source) {
            if let Some(member) = member.filter(|own| ranking[..kept].contains(&own.topic)) {
                let weight = 1.0 + member.theta;
                samples.push(Sample { weight, ..*sample });
            }
        }
        svm.muted().train(&samples)
    };
    let kept = match keep {
        Some(given) => given,
        None => {
            let step = svm.watch.steps(ranking.len());
            let mut best = (0, 0);
            for kept in 1..=ranking.len() {
                let train = |places: &[usize]| Ok(train_with(kept, places)?.model);
                best = best.max((domains.held_out_right(places, svm.seed, train)?, kept));
                step();
            }
            best.1
        }
    };
    Ok(Selection {
        trained: train_with(kept, places)?,
        sweep,
        ranking,
        kept,
    })
}

/// The last among equals, and so the last of all if no text is labelled.
fn purest_sweep(domains: &Domains, topics: &Topics, places: &[usize]) -> usize {
    let entropy = |sweep: &TargetSweep| {
        let text = |&place: &usize| (sweep.members[place], domains.labelled[place].class);
        label_entropy(places.iter().map(text))
    };
    let entropies = topics.target.iter().map(entropy).enumerate().rev();
    let least = entropies.min_by(|a, b| a.1.total_cmp(&b.1));
    least.expect("there is a sweep").0
}
