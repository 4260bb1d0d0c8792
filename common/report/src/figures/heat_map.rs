//! When each topic was at its height.

use redian_hotspots::Hotspot;
use redian_model::layout::figure;

use super::time::{Timeline, late_axis};
use super::{Figure, MOST_TOPICS, draw_notes, first, names};
use crate::Report;
use crate::drawing::{Canvas, Colour, GREY, MARGIN, Path, Rows, SMALL};

pub const HEAT_MAP: Figure = Figure {
    file: figure::HEAT_MAP,
    title: ["When each topic was at its height", "各主题的高峰期"],
    caption: [
        "Each topic's share of a year's text, against its own best year. Early topics come first.",
        "颜色表示主题当年的占比相对于它自身峰值的高低；兴起较早的主题排在前面。",
    ],
    applies: |report| report.has_curves(),
    draw,
};

/// Lightness falls evenly, so the order survives colour blindness and grey print.
pub const RAMP: [Colour; 8] = [
    "#fdf0dc", "#fbdcb0", "#f8c07f", "#f29f4f", "#e47b25", "#c65a0e", "#993f08", "#662a06",
];
const ROW_HEIGHT: f64 = 18.0;

fn draw(report: &Report, canvas: &mut Canvas) -> f64 {
    let (mut hotspots, cut) = first(report, MOST_TOPICS);
    let any_width = Timeline::new(report, [0.0, 100.0]);
    hotspots.sort_by_cached_key(|hotspot| (1e3 * mean_year(&any_width, hotspot)) as i64);
    let height = if canvas.is_narrow() { 14.0 } else { ROW_HEIGHT };
    let rows = Rows::new(canvas, 32.0, height, names(report, &hotspots));
    let timeline = Timeline::new(report, rows.across);

    // One path a colour keeps thousands of cells small.
    let mut cells = RAMP.map(|_| Path::default());
    for (row, hotspot) in hotspots.iter().enumerate() {
        let (peak, y) = (timeline.peak(hotspot), rows.middle(row));
        let down = [y - height / 2.0 + 1.0, y + height / 2.0 - 1.0];
        for (year, share) in timeline.reliable_shares(hotspot) {
            let level = (share / peak * RAMP.len() as f64) as usize;
            cells[level.min(RAMP.len() - 1)].rectangle(timeline.across(year, year), down);
        }
    }
    for (path, colour) in cells.iter().zip(RAMP) {
        canvas.fill(path, colour);
    }
    rows.draw_names(canvas);
    for (strip, values) in [
        (rows.top - 7.0, rows.top - 17.0),
        (rows.bottom + 2.0, rows.bottom + 18.0),
    ] {
        timeline.mark_uncertain(canvas, [strip, strip + 5.0], GREY);
        timeline.scale.draw_values(canvas, values, "");
    }

    let y = rows.bottom + 42.0;
    canvas.text((MARGIN, y), "0", SMALL);
    let mut x = MARGIN + 14.0;
    for colour in RAMP {
        canvas.rectangle([x, x + 18.0], [y - 6.0, y + 6.0], colour);
        x += 18.0;
    }
    let peak = report.t("The topic's peak share", "该主题的占比峰值");
    canvas.text((x + 7.0, y), peak, SMALL);
    draw_notes(
        report,
        canvas,
        y + 14.0,
        [
            cut,
            late_axis(report),
            timeline.uncertain_years(report, true),
        ],
    )
}

/// The mean year, weighted towards the topic's best.
fn mean_year(timeline: &Timeline, hotspot: &Hotspot) -> f64 {
    let (mut sum, mut weights) = (0.0, f64::MIN_POSITIVE);
    for (year, share) in timeline.reliable_shares(hotspot) {
        sum += share * share * f64::from(year);
        weights += share * share;
    }
    sum / weights
}
