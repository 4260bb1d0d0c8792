//! The kernel for small K: every topic's weight, for every token.
//!
//! One token's draw is a long chain of dependent instructions, so a thread keeps several documents in flight and
//! takes each step for all of them before the next. Most tokens keep their topic: that is tested first, and
//! only the others are searched for.

use rayon::prelude::*;

use super::{LaneSums, Topic, share_out};
use crate::chain::Piece;
use crate::random::Stream;
use crate::rows::{BLOCK_WORDS, Block, Rows};
use crate::simd::{InstructionSet, LANES, Lanes, Simd, Vectorised, lanes_of};
use crate::{Chain, Plan};

const MOST_TOPICS: usize = 256;
const IN_FLIGHT: usize = 16;
/// Moves wait in a list until there are this many, so that the cache misses of counting them overlap.
const MOVES_AT_ONCE: usize = 512;

pub(crate) fn suits(topics: usize) -> bool {
    topics <= MOST_TOPICS
}

#[derive(Default)]
pub(crate) struct Memory {
    /// φ by word, each row padded with zeros to whole vectors.
    phi: Vec<Lanes>,
    /// Each thread's changes to the counts, by word; all zero between sweeps.
    changes: Vec<Vec<i32>>,
}

pub(crate) fn sweep(
    instructions: InstructionSet,
    plan: &Plan,
    chains: &mut [&mut Chain],
    memory: &mut Memory,
) -> Rows {
    let (words, topics) = plan.table.rows.shape();
    let width = match topics.div_ceil(LANES) {
        narrow @ ..=8 => narrow,
        wide => wide.next_multiple_of(2),
    };
    let mut by_topic = [Topic::default(); MOST_TOPICS];
    by_topic[..topics].copy_from_slice(&Topic::all(plan));
    fill_phi(plan, &by_topic, width, &mut memory.phi);

    let tokens: u64 = chains.iter().map(|chain| chain.documents.tokens()).sum();
    let piece_tokens =
        (tokens as usize / (16 * rayon::current_num_threads())).clamp(1 << 13, 1 << 16);
    let pieces = chains.iter_mut().flat_map(|chain| {
        Piece::cut(
            &chain.documents,
            &mut chain.assignments,
            chain.documents.split(piece_tokens, 1 << 16),
        )
    });
    let phi = &memory.phi;
    share_out(pieces.collect(), &mut memory.changes, |piece, changes| {
        changes.resize(words * topics, 0);
        let work = Work {
            plan,
            by_topic: &by_topic,
            phi,
            piece,
            changes,
        };
        macro_rules! run_at_width {
            ($($width:literal)*) => {
                match width {
                    $($width => instructions.run(AtWidth::<$width>(work)),)*
                    _ => unreachable!("no kernel for {topics} topics"),
                }
            };
        }
        run_at_width!(1 2 3 4 5 6 7 8 10 12 14 16);
    });
    drain_changes(words, topics, &mut memory.changes)
}

fn fill_phi(plan: &Plan, by_topic: &[Topic], width: usize, phi: &mut Vec<Lanes>) {
    let beta = plan.priors.beta as f32;
    let unseen = lanes_of(
        by_topic[..width * LANES]
            .iter()
            .map(|topic| f64::from(beta * topic.scale)),
    );
    phi.resize(plan.table.words() * width, Lanes::ZERO);
    phi.par_chunks_mut(BLOCK_WORDS * width)
        .zip(&plan.table.rows.blocks)
        .for_each(|(rows, block)| {
            for (index, row) in rows.chunks_exact_mut(width).enumerate() {
                row.copy_from_slice(&unseen);
                for (topic, count) in block.row(index) {
                    row[topic / LANES].0[topic % LANES] =
                        (count as f32 + beta) * by_topic[topic].scale;
                }
            }
        });
}

