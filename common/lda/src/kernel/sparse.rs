//! The kernel for large K, whose cost grows with the topics that a document uses and not with K.
//!
//! A topic's weight is split in three:
//!
//! | part      | weight                    | topics              | summed           |
//! |-----------|---------------------------|---------------------|------------------|
//! | document  | n_dk φ_kw                 | the document's      | for each token   |
//! | word      | α_k n_kw / (n_k + Vβ)     | the word's          | once a sweep     |
//! | smoothing | α_k β / (n_k + Vβ)        | all                 | once a sweep     |
//!
//! The last two still count the token itself, so a draw from them that falls on its own topic is kept only in
//! proportion, and otherwise drawn again. Tokens are visited word by word, so that φ_w is unpacked once for many.

use rayon::prelude::*;

use super::word_order::WordOrder;
use super::{LaneSums, Topic, share_out};
use crate::chain::Piece;
use crate::random::Stream;
use crate::rows::{BLOCK_WORDS, Block, RowSum, Rows};
use crate::simd::{InstructionSet, LANES, Lanes, Lookup, Simd, Vectorised};
use crate::{Chain, Plan};

/// Tokens whose draws are interleaved.
const BATCH: usize = 16;
/// Pieces whose changes are held before they are summed, for each thread.
const PIECES_AT_ONCE: usize = 16;

#[derive(Default)]
pub(crate) struct Memory {
    threads: Vec<Scratch>,
}

pub(crate) fn sweep(
    instructions: InstructionSet,
    plan: &Plan,
    chains: &mut [&mut Chain],
    memory: &mut Memory,
) -> Rows {
    let (words, topics) = plan.table.rows.shape();
    let frozen = Frozen::new(plan);
    let mut pieces = chains.iter_mut().flat_map(|chain| {
        let ranges = chain.word_orders.iter().map(|order| order.range.clone());
        Piece::cut(&chain.documents, &mut chain.assignments, ranges).zip(&chain.word_orders)
    });
    let mut total = Rows::sum(words, topics, &[]);
    loop {
        let group: Vec<_> = pieces
            .by_ref()
            .take(PIECES_AT_ONCE * rayon::current_num_threads())
            .collect();
        if group.is_empty() {
            return total;
        }
        share_out(group, &mut memory.threads, |(piece, order), scratch| {
            let changes = instructions.run(Work {
                plan,
                frozen: &frozen,
                piece,
                order,
                scratch,
            });
            scratch.finished.push(changes);
        });
        let parts: Vec<Rows> = memory
            .threads
            .iter_mut()
            .flat_map(|scratch| scratch.finished.drain(..))
            .collect();
        total = Rows::sum(
            words,
            topics,
            &parts.iter().chain([&total]).collect::<Vec<_>>(),
        );
    }
}

/// The sums that hold for a whole sweep.
struct Frozen {
    by_topic: Vec<Topic>,
    /// Running sums of the word part, beside the table's cells.
    word_sums: Vec<Vec<f32>>,
    smoothing_sums: Vec<f32>,
}

impl Frozen {
    fn new(plan: &Plan) -> Self {
        let by_topic = Topic::all(plan);
        let weights: Vec<f32> = by_topic
            .iter()
            .map(|topic| topic.alpha * topic.scale)
            .collect();
        let running = |sum: &mut f32, weight: f32| {
            *sum += weight;
            Some(*sum)
        };
        let sums_of = |block: &Block| {
            let mut sums = Vec::with_capacity(block.topics.len());
            for row in 0..block.len() {
                sums.extend(
                    block
                        .row(row)
                        .map(|(topic, count)| count as f32 * weights[topic])
                        .scan(0.0, running),
                );
            }
            sums
        };
        Self {
            word_sums: plan.table.rows.blocks.par_iter().map(sums_of).collect(),
            smoothing_sums: weights
                .iter()
                .map(|weight| weight * plan.priors.beta as f32)
                .scan(0.0, running)
                .collect(),
            by_topic,
        }
    }
}

/// Sixteen of a document's topics and their counts. A topic may have several slots, and a slot may be empty.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Slots {
    counts: [f32; LANES],
    topics: [u16; LANES],
}

#[derive(Clone, Copy)]
struct Document {
    stream: Stream,
    /// Its next token, among the piece's.
    position: u32,
    first_slots: u32,
    used_slots: u32,
}

#[derive(Default)]
struct Scratch {
    documents: Vec<Document>,
    slots: Vec<Slots>,
    finished: Vec<Rows>,
}

