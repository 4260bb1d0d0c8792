//! Each topic's growth, with its interval.

use redian_model::layout::figure;

use super::{Figure, draw_notes, draw_trend_key, extremes, look, names, range};
use crate::Report;
use crate::drawing::{Canvas, Pen, QUIET, Rows, SMALL, Scale};
use crate::numbers::points;

pub const GROWTH: Figure = Figure {
    file: figure::GROWTH,
    title: ["Growth", "增长率"],
    caption: [
        "The straight line that best fits each topic's weight over the years. A topic is called rising or falling only if chance is an unlikely cause, allowing for the number of topics tested.",
        "各主题权重对年份作线性回归所得的斜率。经多重检验校正后仍然显著的，才判为上升或下降。",
    ],
    applies: |report| report.has_growth(),
    draw,
};

fn draw(report: &Report, canvas: &mut Canvas) -> f64 {
    let (hotspots, cut) = extremes(report, |hotspot| Some(hotspot.growth.as_ref()?.slope));
    let growths = || hotspots.iter().flat_map(|hotspot| &hotspot.growth);
    let rows = Rows::new(canvas, 26.0, 21.0, names(report, &hotspots));
    let ends = growths().flat_map(|growth| [0.0, 100.0 * growth.low, 100.0 * growth.high]);
    let across = [rows.across[0] + 6.0, rows.across[1] - 58.0];
    let scale = Scale::new(range(ends), across, 52.0).rounded();
    rows.draw_grid(canvas, &scale, "");
    rows.draw_vertical(canvas, scale.at(0.0), Pen::Solid(QUIET, 1.0));
    rows.draw_names(canvas);
    for (row, growth) in growths().enumerate() {
        let ((colour, shape), y) = (look(Some(growth.trend)), rows.middle(row));
        let at = |change: f64| (scale.at(100.0 * change), y);
        canvas.line(at(growth.low), at(growth.high), Pen::Solid(colour, 1.75));
        canvas.mark(at(growth.slope), 3.5, shape, colour);
        let figure = points(growth.slope, report.steepest_slope());
        canvas.text((canvas.right(), y), &figure, SMALL.end());
    }
    let below = draw_trend_key(report, canvas, rows.bottom + 26.0);
    let unit = report.t(
        "Change of share in percentage points a year, with its 95% interval.",
        "横轴为占比的年均变化（百分点），横线为 95% 置信区间。",
    );
    draw_notes(report, canvas, below, [Some(unit.into()), cut])
}
