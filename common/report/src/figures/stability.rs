//! How well each theme holds when the papers are resampled.

use redian_hotspots::STABLE_IN_RESAMPLES;
use redian_model::layout::figure;

use super::{Figure, MOST_TOPICS, draw_notes, first, names};
use crate::Report;
use crate::drawing::{COOL, Canvas, GREY, Pen, QUIET, Rows, SMALL, Scale};
use crate::numbers::fixed;

pub const STABILITY: Figure = Figure {
    file: figure::STABILITY,
    title: ["How firm each theme is", "各主题的稳定性"],
    caption: [
        "The papers were clustered again, each time without some of them. At 1, a theme's papers always came back as one cluster.",
        "每次去掉一部分文献后重新聚类。取值为 1 表示该主题的文献每次都仍聚为一簇。",
    ],
    applies: |report| {
        report
            .by_topic
            .iter()
            .any(|of| of.resample_stability.is_some())
    },
    draw,
};

fn draw(report: &Report, canvas: &mut Canvas) -> f64 {
    let (hotspots, cut) = first(report, MOST_TOPICS);
    let rows = Rows::new(canvas, 26.0, 19.0, names(report, &hotspots));
    let scale = Scale::new(
        [0.0, 1.0],
        [rows.across[0] + 8.0, rows.across[1] - 44.0],
        52.0,
    );
    rows.draw_grid(canvas, &scale, "");
    rows.draw_names(canvas);
    for (row, hotspot) in hotspots.iter().enumerate() {
        let (stability, y) = (hotspot.resample_stability.unwrap_or(0.0), rows.middle(row));
        let colour = if stability < STABLE_IN_RESAMPLES {
            GREY
        } else {
            COOL
        };
        canvas.rectangle(
            [scale.at(0.0), scale.at(stability)],
            [y - 5.5, y + 5.5],
            colour,
        );
        canvas.text((canvas.right(), y), &fixed(stability, 2), SMALL.end());
    }
    rows.draw_vertical(
        canvas,
        scale.at(STABLE_IN_RESAMPLES),
        Pen::Dashed(QUIET, 1.0),
    );
    let unit = report.t(
        "Mean Jaccard index with the most similar cluster of each resample. Left of the dashed line, a theme is unstable.",
        "横轴为与各次重抽样中最相近的簇的平均 Jaccard 系数；未达到虚线的主题判为不稳定。",
    );
    draw_notes(report, canvas, rows.bottom + 26.0, [Some(unit.into()), cut])
}
