//! The tables that need the stored papers, and the comparison of groups.

use redian_analysis::{Comparison, Evolution, Group, PeriodTheme, PeriodThemes, Succession};
use redian_bibliometrics::{
    self as bibliometrics, Item, KeywordCluster, Kind, Leader, ReferenceBurst,
};
use redian_hotspots::{Difference, GroupShare, Hotspot};
use redian_model::layout;

use super::joined;
use crate::counterparts::Paired;
use crate::excerpts::file_of;
use crate::numbers::span;
use crate::table::Cell;
use crate::{Report, Table};

pub fn all<'a>(report: &'a Report) -> Vec<Table<'a>> {
    let found = &report.mapping.bibliometrics;
    let mut tables = Vec::from_iter(found.tables.iter().map(|table| names(report, table)));
    tables.extend([
        leaders(report),
        keyword_clusters(&found.keyword_clusters),
        reference_bursts(report),
        groups(report),
    ]);
    tables.extend(
        report
            .mapping
            .evolution
            .iter()
            .flat_map(|it| [evolution(it), period_themes(it)]),
    );
    tables.retain(|table| table.rows > 0 || table.file == layout::EVOLUTION);
    tables.extend(report.has_two_languages().then(|| counterparts(report)));
    tables
}

fn counterparts<'a>(report: &'a Report) -> Table<'a> {
    Table::of::<Paired>(
        layout::COUNTERPARTS,
        crate::counterparts::pairs(report),
        &[
            ("topic", |(pair, _)| pair.chinese.into()),
            ("counterpart", |(pair, _)| pair.other.into()),
            ("similarity", |(pair, _)| pair.similarity.into()),
            ("name", |(_, themes)| (&themes[0].name).into()),
            ("counterpart_name", |(_, themes)| (&themes[1].name).into()),
            ("by_hand", |(pair, _)| pair.is_chosen.into()),
        ],
    )
}

fn names<'a>(report: &'a Report, table: &'a bibliometrics::Table) -> Table<'a> {
    let (all, nodes) = (
        &table.items,
        report
            .mapping
            .bibliometrics
            .network(table.kind)
            .map_or(&[][..], |it| &it.nodes),
    );
    let node =
        move |row: usize| Some(&nodes[nodes.binary_search_by_key(&row, |node| node.place).ok()?]);
    Table::new(file_of(table.kind), all.len())
        .column("name", |row| &all[row].name)
        .column("documents", |row| all[row].documents)
        .column("citations", |row| all[row].citations)
        .column("first_year", |row| Some(all[row].years?[0]))
        .column("last_year", |row| Some(all[row].years?[1]))
        .column("topic", |row| all[row].topic)
        .column("fractional", |row| all[row].fractional)
        .optional("cluster", move |row| Some(node(row)?.cluster + 1))
        .optional("degree", move |row| Some(node(row)?.degree))
        .optional("betweenness", move |row| Some(node(row)?.betweenness))
}

fn leaders<'a>(report: &'a Report) -> Table<'a> {
    let mut rows = Vec::new();
    let kinds = [
        (Kind::Author, "author"),
        (Kind::Institution, "institution"),
        (Kind::Country, "country"),
        (Kind::Venue, "venue"),
        (Kind::Reference, "reference"),
    ];
    for &hotspot in &report.by_topic {
        for (kind, word) in kinds {
            let leaders = report
                .mapping
                .bibliometrics
                .table(kind)
                .and_then(|table| table.leaders.get(&hotspot.topic));
            rows.extend(
                leaders
                    .into_iter()
                    .flatten()
                    .map(|leader| (hotspot, word, leader)),
            );
        }
    }
    Table::of::<(&Hotspot, &str, &Leader)>(
        layout::TOPIC_LEADERS,
        rows,
        &[
            ("topic", |(of, ..)| of.topic.into()),
            ("kind", |(_, kind, _)| kind.into()),
            ("name", |(.., leader)| (&leader.name).into()),
            ("documents", |(.., leader)| leader.documents.into()),
            ("all_documents", |(.., leader)| leader.all_documents.into()),
        ],
    )
}

fn keyword_clusters(all: &[KeywordCluster]) -> Table<'_> {
    Table::new(layout::KEYWORD_CLUSTERS, all.len())
        .column("cluster", |row| row + 1)
        .column("keywords", |row| joined(&all[row].keywords))
        .column("documents", |row| all[row].documents)
        .column("mean_year", |row| all[row].mean_year)
        .column("centrality", |row| all[row].centrality)
        .column("density", |row| all[row].density)
}

