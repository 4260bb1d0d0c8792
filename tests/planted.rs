//! Corpora whose topics are known.

use crate::harness::Scratch;

pub const THEMES: usize = 6;
const THEME_WORDS: u64 = 40;
const BACKGROUND_WORDS: u64 = 80;
const DOCUMENT_TOKENS: usize = 60;

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (z ^ (z >> 31)) % bound
    }

    /// Low numbers are commoner, as some words are.
    fn word(&mut self, words: u64) -> u64 {
        let bound = self.below(words) + 1;
        self.below(bound)
    }
}

/// Tokenised documents, one a line. Two fifths of the tokens are the background's (`common7`),
/// from one to three fifths of each document: with one share everywhere, folding the background
/// into every theme would explain the words equally well.
/// Of the rest, four fifths are of a document's main theme (`theme2word7`) and one fifth of a second.
pub fn corpus(documents: usize, seed: u64) -> String {
    let mut random = Random(seed);
    let mut text = String::new();
    for _ in 0..documents {
        let themes = [(); 2].map(|()| random.below(THEMES as u64));
        let background_percent = 20 + random.below(41);
        let tokens = [(); DOCUMENT_TOKENS].map(|()| {
            if random.below(100) < background_percent {
                return format!("common{}", random.word(BACKGROUND_WORDS));
            }
            let theme = themes[usize::from(random.below(5) == 0)];
            format!("theme{theme}word{}", random.word(THEME_WORDS))
        });
        text += &(tokens.join(" ") + "\n");
    }
    text
}

impl Scratch {
    /// With a small planted corpus as `planted.txt`, for tests that need no Chinese dictionary.
    pub fn with_planted() -> Self {
        let scratch = Self::new();
        scratch.write("planted.txt", corpus(150, 0));
        scratch
    }

    /// Also with a quick RUN of it, in `hotspots`.
    pub fn with_run() -> Self {
        let scratch = Self::with_planted();
        scratch.ok("mine planted.txt --pretokenized --topics 5 --sweeps 40");
        scratch
    }
}

fn seeds_that_find_the_background(topics: usize) -> usize {
    let scratch = Scratch::new();
    let finds = |seed: &u64| {
        scratch.write("planted.txt", corpus(600, *seed));
        scratch.ok(&format!(
            "mine planted.txt --pretokenized --topics {topics} --seed {seed}"
        ));
        let background = scratch.table("hotspots/hotspots.csv").pop().unwrap();
        assert_eq!(background["background"], "true");
        background["words"]
            .split("; ")
            .take(10)
            .filter(|word| word.starts_with("common"))
            .count()
            == 10
    };
    (1..=10).filter(finds).count()
}

#[test]
fn the_background_is_found_at_the_true_number_of_topics() {
    let found = seeds_that_find_the_background(THEMES + 1);
    assert!(found >= 9, "found on {found} seeds of 10");
}

#[test]
fn the_background_is_found_at_twice_the_true_number_of_topics() {
    let found = seeds_that_find_the_background(2 * (THEMES + 1));
    assert!(found >= 9, "found on {found} seeds of 10");
}
