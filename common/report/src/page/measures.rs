//! The columns of numbers in the page's ranking.

use redian_hotspots::{Hotspot, RankBy};

use crate::Report;
use crate::numbers::{fixed, grouped, percent, percentile, points};
use crate::report::slope;

pub struct Column {
    pub name: &'static str,
    /// The rows come in its order.
    pub is_sorted: bool,
    /// A phone shows it too.
    pub is_main: bool,
    /// By rising topic.
    pub cells: Vec<Cell>,
}

pub struct Cell {
    /// To sort by.
    pub value: String,
    pub text: String,
    pub bar: Option<String>,
}

/// The length of a bar, as a percentage.
pub fn bar(value: f64, full: f64) -> String {
    let part = value / full.max(f64::MIN_POSITIVE);
    format!("{:.0}%", 100.0 * part.clamp(0.0, 1.0))
}

pub fn columns(report: &Report) -> Vec<Column> {
    let most = |value: fn(&Hotspot) -> f64| {
        let themes = report.by_topic.iter().filter(|of| !of.background);
        Some(themes.map(|of| value(of)).fold(0.0, f64::max))
    };
    let column = |name,
                  order,
                  value: fn(&Hotspot) -> f64,
                  text: &dyn Fn(f64) -> String,
                  full: Option<f64>| {
        // One of two languages may lack the years or the counts.
        let is_known = |of: &Hotspot| match order {
            Some(RankBy::Growth) => of.growth.is_some(),
            Some(RankBy::Impact) => of.impact.or(of.download_impact).is_some(),
            _ => true,
        };
        let cell = |hotspot: &&Hotspot| Cell {
            value: format!("{:.5e}", value(hotspot)),
            text: if is_known(hotspot) {
                text(value(hotspot))
            } else {
                "–".into()
            },
            bar: full.map(|full| bar(value(hotspot), full)),
        };
        let is_sorted = order == Some(report.order);
        Column {
            name,
            is_sorted,
            is_main: is_sorted,
            cells: report.by_topic.iter().map(cell).collect(),
        }
    };
    let papers = |of: &Hotspot| of.documents as f64;
    let impact = |of: &Hotspot| of.impact.or(of.download_impact).unwrap_or(0.0);
    let mut columns = vec![
        column(
            report.t("Heat", "热度"),
            Some(RankBy::Heat),
            |of| of.heat,
            &|heat| fixed(heat, 2),
            Some(1.0),
        ),
        column(
            report.t("Distinctness", "区分度"),
            Some(RankBy::Distinct),
            |of| of.jsd,
            &|jsd| fixed(jsd, 3),
            Some(1.0),
        ),
        column(
            report.t("Papers", "文献数"),
            None,
            papers,
            &|count| grouped(count as u64),
            most(papers),
        ),
    ];
    if report.order == RankBy::Share {
        let (name, share) = (report.t("Share", "占比"), Hotspot::own_share);
        columns.push(column(
            name,
            Some(RankBy::Share),
            share,
            &percent,
            most(share),
        ));
    }
    if report.order == RankBy::Growth {
        let text = |change| points(change, report.steepest_slope(slope));
        columns.push(column(
            report.t("Growth", "增长率"),
            Some(RankBy::Growth),
            slope,
            &text,
            None,
        ));
    }
    if report.has_impact() {
        let name = report.t("Impact", "影响力");
        columns.push(column(
            name,
            Some(RankBy::Impact),
            impact,
            &percentile,
            None,
        ));
    }
    columns
}
