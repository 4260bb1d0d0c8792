//! Samples one chunk of documents sixteen at a time, with one document in each SIMD lane.
//!
//! One token's draw is a long chain of dependent instructions, so each step is taken for all
//! sixteen documents before the next. Their sums are then transposed, so that one vector
//! instruction serves all of them in drawing random numbers, in testing whether a token keeps its
//! topic, and in the first half of the search. Only the tokens that change topic are handled one by
//! one.

use std::array::from_fn;
use std::ops::Range;

use super::MOST_TOPICS;
use super::changes::{Changes, Move};
use crate::Plan;
use crate::chain::Chunk;
use crate::clustered::cluster_prior;
use crate::kernel::Topic;
use crate::random::{Stream, Streams};
use crate::simd::{Draws, LANES, Lanes, Simd, Vectorised};

/// Moves wait in a list until there are this many, so that the cache misses of counting them overlap.
const MOVES_AT_ONCE: usize = 512;

pub(super) struct Work<'a> {
    pub plan: &'a Plan,
    pub by_topic: &'a [Topic; MOST_TOPICS],
    pub phi: &'a [f32],
    pub chunk: Chunk<'a>,
    pub changes: &'a mut Changes,
}

pub(super) struct AtWidth<'a, const WIDTH: usize>(pub Work<'a>);

type Row<const WIDTH: usize> = [[f32; LANES]; WIDTH];

/// The state of the document that one lane is sampling.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct LaneState<'a, const WIDTH: usize> {
    /// n_dk + α_k, indexed by a byte so that no bounds are checked.
    weights: [f32; MOST_TOPICS],
    /// Running sums of the current token's topic weights, from one vector of topics to the next.
    running: [Lanes; WIDTH],
    phi: &'a Row<WIDTH>,
    /// The document's next token and its end, as indices into the chunk.
    position: usize,
    end: usize,
    own_topic: u8,
    own_weight: f32,
    /// 1 if the document is new to the sample, so that a token enters `weights` only in its turn.
    uncounted: f32,
}

struct Sampling<'a, const WIDTH: usize> {
    by_topic: &'a [Topic; MOST_TOPICS],
    phi: &'a [Row<WIDTH>],
    words: &'a [u32],
    assignments: &'a mut [u16],
    lanes: [LaneState<'a, WIDTH>; LANES],
    /// The number of lanes that hold a document. They come first.
    active: usize,
    streams: Streams,
    /// For each lane's token: the weight of keeping its topic, and sixteen partial sums of the
    /// other topics' weights.
    stay: Lanes,
    sums: [Lanes; LANES],
}

impl<const WIDTH: usize> Vectorised for AtWidth<'_, WIDTH> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Work {
            plan,
            by_topic,
            phi,
            chunk,
            changes,
        } = self.0;
        let Chunk {
            documents,
            clusters,
            range,
            assignments,
        } = chunk;
        let shape = plan.table.rows.shape();
        let phi = phi.as_chunks::<LANES>().0.as_chunks::<WIDTH>().0;
        let words = documents.words_of(range.clone());
        let alpha: [f32; MOST_TOPICS] = from_fn(|topic| by_topic[topic].alpha);
        let state = LaneState {
            weights: alpha,
            running: [Lanes::ZERO; WIDTH],
            phi: &phi[0],
            position: 0,
            end: 0,
            own_topic: 0,
            own_weight: 0.0,
            uncounted: 0.0,
        };
        let mut sampling = Sampling {
            by_topic,
            phi,
            words,
            assignments: &mut assignments[..words.len()],
            lanes: [state; LANES],
            active: LANES,
            streams: Streams::default(),
            stay: Lanes::ZERO,
            sums: [Lanes::ZERO; LANES],
        };
        let first_token = documents.start(range.start);
        let is_drawn = |&index: &usize| {
            plan.sample.has(documents.number(index)) && !documents.get(index).is_empty()
        };
        let tokens_of =
            |index| documents.start(index) - first_token..documents.start(index + 1) - first_token;
        let mut waiting = range.filter(is_drawn).peekable();
        let mut moves = [(0, 0, 0); MOVES_AT_ONCE + LANES];
        let mut moved = 0;
        loop {
            let (mut finished, mut rounds) = (0, usize::MAX);
            for (lane, state) in sampling.lanes().iter().enumerate() {
                finished |= u32::from(state.position == state.end) << lane;
                rounds = rounds.min((state.end - state.position).wrapping_sub(1));
            }
            // From the last lane down, since an empty lane takes the last one's document.
            while let Some(lane) = finished.checked_ilog2() {
                finished ^= 1 << lane;
                if let Some(index) = waiting.next() {
                    let (tokens, number) = (tokens_of(index), documents.number(index));
                    if let Some(&next) = waiting.peek() {
                        sampling.prefetch_document(simd, tokens_of(next));
                    }
                    rounds = rounds.min(tokens.len() - 1);
                    let stream = Stream::new(plan.seed, plan.sweep, number);
                    sampling.load_document(
                        lane as usize,
                        &alpha,
                        tokens,
                        stream,
                        plan.sample.is_new(number),
                    );
                    if let Some((topic, prior)) = cluster_prior(documents, clusters, index) {
                        sampling.lanes[lane as usize].weights[usize::from(topic as u8)] += prior;
                    }
                } else {
                    sampling.close_lane(lane as usize);
                }
            }
            if sampling.active == 0 {
                return changes.count(&moves[..moved], shape);
            }
            for _ in 0..=rounds {
                sampling.take_out(simd);
                sampling.weigh(simd);
                let mut draws = sampling.draw(simd);
                while draws.moving != 0 {
                    moves[moved] = sampling.move_token(&draws, shape.1);
                    moved += 1;
                    draws.moving &= draws.moving - 1;
                }
                if moved >= MOVES_AT_ONCE {
                    changes.count(&moves[..std::mem::take(&mut moved)], shape);
                }
            }
        }
    }
}

