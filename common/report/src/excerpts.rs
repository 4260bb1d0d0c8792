//! The short tables that people read, in the report's language. The page and the draft both show them.

use redian_analysis::Field;
use redian_bibliometrics::{Item, Kind};
use redian_hotspots::Hotspot;
use redian_model::layout;

use crate::Report;
use crate::language::say;
use crate::numbers::{fixed, grouped, percent, span};

pub struct Excerpt {
    pub title: String,
    /// The file that has all of it.
    pub file: &'static str,
    pub note: String,
    /// Each with whether its column holds numbers.
    pub headers: Vec<(&'static str, bool)>,
    pub rows: Vec<Vec<String>>,
}

/// A header, whether the column holds numbers, and a row's cell. A column without any is left out.
pub type Column<'a, R> = (&'static str, bool, &'a dyn Fn(&R) -> Option<String>);

impl Excerpt {
    pub fn new<R>(
        title: impl Into<String>,
        file: &'static str,
        note: String,
        rows: &[R],
        columns: &[Column<R>],
    ) -> Option<Self> {
        let columns = Vec::from_iter(
            columns
                .iter()
                .filter(|column| rows.iter().any(|row| column.2(row).is_some())),
        );
        (!rows.is_empty()).then(|| Self {
            title: title.into(),
            file,
            note,
            headers: columns.iter().map(|column| (column.0, column.1)).collect(),
            rows: rows
                .iter()
                .map(|row| {
                    columns
                        .iter()
                        .map(|column| column.2(row).unwrap_or_default())
                        .collect()
                })
                .collect(),
        })
    }
}

pub fn file_of(kind: Kind) -> &'static str {
    [
        layout::KEYWORDS,
        layout::AUTHORS,
        layout::INSTITUTIONS,
        layout::COUNTRIES,
        layout::VENUES,
        layout::REFERENCES,
    ][kind as usize]
}

/// For one of them, and for many.
pub fn kind_names(report: &Report, kind: Kind) -> [&'static str; 2] {
    let (one, many, chinese) = match kind {
        Kind::Keyword => ("Keyword", "Keywords", "关键词"),
        Kind::Author => ("Author", "Authors", "作者"),
        Kind::Institution => ("Institution", "Institutions", "机构"),
        Kind::Country => ("Country or region", "Countries and regions", "国家/地区"),
        Kind::Venue => ("Venue", "Venues", "来源出版物"),
        Kind::Reference => ("Reference", "Cited references", "参考文献"),
    };
    [report.t(one, chinese), report.t(many, chinese)]
}

pub fn field_name(report: &Report, field: Field) -> &'static str {
    match field {
        Field::Country => kind_names(report, Kind::Country)[0],
        Field::Institution => kind_names(report, Kind::Institution)[0],
        Field::Venue => kind_names(report, Kind::Venue)[0],
        Field::Period => report.t("Period", "时期"),
        Field::Label => report.t("Label", "标签"),
        Field::Language => report.t("Language", "语种"),
        _ => report.t("File", "文件"),
    }
}

pub fn main_figures(report: &Report) -> Option<Excerpt> {
    let (found, figures) = (
        &report.mapping.bibliometrics,
        &report.mapping.bibliometrics.figures,
    );
    let mut rows = vec![
        (
            report.t("Documents", "文献数"),
            Some(grouped(report.overview.documents)),
        ),
        (report.t("Years", "时间跨度"), report.period()),
    ];
    rows.extend(found.tables.iter().map(|table| {
        (
            kind_names(report, table.kind)[1],
            Some(grouped(table.names)),
        )
    }));
    rows.extend([
        (
            report.t("Authors a paper", "篇均作者数"),
            figures.authors_a_paper.map(|it| fixed(it, 2)),
        ),
        (
            report.t("Papers with one author", "独著文献占比"),
            figures.single_authored.map(percent),
        ),
        (
            report.t(
                "Papers from several countries or regions",
                "跨国家/地区合作文献占比",
            ),
            figures.international.map(percent),
        ),
        (
            report.t("References a paper", "篇均参考文献数"),
            figures.references_a_paper.map(|it| fixed(it, 1)),
        ),
        (
            report.t("Citations a paper", "篇均被引次数"),
            figures.citations_a_paper.map(|it| fixed(it, 1)),
        ),
        (
            report.t("h-index of the papers", "文献的 h 指数"),
            figures.h_index.map(grouped),
        ),
    ]);
    rows.retain(|row| row.1.is_some());
    let note = say!(
        report.language,
        "A mean or a share is of the papers that have the field.",
        "均值和占比按具有相应字段的文献计算。"
    );
    Excerpt::new(
        report.t("Main figures of the field", "研究领域概况"),
        "",
        note,
        &rows,
        &[
            (report.t("Measure", "指标"), false, &|row| {
                Some(row.0.to_owned())
            }),
            (report.t("Value", "数值"), true, &|row| row.1.clone()),
        ],
    )
}

