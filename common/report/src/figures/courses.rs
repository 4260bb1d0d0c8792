//! One topic's share over the years, on a scale of its own.

use redian_hotspots::Hotspot;
use redian_model::layout::figure;

use super::time::{Timeline, late_start};
use super::{Figure, MOST_TOPICS, draw_heading, draw_notes, draw_stage_key, first, look};
use crate::Report;
use crate::drawing::{Canvas, INK, MARGIN, Medium, Pen, RULE, SMALL, Scale, Shape};

pub const COURSES: Figure = Figure {
    file: figure::COURSES,
    title: ["Each topic over the years", "各主题的逐年变化"],
    caption: [
        "Each topic's share of a year's text, on a scale of its own.",
        "各主题在当年文献中的占比，纵轴刻度各不相同。",
    ],
    applies: |report| report.has_curves(),
    draw,
};

fn draw(report: &Report, canvas: &mut Canvas) -> f64 {
    let columns = (canvas.width / 250.0).clamp(1.0, 3.0) as usize;
    const HEIGHT: f64 = 150.0;
    let (hotspots, cut) = first(report, MOST_TOPICS);
    let (width, style) = (
        (canvas.right() - MARGIN) / columns as f64,
        SMALL.coloured(INK),
    );
    let (mut top, mut grey) = (0.0, None);
    for (place, hotspot) in hotspots.into_iter().enumerate() {
        let left = MARGIN + width * (place % columns) as f64;
        top = MARGIN + HEIGHT * (place / columns) as f64;
        draw_heading(
            report,
            canvas,
            hotspot,
            (left, top + 20.0),
            width - 10.0,
            style,
        );
        let (across, down) = (
            [left + 40.0, left + width - 14.0],
            [top + 40.0, top + 118.0],
        );
        let timeline = Timeline::new(report, across);
        draw_curve(canvas, &timeline.of(hotspot), hotspot, down);
        grey = grey.or_else(|| timeline.uncertain_years(report, true));
    }
    let below = draw_stage_key(report, canvas, top + HEIGHT);
    draw_notes(report, canvas, below, [cut, late_start(report), grey])
}

fn draw_curve(canvas: &mut Canvas, timeline: &Timeline, hotspot: &Hotspot, down: [f64; 2]) {
    let look = look(hotspot.stage);
    let shares = timeline.draw_frame(canvas, down, timeline.ceiling(hotspot));
    timeline.draw_line(canvas, hotspot, &shares, look.0, 1.75);
    timeline.draw_marks(canvas, hotspot, &shares, look, 2.4);
}

/// For the page's view of a topic: the drawing, and what to say under it.
pub fn curve(report: &Report, hotspot: &Hotspot) -> (String, String) {
    let mut canvas = Canvas::with_width(Medium::Page, 400.0);
    let timeline = Timeline::new(report, [44.0, 392.0]).of(hotspot);
    draw_curve(&mut canvas, &timeline, hotspot, [12.0, 176.0]);
    let title = report.t("Share of each year's text", "占各年文献的比例");
    let notes = [late_start(report), timeline.uncertain_years(report, true)];
    let note = report.language.paragraph(notes.into_iter().flatten());
    (canvas.into_element(200.0, title), note)
}

pub fn sparkline(report: &Report, hotspot: &Hotspot) -> String {
    let mut canvas = Canvas::with_width(Medium::Page, 104.0);
    let (timeline, (colour, _)) = (
        Timeline::new(report, [2.0, 102.0]).of(hotspot),
        look(hotspot.stage),
    );
    let shares = Scale::new([0.0, timeline.ceiling(hotspot)], [29.0, 3.0], 10.0);
    canvas.line((1.0, 29.5), (103.0, 29.5), Pen::Solid(RULE, 1.0));
    timeline.draw_line(&mut canvas, hotspot, &shares, colour, 1.5);
    for place in timeline.lone_years() {
        canvas.mark(
            timeline.point(hotspot, place, &shares),
            0.6,
            Shape::Circle,
            colour,
        );
    }
    canvas.into_element(32.0, "")
}
