//! `report.html`: one file that asks for nothing from the network. All but the search of the papers
//! is written here in full, so it also reads and prints without its script.

mod areas;
mod changes;
mod choice;
mod corpus;
mod explain;
mod leaders;
mod measures;
pub(crate) mod method;
mod references;
mod search;
mod topic;

use std::io::{self, Write};

use askama::Template;
use rayon::prelude::*;
use redian_bibliometrics::Kind;
use redian_hotspots::Hotspot;

use crate::Report;
use crate::drawing::Medium;
use crate::excerpts::{self, Excerpt};
use crate::language::say;
use crate::numbers::points;
use crate::report::{Direction, recent_slope};
use crate::{counterparts, figures};
use topic::Topic;

/// The steepest topics that stand beside the ranking.
const MOVERS: usize = 5;
const EXCERPT_ROWS: usize = 20;

#[derive(Template)]
#[template(path = "report.html", whitespace = "minimize")]
struct Page<'a> {
    report: &'a Report<'a>,
    /// In the report's order.
    topics: Vec<Topic<'a>>,
    areas: Vec<areas::Area<'a>>,
    corpus: corpus::Corpus,
    choice: Option<choice::Choice>,
    method: method::Method,
    search: search::Search,
    changes: changes::Changes,
}

/// A name, a value, and a note on it.
struct Fact {
    name: &'static str,
    value: String,
    note: String,
}

/// A topic in a short list.
struct Mention<'a> {
    hotspot: &'a Hotspot,
    figure: String,
}

struct Movers<'a> {
    class: &'static str,
    title: &'static str,
    topics: Vec<Mention<'a>>,
}

#[derive(Template)]
#[template(path = "figure.html", whitespace = "minimize")]
struct Framed {
    file: &'static str,
    title: &'static str,
    caption: &'static str,
    wide: String,
    narrow: String,
    is_network: bool,
}

#[derive(Template)]
#[template(path = "excerpt.html", whitespace = "minimize")]
struct Tabulated(Excerpt);

impl Report<'_> {
    pub fn write_page(&self, out: &mut impl Write) -> io::Result<()> {
        let page = Page {
            report: self,
            topics: topic::all(self),
            areas: areas::all(self),
            corpus: corpus::describe(self),
            choice: choice::describe(self),
            method: method::describe(self),
            search: search::index(self)?,
            changes: changes::describe(self),
        };
        page.write_into(out)
    }
}

