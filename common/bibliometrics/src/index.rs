//! Each paper's keywords, authors and so on, as numbers that stand for one thing each.

use std::cmp::Reverse;
use std::mem::{replace, take};

use foldhash::HashMap;
use rayon::prelude::*;
use redian_text::{VocabularyEntry, synonymous_names};
use redian_types::{Details, Paper};

use crate::{Kind, Lists, names};

/// Authors' keywords count alone if one paper in so many of those with any keywords has them.
const OWN_KEYWORDS_ONE_IN: usize = 5;
const KEYWORDS: usize = Kind::Keyword as usize;

/// What the user and the vocabulary say of names.
pub struct Rules<'a> {
    /// The lines of `--synonyms`.
    pub synonyms: &'a [String],
    pub vocabulary: &'a [VocabularyEntry],
    /// Whether a keyword is hidden.
    pub hides: &'a (dyn Fn(&str) -> bool + Sync),
}

#[derive(Default)]
pub struct Index {
    /// Those in most papers first.
    pub names: Vec<String>,
    /// By paper: its names' places, each once and rising.
    pub of_paper: Lists,
}

pub struct Indexes {
    by_kind: Vec<Index>,
    pub(crate) has_index_terms: bool,
}

impl Indexes {
    pub fn of(&self, kind: Kind) -> &Index {
        &self.by_kind[kind as usize]
    }
}

/// A paper's spellings of each kind.
#[derive(Default)]
struct Spelled {
    lists: [Vec<u32>; 6],
    has_index_terms: bool,
}

#[derive(Default)]
pub struct Collector {
    spellings: [HashMap<String, u32>; 6],
    lists: [Lists; 6],
    /// By paper, whether its keywords are index terms.
    index_terms: Vec<bool>,
    /// The papers' ids, one after another, and where each ends.
    ids: (String, Vec<usize>),
    /// By the id of the paper that they repeat.
    duplicates: HashMap<String, Vec<Spelled>>,
}

impl Collector {
    /// The columns of the corpus that it reads.
    pub const COLUMNS: [&str; 8] = [
        "id",
        "keywords",
        "authors",
        "institutions",
        "countries",
        "venue",
        "references",
        "keyword_source",
    ];

    pub fn add(&mut self, paper: Paper) {
        self.ids.0.push_str(&paper.record.id);
        self.ids.1.push(self.ids.0.len());
        let spelled = self.spell(paper);
        self.index_terms.push(spelled.has_index_terms);
        for (lists, list) in self.lists.iter_mut().zip(spelled.lists) {
            lists.push(list);
        }
    }

    /// A paper takes from its duplicates the fields that it lacks.
    pub fn add_duplicate(&mut self, of: &str, paper: Paper) {
        let spelled = self.spell(paper);
        self.duplicates
            .entry(of.to_owned())
            .or_default()
            .push(spelled);
    }

    fn spell(
        &mut self,
        Paper {
            record, details, ..
        }: Paper,
    ) -> Spelled {
        let has_index_terms = details.keyword_source.as_deref() == Some(Details::INDEX_TERMS);
        let lists = [
            record.keywords,
            details.authors,
            details.institutions,
            details.countries,
            Vec::from_iter(details.venue),
            details.references,
        ];
        let mut spelled = Spelled {
            has_index_terms,
            ..Spelled::default()
        };
        for ((list, known), numbers) in lists
            .into_iter()
            .zip(&mut self.spellings)
            .zip(&mut spelled.lists)
        {
            let number = |name| {
                let next = known.len() as u32;
                *known.entry(name).or_insert(next)
            };
            numbers.extend(list.into_iter().map(number));
        }
        spelled
    }

    /// Runs on the caller's rayon pool.
    pub fn finish(mut self, rules: &Rules) -> Indexes {
        self.fill_from_duplicates();
        let keywords = || self.lists[KEYWORDS].iter().zip(&self.index_terms);
        let with_keywords = || keywords().filter(|(list, _)| !list.is_empty());
        let with_own = with_keywords().filter(|(_, are_terms)| !**are_terms);
        let has_index_terms = OWN_KEYWORDS_ONE_IN * with_own.count() < with_keywords().count();
        if !has_index_terms {
            let mut own = Lists::default();
            for (list, &are_terms) in keywords() {
                own.push(list.iter().copied().filter(|_| !are_terms));
            }
            self.lists[KEYWORDS] = own;
        }
        let by_kind = (Kind::ALL, self.spellings, self.lists).into_par_iter();
        let index = |(kind, spellings, lists)| Index::new(kind, spellings, lists, rules);
        Indexes {
            by_kind: by_kind.map(index).collect(),
            has_index_terms,
        }
    }

