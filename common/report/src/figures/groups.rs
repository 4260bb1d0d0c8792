//! The topics' shares in groups of papers: with intervals for a few groups, and as a grid for many.

use redian_analysis::{Comparison, Group};
use redian_hotspots::{Difference, Hotspot};
use redian_model::layout::figure;

use super::{Figure, draw_key, draw_notes, names};
use crate::Report;
use crate::drawing::{
    CATEGORIES, COOL, Canvas, HOT, INK, LABEL, MARGIN, Pen, RULE, Rows, SERIES, SMALL, Scale, Shape,
};
use crate::excerpts::field_name;
use crate::language::say;
use crate::numbers::{fixed, grouped};

pub const GROUPS: Figure = Figure {
    file: figure::GROUPS,
    title: ["The topics' shares by group", "各组文献的主题占比"],
    caption: [
        "A topic's mean weight in a group's papers, in percent. A group is marked where it differs from the other papers (p < 0.05, corrected over all topics and groups).",
        "主题在各组文献中的平均权重（%）。与其余文献差异显著（对全部主题和组校正后 p < 0.05）者加以标记。",
    ],
    applies: |report| !report.mapping.comparisons.is_empty(),
    draw,
};

const MOST_ROWS: usize = 20;
const MOST_WITH_INTERVALS: usize = 3;
const LEAST_CELL_WIDTH: f64 = 44.0;

fn draw(report: &Report, canvas: &mut Canvas) -> f64 {
    let mut top = 0.0;
    for comparison in &report.mapping.comparisons {
        let mut hotspots = report.themes();
        let all = hotspots.len();
        hotspots.sort_by_key(|it| {
            comparison
                .groups
                .iter()
                .all(|group| group.shares[&it.topic].difference.is_none())
        });
        hotspots.truncate(MOST_ROWS);
        let field = field_name(report, comparison.field);
        canvas.text((MARGIN, top + 14.0), field, LABEL.bold());
        let (below, groups) = match comparison.groups.len() {
            ..=MOST_WITH_INTERVALS => (
                draw_intervals(report, canvas, top + 22.0, comparison, &hotspots),
                comparison.groups.len(),
            ),
            _ => draw_grid(report, canvas, top + 22.0, comparison, &hotspots),
        };
        let (topics, all_groups) = (hotspots.len(), grouped(comparison.all_groups as u64));
        let cut = say!(
            report.language,
            "{field}: {groups} of {all_groups} groups, and {topics} of {all} topics, those that differ first.",
            "{field}：图中为 {all_groups} 组中的 {groups} 组、{all} 个主题中的 {topics} 个（有差异者在前）。",
        );
        let lines = say!(
            report.language,
            "Lines are 95% intervals, and a filled mark is a difference.",
            "横线为 95% 置信区间，实心标记表示差异显著。"
        );
        top = draw_notes(
            report,
            canvas,
            below,
            [
                Some(cut),
                (comparison.groups.len() <= MOST_WITH_INTERVALS).then_some(lines),
            ],
        ) + 8.0;
    }
    top
}

fn with_size(group: &Group) -> String {
    format!(
        "{} (n = {})",
        SMALL.clip(&group.name, 230.0),
        grouped(group.documents)
    )
}

