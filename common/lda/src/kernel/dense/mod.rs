//! The kernel for small K: every topic's weight, for every token.

mod changes;
mod lanes;

use rayon::prelude::*;

use self::changes::Changes;
use self::lanes::{AtWidth, Work};
use super::huge_pages::HugePages;
use super::{Topic, run_in_parallel};
use crate::chain::Chunk;
use crate::rows::{BLOCK_WORDS, Rows};
use crate::simd::{InstructionSet, LANES};
use crate::{Chain, Plan, sample};

const MOST_TOPICS: usize = 256;

pub(crate) fn suits(topics: usize) -> bool {
    topics <= MOST_TOPICS
}

/// The number of vectors in a row of φ. Wide rows are rounded up, since each width is compiled
/// separately.
pub(crate) fn width(topics: usize) -> usize {
    match topics.div_ceil(LANES) {
        narrow @ ..=8 => narrow,
        wide => wide.next_multiple_of(2),
    }
}

#[derive(Default)]
pub(crate) struct Memory {
    /// φ by word, each row padded with zeros to whole vectors.
    phi: HugePages<f32>,
    /// One for each thread.
    changes: Vec<Changes>,
}

pub(crate) fn sweep(
    instructions: InstructionSet,
    plan: &Plan,
    chains: &mut [&mut Chain],
    memory: &mut Memory,
) -> Rows {
    let (words, topics) = plan.table.rows.shape();
    let width = width(topics);
    let mut by_topic = [Topic::default(); MOST_TOPICS];
    by_topic[..topics].copy_from_slice(&Topic::all(plan));
    let phi = memory.phi.of_length(words * width * LANES);
    fill_phi(plan, &by_topic[..width * LANES], phi);

    let tokens: u64 = chains.iter().map(|chain| chain.documents.tokens()).sum();
    // A chunk must have enough of the sample to keep the lanes full.
    let spread = usize::from(sample::ALL / plan.sample.now);
    let chunk_tokens =
        (tokens as usize / (16 * rayon::current_num_threads())).clamp(spread << 13, spread << 16);
    let chunks = chains.iter_mut().flat_map(|chain| {
        let ranges = chain.documents.split(chunk_tokens, 1 << 16);
        Chunk::cut(
            &chain.documents,
            &chain.clusters,
            &mut chain.assignments,
            ranges,
        )
    });
    run_in_parallel(chunks.collect(), &mut memory.changes, |chunk, changes| {
        let work = Work {
            plan,
            by_topic: &by_topic,
            phi,
            chunk,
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
    changes::drain(words, topics, &mut memory.changes)
}

fn fill_phi(plan: &Plan, by_topic: &[Topic], phi: &mut [f32]) {
    let unseen: Vec<f32> = by_topic.iter().map(|topic| topic.phi(0)).collect();
    let blocks = phi
        .par_chunks_mut(BLOCK_WORDS * unseen.len())
        .zip(&plan.table.rows.blocks);
    blocks.for_each(|(rows, block)| {
        for (index, row) in rows.chunks_exact_mut(unseen.len()).enumerate() {
            row.copy_from_slice(&unseen);
            block
                .row(index)
                .for_each(|(topic, count)| row[topic] = by_topic[topic].phi(count));
        }
    });
}
