//! Dealing the words into parts.

use rand::Rng;

use crate::random::Random;

/// The most parts, and so the most threads that can work at once.
const MOST_PARTS: usize = 16;
/// A part must be a fair sample of the vocabulary to draw negatives from.
const LEAST_WORDS: usize = 256;

/// Each run of as many ids as there are parts gives one word to each, starting from a random part.
pub(super) struct WordPartition {
    /// The parts number 2 to this power.
    bits: u32,
    turns: Vec<u8>,
}

impl WordPartition {
    pub fn new(words: usize, random: &mut Random) -> Self {
        let bits = (words / LEAST_WORDS).clamp(1, MOST_PARTS).ilog2();
        let turns = (0..words.div_ceil(1 << bits)).map(|_| random.random());
        Self {
            bits,
            turns: turns.collect(),
        }
    }

    pub fn count(&self) -> usize {
        1 << self.bits
    }

    /// A word's part, and its place there.
    pub fn locate(&self, word: u32) -> (usize, u32) {
        let place = word >> self.bits;
        let turned = word as usize + usize::from(self.turns[place as usize]);
        (turned & (self.count() - 1), place)
    }

    /// Sorts an item for each word into the parts.
    pub fn deal<T>(&self, items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
        let empty = |_| Vec::with_capacity(self.turns.len());
        let mut parts: Vec<Vec<T>> = (0..self.count()).map(empty).collect();
        for (item, word) in items.into_iter().zip(0..) {
            parts[self.locate(word).0].push(item);
        }
        parts
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::seeded;

    #[test]
    fn every_word_is_where_it_is_said_to_be() {
        for words in [1, 255, 513, 1029, 5003] {
            let parts = WordPartition::new(words as usize, &mut seeded(words.into()));
            let dealt = parts.deal(0..words);
            for word in 0..words {
                let (part, place) = parts.locate(word);
                assert_eq!(dealt[part][place as usize], word);
            }
        }
    }
}
