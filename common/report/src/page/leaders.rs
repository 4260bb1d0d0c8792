//! The hottest topics of each year and of each period.

use redian_hotspots::Hotspot;

use super::Mention;
use crate::Report;
use crate::numbers::{grouped, span};

const LEADERS: usize = 5;

pub struct Leaders<'a> {
    pub id: &'static str,
    pub title: &'static str,
    pub file: &'static str,
    /// What a row is.
    pub unit: &'static str,
    pub places: usize,
    /// The latest first.
    pub rows: Vec<Row<'a>>,
}

pub struct Row<'a> {
    pub years: String,
    pub documents: String,
    pub cautions: Vec<&'static str>,
    pub leaders: Vec<Option<Mention<'a>>>,
}

/// By period, if there are periods, and by year.
pub fn tables<'a>(report: &Report<'a>) -> Vec<Leaders<'a>> {
    let (ranking, places) = (report.ranking, LEADERS.min(report.topics() - 1));
    let few = report.t("Few papers", "文献少");
    let periods = ranking
        .periods
        .iter()
        .enumerate()
        .map(|(place, period)| Row {
            years: span(period.start, period.end),
            documents: grouped(period.documents),
            cautions: Vec::from_iter(
                (period.documents < redian_hotspots::THIN_DOCUMENTS).then_some(few),
            ),
            leaders: hottest(report, places, |of| {
                (of.periods[place].heat_rank, of.periods[place].documents)
            }),
        });
    let years = ranking
        .years
        .iter()
        .enumerate()
        .skip(report.skipped_years());
    let years = years.map(|(place, year)| {
        let cautions = [
            (year.thin || ranking.coverage.is_sparse(year)).then_some(few),
            year.partial.then(|| report.t("Incomplete?", "可能不全")),
        ];
        Row {
            years: year.year.to_string(),
            documents: grouped(year.documents),
            cautions: cautions.into_iter().flatten().collect(),
            leaders: hottest(report, places, |of| {
                (of.yearly_heat_ranks[place], of.course[place].documents)
            }),
        }
    });
    let tables = [
        Leaders {
            id: "by-period",
            title: report.t("The hottest in each period", "各时期热点排名"),
            file: "periods.csv",
            unit: report.t("Period", "时期"),
            places,
            rows: periods.rev().collect(),
        },
        Leaders {
            id: "by-year",
            title: report.t("The hottest in each year", "各年热点排名"),
            file: "trends.csv",
            unit: report.t("Year", "年份"),
            places,
            rows: years.rev().collect(),
        },
    ];
    Vec::from_iter(tables.into_iter().filter(|table| !table.rows.is_empty()))
}

/// `standing` gives a topic's rank by heat and the papers that it leads. One that leads none was no
/// hotspot at that time.
fn hottest<'a>(
    report: &Report<'a>,
    places: usize,
    standing: impl Fn(&Hotspot) -> (Option<usize>, u64),
) -> Vec<Option<Mention<'a>>> {
    let mut present = report.by_topic.clone();
    present.retain(|hotspot| matches!(standing(hotspot), (Some(_), 1..)));
    present.sort_by_key(|hotspot| standing(hotspot));
    let mention = |place: usize| {
        let hotspot = *present.get(place)?;
        let figure = format!("({})", grouped(standing(hotspot).1));
        Some(Mention { hotspot, figure })
    };
    (0..places).map(mention).collect()
}
