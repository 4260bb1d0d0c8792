//! A vocabulary that is being built: the corpus's units, the terms accepted so far, and the effect
//! of the word lists.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use redian_types::is_han;

use crate::fold::shown;
use crate::interner::{Counter, Interner};
use crate::segment::PAUSE;
use crate::split::Splitter;
use crate::stop::{self, Joins, StopList};
use crate::survey::Uses;
use crate::terms::{NOTHING, TermTable};
use crate::{Cut, Origin, TextSettings, VocabularyEntry, lists, plurals};

#[derive(Default)]
pub(crate) struct VocabularyBuilder {
    /// The commonest first, which keeps them together in the cache, and then in sorted order.
    pub spellings: Interner,
    /// By spelling. A unit has the number of its singular.
    pub units: Vec<u32>,
    /// One for each spelling, used if it is a unit, and then those of the terms.
    pub entries: Vec<VocabularyEntry>,
    /// By unit.
    pub joins: Vec<Joins>,
    /// The entry of each term, and of each unit that counts as another word.
    pub terms: BTreeMap<Vec<u32>, u32>,
    /// Terms that were replaced by their parts.
    pub rare_terms: Vec<VocabularyEntry>,
    term_names: HashMap<String, u32>,
}

/// An entry of a list, and its pieces.
type Listed = (String, Vec<String>);

impl VocabularyBuilder {
    /// Every token is a word as it stands.
    pub(crate) fn verbatim(pieces: &Counter<Uses>, settings: &TextSettings) -> Self {
        let mut builder = Self::of_spellings(pieces.iter().collect()).0;
        for word in settings
            .stop_words
            .iter()
            .flat_map(|line| line.split_whitespace())
        {
            if let Some(unit) = builder.spellings.get(word) {
                builder.entries[unit as usize].cut = Some(Cut::UserStopWord);
            }
        }
        builder
    }

    pub(crate) fn new(
        pieces: &Counter<Uses>,
        settings: &TextSettings,
        splitter: &Splitter,
    ) -> Self {
        // Without Chinese in the corpus, the built-in lists are no reason to load jieba.
        let chinese = pieces.iter().any(|(piece, _)| piece.starts_with(is_han));
        let listed = |entry: &str| (shown(entry), splitter.pieces(entry));
        let built_in: Vec<(Listed, StopList)> = stop::built_in(chinese)
            .map(|(word, list)| (listed(word), list))
            .collect();
        let dictionary = settings
            .dictionary
            .iter()
            .filter_map(|line| lists::dictionary_entry(line));
        // jieba reads a frequency of 0 as "this is no word".
        let dictionary: Vec<Listed> = dictionary
            .filter(|entry| entry.1 != Some(0))
            .map(|entry| listed(entry.0))
            .collect();
        let stop_words: Vec<Listed> = settings
            .stop_words
            .iter()
            .flat_map(|line| lists::stop_words(line))
            .map(listed)
            .collect();
        let synonyms: Vec<Vec<Listed>> = settings
            .synonyms
            .iter()
            .map(|line| lists::synonyms(line).into_iter().map(listed).collect())
            .collect();

        // A listed singular is added as a spelling, so that the corpus's plural is joined to it.
        let all_listed = built_in
            .iter()
            .map(|(word, _)| word)
            .chain(&dictionary)
            .chain(&stop_words)
            .chain(synonyms.iter().flatten());
        let unused = all_listed
            .flat_map(|(_, pieces)| pieces)
            .map(|piece| (piece.as_str(), Uses::default()));
        let (mut builder, uses) = Self::of_spellings(pieces.iter().chain(unused).collect());
        let acronyms = builder.acronyms(&uses);
        let function_words: HashSet<&str> = built_in
            .iter()
            .filter(|(_, list)| *list == StopList::General)
            .map(|((word, _), _)| word.as_str())
            .collect();
        builder.join_plurals(&uses, &acronyms, &function_words);

        for (entry, joins) in builder.entries.iter_mut().zip(&mut builder.joins).skip(1) {
            entry.cut = stop::cut_for_shape(&entry.word);
            if matches!(entry.cut, None | Some(Cut::SingleCharacter)) {
                *joins = Joins::Anywhere;
            }
        }
        for (word, list) in &built_in {
            // Acronyms such as IT, WHO and CAN must not be cut as function words.
            let named = |id: u32| {
                acronyms[id as usize]
                    && (2..=3).contains(&word.0.len())
                    && uses[id as usize].count >= 3
            };
            if !(*list == StopList::General && builder.spellings.get(&word.0).is_some_and(named)) {
                builder.add_listed(word, Origin::Text, Some(list.cut()), list.joins());
            }
        }
        for word in &dictionary {
            builder.add_listed(word, Origin::Dictionary, None, Joins::Never);
        }
        builder.join_synonyms(&synonyms);
        for word in &stop_words {
            builder.add_listed(word, Origin::Text, Some(Cut::UserStopWord), Joins::Never);
        }
        builder
    }

