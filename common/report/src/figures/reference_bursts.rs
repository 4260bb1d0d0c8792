//! A timeline of the works that were suddenly cited much more.

use redian_bibliometrics::{Kind, short_reference};
use redian_model::layout::figure;

use super::time::{Timeline, late_axis};
use super::{Figure, draw_notes};
use crate::Report;
use crate::drawing::{Canvas, HOT, Pen, RULE, Rows, SMALL};
use crate::language::say;
use crate::numbers::{fixed, span};

pub const REFERENCE_BURSTS: Figure = Figure {
    file: figure::REFERENCE_BURSTS,
    title: ["Bursts of cited references", "参考文献的突现"],
    caption: [
        "A work bursts in the years in which a much larger part of the papers cite it than overall. Strength is the weight of the evidence.",
        "某篇文献在一段时间内被引用的比例远高于其总体水平，即为突现。强度表示证据的强弱。",
    ],
    applies: |report| {
        report.has_curves() && !report.mapping.bibliometrics.reference_bursts.is_empty()
    },
    draw,
};

const MOST_ROWS: usize = 25;

fn draw(report: &Report, canvas: &mut Canvas) -> f64 {
    let found = &report.mapping.bibliometrics;
    let items = found
        .table(Kind::Reference)
        .map_or(&[][..], |table| &table.items);
    let mut shown = Vec::from_iter(found.reference_bursts.iter().take(MOST_ROWS));
    shown.sort_by_key(|burst| (burst.start, burst.end));
    let name = |item: &redian_bibliometrics::Item| (item.topic, short_reference(&item.name));
    let rows = Rows::new(
        canvas,
        26.0,
        20.0,
        shown
            .iter()
            .map(|burst| name(&items[burst.reference]))
            .collect(),
    );
    let [left, right] = rows.across;
    let timeline = Timeline::new(report, [left, right - 140.0]);
    rows.draw_names(canvas);
    rows.draw_grid(canvas, &timeline.scale, "");
    let draw_figures = |canvas: &mut Canvas, y, years: &str, strength: &str| {
        canvas.text((right - 118.0, y), years, SMALL);
        canvas.text((right, y), strength, SMALL.end());
    };
    draw_figures(
        canvas,
        rows.top - 10.0,
        report.t("Years", "起止年"),
        report.t("Strength", "强度"),
    );
    for (row, burst) in shown.iter().enumerate() {
        let (y, [from, to]) = (rows.middle(row), timeline.scale.places);
        canvas.line((from, y), (to, y), Pen::Solid(RULE, 1.0));
        canvas.rectangle(
            timeline.across(burst.start, burst.end),
            [y - 5.0, y + 5.0],
            HOT,
        );
        draw_figures(
            canvas,
            y,
            &span(burst.start, burst.end),
            &fixed(burst.strength, 1),
        );
    }
    let all = found.reference_bursts.len();
    let cut = say!(
        report.language,
        "The {MOST_ROWS} strongest of {all} bursts.",
        "共 {all} 次突现，图中为最强的 {MOST_ROWS} 次。"
    );
    draw_notes(
        report,
        canvas,
        rows.bottom + 26.0,
        [(all > MOST_ROWS).then_some(cut), late_axis(report)],
    )
}
