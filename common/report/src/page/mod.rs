//! `report.html`: one file that asks for nothing from the network. All but the search of the papers
//! is written here in full, so it also reads and prints without its script.

mod choice;
mod corpus;
mod explain;
mod method;
mod references;
mod search;
mod topic;

use std::io::{self, Write};

use askama::Template;
use redian_hotspots::{Hotspot, Trend};

use crate::Report;
use crate::drawing::Medium;
use crate::figures::{self, Figure};
use crate::language::say;
use crate::numbers::{grouped, percent, points};
use crate::report::slope;
use topic::Topic;

/// The ranks that are listed for each year, and the steepest topics beside the ranking.
const LEADERS: usize = 5;

#[derive(Template)]
#[template(path = "report.html", whitespace = "minimize")]
struct Page<'a> {
    report: &'a Report<'a>,
    /// By rank.
    topics: Vec<Topic<'a>>,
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
    class: String,
    title: &'static str,
    topics: Vec<Mention<'a>>,
}

struct YearRanking<'a> {
    year: i32,
    documents: String,
    cautions: Vec<&'static str>,
    leaders: Vec<Option<Mention<'a>>>,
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
            BURSTS, CHOICE_OF_K, FALLING, GROWTH, HEAT_MAP, IMPACT, MAP, RISING, TRENDS, YEARS,
        };
        let all = [
            ("trends", RISING),
            ("trends", FALLING),
            ("trends", TRENDS),
            ("trends", GROWTH),
            ("trends", HEAT_MAP),
            ("bursts", BURSTS),
            ("impact", IMPACT),
            ("map", MAP),
            ("choice", CHOICE_OF_K),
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
            figure: points(slope(hotspot), report.steepest_slope()),
        };
        let kinds = [
            (Trend::Rising, figures::RISING),
            (Trend::Falling, figures::FALLING),
        ];
        let movers = kinds.map(|(trend, figure)| Movers {
            class: trend.to_string(),
            title: figure.title(report),
            topics: (report
                .steepest(trend)
                .into_iter()
                .take(LEADERS)
                .map(mention))
            .collect(),
        });
        movers
            .into_iter()
            .filter(|kind| !kind.topics.is_empty())
            .collect()
    }

    fn leaders(&self) -> usize {
        LEADERS.min(self.report.topics() - 1)
    }

    /// The latest year first. A topic that leads none of a year's papers was no hotspot of it.
    fn year_rankings(&self) -> Vec<YearRanking<'a>> {
        let report = self.report;
        let years = report.ranking.years.iter().enumerate().rev();
        let ranking = |(place, year): (usize, &redian_hotspots::Year)| {
            let mut present = report.by_topic.clone();
            present.retain(|hotspot| !hotspot.background && hotspot.course[place].documents > 0);
            present.sort_by_key(|hotspot| hotspot.course[place].rank);
            let mention = |rank: usize| {
                let hotspot = *present.get(rank)?;
                let figure = percent(hotspot.course[place].share);
                Some(Mention { hotspot, figure })
            };
            let cautions = [
                year.thin.then(|| report.t("Few papers", "文献少")),
                year.partial.then(|| report.t("Incomplete?", "可能不全")),
            ];
            YearRanking {
                year: year.year,
                documents: grouped(year.documents),
                cautions: cautions.into_iter().flatten().collect(),
                leaders: (0..self.leaders()).map(mention).collect(),
            }
        };
        years.map(ranking).collect()
    }
}
