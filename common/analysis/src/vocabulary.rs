//! Which words were kept, which were cut, and by what rules.

use redian_hotspots::is_chinese;
use redian_model::Fitted;
use redian_text::{Cut, Findings, TextSettings, VocabularyEntry};
use serde::{Deserialize, Serialize};

use crate::MOST_ROWS;

const EXAMPLES: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Vocabulary {
    pub settings: TextSettings,
    pub has_chinese: bool,
    /// The records' languages, and the recurring sentences that were removed.
    pub findings: Findings,
    pub kept: u64,
    /// The first [`MOST_ROWS`] of the words that were kept.
    pub first: Vec<VocabularyEntry>,
    /// How many words each rule cut.
    cut: Vec<(Cut, u64)>,
    /// The commonest few of each rule, commonest first.
    examples: Vec<(Cut, String)>,
}

impl Vocabulary {
    pub fn of(fitted: &Fitted) -> Self {
        let entries = &fitted.vocabulary;
        let kept = entries.partition_point(|entry| entry.cut.is_none());
        let (mut cut, mut examples) = (Vec::<(Cut, u64)>::new(), Vec::new());
        for entry in entries {
            let Some(rule) = entry.cut else { continue };
            let place = cut.iter().position(|&(other, _)| other == rule);
            let place = place.unwrap_or_else(|| {
                cut.push((rule, 0));
                cut.len() - 1
            });
            cut[place].1 += 1;
            if cut[place].1 <= EXAMPLES as u64 {
                examples.push((rule, entry.word.clone()));
            }
        }
        Self {
            settings: fitted.text_settings.clone(),
            has_chinese: fitted.pipeline.words().iter().any(|word| is_chinese(word)),
            findings: fitted.pipeline.findings().clone(),
            kept: kept as u64,
            first: entries[..kept.min(MOST_ROWS)].to_vec(),
            cut,
            examples,
        }
    }

    /// How many words these rules cut, and the commonest few.
    pub fn cut_by(&self, rules: &[Cut]) -> (u64, Vec<&str>) {
        let counts = self.cut.iter().filter(|(rule, _)| rules.contains(rule));
        let examples = (self.examples.iter()).filter(|(rule, _)| rules.contains(rule));
        (
            counts.map(|(_, count)| count).sum(),
            Vec::from_iter(examples.map(|(_, word)| word.as_str()).take(EXAMPLES)),
        )
    }
}
