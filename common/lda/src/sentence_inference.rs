//! A document's topics under a sentence model, by a fixed point that needs no random numbers.
//!
//! A segment's topic probabilities are r_k ∝ (α_k + the other segments' r_k) · its likelihood.
//! LDA's estimator includes a token's own r as well. In a text of one or two segments that would
//! outweigh α and make every topic certain.

use std::sync::Arc;

use crate::kernel::sentence::Likelihoods;
use crate::segments::{self, Segment};
use crate::simd::{InstructionSet, LANES, Lanes, Simd, Vectorised, lanes_of};
use crate::{Documents, TopicCounts, TopicModel};

const STEPS: usize = 20;
/// A long document is solved this many segments at a time, which bounds the memory.
const SEGMENTS_AT_ONCE: usize = 1024;
/// Likelihoods under this part of a segment's best are zero, since subnormal numbers are slow.
const NEGLIGIBLE: f64 = 1e-20;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct SentenceTopics {
    /// In segments, not tokens.
    pub counts: TopicCounts,
    /// For each token, in order: its segment's most probable topic.
    pub topics: Vec<u16>,
}

pub struct SentenceInferencer {
    model: Arc<TopicModel>,
    instructions: InstructionSet,
    alpha: Vec<Lanes>,
    likelihoods: Likelihoods,
}

impl SentenceInferencer {
    pub fn new(model: Arc<TopicModel>, instructions: InstructionSet) -> Self {
        let mut likelihoods = Likelihoods::default();
        likelihoods.fill(&model.table, &vec![model.beta(); model.topics()]);
        Self {
            alpha: lanes_of(model.alpha().iter().copied()),
            likelihoods,
            model,
            instructions,
        }
    }

    /// # Panics
    /// If a word id is outside the model's vocabulary.
    pub fn infer<'a>(&self, sentences: impl IntoIterator<Item = &'a [u32]>) -> SentenceTopics {
        let mut topics = Vec::new();
        let counts = self.solve(sentences, |words, probabilities| {
            topics.resize(topics.len() + words.len(), most_probable(probabilities));
        });
        SentenceTopics { counts, topics }
    }

    /// The topics of a shard's document. `each` is shown every segment and its most probable topic.
    pub fn infer_held(
        &self,
        documents: &Documents,
        index: usize,
        mut each: impl FnMut(&[u32], u16),
    ) -> TopicCounts {
        let segments = Vec::from_iter(documents.segments(index));
        self.run(&segments, &mut |words, probabilities| {
            each(words, most_probable(probabilities))
        })
    }

    /// `each` is shown every segment and its probabilities.
    pub(crate) fn solve<'a>(
        &self,
        sentences: impl IntoIterator<Item = &'a [u32]>,
        mut each: impl FnMut(&[u32], &[Lanes]),
    ) -> TopicCounts {
        let (mut words, mut places) = (Vec::new(), Vec::new());
        for sentence in sentences {
            words.extend_from_slice(sentence);
            segments::cut(sentence, &mut places);
        }
        self.run(&Vec::from_iter(segments::of(&words, &places)), &mut each)
    }

    fn run(&self, segments: &[Segment], each: &mut dyn FnMut(&[u32], &[Lanes])) -> TopicCounts {
        let width = self.alpha.len();
        let mut counts = vec![Lanes::ZERO; width];
        for segments in segments.chunks(SEGMENTS_AT_ONCE) {
            let probabilities = self.instructions.run(FixedPoint {
                inferencer: self,
                segments,
                counts: &mut counts,
            });
            for (segment, probabilities) in segments.iter().zip(probabilities.chunks(width)) {
                each(segment.words, probabilities);
            }
        }
        TopicCounts::of(&counts)
    }
}

/// The first among equals.
fn most_probable(probabilities: &[Lanes]) -> u16 {
    let all = (0..).zip(probabilities.iter().flat_map(|lanes| lanes.0));
    all.fold(
        (0, 0.0),
        |best, one| if one.1 > best.1 { one } else { best },
    )
    .0
}

/// Gives a row of probabilities for each segment, and adds them to `counts`.
struct FixedPoint<'a> {
    inferencer: &'a SentenceInferencer,
    segments: &'a [Segment<'a>],
    counts: &'a mut [Lanes],
}

impl Vectorised for FixedPoint<'_> {
    type Output = Vec<Lanes>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Vec<Lanes> {
        let (alpha, width) = (&self.inferencer.alpha, self.counts.len());
        let likelihoods = self.likelihoods(simd);
        let mut probabilities = vec![Lanes::ZERO; likelihoods.len()];
        let mut others = self.counts.to_vec();
        let zero = simd.splat(0.0);
        for step in 0..if self.segments.len() > 1 { STEPS } else { 1 } {
            for (probabilities, likelihoods) in probabilities
                .chunks_mut(width)
                .zip(likelihoods.chunks(width))
            {
                let mut sum = zero;
                for vector in 0..width {
                    let own = simd.load(&probabilities[vector].0);
                    let rest = simd.sub(simd.load(&self.counts[vector].0), own);
                    let rest = simd.select(simd.at_most(rest, zero), zero, rest);
                    self.counts[vector] = simd.store(rest);
                    // In the first step no segment sees the others, or the earliest would bias the
                    // rest.
                    if step > 0 {
                        others[vector] = simd.store(rest);
                    }
                    let weight =
                        simd.add(simd.load(&others[vector].0), simd.load(&alpha[vector].0));
                    let chance = simd.mul(weight, simd.load(&likelihoods[vector].0));
                    probabilities[vector] = simd.store(chance);
                    sum = simd.add(sum, chance);
                }
                let scale = simd.splat(1.0 / simd.store(simd.running_sum(sum)).0[LANES - 1]);
                for (probabilities, counts) in probabilities.iter_mut().zip(self.counts.iter_mut())
                {
                    let chance = simd.mul(simd.load(&probabilities.0), scale);
                    *probabilities = simd.store(chance);
                    *counts = simd.store(simd.add(simd.load(&counts.0), chance));
                }
            }
        }
        probabilities
    }
}

impl FixedPoint<'_> {
    /// A row for each segment, whose largest value is 1.
    #[inline(always)]
    fn likelihoods<S: Simd>(&self, simd: S) -> Vec<Lanes> {
        let SentenceInferencer {
            model, likelihoods, ..
        } = self.inferencer;
        let mut row = vec![[0.0; LANES]; likelihoods.width()];
        let mut rows = Vec::with_capacity(self.segments.len() * row.len());
        for &segment in self.segments {
            likelihoods.weigh(simd, &model.table, segment, 0, &mut row);
            let values = row.iter().flatten().copied();
            let scale = 1.0 / values.fold(0.0, |best, one| if one > best { one } else { best });
            for doubles in &row {
                let scaled = doubles.map(|value| value * scale);
                let kept = scaled.map(|part| if part < NEGLIGIBLE { 0.0 } else { part as f32 });
                rows.push(Lanes(kept));
            }
        }
        rows
    }
}
