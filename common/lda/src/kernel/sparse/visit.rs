//! Sampling one chunk, word by word. Each step is taken for a batch of tokens before the next, so that their
//! cache misses and their long chains of arithmetic overlap. The steps that write to documents do little else, so
//! that no load waits long for a store's address.

use std::hint::select_unpredictable;

use super::alias::{self, Column};
use super::lane_sums::LaneSums;
use super::slots::{Document, Group, Slots};
use super::{Move, SweepTables, WordOrder};
use crate::Plan;
use crate::chain::Chunk;
use crate::kernel::Topic;
use crate::rows::BLOCK_WORDS;
use crate::simd::{LANES, Lanes, Lookup, Simd, Vectorised};

const BATCH: usize = 16;
/// Enough cache lines for the slots of a typical abstract.
const PREFETCHED_LINES: usize = 8;

pub(super) struct Visit<'a> {
    pub plan: &'a Plan,
    pub tables: &'a SweepTables,
    pub chunk: Chunk<'a>,
    pub order: &'a WordOrder,
    pub slots: &'a mut Slots,
    /// Filled with a move for each visit.
    pub moves: &'a mut Vec<Move>,
}

/// The word being visited: the two parts of the weights that do not depend on the document.
struct Word<'a> {
    columns: &'a [Column],
    word_total: f32,
    smoothing: &'a [Column],
    total: f32,
}

/// One token of a batch.
#[derive(Clone, Copy)]
struct Draw {
    sums: LaneSums,
    document: Document,
    own_slot: usize,
    own_topic: u16,
    /// φ of its own topic, without the token.
    own_phi: f32,
    /// Where the draw fell: first the document's part, then the word's, then the smoothing.
    point: f32,
    topic: u16,
    slot: usize,
}

struct Sampling<'a> {
    by_topic: &'a [Topic],
    documents: &'a mut [Document],
    groups: &'a mut [Group],
    assignments: &'a mut [u16],
    phi: &'a mut Lookup,
    draws: [Draw; BATCH],
    /// For each draw in turn, `most_groups` running sums down its document's groups.
    running: &'a mut [Lanes],
    most_groups: usize,
}

impl Vectorised for Visit<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Visit {
            plan,
            tables,
            chunk,
            order,
            slots,
            moves,
        } = self;
        let assignments = chunk.assignments;
        slots.fill(
            plan,
            Chunk {
                documents: chunk.documents,
                clusters: chunk.clusters,
                range: chunk.range,
                assignments,
            },
        );
        moves.resize(order.visits.len(), [0; 2]);
        let unseen: Vec<f32> = tables.by_topic.iter().map(|topic| topic.phi(0)).collect();
        let mut phi: Box<Lookup> = vec![0.0; 1 << 16]
            .try_into()
            .expect("the length of a lookup");
        phi[..unseen.len()].copy_from_slice(&unseen);
        // Odd, so that the draws' sums fall in different sets of the cache.
        let most_groups = (2 * unseen.len()).div_ceil(LANES) | 1;
        let draw = Draw {
            sums: LaneSums::ZERO,
            document: Document::default(),
            own_slot: 0,
            own_topic: 0,
            own_phi: 0.0,
            point: 0.0,
            topic: 0,
            slot: 0,
        };
        let mut sampling = Sampling {
            by_topic: &tables.by_topic,
            documents: &mut slots.documents,
            groups: &mut slots.groups,
            assignments,
            phi: &mut phi,
            draws: [draw; BATCH],
            running: &mut vec![Lanes::ZERO; BATCH * most_groups],
            most_groups,
        };
        for runs in order.runs.chunk_by(|a, b| a.word == b.word) {
            let (index, row) = (
                runs[0].word as usize / BLOCK_WORDS,
                runs[0].word as usize % BLOCK_WORDS,
            );
            let (table, block) = (&plan.table.rows.blocks[index], &tables.blocks[index]);
            let cells = table.cells(row);
            let topics = &table.topics[cells.clone()];
            for (&topic, &phi) in topics.iter().zip(&block.phi[cells.clone()]) {
                sampling.phi[usize::from(topic)] = phi;
            }
            for line in block.columns[cells.clone()]
                .chunks(8)
                .take(runs[0].visits().len() * 4)
            {
                simd.prefetch(line.as_ptr());
            }
            let word = Word {
                columns: &block.columns[cells],
                word_total: block.totals[row],
                smoothing: &tables.smoothing,
                total: block.totals[row] + tables.smoothing_total,
            };
            for run in runs {
                for start in run.visits().step_by(BATCH) {
                    let batch = start..run.visits().end.min(start + BATCH);
                    sampling.take_out(simd, &order.visits[start..], batch.len());
                    sampling.weigh(simd, &order.visits[start..], batch.len());
                    sampling.choose(simd, &word, batch.len());
                    sampling.put_back(&order.visits[batch.clone()], &mut moves[batch]);
                }
            }
            if topics.len() * LANES > unseen.len() {
                sampling.phi[..unseen.len()].copy_from_slice(&unseen);
            } else {
                topics
                    .iter()
                    .map(|&topic| usize::from(topic))
                    .for_each(|topic| sampling.phi[topic] = unseen[topic]);
            }
        }
    }
}

impl Word<'_> {
    /// A topic from the word part or the smoothing, for a point past the document's part.
    #[inline(always)]
    fn propose(&self, draw: &mut Draw) -> u16 {
        let in_word_part = draw.point - draw.sums.total() < self.word_total;
        alias::draw(
            select_unpredictable(in_word_part, self.columns, self.smoothing),
            &mut draw.document.stream,
        )
    }
}

