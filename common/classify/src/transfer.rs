//! What the methods of transfer share: the two domains, their distance, and the baselines.

use rayon::prelude::*;

use crate::{Folds, Linear, Row, Sample, Stopped, Svm};

const FOLDS: usize = 5;

/// The target's other texts come without labels, so no method can read those.
#[derive(Clone, Copy)]
pub struct Domains<'a> {
    pub source: &'a [Sample<'a>],
    pub labelled: &'a [Sample<'a>],
    pub unlabelled: &'a [&'a Row],
}

/// How many of the labelled target texts each way of training gets right, when they are held out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comparison {
    pub texts: usize,
    pub folds: usize,
    pub method: usize,
    pub target_alone: usize,
    pub source_alone: usize,
    pub both: usize,
}

impl<'a> Domains<'a> {
    /// `method` trains with only those of the labelled texts whose places it is given. None if
    /// fewer than two are labelled.
    pub fn compare(
        &self,
        svm: &Svm,
        method: impl Fn(&Svm, &[usize]) -> Result<Linear, Stopped> + Sync,
    ) -> Result<Option<Comparison>, Stopped> {
        if self.labelled.len() < 2 {
            return Ok(None);
        }
        let all: Vec<usize> = (0..self.labelled.len()).collect();
        let folds = FOLDS.min(all.len());
        let step = svm.watch.steps(folds);
        let svm = &svm.muted();
        let baseline = |source: &[Sample<'a>]| {
            self.held_out_right(&all, svm.seed, |kept| {
                Ok(svm.train(&[source, &self.pick(kept)].concat())?.model)
            })
        };
        Ok(Some(Comparison {
            texts: all.len(),
            folds,
            target_alone: baseline(&[])?,
            source_alone: right(&svm.train(self.source)?.model, self.labelled),
            both: baseline(self.source)?,
            method: self
                .held_out_right(&all, svm.seed, |kept| method(svm, kept).inspect(|_| step()))?,
        }))
    }

    /// The labelled texts at these places.
    pub fn pick(&self, places: &[usize]) -> Vec<Sample<'a>> {
        places.iter().map(|&place| self.labelled[place]).collect()
    }

    /// Cross-validates on the labelled texts at these places.
    pub(crate) fn held_out_right(
        &self,
        places: &[usize],
        seed: u64,
        train: impl Fn(&[usize]) -> Result<Linear, Stopped> + Sync,
    ) -> Result<usize, Stopped> {
        let classes = places.iter().map(|&place| self.labelled[place].class);
        let folds = Folds::new(classes, FOLDS, seed);
        let of_fold = |fold| {
            let (kept, held_out) = folds.split(fold, places.iter().copied());
            Ok(right(&train(&kept)?, &self.pick(&held_out)))
        };
        (0..folds.count()).into_par_iter().map(of_fold).sum()
    }
}

fn right(model: &Linear, samples: &[Sample]) -> usize {
    let is_right = |sample: &&Sample| {
        (model.predict(sample.features)).is_some_and(|prediction| prediction.class == sample.class)
    };
    samples.iter().filter(is_right).count()
}

/// KL(source ‖ target) in bits, from each word's count in the two, with one added to every count.
pub fn divergence(source: &[u64], target: &[u64]) -> f64 {
    let total = |counts: &[u64]| (counts.iter().sum::<u64>() + counts.len() as u64) as f64;
    let (source_total, target_total) = (total(source), total(target));
    let term = |(&in_source, &in_target): (&u64, &u64)| {
        let p = (in_source + 1) as f64 / source_total;
        let q = (in_target + 1) as f64 / target_total;
        p * libm::log2(p / q)
    };
    source.iter().zip(target).map(term).sum::<f64>().max(0.0)
}