impl Scratch {
    /// Counts the documents' topics into slots. Until a token is visited, its assignment names its slot.
    fn fill(&mut self, plan: &Plan, piece: Piece) {
        const NONE: u16 = u16::MAX;
        let topics = plan.table.topics();
        self.documents.clear();
        self.slots.clear();
        let mut slot_of = vec![NONE; topics];
        let mut position = 0;
        for (number, _, assignments) in piece.into_documents() {
            let first = self.slots.len();
            self.slots.resize(
                first + (2 * assignments.len().min(topics)).div_ceil(LANES),
                Slots::default(),
            );
            let slots = &mut self.slots[first..];
            let mut used = 0;
            for assignment in assignments.iter_mut() {
                let known = &mut slot_of[usize::from(*assignment)];
                let slot = used.min(*known);
                used += u16::from(*known == NONE);
                *known = slot;
                let (group, lane) = (
                    &mut slots[usize::from(slot) / LANES],
                    usize::from(slot) % LANES,
                );
                group.topics[lane] = std::mem::replace(assignment, slot);
                group.counts[lane] += 1.0;
            }
            for group in &slots[..usize::from(used).div_ceil(LANES)] {
                group
                    .topics
                    .iter()
                    .for_each(|&topic| slot_of[usize::from(topic)] = NONE);
            }
            let stream = Stream::new(plan.seed, plan.sweep, number);
            self.documents.push(Document {
                stream,
                position,
                first_slots: first as u32,
                used_slots: used.into(),
            });
            position += assignments.len() as u32;
        }
    }
}

struct Work<'a> {
    plan: &'a Plan,
    frozen: &'a Frozen,
    piece: Piece<'a>,
    order: &'a WordOrder,
    scratch: &'a mut Scratch,
}

#[derive(Clone, Copy, Default)]
struct Draw {
    slot: usize,
    topic: usize,
    own_phi: f32,
    point: f32,
}