/// Sums the threads' changes, and zeroes them for the next sweep.
fn drain_changes(words: usize, topics: usize, changes: &mut [Vec<i32>]) -> Rows {
    let mut by_block: Vec<Vec<&mut [i32]>> = (0..words.div_ceil(BLOCK_WORDS))
        .map(|_| Vec::new())
        .collect();
    for of_thread in changes {
        by_block
            .iter_mut()
            .zip(of_thread.chunks_mut(BLOCK_WORDS * topics))
            .for_each(|(parts, part)| parts.push(part));
    }
    let drain = |mut parts: Vec<&mut [i32]>| {
        let sum = parts.pop()?;
        for part in parts {
            sum.iter_mut()
                .zip(part)
                .for_each(|(sum, change)| *sum += std::mem::take(change));
        }
        let mut block = Block::with_capacity(sum.iter().filter(|&&change| change != 0).count());
        for row in sum.chunks_exact(topics) {
            block.push_dense_row(row);
        }
        sum.fill(0);
        Some(block)
    };
    match by_block
        .into_par_iter()
        .with_max_len(1)
        .map(drain)
        .collect()
    {
        Some(blocks) => Rows {
            words,
            topics,
            blocks,
        },
        None => Rows::sum(words, topics, &[]),
    }
}

struct Work<'a> {
    plan: &'a Plan,
    by_topic: &'a [Topic; MOST_TOPICS],
    phi: &'a [Lanes],
    piece: Piece<'a>,
    changes: &'a mut [i32],
}

struct AtWidth<'a, const WIDTH: usize>(Work<'a>);

/// A value for each topic, indexed by a byte so that no bounds are checked.
#[repr(C, align(64))]
struct ByTopic<T>([T; MOST_TOPICS]);

/// A document in flight, and the draw for its next token.
#[repr(C)]
struct Flight<'a, const WIDTH: usize> {
    /// n_dk + α_k.
    weights: ByTopic<f32>,
    counts: ByTopic<i32>,
    running: [Lanes; WIDTH],
    sums: LaneSums,
    words: &'a [u32],
    assignments: &'a mut [u16],
    position: usize,
    stream: Stream,
    phi: &'a [Lanes; WIDTH],
    own_topic: u8,
    own_weight: f32,
    /// The weight of keeping the topic.
    stay: f32,
    /// Where the draw fell among the other topics' weights; below zero if the token stays.
    point: f32,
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
        let topics = plan.table.topics();
        let phi = phi.as_chunks::<WIDTH>().0;
        let mut waiting = piece
            .into_documents()
            .filter(|(_, words, _)| !words.is_empty());
        let mut flights: Vec<Flight<WIDTH>> = Vec::with_capacity(IN_FLIGHT);
        for document in waiting.by_ref().take(IN_FLIGHT) {
            let mut flight = Flight::new(&phi[0]);
            flight.board(simd, plan, by_topic, document);
            flights.push(flight);
        }
        let mut moves = [(0, 0, 0); MOVES_AT_ONCE + IN_FLIGHT];
        let mut moved = 0;
        let mut movers = [0; IN_FLIGHT];
        while !flights.is_empty() {
            let rounds = flights
                .iter()
                .map(|flight| flight.words.len() - flight.position)
                .min()
                .unwrap_or(0);
            for _ in 0..rounds {
                for flight in &mut flights {
                    flight.take_out(simd, phi, by_topic);
                }
                for flight in &mut flights {
                    flight.weigh(simd);
                }
                let mut moving = 0;
                for (index, flight) in flights.iter_mut().enumerate() {
                    movers[moving % IN_FLIGHT] = index;
                    moving += usize::from(flight.draw());
                }
                for &index in &movers[..moving] {
                    moves[moved] = flights[index].move_token(simd, by_topic, topics);
                    moved += 1;
                }
                if moved >= MOVES_AT_ONCE {
                    count_moves(&moves[..std::mem::take(&mut moved)], topics, changes);
                }
            }
            flights.retain_mut(|flight| {
                flight.position < flight.words.len()
                    || waiting
                        .next()
                        .map(|document| flight.board(simd, plan, by_topic, document))
                        .is_some()
            });
        }
        count_moves(&moves[..moved], topics, changes);
    }
}

#[inline(never)]
fn count_moves(moves: &[(u32, u8, u8)], topics: usize, changes: &mut [i32]) {
    for &(word, from, to) in moves {
        changes[word as usize * topics + usize::from(from)] -= 1;
        changes[word as usize * topics + usize::from(to)] += 1;
    }
}

