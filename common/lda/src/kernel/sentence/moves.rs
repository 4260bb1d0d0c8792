//! The changes to the counts that one thread has made. Few segments move, so a list is smaller than
//! a table.

use crate::rows::{BLOCK_WORDS, Block, RowSum, Rows};

/// For each block of words: a token's row, and its topic before and after. Empty between sweeps.
#[derive(Default)]
pub(super) struct Moves(Vec<Vec<(u8, [u16; 2])>>);

const _: () = assert!(BLOCK_WORDS <= 1 << u8::BITS);

impl Moves {
    pub fn make_room(&mut self, words: usize) {
        self.0.resize(words.div_ceil(BLOCK_WORDS), Vec::new());
    }

    #[inline(always)]
    pub fn push(&mut self, words: &[u32], from: u16, to: u16) {
        for word in words.iter().map(|&word| word as usize) {
            self.0[word / BLOCK_WORDS].push(((word % BLOCK_WORDS) as u8, [from, to]));
        }
    }
}

/// Sums the threads' moves, by a counting sort within each block, and forgets them.
pub(super) fn drain(words: usize, topics: usize, threads: &mut [Moves]) -> Rows {
    let changes = Rows::build(words, topics, |index, rows| {
        let moves = || threads.iter().filter_map(|all| all.0.get(index)).flatten();
        let mut bounds = [0; BLOCK_WORDS + 2];
        moves().for_each(|&(row, _)| bounds[usize::from(row) + 2] += 1);
        (1..bounds.len()).for_each(|row| bounds[row] += bounds[row - 1]);
        let mut by_row = vec![[0; 2]; bounds[BLOCK_WORDS + 1]];
        moves().for_each(|&(row, topics)| {
            let next = &mut bounds[usize::from(row) + 1];
            by_row[*next] = topics;
            *next += 1;
        });
        let cells = (2 * by_row.len()).min(rows * topics);
        let (mut block, mut sum) = (Block::with_capacity(cells), RowSum::new(topics));
        for row in bounds[..=rows].windows(2) {
            for &[from, to] in &by_row[row[0]..row[1]] {
                sum.add(from.into(), -1);
                sum.add(to.into(), 1);
            }
            sum.drain_into(&mut block);
        }
        block
    });
    (threads.iter_mut().flat_map(|all| &mut all.0)).for_each(Vec::clear);
    changes
}
