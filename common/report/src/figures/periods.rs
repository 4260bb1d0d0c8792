//! Each topic's share of each of the user's periods.

use redian_model::layout::figure;

use super::heat_map::RAMP;
use super::{Figure, MOST_TOPICS, draw_notes, first, names};
use crate::Report;
use crate::drawing::{Canvas, INK, Rows, SMALL, WHITE};
use crate::language::say;
use crate::numbers::{grouped, percent, span};

pub const PERIODS: Figure = Figure {
    file: figure::PERIODS,
    title: ["Each topic in each period", "各主题在各时期的占比"],
    caption: [
        "Each topic's share of a period's text. The darker a cell, the nearer it is to the topic's best period.",
        "各主题在各时期文献中的占比。颜色越深，越接近该主题自身的峰值。",
    ],
    applies: |report| report.ranking.periods.len() > 1,
    draw,
};

const ROW_HEIGHT: f64 = 21.0;
/// The least width that holds a period's years.
const COLUMN_WIDTH: f64 = 68.0;

fn draw(report: &Report, canvas: &mut Canvas) -> f64 {
    let (hotspots, cut) = first(report, MOST_TOPICS);
    let height = if canvas.is_narrow() { 15.0 } else { ROW_HEIGHT };
    let rows = Rows::new(canvas, 42.0, height, names(report, &hotspots));
    rows.draw_names(canvas);
    let ([left, right], all) = (rows.across, &report.ranking.periods);
    let skipped = all
        .len()
        .saturating_sub(((right - left) / COLUMN_WIDTH) as usize);
    let periods = &all[skipped..];
    let width = (right - left) / periods.len() as f64;
    let edge = |column: usize| left + width * column as f64;
    for (column, period) in periods.iter().enumerate() {
        let (x, size) = (edge(column) + width / 2.0, grouped(period.documents));
        canvas.text(
            (x, 14.0),
            &span(period.start, period.end),
            SMALL.middle().coloured(INK),
        );
        canvas.text((x, 30.0), &format!("n = {size}"), SMALL.middle());
    }
    for (row, hotspot) in hotspots.iter().enumerate() {
        let shares = (skipped..all.len()).map(|it| hotspot.own_period_share(it));
        let (peak, y) = (
            shares.clone().flatten().fold(f64::MIN_POSITIVE, f64::max),
            rows.middle(row),
        );
        for (column, share) in shares.enumerate().filter_map(|(at, it)| Some((at, it?))) {
            // The two darkest colours would make a table of numbers hard to read.
            let level = (share / peak * (RAMP.len() - 3) as f64).round() as usize;
            let down = [y - height / 2.0 + 1.0, y + height / 2.0 - 1.0];
            canvas.rectangle(
                [edge(column) + 1.0, edge(column + 1) - 1.0],
                down,
                RAMP[level],
            );
            let style = SMALL.middle().coloured(if level > 4 { WHITE } else { INK });
            canvas.text((edge(column) + width / 2.0, y), &percent(share), style);
        }
    }
    let (shown, total) = (periods.len(), all.len());
    let latest = say!(
        report.language,
        "The last {shown} of {total} periods; periods.csv has all.",
        "共 {total} 个时期，图中为最近的 {shown} 个；全部数据见 periods.csv。",
    );
    let (start, years) = (all[0].start, report.ranking.years.iter());
    let before: u64 = years
        .filter(|of| of.year < start)
        .map(|of| of.documents)
        .sum();
    let earlier = (before > 0).then(|| {
        let before = report.language.documents(before);
        say!(
            report.language,
            "In no period, being older than {start}: {before}.",
            "早于 {start} 年的 {before}不属于任何时期。"
        )
    });
    let meaning = Some(PERIODS.caption(report).to_owned());
    draw_notes(
        report,
        canvas,
        rows.bottom + 8.0,
        [
            meaning,
            report.has_two_languages().then(|| {
                report
                    .t(
                        "A theme is measured in the papers of its own language.",
                        "各主题在本语种的文献内衡量。",
                    )
                    .into()
            }),
            cut,
            (skipped > 0).then_some(latest),
            earlier,
        ],
    )
}
