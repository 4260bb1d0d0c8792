//! The counterparts that the user has chosen or refused. Topics go by their numbers.

use std::collections::BTreeSet;

#[derive(Default)]
pub struct ChosenPairs {
    /// No topic is in two of them.
    pub pairs: Vec<[usize; 2]>,
    /// These are in none of the pairs, and get no counterpart.
    pub unpaired: BTreeSet<usize>,
}

impl ChosenPairs {
    /// Whether the user has decided this topic's counterpart.
    pub fn decide(&self, topic: usize) -> bool {
        self.unpaired.contains(&topic) || self.pairs.as_flattened().contains(&topic)
    }

    pub(crate) fn pair(&mut self, topics: [usize; 2]) {
        topics.into_iter().for_each(|topic| self.forget(topic));
        self.pairs.push(topics);
    }

    pub(crate) fn unpair(&mut self, topic: usize) {
        self.forget(topic);
        self.unpaired.insert(topic);
    }

    pub(crate) fn forget(&mut self, topic: usize) {
        self.pairs.retain(|pair| !pair.contains(&topic));
        self.unpaired.remove(&topic);
    }

    /// The topic that stays takes the other's counterpart, unless its own is decided.
    pub(crate) fn merge(&mut self, kept: usize, other: usize) {
        if !self.decide(kept) {
            let topics = self.pairs.as_flattened_mut().iter_mut();
            topics.filter(|it| **it == other).for_each(|it| *it = kept);
        }
        self.forget(other);
    }
}
