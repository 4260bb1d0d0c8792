//! Makes an acronym and its long form one term, where the corpus defines it in one way.

pub(crate) mod definitions;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use redian_types::is_han;

use self::definitions::{Definition, capitals, singular};
use crate::builder::VocabularyBuilder;
use crate::interner::Counter;
use crate::segment::PAUSE;
use crate::split::Splitter;
use crate::stop::Joins;
use crate::survey::Uses;
use crate::{Cut, Origin};

/// The documents that must give the long form.
const MIN_DEFINITIONS: u64 = 2;
/// The share of the definitions that must agree with it.
const MIN_AGREEMENT: f64 = 0.8;
/// An acronym that is seldom spelled out has become a name, as BERT has.
const DEFINED_ONE_IN: u64 = 8;
/// One that is written in lower case more often is an ordinary word too.
const MIN_CAPITALS: f64 = 0.9;
const MIN_CHINESE_CHARS: usize = 3;

/// The acronyms that a corpus defines, the most often defined first.
pub(crate) struct Acronyms(Vec<Acronym>);

struct Acronym {
    unit: u32,
    capitals: usize,
    /// The documents that use it.
    documents: u64,
    definitions: Vec<Defined>,
}

/// One way in which an acronym is defined, and how many documents do so.
struct Defined {
    written: String,
    pieces: Vec<String>,
    gloss: Option<Vec<u32>>,
    documents: u64,
}

/// The definitions that give one run of units as the long form.
#[derive(Default)]
struct LongForm<'a> {
    /// The commonest spelling.
    name: String,
    documents: u64,
    glosses: Vec<&'a [u32]>,
}

impl Acronyms {
    pub(crate) fn new(
        builder: &VocabularyBuilder,
        splitter: &Splitter,
        definitions: &Counter<u64>,
        pieces: &Counter<Uses>,
    ) -> Self {
        let mut by_acronym: BTreeMap<String, Vec<(Definition, u64)>> = BTreeMap::new();
        for (key, documents) in definitions.iter() {
            if let Some(definition) = Definition::from_key(key) {
                let acronym = singular(definition.acronym).to_lowercase();
                (by_acronym.entry(acronym).or_default()).push((definition, documents));
            }
        }
        by_acronym.retain(|_, all| all.iter().map(|one| one.1).sum::<u64>() >= MIN_DEFINITIONS);
        let uses: HashMap<&str, Uses> = pieces.iter().collect();
        let acronym = |(spelling, mut all): (String, Vec<(Definition, u64)>)| {
            // The counter's order depends on how the shards' sums arrived.
            all.sort_by_cached_key(|&(one, documents)| (Reverse(documents), one.to_key()));
            let plural = format!("{spelling}s");
            let [own, of_plural] = [&spelling, &plural].map(|word| uses.get(&**word).copied());
            if own.is_some_and(|own| (own.capitals as f64) < MIN_CAPITALS * own.count as f64) {
                return None;
            }
            let defined = |&(one, documents): &(Definition, u64)| Defined {
                written: one.long_form.to_owned(),
                pieces: splitter.pieces(one.long_form),
                gloss: builder.run(&splitter.pieces(one.gloss)),
                documents,
            };
            Some(Acronym {
                unit: builder.run(&[if own.is_some() { spelling } else { plural }])?[0],
                capitals: capitals(all[0].0.acronym),
                documents: own.iter().chain(&of_plural).map(|it| it.documents).max()?,
                definitions: all.iter().map(defined).collect(),
            })
        };
        let mut all = Vec::from_iter(by_acronym.into_iter().filter_map(acronym));
        all.sort_by_key(|acronym| Reverse(acronym.defined_in()));
        Self(all)
    }

    /// To be called once the builder has its other terms.
    pub(crate) fn join(&self, builder: &mut VocabularyBuilder) {
        // A second acronym for a term names a longer one whose start was missed: LSSVM after SVM.
        let mut taken = HashSet::default();
        for acronym in &self.0 {
            let entry = &builder.entries[acronym.unit as usize];
            let is_free = entry.cut.is_none()
                && matches!(entry.origin, Origin::Text | Origin::Keyword)
                && builder.entry_of(&[acronym.unit]) == Some(acronym.unit);
            if !is_free || taken.contains(&acronym.unit) {
                continue;
            }
            let forms = acronym.long_forms(builder);
            let Some((run, best)) = acronym.dominant(&forms) else {
                continue;
            };
            let entry = builder.entry_of(run);
            let is_usable = |id: u32| {
                builder.entries[id as usize].cut.is_none()
                    && id != acronym.unit
                    && !taken.contains(&id)
            };
            if entry.is_some_and(|id| !is_usable(id)) {
                continue;
            }
            let id = entry.unwrap_or_else(|| {
                builder.add_term(run.clone(), best.name.clone(), Origin::Collocation)
            });
            taken.extend([id, acronym.unit]);
            merge(builder, acronym.unit, id);
            builder.terms.insert(vec![acronym.unit], id);
            for (run, form) in forms.iter().filter(|(_, it)| agree(&best.name, &it.name)) {
                count_once(builder, acronym.unit, run, form, id);
            }
        }
    }
}

impl Acronym {
    fn defined_in(&self) -> u64 {
        self.definitions.iter().map(|one| one.documents).sum()
    }