    /// Makes each spelling a unit, and returns their uses too.
    fn of_spellings(mut pieces: Vec<(&str, Uses)>) -> (Self, Vec<Uses>) {
        pieces.push(("", Uses::default()));
        pieces
            .sort_unstable_by_key(|&(piece, uses)| (!piece.is_empty(), Reverse(uses.count), piece));
        let mut spellings = Interner::default();
        pieces.retain(|(piece, _)| spellings.len() == spellings.intern(piece) as usize);
        let entry = |&(piece, uses): &(&str, Uses)| VocabularyEntry {
            count: uses.count,
            documents: uses.documents,
            ..VocabularyEntry::new(piece.to_owned(), Origin::Text)
        };
        let mut builder = Self {
            spellings,
            units: (0..pieces.len() as u32).collect(),
            entries: pieces.iter().map(entry).collect(),
            joins: vec![Joins::Never; pieces.len()],
            ..Self::default()
        };
        builder.entries[PAUSE as usize] = VocabularyEntry::new(String::new(), Origin::Text);
        (builder, pieces.into_iter().map(|(_, uses)| uses).collect())
    }

    /// By spelling: whether it is short and mostly written in capitals, in a corpus that is not.
    fn acronyms(&self, uses: &[Uses]) -> Vec<bool> {
        let in_capitals = |uses: &Uses| uses.capitals > uses.count / 2;
        let shouting = ["the", "of"]
            .iter()
            .filter_map(|word| self.spellings.get(word))
            .any(|id| in_capitals(&uses[id as usize]));
        self.entries
            .iter()
            .zip(uses)
            .map(|(entry, uses)| !shouting && entry.word.len() <= 5 && in_capitals(uses))
            .collect()
    }

    fn join_plurals(&mut self, uses: &[Uses], acronyms: &[bool], function_words: &HashSet<&str>) {
        let singular_of = |id: usize| {
            let word = self.spellings.text(id as u32);
            let find = |form: &str| {
                self.spellings
                    .get(form)
                    .filter(|_| !function_words.contains(form))
            };
            if acronyms[id] || function_words.contains(word) {
                None
            } else {
                plurals::singular(word, find)
            }
        };
        let singulars: Vec<Option<u32>> = (0..uses.len()).map(singular_of).collect();
        let mut shown_count: Vec<u64> = uses.iter().map(|uses| uses.count).collect();
        for (plural, singular) in singulars.iter().enumerate() {
            let Some(unit) = singular
                .map(|id| id as usize)
                .filter(|&id| singulars[id].is_none())
            else {
                continue;
            };
            self.units[plural] = unit as u32;
            let (word, count) = (self.entries[plural].word.clone(), uses[plural].count);
            let entry = &mut self.entries[unit];
            entry.count += count;
            if shown_count[unit] == 0 {
                entry.word = word;
            } else if count > shown_count[unit] {
                entry.rename(word);
            } else if count > 0 {
                entry.forms.push(word);
            }
            shown_count[unit] = shown_count[unit].max(count);
        }
    }

    /// Makes a listed word one entry, whatever earlier lists said of it.
    fn add_listed(
        &mut self,
        (name, pieces): &Listed,
        origin: Origin,
        cut: Option<Cut>,
        joins: Joins,
    ) -> Option<u32> {
        let run = self.run(pieces)?;
        if let [unit] = run[..] {
            self.joins[unit as usize] = joins;
        }
        let id = self
            .entry_of(&run)
            .unwrap_or_else(|| self.add_term(run, name.clone(), origin));
        let entry = &mut self.entries[id as usize];
        entry.cut = cut;
        if origin != Origin::Text {
            entry.origin = origin;
        }
        Some(id)
    }

