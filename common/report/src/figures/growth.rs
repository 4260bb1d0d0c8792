//! Each topic's growth, with its interval.

use redian_hotspots::Trend;
use redian_model::layout::figure;

use super::{Figure, draw_key, draw_notes, extremes, names, range};
use crate::Report;
use crate::drawing::{COOL, Canvas, Colour, HOT, Pen, QUIET, Rows, SMALL, STEADY, Scale, Shape};
use crate::numbers::points;
use crate::report::slope;

pub const GROWTH: Figure = Figure {
    file: figure::GROWTH,
    title: ["Growth over the whole period", "整个时期的增长率"],
    caption: [
        "The straight line that best fits each topic's weight over all the years. It is marked up or down only if chance is an unlikely cause, allowing for the number of topics tested. A topic that is up overall may have peaked since.",
        "各主题权重对年份作线性回归所得的斜率。经多重检验校正后仍然显著的，才判为总体增长或总体减少。总体增长的主题，近年也可能已经回落。",
    ],
    applies: |report| report.has_growth(),
    draw,
};

fn look(trend: Trend) -> (Colour, Shape) {
    match trend {
        Trend::Rising => (HOT, Shape::Up),
        Trend::Falling => (COOL, Shape::Down),
        Trend::Steady => (STEADY, Shape::Circle),
    }
}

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
        let ((colour, shape), y) = (look(growth.trend), rows.middle(row));
        let at = |change: f64| (scale.at(100.0 * change), y);
        canvas.line(at(growth.low), at(growth.high), Pen::Solid(colour, 1.75));
        canvas.mark(at(growth.slope), 3.5, shape, colour);
        let figure = points(growth.slope, report.steepest_slope(slope));
        canvas.text((canvas.right(), y), &figure, SMALL.end());
    }
    let key = [
        (look(Trend::Rising), report.t("Up overall", "总体增长")),
        (look(Trend::Falling), report.t("Down overall", "总体减少")),
        (
            look(Trend::Steady),
            report.t("No clear change", "变化不显著"),
        ),
    ];
    let below = draw_key(canvas, rows.bottom + 26.0, &key);
    let unit = report.t(
        "Change of share in percentage points a year over the whole period, with its 95% interval.",
        "横轴为整个时期内占比的年均变化（百分点），横线为 95% 置信区间。",
    );
    draw_notes(report, canvas, below, [Some(unit.into()), cut])
}
