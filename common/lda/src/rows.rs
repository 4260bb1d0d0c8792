//! A sparse matrix of counts with a row for each word: the storage of tables and deltas.

use rayon::prelude::*;

use crate::error::{Error, ensure};
use crate::wire::{Reader, Writer};

/// Rows are kept in blocks of this many, so that threads can build them side by side.
pub(crate) const BLOCK_WORDS: usize = 256;
/// A row is scanned whole if it has at least one cell for this many topics, which is then faster
/// than tracking its cells.
const DENSE_FROM: usize = 6;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Rows {
    pub words: usize,
    pub topics: usize,
    pub blocks: Vec<Block>,
}

/// Up to [`BLOCK_WORDS`] rows. Within a row topics rise, and no count is zero.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Block {
    bounds: Vec<u32>,
    pub topics: Vec<u16>,
    pub counts: Vec<i32>,
}

impl Block {
    pub fn with_capacity(cells: usize) -> Self {
        let mut bounds = Vec::with_capacity(BLOCK_WORDS + 1);
        bounds.push(0);
        Self {
            bounds,
            topics: Vec::with_capacity(cells),
            counts: Vec::with_capacity(cells),
        }
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub fn cells(&self, row: usize) -> std::ops::Range<usize> {
        self.bounds[row] as usize..self.bounds[row + 1] as usize
    }

    #[inline]
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (usize, i32)> {
        let cells = self.cells(row);
        self.topics[cells.clone()]
            .iter()
            .map(|&topic| usize::from(topic))
            .zip(self.counts[cells].iter().copied())
    }

    #[inline]
    pub fn push(&mut self, topic: usize, count: i32) {
        if count != 0 {
            self.topics.push(topic as u16);
            self.counts.push(count);
        }
    }

    /// Adds a whole row from a count for every topic.
    pub fn push_dense_row(&mut self, counts: &[i32]) {
        let start = self.topics.len();
        for (group, counts) in counts.chunks(32).enumerate() {
            // A mask first, since a branch on each count would often be mispredicted.
            let mut filled = counts
                .iter()
                .enumerate()
                .fold(0u32, |mask, (at, &n)| mask | u32::from(n != 0) << at);
            self.topics.extend((0..filled.count_ones()).map(|_| {
                let at = filled.trailing_zeros();
                filled &= filled - 1;
                (group as u32 * 32 + at) as u16
            }));
        }
        let added = self.topics[start..].iter();
        self.counts
            .extend(added.map(|&topic| counts[usize::from(topic)]));
        self.end_row();
    }

    pub fn end_row(&mut self) {
        self.bounds.push(self.topics.len() as u32);
    }

    fn write(&self) -> Vec<u8> {
        let mut writer = Writer::with_capacity(self.len() + 3 * self.topics.len());
        for row in 0..self.len() {
            writer.number(self.cells(row).len() as u64);
            let mut next = 0;
            for (topic, count) in self.row(row) {
                writer.cell(topic - next, count);
                next = topic + 1;
            }
        }
        writer.finish()
    }

    fn read(bytes: &[u8], rows: usize, topics: usize) -> Result<Self, Error> {
        let mut reader = Reader::new(bytes);
        // A cell takes two bytes at least.
        let most_cells = bytes.len() / 2;
        let mut block = Self::with_capacity(0);
        (block.topics, block.counts) = (vec![0; most_cells], vec![0; most_cells]);
        let mut cells = 0;
        for _ in 0..rows {
            let mut next = 0;
            for _ in 0..reader.up_to(topics)? {
                let (gap, count) = reader.cell()?;
                let topic = next + usize::from(gap);
                ensure(
                    topic < topics,
                    "a count names a topic that the fit does not have",
                )?;
                (block.topics[cells], block.counts[cells]) = (topic as u16, count);
                cells += usize::from(count != 0);
                next = topic + 1;
            }
            block.bounds.push(cells as u32);
        }
        block.topics.truncate(cells);
        block.counts.truncate(cells);
        reader.finish()?;
        Ok(block)
    }
}

impl Rows {
    /// Builds the blocks in parallel, each from its index and its number of rows.
    pub fn build(
        words: usize,
        topics: usize,
        block: impl Fn(usize, usize) -> Block + Sync,
    ) -> Self {
        let indices = (0..words.div_ceil(BLOCK_WORDS))
            .into_par_iter()
            .with_max_len(1);
        Self {
            words,
            topics,
            blocks: indices
                .map(|index| block(index, rows_in_block(words, index)))
                .collect(),
        }
    }

