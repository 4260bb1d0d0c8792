//! Numbers for strings.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use serde::{Deserialize, Serialize};

/// Strings without line ends, in one allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Lines(pub String);

impl Lines {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        let mut start = 0;
        memchr::memchr_iter(b'\n', self.0.as_bytes())
            .map(move |end| &self.0[std::mem::replace(&mut start, end + 1)..end])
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

/// A string's length and its first and last eight bytes. They identify a string of up to 16 bytes,
/// so most words are compared without reading their text.
#[derive(Clone, Copy, PartialEq, Eq)]
struct ShortKey {
    head: u64,
    tail: u64,
    length: u32,
}

impl ShortKey {
    const WHOLE: usize = 16;

    #[inline]
    fn of(text: &str) -> Self {
        let bytes = text.as_bytes();
        let (head, tail) =
            if let (Some(head), Some(tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
                (u64::from_le_bytes(*head), u64::from_le_bytes(*tail))
            } else if let (Some(head), Some(tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
                (
                    u32::from_le_bytes(*head).into(),
                    u32::from_le_bytes(*tail).into(),
                )
            } else if let (Some(&first), Some(&last)) = (bytes.first(), bytes.last()) {
                (
                    u16::from_le_bytes([first, bytes[bytes.len() / 2]]).into(),
                    last.into(),
                )
            } else {
                (0, 0)
            };
        Self {
            head,
            tail,
            length: bytes.len() as u32,
        }
    }

    #[inline]
    fn hash(self, text: &str, hasher: &RandomState) -> u64 {
        if text.len() > Self::WHOLE {
            hasher.hash_one(text)
        } else {
            hasher.hash_one((self.head, self.tail))
        }
    }
}

/// Numbers strings in the order in which they are first met.
#[derive(Default)]
pub(crate) struct Interner {
    lines: Lines,
    ends: Vec<usize>,
    ids: HashTable<(ShortKey, u32)>,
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
        let key = ShortKey::of(text);
        let is_it = |&(other, id): &(ShortKey, u32)| {
            other == key && (text.len() <= ShortKey::WHOLE || self.text(id) == text)
        };
        self.ids
            .find(key.hash(text, &self.hasher), is_it)
            .map(|&(_, id)| id)
    }

    #[inline]
    pub(crate) fn intern(&mut self, text: &str) -> u32 {
        self.get(text).unwrap_or_else(|| self.insert(text))
    }

    #[cold]
    fn insert(&mut self, text: &str) -> u32 {
        let slot = (ShortKey::of(text), self.ends.len() as u32);
        self.lines.push(text);
        self.ends.push(self.lines.0.len());
        let hash = |&(key, id): &(ShortKey, u32)| {
            key.hash(line(&self.lines, &self.ends, id), &self.hasher)
        };
        self.ids.insert_unique(hash(&slot), slot, hash);
        slot.1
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

    pub(crate) fn into_counted(mut self) -> Counted<T> {
        self.texts.lines.0.shrink_to_fit();
        self.sums.shrink_to_fit();
        Counted {
            texts: self.texts.lines,
            sums: self.sums,
        }
    }
}
