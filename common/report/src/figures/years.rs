//! The documents of each year.

use redian_model::layout::figure;

use super::time::Timeline;
use super::{Figure, draw_notes};
use crate::Report;
use crate::drawing::{COOL, Canvas, GREY, MARGIN, SMALL, Scale};

pub const YEARS: Figure = Figure {
    file: figure::YEARS,
    title: ["Documents by year", "各年文献数"],
    caption: [
        "These counts depend on what was searched and exported. Trends use shares within each year instead.",
        "各年篇数取决于检索和导出的范围，因此趋势分析使用的是各年内部的占比。",
    ],
    applies: |report| report.has_curves(),
    draw,
};

fn draw(report: &Report, canvas: &mut Canvas) -> f64 {
    const BOTTOM: f64 = 210.0;
    canvas.text((MARGIN, 14.0), report.t("Documents", "文献数"), SMALL);
    let years = report.ranking.years.iter();
    let most = years.map(|year| year.documents).max().unwrap_or(1);
    let left = MARGIN + SMALL.width(&most.to_string()) + 14.0;
    let timeline = Timeline::whole(report, [left, canvas.right()]);
    let counts = Scale::new([0.0, most as f64], [BOTTOM, 36.0], 28.0);
    let counts = counts.whole().rounded();
    counts.draw_gridlines(canvas, timeline.scale.places, "");
    timeline.scale.draw_values(canvas, BOTTOM + 13.0, "");
    for year in timeline.years {
        let [left, right] = timeline.across(year.year, year.year);
        let inset = 0.12 * (right - left);
        let top = counts.at(year.documents as f64).min(BOTTOM - 1.5);
        let colour = if timeline.is_uncertain(year) {
            GREY
        } else {
            COOL
        };
        canvas.rectangle([left + inset, right - inset], [top, BOTTOM], colour);
    }
    draw_notes(
        report,
        canvas,
        BOTTOM + 28.0,
        [timeline.uncertain_years(report, false)],
    )
}
