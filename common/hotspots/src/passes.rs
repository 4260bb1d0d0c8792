//! The three passes over the documents. Each needs the sums of the one before, and sums once for
//! the whole corpus and once for each year.

use std::collections::BTreeMap;

use redian_lda::TopicModel;
use redian_model::{Block, DocumentRow, Error, SavedModel};

use crate::columns::{self, Scorer, Totals, add_to};
use crate::impact::{Impact, Percentiles};
use crate::map_in_order;
use crate::papers::{self, Lists};

/// How often ranking reads the documents: for these passes, and once for the names.
pub const PASSES: u64 = 4;

/// `None` is the whole corpus, and any other set a year.
pub type BySet<T> = BTreeMap<Option<i32>, T>;

/// A row for each set, and a column for each topic.
#[derive(Default)]
struct Sums(BySet<Vec<f64>>);

impl Sums {
    fn row(&mut self, set: Option<i32>, topics: usize) -> &mut [f64] {
        self.0.entry(set).or_insert_with(|| vec![0.0; topics])
    }

    fn merge(&mut self, later: Self) {
        for (set, sums) in later.0 {
            add_to(self.row(set, sums.len()), &sums);
        }
    }

    fn map(&self, row: impl Fn(&[f64]) -> Vec<f64>) -> BySet<Vec<f64>> {
        self.0.iter().map(|(&set, sums)| (set, row(sums))).collect()
    }
}

fn sets(row: &DocumentRow) -> impl Iterator<Item = Option<i32>> {
    [None].into_iter().chain(row.year.map(Some))
}

/// What the first pass finds.
pub struct FirstPass {
    pub totals: BySet<Totals>,
    pub papers: Vec<Lists>,
    citations: Percentiles,
    downloads: Percentiles,
}

impl FirstPass {
    fn new(topics: usize) -> Self {
        Self {
            totals: BySet::new(),
            papers: vec![Lists::default(); topics],
            citations: Percentiles::default(),
            downloads: Percentiles::default(),
        }
    }

    fn of(model: &TopicModel, reserved: Option<usize>, rows: &[DocumentRow]) -> Self {
        let mut first_pass = Self::new(model.topics());
        for row in rows {
            let weights = model.topic_weights(&row.topics);
            let [main] = columns::strongest_but(&weights, reserved);
            sets(row).for_each(|set| first_pass.totals_of(set).add(&weights, main));
            papers::add(&mut first_pass.papers, row, &weights, main);
            first_pass.citations.add(row.year, row.citations);
            first_pass.downloads.add(row.year, row.downloads);
        }
        first_pass
    }

    fn totals_of(&mut self, set: Option<i32>) -> &mut Totals {
        let topics = self.papers.len();
        self.totals
            .entry(set)
            .or_insert_with(|| Totals::new(topics))
    }

    fn merge(&mut self, later: Self) {
        for (&set, totals) in &later.totals {
            self.totals_of(set).merge(totals);
        }
        for (lists, more) in self.papers.iter_mut().zip(later.papers) {
            lists.merge(more);
        }
        self.citations.merge(later.citations);
        self.downloads.merge(later.downloads);
    }
}

/// What all three find.
pub struct Statistics {
    pub first_pass: FirstPass,
    pub background: usize,
    pub jsd: BySet<Vec<f64>>,
    pub citations: Impact,
    pub downloads: Impact,
}

