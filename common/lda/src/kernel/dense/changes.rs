//! The changes to the word-topic counts that one thread has made in a sweep.

use rayon::prelude::*;

use crate::kernel::huge_pages::HugePages;
use crate::rows::{BLOCK_WORDS, Block, Rows};

/// A word, and its token's topic before and after.
pub(super) type Move = (u32, u8, u8);

/// A byte for each word and topic, so that more of them stay in the cache. All zero between sweeps.
#[derive(Default)]
pub(super) struct Changes {
    cells: HugePages<i8>,
    /// The cells that overflowed, each with the change that it held.
    spilled: Vec<(usize, i16)>,
}

impl Changes {
    #[inline(never)]
    pub fn count(&mut self, moves: &[Move], (words, topics): (usize, usize)) {
        let cells = self.cells.of_length(words * topics);
        for &(word, from, to) in moves {
            for (topic, change) in [(from, -1), (to, 1)] {
                let cell = word as usize * topics + usize::from(topic);
                cells[cell] = cells[cell].checked_add(change).unwrap_or_else(|| {
                    spill(
                        &mut self.spilled,
                        cell,
                        i16::from(cells[cell]) + i16::from(change),
                    )
                });
            }
        }
    }
}

#[cold]
fn spill(spilled: &mut Vec<(usize, i16)>, cell: usize, change: i16) -> i8 {
    spilled.push((cell, change));
    0
}

/// Sums the threads' changes, and zeroes them for the next sweep.
pub(super) fn drain(words: usize, topics: usize, threads: &mut [Changes]) -> Rows {
    let block_cells = BLOCK_WORDS * topics;
    let mut by_block: Vec<_> = (0..words.div_ceil(BLOCK_WORDS))
        .map(|_| (Vec::new(), Vec::new()))
        .collect();
    for Changes { cells, spilled } in threads.iter_mut() {
        for ((parts, _), part) in by_block
            .iter_mut()
            .zip(cells.of_length(words * topics).chunks_mut(block_cells))
        {
            parts.push(part);
        }
        for (cell, change) in spilled.drain(..) {
            by_block[cell / block_cells]
                .1
                .push((cell % block_cells, change));
        }
    }
    let sum_block =
        |sum: &mut Vec<i32>, (index, (parts, spilled)): (usize, (Vec<&mut [i8]>, Vec<_>))| {
            sum.clear();
            sum.resize(block_cells.min(words * topics - index * block_cells), 0);
            for part in parts {
                sum.iter_mut()
                    .zip(part)
                    .for_each(|(sum, change)| *sum += i32::from(std::mem::take(change)));
            }
            spilled
                .into_iter()
                .for_each(|(cell, change): (usize, i16)| sum[cell] += i32::from(change));
            let filled: u32 = sum.iter().map(|&change| u32::from(change != 0)).sum();
            let mut block = Block::with_capacity(filled as usize);
            sum.chunks_exact(topics)
                .for_each(|row| block.push_dense_row(row));
            block
        };
    let blocks = by_block
        .into_par_iter()
        .enumerate()
        .map_init(Vec::new, sum_block)
        .collect();
    Rows {
        words,
        topics,
        blocks,
    }
}
