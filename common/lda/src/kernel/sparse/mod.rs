//! The kernel for large K, whose cost grows with the topics that a document uses and not with K.
//!
//! A topic's weight is split in three:
//!
//! | part      | weight                | topics         | drawn by                          |
//! |-----------|-----------------------|----------------|-----------------------------------|
//! | document  | n_dk φ_kw             | the document's | summing, for each token           |
//! | word      | α_k n_kw / (n_k + Vβ) | the word's     | an alias table, made once a sweep |
//! | smoothing | α_k β / (n_k + Vβ)    | all            | an alias table, made once a sweep |
//!
//! The last two parts still count the token itself. Rejection sampling corrects for that: a draw
//! from them that gives the token's current topic is sometimes made again. Tokens are visited word
//! by word, so that φ_w is unpacked once for many tokens.

mod alias;
mod lane_sums;
mod slots;
mod visit;
mod word_order;

use rayon::prelude::*;

use self::alias::Column;
use self::slots::Slots;
use self::visit::Visit;
pub(crate) use self::word_order::WordOrder;
use super::{Topic, run_in_parallel};
use crate::chain::Chunk;
use crate::rows::{BLOCK_WORDS, Block, RowSum, Rows};
use crate::simd::InstructionSet;
use crate::{Chain, Plan};

/// The number of chunks for each thread that are sampled before their moves are counted.
const CHUNKS_AT_ONCE: usize = 8;

/// A token's topic before and after its visit.
type Move = [u16; 2];

#[derive(Default)]
pub(crate) struct Memory {
    tables: SweepTables,
    slots: Vec<Slots>,
    moves: Vec<Vec<Move>>,
}

pub(crate) fn sweep(
    instructions: InstructionSet,
    plan: &Plan,
    chains: &mut [&mut Chain],
    memory: &mut Memory,
) -> Rows {
    let (words, topics) = plan.table.rows.shape();
    memory.tables.fill(plan);
    memory
        .moves
        .resize_with(CHUNKS_AT_ONCE * rayon::current_num_threads(), Vec::new);
    let mut chunks = chains.iter_mut().flat_map(|chain| {
        let ranges = chain.word_orders.iter().map(|order| order.range.clone());
        Chunk::cut(
            &chain.documents,
            &chain.clusters,
            &mut chain.assignments,
            ranges,
        )
        .zip(&chain.word_orders)
    });
    let mut changes = Rows::sum(words, topics, &[]);
    loop {
        let group: Vec<_> = memory.moves.iter_mut().zip(chunks.by_ref()).collect();
        let orders: Vec<&WordOrder> = group.iter().map(|(_, (_, order))| *order).collect();
        if orders.is_empty() {
            return changes;
        }
        run_in_parallel(
            group,
            &mut memory.slots,
            |(moves, (chunk, order)), slots| {
                instructions.run(Visit {
                    plan,
                    tables: &memory.tables,
                    chunk,
                    order,
                    slots,
                    moves,
                });
            },
        );
        changes = add_moves(&changes, &orders, &memory.moves);
    }
}

fn add_moves(changes: &Rows, orders: &[&WordOrder], moves: &[Vec<Move>]) -> Rows {
    Rows::build(changes.words, changes.topics, |index, rows| {
        let first_word = (index * BLOCK_WORDS) as u32;
        let from_first = orders
            .iter()
            .map(|order| &order.runs[order.runs.partition_point(|run| run.word < first_word)..]);
        let mut pending: Vec<_> = from_first.zip(moves).collect();
        let mut block = Block::with_capacity(changes.blocks[index].topics.len());
        let mut sum = RowSum::new(changes.topics);
        for (row, word) in (0..rows).zip(first_word..) {
            changes.blocks[index]
                .row(row)
                .for_each(|(topic, count)| sum.add(topic, count));
            for (runs, moves) in &mut pending {
                while let Some((run, later)) =
                    runs.split_first().filter(|(run, _)| run.word == word)
                {
                    for &[from, to] in &moves[run.visits()] {
                        sum.add(from.into(), -1);
                        sum.add(to.into(), 1);
                    }
                    *runs = later;
                }
            }
            sum.drain_into(&mut block);
        }
        block
    })
}

/// φ and the alias tables, which are computed once for a sweep.
#[derive(Default)]
struct SweepTables {
    by_topic: Vec<Topic>,
    blocks: Vec<SweepBlock>,
    smoothing: Vec<Column>,
    smoothing_total: f32,
}

/// For one block of the count table: each cell's φ and alias column, and each row's total weight.
#[derive(Default)]
struct SweepBlock {
    phi: Vec<f32>,
    columns: Vec<Column>,
    totals: Vec<f32>,
}

impl SweepTables {
    fn fill(&mut self, plan: &Plan) {
        self.by_topic = Topic::all(plan);
        let weights: Vec<f32> = self
            .by_topic
            .iter()
            .map(|topic| topic.alpha * topic.scale)
            .collect();
        self.smoothing.clear();
        let smoothing = self
            .by_topic
            .iter()
            .map(|topic| topic.alpha * topic.phi(0))
            .enumerate();
        self.smoothing_total = alias::append(&mut self.smoothing, smoothing, &mut Vec::new());
        self.blocks
            .resize_with(plan.table.rows.blocks.len(), SweepBlock::default);
        self.blocks
            .par_iter_mut()
            .zip(&plan.table.rows.blocks)
            .with_max_len(1)
            .for_each(|(tables, block)| {
                let phi = |(&topic, &count)| self.by_topic[usize::from(topic)].phi(count);
                tables.phi.clear();
                tables
                    .phi
                    .extend(block.topics.iter().zip(&block.counts).map(phi));
                tables.columns.clear();
                tables.columns.reserve_exact(block.topics.len());
                tables.totals.clear();
                let mut order = Vec::new();
                for row in 0..block.len() {
                    let word_part = block
                        .row(row)
                        .map(|(topic, count)| (topic, count as f32 * weights[topic]));
                    tables
                        .totals
                        .push(alias::append(&mut tables.columns, word_part, &mut order));
                }
            });
    }
}
