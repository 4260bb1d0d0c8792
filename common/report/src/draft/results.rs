//! The sections of the results. Each sentence repeats a table, and draws no conclusion.

use redian_bibliometrics::Kind;
use redian_hotspots::Hotspot;

use super::Document;
use crate::figures::{self, Figure, NETWORKS};
use crate::language::say;
use crate::numbers::{fixed, grouped, percent, span};
use crate::report::{Direction, is_weak};
use crate::{Report, counterparts, excerpts};

const NAMED: usize = 3;
const HOTSPOT_ROWS: usize = 20;
const ROWS: usize = 10;

pub fn write(report: &Report, document: &mut Document) {
    let leading = |kind| excerpts::leading(report, kind, ROWS);
    let kinds = [Kind::Author, Kind::Institution, Kind::Country, Kind::Venue];
    let mut section = |title, sentences: Vec<String>, tables: Vec<_>, figures: &[Figure]| {
        if !sentences.is_empty() {
            document.section(
                title,
                sentences,
                tables.into_iter().flatten().collect(),
                figures,
            );
        }
    };
    section(
        report.t("The literature", "文献概况"),
        overview(report),
        vec![excerpts::main_figures(report)],
        &[figures::YEARS],
    );
    section(
        report.t("Research hotspots", "研究热点"),
        hotspots(report),
        vec![
            excerpts::hotspots(report, HOTSPOT_ROWS),
            excerpts::checked(report),
        ],
        &[figures::PAPER_MAP],
    );
    section(
        report.t("Trends", "热点趋势"),
        trends(report),
        vec![],
        &[figures::TRENDS, figures::RISING, figures::BURSTS],
    );
    section(
        report.t("The two languages compared", "中外对比"),
        counterparts::summary(report),
        [counterparts::side_by_side(report)]
            .into_iter()
            .chain(counterparts::alone(report))
            .collect(),
        &[figures::COUNTERPARTS],
    );
    section(
        report.t("Evolution of the themes", "主题演化"),
        evolution(report),
        vec![],
        &[figures::EVOLUTION],
    );
    section(
        report.t("Differences between groups", "分组比较"),
        groups(report),
        vec![excerpts::differences(report, ROWS)],
        &[figures::GROUPS],
    );
    let keywords = vec![
        leading(Kind::Keyword),
        excerpts::keyword_clusters(report, ROWS),
    ];
    section(
        report.t("Keywords", "关键词"),
        names(report, Kind::Keyword),
        keywords,
        &[NETWORKS[0], figures::STRATEGIC_DIAGRAM],
    );
    section(
        report.t("Who publishes, and where", "研究力量与来源出版物"),
        kinds.map(|kind| names(report, kind)).concat(),
        kinds.map(leading).into(),
        &NETWORKS[1..4],
    );
    section(
        report.t("Cited references", "知识基础"),
        names(report, Kind::Reference),
        vec![leading(Kind::Reference)],
        &[NETWORKS[4], figures::REFERENCE_BURSTS],
    );
}

fn quoted(hotspot: &Hotspot) -> String {
    format!("#{} “{}”", hotspot.topic, hotspot.name)
}

fn overview(report: &Report) -> Vec<String> {
    let (language, documents) = (
        report.language,
        report.language.documents(report.overview.documents),
    );
    let mut sentences = vec![say!(
        language,
        "The analysis covers {documents}.",
        "共分析 {documents}。"
    )];
    if let Some(busiest) = report
        .ranking
        .years
        .iter()
        .max_by_key(|year| year.documents)
        .filter(|_| report.has_curves())
    {
        let (period, year, count) = (
            report.period().unwrap_or_default(),
            busiest.year,
            grouped(busiest.documents),
        );
        sentences.push(say!(
            language,
            "They were published in {period}, and their yearly number peaked at {count} in {year}.",
            "发表时间为 {period} 年，其中 {year} 年最多，为 {count} 篇。"
        ));
    }
    sentences
}

fn hotspots(report: &Report) -> Vec<String> {
    let (language, mut themes) = (report.language, report.themes());
    let count = themes.len();
    themes.sort_by_key(|it| it.heat_rank.unwrap_or(usize::MAX));
    let describe = |it: &&Hotspot| {
        let (name, papers, share, heat) = (
            quoted(it),
            language.documents(it.documents),
            percent(it.own_share()),
            fixed(it.heat, 2),
        );
        say!(
            language,
            "{name} ({papers}; share {share}; heat {heat})",
            "{name}（{papers}，占比 {share}，热度 {heat}）"
        )
    };
    let hottest = language.list(themes.iter().take(NAMED).map(describe));
    let mut sentences = vec![say!(
        language,
        "The number of themes is {count}. The hottest are {hottest}.",
        "共得到 {count} 个研究主题，热度最高的是 {hottest}。"
    )];
    if let Some(largest) = themes.iter().max_by_key(|it| it.documents) {
        let (name, papers) = (quoted(largest), language.documents(largest.documents));
        sentences.push(say!(
            language,
            "The largest is {name}, with {papers}.",
            "文献最多的是 {name}，共 {papers}。"
        ));
    }
    let weak = language.list(
        themes
            .iter()
            .take(HOTSPOT_ROWS)
            .filter(|it| is_weak(it))
            .map(|it| format!("#{}", it.topic)),
    );
    sentences.extend((!weak.is_empty()).then(|| {
        say!(language, "Among the hottest, these are unstable, generic, tiny or nearly the same as another, and should be read with care: {weak}.", "热度靠前的主题中，{weak} 不稳定、宽泛、过小或与其他主题近似重复，应谨慎解读。")
    }));
    sentences
}