    fn fill_from_duplicates(&mut self) {
        let ((ids, ends), mut duplicates) = (take(&mut self.ids), take(&mut self.duplicates));
        if duplicates.is_empty() {
            return;
        }
        let (given, mut start) = (take(&mut self.lists), 0);
        for (paper, end) in ends.into_iter().enumerate() {
            let others = duplicates.remove(&ids[replace(&mut start, end)..end]);
            let mut own = given.each_ref().map(|lists| &lists[paper]);
            let has_index_terms = &mut self.index_terms[paper];
            for other in others.iter().flatten() {
                let has_better_keywords = !other.lists[KEYWORDS].is_empty()
                    && (own[KEYWORDS].is_empty() || (*has_index_terms && !other.has_index_terms));
                if has_better_keywords {
                    (own[KEYWORDS], *has_index_terms) = (&[], other.has_index_terms);
                }
                let fields = own.iter_mut().zip(&other.lists);
                for (own, other) in fields.filter(|(own, _)| own.is_empty()) {
                    *own = other;
                }
            }
            for (lists, list) in self.lists.iter_mut().zip(own) {
                lists.push(list.iter().copied());
            }
        }
    }
}

impl Index {
    fn new(kind: Kind, spellings: HashMap<String, u32>, of_paper: Lists, rules: &Rules) -> Self {
        let mut uses = vec![(String::new(), 0u32); spellings.len()];
        spellings
            .into_iter()
            .for_each(|(spelling, number)| uses[number as usize].0 = spelling);
        of_paper
            .items()
            .iter()
            .for_each(|&number| uses[number as usize].1 += 1);
        // Each spelling's thing goes by the number of one of its spellings.
        let mut things = names::identify(kind, &uses, rules);
        let mut shown = join_synonyms(kind, &uses, &mut things, rules.synonyms);

        let mut best = Vec::from_iter(0..uses.len());
        let merit = |number: usize| {
            (
                uses[number].1 > 0,
                names::merit(kind, &uses[number].0),
                uses[number].1,
                Reverse(number),
            )
        };
        for (number, thing) in things
            .iter()
            .enumerate()
            .filter_map(|(number, thing)| Some((number, (*thing)? as usize)))
        {
            if best[thing] != number && merit(number) > merit(best[thing]) {
                best[thing] = number;
            }
        }
        let mut papers = vec![0u32; uses.len()];
        let of_paper = of_paper.renumbered(|number| things[number as usize]);
        (of_paper.items().iter()).for_each(|&thing| papers[thing as usize] += 1);
        let name = |thing: usize| {
            shown
                .remove(&(thing as u32))
                .unwrap_or_else(|| names::shown(kind, take(&mut uses[best[thing]].0)))
        };
        let present = || (0..papers.len()).filter(|&thing| papers[thing] > 0);
        let mut order = Vec::from_iter(
            present()
                .map(|thing| Reverse(papers[thing]))
                .zip(present().map(name).zip(present())),
        );
        order.sort_unstable();
        let mut places = vec![0; papers.len()];
        (0..)
            .zip(&order)
            .for_each(|(place, (_, (_, thing)))| places[*thing] = place);
        Self {
            names: order.into_iter().map(|(_, (name, _))| name).collect(),
            of_paper: of_paper.renumbered(|thing| Some(places[thing as usize])),
        }
    }
}

/// Makes one thing of those on each line, and returns the names that the user chose.
fn join_synonyms(
    kind: Kind,
    uses: &[(String, u32)],
    things: &mut [Option<u32>],
    lines: &[String],
) -> HashMap<u32, String> {
    let mut shown = HashMap::default();
    if lines.is_empty() {
        return shown;
    }
    let mut by_key = HashMap::default();
    for ((spelling, _), thing) in uses.iter().zip(&*things) {
        by_key.extend(thing.iter().flat_map(|&thing| {
            names::keys(kind, spelling)
                .into_iter()
                .map(move |key| (key, thing))
        }));
    }
    let mut joined = HashMap::<u32, u32>::default();
    let root = |joined: &HashMap<u32, u32>, thing| {
        std::iter::successors(Some(thing), |it| joined.get(it).copied())
            .last()
            .unwrap_or(thing)
    };
    for line in lines {
        let listed = synonymous_names(line);
        let found = listed.iter().filter_map(|name| {
            names::keys(kind, name)
                .iter()
                .find_map(|key| by_key.get(key))
        });
        let mut found = Vec::from_iter(found.map(|&thing| root(&joined, thing)));
        // Lines that share a name are one group, shown as the first of them asks.
        found.sort_by_key(|thing| !shown.contains_key(thing));
        if let Some(&head) = found.first() {
            shown.entry(head).or_insert_with(|| listed[0].to_owned());
            joined.extend(
                found
                    .into_iter()
                    .filter(|&thing| thing != head)
                    .map(|thing| (thing, head)),
            );
        }
    }
    things
        .iter_mut()
        .flatten()
        .for_each(|thing| *thing = root(&joined, *thing));
    shown
}
