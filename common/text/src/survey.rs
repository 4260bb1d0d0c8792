//! The workers' half of learning a vocabulary: counting on one shard.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::Segmented;
use crate::interner::Counted;
use crate::terms::{Matcher, TermTable};

/// What a [`Learner`](crate::Learner) wants to know of every shard in one round.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Question(pub(crate) Ask<TermTable>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Ask<Table> {
    /// A census: the counts of the shard's pieces, keywords, compounds and definitions of acronyms.
    Census,
    /// Every place where a term occurs, overlapping or not, and the sampled documents.
    Terms(Table, Sample),
    /// The counts of the words that the shard would have under this table.
    Words(Table),
}

/// Takes about `size` in every `of` documents, by their numbers alone.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Sample {
    pub size: u64,
    pub of: u64,
}

impl Sample {
    fn takes(self, number: u64) -> bool {
        // Multiples of the golden ratio spread evenly, so a periodic input cannot bias the sample.
        let place = u128::from(number.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        (place * u128::from(self.of)) >> 64 < u128::from(self.size)
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Uses {
    pub count: u64,
    pub documents: u64,
    /// The uses that ended in a capital. Only the census counts them.
    pub capitals: u64,
}

impl AddAssign for Uses {
    fn add_assign(&mut self, other: Self) {
        self.count = self.count.saturating_add(other.count);
        self.documents = self.documents.saturating_add(other.documents);
        self.capitals = self.capitals.saturating_add(other.capitals);
    }
}

/// One shard's answer to a [`Question`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub(crate) pieces: Counted<Uses>,
    pub(crate) keywords: Counted<u64>,
    pub(crate) compounds: Counted<u64>,
    pub(crate) definitions: Counted<u64>,
    pub(crate) languages: Counted<u64>,
    pub(crate) removed: Counted<u64>,
    pub(crate) with_keywords: [u64; 2],
    /// By the values of the question's table.
    pub(crate) values: Vec<(u32, Uses)>,
    /// The documents in which anything was counted.
    pub(crate) with_words: u64,
    /// The sampled documents, as the table's spellings.
    pub(crate) sample: Vec<Vec<u32>>,
}

/// Answers one question for any number of shards, from any number of threads.
pub struct Survey {
    ask: Ask<Matcher>,
    values: usize,
}

impl Survey {
    pub fn new(question: &Question) -> Self {
        let values = |table: &TermTable| {
            let all = table
                .values
                .iter()
                .chain(table.terms.iter().map(|(_, value)| value));
            all.map(|value| value.wrapping_add(1) as usize)
                .max()
                .unwrap_or(0)
        };
        match &question.0 {
            Ask::Census => Self {
                ask: Ask::Census,
                values: 0,
            },
            Ask::Terms(table, sample) => Self {
                ask: Ask::Terms(Matcher::new(table), *sample),
                values: values(table),
            },
            Ask::Words(table) => Self {
                ask: Ask::Words(Matcher::new(table)),
                values: values(table),
            },
        }
    }

    pub fn tally(&self, shard: &Segmented) -> Tally {
        match &self.ask {
            Ask::Census => census(shard),
            Ask::Terms(matcher, sample) => {
                let spellings = matcher.spellings(shard, false);
                let mut tally = count(
                    shard,
                    &matcher.units(&spellings),
                    self.values,
                    |units, found| {
                        found.clear();
                        matcher.terms(units, |_, _, value| found.push(value));
                    },
                );
                for record in (0..shard.len())
                    .filter(|&record| sample.takes(shard.first_number + record as u64))
                {
                    let mut document = Vec::new();
                    shard.read(record, &spellings, &mut document);
                    tally.sample.push(document);
                }
                tally
            }
            Ask::Words(matcher) => {
                let units = matcher.units(&matcher.spellings(shard, false));
                count(shard, &units, self.values, |units, found| {
                    matcher.read(units, found)
                })
            }
        }
    }
}

fn census(shard: &Segmented) -> Tally {
    let own_numbers: Vec<u32> = (0..shard.capitals.len() as u32).collect();
    let counted = count(shard, &own_numbers, own_numbers.len(), |pieces, found| {
        pieces.clone_into(found)
    });
    let mut sums = vec![Uses::default(); own_numbers.len()];
    for (piece, uses) in counted.values {
        sums[piece as usize] = Uses {
            capitals: shard.capitals[piece as usize].into(),
            ..uses
        };
    }
    Tally {
        pieces: Counted {
            texts: shard.pieces.clone(),
            sums,
        },
        keywords: shard.keywords.clone(),
        compounds: shard.compounds.clone(),
        definitions: shard.definitions.clone(),
        languages: shard.languages.clone(),
        removed: shard.removed.clone(),
        with_keywords: shard.with_keywords,
        with_words: counted.with_words,
        ..Tally::default()
    }
}

/// Counts the values, all under `values`, that `find` gives for each record.
fn count(
    shard: &Segmented,
    numbering: &[u32],
    values: usize,
    find: impl Fn(&[u32], &mut Vec<u32>),
) -> Tally {
    // Each holds a count, a count of documents, and the last of those documents, from 1.
    let mut cells = vec![(0_u64, 0_u32, 0_u32); values];
    let mut met = Vec::new();
    let mut with_words = 0;
    let (mut text, mut found) = (Vec::new(), Vec::new());
    for record in 0..shard.len() {
        shard.read(record, numbering, &mut text);
        find(&text, &mut found);
        with_words += u64::from(!found.is_empty());
        let stamp = record as u32 + 1;
        for &value in &found {
            let (count, documents, last) = &mut cells[value as usize];
            if *count == 0 {
                met.push(value);
            }
            *count += 1;
            *documents += u32::from(*last != stamp);
            *last = stamp;
        }
    }
    let uses = |value: u32| {
        let (count, documents, _) = cells[value as usize];
        (
            value,
            Uses {
                count,
                documents: documents.into(),
                capitals: 0,
            },
        )
    };
    Tally {
        values: met.into_iter().map(uses).collect(),
        with_words,
        ..Tally::default()
    }
}
