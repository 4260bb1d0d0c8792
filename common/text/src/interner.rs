//! Numbers for strings.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use serde::{Deserialize, Serialize};

/// Strings without line ends, in one allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Lines(String);

impl Lines {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split_terminator('\n')
    }

    pub(crate) fn push(&mut self, line: &str) {
        self.0.push_str(line);
        self.0.push('\n');
    }
}

impl<'a> FromIterator<&'a str> for Lines {
    fn from_iter<I: IntoIterator<Item = &'a str>>(lines: I) -> Self {
        let mut all = Self::default();
        lines.into_iter().for_each(|line| all.push(line));
        all
    }
}

/// Numbers strings in the order in which they are first met.
#[derive(Default)]
pub(crate) struct Interner {
    lines: Lines,
    ends: Vec<usize>,
    ids: HashTable<u32>,
    hasher: RandomState,
}

impl Interner {
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn text(&self, id: u32) -> &str {
        line(&self.lines, &self.ends, id)
    }

    #[inline]
    pub(crate) fn get(&self, text: &str) -> Option<u32> {
        self.ids
            .find(self.hasher.hash_one(text), |&id| self.text(id) == text)
            .copied()
    }

    #[inline]
    pub(crate) fn intern(&mut self, text: &str) -> u32 {
        self.get(text).unwrap_or_else(|| self.insert(text))
    }

    #[cold]
    fn insert(&mut self, text: &str) -> u32 {
        let id = self.ends.len() as u32;
        self.lines.push(text);
        self.ends.push(self.lines.0.len());
        let rehash = |&id: &u32| self.hasher.hash_one(line(&self.lines, &self.ends, id));
        self.ids
            .insert_unique(self.hasher.hash_one(text), id, rehash);
        id
    }

    pub(crate) fn lines(&self) -> &Lines {
        &self.lines
    }
}

impl<'a> FromIterator<&'a str> for Interner {
    fn from_iter<I: IntoIterator<Item = &'a str>>(texts: I) -> Self {
        let mut interner = Self::default();
        for text in texts {
            interner.intern(text);
        }
        interner
    }
}

#[inline]
fn line<'a>(lines: &'a Lines, ends: &[usize], id: u32) -> &'a str {
    let start = id.checked_sub(1).map_or(0, |before| ends[before as usize]);
    &lines.0[start..ends[id as usize] - 1]
}

/// A sum for each distinct string.
#[derive(Default)]
pub(crate) struct Counter<T> {
    texts: Interner,
    sums: Vec<T>,
}

/// A [`Counter`] without its index, to keep or to send.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Counted<T> {
    pub texts: Lines,
    pub sums: Vec<T>,
}

impl<T: Copy + Default + std::ops::AddAssign> Counter<T> {
    pub(crate) fn add(&mut self, text: &str, amount: T) {
        let id = self.texts.intern(text) as usize;
        self.sums.resize(self.texts.len(), T::default());
        self.sums[id] += amount;
    }

    pub(crate) fn merge(&mut self, other: &Counted<T>) {
        for (text, &amount) in other.texts.iter().zip(&other.sums) {
            self.add(text, amount);
        }
    }

    /// In an order that depends on how the sums arrived.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, T)> {
        self.texts.lines.iter().zip(self.sums.iter().copied())
    }

    pub(crate) fn into_counted(self) -> Counted<T> {
        Counted {
            texts: self.texts.lines,
            sums: self.sums,
        }
    }
}
