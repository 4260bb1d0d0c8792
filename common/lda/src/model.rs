use serde::{Deserialize, Serialize};

use crate::error::{Error, ensure};
use crate::priors::Priors;
use crate::rows::{BLOCK_WORDS, Block, RowSum, Rows};
use crate::settings::PRIOR_RANGE;
use crate::{Table, TopicCounts};

/// A trained model: the word-topic counts and the priors that smooth them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct TopicModel {
    pub(crate) table: Table,
    pub(crate) priors: Priors,
    pub(crate) stops_early: bool,
}

#[derive(Deserialize)]
struct Unchecked {
    table: Table,
    priors: Priors,
    stops_early: bool,
}

impl TryFrom<Unchecked> for TopicModel {
    type Error = Error;

    fn try_from(
        Unchecked {
            table,
            priors,
            stops_early,
        }: Unchecked,
    ) -> Result<Self, Error> {
        Ok(Self {
            stops_early,
            ..Self::new(table, priors.alpha, priors.beta)?
        })
    }
}

impl TopicModel {
    pub fn new(table: Table, alpha: Vec<f64>, beta: f64) -> Result<Self, Error> {
        let priors = Priors { alpha, beta };
        priors.check(table.topics())?;
        ensure(table.words() > 0, "the table has no word")?;
        Ok(Self {
            table,
            priors,
            stops_early: false,
        })
    }

    /// A model that was not made by counting. `phi` is by word and topic, and the topics' `shares`
    /// sum to 1. The table holds their products in fixed point, and the priors are the least.
    pub fn from_probabilities(phi: &[f32], shares: &[f32]) -> Result<Self, Error> {
        const TOTAL: f32 = (1 << 30) as f32;
        /// Leaves even an unused topic's φ five digits.
        const LEAST_SHARE: f32 = 1e-3;
        let topics = shares.len();
        let are_sound =
            |probabilities: &[f32]| probabilities.iter().all(|it| (0.0..1.01).contains(it));
        ensure(
            topics > 0 && are_sound(phi) && are_sound(shares),
            "training gave what is no probability",
        )?;
        let rows = Rows::build(phi.len() / topics, topics, |index, rows| {
            let mut block = Block::with_capacity(0);
            for row in phi.chunks(topics).skip(index * BLOCK_WORDS).take(rows) {
                let cells = row.iter().zip(shares);
                let cells =
                    cells.map(|(phi, share)| (phi * share.max(LEAST_SHARE) * TOTAL).round() as i32);
                block.push_dense_row(&Vec::from_iter(cells));
            }
            block
        });
        let least = *PRIOR_RANGE.start();
        Self::new(Table::new(rows)?, vec![least; topics], least)
    }

    /// The model in which topic `k` has the number `numbers[k]`.
    ///
    /// # Panics
    /// Unless `numbers` has each topic's number once.
    pub fn renumbered(&self, numbers: &[u16]) -> Self {
        let rows = Rows::build(self.words(), self.topics(), |index, rows| {
            let (mut block, mut sum) = (Block::with_capacity(0), RowSum::new(self.topics()));
            for word in (index * BLOCK_WORDS..).take(rows) {
                (self.table.rows.row(word))
                    .for_each(|(topic, count)| sum.add(numbers[topic].into(), count));
                sum.drain_into(&mut block);
            }
            block
        });
        let mut alpha = vec![0.0; self.topics()];
        for (&number, &own) in numbers.iter().zip(self.alpha()) {
            alpha[usize::from(number)] = own;
        }
        let model = Table::new(rows).and_then(|table| Self::new(table, alpha, self.beta()));
        Self {
            stops_early: self.stops_early,
            ..model.expect("each topic has a number")
        }
    }

    /// A model with as many topics as `alpha` has. `row` gives a word's counts by topic, in any order.
    pub fn from_rows(
        words: usize,
        alpha: Vec<f64>,
        beta: f64,
        row: impl Fn(usize) -> Vec<(u16, u32)> + Sync,
    ) -> Result<Self, Error> {
        let rows = Rows::build(words, alpha.len(), |index, rows| {
            let (mut block, mut sum) = (Block::with_capacity(0), RowSum::new(alpha.len()));
            for word in (index * BLOCK_WORDS..).take(rows) {
                for (topic, count) in row(word).into_iter().filter(|cell| cell.1 > 0) {
                    sum.add(topic.into(), count as i32);
                }
                sum.drain_into(&mut block);
            }
            block
        });
        // Sums and parts of sound priors may leave the range that training allows, and do no harm.
        Ok(Self {
            table: Table::new(rows)?,
            priors: Priors { alpha, beta },
            stops_early: false,
        })
    }

    /// Whether an [`Inferencer`](crate::Inferencer) stops once a document has converged. It does for a newly
    /// trained model. Others take every step, and so give the rows that they always gave.
    pub fn stops_early(&self) -> bool {
        self.stops_early
    }

    pub fn set_stops_early(&mut self, stops_early: bool) {
        self.stops_early = stops_early;
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    pub fn alpha(&self) -> &[f64] {
        &self.priors.alpha
    }

    pub fn beta(&self) -> f64 {
        self.priors.beta
    }

    pub fn topics(&self) -> usize {
        self.table.topics()
    }

    pub fn words(&self) -> usize {
        self.table.words()
    }

    /// A row of φ: each word's probability in this topic.
    pub fn word_probabilities(&self, topic: usize) -> Vec<f64> {
        let total = self.table.smoothed_totals(self.beta())[topic];
        (0..self.words())
            .map(|word| (f64::from(self.table.get(word, topic)) + self.beta()) / total)
            .collect()
    }

    /// Each topic's most probable words, the lower id first among equals. A word needs a count to be among them.
    pub fn top_words(&self, most: usize) -> Vec<Vec<u32>> {
        let mut best = vec![Vec::<(u32, u32)>::new(); self.topics()];
        for word in 0..self.words() {
            for (topic, count) in self.table.row(word) {
                let best = &mut best[topic];
                if best.len() < most || best.last().is_some_and(|&(least, _)| count > least) {
                    best.insert(
                        best.partition_point(|&(other, _)| other >= count),
                        (count, word as u32),
                    );
                    best.truncate(most);
                }
            }
        }
        best.into_iter()
            .map(|words| words.into_iter().map(|(_, word)| word).collect())
            .collect()
    }

    /// A document's θ: its expected counts, smoothed by α.
    pub fn topic_weights(&self, counts: &TopicCounts) -> Vec<f64> {
        let mut weights = self.priors.alpha.clone();
        for &(topic, count) in &counts.0 {
            weights[usize::from(topic)] += f64::from(count);
        }
        let total: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        weights
    }
}
