//! A short name for each topic, made of its best terms.

use std::collections::{HashMap, HashSet};

use redian_types::is_han;
use rust_stemmers::{Algorithm, Stemmer};

use crate::ScoredWord;

const TERMS: usize = 3;
/// A name that would be wider than this does without its last term.
const NAME_COLUMNS: usize = 52;
/// How much more a term of several words counts than a word of the same score.
const WHOLE_TERM: f64 = 1.75;
/// A term stands in for a word within it if it has this part of the word's score.
const COMPLETION: f64 = 0.25;

/// Whether the text holds a Chinese character.
pub fn is_chinese(text: &str) -> bool {
    text.chars().any(is_han)
}

/// Names by topic, no two of which are made of the same terms.
pub fn of(topics: &[Vec<ScoredWord>]) -> Vec<String> {
    let mut listed_by = HashMap::<&str, u32>::new();
    for scored in topics.iter().flatten() {
        *listed_by.entry(&scored.word).or_default() += 1;
    }
    let mut taken = HashSet::new();
    let name = |(topic, words): (usize, &Vec<ScoredWord>)| {
        let terms = best_terms(words, &listed_by);
        let usual = usual_length(&terms);
        let length = (usual.max(1)..=terms.len().min(2 * TERMS)).find(|&length| {
            let mut set = terms[..length].to_vec();
            set.sort_unstable();
            taken.insert(set.join("\n"))
        });
        match length {
            Some(length) => join(&terms[..length]),
            None => format!("{} #{topic}", join(&terms[..usual]))
                .trim_start()
                .to_owned(),
        }
    };
    topics.iter().enumerate().map(name).collect()
}

/// Whether `word` is in `name` as a word, and not just as letters within one.
pub fn shows(name: &str, word: &str) -> bool {
    contains(&units(name), &units(word))
}

fn usual_length(terms: &[&str]) -> usize {
    let length = terms.len().min(TERMS);
    let columns = |c: char| 1 + usize::from(is_han(c));
    let is_long = join(&terms[..length]).chars().map(columns).sum::<usize>() > NAME_COLUMNS;
    length - usize::from(is_long && length == TERMS)
}

fn join(terms: &[&str]) -> String {
    terms.join(if terms.iter().any(|term| is_chinese(term)) {
        "、"
    } else {
        ", "
    })
}

/// A topic's terms, the most informative first, with no word in two of them.
fn best_terms<'a>(words: &'a [ScoredWord], listed_by: &HashMap<&str, u32>) -> Vec<&'a str> {
    let term = |scored: &'a ScoredWord| Term::new(scored, listed_by[scored.word.as_str()]);
    let mut terms: Vec<Term> = words.iter().map(term).collect();
    terms.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut chosen: Vec<&Term> = Vec::new();
    for term in &terms {
        let is_new = |term: &&Term| chosen.iter().all(|held| !held.overlaps(term));
        let mut completions = terms.iter().filter(|whole| whole.completes(term));
        chosen.extend(completions.find(is_new).or(Some(term).filter(is_new)));
    }
    chosen.into_iter().map(|term| term.text).collect()
}

/// A text's Chinese characters, and the stems of its other words.
fn units(text: &str) -> Vec<String> {
    let stemmer = Stemmer::create(Algorithm::English);
    let lower = text.to_lowercase();
    let runs = lower.split(|c: char| !c.is_alphanumeric());
    let split = |piece: &str| {
        let letters = piece.trim_end_matches(is_han);
        let stem = stemmer.stem(letters);
        // Snowball leaves "summari" beside "summar", and "classifi" beside "classif".
        let short = stem.strip_suffix('i').filter(|rest| rest.len() > 4);
        [short.unwrap_or(&stem), &piece[letters.len()..]].map(str::to_owned)
    };
    let units = runs
        .flat_map(|run| run.split_inclusive(is_han))
        .flat_map(split);
    units.filter(|unit| !unit.is_empty()).collect()
}