impl<'a> Page<'a> {
    fn summary(&self) -> String {
        let (report, topics) = (self.report, self.report.topics());
        let parts = [
            Some(report.language.documents(report.overview.documents)),
            report.period(),
            Some(say!(report.language, "{topics} topics", "{topics} 个主题")),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(" · ")
    }

    /// The views that the data allow: each one's id and name.
    fn views(&self) -> Vec<(&'static str, &'static str)> {
        let (report, found) = (self.report, &self.report.mapping.bibliometrics);
        let all = [
            (true, "ranking", report.t("Hotspots", "热点")),
            (true, "topics", report.t("Topics", "主题详情")),
            (
                !self.areas.is_empty(),
                "areas",
                report.t("Areas", "研究领域"),
            ),
            (
                report.has_two_languages(),
                "languages",
                report.t("Two languages", "中外对比"),
            ),
            (report.has_curves(), "trends", report.t("Trends", "趋势")),
            (report.has_bursts(), "bursts", report.t("Bursts", "突现词")),
            (report.has_impact(), "impact", report.t("Impact", "影响力")),
            (
                report.mapping.evolution.is_some(),
                "evolution",
                report.t("Evolution", "演化"),
            ),
            (
                !report.mapping.comparisons.is_empty(),
                "groups",
                report.t("Groups", "分组比较"),
            ),
            (
                found.table(Kind::Keyword).is_some(),
                "keywords",
                report.t("Keywords", "关键词"),
            ),
            (
                self.has_people(),
                "people",
                report.t("Who and where", "作者与机构"),
            ),
            (
                found.table(Kind::Reference).is_some(),
                "references",
                report.t("References", "参考文献"),
            ),
            (true, "map", report.t("Map", "主题分布")),
            (
                self.choice.is_some(),
                "choice",
                report.t("Number of topics", "主题数"),
            ),
            (true, "papers", report.t("Papers", "文献检索")),
            (true, "changes", report.t("Revise", "修订")),
            (true, "corpus", report.t("Corpus", "语料")),
            (true, "method", report.t("Method", "方法")),
        ];
        let allowed = all.into_iter().filter(|view| view.0);
        allowed.map(|(_, id, name)| (id, name)).collect()
    }

    fn has_people(&self) -> bool {
        let mut tables = self.report.mapping.bibliometrics.tables.iter();
        tables.any(|table| !matches!(table.kind, Kind::Keyword | Kind::Reference))
    }

    /// The tables of a place in the page that the data allow.
    fn tables(&self, place: &str) -> Vec<Tabulated> {
        let report = self.report;
        let leading = |kind| excerpts::leading(report, kind, EXCERPT_ROWS);
        let all = match place {
            "keywords" => vec![
                excerpts::keyword_clusters(report, EXCERPT_ROWS),
                leading(Kind::Keyword),
            ],
            "people" => [Kind::Author, Kind::Institution, Kind::Country, Kind::Venue]
                .map(leading)
                .into(),
            "counterparts" => vec![counterparts::side_by_side(report)],
            "unpaired" => counterparts::alone(report).into(),
            "references" => vec![leading(Kind::Reference)],
            "groups" => vec![excerpts::differences(report, EXCERPT_ROWS)],
            "changes" => vec![excerpts::gains(report), excerpts::checked(report)],
            _ => vec![
                excerpts::main_figures(report)
                    .filter(|_| !report.mapping.bibliometrics.tables.is_empty()),
            ],
        };
        all.into_iter().flatten().map(Tabulated).collect()
    }

    /// The figures of a view that the data allow.
    fn figures(&self, view: &str) -> Vec<Framed> {
        use figures::*;
        let all = [
            ("trends", TRENDS),
            ("trends", RISING),
            ("trends", FALLING),
            ("trends", PERIODS),
            ("trends", HEAT_MAP),
            ("trends", GROWTH),
            ("bursts", BURSTS),
            ("impact", IMPACT),
            ("evolution", EVOLUTION),
            ("groups", GROUPS),
            ("languages", COUNTERPARTS),
            ("keywords", NETWORKS[0]),
            ("keywords", KEYWORD_TIMELINE),
            ("keywords", STRATEGIC_DIAGRAM),
            ("people", NETWORKS[1]),
            ("people", NETWORKS[2]),
            ("people", NETWORKS[3]),
            ("references", NETWORKS[4]),
            ("references", REFERENCE_BURSTS),
            ("map", PAPER_MAP),
            ("map", MAP),
            ("choice", CHOICE_OF_K),
            (
                if self.choice.is_some() {
                    "choice"
                } else {
                    "map"
                },
                STABILITY,
            ),
            ("corpus", FLOW),
            ("corpus", YEARS),
        ];
        let report = self.report;
        let frame = |(_, figure): (&str, Figure)| Framed {
            file: figure.file,
            title: figure.title(report),
            caption: figure.caption(report),
            wide: figure.element(report, Medium::Page),
            narrow: figure.element(report, Medium::Phone),
            is_network: NETWORKS.iter().any(|network| network.file == figure.file),
        };
        let is_shown =
            |(place, figure): &(&str, Figure)| *place == view && (figure.applies)(report);
        all.into_par_iter().filter(is_shown).map(frame).collect()
    }

    fn movers(&self) -> Vec<Movers<'a>> {
        let report = self.report;
        let mention = |hotspot| Mention {
            hotspot,
            figure: points(recent_slope(hotspot), report.steepest_slope(recent_slope)),
        };
        let kinds = [
            (Direction::Up, "rising", figures::RISING),
            (Direction::Down, "falling", figures::FALLING),
        ];
        let movers = kinds.map(|(direction, class, figure)| Movers {
            class,
            title: figure.title(report),
            topics: Vec::from_iter(
                report
                    .steepest(direction)
                    .into_iter()
                    .take(MOVERS)
                    .map(mention),
            ),
        });
        Vec::from_iter(movers.into_iter().filter(|kind| !kind.topics.is_empty()))
    }
}