pub fn leading(report: &Report, kind: Kind, most: usize) -> Option<Excerpt> {
    let (language, table) = (report.language, report.mapping.bibliometrics.table(kind)?);
    let (items, [one, many]) = (
        &table.items[..most.min(table.items.len())],
        kind_names(report, kind),
    );
    let (count, names, papers) = (
        items.len(),
        grouped(table.names),
        language.documents(table.papers),
    );
    let mut note = vec![say!(
        language,
        "The first {count} of {names}, from {papers}.",
        "共 {names} 项，来自 {papers}；表中为前 {count} 项。"
    )];
    if kind == Kind::Keyword && report.mapping.bibliometrics.has_index_terms {
        note.push(say!(
            language,
            "Few papers have their authors' keywords, so the database's index terms are counted.",
            "带作者关键词的文献很少，因此计入数据库的标引词。"
        ));
    }
    let is_credit = matches!(kind, Kind::Author | Kind::Institution | Kind::Country);
    let papers = if kind == Kind::Reference {
        report.t("Citing papers", "施引文献数")
    } else {
        report.t("Papers", "文献数")
    };
    Excerpt::new::<Item>(
        many,
        file_of(kind),
        language.paragraph(note),
        items,
        &[
            (one, false, &|item| Some(item.name.clone())),
            (papers, true, &|item| Some(grouped(item.documents))),
            (report.t("Fractional", "分数计数"), true, &|item| {
                is_credit.then(|| fixed(item.fractional, 1))
            }),
            (report.t("Citations", "被引次数"), true, &|item| {
                item.citations
                    .filter(|_| kind != Kind::Reference)
                    .map(grouped)
            }),
            (report.t("Years", "起止年"), true, &|item| {
                item.years.map(|[first, last]| span(first, last))
            }),
            (report.t("Main topic", "主要主题"), true, &|item| {
                Some(format!("#{}", item.topic))
            }),
        ],
    )
}

pub fn hotspots(report: &Report, most: usize) -> Option<Excerpt> {
    let mut themes = report.themes();
    let all = themes.len();
    themes.truncate(most);
    let count = themes.len();
    let note = say!(
        report.language,
        "{count} of {all} topics. Papers are those that have it as their main topic.",
        "表中为 {all} 个主题中的 {count} 个；文献数为以其为主要主题的文献数。"
    );
    Excerpt::new::<&Hotspot>(
        report.t("The research hotspots", "研究热点"),
        layout::HOTSPOTS,
        note,
        &themes,
        &[
            (report.t("Topic", "编号"), true, &|it| {
                Some(format!("#{}", it.topic))
            }),
            (report.t("Name", "名称"), false, &|it| {
                Some(it.name.clone())
            }),
            (report.t("Other terms", "其他特征词"), false, &|it| {
                Some(
                    report
                        .language
                        .list(it.terms_beyond_name().into_iter().take(4)),
                )
            }),
            (report.t("Papers", "文献数"), true, &|it| {
                Some(grouped(it.documents))
            }),
            (report.t("Share", "占比"), true, &|it| {
                Some(percent(it.own_share()))
            }),
            (report.t("Heat", "热度"), true, &|it| {
                Some(fixed(it.heat, 2))
            }),
            (report.t("Stage", "阶段"), true, &|it| {
                Some(report.language.stage(it.stage?).to_owned())
            }),
        ],
    )
}

