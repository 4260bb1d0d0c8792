//! The ranking, as the page's first table shows it.

use redian_hotspots::{Hotspot, RankBy};
use redian_model::layout::figure;

use super::{Figure, draw_notes, draw_stage_key, first, look, names};
use crate::Report;
use crate::drawing::{Canvas, GREY, MARGIN, Pen, RULE, Rows, SMALL};
use crate::numbers::{fixed, grouped, percent};

pub const HOTSPOTS: Figure = Figure {
    file: figure::HOTSPOTS,
    title: ["The ranked hotspots", "研究热点排名"],
    caption: [
        "Each topic's heat, its stage in the last five years or so, its size, and its divergence from the background.",
        "各主题的热度、近五年左右所处的阶段、规模，及其与背景主题的区分度。",
    ],
    applies: |_| true,
    draw,
};

const MOST_ROWS: usize = 30;
const ROW_HEIGHT: f64 = 23.0;
/// Room for the number after a bar.
const FIGURE_WIDTH: f64 = 58.0;

/// A hotspot's size, as a number and as a label.
type Size = fn(&Hotspot) -> (f64, String);

fn draw(report: &Report, canvas: &mut Canvas) -> f64 {
    let (hotspots, cut) = first(report, MOST_ROWS);
    let rows = Rows::new(canvas, 32.0, ROW_HEIGHT, names(report, &hotspots));
    rows.draw_names(canvas);
    let [marks, right] = rows.across;
    let left = marks + if report.has_growth() { 18.0 } else { 0.0 };
    let edges = [0.0, 0.42, 0.73, 1.0].map(|part| left + part * (right - left));
    let (size_title, size): (_, Size) = match report.order {
        RankBy::Share => (report.t("Share", "占比"), |of| {
            (of.own_share(), percent(of.own_share()))
        }),
        _ => (report.t("Papers", "文献数"), |of| {
            (of.documents as f64, grouped(of.documents))
        }),
    };
    let titles = [
        report.t("Heat", "热度"),
        size_title,
        report.t("Distinctness (JSD)", "区分度（JSD）"),
    ];
    for (x, title) in edges.into_iter().zip(titles) {
        canvas.text((x, 16.0), title, SMALL.bold());
    }
    let most = hotspots
        .iter()
        .map(|of| size(of).0)
        .fold(f64::MIN_POSITIVE, f64::max);
    for (row, hotspot) in hotspots.iter().enumerate() {
        let (y, (colour, shape)) = (rows.middle(row), look(hotspot.stage));
        if hotspot.background {
            let y = y - ROW_HEIGHT / 2.0;
            canvas.line((MARGIN, y), (right, y), Pen::Solid(RULE, 1.0));
        }
        if report.has_growth() {
            canvas.mark((marks + 6.0, y), 3.5, shape, colour);
        }
        let (size, size_text) = size(hotspot);
        let bars = [
            (hotspot.heat, fixed(hotspot.heat, 2), colour),
            (size / most, size_text, GREY),
            (hotspot.jsd, fixed(hotspot.jsd, 3), GREY),
        ];
        for (column, (part, text, colour)) in edges.windows(2).zip(bars) {
            let end = column[0] + (column[1] - column[0] - FIGURE_WIDTH) * part.clamp(0.0, 1.0);
            canvas.rectangle([column[0], end], [y - 6.5, y + 6.5], colour);
            canvas.text((end + 6.0, y), &text, SMALL);
        }
    }
    let below = draw_stage_key(report, canvas, rows.bottom + 6.0);
    draw_notes(report, canvas, below, [cut])
}
