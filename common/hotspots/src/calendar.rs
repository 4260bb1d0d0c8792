//! The years of a corpus, and which of them to read with care.

use serde::{Deserialize, Serialize};

/// A year with fewer documents is thin.
pub const THIN_DOCUMENTS: u64 = 20;
/// A year with under a fiftieth of the busiest year's papers is often one venue or one issue.
const SPARSE_PART: u64 = 50;
/// A sparse start is skipped only if it lasts so many years.
const SPARSE_YEARS: u32 = 5;
/// Years that lie farther than this from all others, and hold few papers, are taken as mistyped:
/// one such paper would outweigh the rest in every slope.
const STRAY_GAP: u32 = 15;
const STRAY_DOCUMENTS: u64 = 2;
const STRAY_PART: u64 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Year {
    pub year: i32,
    pub documents: u64,
    /// It has under 20 documents.
    pub thin: bool,
    /// It is the last, and has under half the documents of the one before.
    pub partial: bool,
}

/// Splits the years, which come in rising order, into the usable years and the stray ones.
pub fn separate_strays(documents: impl Iterator<Item = (i32, u64)>) -> (Vec<Year>, Vec<Year>) {
    let year = |(year, documents)| Year {
        year,
        documents,
        thin: documents < THIN_DOCUMENTS,
        partial: false,
    };
    let all: Vec<Year> = documents.map(year).collect();
    let size = |years: &[Year]| years.iter().map(|year| year.documents).sum::<u64>();
    let groups = || all.chunk_by(|a, b| a.year.abs_diff(b.year) <= STRAY_GAP);
    let few = STRAY_DOCUMENTS.max(size(&all) / STRAY_PART);
    let has_large_group = groups().any(|group| size(group) > few);
    let (stray, usable): (Vec<_>, Vec<_>) =
        groups().partition(|group| has_large_group && size(group) <= few);
    let mut usable = usable.concat();
    if let [.., before, last] = usable.as_mut_slice() {
        last.partial = 2 * last.documents < before.documents;
    }
    (usable, stray.concat())
}

/// Which years have papers enough to set an axis or decide a stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Coverage {
    /// How many years come before the corpus gets going. Curves, stages and bursts skip them.
    pub skipped: usize,
    /// A year with fewer documents is sparse. It is 0 if the other years are too few to judge by.
    pub least_documents: u64,
}

impl Coverage {
    pub fn of(years: &[Year]) -> Self {
        let sizes = || years.iter().map(|year| year.documents);
        let all: u64 = sizes().sum();
        let least = THIN_DOCUMENTS.max(sizes().max().unwrap_or(0) / SPARSE_PART);
        let full = || sizes().filter(|&size| size >= least);
        let are_enough = full().count() > 1 && 5 * full().sum::<u64>() >= 4 * all;
        let least_documents = if are_enough { least } else { 0 };

        let mut so_far = 0;
        let is_early = |size: &u64| {
            so_far += size;
            so_far <= all / SPARSE_PART || *size < least_documents
        };
        let early = sizes().take_while(is_early).count();
        let skipped = match &years[early..] {
            [start, _, _, ..] if start.year.abs_diff(years[0].year) >= SPARSE_YEARS => early,
            _ => 0,
        };
        Self {
            skipped,
            least_documents,
        }
    }

    pub fn is_sparse(&self, year: &Year) -> bool {
        year.documents < self.least_documents
    }
}

/// The years of one or two papers that each weigh over a third in every slope.
pub fn overweight_years(years: &[Year]) -> Vec<Year> {
    let sum = |term: &dyn Fn(f64) -> f64| -> f64 {
        let each = years.iter();
        each.map(|of| of.documents as f64 * term(of.year.into()))
            .sum()
    };
    let middle = sum(&|year| year) / sum(&|_| 1.0);
    let leverage = |year: f64| (year - middle) * (year - middle);
    let all = sum(&leverage);
    let outweighs = |of: &&Year| {
        of.documents <= STRAY_DOCUMENTS
            && 3.0 * of.documents as f64 * leverage(of.year.into()) > all
    };
    years.iter().filter(outweighs).copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn years(documents: &[(i32, u64)]) -> [Vec<i32>; 2] {
        let (usable, stray) = separate_strays(documents.iter().copied());
        [usable, stray].map(|years| years.iter().map(|year| year.year).collect())
    }

    #[test]
    fn only_a_few_papers_far_from_all_others_are_stray() {
        let mistyped = [(1019, 1), (2005, 1), (2019, 50), (2020, 50), (2091, 2)];
        assert_eq!(years(&mistyped), [vec![2005, 2019, 2020], vec![1019, 2091]]);
        assert_eq!(years(&[(1900, 30), (2020, 70)]), [vec![1900, 2020], vec![]]);
        assert_eq!(years(&[(1900, 1), (2020, 1)]), [vec![1900, 2020], vec![]]);
    }

    #[test]
    fn a_lone_paper_is_overweight_only_far_from_a_narrow_corpus() {
        let overweight = |documents: &[(i32, u64)]| {
            let (years, _) = separate_strays(documents.iter().copied());
            Vec::from_iter(overweight_years(&years).iter().map(|year| year.year))
        };
        // Against the others' 25, its leverage is about 12² or 2².
        assert_eq!(overweight(&[(2008, 1), (2019, 50), (2020, 50)]), [2008]);
        assert!(overweight(&[(2018, 1), (2019, 50), (2020, 50)]).is_empty());
        assert!(overweight(&[(2008, 9), (2019, 50), (2020, 50)]).is_empty());
        assert!(overweight(&[]).is_empty());
    }

    #[test]
    fn only_a_long_and_sparse_start_is_skipped() {
        let coverage =
            |years: &[(i32, u64)]| Coverage::of(&separate_strays(years.iter().copied()).0);
        let body = [(2018, 100), (2019, 100), (2020, 100)];
        let after = |start: &[(i32, u64)]| coverage(&[start, &body].concat()).skipped;
        assert_eq!(after(&[(2005, 2), (2010, 3), (2017, 19)]), 3);
        assert_eq!(after(&[(2016, 2), (2017, 3)]), 0);
        assert_eq!(after(&[(2005, 30)]), 0);
        assert_eq!(coverage(&[]), Coverage::default());
        let large = coverage(&[(2017, 60), (2018, 5000), (2019, 4000)]);
        assert_eq!(large.least_documents, 100);
        let small = coverage(&[(2017, 15), (2018, 25), (2019, 25)]);
        assert_eq!(small.least_documents, 0);
    }

    #[test]
    fn thin_and_partial_years_are_marked() {
        let marks = |last| {
            let (years, _) = separate_strays([(2001, 19), (2002, 60), (2003, last)].into_iter());
            let marks = years.iter().map(|year| (year.thin, year.partial));
            marks.collect::<Vec<_>>()
        };
        assert_eq!(marks(29), [(true, false), (false, false), (false, true)]);
        assert_eq!(marks(30)[2], (false, false));
    }
}
