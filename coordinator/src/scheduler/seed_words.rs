//! Finds the words of the user's themes in the vocabulary.

use redian_model::GivenTheme;
use redian_records::Record;
use redian_text::{Encoder, Segmenter, fold_term};
use redian_themes::SeedWord;
use redian_types::is_han;

use super::messages::Vocabulary;

/// By theme. A word also matches the longer terms that hold it: "translation" finds "machine
/// translation". One that no term holds is split as a text would be, and then needs all its parts.
pub fn of(themes: &[GivenTheme], vocabulary: &Vocabulary) -> Vec<Vec<SeedWord>> {
    if themes.is_empty() {
        return Vec::new();
    }
    let pipeline = &vocabulary.pipeline;
    let entries = vocabulary.entries[..pipeline.words().len()].iter();
    let keys = Vec::from_iter(entries.map(|it| {
        String::from_iter(
            it.forms
                .iter()
                .chain([&it.word])
                .map(|form| key(form) + "\n"),
        )
    }));
    let holders = |word: &str| {
        let word = key(word);
        Vec::from_iter(
            (0..keys.len() as u32)
                .filter(|&id| !word.is_empty() && keys[id as usize].contains(&word)),
        )
    };
    let (segmenter, encoder) = (Segmenter::new(pipeline.lexicon()), Encoder::new(pipeline));
    let seed = |word: &String| match holders(word) {
        ids if ids.is_empty() => {
            let record = Record {
                text: word.clone(),
                ..Record::default()
            };
            let parts = encoder.encode(&segmenter.segment(0, &[record])).concat();
            // A single part is what is left of a phrase whose other words the papers lack.
            let parts = if parts.len() > 1 { parts } else { Vec::new() };
            parts
                .iter()
                .map(|&id| holders(&pipeline.words()[id as usize]))
                .collect()
        }
        ids => vec![ids],
    };
    themes
        .iter()
        .map(|theme| theme.words.iter().map(seed).collect())
        .collect()
}

/// Words in the singular, each between spaces. Chinese has no such borders.
fn key(term: &str) -> String {
    let term = fold_term(term).to_lowercase();
    let word = |word: &str| match word.contains(is_han) {
        true => word.to_owned(),
        false => format!(
            " {} ",
            word.strip_suffix('s')
                .filter(|rest| rest.len() > 2)
                .unwrap_or(word)
        ),
    };
    term.split(|c: char| !c.is_alphanumeric())
        .filter(|it| !it.is_empty())
        .map(word)
        .collect()
}