fn draw_intervals(
    report: &Report,
    canvas: &mut Canvas,
    top: f64,
    comparison: &Comparison,
    hotspots: &[&Hotspot],
) -> f64 {
    let groups = &comparison.groups;
    let labels = Vec::from_iter(groups.iter().map(with_size));
    let top = draw_key(
        canvas,
        top,
        &Vec::from_iter(SERIES.into_iter().zip(labels.iter().map(String::as_str))),
    );
    let rows = Rows::new(
        canvas,
        top + 22.0,
        8.0 + 8.0 * groups.len() as f64,
        names(report, hotspots),
    );
    let highs = hotspots.iter().flat_map(|it| {
        groups
            .iter()
            .map(|group| 100.0 * group.shares[&it.topic].high)
    });
    let scale = Scale::new(
        [0.0, highs.fold(0.1, f64::max)],
        [rows.across[0] + 4.0, rows.across[1] - 8.0],
        50.0,
    )
    .rounded();
    rows.draw_names(canvas);
    rows.draw_grid(canvas, &scale, "%");
    for (row, hotspot) in hotspots.iter().enumerate() {
        for (place, (group, (colour, shape))) in groups.iter().zip(SERIES).enumerate() {
            let (share, y) = (
                group.shares[&hotspot.topic],
                rows.middle(row) + 7.0 * (place as f64 - (groups.len() - 1) as f64 / 2.0),
            );
            let [low, middle, high] =
                [share.low, share.share, share.high].map(|it| (scale.at(100.0 * it), y));
            canvas.line(low, high, Pen::Solid(colour, 1.3));
            match share.difference {
                Some(_) => canvas.mark(middle, 3.2, shape, colour),
                None => canvas.hollow_mark(middle, 3.0, shape, colour),
            }
        }
    }
    rows.bottom + 26.0
}

/// Also returns how many groups had room.
fn draw_grid(
    report: &Report,
    canvas: &mut Canvas,
    top: f64,
    comparison: &Comparison,
    hotspots: &[&Hotspot],
) -> (f64, usize) {
    let rows = Rows::new(canvas, top + 20.0, 21.0, names(report, hotspots));
    let [left, right] = rows.across;
    let groups = &comparison.groups[..comparison
        .groups
        .len()
        .min(((right - left) / LEAST_CELL_WIDTH) as usize)];
    let width = (right - left) / groups.len() as f64;
    let names_fit = groups
        .iter()
        .all(|group| SMALL.width(&group.name) < width - 4.0);
    rows.draw_names(canvas);
    let mut key = Vec::new();
    for (column, (group, letter)) in groups.iter().zip('A'..).enumerate() {
        let x = left + width * column as f64;
        canvas.text(
            (x + width / 2.0, top + 9.0),
            &if names_fit {
                group.name.clone()
            } else {
                letter.to_string()
            },
            SMALL.middle().coloured(INK),
        );
        key.push(if names_fit {
            with_size(group)
        } else {
            format!("{letter}: {}", with_size(group))
        });
        for (row, hotspot) in hotspots.iter().enumerate() {
            let (share, y) = (group.shares[&hotspot.topic], rows.middle(row));
            canvas.line((x, y + 10.5), (x + width, y + 10.5), Pen::Solid(RULE, 0.7));
            if let Some(difference) = share.difference {
                let ([colour, tint], shape) = if difference == Difference::Higher {
                    (CATEGORIES[0], Shape::Up)
                } else {
                    (CATEGORIES[1], Shape::Down)
                };
                canvas.rectangle([x + 1.0, x + width - 1.0], [y - 9.5, y + 9.5], tint);
                canvas.mark((x + width / 2.0 + 15.0, y), 2.6, shape, colour);
            }
            canvas.text(
                (x + width / 2.0 + 9.0, y),
                &fixed(100.0 * share.share, 1),
                SMALL.end().coloured(INK),
            );
        }
    }
    let marks = [
        (
            (HOT, Shape::Up),
            report.t("Higher than the rest", "高于其余文献"),
        ),
        ((COOL, Shape::Down), report.t("Lower", "低于其余文献")),
    ];
    let (mut x, mut y) = (MARGIN, draw_key(canvas, rows.bottom + 6.0, &marks) + 8.0);
    for entry in &key {
        if x + SMALL.width(entry) > canvas.right() {
            (x, y) = (MARGIN, y + 17.0);
        }
        canvas.text((x, y), entry, SMALL);
        x += SMALL.width(entry) + 16.0;
    }
    (y + 12.0, groups.len())
}
