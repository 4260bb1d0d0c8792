//! One pass over the documents, which gives each its revised topics or the reason that it is left out.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use redian_corpus::Corpus;
use redian_lda::TopicCounts;
use redian_model::{Result, SavedModel};
use redian_types::{Dropped, Filter, Paper};

use super::{DROPPED_TOPIC, NOT_SHOWN, Revision};
use crate::replay::Step;

/// Each vector but `dropped` has an item for every trained document.
#[derive(Default)]
pub struct Documents {
    pub topics: Vec<Option<TopicCounts>>,
    /// Those of documents that are only not shown, since a selection changes no topic's words.
    pub unshown: HashMap<usize, TopicCounts>,
    pub years: Vec<Option<i32>>,
    /// Empty without a corpus.
    pub words: Vec<Vec<u32>>,
    pub dropped: Vec<Dropped>,
    /// By step.
    pub splits: BTreeMap<usize, SplitShares>,
    pub moved_titles: HashMap<String, String>,
}

/// How much of the split topic's use of each word lies in each part.
pub struct SplitShares {
    pub by_word: HashMap<u32, Vec<f64>>,
    pub overall: Vec<f64>,
}

pub fn revise(
    revision: &Revision,
    trained: &SavedModel,
    corpus: Option<&Corpus>,
    filter: &Filter,
    is_chosen: &dyn Fn(usize) -> bool,
) -> Result<Documents> {
    let (mut found, mut moved, mut drops) = (Documents::default(), HashSet::default(), false);
    for (place, step) in revision.replay.steps.iter().enumerate() {
        match step {
            Step::Split(parts, _) => {
                let shares = SplitShares {
                    by_word: HashMap::default(),
                    overall: vec![1e-9; parts.len()],
                };
                found.splits.insert(place, shares);
            }
            Step::Move(id, ..) => drop(moved.insert(id)),
            Step::Drop(..) => drops = true,
            Step::Merge(_) => {}
        }
    }
    let selects =
        filter.years().is_some() || !filter.included().is_empty() || !filter.excluded().is_empty();
    let mut papers = None;
    if let Some(corpus) = corpus {
        found.words = corpus.documents()?.collect::<Result<_>>()?;
        if found.words.len() as u64 != trained.document_count() {
            return Err(corpus.mismatch());
        }
        if selects || drops {
            let all = corpus.papers_with(&|column| column == "source" || filter.reads(column))?;
            papers =
                Some(all.filter(|row| !row.as_ref().is_ok_and(|(_, reason)| !reason.is_empty())));
        }
    }

    for block in trained.documents()? {
        for row in block?()? {
            let document = found.topics.len();
            let words = found.words.get(document).map_or(&[][..], Vec::as_slice);
            let on_split = |step, part: usize, count: f32| {
                let shares = found
                    .splits
                    .get_mut(&step)
                    .expect("each split has its shares");
                let (parts, each) = (shares.overall.len(), f64::from(count) / words.len() as f64);
                shares.overall[part] += f64::from(count);
                for &word in words {
                    shares
                        .by_word
                        .entry(word)
                        .or_insert_with(|| vec![0.0; parts])[part] += each;
                }
            };
            let counts = revision
                .replay
                .document(Some(&row.id), &row.topics, words, on_split);
            if moved.contains(&row.id) {
                found.moved_titles.insert(row.id.clone(), row.title);
            }
            let mut paper: Paper = papers
                .as_mut()
                .and_then(Iterator::next)
                .transpose()?
                .unwrap_or_default()
                .0;
            paper.record.year = row.year;
            let objection = filter
                .objection(&paper)
                .or_else(|| (!is_chosen(document)).then(|| "not chosen".into()));
            let (topics, reason) = match (counts.map(|it| revision.without_gaps(it)), objection) {
                (Ok(topics), None) => (Some(topics), None),
                (Ok(topics), Some(objection)) => {
                    found.unshown.insert(document, topics);
                    (None, Some(format!("{NOT_SHOWN}: {objection}")))
                }
                (Err(topic), _) => (None, Some(format!("{DROPPED_TOPIC} ({topic})"))),
            };
            found.topics.push(topics);
            found.years.push(row.year);
            found.dropped.extend(reason.map(|reason| Dropped {
                id: row.id,
                source: paper.record.source,
                reason,
            }));
        }
    }
    // An update may have brought a fuller copy of a moved paper, which is then kept in its place.
    for block in trained
        .dropped()?
        .filter(|_| found.moved_titles.len() < moved.len())
        .collect::<Vec<_>>()
    {
        let records = block?()?
            .into_iter()
            .filter(|record| moved.contains(&record.id));
        found
            .moved_titles
            .extend(records.map(|record| (record.id, String::new())));
    }
    Ok(found)
}
