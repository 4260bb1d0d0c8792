//! Finds the records that describe the same paper, from a fingerprint of each.

mod fingerprint;

use std::cmp::Reverse;

pub use fingerprint::Fingerprint;

use crate::Record;

/// A DOI with more titles than this is a supplement's or a book's.
const MOST_TITLES_OF_A_PAPER: usize = 8;

/// Sees every record once, in order, and then says which repeat another.
#[derive(Default)]
pub struct Duplicates {
    fingerprints: Vec<Fingerprint>,
}

impl Duplicates {
    pub fn observe(&mut self, record: &Record) {
        self.observe_fingerprint(Fingerprint::of(record));
    }

    /// In place of [`observe`](Self::observe), for a record that is held elsewhere.
    pub fn observe_fingerprint(&mut self, fingerprint: Fingerprint) {
        if self.fingerprints.len() == self.fingerprints.capacity() {
            // Doubling would pass 100 bytes a record while the old copy is still there.
            self.fingerprints
                .reserve_exact(self.fingerprints.len() / 4 + 16);
        }
        self.fingerprints.push(fingerprint);
    }

    /// Tells that an observed record's abstract has lost its first or last sentences. `ends` has a
    /// hash of what now stands at each such end, or 0.
    pub fn trim_abstract(&mut self, index: usize, ends: [Option<u64>; 2], is_emptied: bool) {
        let fingerprint = &mut self.fingerprints[index];
        // Without a telling title, the whole abstract is compared.
        if fingerprint.title != 0 && !fingerprint.common_title {
            let anchors = [
                &mut fingerprint.abstract_start,
                &mut fingerprint.abstract_end,
            ];
            for (anchor, end) in anchors.into_iter().zip(ends) {
                *anchor = end.map_or(*anchor, |hash| hash as u32);
            }
            fingerprint.long_abstract &= !is_emptied;
        }
    }

    #[deprecated = "use `Fingerprint::of`"]
    pub fn print(record: &Record) -> Fingerprint {
        Fingerprint::of(record)
    }

    #[deprecated = "renamed to `observe_fingerprint`"]
    pub fn observe_print(&mut self, fingerprint: Fingerprint) {
        self.observe_fingerprint(fingerprint);
    }

    pub fn finish(self) -> DuplicateGroups {
        let count = u32::try_from(self.fingerprints.len()).expect("fewer than 2^32 records");
        let mut sets = DisjointSets {
            fingerprints: self.fingerprints,
            parents: (0..count).collect(),
        };
        sets.for_each_run(
            |fingerprint| (fingerprint.doi != 0).then_some(fingerprint.doi),
            DisjointSets::join_same_doi,
        );
        for anchor in [
            |fingerprint: &Fingerprint| fingerprint.abstract_start,
            |fingerprint: &Fingerprint| fingerprint.abstract_end,
        ] {
            let key = |fingerprint: &Fingerprint| {
                (fingerprint.title != 0 && anchor(fingerprint) != 0)
                    .then(|| (fingerprint.title, anchor(fingerprint)))
            };
            sets.for_each_run(key, DisjointSets::join_where_years_agree);
        }
        let key = |fingerprint: &Fingerprint| {
            (fingerprint.title != 0 && !fingerprint.common_title)
                .then_some((fingerprint.title, fingerprint.year))
        };
        sets.for_each_run(key, DisjointSets::join_unless_distinct);
        DuplicateGroups {
            kept: (0..count).map(|index| sets.root(index)).collect(),
        }
    }
}

/// For each observed record, the one record that is kept of its paper.
pub struct DuplicateGroups {
    kept: Vec<u32>,
}

impl DuplicateGroups {
    /// The kept record that this one repeats. Being the most complete, it may come before or after it.
    pub fn repeats(&self, index: usize) -> Option<usize> {
        self.kept
            .get(index)
            .map(|&kept| kept as usize)
            .filter(|&kept| kept != index)
    }

    pub fn duplicates(&self) -> usize {
        (0..self.kept.len())
            .filter(|&index| self.repeats(index).is_some())
            .count()
    }
}

/// Records grouped by paper. A set's root is its most complete record, and carries the set's DOI.
struct DisjointSets {
    fingerprints: Vec<Fingerprint>,
    parents: Vec<u32>,
}