fn trends(report: &Report) -> Vec<String> {
    if !report.has_growth() {
        return Vec::new();
    }
    let language = report.language;
    let [rising, falling] = [Direction::Up, Direction::Down]
        .map(|way| language.list(report.steepest(way).into_iter().take(NAMED).map(quoted)));
    let mut sentences = vec![match rising.as_str() {
        "" => say!(
            language,
            "No theme's share has lately risen by more than chance would explain.",
            "近年没有主题的占比显著上升。"
        ),
        _ => say!(
            language,
            "The shares that have lately risen fastest are those of {rising}.",
            "近年占比上升最快的是 {rising}。"
        ),
    }];
    sentences.extend((!falling.is_empty()).then(|| {
        say!(
            language,
            "Those that have fallen fastest are those of {falling}.",
            "占比下降最快的是 {falling}。"
        )
    }));
    let bursts = report
        .bursts()
        .iter()
        .filter(|it| !report.ranking.is_weak(it))
        .take(NAMED);
    let bursts = language.list(bursts.map(|it| {
        format!(
            "“{}” ({})",
            report.ranking.spelling(it),
            span(it.start, it.end)
        )
    }));
    sentences.extend((!bursts.is_empty()).then(|| {
        say!(
            language,
            "The leading bursts of terms are {bursts}.",
            "突现最明显的术语为{bursts}。"
        )
    }));
    sentences
}

fn evolution(report: &Report) -> Vec<String> {
    let (Some(evolution), language) = (&report.mapping.evolution, report.language) else {
        return Vec::new();
    };
    let sentence = |(place, period): (usize, &redian_analysis::PeriodThemes)| {
        let (years, count) = (span(period.start, period.end), period.themes.len());
        let new = period
            .themes
            .iter()
            .enumerate()
            .filter(|(theme, _)| evolution.degrees(place, *theme)[0] == Some(0));
        match language.list(new.map(|(_, theme)| format!("“{}”", theme.name))) {
            new if new.is_empty() => say!(
                language,
                "In {years} the number of themes is {count}.",
                "{years} 年有 {count} 个主题。"
            ),
            new => say!(
                language,
                "In {years} it is {count}, and these have no forerunner in the period before: {new}.",
                "{years} 年有 {count} 个主题，其中{new}在上一时期没有对应的主题。"
            ),
        }
    };
    evolution.periods.iter().enumerate().map(sentence).collect()
}

fn groups(report: &Report) -> Vec<String> {
    let sentence = |comparison: &redian_analysis::Comparison| {
        let differs = |it: &&Hotspot| {
            comparison
                .groups
                .iter()
                .any(|group| group.shares[&it.topic].difference.is_some())
        };
        let (field, groups) = (
            excerpts::field_name(report, comparison.field).to_lowercase(),
            comparison.groups.len(),
        );
        let (differing, all) = (
            report.themes().into_iter().filter(differs).count(),
            report.themes().len(),
        );
        say!(
            report.language,
            "Compared by {field} ({groups} groups), the shares of {differing} of the {all} themes differ in at least one group.",
            "按{field}比较（{groups} 组），{all} 个主题中有 {differing} 个在至少一组中的占比存在显著差异。",
        )
    };
    report.mapping.comparisons.iter().map(sentence).collect()
}

fn names(report: &Report, kind: Kind) -> Vec<String> {
    let (Some(table), language) = (report.mapping.bibliometrics.table(kind), report.language)
    else {
        return Vec::new();
    };
    let name = |item: &redian_bibliometrics::Item| {
        let name = if kind == Kind::Reference {
            redian_bibliometrics::short_reference(&item.name)
        } else {
            item.name.clone()
        };
        let count = grouped(item.documents);
        say!(language, "{name} ({count})", "{name}（{count} 篇）")
    };
    let (what, count) = (
        excerpts::kind_names(report, kind)[1].to_lowercase(),
        grouped(table.names),
    );
    let first = Vec::from_iter(table.items.iter().take(NAMED).map(name)).join(report.t("; ", "、"));
    let mut sentences = vec![say!(
        language,
        "Of the {count} {what}, those in most papers are {first}.",
        "{what}共 {count} 项，出现于文献最多的是{first}。"
    )];
    if let Some(network) = report.mapping.bibliometrics.network(kind) {
        let (nodes, links, clusters, modularity) = (
            network.nodes.len(),
            grouped(network.links.len() as u64),
            network.clusters,
            fixed(network.modularity, 2),
        );
        sentences.push(say!(
            language,
            "Their network has {nodes} nodes and {links} links, in {clusters} clusters (modularity {modularity}).",
            "其网络有 {nodes} 个节点、{links} 条连线，分为 {clusters} 个聚类（模块度 {modularity}）。",
        ));
    }
    sentences
}
