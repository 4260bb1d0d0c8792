//! What learning a pipeline found out about the texts, for the user.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::interner::Counter;
use crate::{Language, recurring};

/// So many recurring sentences get a warning each, which quotes so many characters.
const ANNOUNCED_SENTENCES: usize = 3;
const QUOTED_CHARACTERS: usize = 80;
/// A language with under one record in so many gets no warning: a few are always mistaken.
const STRAY_ONE_IN: u64 = 200;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Findings {
    /// Each language's code and its number of records, the commonest first.
    pub languages: Vec<(String, u64)>,
    /// Each recurring sentence that was removed and the number of its uses, the commonest first.
    pub sentences: Vec<(String, u64)>,
}

impl Findings {
    pub(crate) fn new(languages: &Counter<u64>, sentences: &Counter<u64>) -> Self {
        let sorted = |mut counts: Vec<(String, u64)>| {
            counts.sort_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
            counts
        };
        let owned = |counter: &Counter<u64>| {
            sorted(
                counter
                    .iter()
                    .map(|(text, count)| (text.to_owned(), count))
                    .collect(),
            )
        };
        // A sentence is shown in its commonest wording.
        let (mut by_key, mut letters) = (BTreeMap::new(), Vec::new());
        for (text, count) in owned(sentences) {
            by_key
                .entry(recurring::key(&text, &mut letters))
                .or_insert((text, 0))
                .1 += count;
        }
        Self {
            languages: owned(languages),
            sentences: sorted(by_key.into_values().collect()),
        }
    }

    /// The languages other than English and Chinese, but for stray records.
    pub fn other_languages(&self) -> Vec<(Language, u64)> {
        let records: u64 = self.languages.iter().map(|(_, count)| count).sum();
        let known = (self.languages.iter())
            .filter_map(|(code, count)| Some((Language::from_code(code)?, *count)));
        let matters = |&(language, count): &(Language, u64)| {
            !language.is_english_or_chinese()
                && (count * STRAY_ONE_IN >= records || (count > 1 && !language.can_be_segmented()))
        };
        known.filter(matters).collect()
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (language, count) in self.other_languages() {
            let records = match count {
                1 => format!("1 record is in {}", language.name()),
                _ => format!("{count} records are in {}", language.name()),
            };
            if !language.can_be_segmented() {
                warnings.push(format!(
                    "{records}, which redian cannot split into words, so its topics will be poor; \
                     split the texts with another tool, and add --pretokenized"
                ));
            } else if !language.has_stop_words() {
                warnings.push(format!(
                    "{records}, for which redian has no stop words; give a list with --stop-words"
                ));
            }
        }
        for (sentence, count) in self.sentences.iter().take(ANNOUNCED_SENTENCES) {
            let mut start = String::from_iter(sentence.chars().take(QUOTED_CHARACTERS));
            if start.len() < sentence.len() {
                start.push('…');
            }
            warnings.push(format!(
                "removed a sentence that recurs in {count} abstracts: “{start}” (--keep-notices keeps it)"
            ));
        }
        if let more @ 1.. = self.sentences.len().saturating_sub(ANNOUNCED_SENTENCES) {
            warnings.push(format!(
                "removed {more} more recurring sentences; the report lists them"
            ));
        }
        warnings
    }
}