    /// The sum of matrices of this shape. A count that overflows wraps, so callers check untrusted parts.
    pub fn sum(words: usize, topics: usize, parts: &[&Rows]) -> Self {
        Self::build(words, topics, |index, rows| {
            let largest = parts
                .iter()
                .map(|part| part.blocks[index].topics.len())
                .max();
            let mut block = Block::with_capacity(largest.unwrap_or(0) * 9 / 8);
            let blocks: Vec<&Block> = parts.iter().map(|part| &part.blocks[index]).collect();
            let (mut sum, mut dense) = (RowSum::new(topics), vec![0i32; topics]);
            for row in 0..rows {
                let cells: usize = blocks.iter().map(|part| part.cells(row).len()).sum();
                let counts = blocks.iter().flat_map(|part| part.row(row));
                if cells * DENSE_FROM >= topics {
                    counts.for_each(|(topic, n)| dense[topic] = dense[topic].wrapping_add(n));
                    block.push_dense_row(&dense);
                    dense.fill(0);
                } else {
                    counts.for_each(|(topic, count)| sum.add(topic, count));
                    sum.drain_into(&mut block);
                }
            }
            block
        })
    }

    pub fn negated(&self) -> Self {
        let mut negated = self.clone();
        let counts = negated
            .blocks
            .iter_mut()
            .flat_map(|block| &mut block.counts);
        counts.for_each(|count| *count = count.wrapping_neg());
        negated
    }

    #[inline]
    pub fn row(&self, word: usize) -> impl ExactSizeIterator<Item = (usize, i32)> {
        self.blocks[word / BLOCK_WORDS].row(word % BLOCK_WORDS)
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.words, self.topics)
    }

    pub fn write(&self, writer: &mut Writer) {
        writer.number(self.words as u64);
        writer.number(self.topics as u64);
        for bytes in self.blocks.par_iter().map(Block::write).collect::<Vec<_>>() {
            writer.bytes(&bytes);
        }
    }

    pub fn read(reader: &mut Reader) -> Result<Self, Error> {
        let words = reader.length()?;
        let topics = reader.up_to(crate::MAX_TOPICS)?;
        let encoded = (0..words.div_ceil(BLOCK_WORDS))
            .map(|_| reader.bytes())
            .collect::<Result<Vec<_>, _>>()?;
        let read = |(index, bytes)| Block::read(bytes, rows_in_block(words, index), topics);
        Ok(Self {
            words,
            topics,
            blocks: encoded
                .into_par_iter()
                .enumerate()
                .map(read)
                .collect::<Result<_, _>>()?,
        })
    }
}

fn rows_in_block(words: usize, index: usize) -> usize {
    BLOCK_WORDS.min(words - index * BLOCK_WORDS)
}

/// Adds up one row from counts in any order, in time that grows with the counts and hardly with K.
pub(crate) struct RowSum {
    counts: Vec<i32>,
    touched: Vec<u64>,
}

impl RowSum {
    pub fn new(topics: usize) -> Self {
        Self {
            counts: vec![0; topics],
            touched: vec![0; topics.div_ceil(64)],
        }
    }

    #[inline]
    pub fn add(&mut self, topic: usize, count: i32) {
        self.counts[topic] = self.counts[topic].wrapping_add(count);
        self.touched[topic / 64] |= 1 << (topic % 64);
    }

    /// Moves the sum to the block's next row.
    pub fn drain_into(&mut self, block: &mut Block) {
        for (group, touched) in self.touched.iter_mut().enumerate() {
            let mut bits = std::mem::take(touched);
            while bits != 0 {
                let topic = group * 64 + bits.trailing_zeros() as usize;
                block.push(topic, std::mem::take(&mut self.counts[topic]));
                bits &= bits - 1;
            }
        }
        block.end_row();
    }
}