fn contains(whole: &[String], part: &[String]) -> bool {
    !part.is_empty() && whole.windows(part.len()).any(|window| window == part)
}

struct Term<'a> {
    text: &'a str,
    units: Vec<String>,
    /// The first letter of each unit.
    initials: String,
    score: f64,
    /// The score, raised for a term that says much by itself, and lowered for one that many topics list.
    weight: f64,
}

impl<'a> Term<'a> {
    fn new(ScoredWord { word, score }: &'a ScoredWord, listed_by: u32) -> Self {
        let units = units(word);
        // A Chinese word is mostly two characters.
        let words: f64 = units
            .iter()
            .map(|unit| if is_chinese(unit) { 0.5 } else { 1.0 })
            .sum();
        let length_bonus = if word.chars().count() < 2 {
            0.25
        } else {
            words.clamp(1.0, WHOLE_TERM)
        };
        Self {
            text: word,
            initials: units
                .iter()
                .filter_map(|unit| unit.chars().next())
                .collect(),
            units,
            score: *score,
            weight: score * length_bonus / f64::from(listed_by).sqrt(),
        }
    }

    /// The acronyms that it may be, as it stands or as a plural.
    fn acronyms(&self) -> impl Iterator<Item = String> {
        let forms = [Some(self.text), self.text.strip_suffix('s')]
            .into_iter()
            .flatten();
        forms
            .filter(|form| self.units.len() == 1 && form.chars().count() > 1)
            .map(str::to_lowercase)
    }

    fn spells_out(&self, short: &Self) -> bool {
        short.acronyms().any(|acronym| acronym == self.initials)
    }

    fn completes(&self, part: &Self) -> bool {
        self.units.len() > part.units.len()
            && self.score >= COMPLETION * part.score
            && (contains(&self.units, &part.units) || self.spells_out(part))
    }

    fn overlaps(&self, other: &Self) -> bool {
        let covers = |a: &Self, b: &Self| {
            contains(&a.units, &b.units) || b.acronyms().any(|short| a.initials.contains(&short))
        };
        self.text == other.text
            || covers(self, other)
            || covers(other, self)
            || self
                .units
                .windows(2)
                .any(|pair| contains(&other.units, pair))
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
    fn an_acronym_gives_way_to_its_term() {
        assert_eq!(
            names(&["llms;prompt;large language models;agent"]),
            ["large language models, prompt, agent"]
        );
    }

    #[test]
    fn an_acronym_of_part_of_a_term_is_a_repeat() {
        assert_eq!(
            names(&["neural machine translation;mt;decoder;bleu"]),
            ["neural machine translation, decoder, bleu"]
        );
    }

    #[test]
    fn words_that_begin_alike_are_no_repeat_and_forms_of_one_are() {
        assert_eq!(
            names(&[
                "transfer;transformer;translation",
                "summaries;summarization;news;headline"
            ]),
            [
                "transfer, transformer, translation",
                "summaries, news, headline"
            ]
        );
        assert!(!shows("multimodal", "multilingual") && shows("classifier", "classification"));
    }

    #[test]
    fn a_word_of_every_topic_names_none() {
        let found = names(&[
            "model;cat;dog;hen",
            "model;oak;elm;ash",
            "model;tin;zinc;lead",
            "model;red;tan;blue",
        ]);
        assert_eq!(found[..2], ["cat, dog, hen", "oak, elm, ash"]);
    }

    #[test]
    fn letters_within_a_word_are_no_repeat() {
        assert_eq!(names(&["training;AI;rain"]), ["training, AI, rain"]);
        assert!(shows("AI training", "ai") && !shows("training", "ai"));
    }

    #[test]
    fn names_differ_even_when_topics_do_not() {
        let same = "cat;dog;hen;owl";
        assert_eq!(
            names(&[same, same, same, "", ""]),
            [
                "cat, dog, hen",
                "cat, dog, hen, owl",
                "cat, dog, hen #2",
                "#3",
                "#4"
            ]
        );
    }
}