    fn long_forms(&self, builder: &VocabularyBuilder) -> BTreeMap<Vec<u32>, LongForm<'_>> {
        let mut forms: BTreeMap<Vec<u32>, LongForm> = BTreeMap::new();
        for one in &self.definitions {
            let found = match one.written.contains(is_han) {
                true => chinese_long_form(builder, &one.pieces),
                false => english_long_form(builder, one),
            };
            if let Some((run, name)) = found {
                let form = forms.entry(run).or_insert(LongForm {
                    name,
                    ..LongForm::default()
                });
                form.documents += one.documents;
                form.glosses.extend(one.gloss.as_deref());
            }
        }
        forms
    }

    fn dominant<'a>(
        &self,
        forms: &'a BTreeMap<Vec<u32>, LongForm>,
    ) -> Option<(&'a Vec<u32>, &'a LongForm<'a>)> {
        let (run, best) = forms.iter().min_by_key(|(_, it)| Reverse(it.documents))?;
        let all: u64 = forms.values().map(|form| form.documents).sum();
        let agreeing = forms.values().filter(|form| agree(&best.name, &form.name));
        let agreeing: u64 = agreeing.map(|form| form.documents).sum();
        let dominates = best.documents >= MIN_DEFINITIONS
            && agreeing as f64 >= MIN_AGREEMENT * all as f64
            && agreeing * DEFINED_ONE_IN >= self.documents
            && best.name.chars().count() >= self.capitals.max(MIN_CHINESE_CHARS);
        dominates.then_some((run, best))
    }
}

/// One that starts with a function word has lost its start, as "and humanities citation index" has.
fn english_long_form(builder: &VocabularyBuilder, one: &Defined) -> Option<(Vec<u32>, String)> {
    let run = builder.run(&one.pieces)?;
    let is_cut_short = builder.entries[run[0] as usize].cut == Some(Cut::GeneralStopWord)
        && one.written.split(' ').next() == Some(&one.pieces[0]);
    (!is_cut_short).then(|| (run, one.written.clone()))
}

/// The words after the last stop word, or a longer term that ends there, and their name.
fn chinese_long_form(builder: &VocabularyBuilder, pieces: &[String]) -> Option<(Vec<u32>, String)> {
    // The first piece may be half of a word, which the corpus does not have.
    let unit = |piece| {
        builder
            .run(std::slice::from_ref(piece))
            .map_or(PAUSE, |run| run[0])
    };
    let units = Vec::from_iter(pieces.iter().map(unit));
    let is_stop = |&unit: &u32| {
        let cut = builder.entries[unit as usize].cut;
        unit == PAUSE
            || (builder.joins[unit as usize] == Joins::Never
                && !matches!(cut, None | Some(Cut::SingleCharacter)))
    };
    let after_stop = units.iter().rposition(is_stop).map_or(0, |at| at + 1);
    let term = (0..after_stop).find(|&start| builder.terms.contains_key(&units[start..]));
    let start = term.unwrap_or(after_stop);
    // In 基于角色的访问控制(RBAC), what stands before 的 may belong to the term.
    let is_unclear = pieces[..start].last().is_some_and(|last| last == "的")
        && pieces[..start]
            .iter()
            .any(|it| it == "基于" || it == "面向");
    let name = pieces[start..].concat();
    (name.contains(is_han) && !is_unclear).then(|| (units[start..].to_vec(), name))
}

/// Whether `other` is `best` in other words: "language modelling", or 传统长短时记忆网络.
fn agree(best: &str, other: &str) -> bool {
    if best.contains(is_han) {
        let shared = best.chars().filter(|&c| other.contains(c)).count();
        return 3 * shared >= 2 * best.chars().count();
    }
    fn stems(name: &str) -> impl Iterator<Item = &str> {
        let words = name.split([' ', '-']).map(singular);
        words.map(|word| word.get(..5).unwrap_or(word))
    }
    solid(best) == solid(other) || stems(best).eq(stems(other))
}

fn solid(name: &str) -> String {
    singular(name).replace([' ', '-'], "")
}

/// Lists the spellings of the entry `from` among the forms of `into`.
fn merge(builder: &mut VocabularyBuilder, from: u32, into: u32) {
    let from = builder.entries[from as usize].clone();
    let forms = from.forms.into_iter().chain([from.word]);
    builder.entries[into as usize].forms.extend(forms);
}

/// Makes the whole of "long form (LF)" one use of the entry `id`. Brackets are pauses by now.
fn count_once(
    builder: &mut VocabularyBuilder,
    acronym: u32,
    run: &[u32],
    form: &LongForm,
    id: u32,
) {
    let is_same = builder.entry_of(run) == Some(id);
    let is_respelled = solid(&form.name) == solid(&builder.entries[id as usize].word);
    let mut runs = Vec::new();
    if is_same || is_respelled {
        runs.push([run, &[PAUSE, acronym]].concat());
    }
    for gloss in &form.glosses {
        let bracket = [gloss, &[PAUSE, acronym][..]].concat();
        if is_same {
            runs.push([run, &[PAUSE], &bracket].concat());
        }
        runs.push(bracket);
    }
    for run in runs {
        builder.terms.entry(run).or_insert(id);
    }
}
