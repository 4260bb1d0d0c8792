//! Self-training: a classifier of the source labels the target's texts, the most confident first.
//! In the end it is replaced by one that is trained on the target alone.

use rayon::prelude::*;

use crate::linear::best;
use crate::{Domains, Linear, Row, Sample, Stopped, Svm, Trained};

const ROUNDS: usize = 10;
/// Until the last round the source stays in, with this part of the target's weight. Without it the
/// classes may drift to some other division of the target, above all where one is small.
const SOURCE_WEIGHT: f64 = 0.5;
/// A class needs this many target texts to be learned from those alone. With fewer, the source is
/// weighted as if the target had that many.
pub const ENOUGH_TEXTS: usize = 100;

pub struct SelfTrained {
    pub trained: Trained,
    /// By class: the unlabelled texts that it had before the first round.
    pub first_sizes: Vec<usize>,
    /// The classes that ended with too few target texts. If there is any, the source stayed in.
    pub scarce: Vec<usize>,
}

/// `shares` gives each class's part of the target. Without it, that is estimated in each round.
pub fn self_train(
    svm: &Svm,
    domains: &Domains,
    shares: Option<&[f64]>,
) -> Result<SelfTrained, Stopped> {
    let step = svm.watch.steps(ROUNDS + 1);
    let train = |samples: &[Sample]| svm.muted().train(samples).inspect(|_| step());
    let is_present = |class: usize| shares.is_none_or(|shares| shares[class] > 0.0);
    let mut source = domains.source.to_vec();
    source.retain(|sample| is_present(sample.class));
    let mut known = [&source, domains.labelled].concat();
    balance(&mut known, svm.classes, 1.0);
    let mut trained = train(&known)?;
    let first_sizes = predicted_sizes(&score(&trained.model, domains.unlabelled), svm.classes);
    let mut scarce = Vec::new();
    for round in 1..=ROUNDS {
        let scores = score(&trained.model, domains.unlabelled);
        let part = round as f64 / ROUNDS as f64;
        // Only a share that was given may force a class on a text that looks like another.
        let (shares, least_lead) = match shares {
            Some(given) => (given.to_vec(), f64::MIN),
            None => (estimate(&scores, svm.classes, round), 0.0),
        };
        let quota = |share: &f64| (share * part * scores.len() as f64).ceil() as usize;
        let guesses = surest(&scores, shares.iter().map(quota).collect(), least_lead);
        let guessed = |(text, class): (usize, usize)| Sample::new(domains.unlabelled[text], class);
        let mut samples = domains.labelled.to_vec();
        samples.extend(guesses.into_iter().map(guessed));
        balance(&mut samples, svm.classes, 1.0);

        let (target, sizes) = (samples.len(), sizes(&samples, svm.classes));
        let source_weight = if round < ROUNDS {
            let least = part * (ENOUGH_TEXTS * svm.classes) as f64;
            Some(SOURCE_WEIGHT * least.max(target as f64) / source.len() as f64)
        } else {
            let is_scarce = |&class: &usize| is_present(class) && sizes[class] < ENOUGH_TEXTS;
            scarce.extend((0..svm.classes).filter(is_scarce));
            (!scarce.is_empty()).then_some(1.0)
        };
        if let Some(mean) = source_weight {
            samples.extend(&source);
            balance(&mut samples[target..], svm.classes, mean);
        }
        trained = train(&samples)?;
    }
    Ok(SelfTrained {
        trained,
        first_sizes,
        scarce,
    })
}

fn sizes(samples: &[Sample], classes: usize) -> Vec<usize> {
    let mut sizes = vec![0; classes];
    samples.iter().for_each(|sample| sizes[sample.class] += 1);
    sizes
}

/// Gives every class the same weight in all. Otherwise a class that is guessed too often would be
/// guessed still more often in the next round.
fn balance(samples: &mut [Sample], classes: usize, mean_weight: f64) {
    let sizes = sizes(samples, classes);
    let even = samples.len() as f64 / sizes.iter().filter(|&&size| size > 0).count() as f64;
    for sample in samples {
        sample.weight = mean_weight * even / sizes[sample.class] as f64;
    }
}

fn score(model: &Linear, texts: &[&Row]) -> Vec<Vec<f64>> {
    texts.par_iter().map(|text| model.scores(text)).collect()
}

/// The source's classifier may be biased to one class, so the first round takes equally many texts
/// of each.
fn estimate(scores: &[Vec<f64>], classes: usize, round: usize) -> Vec<f64> {
    if round == 1 {
        vec![1.0 / classes as f64; classes]
    } else {
        let share = |size| size as f64 / scores.len().max(1) as f64;
        let sizes = predicted_sizes(scores, classes);
        sizes.into_iter().map(share).collect()
    }
}

fn predicted_sizes(scores: &[Vec<f64>], classes: usize) -> Vec<usize> {
    let mut sizes = vec![0; classes];
    scores.iter().for_each(|text| sizes[best(text).class] += 1);
    sizes
}

/// The most confident pairs of a text and a class. They are taken by the class's margin over the
/// others, until each class has its quota or no text reaches the least margin.
fn surest(scores: &[Vec<f64>], mut quotas: Vec<usize>, least_lead: f64) -> Vec<(usize, usize)> {
    let mut claims = Vec::with_capacity(scores.len() * quotas.len());
    for (text, scores) in scores.iter().enumerate() {
        let first = best(scores);
        let others = (0..scores.len()).filter(|&class| class != first.class);
        let second = others.fold(f64::MIN, |most, class| most.max(scores[class]));
        for (class, score) in scores.iter().enumerate() {
            let rival = if class == first.class {
                second
            } else {
                first.score
            };
            claims.push((score - rival, text as u32, class as u32));
        }
    }
    claims.retain(|claim| claim.0 >= least_lead);
    claims.par_sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut taken = vec![false; scores.len()];
    let mut pairs = Vec::new();
    for (_, text, class) in claims {
        let (text, class) = (text as usize, class as usize);
        if quotas[class] > 0 && !std::mem::replace(&mut taken[text], true) {
            quotas[class] -= 1;
            pairs.push((text, class));
        }
    }
    pairs
}