impl<'a, const WIDTH: usize> Flight<'a, WIDTH> {
    fn new(phi: &'a [Lanes; WIDTH]) -> Self {
        Self {
            weights: ByTopic([0.0; MOST_TOPICS]),
            counts: ByTopic([0; MOST_TOPICS]),
            running: [Lanes::ZERO; WIDTH],
            sums: LaneSums::ZERO,
            words: &[],
            assignments: &mut [],
            position: 0,
            stream: Stream::default(),
            phi,
            own_topic: 0,
            own_weight: 0.0,
            stay: 0.0,
            point: 0.0,
        }
    }

    #[inline(always)]
    fn board<S: Simd>(
        &mut self,
        simd: S,
        plan: &Plan,
        by_topic: &[Topic; MOST_TOPICS],
        document: (u64, &'a [u32], &'a mut [u16]),
    ) {
        let number;
        (number, self.words, self.assignments) = document;
        self.position = 0;
        // The next document follows this one in memory.
        for line in (0..self.words.len().min(256) + 16).step_by(16) {
            simd.prefetch(self.words.as_ptr_range().end.wrapping_add(line));
            simd.prefetch(self.assignments.as_ptr_range().end.wrapping_add(line));
        }
        self.stream = Stream::new(plan.seed, plan.sweep, number);
        self.counts.0[..WIDTH * LANES].fill(0);
        for &topic in self.assignments.iter() {
            self.counts.0[usize::from(topic as u8)] += 1;
        }
        for (topic, constants) in by_topic[..WIDTH * LANES].iter().enumerate() {
            self.weights.0[topic] = self.counts.0[topic] as f32 + constants.alpha;
        }
    }

    /// Weighs the next token's own topic, and hides it from the sums.
    #[inline(always)]
    fn take_out<S: Simd>(
        &mut self,
        simd: S,
        phi: &'a [[Lanes; WIDTH]],
        by_topic: &[Topic; MOST_TOPICS],
    ) {
        self.own_topic = self.assignments[self.position] as u8;
        let own = usize::from(self.own_topic);
        self.phi = &phi[self.words[self.position] as usize];
        self.position += 1;
        if let Some(&next) = self.words.get(self.position) {
            for vector in 0..WIDTH {
                simd.prefetch(
                    phi.as_ptr()
                        .wrapping_add(next as usize)
                        .cast::<Lanes>()
                        .wrapping_add(vector),
                );
            }
        }
        self.own_weight = std::mem::take(&mut self.weights.0[own]);
        self.stay = (self.own_weight - 1.0)
            * by_topic[own].without_own(self.phi[own / LANES].0[own % LANES]);
    }

    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S) {
        let weights = self.weights.0.as_chunks::<LANES>().0;
        let mut sum = simd.mul(simd.load(&weights[0]), simd.load(&self.phi[0].0));
        for (vector, weights) in (1..WIDTH).zip(&weights[1..]) {
            self.running[vector - 1] = simd.store(sum);
            sum = simd.add(
                sum,
                simd.mul(simd.load(weights), simd.load(&self.phi[vector].0)),
            );
        }
        self.sums.set(simd, sum);
    }

    /// Whether the token leaves its topic.
    #[inline(always)]
    fn draw(&mut self) -> bool {
        self.weights.0[usize::from(self.own_topic)] = self.own_weight;
        self.point = self.stream.unit() * (self.sums.total() + self.stay) - self.stay;
        self.point >= 0.0
    }

    #[inline(always)]
    fn move_token<S: Simd>(
        &mut self,
        simd: S,
        by_topic: &[Topic; MOST_TOPICS],
        topics: usize,
    ) -> (u32, u8, u8) {
        let found = self.sums.find(simd, &self.running[..WIDTH - 1], self.point);
        let (from, to) = (
            self.own_topic,
            if found < topics {
                found as u8
            } else {
                self.own_topic
            },
        );
        for (topic, change) in [(usize::from(from), -1), (usize::from(to), 1)] {
            self.counts.0[topic] += change;
            self.weights.0[topic] = self.counts.0[topic] as f32 + by_topic[topic].alpha;
        }
        self.assignments[self.position - 1] = to.into();
        (self.words[self.position - 1], from, to)
    }
}
