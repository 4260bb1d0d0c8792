//! Which keywords, compounds and collocations become terms.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use redian_types::is_han;

use crate::builder::VocabularyBuilder;
use crate::collocations;
use crate::fold::script;
use crate::interner::Counter;
use crate::segment::PAUSE;
use crate::split::Splitter;
use crate::stop::{self, Joins};
use crate::survey::Uses;
use crate::terms::{Matcher, TermTable};
use crate::{Cut, Origin, VocabularyEntry};

const MAX_KEYWORDS: usize = 500_000;
/// A compound must be written as one in at least one of this many places where its parts meet.
const JOINED_ONE_IN: u64 = 3;

/// A run of units that may be a term.
struct Candidate {
    /// Its spellings, the commonest first.
    names: Vec<String>,
    origin: Origin,
    /// How often it was given as a keyword, or written as a compound.
    proposed: u64,
}

/// The keywords and compounds of a corpus, until it is known how often they occur.
pub(crate) struct Candidates(BTreeMap<Vec<u32>, Candidate>);

impl Candidates {
    pub(crate) fn new(
        builder: &mut VocabularyBuilder,
        splitter: &Splitter,
        keywords: &Counter<u64>,
        compounds: &Counter<u64>,
        min_df: u64,
    ) -> Self {
        let mut runs: BTreeMap<Vec<u32>, Candidate> = BTreeMap::new();
        let mut propose = |run, name: &str, origin, count| {
            let candidate = runs.entry(run).or_insert(Candidate {
                names: Vec::new(),
                origin,
                proposed: 0,
            });
            candidate.names.push(name.to_owned());
            candidate.proposed += count;
        };
        for (name, count) in commonest_first(keywords.iter())
            .into_iter()
            .take(MAX_KEYWORDS)
        {
            if let Some(run) = builder.run(&splitter.pieces(name)) {
                propose(run, name, Origin::Keyword, count);
            }
        }
        // Most candidates are so far under the cut that their other spellings could not lift them
        // over it.
        let likely = compounds.iter().filter(|&(name, count)| {
            count * 4 >= min_df || builder.unhyphenated_entry(name).is_some()
        });
        for (name, count) in commonest_first(likely) {
            if let Some((run, name)) = trimmed_compound(builder, name, &splitter.pieces(name)) {
                propose(run, name, Origin::Compound, count);
            }
        }
        runs.retain(|run, candidate| {
            let [unit] = run[..] else {
                return builder.entry_of(run).is_none() && has_content(builder, run);
            };
            let entry = &mut builder.entries[unit as usize];
            if entry.origin == Origin::Text {
                entry.origin = Origin::Keyword;
            }
            // A single character, such as 禅 or R, is kept if authors gave it as a keyword.
            entry
                .cut
                .take_if(|cut| *cut == Cut::SingleCharacter && candidate.proposed >= min_df);
            false
        });
        Self(runs)
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// The table whose values are the candidates' places.
    pub(crate) fn table(&self, builder: &VocabularyBuilder) -> TermTable {
        builder.table_of(self.0.keys().cloned().zip(0..).collect())
    }

    /// Accepts the candidates that occur often enough, and the collocations of `sample` in each
    /// script that lacks keywords.
    pub(crate) fn accept_frequent(
        self,
        builder: &mut VocabularyBuilder,
        uses: &[Uses],
        sample: &[Vec<u32>],
        has_keywords: [bool; 2],
        min_df: u64,
    ) {
        let collocations = find_collocations(builder, sample, has_keywords);
        let mut hyphens = HashSet::default();
        for ((run, candidate), uses) in self.0.into_iter().zip(uses) {
            let Candidate {
                names,
                origin,
                proposed,
            } = candidate;
            if origin == Origin::Compound && proposed * JOINED_ONE_IN < uses.count {
                continue;
            }
            if uses.documents >= min_df || builder.unhyphenated_entry(&names[0]).is_some() {
                if origin == Origin::Compound && names[0].matches('-').count() == run.len() - 1 {
                    hyphens.extend(run.windows(2).map(|pair| (pair[0], pair[1])));
                }
                accept(builder, run, names, origin, uses.count);
            } else if origin == Origin::Keyword {
                let entry = VocabularyEntry::new(names[0].clone(), origin);
                builder.rare_terms.push(VocabularyEntry {
                    count: uses.count,
                    documents: uses.documents,
                    ..entry
                });
            }
        }
        for found in collocations {
            if builder.entry_of(&found.run).is_none() {
                let names = found
                    .spellings
                    .iter()
                    .map(|spellings| name(builder, spellings, &hyphens))
                    .collect();
                accept(builder, found.run, names, Origin::Collocation, found.count);
            }
        }
    }
}

fn commonest_first<T: Ord>(counted: impl Iterator<Item = (T, u64)>) -> Vec<(T, u64)> {
    let mut all: Vec<_> = counted
        .map(|(item, count)| (Reverse(count), item))
        .collect();
    all.sort_unstable();
    all.into_iter()
        .map(|(Reverse(count), item)| (item, count))
        .collect()
}

/// A compound without the filler at its ends, as in "graph-based", "SemEval-2020" and 在集上.
fn trimmed_compound<'a>(
    builder: &VocabularyBuilder,
    mut name: &'a str,
    pieces: &[String],
) -> Option<(Vec<u32>, &'a str)> {
    let run = builder.run(pieces)?;
    let chinese = name.starts_with(is_han);
    let cut = |index: usize| builder.entries[run[index] as usize].cut;

    let clings = |index: usize| match cut(index) {
        Some(Cut::GeneralStopWord | Cut::AcademicStopWord) if chinese => {
            builder.joins[run[index] as usize] != Joins::Anywhere
        }
        Some(Cut::AcademicStopWord) => pieces[index].ends_with("ed"),
        Some(Cut::UserStopWord) => true,
        Some(Cut::Number) => pieces[index].len() == 4,
        _ => run[index] == PAUSE,
    };
    let (mut start, mut end) = (0, run.len());
    while end > start && clings(end - 1) {
        end -= 1;
        name = name
            .strip_suffix(pieces[end].as_str())?
            .trim_end_matches(['-', '_', '/', '&']);
    }
    while chinese && start < end && clings(start) {
        name = name.strip_prefix(pieces[start].as_str())?;
        start += 1;
    }
    let sound = end - start > 1
        && cut(start) != Some(Cut::Number)
        && stop::cut_for_shape(name) != Some(Cut::Number)
        && !(chinese && (start..end).any(clings));
    sound.then(|| (run[start..end].to_vec(), name))
}

