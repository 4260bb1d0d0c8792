//! `--senses`: an entry of the vocabulary for each sense of a word.

use std::collections::{BTreeMap, BTreeSet};

use redian_model::{Fitted, Senses};
use redian_neural::Vectors;
use redian_neural::senses::{Chooser, Split, neighbours};
use redian_text::{Origin, VocabularyEntry};

/// In a sense's name.
const TELLING_WORDS: usize = 2;

/// A word's commonest sense keeps its id, and the others follow the vocabulary.
pub(super) fn add(splits: Vec<Split>, vectors: &mut Vectors) -> Vec<Senses> {
    let senses = |split: Split| {
        let (first, others) = split.vectors.split_at(vectors.dimensions);
        vectors.values[split.word as usize * first.len()..][..first.len()].copy_from_slice(first);
        let next = vectors.words() as u32;
        vectors.values.extend(others);
        Senses {
            entries: [split.word]
                .into_iter()
                .chain(next..vectors.words() as u32)
                .collect(),
            neighbours: split.neighbours,
            scores: split.scores,
        }
    };
    splits.into_iter().map(senses).collect()
}

fn of(all: &[Senses], word: u32) -> Option<&Senses> {
    let found = all.binary_search_by_key(&word, |senses| senses.entries[0]);
    found.ok().map(|index| &all[index])
}

/// The text with each word of several senses replaced by its entry.
pub(super) fn choose(all: &[Senses], text: &[u32]) -> Vec<u32> {
    let entry = |(place, &word): (usize, &u32)| {
        of(all, word).map_or(
            word,
            |Senses {
                 entries,
                 neighbours,
                 scores,
             }| { entries[Chooser { neighbours, scores }.choose(text, place)] },
        )
    };
    text.iter().enumerate().map(entry).collect()
}

#[derive(Default)]
struct Usage {
    count: u64,
    documents: BTreeSet<usize>,
    neighbours: BTreeMap<u32, u32>,
}

/// Enters the senses in the vocabulary, as in `bank(river/water)`. `chosen` is `texts` with senses.
pub(super) fn name(all: &[Senses], texts: &[Vec<u32>], chosen: &[Vec<u32>], fitted: &mut Fitted) {
    let entries = all.iter().flat_map(|senses| &senses.entries);
    let mut usages = BTreeMap::from_iter(entries.map(|&entry| (entry, Usage::default())));
    for (document, (text, chosen)) in texts.iter().zip(chosen).enumerate() {
        for (place, entry) in chosen.iter().enumerate() {
            if let Some(usage) = usages.get_mut(entry) {
                usage.count += 1;
                usage.documents.insert(document);
                for word in BTreeSet::from_iter(neighbours(text, place)) {
                    *usage.neighbours.entry(word).or_default() += 1;
                }
            }
        }
    }
    let plain = fitted.pipeline.words().to_vec();
    let mut words = plain.clone();
    for Senses { entries, .. } in all {
        let word = entries[0] as usize;
        let mut forms = fitted.vocabulary[word].forms.clone();
        forms.insert(0, plain[word].clone());
        for (number, entry) in (1..).zip(entries) {
            let usage = &usages[entry];
            let others = entries.iter().filter(|&other| other != entry);
            let telling = telling(
                usage,
                &Vec::from_iter(others.map(|it| &usages[it])),
                &fitted.vocabulary,
            );
            let mut telling = Vec::from_iter(telling.map(|it| plain[it].as_str())).join("/");
            if telling.is_empty() {
                telling = number.to_string();
            }
            let row = VocabularyEntry {
                word: format!("{}({telling})", plain[word]),
                count: usage.count,
                documents: usage.documents.len() as u64,
                origin: Origin::Sense,
                cut: None,
                forms: forms.clone(),
            };
            if number == 1 {
                words[word].clone_from(&row.word);
                fitted.vocabulary[word] = row;
            } else {
                words.push(row.word.clone());
                fitted.vocabulary.insert(words.len() - 1, row);
            }
        }
    }
    fitted.pipeline.show_as(words);
}

/// The neighbours that this sense has more often than any other, the rare ones counting for more.
fn telling(
    usage: &Usage,
    others: &[&Usage],
    vocabulary: &[VocabularyEntry],
) -> impl Iterator<Item = usize> + use<> {
    let rate = |usage: &Usage, word| {
        f64::from(usage.neighbours.get(word).map_or(0, |&it| it)) / usage.count.max(1) as f64
    };
    let lead = |word| {
        let lead = rate(usage, word) - others.iter().map(|it| rate(it, word)).fold(0.0, f64::max);
        let commonness = (vocabulary[*word as usize].count as f64 + 10.0).ln();
        (lead / commonness, *word as usize)
    };
    let mut leads = Vec::from_iter(usage.neighbours.keys().map(lead).filter(|it| it.0 > 0.0));
    leads.sort_by(|a, b| b.0.total_cmp(&a.0));
    leads.into_iter().take(TELLING_WORDS).map(|(_, word)| word)
}
