//! Filters the papers, and counts what is left.

use std::collections::BTreeMap;

use memchr::memmem::Finder;
use rayon::prelude::*;
use redian_bibliometrics::Kind;
use serde::{Deserialize, Serialize};

use super::{Papers, Topics};

const MOST_WORDS: usize = 20;
const MOST_CORNERS: usize = 200;
const LEADING: usize = 12;
const FACETS: [Kind; 4] = [Kind::Author, Kind::Institution, Kind::Venue, Kind::Keyword];

/// A paper must meet every part that is given.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Query {
    /// Its main topic is one of these.
    pub topics: Vec<usize>,
    pub years: Option<[i32; 2]>,
    /// It holds each of these words, in any letter case.
    pub text: String,
    /// It has each of these authors, venues and the like.
    pub names: Vec<(Kind, String)>,
    /// The corners of a region of the map.
    pub region: Vec<[f32; 2]>,
}

#[derive(Serialize)]
pub struct Answer {
    /// The papers that meet the query, rising.
    #[serde(skip)]
    pub papers: Vec<usize>,
    /// These two leave out their own part of the query, so that other choices stay in sight.
    pub by_topic: BTreeMap<usize, u64>,
    pub by_year: BTreeMap<i32, u64>,
    /// The commonest names of some kinds, with their papers.
    pub leading: Vec<(Kind, Vec<(String, u64)>)>,
}

impl Query {
    /// `places` are those of the atlas, which only a region needs.
    pub fn answer(&self, papers: &Papers, topics: &Topics, places: &[[f32; 2]]) -> Answer {
        let text = self.text.to_lowercase();
        let words = Vec::from_iter(text.split_whitespace().take(MOST_WORDS).map(Finder::new));
        let names = Vec::from_iter(self.names.iter().take(MOST_WORDS).map(|(kind, name)| {
            let index = papers.indexes.of(*kind);
            (
                index,
                index
                    .names
                    .iter()
                    .position(|other| other == name)
                    .map_or(u32::MAX, |place| place as u32),
            )
        }));
        let region = &self.region[..self.region.len().min(MOST_CORNERS)];
        let meets_the_rest = |&paper: &usize| {
            topics.main(paper).is_some()
                && names
                    .iter()
                    .all(|(index, name)| index.of_paper[paper].contains(name))
                && (region.is_empty()
                    || places
                        .get(paper)
                        .is_some_and(|&place| encloses(region, place)))
                && words
                    .iter()
                    .all(|word| word.find(papers.texts[paper].as_bytes()).is_some())
        };
        let candidates: Vec<usize> = (0..papers.records.len())
            .into_par_iter()
            .filter(meets_the_rest)
            .collect();

        let mut answer = Answer {
            papers: Vec::new(),
            by_topic: BTreeMap::new(),
            by_year: BTreeMap::new(),
            leading: Vec::new(),
        };
        for paper in candidates {
            let (topic, year) = (
                topics.main(paper).unwrap_or_default(),
                papers.records[paper].0.year,
            );
            let in_topics = self.topics.is_empty() || self.topics.contains(&topic);
            let in_years = self.years.is_none_or(|[first, last]| {
                year.is_some_and(|year| (first..=last).contains(&year))
            });
            *answer.by_topic.entry(topic).or_default() += u64::from(in_years);
            year.into_iter()
                .for_each(|year| *answer.by_year.entry(year).or_default() += u64::from(in_topics));
            answer
                .papers
                .extend((in_topics && in_years).then_some(paper));
        }
        let leading = |kind: Kind| {
            let index = papers.indexes.of(kind);
            let mut counts = vec![0u64; index.names.len()];
            (answer
                .papers
                .iter()
                .flat_map(|&paper| &index.of_paper[paper]))
            .for_each(|&name| counts[name as usize] += 1);
            let mut order = Vec::from_iter((0..counts.len()).filter(|&name| counts[name] > 0));
            order.sort_by_key(|&name| !counts[name]);
            let shown = order
                .into_iter()
                .filter(|&name| kind != Kind::Keyword || !topics.view.hides(&index.names[name]));
            (
                kind,
                shown
                    .take(LEADING)
                    .map(|name| (index.names[name].clone(), counts[name]))
                    .collect(),
            )
        };
        answer.leading = FACETS.into_par_iter().map(leading).collect();
        answer
    }
}

/// By the even-odd rule.
fn encloses(corners: &[[f32; 2]], [x, y]: [f32; 2]) -> bool {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let crosses = |(a, b): &(&[f32; 2], &[f32; 2])| {
        (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
    };
    edges.filter(crosses).count() % 2 == 1
}