fn reference_bursts<'a>(report: &'a Report) -> Table<'a> {
    let found = &report.mapping.bibliometrics;
    let row = |burst: &'a ReferenceBurst| {
        Some((burst, &found.table(Kind::Reference)?.items[burst.reference]))
    };
    Table::of::<(&ReferenceBurst, &Item)>(
        layout::REFERENCE_BURSTS,
        found.reference_bursts.iter().filter_map(row).collect(),
        &[
            ("name", |(_, item)| (&item.name).into()),
            ("start", |(burst, _)| burst.start.into()),
            ("end", |(burst, _)| burst.end.into()),
            ("strength", |(burst, _)| burst.strength.into()),
            ("documents", |(burst, _)| burst.documents.into()),
            ("topic", |(_, item)| item.topic.into()),
        ],
    )
}

fn groups<'a>(report: &'a Report) -> Table<'a> {
    let mut rows = Vec::new();
    for comparison in &report.mapping.comparisons {
        for group in &comparison.groups {
            rows.extend(
                group
                    .shares
                    .iter()
                    .map(|(&topic, share)| (comparison, group, report.hotspot(topic), share)),
            );
        }
    }
    Table::of::<(&Comparison, &Group, &Hotspot, &GroupShare)>(
        layout::GROUPS,
        rows,
        &[
            ("field", |(of, ..)| of.field.to_string().into()),
            ("group", |(_, group, ..)| (&group.name).into()),
            ("topic", |(.., of, _)| of.topic.into()),
            ("documents", |(.., it)| it.documents.into()),
            ("share", |(.., it)| it.share.into()),
            ("low", |(.., it)| it.low.into()),
            ("high", |(.., it)| it.high.into()),
            ("p", |(.., it)| Cell::Small(it.p)),
            ("difference", |(.., it)| {
                it.difference
                    .map(|it| {
                        if it == Difference::Higher {
                            "higher"
                        } else {
                            "lower"
                        }
                    })
                    .into()
            }),
            ("name", |(.., of, _)| (&of.name).into()),
            ("group_documents", |(_, group, ..)| group.documents.into()),
        ],
    )
}

fn evolution(all: &Evolution) -> Table<'_> {
    let rows = all
        .periods
        .windows(2)
        .flat_map(|pair| pair[1].links.iter().map(|link| (&pair[0], &pair[1], link)));
    Table::of::<(&PeriodThemes, &PeriodThemes, &Succession)>(
        layout::EVOLUTION,
        rows.collect(),
        &[
            ("from_period", |(from, ..)| {
                span(from.start, from.end).into()
            }),
            ("from_theme", |(from, _, link)| {
                (&from.themes[link.from].name).into()
            }),
            ("to_period", |(_, to, _)| span(to.start, to.end).into()),
            ("to_theme", |(_, to, link)| {
                (&to.themes[link.to].name).into()
            }),
            ("weight", |(.., link)| link.likeness.into()),
        ],
    )
}

fn period_themes(all: &Evolution) -> Table<'_> {
    let mut rows = Vec::new();
    for (place, period) in all.periods.iter().enumerate() {
        rows.extend(
            period
                .themes
                .iter()
                .enumerate()
                .map(|(number, theme)| (period, theme, all.degrees(place, number))),
        );
    }
    Table::of::<(&PeriodThemes, &PeriodTheme, [Option<usize>; 2])>(
        layout::PERIOD_THEMES,
        rows,
        &[
            ("period", |(period, ..)| {
                span(period.start, period.end).into()
            }),
            ("theme", |(_, theme, _)| (&theme.name).into()),
            ("documents", |(_, theme, _)| theme.documents.into()),
            ("origin", |(.., [before, _])| {
                before
                    .map(|links| ["appears", "continues", "merges"][links.min(2)])
                    .into()
            }),
            ("fate", |(.., [_, after])| {
                after
                    .map(|links| ["ends", "continues", "splits"][links.min(2)])
                    .into()
            }),
            ("topic", |(_, theme, _)| theme.topic.into()),
            ("terms", |(_, theme, _)| joined(&theme.terms).into()),
        ],
    )
}
