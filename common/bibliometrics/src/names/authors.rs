//! A shorter form of a name joins the one fuller name that it fits. Two full names never join.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use redian_types::is_han;

use super::{is_name, plain, words};

/// A short form that fits several people joins one who has so many times the others' papers.
const DOMINANCE: u32 = 9;
/// Among more forms than this of one surname and initial, only equal ones are joined.
const MOST_FORMS: usize = 2000;
pub const PARTICLES: [&str; 14] = [
    "van", "von", "de", "der", "den", "del", "della", "di", "da", "dos", "du", "la", "le", "ter",
];

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Name {
    surname: String,
    /// Words and initials.
    given: Vec<String>,
}

pub fn key(text: &str) -> String {
    let name = parse(text);
    format!("{} {}", name.surname, name.given.concat())
}

pub fn is_full(text: &str) -> bool {
    parse(text).given.iter().any(|word| !is_initial(word))
}

pub fn identify(spellings: &[(String, u32)]) -> Vec<Option<u32>> {
    // By surname and first initial, and then by given names: the uses, and the spellings.
    let mut groups = BTreeMap::<_, BTreeMap<Vec<String>, (u32, Vec<usize>)>>::new();
    for (place, (text, uses)) in spellings
        .iter()
        .enumerate()
        .filter(|(_, it)| is_name(&it.0))
    {
        let Name { surname, given } = parse(text);
        let initial = given.first().and_then(|word| word.chars().next());
        let form = groups
            .entry((surname, initial))
            .or_default()
            .entry(given)
            .or_default();
        form.0 += uses;
        form.1.push(place);
    }
    let mut people = vec![None; spellings.len()];
    for forms in groups.into_values() {
        let (mut forms, mut known) = (Vec::from_iter(forms), Vec::<(&[String], u32, u32)>::new());
        let letters = |given: &[String]| {
            given
                .iter()
                .filter(|word| !is_initial(word))
                .map(String::len)
                .sum::<usize>()
        };
        forms.sort_by_key(|(given, (uses, _))| Reverse((letters(given), given.len(), *uses)));
        for (given, (uses, places)) in &forms {
            let mut fitting = Vec::from_iter(
                known
                    .iter_mut()
                    .filter(|full| forms.len() <= MOST_FORMS && fits(given, full.0)),
            );
            fitting.sort_by_key(|full| Reverse(full.1));
            let others: u32 = fitting.iter().skip(1).map(|full| full.1).sum();
            let person = match fitting
                .first_mut()
                .filter(|full| full.1 >= DOMINANCE * others)
            {
                Some(full) => {
                    full.1 += uses;
                    full.2
                }
                None => {
                    known.push((given, *uses, places[0] as u32));
                    places[0] as u32
                }
            };
            places
                .iter()
                .for_each(|&place| people[place] = Some(person));
        }
    }
    people
}

fn is_initial(word: &str) -> bool {
    word.chars().nth(1).is_none()
}

/// Whether `short` can be the same given names as `full`.
fn fits(short: &[String], full: &[String]) -> bool {
    let are_initials = |words: &[String]| words.iter().all(|word| is_initial(word));
    if short.concat() == full.concat() {
        return true;
    }
    // Jiancheng is also abbreviated JC.
    if let ([word], [_, second]) = (full, short)
        && are_initials(short)
    {
        return word
            .chars()
            .skip(2)
            .any(|letter| second.starts_with(letter));
    }
    let agree = |(a, b): (&String, &String)| {
        a == b
            || (is_initial(a) && b.starts_with(a.as_str()))
            || (is_initial(b) && a.starts_with(b.as_str()))
    };
    // Xiao is not short for Xiao Ming, though X is.
    let omitted = full
        .get(short.len()..)
        .is_some_and(|rest| are_initials(rest) || are_initials(short));
    omitted && short.iter().zip(full).all(agree)
}

/// "Moed, Henk F.", "Moed HF", "Moed H.F." or "Henk F. Moed".
fn parse(text: &str) -> Name {
    if text.contains(is_han) {
        return Name {
            surname: words(text).concat(),
            given: Vec::new(),
        };
    }
    let is_suffix = |word: &&str| {
        matches!(
            word.trim_matches(['.', ',']),
            "Jr" | "JR" | "Sr" | "II" | "III"
        )
    };
    let are_initials = |word: &str| {
        !word.contains(char::is_lowercase)
            && (word.contains('.') || word.chars().filter(|c| c.is_alphabetic()).count() <= 3)
    };
    let tokens = |text| Vec::from_iter(str::split_whitespace(text).filter(|word| !is_suffix(word)));
    let (surname, given) = match text
        .split_once(',')
        .filter(|(_, given)| !tokens(given).is_empty())
    {
        Some((surname, given)) => (tokens(surname), tokens(given)),
        None => {
            let mut all = tokens(text);
            let trailing = all
                .iter()
                .skip(1)
                .rev()
                .take_while(|word| are_initials(word))
                .count();
            let is_particle = |word: &&&str| PARTICLES.contains(&&*word.to_lowercase());
            let particles = all.iter().rev().skip(1).take_while(is_particle).count();
            let rest = all.split_off(all.len().saturating_sub(if trailing > 0 {
                trailing
            } else {
                particles + 1
            }));
            if trailing > 0 {
                (all, rest)
            } else {
                (rest, all)
            }
        }
    };
    let parts = |word: &&str| match are_initials(word) {
        true => Vec::from_iter(
            plain(word)
                .chars()
                .filter(|c| c.is_alphabetic())
                .map(String::from),
        ),
        false => words(word),
    };
    Name {
        surname: without_umlauts(words(&surname.concat()).concat()),
        given: given.iter().flat_map(parts).collect(),
    }
}

/// Databases write Glänzel as Glanzel and as Glaenzel. Short names, such as Yuen, are left alone.
fn without_umlauts(surname: String) -> String {
    match surname.len() {
        ..=5 => surname,
        _ => surname
            .replace("ae", "a")
            .replace("oe", "o")
            .replace("ue", "u"),
    }
}
