//! `report.html`: one file that asks for nothing from the network. All but the search of the papers
//! is written here in full, so it also reads and prints without its script.

mod areas;
mod choice;
mod corpus;
mod explain;
mod leaders;
mod measures;
mod method;
mod references;
mod search;
mod topic;

use std::io::{self, Write};

use askama::Template;
use redian_hotspots::Hotspot;

use crate::Report;
use crate::drawing::Medium;
use crate::figures::{self, Figure};
use crate::language::say;
use crate::numbers::points;
use crate::report::{Direction, recent_slope};
use topic::Topic;

/// The steepest topics that stand beside the ranking.
const MOVERS: usize = 5;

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
}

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
        let report = self.report;
        let all = [
            (true, "ranking", report.t("Hotspots", "热点")),
            (true, "topics", report.t("Topics", "主题详情")),
            (
                !self.areas.is_empty(),
                "areas",
                report.t("Areas", "研究领域"),
            ),
            (report.has_curves(), "trends", report.t("Trends", "趋势")),
            (report.has_bursts(), "bursts", report.t("Bursts", "突现词")),
            (report.has_impact(), "impact", report.t("Impact", "影响力")),
            (true, "map", report.t("Map", "主题分布")),
            (
                self.choice.is_some(),
                "choice",
                report.t("Number of topics", "主题数"),
            ),
            (true, "papers", report.t("Papers", "文献检索")),
            (true, "corpus", report.t("Corpus", "语料")),
            (true, "method", report.t("Method", "方法")),
        ];
        let allowed = all.into_iter().filter(|view| view.0);
        allowed.map(|(_, id, name)| (id, name)).collect()
    }

    /// The figures of a view that the data allow.
    fn figures(&self, view: &str) -> Vec<Framed> {
        use figures::{
            BURSTS, CHOICE_OF_K, FALLING, GROWTH, HEAT_MAP, IMPACT, MAP, PERIODS, RISING,
            STABILITY, TRENDS, YEARS,
        };
        let all = [
            ("trends", TRENDS),
            ("trends", RISING),
            ("trends", FALLING),
            ("trends", PERIODS),
            ("trends", HEAT_MAP),
            ("trends", GROWTH),
            ("bursts", BURSTS),
            ("impact", IMPACT),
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
            ("corpus", YEARS),
        ];
        let report = self.report;
        let frame = |(_, figure): (&str, Figure)| Framed {
            file: figure.file,
            title: figure.title(report),
            caption: figure.caption(report),
            wide: figure.element(report, Medium::Page),
            narrow: figure.element(report, Medium::Phone),
        };
        let is_shown =
            |(place, figure): &(&str, Figure)| *place == view && (figure.applies)(report);
        all.into_iter().filter(is_shown).map(frame).collect()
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
