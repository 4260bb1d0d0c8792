//! The map of the papers, and the merges and splits that its graph suggests.
//!
//! The map is of the trained model's papers, so no edit or selection moves a point.

use std::collections::HashMap;

use redian_bibliometrics::PaperFacts;
use redian_hotspots::Ranking;
use redian_model::Result;
use redian_themes::{PaperMap, Sample, Suggestions, Vector};
use serde::{Deserialize, Serialize};

use crate::RunView;

/// Of a larger corpus, about so many papers are laid out.
const MOST_PAPERS: u64 = 4000;
const PART_WORDS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Point {
    /// From −1 to 1.
    pub place: [f32; 2],
    /// The number of the paper's main topic.
    pub topic: usize,
}

/// By topic number. `linkage` is the links between two groups of papers, as a part of those that
/// chance would give if they were one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Suggestion {
    Merge {
        topics: [usize; 2],
        linkage: f64,
    },
    Split {
        topic: usize,
        parts: [Vec<String>; 2],
        linkage: f64,
    },
}

/// The map of a RUN, given the words of all its trained documents.
pub(crate) fn map_papers(view: &RunView, documents: &[Vec<u32>]) -> Result<PaperMap> {
    let mut drawn = Drawn::new(view);
    documents
        .iter()
        .enumerate()
        .for_each(|(document, words)| drawn.offer(document, words));
    drawn.lay_out()
}

pub(crate) struct Drawn<'a> {
    view: &'a RunView,
    sample: Sample,
}

impl<'a> Drawn<'a> {
    pub fn new(view: &'a RunView) -> Self {
        Self {
            view,
            sample: view.sample(),
        }
    }

    pub fn offer(&mut self, document: usize, words: &[u32]) {
        if Sample::draws_among(
            document as u64,
            self.view.trained().document_count(),
            MOST_PAPERS,
        ) {
            self.sample.add(document as u64, words);
        }
    }

    fn lay_out(self) -> Result<PaperMap> {
        let topics = RunView::gather(self.view.trained(), |_, topic| topic as u32)?;
        let groups = Vec::from_iter(
            self.sample
                .documents()
                .map(|document| topics.get(document as usize).copied().unwrap_or(0)),
        );
        Ok(PaperMap::new(self.sample, &groups))
    }

    pub fn describe(
        self,
        papers: &[PaperFacts],
        ranking: &Ranking,
    ) -> Result<(Vec<Point>, Vec<Suggestion>)> {
        let (view, map) = (self.view, self.lay_out()?);
        let shown = HashMap::<usize, usize>::from_iter(
            view.shown()
                .zip(papers)
                .map(|(document, paper)| (document, paper.topic)),
        );
        let topics = Vec::from_iter(
            map.sample()
                .documents()
                .map(|document| shown.get(&(document as usize)).copied()),
        );
        let points = map
            .places()
            .iter()
            .zip(&topics)
            .filter_map(|(&place, topic)| {
                Some(Point {
                    place,
                    topic: (*topic)?,
                })
            });

        Ok((
            points.collect(),
            suggest(view, &map, &topics, ranking.background_topic),
        ))
    }
}

/// `topics` has the number of each sampled paper's main topic, or None if it is not shown.
pub(crate) fn suggest(
    view: &RunView,
    map: &PaperMap,
    topics: &[Option<usize>],
    background: usize,
) -> Vec<Suggestion> {
    let themes = topics
        .iter()
        .map(|topic| topic.filter(|&it| it != background).map(|it| it as u32));
    let found = Suggestions::new(map, &Vec::from_iter(themes));
    let vocabulary = view.trained().fitted().pipeline.words();
    let words = |part: Vector| {
        let words = part
            .into_iter()
            .map(|(word, _)| vocabulary[word as usize].clone());
        words
            .filter(|word| !view.hides(word))
            .take(PART_WORDS)
            .collect()
    };
    let merges = found
        .merges
        .into_iter()
        .map(|(topics, linkage)| Suggestion::Merge {
            topics: topics.map(|it| it as usize),
            linkage,
        });
    let splits = (found.splits.into_iter()).map(|(topic, parts, linkage)| Suggestion::Split {
        topic: topic as usize,
        parts: parts.map(words),
        linkage,
    });
    merges.chain(splits).collect()
}
