//! The three passes over the documents. Each needs the sums of the one before, and sums once for
//! all documents and once for each year. In two languages, it does so for each language too.

use std::collections::BTreeMap;

use redian_lda::TopicModel;
use redian_model::{Block, DocumentRow, Error, SavedModel};
use redian_types::are_two_languages;

use crate::columns::{self, Scorer, Totals, add_to};
use crate::impact::{Impact, Percentiles};
use crate::languages::Languages;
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

fn sets(row: &DocumentRow) -> impl Iterator<Item = Option<i32>> + use<> {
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

    fn documents(&self) -> u64 {
        self.totals.get(&None).map_or(0, |all| all.documents)
    }

    /// Only the whole corpus lists papers.
    fn of(topics: usize, reserved: Option<usize>, is_whole: bool, rows: Weighed) -> Self {
        let mut first_pass = Self::new(topics);
        for (row, weights) in rows {
            let [main] = columns::strongest_but(&weights, reserved);
            sets(row).for_each(|set| first_pass.totals_of(set).add(&weights, main));
            if is_whole {
                papers::add(&mut first_pass.papers, row, &weights, main);
            }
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

/// Documents, each with its weights.
type Weighed<'a, 'b> = &'a mut dyn Iterator<Item = (&'b DocumentRow, Vec<f64>)>;

/// Scope 0 is the whole corpus. Scopes 1 and 2 are the languages, each with only its own topics.
struct Scopes<'a> {
    model: &'a TopicModel,
    languages: Option<&'a Languages>,
}

impl Scopes<'_> {
    /// How many topics each has.
    fn topics(&self) -> Vec<usize> {
        let of_languages = self.languages.iter().flat_map(|it| &it.topics);
        let whole = [self.model.topics()].into_iter();
        whole.chain(of_languages.map(Vec::len)).collect()
    }

    /// Sums each block of documents in each scope, and merges the sums in order.
    fn pass<T: Send, E: From<Error>>(
        &self,
        documents: impl Iterator<Item = Result<Block<DocumentRow>, E>>,
        sum: impl Fn(usize, Weighed) -> T + Sync,
        mut merge: impl FnMut(usize, T),
    ) -> Result<(), E> {
        let of_block = |rows: &[DocumentRow]| {
            let weights = |row: &DocumentRow| self.model.topic_weights(&row.topics);
            let mut sums = vec![sum(0, &mut rows.iter().map(|row| (row, weights(row))))];
            if let Some(languages) = self.languages {
                for language in 0..2 {
                    let own = rows
                        .iter()
                        .filter(|row| languages.of_document(row) == language);
                    let within = |row| (row, languages.weights_within(language, &weights(row)));
                    sums.push(sum(1 + language, &mut own.map(within)));
                }
            }
            sums
        };
        map_in_order(documents, of_block, |sums| {
            (sums.into_iter().enumerate()).for_each(|(scope, sums)| merge(scope, sums));
            Ok(())
        })
    }
}

/// What the second pass finds.
struct SecondPass {
    scores: Sums,
    squared_scores: Vec<f64>,
    citations: Impact,
    downloads: Impact,
}

impl SecondPass {
    fn new(topics: usize) -> Self {
        Self {
            scores: Sums::default(),
            squared_scores: vec![0.0; topics],
            citations: Impact::new(topics),
            downloads: Impact::new(topics),
        }
    }

    fn merge(&mut self, later: Self) {
        self.scores.merge(later.scores);
        add_to(&mut self.squared_scores, &later.squared_scores);
        self.citations.merge(&later.citations);
        self.downloads.merge(&later.downloads);
    }
}

/// The statistics of the whole corpus, and then those of the `languages` if both have papers enough.
///
/// `reserved` is the topic that training made the background, if it made one. A `given` background
/// is taken without a search. Without `scores_years`, no year has divergences.
pub fn run<I: Iterator<Item = Result<Block<DocumentRow>, E>>, E: From<Error>>(
    model: &TopicModel,
    languages: Option<&Languages>,
    [reserved, given]: [Option<usize>; 2],
    scores_years: bool,
    mut documents: impl FnMut() -> Result<I, E>,
) -> Result<Vec<Statistics>, E> {
    let mut scopes = Scopes { model, languages };
    let topics = scopes.topics();
    let mut firsts = Vec::from_iter(topics.iter().copied().map(FirstPass::new));
    scopes.pass(
        documents()?,
        |scope, rows| FirstPass::of(topics[scope], reserved, scope == 0, rows),
        |scope, more| firsts[scope].merge(more),
    )?;
    if let [_, others, chinese] = &firsts[..]
        && !are_two_languages([others.documents(), chinese.documents()])
    {
        scopes.languages = None;
        firsts.truncate(1);
    }

    let sets = |row: &DocumentRow| sets(row).filter(|set| scores_years || set.is_none());
    let scorers = Vec::from_iter(firsts.iter().map(|first| {
        BySet::from_iter(
            first
                .totals
                .iter()
                .map(|(&set, sums)| (set, Scorer::new(sums))),
        )
    }));
    let percentiles = Vec::from_iter(
        firsts
            .iter()
            .map(|it| (it.citations.table(), it.downloads.table())),
    );
    let second = |scope: usize, rows: Weighed| {
        let (mut sums, (cited, downloaded)) = (SecondPass::new(topics[scope]), &percentiles[scope]);
        for (row, weights) in rows {
            for set in sets(row) {
                let scores = scorers[scope][&set].scores(&weights);
                add_to(sums.scores.row(set, topics[scope]), &scores);
                if set.is_none() {
                    columns::add_squares(&mut sums.squared_scores, &scores);
                }
            }
            sums.citations.add(&weights, cited(row.year, row.citations));
            sums.downloads
                .add(&weights, downloaded(row.year, row.downloads));
        }
        sums
    };
    let mut seconds = Vec::from_iter(scopes.topics().into_iter().map(SecondPass::new));
    scopes.pass(documents()?, second, |scope, more| {
        seconds[scope].merge(more)
    })?;

    let scales = Vec::from_iter(seconds.iter().map(|it| it.scores.map(columns::scales)));
    let background = reserved.or(given).unwrap_or_else(|| {
        columns::background(
            &firsts[0].totals[&None],
            &scales[0][&None],
            &seconds[0].squared_scores,
        )
    });
    let third = |scope: usize, rows: Weighed| {
        let mut nats = Sums::default();
        for (row, weights) in rows {
            for set in sets(row) {
                let (scores, sums) = (
                    scorers[scope][&set].scores(&weights),
                    nats.row(set, topics[scope]),
                );
                columns::add_divergences(sums, &scores, &scales[scope][&set], background);
            }
        }
        nats
    };
    let mut nats = Vec::from_iter(firsts.iter().map(|_| Sums::default()));
    scopes.pass(documents()?, third, |scope, more| nats[scope].merge(more))?;

    drop(percentiles);
    let statistics = |((first_pass, second), nats): ((_, SecondPass), Sums)| Statistics {
        first_pass,
        background,
        jsd: nats.map(columns::in_bits),
        citations: second.citations,
        downloads: second.downloads,
    };
    Ok(firsts
        .into_iter()
        .zip(seconds)
        .zip(nats)
        .map(statistics)
        .collect())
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
