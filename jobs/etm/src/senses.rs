//! `--senses`: an entry of the vocabulary for each sense of a word.

use std::collections::{BTreeMap, BTreeSet};

use redian_model::Senses;
use redian_neural::Vectors;
use redian_neural::senses::{Chooser, Split, neighbours};
use redian_text::{Origin, VocabularyEntry};

use crate::corpus::Words;

/// The number of neighbours in a sense's name.
const TELLING_WORDS: usize = 2;

/// A word's commonest sense keeps its id, and the others follow the vocabulary.
pub(crate) fn add(splits: Vec<Split>, vectors: &mut Vectors) -> Vec<Senses> {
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
pub(crate) fn choose(all: &[Senses], text: &[u32]) -> Vec<u32> {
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
pub(crate) fn name(
    all: &[Senses],
    texts: &[Vec<u32>],
    chosen: &[Vec<u32>],
    vectors: &Vectors,
    vocabulary: &mut Words,
) {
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
    let (plain, directions) = (vocabulary.pipeline.words().to_vec(), vectors.directions());
    let mut words = plain.clone();
    for Senses { entries, .. } in all {
        let word = entries[0] as usize;
        let mut forms = vocabulary.entries[word].forms.clone();
        forms.insert(0, plain[word].clone());
        for (number, entry) in (1..).zip(entries) {
            let usage = &usages[entry];
            let telling = telling(*entry, entries, &usages, &directions);
            let mut telling =
                Vec::from_iter(telling.iter().map(|&it| plain[it].as_str())).join("/");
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
                vocabulary.entries[word] = row;
            } else {
                words.push(row.word.clone());
                vocabulary.entries.insert(words.len() - 1, row);
            }
        }
    }
    vocabulary.pipeline.show_as(words);
}

/// The neighbours that this sense has more often than any other, the best first. A chance
/// neighbour is told from a telling one by its vector, which leans to neither sense.
fn telling(
    entry: u32,
    entries: &[u32],
    usages: &BTreeMap<u32, Usage>,
    directions: &Vectors,
) -> Vec<usize> {
    let lead = |measure: &dyn Fn(u32) -> f32| {
        let others = entries.iter().filter(|&&other| other != entry);
        measure(entry) - others.map(|&other| measure(other)).fold(f32::MIN, f32::max)
    };
    let score = |word: &u32| {
        let rate = |sense| {
            let usage: &Usage = &usages[&sense];
            usage
                .neighbours
                .get(word)
                .map_or(0.0, |&it| it as f32 / usage.count as f32)
        };
        let cosine = |sense: u32| {
            let pairs = (directions.row(*word as usize).iter()).zip(directions.row(sense as usize));
            pairs.map(|(a, b)| a * b).sum()
        };
        let score = lead(&rate).max(0.0).sqrt() * lead(&cosine);
        (score > 0.0).then_some((score, *word as usize))
    };
    let mut scores = Vec::from_iter(usages[&entry].neighbours.keys().filter_map(score));
    scores.sort_by(|a, b| b.0.total_cmp(&a.0));
    scores
        .iter()
        .take(TELLING_WORDS)
        .map(|&(_, word)| word)
        .collect()
}