/// `reserved` is the topic that training made the background, if it made one. A `given` background
/// is taken without a search. Without `scores_years`, only the whole corpus has divergences.
pub fn run<I: Iterator<Item = Result<Block<DocumentRow>, E>>, E: From<Error>>(
    model: &TopicModel,
    reserved: Option<usize>,
    given: Option<usize>,
    scores_years: bool,
    mut documents: impl FnMut() -> Result<I, E>,
) -> Result<Statistics, E> {
    let topics = model.topics();
    let mut first_pass = FirstPass::new(topics);
    let first = |rows: &[DocumentRow]| FirstPass::of(model, reserved, rows);
    map_in_order(documents()?, first, |more| {
        first_pass.merge(more);
        Ok(())
    })?;

    let sets = |row: &DocumentRow| {
        [None]
            .into_iter()
            .chain(row.year.filter(|_| scores_years).map(Some))
    };
    let scorers = first_pass.totals.iter();
    let scorers: BySet<_> = scorers
        .map(|(&set, sums)| (set, Scorer::new(sums)))
        .collect();
    let (cited, downloaded) = (first_pass.citations.table(), first_pass.downloads.table());
    let nothing = || {
        let impacts = (Impact::new(topics), Impact::new(topics));
        (Sums::default(), vec![0.0; topics], impacts)
    };
    let second = |rows: &[DocumentRow]| {
        let (mut sums, mut squares, mut impacts) = nothing();
        for row in rows {
            let weights = model.topic_weights(&row.topics);
            for set in sets(row) {
                let scores = scorers[&set].scores(&weights);
                add_to(sums.row(set, topics), &scores);
                if set.is_none() {
                    columns::add_squares(&mut squares, &scores);
                }
            }
            impacts.0.add(&weights, cited(row.year, row.citations));
            impacts.1.add(&weights, downloaded(row.year, row.downloads));
        }
        (sums, squares, impacts)
    };
    let (mut sums, mut squares, (mut citations, mut downloads)) = nothing();
    map_in_order(documents()?, second, |(more, more_squares, impacts)| {
        sums.merge(more);
        add_to(&mut squares, &more_squares);
        citations.merge(&impacts.0);
        downloads.merge(&impacts.1);
        Ok(())
    })?;

    let scales = sums.map(columns::scales);
    let background = reserved.or(given).unwrap_or_else(|| {
        columns::background(&first_pass.totals[&None], &scales[&None], &squares)
    });
    let third = |rows: &[DocumentRow]| {
        let mut nats = Sums::default();
        for row in rows {
            let weights = model.topic_weights(&row.topics);
            for set in sets(row) {
                let scores = scorers[&set].scores(&weights);
                columns::add_divergences(nats.row(set, topics), &scores, &scales[&set], background);
            }
        }
        nats
    };
    let mut nats = Sums::default();
    map_in_order(documents()?, third, |more| {
        nats.merge(more);
        Ok(())
    })?;
    Ok(Statistics {
        first_pass,
        background,
        jsd: nats.map(columns::in_bits),
        citations,
        downloads,
    })
}

/// The background that [`run`] would find. It takes the same sums in the same order, and no others.
pub fn background(saved: &SavedModel) -> Result<usize, Error> {
    let model = &saved.fitted().model;
    let topics = model.topics();
    let mut totals = Totals::new(topics);
    let first = |rows: &[DocumentRow]| {
        let mut totals = Totals::new(topics);
        (rows.iter()).for_each(|row| totals.add(&model.topic_weights(&row.topics), None));
        totals
    };
    map_in_order(saved.documents()?, first, |more| {
        totals.merge(&more);
        Ok(())
    })?;

    let scorer = Scorer::new(&totals);
    let second = |rows: &[DocumentRow]| {
        let (mut sums, mut squares) = (vec![0.0; topics], vec![0.0; topics]);
        for row in rows {
            let scores = scorer.scores(&model.topic_weights(&row.topics));
            add_to(&mut sums, &scores);
            columns::add_squares(&mut squares, &scores);
        }
        (sums, squares)
    };
    let (mut sums, mut squares) = (vec![0.0; topics], vec![0.0; topics]);
    map_in_order(saved.documents()?, second, |(more, more_squares)| {
        add_to(&mut sums, &more);
        add_to(&mut squares, &more_squares);
        Ok(())
    })?;
    Ok(columns::background(
        &totals,
        &columns::scales(&sums),
        &squares,
    ))
}
