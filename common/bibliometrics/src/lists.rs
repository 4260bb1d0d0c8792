//! A list of numbers for each paper. They share one allocation, since most have few items or none.

use std::ops::Index;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lists {
    items: Vec<u32>,
    /// Where each list ends in `items`. The empty lists before the first item have no entry.
    ends: Vec<usize>,
    leading_empty: usize,
}

impl Lists {
    pub fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.items.extend(list);
        match self.items.len() {
            0 => self.leading_empty += 1,
            end => self.ends.push(end),
        }
    }

    pub fn len(&self) -> usize {
        self.leading_empty + self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.len()).map(|paper| &self[paper])
    }

    /// Of all lists, in order.
    pub fn items(&self) -> &[u32] {
        &self.items
    }

    /// Each list's new numbers, rising and once each.
    pub(crate) fn renumbered(self, number: impl Fn(u32) -> Option<u32>) -> Self {
        let (mut lists, mut list) = (Self::default(), Vec::new());
        for items in self.iter() {
            list.extend(items.iter().filter_map(|&item| number(item)));
            list.sort_unstable();
            list.dedup();
            lists.push(list.drain(..));
        }
        lists
    }
}

impl Index<usize> for Lists {
    type Output = [u32];

    fn index(&self, paper: usize) -> &[u32] {
        let Some(place) = paper.checked_sub(self.leading_empty) else {
            return &[];
        };
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.items[start..self.ends[place]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_come_back_wherever_the_empty_ones_are() {
        for pattern in 0..81 {
            let list = |paper: u32| {
                Vec::from_iter((0..pattern / 3u32.pow(paper) % 3).map(|it| it + paper))
            };
            let given = Vec::from_iter((0..4).map(list));
            let mut lists = Lists::default();
            given.iter().for_each(|list| lists.push(list.clone()));
            assert_eq!(Vec::from_iter(lists.iter()), given);
            assert_eq!(lists.items(), given.concat());
        }
    }
}
