use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Chain;
use crate::error::{Error, ensure};
use crate::rows::{BLOCK_WORDS, Block, RowSum, Rows};
use crate::wire::{Reader, Writer};

/// How many tokens of each word are assigned to each topic. Sparse.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Vec<u8>", try_from = "Vec<u8>")]
pub struct Table {
    pub(crate) rows: Rows,
    pub(crate) totals: Vec<u64>,
}

/// Chains are counted this many at a time, which bounds the memory of their partial tables.
const CHAINS_AT_ONCE: usize = 16;

impl Table {
    /// Counts the assignments of some chains.
    ///
    /// # Panics
    /// If a chain has a word id or a topic outside the given shape.
    pub fn count(chains: &[&Chain], words: usize, topics: usize) -> Self {
        Self::new(count(chains, words, topics, |_| true))
            .expect("a word has under 2³¹ tokens in a topic")
    }

    /// The table of all the tables' chains together.
    pub fn sum(tables: &[Table]) -> Result<Self, Error> {
        let (words, topics) = tables
            .first()
            .ok_or(Error::Invalid("there is no table to sum"))?
            .rows
            .shape();
        let parts: Vec<&Rows> = tables.iter().map(|table| &table.rows).collect();
        ensure(
            parts.iter().all(|part| part.shape() == (words, topics)),
            "the tables differ in shape",
        )?;
        Self::new(Rows::sum(words, topics, &parts))
    }

    pub(crate) fn new(rows: Rows) -> Result<Self, Error> {
        let zeros = || vec![0; rows.topics];
        let add_block = |mut totals: Vec<u64>, block: &Block| {
            ensure(
                block.counts.iter().fold(0, |signs, count| signs | count) >= 0,
                "a count would be negative",
            )?;
            for (&topic, &count) in block.topics.iter().zip(&block.counts) {
                totals[usize::from(topic)] += count as u64;
            }
            Ok(totals)
        };
        let add = |left: Vec<u64>, right: Vec<u64>| {
            Ok(left.iter().zip(right).map(|(a, b)| a + b).collect())
        };
        let totals = rows
            .blocks
            .par_iter()
            .try_fold(zeros, add_block)
            .try_reduce(zeros, add)?;
        Ok(Self { rows, totals })
    }

    pub(crate) fn plus(&self, parts: &[&Rows]) -> Result<Self, Error> {
        let parts = [parts, &[&self.rows]].concat();
        Self::new(Rows::sum(self.words(), self.topics(), &parts))
    }

    pub(crate) fn minus(&self, part: &Rows) -> Result<Self, Error> {
        self.plus(&[&part.negated()])
    }

    pub fn words(&self) -> usize {
        self.rows.words
    }

    pub fn topics(&self) -> usize {
        self.rows.topics
    }

    /// A word's topics that have a count, in rising order.
    pub fn row(&self, word: usize) -> impl Iterator<Item = (usize, u32)> {
        self.rows
            .row(word)
            .map(|(topic, count)| (topic, count as u32))
    }

    /// A word's tokens in a topic.
    pub fn get(&self, word: usize, topic: usize) -> u32 {
        let block = &self.rows.blocks[word / BLOCK_WORDS];
        let cells = block.cells(word % BLOCK_WORDS);
        let found = block.topics[cells.clone()].binary_search(&(topic as u16));
        found.map_or(0, |cell| block.counts[cells.start + cell] as u32)
    }

    /// The tokens in each topic.
    pub fn topic_totals(&self) -> Vec<u64> {
        self.totals.clone()
    }

    pub(crate) fn tokens(&self) -> u64 {
        self.totals.iter().sum()
    }

    /// n_k + Vβ for each topic: what a word's smoothed count is divided by.
    pub(crate) fn smoothed_totals(&self, beta: f64) -> Vec<f64> {
        self.totals
            .iter()
            .map(|&total| total as f64 + self.words() as f64 * beta)
            .collect()
    }

    /// Saved models hold these bytes, so the encoding never changes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        self.rows.write(&mut writer);
        writer.finish()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut reader = Reader::new(bytes);
        let rows = Rows::read(&mut reader)?;
        reader.finish()?;
        Self::new(rows)
    }
}

/// Counts the assignments of the documents whose numbers are `wanted`.
pub(crate) fn count(
    chains: &[&Chain],
    words: usize,
    topics: usize,
    wanted: impl Fn(u64) -> bool + Sync,
) -> Rows {
    let mut rows = Rows::sum(words, topics, &[]);
    for group in chains.chunks(CHAINS_AT_ONCE.max(rayon::current_num_threads())) {
        let parts: Vec<Rows> = group
            .par_iter()
            .map(|chain| count_chain(chain, words, topics, &wanted))
            .collect();
        rows = Rows::sum(
            words,
            topics,
            &parts.iter().chain([&rows]).collect::<Vec<_>>(),
        );
    }
    rows
}

/// A counting sort by word, so that no dense table is needed at any K.
fn count_chain(chain: &Chain, words: usize, topics: usize, wanted: impl Fn(u64) -> bool) -> Rows {
    let documents = &chain.documents;
    let tokens = || {
        let indices = (0..documents.len()).filter(|&index| wanted(documents.number(index)));
        indices.flat_map(|index| {
            documents
                .get(index)
                .iter()
                .zip(&chain.assignments[documents.start(index)..])
        })
    };
    let mut bounds = vec![0; words + 2];
    tokens().for_each(|(&word, _)| bounds[word as usize + 2] += 1);
    (1..bounds.len()).for_each(|word| bounds[word] += bounds[word - 1]);
    let mut by_word = vec![0; bounds[words + 1]];
    tokens().for_each(|(&word, &topic)| {
        let next = &mut bounds[word as usize + 1];
        by_word[*next] = topic;
        *next += 1;
    });
    Rows::build(words, topics, |index, rows| {
        let (mut block, mut sum) = (Block::with_capacity(0), RowSum::new(topics));
        for word in bounds[index * BLOCK_WORDS..][..=rows].windows(2) {
            by_word[word[0]..word[1]]
                .iter()
                .for_each(|&topic| sum.add(topic.into(), 1));
            sum.drain_into(&mut block);
        }
        block
    })
}

impl From<Table> for Vec<u8> {
    fn from(table: Table) -> Self {
        table.to_bytes()
    }
}

impl TryFrom<Vec<u8>> for Table {
    type Error = Error;

    fn try_from(bytes: Vec<u8>) -> Result<Self, Error> {
        Self::from_bytes(&bytes)
    }
}