impl Draw {
    /// Draws a point in the total weight, and returns whether it lies in the document's part.
    #[inline(always)]
    fn draw_point(&mut self, word: &Word) -> bool {
        self.point = self.document.stream.unit() * (self.sums.total() + word.total);
        self.point < self.sums.total()
    }
}

impl Sampling<'_> {
    /// Takes the first `batch` of the coming visits' tokens out of their documents.
    #[inline(always)]
    fn take_out<S: Simd>(&mut self, simd: S, coming: &[u16], batch: usize) {
        for (at, (draw, &visit)) in self.draws.iter_mut().zip(&coming[..batch]).enumerate() {
            if let Some(&later) = coming.get(at + 2 * BATCH) {
                simd.prefetch(self.documents.as_ptr().wrapping_add(later.into()));
            }
            draw.document = self.documents[usize::from(visit)];
            draw.own_slot = self.assignments[draw.document.position as usize].into();
        }
        for draw in &mut self.draws[..batch] {
            let group = &self.groups[draw.document.first_group as usize + draw.own_slot / LANES];
            draw.own_topic = group.topics[draw.own_slot % LANES];
            let own = usize::from(draw.own_topic);
            draw.own_phi = self.by_topic[own].without_own(self.phi[own]).max(0.0);
        }
        for draw in &self.draws[..batch] {
            self.groups[draw.document.first_group as usize + draw.own_slot / LANES].counts
                [draw.own_slot % LANES] -= 1.0;
        }
    }

    /// Sums each document's part. That is mostly arithmetic, so a later batch's documents are fetched meanwhile.
    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, coming: &[u16], batch: usize) {
        for (at, draw) in self.draws[..batch].iter_mut().enumerate() {
            let next = coming.get(at + BATCH).unwrap_or(&coming[at]);
            let next = &self.documents[usize::from(*next)];
            let own_slot = self.assignments.as_ptr();
            simd.prefetch(own_slot.wrapping_add(next.position as usize));
            let ahead = self.groups.as_ptr().wrapping_add(next.first_group as usize);
            for line in 0..PREFETCHED_LINES {
                simd.prefetch(ahead.cast::<Lanes>().wrapping_add(line));
            }
            let used = usize::from(draw.document.used_slots).div_ceil(LANES);
            let groups = &self.groups[draw.document.first_group as usize..][..used];
            let with_own =
                std::mem::replace(&mut self.phi[usize::from(draw.own_topic)], draw.own_phi);
            let mut sum = simd.splat(0.0);
            for (group, running) in groups
                .iter()
                .zip(&mut self.running[at * self.most_groups..])
            {
                sum = simd.add(
                    sum,
                    simd.mul(
                        simd.load(&group.counts),
                        simd.gather(self.phi, &group.topics),
                    ),
                );
                *running = simd.store(sum);
            }
            self.phi[usize::from(draw.own_topic)] = with_own;
            draw.sums.set(simd, sum);
        }
    }

    /// Draws each token's topic, and finds its slot.
    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S, word: &Word, batch: usize) {
        // The draws are sorted into two masks without a branch, which would be mispredicted.
        let mut inside = 0;
        for (at, draw) in self.draws[..batch].iter_mut().enumerate() {
            inside |= u32::from(draw.draw_point(word)) << at;
        }
        let outside = !inside & ((1 << batch) - 1);
        for at in set_bits(outside) {
            let draw = &mut self.draws[at];
            draw.topic = word.propose(draw);
        }
        'rejection: for at in set_bits(outside) {
            let draw = &mut self.draws[at];
            let with_own = self.phi[usize::from(draw.own_topic)];
            // The tries are bounded only for a table that lacks the token, which no correct trainer sends.
            for _ in 0..u16::MAX {
                if draw.topic != draw.own_topic
                    || draw.document.stream.unit() * with_own < draw.own_phi
                {
                    break;
                }
                if draw.draw_point(word) {
                    inside |= 1 << at;
                    continue 'rejection;
                }
                draw.topic = word.propose(draw);
            }
            let groups = &self.groups[draw.document.first_group as usize..];
            draw.slot = draw.document.slot_for(groups, draw.own_slot, draw.topic);
        }
        for at in set_bits(inside) {
            let draw = &mut self.draws[at];
            let used = usize::from(draw.document.used_slots);
            let running = &self.running[at * self.most_groups..][..(used - 1) / LANES];
            let found = draw.sums.find(simd, running, draw.point);
            draw.slot = if found < used { found } else { draw.own_slot };
            let group = &self.groups[draw.document.first_group as usize + draw.slot / LANES];
            draw.topic = group.topics[draw.slot % LANES];
        }
    }

    /// Puts each token into its document.
    #[inline(always)]
    fn put_back(&mut self, visits: &[u16], moves: &mut [Move]) {
        for ((draw, &visit), moved) in self.draws.iter().zip(visits).zip(moves) {
            let document = draw.document;
            let group = &mut self.groups[document.first_group as usize + draw.slot / LANES];
            group.counts[draw.slot % LANES] += 1.0;
            group.topics[draw.slot % LANES] = draw.topic;
            self.assignments[document.position as usize] = draw.topic;
            self.documents[usize::from(visit)] = Document {
                position: document.position + 1,
                ..document
            };
            *moved = [draw.own_topic, draw.topic];
        }
    }
}

/// The draws of a batch that a mask names.
#[inline(always)]
fn set_bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (mask != 0).then_some(mask.trailing_zeros() as usize % BATCH);
        mask &= mask.wrapping_sub(1);
        at
    })
}
