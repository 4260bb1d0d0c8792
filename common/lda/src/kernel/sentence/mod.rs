//! The kernel of sentence LDA, for every K. It draws one topic for all the words of a segment, from
//!
//! p(k) ∝ (m_dk + α_k) · Π_w Π_{i<c_w} (n_kw + β + i) / Π_{j<L} (n_k + Vβ + j),
//!
//! where the segment has L tokens, c_w of them of word w, and is left out of all counts. m_dk counts the document's
//! segments, and is current.

mod likelihood;
mod moves;
#[cfg(test)]
mod tests;

use crate::clustered::cluster_prior;
use std::array::from_fn;

use self::likelihood::times;
pub(crate) use self::likelihood::{Doubles, Likelihoods};
use self::moves::Moves;
use super::run_in_parallel;
use crate::chain::Chunk;
use crate::random::Stream;
use crate::rows::Rows;
use crate::simd::{InstructionSet, LANES, Lanes, Simd, Vectorised, lanes_of};
use crate::{Chain, Plan};

/// Rows are prefetched this many tokens ahead.
const TOKENS_AHEAD: usize = 16;

#[derive(Default)]
pub(crate) struct Memory {
    likelihoods: Likelihoods,
    /// One for each thread.
    moves: Vec<Moves>,
}

pub(crate) fn sweep(
    instructions: InstructionSet,
    plan: &Plan,
    chains: &mut [&mut Chain],
    Memory { likelihoods, moves }: &mut Memory,
) -> Rows {
    let (words, topics) = plan.table.rows.shape();
    let beta =
        |&tokens: &u64| (plan.smoothing * tokens as f64 / words as f64).max(plan.priors.beta);
    let beta = Vec::from_iter(plan.table.totals.iter().map(beta));
    likelihoods.fill(&plan.table, &beta);
    let alpha = lanes_of(plan.priors.alpha.iter().copied());
    let chunks = chains.iter_mut().flat_map(|chain| {
        let ranges = chain.documents.split(1 << 14, usize::MAX / 2);
        Chunk::cut(
            &chain.documents,
            &chain.clusters,
            &mut chain.assignments,
            ranges,
        )
    });
    run_in_parallel(chunks.collect(), moves, |chunk, moves| {
        moves.make_room(words);
        instructions.run(Work {
            plan,
            likelihoods,
            alpha: &alpha,
            chunk,
            moves,
        });
    });
    moves::drain(words, topics, moves)
}

struct Work<'a> {
    plan: &'a Plan,
    likelihoods: &'a Likelihoods,
    alpha: &'a [Lanes],
    chunk: Chunk<'a>,
    moves: &'a mut Moves,
}

impl Vectorised for Work<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self {
            plan,
            likelihoods,
            alpha,
            chunk,
            moves,
        } = self;
        let (documents, mut assignments) = (chunk.documents, chunk.assignments);
        let mut ahead = (documents.words_of(chunk.range.clone()).iter()).skip(TOKENS_AHEAD);
        // m_dk + α_k, and the topics in which it may not be α_k.
        let (mut weights, mut used) = (alpha.to_vec(), Vec::new());
        let mut probabilities = vec![[0.0; LANES]; likelihoods.width()];
        for index in chunk.range {
            let topics;
            (topics, assignments) = assignments.split_at_mut(documents.get(index).len());
            for topic in documents.drawn(index, topics) {
                used.push(topic);
                *of_topic(&mut weights, topic) += 1.0;
            }
            if let Some((topic, prior)) = cluster_prior(documents, chunk.clusters, index) {
                used.push(topic);
                *of_topic(&mut weights, topic) += prior;
            }
            let mut stream = Stream::new(plan.seed, plan.sweep, documents.number(index));
            let mut start = 0;
            for segment in documents.segments(index) {
                let length = segment.words.len();
                for &word in ahead.by_ref().take(length) {
                    likelihoods.prefetch(simd, &plan.table, word);
                }
                let from = topics[start];
                let own_weight = std::mem::take(of_topic(&mut weights, from));
                let likelihood =
                    likelihoods.weigh(simd, &plan.table, segment, from.into(), &mut probabilities);
                let staying = likelihood * f64::from(own_weight - 1.0);
                let to = draw(&weights, &probabilities, staying, stream.unit());
                *of_topic(&mut weights, from) = own_weight;
                if let Some(to) = to {
                    *of_topic(&mut weights, from) -= 1.0;
                    *of_topic(&mut weights, to) += 1.0;
                    used.push(to);
                    topics[start..start + length].fill(to);
                    moves.push(segment.words, from, to);
                }
                start += length;
            }
            // Taking the counts away again would leave rounding errors to the next document.
            for topic in used.drain(..).map(usize::from) {
                weights[topic / LANES] = alpha[topic / LANES];
            }
        }
    }
}

#[inline(always)]
fn of_topic(values: &mut [Lanes], topic: u16) -> &mut f32 {
    &mut values[usize::from(topic) / LANES].0[usize::from(topic) % LANES]
}

/// The segment's new topic, if it changes. Its current topic has the weight `staying`, and zero
/// among the others.
#[inline(always)]
fn draw(weights: &[Lanes], probabilities: &[Doubles], staying: f64, unit: f32) -> Option<u16> {
    let mut sums = [0.0; LANES];
    for (weights, probabilities) in weights.iter().zip(probabilities) {
        let products = times(probabilities, *weights);
        sums = from_fn(|lane| sums[lane] + products[lane]);
    }
    let eights: [f64; 8] = from_fn(|lane| sums[lane] + sums[lane + 8]);
    let fours: [f64; 4] = from_fn(|lane| eights[lane] + eights[lane + 4]);
    let others = (fours[0] + fours[2]) + (fours[1] + fours[3]);
    let mut point = f64::from(unit) * (others + staying);
    if point >= others {
        return None;
    }
    // Rounding may, very rarely, point past the last topic. The segment then stays.
    let mut is_within = |weight: f64| {
        let is_within = point < weight;
        point -= if is_within { 0.0 } else { weight };
        is_within
    };
    let lane = sums.into_iter().position(&mut is_within)?;
    let column = weights.iter().zip(probabilities);
    let vector = column
        .map(|(weights, probabilities)| probabilities[lane] * f64::from(weights.0[lane]))
        .position(is_within)?;
    Some((vector * LANES + lane) as u16)
}
