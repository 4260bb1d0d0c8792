//! All that the papers' years say of the topics.

use crate::calendar::{self, Coverage, THIN_DOCUMENTS};
use crate::columns::Totals;
use crate::heat::{self, Recent};
use crate::order::{self, Falling, SortKey};
use crate::passes::Statistics;
use crate::{Growth, InYear, NoTrends, Stage, TINY_DOCUMENTS, Year, growth, stage};

pub struct OverTime {
    pub years: Vec<Year>,
    pub stray_years: Vec<Year>,
    pub undated: u64,
    pub coverage: Coverage,
    /// By topic, as are the next two.
    pub growth: Result<Vec<Growth>, NoTrends>,
    pub recent: Vec<Recent>,
    pub stages: Option<Vec<(Stage, f64)>>,
    /// By year, and then by topic. Empty if the years were not scored.
    pub yearly: Vec<Vec<InYear>>,
}

impl OverTime {
    pub fn new(found: &Statistics) -> Self {
        let by_set = &found.first_pass.totals;
        let all = &by_set[&None];
        let dated = by_set
            .iter()
            .filter_map(|(&year, of)| Some((year?, of.documents)));
        let undated = all.documents - dated.clone().map(|(_, count)| count).sum::<u64>();
        let (years, stray_years) = calendar::separate_strays(dated);
        let by_year = Vec::from_iter(years.iter().map(|of| (of.year, &by_set[&Some(of.year)])));
        let (growth, coverage) = (growth::of_topics(&by_year), Coverage::of(&years));
        let stages = growth.is_ok().then(|| {
            let least = coverage.least_documents.max(THIN_DOCUMENTS);
            stage::of_topics(&by_year[coverage.skipped..], least)
        });
        let yearly = by_year.iter().filter_map(|&(year, totals)| {
            Some(in_year(
                totals,
                found.jsd.get(&Some(year))?,
                found.background,
            ))
        });
        Self {
            // Years that are too few for a trend say nothing of heat either.
            recent: heat::recent(all, if growth.is_ok() { &by_year } else { &[] }),
            yearly: yearly.collect(),
            years,
            stray_years,
            undated,
            coverage,
            growth,
            stages,
        }
    }
}

/// Every topic among one year's documents.
fn in_year(totals: &Totals, jsd: &[f64], background: usize) -> Vec<InYear> {
    let key = |topic| SortKey {
        background: topic == background,
        is_empty: false,
        tiny: totals.strongest_in[topic] < TINY_DOCUMENTS,
        // With one document, every topic has the same divergence.
        measure: Falling(match totals.documents {
            1 => totals.share(topic),
            _ => jsd[topic],
        }),
        topic,
    };
    let point = |(topic, rank): (usize, usize)| InYear {
        share: totals.share(topic),
        documents: totals.strongest_in[topic],
        rank,
    };
    let ranks = order::ranks((0..jsd.len()).map(key));
    ranks.into_iter().enumerate().map(point).collect()
}