    /// Lines that share a word are one group, shown as the first of them asks.
    fn join_synonyms(&mut self, lines: &[Vec<Listed>]) {
        let mut joined: HashMap<u32, u32> = HashMap::default();
        let mut first_line: HashMap<u32, usize> = HashMap::default();
        let root = |joined: &HashMap<u32, u32>, id: u32| {
            std::iter::successors(Some(id), |id| joined.get(id).copied())
                .last()
                .unwrap_or(id)
        };
        for (index, line) in lines.iter().enumerate() {
            let mut ids: Vec<u32> = line
                .iter()
                .filter_map(|word| self.add_listed(word, Origin::Synonyms, None, Joins::Never))
                .collect();
            ids.iter_mut().for_each(|id| *id = root(&joined, *id));
            let Some(&head) = ids
                .iter()
                .min_by_key(|id| first_line.get(id).unwrap_or(&index))
            else {
                continue;
            };
            if *first_line.entry(head).or_insert(index) == index {
                self.entries[head as usize].rename(line[0].0.clone());
            }
            for id in ids.into_iter().filter(|&id| id != head) {
                joined.insert(id, head);
                let VocabularyEntry { word, forms, .. } = self.entries[id as usize].clone();
                self.entries[head as usize]
                    .forms
                    .extend(forms.into_iter().chain([word]));
            }
        }
        for id in self.terms.values_mut().chain(self.term_names.values_mut()) {
            *id = root(&joined, *id);
        }
        for &unit in joined
            .keys()
            .filter(|&&id| (id as usize) < self.units.len())
        {
            self.terms.insert(vec![unit], root(&joined, unit));
        }
    }

    /// The units of a term, if it has any and all are known.
    pub(crate) fn run(&self, pieces: &[String]) -> Option<Vec<u32>> {
        let units = pieces
            .iter()
            .map(|piece| Some(self.units[self.spellings.get(piece)? as usize]));
        units
            .collect::<Option<Vec<u32>>>()
            .filter(|run| !run.is_empty())
    }

    pub(crate) fn entry_of(&self, run: &[u32]) -> Option<u32> {
        self.terms
            .get(run)
            .copied()
            .or((run.len() == 1).then(|| run[0]))
    }

    /// The entry of `name` written without its hyphens: "pretraining" for "pre-training".
    pub(crate) fn unhyphenated_entry(&self, name: &str) -> Option<u32> {
        let spelling = self.spellings.get(&name.replace([' ', '-'], ""))?;
        self.entry_of(&[self.units[spelling as usize]])
            .filter(|&id| self.entries[id as usize].cut.is_none())
    }

    /// Makes `run` one word, and returns its entry. Terms of one name share theirs.
    pub(crate) fn add_term(&mut self, run: Vec<u32>, name: String, origin: Origin) -> u32 {
        let id = *self.term_names.entry(name).or_insert_with_key(|name| {
            self.entries
                .push(VocabularyEntry::new(name.clone(), origin));
            self.entries.len() as u32 - 1
        });
        self.terms.insert(run, id);
        id
    }

    /// The table whose values are the entries.
    pub(crate) fn table(&self) -> TermTable {
        let mut table = self.table_of(Vec::new());
        table.values = (0..self.units.len() as u32).collect();
        table.values[PAUSE as usize] = NOTHING;
        for (run, &entry) in &self.terms {
            match run[..] {
                [unit] => table.values[unit as usize] = entry,
                _ => table.terms.push((run.clone(), entry)),
            }
        }
        table
    }

    /// A table of these terms alone.
    pub(crate) fn table_of(&self, terms: Vec<(Vec<u32>, u32)>) -> TermTable {
        let (spellings, units) = (self.spellings.lines().clone(), self.units.clone());
        TermTable {
            spellings,
            values: vec![NOTHING; units.len()],
            units,
            terms,
        }
    }
}
