//! The counts of each name, each topic's leading names, and the bursts of references.

use std::collections::BTreeMap;

use redian_hotspots::{burst_spans, log_likelihood_ratio};
use serde::{Deserialize, Serialize};

use crate::{Index, Kind, PaperFacts};

const MOST_ROWS: usize = 1_000_000;
const LEADERS: usize = 5;
/// A topic cites a work far more than the rest do if its papers are so many times as likely to.
const LEAST_LIFT: u64 = 2;
const LEAST_CITING: u64 = 3;
const LEAST_BURST_PAPERS: u64 = 5;
/// A work that is often cited for longer than this has had an era, and no burst.
const MOST_BURST_YEARS: i32 = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Table {
    pub kind: Kind,
    /// Those in most papers first, and at most a million.
    pub items: Vec<Item>,
    /// How many there are in all.
    pub names: u64,
    /// Those that have a name of this kind.
    pub papers: u64,
    /// By topic.
    pub leaders: BTreeMap<usize, Vec<Leader>>,
}

/// All figures are of the papers that have the name: for a reference, of those that cite it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Item {
    pub name: String,
    pub documents: u64,
    /// Each paper counts 1 in all, shared among its names.
    pub fractional: f64,
    pub citations: Option<u64>,
    /// The first and the last.
    pub years: Option<[i32; 2]>,
    pub mean_year: Option<f64>,
    /// The commonest main topic.
    pub topic: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Leader {
    pub name: String,
    /// In the topic, and in all.
    pub documents: u64,
    pub all_documents: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReferenceBurst {
    /// Its place in the table of references.
    pub reference: usize,
    pub start: i32,
    pub end: i32,
    pub strength: f64,
    pub documents: u64,
}

/// Each name's place, with a value of each paper that has it, sorted.
fn uses<T: Ord + Copy>(
    index: &Index,
    papers: &[PaperFacts],
    value: impl Fn(&PaperFacts) -> Option<T>,
) -> Vec<(u32, T)> {
    let valued = index
        .of_paper
        .iter()
        .zip(papers)
        .filter_map(|(names, paper)| Some((names, value(paper)?)));
    let mut uses = Vec::from_iter(
        valued.flat_map(|(names, value)| names.iter().map(move |&name| (name, value))),
    );
    uses.sort_unstable();
    uses
}

impl Table {
    pub(crate) fn new(kind: Kind, index: &Index, papers: &[PaperFacts]) -> Self {
        let mut items = vec![Item::default(); index.names.len()];
        let (mut year_sums, mut topic_papers) = (
            vec![(0i64, 0u32); items.len()],
            BTreeMap::<usize, u64>::new(),
        );
        for (names, paper) in index
            .of_paper
            .iter()
            .zip(papers)
            .filter(|(names, _)| !names.is_empty())
        {
            *topic_papers.entry(paper.topic).or_default() += 1;
            for &name in names {
                let (item, sum) = (&mut items[name as usize], &mut year_sums[name as usize]);
                item.documents += 1;
                item.fractional += 1.0 / names.len() as f64;
                if let Some(citations) = paper.citations {
                    *item.citations.get_or_insert(0) += u64::from(citations);
                }
                if let Some(year) = paper.year {
                    item.years = Some(
                        item.years
                            .map_or([year; 2], |[first, last]| [first.min(year), last.max(year)]),
                    );
                    *sum = (sum.0 + i64::from(year), sum.1 + 1);
                    item.mean_year = Some(sum.0 as f64 / f64::from(sum.1));
                }
            }
        }

        let all: u64 = topic_papers.values().sum();
        let (mut most, mut scored) = (
            vec![0; items.len()],
            BTreeMap::<usize, Vec<(f64, usize, u64)>>::new(),
        );
        for run in uses(index, papers, |paper| Some(paper.topic as u32)).chunk_by(|a, b| a == b) {
            let (name, topic, count) = (run[0].0 as usize, run[0].1 as usize, run.len() as u64);
            if count > most[name] {
                (most[name], items[name].topic) = (count, topic);
            }
            let (own, everywhere) = (topic_papers[&topic], items[name].documents);
            let score = match kind {
                Kind::Reference
                    if count >= LEAST_CITING
                        && count * (all - own) >= LEAST_LIFT * (everywhere - count) * own =>
                {
                    log_likelihood_ratio((count, own), (everywhere, all))
                }
                Kind::Reference => continue,
                _ if count < 2 => continue,
                _ => count as f64,
            };
            scored.entry(topic).or_default().push((score, name, count));
        }
        let leaders = |(topic, mut scored): (usize, Vec<(f64, usize, u64)>)| {
            scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            let leader = |&(_, name, documents): &(f64, usize, u64)| Leader {
                name: index.names[name].clone(),
                documents,
                all_documents: items[name].documents,
            };
            (topic, scored.iter().take(LEADERS).map(leader).collect())
        };
        let leaders = scored.into_iter().map(leaders).collect();
        items.truncate(MOST_ROWS);
        items
            .iter_mut()
            .zip(&index.names)
            .for_each(|(item, name)| item.name.clone_from(name));
        Self {
            kind,
            items,
            names: index.names.len() as u64,
            papers: all,
            leaders,
        }
    }
}

/// Bursts that chance could give among so many references are left out.
pub fn bursts(index: &Index, papers: &[PaperFacts]) -> Vec<ReferenceBurst> {
    let mut sizes = BTreeMap::<i32, u64>::new();
    for (_, paper) in index
        .of_paper
        .iter()
        .zip(papers)
        .filter(|(names, _)| !names.is_empty())
    {
        paper
            .year
            .into_iter()
            .for_each(|year| *sizes.entry(year).or_default() += 1);
    }
    let (years, sizes): (Vec<i32>, Vec<u64>) = sizes.into_iter().unzip();
    let (mut bursts, mut tested) = (Vec::new(), 1u32);
    let uses = uses(index, papers, |paper| paper.year);
    let cited = uses
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|run| run.len() as u64 >= LEAST_BURST_PAPERS);
    for run in cited.filter(|run| years.len() > 1 && (run[0].0 as usize) < MOST_ROWS) {
        let mut counts = vec![0; years.len()];
        run.iter()
            .for_each(|&(_, year)| counts[years.partition_point(|&other| other < year)] += 1);
        tested += 1;
        bursts.extend(
            burst_spans(&counts, &sizes)
                .into_iter()
                .map(|(span, strength)| ReferenceBurst {
                    reference: run[0].0 as usize,
                    start: years[span.start],
                    end: years[span.end - 1],
                    strength,
                    documents: counts[span].iter().sum(),
                }),
        );
    }
    let chance = libm::log(tested.into());
    bursts.retain(|it| {
        it.documents >= LEAST_BURST_PAPERS
            && it.end - it.start < MOST_BURST_YEARS
            && it.strength >= chance
    });
    bursts.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    bursts
}
