//! A short name for each topic, made of its best terms.

use std::collections::HashSet;

use crate::ScoredWord;

const TERMS: usize = 3;
/// A term stands in for a word within it if it has this part of the word's score.
const COMPLETION: f64 = 0.25;
/// English words that agree this far are taken for forms of one word.
const STEM_LETTERS: usize = 5;

/// Whether the text holds a Chinese character.
pub fn is_chinese(text: &str) -> bool {
    text.chars().any(is_han)
}

fn is_han(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

/// Names by topic, no two of which are made of the same terms.
pub fn of(topics: &[Vec<ScoredWord>]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |(topic, words): (usize, &Vec<ScoredWord>)| {
        let terms = telling_terms(words);
        let mut lengths = TERMS.min(terms.len()).max(1)..=terms.len().min(2 * TERMS);
        let length = lengths.find(|&length| {
            let mut set = terms[..length].to_vec();
            set.sort_unstable();
            taken.insert(set.join("\n"))
        });
        match length {
            Some(length) => join(&terms[..length]),
            None => format!("{} #{topic}", join(&terms[..TERMS.min(terms.len())]))
                .trim_start()
                .to_owned(),
        }
    };
    topics.iter().enumerate().map(name).collect()
}

fn join(terms: &[&str]) -> String {
    terms.join(if terms.iter().any(|term| is_chinese(term)) {
        "、"
    } else {
        ", "
    })
}

/// A topic's terms, the most telling first, with no word in two of them.
fn telling_terms(words: &[ScoredWord]) -> Vec<&str> {
    let mut terms: Vec<Term> = words.iter().map(Term::new).collect();
    terms.sort_by(|a, b| b.appeal().total_cmp(&a.appeal()));
    let mut chosen: Vec<&Term> = Vec::new();
    for term in &terms {
        let is_new = |term: &&Term| chosen.iter().all(|held| !held.overlaps(term));
        let mut completions = terms.iter().filter(|whole| whole.completes(term));
        chosen.extend(completions.find(is_new).or(Some(term).filter(is_new)));
    }
    chosen.into_iter().map(|term| term.text).collect()
}

struct Term<'a> {
    text: &'a str,
    score: f64,
    /// Its Chinese characters, and the stems of its other words.
    units: Vec<String>,
}

impl<'a> Term<'a> {
    fn new(word: &'a ScoredWord) -> Self {
        let mut units = Vec::new();
        let lower = word.word.to_lowercase();
        for piece in lower
            .split(|c: char| !c.is_alphanumeric())
            .flat_map(|run| run.split_inclusive(is_han))
        {
            let letters = piece.trim_end_matches(is_han);
            let stem = letters.chars().take(STEM_LETTERS).collect::<String>();
            units.extend(
                [stem, piece[letters.len()..].to_owned()]
                    .into_iter()
                    .filter(|unit| !unit.is_empty()),
            );
        }
        Self {
            text: &word.word,
            score: word.score,
            units,
        }
    }

    /// The score, weighted by how much a term of this length says by itself.
    fn appeal(&self) -> f64 {
        // A Chinese word is mostly two characters.
        let words: f64 = self
            .units
            .iter()
            .map(|unit| if is_chinese(unit) { 0.5 } else { 1.0 })
            .sum();
        let is_fragment = self.text.chars().count() < 2;
        self.score * if is_fragment { 0.25 } else { words.min(2.5) }
    }

    fn contains(&self, part: &[String]) -> bool {
        !part.is_empty() && self.units.windows(part.len()).any(|window| window == part)
    }

    fn completes(&self, part: &Self) -> bool {
        self.units.len() > part.units.len()
            && self.contains(&part.units)
            && self.score >= COMPLETION * part.score
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.text == other.text
            || self.contains(&other.units)
            || other.contains(&self.units)
            || self.units.windows(2).any(|pair| other.contains(pair))
            || self
                .units
                .iter()
                .any(|unit| !is_chinese(unit) && other.units.contains(unit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Scores fall by a fifth from word to word.
    fn names(topics: &[&str]) -> Vec<String> {
        let scored = |(word, place): (&str, i32)| ScoredWord {
            word: word.to_owned(),
            score: 0.8f64.powi(place),
        };
        let words = |topic: &&str| topic.split_terminator(';').zip(0..).map(scored).collect();
        of(&topics.iter().map(words).collect::<Vec<_>>())
    }

    #[test]
    fn whole_terms_win_and_no_word_repeats() {
        assert_eq!(
            names(&["向量;分类;核;支持向量机;分类器;核函数;样本"]),
            ["支持向量机、分类器、核函数"]
        );
        assert_eq!(
            names(&["translation;translate;BLEU;machine translation;translation quality;decoder"]),
            ["machine translation, BLEU, decoder"]
        );
    }

    #[test]
    fn letters_within_a_word_are_no_repeat() {
        assert_eq!(names(&["training;AI;rain"]), ["training, AI, rain"]);
    }

    #[test]
    fn names_differ_even_when_topics_do_not() {
        let found = names(&["cat;dog;hen;owl", "dog;cat;hen;fox", "cat;dog;hen", "", ""]);
        assert_eq!(
            found,
            [
                "cat, dog, hen",
                "dog, cat, hen, fox",
                "cat, dog, hen #2",
                "#3",
                "#4"
            ]
        );
    }
}
