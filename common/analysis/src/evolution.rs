//! The themes of each period, found afresh in its own papers, and how they follow one another.

use std::collections::BTreeMap;

use rayon::prelude::*;
use redian_bibliometrics::PaperFacts;
use redian_hotspots::{Namer, Ranking, ThemeTermCounts, name_clusters};
use redian_lda::TopicCounts;
use redian_themes::{Profile, Sample, Succession, period_themes, successions};
use serde::{Deserialize, Serialize};

use crate::RunView;

const USUAL_PERIODS: u64 = 4;
/// The user's periods are followed if there are no more than this.
const MOST_PERIODS: usize = 8;
const LEAST_PAPERS: u64 = 30;
/// Of a larger period, about so many papers are drawn.
const MOST_PAPERS: u64 = 1500;
const TERMS: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evolution {
    /// Two at least.
    pub periods: Vec<PeriodThemes>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PeriodThemes {
    pub start: i32,
    pub end: i32,
    pub documents: u64,
    /// Those that were clustered.
    pub sampled: u64,
    pub themes: Vec<PeriodTheme>,
    /// From the themes of the period before.
    pub links: Vec<Succession>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PeriodTheme {
    pub name: String,
    pub terms: Vec<String>,
    /// Scaled up from the sample, if there was one.
    pub documents: u64,
    /// The number of the hotspot that has most of its papers.
    pub topic: usize,
}

impl Evolution {
    /// How many themes of the period before lead to this one, and how many of the next it leads to.
    /// None where there is no such period.
    pub fn degrees(&self, period: usize, theme: usize) -> [Option<usize>; 2] {
        let before = (period > 0).then(|| {
            self.periods[period]
                .links
                .iter()
                .filter(|link| link.to == theme)
                .count()
        });
        let after = (self.periods.get(period + 1))
            .map(|next| next.links.iter().filter(|link| link.from == theme).count());
        [before, after]
    }
}

/// The user's periods, or else a few with about equal numbers of papers.
pub(crate) fn periods(ranking: &Ranking) -> Vec<(i32, i32)> {
    let given = Vec::from_iter(
        ranking
            .periods
            .iter()
            .filter(|it| it.documents >= LEAST_PAPERS)
            .map(|it| (it.start, it.end)),
    );
    if (2..=MOST_PERIODS).contains(&given.len()) {
        return given;
    }
    let mut left: u64 = ranking.years.iter().map(|year| year.documents).sum();
    let wanted = USUAL_PERIODS.min(left / (2 * LEAST_PAPERS));
    // The papers of the period that is still open, and its first year.
    let (mut periods, mut held, mut start) = (Vec::new(), 0, None);
    for (place, year) in ranking.years.iter().enumerate() {
        held += year.documents;
        let first = *start.get_or_insert(year.year);
        let next = ranking
            .years
            .get(place + 1)
            .map_or(0, |next| next.documents);
        let fair_share = left / wanted.saturating_sub(periods.len() as u64).max(1);
        if next == 0
            || (held + next / 2 >= fair_share
                && held >= LEAST_PAPERS
                && left - held >= LEAST_PAPERS)
        {
            periods.push((first, year.year));
            (left, held, start) = (left - held, 0, None);
        }
    }
    periods
}

/// The papers that are drawn from each period.
pub(crate) struct Samples<'a> {
    view: &'a RunView,
    periods: Vec<Drawn>,
    /// Those of the shown documents that are yet to be offered.
    papers: std::slice::Iter<'a, PaperFacts>,
}

struct Drawn {
    years: (i32, i32),
    documents: u64,
    /// Each one's place, topic and words.
    papers: Vec<(u64, usize, Vec<u32>)>,
}

impl Drawn {
    fn holds(&self, paper: &PaperFacts) -> bool {
        paper
            .year
            .is_some_and(|year| (self.years.0..=self.years.1).contains(&year))
    }
}

impl<'a> Samples<'a> {
    pub fn new(view: &'a RunView, periods: &[(i32, i32)], papers: &'a [PaperFacts]) -> Self {
        let drawn = |&years| {
            let mut drawn = Drawn {
                years,
                documents: 0,
                papers: Vec::new(),
            };
            drawn.documents = papers.iter().filter(|paper| drawn.holds(paper)).count() as u64;
            drawn
        };
        Self {
            view,
            periods: periods
                .iter()
                .filter(|_| periods.len() > 1)
                .map(drawn)
                .collect(),
            papers: papers.iter(),
        }
    }

    /// Takes every trained document in turn.
    pub fn offer(&mut self, document: usize, words: Vec<u32>) {
        if self.view.model().keeps(document)
            && let Some(paper) = self.papers.next()
            && let Some(period) = self.periods.iter_mut().find(|period| period.holds(paper))
            && Sample::draws_among(document as u64, period.documents, MOST_PAPERS)
        {
            period.papers.push((document as u64, paper.topic, words));
        }
    }

    pub fn finish(self, namer: &Namer) -> Option<Evolution> {
        let view = self.view;
        let found: Vec<_> = self
            .periods
            .into_par_iter()
            .map(|drawn| themes_of(view, namer, drawn))
            .collect();
        let (mut periods, profiles): (Vec<_>, Vec<_>) = found
            .into_iter()
            .filter(|(period, _)| !period.themes.is_empty())
            .unzip();
        for (period, pair) in periods.iter_mut().skip(1).zip(profiles.windows(2)) {
            period.links = successions(&pair[0], &pair[1]);
        }
        (periods.len() > 1).then_some(Evolution { periods })
    }
}

fn themes_of(view: &RunView, namer: &Namer, mut drawn: Drawn) -> (PeriodThemes, Vec<Profile>) {
    let (fitted, mut sample) = (view.trained().fitted(), view.sample());
    let vocabulary = fitted.pipeline.words();
    drawn
        .papers
        .iter_mut()
        .for_each(|paper| paper.2.retain(|&word| (word as usize) < vocabulary.len()));
    drawn.papers.retain(|paper| !paper.2.is_empty());
    drawn
        .papers
        .iter()
        .for_each(|(document, _, words)| sample.add(*document, words));
    let (labels, profiles) = period_themes(&sample);

    // Term counts keep place 0 for papers without a theme.
    let mut counts = ThemeTermCounts::new(profiles.len() + 1, vocabulary.len());
    let (mut topics, sampled) = (
        vec![BTreeMap::<usize, u64>::new(); profiles.len()],
        labels.len() as u64,
    );
    let of_label =
        |label: &Option<u32>| TopicCounts(Vec::from_iter(label.map(|it| (it as u16 + 1, 1.0))));
    let themes = Vec::from_iter(labels.iter().map(of_label));
    counts.add((themes.iter()).zip(drawn.papers.iter().map(|paper| &paper.2[..])));
    for ((_, topic, _), label) in drawn.papers.into_iter().zip(labels) {
        label
            .into_iter()
            .for_each(|label| *topics[label as usize].entry(topic).or_default() += 1);
    }
    let mut terms = counts.best(vocabulary).split_off(1);
    terms
        .iter_mut()
        .for_each(|terms| terms.retain(|term| !view.hides(&vocabulary[term.word as usize])));
    let theme = |((name, terms), topics): (
        (String, &Vec<redian_model::ThemeTerm>),
        BTreeMap<usize, u64>,
    )| PeriodTheme {
        name,
        terms: terms
            .iter()
            .take(TERMS)
            .map(|term| vocabulary[term.word as usize].clone())
            .collect(),
        documents: (topics.values().sum::<u64>() * drawn.documents + sampled / 2) / sampled,
        topic: topics
            .into_iter()
            .rev()
            .max_by_key(|it| it.1)
            .map_or(0, |it| it.0),
    };
    let themes = name_clusters(namer, fitted, &terms)
        .into_iter()
        .zip(&terms)
        .zip(topics)
        .map(theme)
        .collect();
    let (start, end) = drawn.years;
    (
        PeriodThemes {
            start,
            end,
            documents: drawn.documents,
            sampled,
            themes,
            links: Vec::new(),
        },
        profiles,
    )
}
