//! Sampling one piece, with a document in flight in each lane.
//!
//! One token's draw is a long chain of dependent instructions, so each step is taken for all the documents before
//! the next. Their sums are transposed, which makes the random numbers, the test whether a token stays, and the
//! first half of the search vertical. Only the tokens that move are then looked at one by one.

use std::array::from_fn;

use super::MOST_TOPICS;
use super::changes::{Changes, Move};
use crate::Plan;
use crate::chain::Piece;
use crate::kernel::Topic;
use crate::random::{Stream, Streams};
use crate::simd::{LANES, Lanes, Simd, Vectorised};

/// Moves wait in a list until there are this many, so that the cache misses of counting them overlap.
const MOVES_AT_ONCE: usize = 512;
/// From here on, a float's lowest bits count whole numbers.
const COUNTING_FLOAT: f32 = (1 << 23) as f32;

pub(super) struct Work<'a> {
    pub plan: &'a Plan,
    pub by_topic: &'a [Topic; MOST_TOPICS],
    pub phi: &'a [f32],
    pub piece: Piece<'a>,
    pub changes: &'a mut Changes,
}

pub(super) struct AtWidth<'a, const WIDTH: usize>(pub Work<'a>);

type Row<const WIDTH: usize> = [[f32; LANES]; WIDTH];

/// A document in flight.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Flight<'a, const WIDTH: usize> {
    /// n_dk + α_k, indexed by a byte so that no bounds are checked.
    weights: [f32; MOST_TOPICS],
    /// Each lane's running sums down the vectors of the token's weights.
    running: [Lanes; WIDTH],
    phi: &'a Row<WIDTH>,
    /// Its next token and its end, among the piece's.
    position: usize,
    end: usize,
    own_topic: u8,
    own_weight: f32,
}

struct Sampling<'a, const WIDTH: usize> {
    by_topic: &'a [Topic; MOST_TOPICS],
    phi: &'a [Row<WIDTH>],
    words: &'a [u32],
    assignments: &'a mut [u16],
    flights: [Flight<'a, WIDTH>; LANES],
    /// The first so many lanes have a document.
    flying: usize,
    streams: Streams,
    /// Each token's weight of keeping its topic, and its sums by lane over the other topics.
    stay: Lanes,
    sums: [Lanes; LANES],
}

/// Where a round's draws fell.
struct Draws {
    /// A bit for each flight whose token leaves its topic.
    moving: u32,
    /// The lane, as a [`COUNTING_FLOAT`], and the point within it.
    lane: Lanes,
    rest: Lanes,
}

