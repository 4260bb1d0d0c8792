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

#[derive(Clone, Copy)]
struct Node {
    value: u32,
    /// A bit for each unit that can follow, by the unit's number modulo 32. It saves most look-ups.
    followers: u32,
}

/// A [`TermTable`] as a trie, whose first nodes are the units.
pub(crate) struct Matcher {
    spellings: Interner,
    units: Vec<u32>,
    unknown: u32,
    nodes: Vec<Node>,
    edges: HashMap<(u32, u32), u32>,
}

impl Matcher {
    pub(crate) fn new(table: &TermTable) -> Self {
        let leaf = |value| Node {
            value,
            followers: 0,
        };
        let mut nodes: Vec<Node> = table
            .values
            .iter()
            .copied()
            .chain([NOTHING])
            .map(leaf)
            .collect();
        let mut edges = HashMap::default();
        for (run, value) in &table.terms {
            let mut node = run[0];
            for &unit in &run[1..] {
                nodes[node as usize].followers |= 1 << (unit % 32);
                node = *edges.entry((node, unit)).or_insert_with(|| {
                    nodes.push(leaf(PREFIX));
                    nodes.len() as u32 - 1
                });
            }
            nodes[node as usize].value = *value;
        }
        Self {
            spellings: table.spellings.iter().collect(),
            units: table.units.clone(),
            unknown: table.values.len() as u32,
            nodes,
            edges,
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

    /// Gives the length and value of each term that `units` begins with, the shortest first.
    #[inline]
    pub(crate) fn prefixes(&self, units: &[u32], mut found: impl FnMut(usize, u32)) {
        let mut node = units[0];
        for (index, &unit) in units.iter().enumerate().skip(1) {
            if self.nodes[node as usize].followers & 1 << (unit % 32) == 0 {
                return;
            }
            let Some(&next) = self.edges.get(&(node, unit)) else {
                return;
            };
            node = next;
            let value = self.nodes[node as usize].value;
            if value != PREFIX {
                found(index + 1, value);
            }
        }
    }

    /// Fills `values` with those of a text, taking the longest term at each place from the left.
    pub(crate) fn read(&self, mut units: &[u32], values: &mut Vec<u32>) {
        values.resize(units.len(), NOTHING);
        let mut filled = 0;
        while let Some(&first) = units.first() {
            let mut longest = (1, self.nodes[first as usize].value);
            self.prefixes(units, |length, value| longest = (length, value));
            // Whether a word is a stop word cannot be predicted, so this does not branch on it.
            values[filled] = longest.1;
            filled += usize::from(longest.1 != NOTHING);
            units = &units[longest.0..];
        }
        values.truncate(filled);
    }
}
