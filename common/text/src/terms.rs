//! From pieces to words: the table that says how, and the matcher that does it.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::Segmented;
use crate::interner::{Interner, Lines};
use crate::plurals;

/// The value of a unit or term that gives no word.
pub(crate) const NOTHING: u32 = u32::MAX;
/// The value of a run of units that only begins a term.
const PREFIX: u32 = u32::MAX - 1;

/// Spellings make units, runs of units make terms, and each of those has a value: the number of
/// a word, or of whatever is being counted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TermTable {
    pub spellings: Lines,
    /// By spelling.
    pub units: Vec<u32>,
    /// By unit.
    pub values: Vec<u32>,
    /// Runs of two or more units, in sorted order.
    pub terms: Vec<(Vec<u32>, u32)>,
}

impl TermTable {
    /// Whether every number in the table points at something, given how many values there are.
    pub(crate) fn is_sound(&self, values: usize) -> bool {
        let is_unit = |&unit: &u32| (unit as usize) < self.values.len();
        let is_value = |&value: &u32| value == NOTHING || (value as usize) < values;
        self.spellings.iter().count() == self.units.len()
            && self.units.iter().all(is_unit)
            && self.values.iter().all(is_value)
            && self
                .terms
                .iter()
                .all(|(run, value)| run.len() > 1 && run.iter().all(is_unit) && is_value(value))
    }

    /// The same table with new values, and without the spellings that can no longer matter.
    pub(crate) fn revalued(&self, new_value: impl Fn(u32) -> u32) -> Self {
        let mut needed: Vec<bool> = self
            .values
            .iter()
            .map(|&value| new_value(value) != NOTHING)
            .collect();
        for &unit in self.terms.iter().flat_map(|(run, _)| run) {
            needed[unit as usize] = true;
        }
        let spellings = || {
            self.spellings
                .iter()
                .zip(self.units.iter().map(|&unit| unit as usize))
        };
        // An unknown word is tried as a plural, so a cut word that looks like one must stay known.
        let kept: Interner = spellings()
            .filter(|&(_, unit)| needed[unit])
            .map(|(spelling, _)| spelling)
            .collect();
        for (spelling, unit) in spellings() {
            needed[unit] =
                needed[unit] || plurals::singular(spelling, |form| kept.get(form)).is_some();
        }

        let mut table = Self::default();
        let mut renumbered = vec![NOTHING; needed.len()];
        for unit in (0..needed.len()).filter(|&unit| needed[unit]) {
            renumbered[unit] = table.values.len() as u32;
            table.values.push(new_value(self.values[unit]));
        }
        for (spelling, unit) in spellings().filter(|&(_, unit)| needed[unit]) {
            table.spellings.push(spelling);
            table.units.push(renumbered[unit]);
        }
        for (run, value) in &self.terms {
            table.terms.push((
                run.iter().map(|&unit| renumbered[unit as usize]).collect(),
                new_value(*value),
            ));
        }
        table
    }
}

/// A [`TermTable`] as a trie, whose first nodes are the units.
pub(crate) struct Matcher {
    spellings: Interner,
    units: Vec<u32>,
    unknown: u32,
    /// By node.
    values: Vec<u32>,
    /// From a node, by a unit, to a node.
    edges: HashMap<(u32, u32), u32>,
    /// A Bloom filter of the edges. Few words begin a term, and one read rules the others out.
    filter: Vec<u64>,
}

impl Matcher {
    pub(crate) fn new(table: &TermTable) -> Self {
        let mut values: Vec<u32> = table.values.iter().copied().chain([NOTHING]).collect();
        let mut edges = HashMap::default();
        for (run, value) in &table.terms {
            let mut node = run[0];
            for &unit in &run[1..] {
                node = *edges.entry((node, unit)).or_insert_with(|| {
                    values.push(PREFIX);
                    values.len() as u32 - 1
                });
            }
            values[node as usize] = *value;
        }
        let mut filter = vec![0; edges.len().next_power_of_two()];
        for &edge in edges.keys() {
            let (word, bit) = filter_bit(edge, filter.len());
            filter[word] |= bit;
        }
        Self {
            spellings: table.spellings.iter().collect(),
            units: table.units.clone(),
            unknown: table.values.len() as u32,
            values,
            edges,
            filter,
        }
    }

