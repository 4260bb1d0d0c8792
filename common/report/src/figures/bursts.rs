//! A timeline of the terms that were suddenly common.

use std::collections::BTreeSet;

use redian_hotspots::Burst;
use redian_model::layout::figure;

use super::time::{Timeline, late_axis};
use super::{Figure, draw_notes};
use crate::Report;
use crate::drawing::{Canvas, Colour, GREY, HOT, Pen, RULE, Rows, SMALL};
use crate::language::say;
use crate::numbers::{fixed, grouped, span};

pub const BURSTS: Figure = Figure {
    file: figure::BURSTS,
    title: ["Bursts of terms", "突现词"],
    caption: [
        "A term bursts in the years in which a much larger part of the papers use it than overall (Kleinberg's model). Strength is the weight of the evidence.",
        "某个词在一段时间内出现于文献的比例远高于其总体水平，即为突现（Kleinberg 模型）。强度表示证据的强弱。",
    ],
    applies: |report| report.has_bursts(),
    draw,
};

const MOST_ROWS: usize = 36;
const PALE: Colour = "#f5c9a6";

fn draw(report: &Report, canvas: &mut Canvas) -> f64 {
    // One dominant theme would otherwise fill every row.
    let each = (2 * MOST_ROWS).div_ceil(report.topics()).max(3);
    let (all, mut taken) = (report.bursts(), vec![0; report.topics()]);
    let mut terms = BTreeSet::new();
    let has_room = |burst: &&Burst| {
        let is_new = terms.insert(burst.term.clone());
        taken[report.place(burst.topic)] += usize::from(is_new);
        report.ranking.bursts.len() <= MOST_ROWS
            || (is_new && taken[report.place(burst.topic)] <= each)
    };
    let mut shown = Vec::from_iter(all.iter().filter(has_room).take(MOST_ROWS));
    shown.sort_by_key(|burst| (burst.start, burst.end));

    let names = shown
        .iter()
        .map(|burst| (burst.topic, report.ranking.spelling(burst).to_owned()));
    let rows = Rows::new(canvas, 32.0, 20.0, names.collect());
    let [left, right] = rows.across;
    let timeline = Timeline::new(report, [left, right - 140.0]);
    rows.draw_names(canvas);
    for (x, _) in timeline.scale.ticks() {
        rows.draw_vertical(canvas, x, Pen::Solid(RULE, 1.0));
    }
    for (strip, values) in [
        (rows.top - 7.0, rows.top - 17.0),
        (rows.bottom + 2.0, rows.bottom + 18.0),
    ] {
        timeline.mark_uncertain(canvas, [strip, strip + 5.0], GREY);
        timeline.scale.draw_values(canvas, values, "");
    }
    let draw_figures = |canvas: &mut Canvas, y, years: &str, strength: &str| {
        canvas.text((right - 118.0, y), years, SMALL);
        canvas.text((right, y), strength, SMALL.end());
    };
    draw_figures(
        canvas,
        rows.top - 17.0,
        report.t("Years", "起止年"),
        report.t("Strength", "强度"),
    );
    for (row, burst) in shown.iter().enumerate() {
        let (y, [from, to]) = (rows.middle(row), timeline.scale.places);
        let colour = if report.ranking.is_weak(burst) {
            PALE
        } else {
            HOT
        };
        canvas.line((from, y), (to, y), Pen::Solid(RULE, 1.0));
        canvas.rectangle(
            timeline.across(burst.start, burst.end),
            [y - 5.0, y + 5.0],
            colour,
        );
        draw_figures(
            canvas,
            y,
            &span(burst.start, burst.end),
            &fixed(burst.strength, 1),
        );
    }

    let (count, total) = (shown.len(), grouped(report.ranking.bursts.len() as u64));
    let cut = say!(
        report.language,
        "{count} of {total} bursts: the strongest of terms and keywords first, and at most {each} for a topic. bursts.csv has all.",
        "共 {total} 次突现，图中为其中 {count} 次（术语和关键词优先，按强度选取，每个主题至多 {each} 次）；全部数据见 bursts.csv。",
    );
    let chance = fixed(report.ranking.chance_strength, 1);
    let pale = say!(
        report.language,
        "Pale bursts have a strength under {chance}, which chance alone can give among so many terms.",
        "浅色的突现强度低于 {chance}；在这么多词中，这样的强度也可能是偶然产生的。",
    );
    let has_weak = shown.iter().any(|burst| report.ranking.is_weak(burst));
    let notes = [
        (count < report.ranking.bursts.len()).then_some(cut),
        has_weak.then_some(pale),
        late_axis(report),
        timeline.uncertain_years(report, false),
    ];
    draw_notes(report, canvas, rows.bottom + 32.0, notes)
}