impl<const WIDTH: usize> Vectorised for AtWidth<'_, WIDTH> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Work {
            plan,
            by_topic,
            phi,
            piece,
            changes,
        } = self.0;
        let Piece {
            documents,
            range,
            assignments,
        } = piece;
        let shape = plan.table.rows.shape();
        let phi = phi.as_chunks::<LANES>().0.as_chunks::<WIDTH>().0;
        let words = documents.words_of(range.clone());
        let alpha: [f32; MOST_TOPICS] = from_fn(|topic| by_topic[topic].alpha);
        let flight = Flight {
            weights: alpha,
            running: [Lanes::ZERO; WIDTH],
            phi: &phi[0],
            position: 0,
            end: 0,
            own_topic: 0,
            own_weight: 0.0,
        };
        let mut sampling = Sampling {
            by_topic,
            phi,
            words,
            assignments: &mut assignments[..words.len()],
            flights: [flight; LANES],
            flying: LANES,
            streams: Streams::default(),
            stay: Lanes::ZERO,
            sums: [Lanes::ZERO; LANES],
        };
        let mut waiting = range.filter(|&index| !documents.get(index).is_empty());
        let mut boarded = 0;
        let mut moves = [(0, 0, 0); MOVES_AT_ONCE + LANES];
        let mut moved = 0;
        loop {
            let (mut landed, mut rounds) = (0, usize::MAX);
            for (lane, flight) in sampling.flights().iter().enumerate() {
                landed |= u32::from(flight.position == flight.end) << lane;
                rounds = rounds.min((flight.end - flight.position).wrapping_sub(1));
            }
            // From the last lane down, since an empty lane takes the last one's document.
            while let Some(lane) = landed.checked_ilog2() {
                landed ^= 1 << lane;
                if let Some(index) = waiting.next() {
                    let length = documents.get(index).len();
                    let stream = Stream::new(plan.seed, plan.sweep, documents.number(index));
                    sampling.board(
                        simd,
                        lane as usize,
                        &alpha,
                        boarded..boarded + length,
                        stream,
                    );
                    boarded += length;
                    rounds = rounds.min(length - 1);
                } else {
                    sampling.retire(lane as usize);
                }
            }
            if sampling.flying == 0 {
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
    fn flights(&self) -> &[Flight<'a, WIDTH>] {
        &self.flights[..self.flying]
    }

    #[inline(always)]
    fn board<S: Simd>(
        &mut self,
        simd: S,
        lane: usize,
        alpha: &[f32; MOST_TOPICS],
        tokens: std::ops::Range<usize>,
        stream: Stream,
    ) {
        // The next document follows this one in memory.
        for line in (0..tokens.len().min(256) + 16).step_by(16) {
            simd.prefetch(self.words.as_ptr().wrapping_add(tokens.end + line));
            simd.prefetch(self.assignments.as_ptr().wrapping_add(tokens.end + line));
        }
        let flight = &mut self.flights[lane];
        (flight.position, flight.end) = (tokens.start, tokens.end);
        flight.weights[..WIDTH * LANES].copy_from_slice(&alpha[..WIDTH * LANES]);
        for &topic in &self.assignments[tokens] {
            flight.weights[usize::from(topic as u8)] += 1.0;
        }
        self.streams.set(lane, stream);
    }

    #[inline(always)]
    fn retire(&mut self, lane: usize) {
        self.flying -= 1;
        self.flights[lane] = self.flights[self.flying];
        self.streams.copy(self.flying, lane);
    }

    /// Weighs each next token's own topic, and hides it from the sums.
    #[inline(always)]
    fn take_out<S: Simd>(&mut self, simd: S) {
        for (flight, stay) in self.flights[..self.flying].iter_mut().zip(&mut self.stay.0) {
            let position = flight.position;
            let own_topic = self.assignments[position] as u8;
            let phi = &self.phi[self.words[position] as usize];
            if let Some(&next) = self.words.get(position + 1) {
                let row = self
                    .phi
                    .as_ptr()
                    .wrapping_add(next as usize)
                    .cast::<Lanes>();
                (0..WIDTH).for_each(|vector| simd.prefetch(row.wrapping_add(vector)));
            }
            let own = usize::from(own_topic);
            let own_weight = std::mem::take(&mut flight.weights[own]);
            *stay = (own_weight - 1.0) * self.by_topic[own].without_own(phi.as_flattened()[own]);
            (flight.position, flight.phi) = (position + 1, phi);
            (flight.own_topic, flight.own_weight) = (own_topic, own_weight);
        }
    }

    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S) {
        for (flight, sums) in self.flights[..self.flying].iter_mut().zip(&mut self.sums) {
            let (weights, phi) = (flight.weights.as_chunks::<LANES>().0, flight.phi);
            let mut sum = simd.mul(simd.load(&weights[0]), simd.load(&phi[0]));
            for vector in 1..WIDTH {
                flight.running[vector - 1] = simd.store(sum);
                sum = simd.add(
                    sum,
                    simd.mul(simd.load(&weights[vector]), simd.load(&phi[vector])),
                );
            }
            *sums = simd.store(sum);
            flight.weights[usize::from(flight.own_topic)] = flight.own_weight;
        }
    }

    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S) -> Draws {
        let mut up_to = simd.transpose(&self.sums);
        for lane in 1..LANES {
            up_to[lane] = simd.add(up_to[lane - 1], up_to[lane]);
        }
        let others = up_to[LANES - 1];
        let all = simd.add(others, simd.load(&self.stay.0));
        let point = simd.mul(simd.load(&self.streams.units()), all);
        // A binary search, in which `up_to[..half]` are the lanes still in question.
        let (mut lane, mut before) = (simd.splat(COUNTING_FLOAT), simd.splat(0.0));
        macro_rules! halve {
            ($($half:literal)*) => {$(
                let past = simd.at_most(up_to[$half - 1], point);
                lane = simd.select(past, simd.add(lane, simd.splat($half as f32)), lane);
                before = simd.select(past, up_to[$half - 1], before);
                for low in 0..$half {
                    up_to[low] = simd.select(past, up_to[low + $half], up_to[low]);
                }
            )*};
        }
        halve!(8 4 2 1);
        Draws {
            moving: !simd.bits(simd.at_most(others, point)) & ((1 << self.flying) - 1),
            lane: simd.store(lane),
            rest: simd.store(simd.sub(point, before)),
        }
    }

    /// Moves the first token that is left among the moving ones.
    #[inline(always)]
    fn move_token(&mut self, draws: &Draws, topics: usize) -> Move {
        let index = draws.moving.trailing_zeros() as usize % LANES;
        let flight = &mut self.flights[index];
        let lane = draws.lane.0[index].to_bits() as usize % LANES;
        let mut vector = 0;
        for sums in &flight.running[..WIDTH - 1] {
            vector += usize::from(sums.0[lane] <= draws.rest.0[index]);
        }
        // Rounding may, very rarely, point past the last topic.
        let (from, found) = (flight.own_topic, vector * LANES + lane);
        let to = if found < topics { found as u8 } else { from };
        flight.weights[usize::from(from)] = flight.own_weight - 1.0;
        flight.weights[usize::from(to)] += 1.0;
        self.assignments[flight.position - 1] = to.into();
        (self.words[flight.position - 1], from, to)
    }
}