    /// The table's spelling for each piece of a shard, or [`NOTHING`].
    pub(crate) fn spellings(&self, shard: &Segmented, try_singular: bool) -> Vec<u32> {
        let find = |piece: &str| self.spellings.get(piece);
        let singular = |piece: &str| plurals::singular(piece, find).filter(|_| try_singular);
        shard
            .pieces
            .iter()
            .map(|piece| find(piece).or_else(|| singular(piece)).unwrap_or(NOTHING))
            .collect()
    }

    pub(crate) fn units(&self, spellings: &[u32]) -> Vec<u32> {
        spellings
            .iter()
            .map(|&spelling| {
                self.units
                    .get(spelling as usize)
                    .copied()
                    .unwrap_or(self.unknown)
            })
            .collect()
    }

    #[inline]
    fn may_follow(&self, node: u32, unit: u32) -> bool {
        let (word, bit) = filter_bit((node, unit), self.filter.len());
        self.filter[word] & bit != 0
    }

    /// Gives the start, end and value of each term in `units`, by rising start and then end.
    #[inline]
    pub(crate) fn terms(&self, units: &[u32], mut found: impl FnMut(usize, usize, u32)) {
        for block in (0..units.len()).step_by(64) {
            // Gathered without a branch, because where terms begin cannot be predicted.
            let pairs = units[block..].windows(2).take(64).enumerate();
            let mut starts = pairs.fold(0, |bits, (at, pair)| {
                bits | u64::from(self.may_follow(pair[0], pair[1])) << at
            });
            while starts != 0 {
                let start = block + starts.trailing_zeros() as usize;
                starts &= starts - 1;
                let (mut node, mut end) = (units[start], start + 1);
                while let Some(&next) = self.edges.get(&(node, units[end])) {
                    (node, end) = (next, end + 1);
                    if self.values[node as usize] != PREFIX {
                        found(start, end, self.values[node as usize]);
                    }
                    if units
                        .get(end)
                        .is_none_or(|&unit| !self.may_follow(node, unit))
                    {
                        break;
                    }
                }
            }
        }
    }

    /// Fills `values` with those of a text, taking the longest term at each place from the left.
    pub(crate) fn read(&self, units: &[u32], values: &mut Vec<u32>) {
        self.read_in_place(units, values);
        compact(values);
    }

    /// The same, with a value for each unit: a term's stands at its start, and [`NOTHING`] at the rest.
    pub(crate) fn read_in_place(&self, units: &[u32], values: &mut Vec<u32>) {
        values.clear();
        values.extend(units.iter().map(|&unit| self.values[unit as usize]));
        let mut taken = 0..0;
        self.terms(units, |start, end, value| {
            if start == taken.start || start >= taken.end {
                values[start] = value;
                values[start + 1..end].fill(NOTHING);
                taken = start..end;
            }
        });
    }
}

/// Removes every [`NOTHING`]. Not `retain`, which would branch on each stop word.
pub(crate) fn compact(values: &mut Vec<u32>) {
    let mut kept = 0;
    for at in 0..values.len() {
        let value = values[at];
        values[kept] = value;
        kept += usize::from(value != NOTHING);
    }
    values.truncate(kept);
}

/// An edge's place in a filter of `words` words, a power of two.
#[inline]
fn filter_bit((node, unit): (u32, u32), words: usize) -> (usize, u64) {
    let hash = (u64::from(node) << 24 ^ u64::from(unit)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((hash >> 36) as usize & (words - 1), 1 << (hash >> 58))
}