pub fn keyword_clusters(report: &Report, most: usize) -> Option<Excerpt> {
    let rows = Vec::from_iter(
        report
            .mapping
            .bibliometrics
            .keyword_clusters
            .iter()
            .zip(1..=most),
    );
    Excerpt::new(
        report.t("Clusters of keywords", "关键词聚类"),
        layout::KEYWORD_CLUSTERS,
        String::new(),
        &rows,
        &[
            (report.t("Cluster", "聚类"), true, &|(_, number)| {
                Some(number.to_string())
            }),
            (
                report.t("Leading keywords", "主要关键词"),
                false,
                &|(it, _)| Some(report.language.list(it.keywords.iter().take(5))),
            ),
            (report.t("Papers", "文献数"), true, &|(it, _)| {
                Some(grouped(it.documents))
            }),
            (report.t("Mean year", "平均年份"), true, &|(it, _)| {
                it.mean_year.map(|year| fixed(year, 1))
            }),
            (report.t("Centrality", "中心度"), true, &|(it, _)| {
                Some(fixed(it.centrality, 2))
            }),
            (report.t("Density", "密度"), true, &|(it, _)| {
                Some(fixed(it.density, 2))
            }),
        ],
    )
}

/// The clearest cases of a group that has more of a topic than the other papers.
pub fn differences(report: &Report, most: usize) -> Option<Excerpt> {
    let mut rows = Vec::new();
    for comparison in &report.mapping.comparisons {
        for (group, hotspot) in comparison
            .groups
            .iter()
            .flat_map(|group| report.themes().into_iter().map(move |it| (group, it)))
        {
            let share = group.shares[&hotspot.topic];
            if share.difference == Some(redian_hotspots::Difference::Higher) {
                rows.push((group, hotspot, share, comparison.overall[&hotspot.topic]));
            }
        }
    }
    rows.sort_by(|a, b| a.2.p.total_cmp(&b.2.p));
    let all = rows.len();
    rows.truncate(most);
    let count = rows.len();
    let note = say!(
        report.language,
        "The {count} clearest of {all}.",
        "共 {all} 项，表中为最显著的 {count} 项。"
    );
    Excerpt::new(
        report.t(
            "Topics that a group has more of",
            "各组中占比显著较高的主题",
        ),
        layout::GROUPS,
        note,
        &rows,
        &[
            (report.t("Group", "组"), false, &|row| {
                Some(row.0.name.clone())
            }),
            (report.t("Topic", "主题"), false, &|row| {
                Some(format!("#{} {}", row.1.topic, row.1.name))
            }),
            (report.t("Share", "占比"), true, &|row| {
                Some(percent(row.2.share))
            }),
            (report.t("95% interval", "95% 置信区间"), true, &|row| {
                Some(format!(
                    "{}–{}",
                    fixed(100.0 * row.2.low, 1),
                    percent(row.2.high)
                ))
            }),
            (report.t("All papers", "全部文献"), true, &|row| {
                Some(percent(row.3))
            }),
            ("p", true, &|row| {
                Some(if row.2.p < 0.001 {
                    "< 0.001".into()
                } else {
                    fixed(row.2.p, 3)
                })
            }),
        ],
    )
}

pub fn checked(report: &Report) -> Option<Excerpt> {
    let rows = Vec::from_iter(&report.history.checked);
    Excerpt::new(
        report.t("Papers that were checked", "人工核查结果"),
        layout::EDITS,
        String::new(),
        &rows,
        &[
            (report.t("Topic", "主题"), false, &|&(&topic, _)| {
                Some(format!("#{topic} {}", report.hotspot(topic).name))
            }),
            (report.t("Checked", "核查篇数"), true, &|(_, it)| {
                Some(grouped(it.checked))
            }),
            (report.t("Fitting", "相符篇数"), true, &|(_, it)| {
                Some(grouped(it.fitting))
            }),
        ],
    )
}

/// Where the papers of the last update went.
pub fn gains(report: &Report) -> Option<Excerpt> {
    let update = report.history.updates.last()?;
    let mut rows = Vec::from_iter(update.gains.iter().filter_map(|(&topic, &count)| {
        Some((
            report.find(topic)?,
            count,
            update.new_topics.contains(&topic),
        ))
    }));
    rows.sort_by_key(|&(_, count, is_new)| (!is_new, !count));
    rows.truncate(update.new_topics.len() + 15);
    Excerpt::new(
        report.t("Where the added papers went", "新增文献的去向"),
        "",
        String::new(),
        &rows,
        &[
            (report.t("Topic", "主题"), false, &|row| {
                Some(format!("#{} {}", row.0.topic, row.0.name))
            }),
            (report.t("Papers added", "新增文献数"), true, &|row| {
                Some(grouped(row.1))
            }),
            (report.t("New topic", "新主题"), true, &|row| {
                row.2.then(|| report.t("Yes", "是").to_owned())
            }),
        ],
    )
}
