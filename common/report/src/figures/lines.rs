//! A few topics' shares over the years, on one scale.

use redian_hotspots::Hotspot;
use redian_model::layout::figure;

use super::time::{Timeline, late_start};
use super::{Figure, draw_notes};
use crate::Report;
use crate::drawing::{Canvas, LABEL, MARGIN, Pen, SERIES, SMALL};
use crate::report::Direction;

pub const TRENDS: Figure = Figure {
    file: figure::TRENDS,
    title: [
        "The leading hotspots over the years",
        "排名靠前的热点的逐年变化",
    ],
    caption: [
        "Each topic's share of a year's text, so that a busy year counts no more than a quiet one.",
        "纵轴为主题在当年文献中的占比，不受各年发文量多少的影响。",
    ],
    applies: |report| report.has_curves(),
    draw: |report, canvas| {
        let chosen = Vec::from_iter(
            report
                .presentation
                .lines
                .iter()
                .filter_map(|&topic| report.find(topic)),
        );
        draw(
            report,
            canvas,
            if chosen.is_empty() {
                report.themes()
            } else {
                chosen
            },
        )
    },
};

pub const RISING: Figure = Figure {
    file: figure::RISING,
    title: ["Rising fastest", "上升最快的主题"],
    caption: [
        "The emerging and rising topics whose share grew most in the last five years or so.",
        "新兴和上升的主题中，近五年左右占比增加最多的几个。",
    ],
    applies: |report| !report.steepest(Direction::Up).is_empty(),
    draw: |report, canvas| draw(report, canvas, report.steepest(Direction::Up)),
};

pub const FALLING: Figure = Figure {
    file: figure::FALLING,
    title: ["Falling fastest", "下降最快的主题"],
    caption: [
        "The peaked and falling topics whose share shrank most in the last five years or so. In a growing field, their papers may still grow in number.",
        "见顶回落和下降的主题中，近五年左右占比减少最多的几个。若整个领域在扩大，其发文量仍可能增加。",
    ],
    applies: |report| !report.steepest(Direction::Down).is_empty(),
    draw: |report, canvas| draw(report, canvas, report.steepest(Direction::Down)),
};

fn draw(report: &Report, canvas: &mut Canvas, mut hotspots: Vec<&Hotspot>) -> f64 {
    hotspots.truncate(SERIES.len());
    let (bottom, columns, radius) = if canvas.is_narrow() {
        (230.0, 1, 2.5)
    } else {
        (320.0, 2, 3.2)
    };
    let axis_title = report.t("Share of the year's text", "占当年文献的比例");
    canvas.text((MARGIN, 14.0), axis_title, SMALL);
    let timeline = Timeline::new(report, [52.0, canvas.right()]);
    let ceilings = hotspots.iter().map(|hotspot| timeline.ceiling(hotspot));
    let shares = timeline.draw_frame(canvas, [38.0, bottom], ceilings.fold(0.0, f64::max));
    // The first is drawn last, to lie on top.
    for (hotspot, look) in hotspots.iter().zip(SERIES).rev() {
        let timeline = timeline.of(hotspot);
        timeline.draw_line(canvas, hotspot, &shares, look.0, 2.0);
        timeline.draw_marks(canvas, hotspot, &shares, look, radius);
    }

    let column_width = (canvas.right() - MARGIN) / columns as f64;
    let mut y = bottom;
    for (place, (hotspot, (colour, shape))) in hotspots.iter().zip(SERIES).enumerate() {
        let x = MARGIN + column_width * (place % columns) as f64;
        y = bottom + 42.0 + 21.0 * (place / columns) as f64;
        canvas.line((x, y), (x + 26.0, y), Pen::Solid(colour, 2.0));
        canvas.mark((x + 13.0, y), 3.5, shape, colour);
        let name = report.label(hotspot);
        canvas.link(hotspot.topic, &name, |canvas| {
            canvas.text(
                (x + 34.0, y),
                &LABEL.clip(&name, column_width - 40.0),
                LABEL,
            )
        });
    }
    let notes = [late_start(report), timeline.uncertain_years(report, true)];
    draw_notes(report, canvas, y + 16.0, notes)
}