impl Vectorised for Work<'_> {
    type Output = Rows;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Rows {
        let Work {
            plan,
            frozen,
            piece,
            order,
            scratch,
        } = self;
        let (words, topics) = plan.table.rows.shape();
        let assignments = piece.assignments;
        scratch.fill(
            plan,
            Piece {
                documents: piece.documents,
                range: piece.range,
                assignments,
            },
        );
        let (documents, slots) = (&mut scratch.documents[..], &mut scratch.slots[..]);
        let by_topic = &frozen.by_topic[..];
        let beta = plan.priors.beta as f32;
        let mut phi: Box<Lookup> = vec![0.0; 1 << 16]
            .try_into()
            .expect("the length of a lookup");
        phi.iter_mut()
            .zip(by_topic)
            .for_each(|(phi, topic)| *phi = beta * topic.scale);
        let most_groups = (2 * topics).div_ceil(LANES);
        let mut less_one = vec![0.0; 2 * most_groups * LANES];
        less_one[most_groups * LANES] = -1.0;
        let stride = most_groups | 1;
        let mut running = vec![Lanes::ZERO; BATCH * stride];
        let mut sums = [LaneSums::ZERO; BATCH];
        let mut draws = [Draw::default(); BATCH];
        let smoothing = frozen.smoothing_sums[topics - 1];

        let mut blocks = Vec::new();
        let mut row_sum = RowSum::new(topics);
        let mut runs = order.runs.iter().peekable();
        let mut visited = 0;
        for (index, (table, word_sums)) in plan
            .table
            .rows
            .blocks
            .iter()
            .zip(&frozen.word_sums)
            .enumerate()
        {
            let mut block = Block::with_capacity(0);
            for row in 0..table.len() {
                let word = (index * BLOCK_WORDS + row) as u32;
                if runs.peek().is_none_or(|run| run.0 != word) {
                    block.end_row();
                    continue;
                }
                table.row(row).for_each(|(topic, count)| {
                    phi[topic] = (count as f32 + beta) * by_topic[topic].scale
                });
                let (word_topics, word_sums) = (
                    &table.topics[table.cells(row)],
                    &word_sums[table.cells(row)],
                );
                let word_total = word_sums.last().copied().unwrap_or(0.0);
                let shared = word_total + smoothing;
                while let Some(&(_, length)) = runs.next_if(|run| run.0 == word) {
                    for batch in order.visits[visited..][..length as usize].chunks(BATCH) {
                        for (at, &visit) in batch.iter().enumerate() {
                            if let Some(&ahead) = order.visits.get(visited + at + 2 * BATCH) {
                                simd.prefetch(documents.as_ptr().wrapping_add(ahead.into()));
                                let soon =
                                    &documents[usize::from(order.visits[visited + at + BATCH])];
                                simd.prefetch(
                                    assignments.as_ptr().wrapping_add(soon.position as usize),
                                );
                                for line in 0..6 {
                                    simd.prefetch(
                                        slots
                                            .as_ptr()
                                            .wrapping_add(soon.first_slots as usize)
                                            .cast::<Lanes>()
                                            .wrapping_add(line),
                                    );
                                }
                            }
                            let document = &documents[usize::from(visit)];
                            let groups = &slots[document.first_slots as usize..]
                                [..(document.used_slots as usize).div_ceil(LANES)];
                            let slot = usize::from(assignments[document.position as usize]);
                            let topic = usize::from(groups[slot / LANES].topics[slot % LANES]);
                            let with_own = phi[topic];
                            let own_phi = by_topic[topic].without_own(with_own).max(0.0);
                            phi[topic] = own_phi;
                            let mut sum = simd.splat(0.0);
                            let less_one = less_one[most_groups * LANES - slot..]
                                .as_chunks::<LANES>()
                                .0;
                            for ((group, less_one), running) in
                                groups.iter().zip(less_one).zip(&mut running[at * stride..])
                            {
                                let counts =
                                    simd.add(simd.load(&group.counts), simd.load(less_one));
                                sum = simd
                                    .add(sum, simd.mul(counts, simd.gather(&phi, &group.topics)));
                                *running = simd.store(sum);
                            }
                            phi[topic] = with_own;
                            sums[at].set(simd, sum);
                            draws[at] = Draw {
                                slot,
                                topic,
                                own_phi,
                                point: 0.0,
                            };
                        }
                        let (mut inside, mut outside) = ([0; BATCH], [0; BATCH]);
                        let (mut insiders, mut outsiders) = (0, 0);
                        for (at, &visit) in batch.iter().enumerate() {
                            let total = sums[at].total();
                            draws[at].point =
                                documents[usize::from(visit)].stream.unit() * (total + shared);
                            let within = draws[at].point < total;
                            inside[insiders % BATCH] = at;
                            outside[outsiders % BATCH] = at;
                            insiders += usize::from(within);
                            outsiders += usize::from(!within);
                        }
                        for &at in &outside[..outsiders] {
                            let (draw, document) =
                                (&mut draws[at], &mut documents[usize::from(batch[at])]);
                            let total = sums[at].total();
                            let mut to = None;
                            while draw.point >= total {
                                let point = draw.point - total;
                                let topic = if point < word_total {
                                    usize::from(
                                        word_topics[word_sums.partition_point(|&sum| sum <= point)],
                                    )
                                } else {
                                    frozen
                                        .smoothing_sums
                                        .partition_point(|&sum| sum <= point - word_total)
                                        .min(topics - 1)
                                };
                                if topic != draw.topic
                                    || document.stream.unit() * phi[topic] < draw.own_phi
                                {
                                    to = Some(topic);
                                    break;
                                }
                                draw.point = document.stream.unit() * (total + shared);
                            }
                            let Some(to) = to else {
                                inside[insiders] = at;
                                insiders += 1;
                                continue;
                            };
                            let groups = &mut slots[document.first_slots as usize..];
                            let own = &mut groups[draw.slot / LANES].counts[draw.slot % LANES];
                            *own -= 1.0;
                            let used = document.used_slots as usize;
                            let mut slot =
                                std::hint::select_unpredictable(*own == 0.0, draw.slot, used);
                            if used >= topics {
                                slot = (0..used)
                                    .find(|slot| {
                                        usize::from(groups[slot / LANES].topics[slot % LANES]) == to
                                    })
                                    .unwrap_or(slot);
                            }
                            document.used_slots += u32::from(slot == used);
                            groups[slot / LANES].topics[slot % LANES] = to as u16;
                            groups[slot / LANES].counts[slot % LANES] += 1.0;
                            assignments[document.position as usize] = to as u16;
                            document.position += 1;
                            row_sum.add(draw.topic, -1);
                            row_sum.add(to, 1);
                        }
                        for &at in &inside[..insiders] {
                            let (draw, document) =
                                (&draws[at], &mut documents[usize::from(batch[at])]);
                            let used = document.used_slots as usize;
                            let groups = &mut slots[document.first_slots as usize..];
                            let found = sums[at].find(
                                simd,
                                &running[at * stride..][..(used - 1) / LANES],
                                draw.point,
                            );
                            let slot = if found < used { found } else { draw.slot };
                            groups[draw.slot / LANES].counts[draw.slot % LANES] -= 1.0;
                            groups[slot / LANES].counts[slot % LANES] += 1.0;
                            let to = groups[slot / LANES].topics[slot % LANES];
                            assignments[document.position as usize] = to;
                            document.position += 1;
                            row_sum.add(draw.topic, -1);
                            row_sum.add(to.into(), 1);
                        }
                        visited += batch.len();
                    }
                }
                word_topics.iter().for_each(|&topic| {
                    phi[usize::from(topic)] = beta * by_topic[usize::from(topic)].scale
                });
                row_sum.drain_into(&mut block);
            }
            blocks.push(block);
        }
        Rows {
            words,
            topics,
            blocks,
        }
    }
}