/// Whether a run holds more than stop words, numbers and punctuation.
fn has_content(builder: &VocabularyBuilder, run: &[u32]) -> bool {
    let count = |cut| {
        run.iter()
            .filter(|&&unit| unit != PAUSE && builder.entries[unit as usize].cut == cut)
            .count()
    };
    let opened = builder.joins[run[0] as usize] == Joins::First;
    count(None) > 0 || count(Some(Cut::SingleCharacter)) + usize::from(opened) > 1
}

fn accept(
    builder: &mut VocabularyBuilder,
    run: Vec<u32>,
    mut names: Vec<String>,
    origin: Origin,
    count: u64,
) {
    let name = names.remove(0);
    let id = if let Some(id) = builder.unhyphenated_entry(&name) {
        builder.terms.insert(run, id);
        let entry = &mut builder.entries[id as usize];
        if count > entry.count && matches!(entry.origin, Origin::Text | Origin::Keyword) {
            entry.count = count;
            entry.rename(name);
        } else {
            entry.forms.push(name);
        }
        id
    } else {
        builder.add_term(run, name, origin)
    };
    builder.entries[id as usize].forms.append(&mut names);
}

struct Collocation {
    run: Vec<u32>,
    /// The ways in which it is spelled, the commonest first.
    spellings: Vec<Vec<u32>>,
    count: u64,
}

fn find_collocations(
    builder: &VocabularyBuilder,
    sample: &[Vec<u32>],
    has_keywords: [bool; 2],
) -> Vec<Collocation> {
    let free_unit = |(unit, (&joins, entry)): (u32, (&Joins, &VocabularyEntry))| {
        if joins == Joins::Never || has_keywords[script(&entry.word)] {
            PAUSE
        } else {
            unit
        }
    };
    let free_units: Vec<u32> = (0..)
        .zip(builder.joins.iter().zip(&builder.entries))
        .map(free_unit)
        .collect();
    // So far the only terms are those of the word lists, and no collocation may overlap them.
    let listed = Matcher::new(&builder.table());
    let usable = |document: &Vec<u32>| {
        let units = listed.units(document);
        let mut free: Vec<u32> = units
            .iter()
            .map(|&unit| free_units.get(unit as usize).copied().unwrap_or(PAUSE))
            .collect();
        listed.terms(&units, |start, end, _| free[start..end].fill(PAUSE));
        free
    };
    let documents: Vec<Vec<u32>> = sample.iter().map(usable).collect();
    let mut found = Vec::new();
    for (length, places) in collocations::find(&documents, |unit| {
        builder.joins[unit as usize] == Joins::Anywhere
    }) {
        let (document, at) = places[0];
        let run = documents[document][at..at + length].to_vec();
        if has_content(builder, &run) {
            let mut spelled: HashMap<&[u32], u64> = HashMap::default();
            for &(document, at) in &places {
                *spelled
                    .entry(&sample[document][at..at + length])
                    .or_default() += 1;
            }
            let spellings = commonest_first(spelled.into_iter())
                .into_iter()
                .map(|(run, _)| run.to_vec())
                .collect();
            found.push(Collocation {
                run,
                spellings,
                count: places.len() as u64,
            });
        }
    }
    found.sort_unstable_by(|a, b| a.run.cmp(&b.run));
    found
}

fn name(builder: &VocabularyBuilder, spellings: &[u32], hyphens: &HashSet<(u32, u32)>) -> String {
    let mut name = builder.spellings.text(spellings[0]).to_owned();
    for pair in spellings.windows(2) {
        let piece = builder.spellings.text(pair[1]);
        if !name.ends_with(is_han) && !piece.starts_with(is_han) {
            let units = (
                builder.units[pair[0] as usize],
                builder.units[pair[1] as usize],
            );
            name.push(if hyphens.contains(&units) { '-' } else { ' ' });
        }
        name.push_str(piece);
    }
    name
}
