//! Which spellings mean one thing. docs/bibliometrics.md states these rules and their limits.

mod authors;
mod references;

use foldhash::{HashMap, HashSet};
use redian_text::fold_term;
use redian_types::is_han;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub use references::short_reference;

use crate::{Kind, Rules};

/// What databases write where there is no name, folded.
const NO_NAME: [&str; 12] = [
    "",
    "anonymous",
    "anon",
    "unknown",
    "na",
    "none",
    "noauthornameavailable",
    "noauthorslisted",
    "无",
    "佚名",
    "不详",
    "未知",
];
const SMALL_WORDS: [&str; 9] = ["the", "of", "and", "for", "in", "on", "at", "de", "di"];
/// Web of Science's abbreviations, and the starts of the words that they stand for.
const ABBREVIATIONS: [(&str, &[&str]); 14] = [
    ("univ", &["universi"]),
    ("inst", &["institut"]),
    ("technol", &["technolog"]),
    ("sci", &["science", "scientific"]),
    ("natl", &["national"]),
    ("acad", &["academy", "academia"]),
    ("coll", &["college"]),
    ("ctr", &["center", "centre"]),
    ("hosp", &["hospital"]),
    ("med", &["medical", "medicine"]),
    ("res", &["research"]),
    ("lab", &["laborator"]),
    ("calif", &["california"]),
    ("agr", &["agricultur"]),
];

/// For each spelling, given with its number of uses: the place of the spelling that stands for its
/// thing, or None if it names nothing.
pub fn identify(kind: Kind, spellings: &[(String, u32)], rules: &Rules) -> Vec<Option<u32>> {
    let texts = || spellings.iter().map(|(text, _)| text);
    match kind {
        Kind::Author => authors::identify(spellings),
        Kind::Reference => references::identify(spellings),
        Kind::Keyword => keywords(spellings, rules),
        _ => first_of_each(texts().map(|text| Some(key(kind, text)).filter(|_| is_name(text)))),
    }
}

/// By which a line of `--synonyms` finds a spelling.
pub fn keys(kind: Kind, text: &str) -> Vec<String> {
    match kind {
        Kind::Author => vec![authors::key(text)],
        Kind::Reference => [references::doi(text), Some(words(text).concat())]
            .into_iter()
            .flatten()
            .collect(),
        _ => vec![key(kind, text)],
    }
}

/// Of a thing's spellings, the commonest of those with most merit is shown.
pub fn merit(kind: Kind, text: &str) -> u8 {
    let has_small_letters = u8::from(text.contains(char::is_lowercase));
    match kind {
        Kind::Keyword => 0,
        Kind::Author => has_small_letters + 2 * u8::from(authors::is_full(text)),
        Kind::Reference => u8::from(text.contains("10.") && references::doi(text).is_some()),
        _ => has_small_letters,
    }
}

pub fn shown(kind: Kind, text: String) -> String {
    match text
        .strip_prefix("[Anonymous], ")
        .filter(|_| kind == Kind::Reference)
    {
        Some(rest) => rest.to_owned(),
        None => text,
    }
}

fn first_of_each(keys: impl Iterator<Item = Option<String>>) -> Vec<Option<u32>> {
    let mut first = HashMap::default();
    (0..)
        .zip(keys)
        .map(|(place, key)| Some(*first.entry(key?).or_insert(place)))
        .collect()
}

fn is_name(text: &str) -> bool {
    !(NO_NAME.contains(&&*words(text).concat())
        || text.ends_with("编辑部")
        || text.starts_with("本刊"))
}

/// In lower case and Simplified Chinese, and without accents.
fn plain(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut plain = String::new();
    for letter in fold_term(text)
        .to_lowercase()
        .nfd()
        .filter(|&c| !is_combining_mark(c))
    {
        match letter {
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' => plain.push('d'),
            'ı' => plain.push('i'),
            other => plain.push(other),
        }
    }
    plain
}

/// `+` and `#` are kept, for the sake of C++ and C#.
fn words(text: &str) -> Vec<String> {
    let plain = plain(text);
    let words = plain.split(|c: char| !c.is_alphanumeric() && !"+#".contains(c));
    words
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

fn key(kind: Kind, text: &str) -> String {
    let mut words = words(text);
    if kind != Kind::Keyword && words.len() > 1 {
        words.retain(|word| !SMALL_WORDS.contains(&word.as_str()));
    }
    for word in words.iter_mut().filter(|_| kind == Kind::Institution) {
        let short = ABBREVIATIONS
            .iter()
            .find(|(_, starts)| starts.iter().any(|start| word.starts_with(start)));
        *word = short.map_or(std::mem::take(word), |short| short.0.to_owned());
    }
    // "co-authorship" is also written "coauthorship", and Chinese has no spaces.
    words.concat()
}

fn keywords(spellings: &[(String, u32)], rules: &Rules) -> Vec<Option<u32>> {
    let key = |text: &str| key(Kind::Keyword, text);
    let own = Vec::from_iter(spellings.iter().map(|(text, _)| key(text)));
    let known = HashSet::from_iter(own.iter().map(String::as_str));
    let mut in_vocabulary = HashMap::default();
    for entry in rules.vocabulary.iter().filter(|_| !own.is_empty()) {
        for form in entry
            .forms
            .iter()
            .map(|form| key(form))
            .filter(|form| known.contains(form.as_str()))
        {
            in_vocabulary
                .entry(form)
                .or_insert_with(|| key(&entry.word));
        }
    }
    let singular = |key: &String| {
        // A short word that ends in s is more often an acronym than a plural.
        let rest = key
            .strip_suffix('s')
            .filter(|rest| rest.len() > 4 && !rest.ends_with(is_han))?;
        let forms = [
            Some(rest.to_owned()),
            rest.strip_suffix("ie").map(|stem| format!("{stem}y")),
        ];
        forms
            .into_iter()
            .flatten()
            .find(|form| known.contains(form.as_str()))
    };
    let settled = |key: &String| {
        let key = in_vocabulary.get(key).unwrap_or(key);
        singular(key).map_or(key.clone(), |it| {
            in_vocabulary
                .get(&it)
                .filter(|it| *it != key)
                .cloned()
                .unwrap_or(it)
        })
    };
    let keys = Vec::from_iter(own.iter().map(settled));
    let hidden = HashSet::from_iter(
        spellings
            .iter()
            .zip(&keys)
            .filter(|((text, _), _)| (rules.hides)(text))
            .map(|(_, key)| key),
    );
    first_of_each(keys.iter().map(|key| {
        (!hidden.contains(key) && !["", "无"].contains(&key.as_str())).then(|| key.clone())
    }))
}