impl<'a, const WIDTH: usize> Sampling<'a, WIDTH> {
    #[inline(always)]
    fn lanes(&self) -> &[LaneState<'a, WIDTH>] {
        &self.lanes[..self.active]
    }

    #[inline(always)]
    fn prefetch_document<S: Simd>(&self, simd: S, tokens: Range<usize>) {
        for line in (0..tokens.len().min(256) + 16).step_by(16) {
            simd.prefetch(self.words.as_ptr().wrapping_add(tokens.start + line));
            simd.prefetch(self.assignments.as_ptr().wrapping_add(tokens.start + line));
        }
    }

    #[inline(always)]
    fn load_document(
        &mut self,
        lane: usize,
        alpha: &[f32; MOST_TOPICS],
        tokens: Range<usize>,
        stream: Stream,
        is_new: bool,
    ) {
        let state = &mut self.lanes[lane];
        (state.position, state.end) = (tokens.start, tokens.end);
        state.weights[..WIDTH * LANES].copy_from_slice(&alpha[..WIDTH * LANES]);
        state.uncounted = f32::from(is_new);
        if !is_new {
            for &topic in &self.assignments[tokens] {
                state.weights[usize::from(topic as u8)] += 1.0;
            }
        }
        self.streams.set(lane, stream);
    }

    #[inline(always)]
    fn close_lane(&mut self, lane: usize) {
        self.active -= 1;
        self.lanes[lane] = self.lanes[self.active];
        self.streams.copy(self.active, lane);
    }

    /// Computes the weight of each next token's current topic, and zeroes that topic for the sums.
    #[inline(always)]
    fn take_out<S: Simd>(&mut self, simd: S) {
        for (state, stay) in self.lanes[..self.active].iter_mut().zip(&mut self.stay.0) {
            let position = state.position;
            let own_topic = self.assignments[position] as u8;
            let phi = &self.phi[self.words[position] as usize];
            if let Some(&next) = self.words.get(position + 1) {
                simd.prefetch_row(self.phi.as_ptr().wrapping_add(next as usize));
            }
            let own = usize::from(own_topic);
            let own_weight = std::mem::take(&mut state.weights[own]) + state.uncounted;
            *stay = (own_weight - 1.0) * self.by_topic[own].without_own(phi.as_flattened()[own]);
            (state.position, state.phi) = (position + 1, phi);
            (state.own_topic, state.own_weight) = (own_topic, own_weight);
        }
    }

    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S) {
        for (state, sums) in self.lanes[..self.active].iter_mut().zip(&mut self.sums) {
            let weights = state.weights.as_chunks::<LANES>().0;
            simd.sum_products(weights, state.phi, &mut state.running, sums);
            state.weights[usize::from(state.own_topic)] = state.own_weight;
        }
    }

    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S) -> Draws {
        let mut draws = simd.draw(&self.sums, &self.stay, &self.streams.units());
        draws.moving &= (1 << self.active) - 1;
        draws
    }

    /// Gives the lowest lane in `draws.moving` its new topic.
    #[inline(always)]
    fn move_token(&mut self, draws: &Draws, topics: usize) -> Move {
        let index = draws.moving.trailing_zeros() as usize % LANES;
        let state = &mut self.lanes[index];
        let lane = draws.lane.0[index].to_bits() as usize % LANES;
        let mut vector = 0;
        for sums in &state.running[..WIDTH - 1] {
            vector += usize::from(sums.0[lane] <= draws.rest.0[index]);
        }
        // Rounding may, very rarely, point past the last topic.
        let (from, found) = (state.own_topic, vector * LANES + lane);
        let to = if found < topics { found as u8 } else { from };
        state.weights[usize::from(from)] = state.own_weight - 1.0;
        state.weights[usize::from(to)] += 1.0;
        self.assignments[state.position - 1] = to.into();
        (self.words[state.position - 1], from, to)
    }
}