impl DisjointSets {
    fn fingerprint(&self, index: u32) -> &Fingerprint {
        &self.fingerprints[index as usize]
    }

    fn root(&mut self, mut index: u32) -> u32 {
        while self.parents[index as usize] != index {
            let grandparent = self.parents[self.parents[index as usize] as usize];
            self.parents[index as usize] = grandparent;
            index = grandparent;
        }
        index
    }

    /// Records with different DOIs are never joined, not even by way of a third.
    fn join(&mut self, a: u32, b: u32) {
        let mut roots = [self.root(a), self.root(b)];
        roots.sort_by_key(|&root| (Reverse(self.fingerprint(root).completeness), root));
        let [kept, other] = roots;
        let dois = roots.map(|root| self.fingerprint(root).doi);
        if dois[0] == dois[1] || dois.contains(&0) {
            self.fingerprints[kept as usize].doi = dois[0].max(dois[1]);
            self.parents[other as usize] = kept;
        }
    }

    /// Visits each run of two or more records with one key, sorted by year and DOI.
    fn for_each_run<K: Ord>(
        &mut self,
        key: impl Fn(&Fingerprint) -> Option<K>,
        visit: fn(&mut Self, &[u32]),
    ) {
        let mut order = Vec::with_capacity(self.fingerprints.len());
        order.extend(
            (0..self.parents.len() as u32).filter(|&index| key(self.fingerprint(index)).is_some()),
        );
        order.sort_unstable_by_key(|&index| {
            let fingerprint = self.fingerprint(index);
            (key(fingerprint), fingerprint.year, fingerprint.doi, index)
        });
        let mut rest = order.as_slice();
        while let Some(&first) = rest.first() {
            let shared = key(self.fingerprint(first));
            let length = rest
                .iter()
                .take_while(|&&index| key(self.fingerprint(index)) == shared)
                .count();
            if length > 1 {
                visit(self, &rest[..length]);
            }
            rest = &rest[length..];
        }
    }

    fn join_all(&mut self, run: &[u32]) {
        for pair in run.windows(2) {
            self.join(pair[0], pair[1]);
        }
    }

    /// Where a DOI is shared by different papers, it joins only equal titles or abstracts.
    fn join_same_doi(&mut self, run: &[u32]) {
        let keys: [fn(&Fingerprint) -> Option<u64>; 2] = [
            |it| Some(it.title),
            |it| (it.abstract_start != 0).then_some(it.abstract_start.into()),
        ];
        for key in keys {
            let keyed = run
                .iter()
                .filter_map(|&index| Some((key(self.fingerprint(index))?, index)));
            let mut keyed = Vec::from_iter(keyed);
            keyed.sort_unstable();
            for pair in keyed.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
                self.join(pair[0].1, pair[1].1);
            }
        }
        let mut roots = Vec::from_iter(run.iter().map(|&index| self.root(index)));
        roots.sort_unstable();
        roots.dedup();
        let differ = |a, b| self.fingerprint(a).differs_from(self.fingerprint(b));
        let is_shared = roots.len() > MOST_TITLES_OF_A_PAPER
            || (0..roots.len()).any(|at| roots[..at].iter().any(|&other| differ(roots[at], other)));
        if !is_shared {
            self.join_all(&roots);
        }
    }

    /// A paper that is online first has no year yet.
    fn join_where_years_agree(&mut self, run: &[u32]) {
        for pair in run.windows(2) {
            if [0, self.fingerprint(pair[1]).year].contains(&self.fingerprint(pair[0]).year) {
                self.join(pair[0], pair[1]);
            }
        }
    }

    /// Where DOIs or abstracts show that several papers bear a title, it identifies none.
    fn join_unless_distinct(&mut self, run: &[u32]) {
        let (mut doi, mut with_abstract) = (None, None);
        for &index in run {
            let root = self.root(index);
            let own_doi = self.fingerprint(root).doi;
            if own_doi != 0 && *doi.get_or_insert(own_doi) != own_doi {
                return;
            }
            if self.fingerprint(index).long_abstract && *with_abstract.get_or_insert(root) != root {
                return;
            }
        }
        self.join_all(run);
    }
}
