//! Chinese papers and the others are measured apart, if there are enough of both.

use crate::is_han;

/// A Chinese text may have many Latin terms, and an English one has next to no Chinese ones.
const CHINESE_PART: f64 = 1.0 / 3.0;
/// The smaller language needs so many papers, and one paper in so many unless it has plenty.
const LEAST_PAPERS: u64 = 30;
const ONE_PAPER_IN: u64 = 20;
const PLENTY: u64 = 100;

/// Whether these numbers of papers make two literatures, and not one with a few strays.
pub fn are_two_languages([one, other]: [u64; 2]) -> bool {
    let fewer = one.min(other);
    fewer >= PLENTY || (fewer >= LEAST_PAPERS && ONE_PAPER_IN * fewer >= one + other)
}

/// Which words of a vocabulary have a Chinese character.
#[derive(Clone, Debug, Default)]
pub struct ChineseWords(Vec<bool>);

impl ChineseWords {
    pub fn new(vocabulary: &[String]) -> Self {
        let words = vocabulary.iter();
        Self(words.map(|word| word.chars().any(is_han)).collect())
    }

    pub fn has(&self, word: u32) -> bool {
        self.0.get(word as usize) == Some(&true)
    }

    /// Whether a paper or a topic with these counts of words is Chinese.
    pub fn prevail_in(&self, counts: impl IntoIterator<Item = (u32, u64)>) -> bool {
        let mut sums = [0; 2];
        for (word, count) in counts {
            sums[usize::from(self.has(word))] += count;
        }
        let [others, chinese] = sums;
        chinese as f64 > CHINESE_PART * (others + chinese) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::are_two_languages;

    #[test]
    fn strays_are_few_in_number_or_beside_the_rest() {
        for papers in [[30, 30], [570, 30], [100, 1_000_000]] {
            assert!(are_two_languages(papers), "{papers:?}");
        }
        for papers in [[0, 500], [29, 29], [30, 571], [20_000, 99]] {
            assert!(!are_two_languages(papers), "{papers:?}");
        }
    }
}
