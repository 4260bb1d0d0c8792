//! Each pair of counterparts over the years.

use redian_model::layout::figure;

use super::time::{Timeline, late_start};
use super::{Figure, draw_key, draw_notes};
use crate::drawing::{Canvas, MARGIN, SERIES, SMALL};
use crate::{Report, counterparts};

pub const COUNTERPARTS: Figure = Figure {
    file: figure::COUNTERPARTS,
    title: ["Counterparts over the years", "对应主题的逐年变化"],
    caption: [
        "Each theme's share of a year's text. Each pair has a scale of its own.",
        "各主题在当年文献中的占比，每对主题的纵轴刻度各不相同。",
    ],
    applies: |report| report.has_curves() && !counterparts::pairs(report).is_empty(),
    draw,
};

const HEIGHT: f64 = 190.0;

fn draw(report: &Report, canvas: &mut Canvas) -> f64 {
    let columns = (canvas.width / 340.0).clamp(1.0, 2.0) as usize;
    let (width, mut top) = ((canvas.right() - MARGIN) / columns as f64, 0.0);
    for (place, (_, pair)) in counterparts::pairs(report).into_iter().enumerate() {
        let left = MARGIN + width * (place % columns) as f64;
        top = MARGIN + HEIGHT * (place / columns) as f64;
        let timeline = Timeline::new(report, [left + 40.0, left + width - 14.0]);
        let ceiling = timeline.ceiling(pair[0]).max(timeline.ceiling(pair[1]));
        let shares = timeline.draw_frame(canvas, [top + 42.0, top + HEIGHT - 34.0], ceiling);
        for ((hotspot, look), y) in pair.into_iter().zip(SERIES).zip([top + 8.0, top + 24.0]) {
            let (own, label) = (timeline.of(hotspot), report.label(hotspot));
            canvas.mark((left + 5.0, y), 3.5, look.1, look.0);
            canvas.link(hotspot.topic, &label, |canvas| {
                canvas.text((left + 15.0, y), &SMALL.clip(&label, width - 25.0), SMALL)
            });
            own.draw_line(canvas, hotspot, &shares, look.0, 1.75);
            own.draw_marks(canvas, hotspot, &shares, look, 2.4);
        }
    }
    let key = [0, 1].map(|side| (SERIES[side], report.language_name(side == 0)));
    let below = draw_key(canvas, top + HEIGHT - 8.0, &key);
    let uncertain = Timeline::new(report, [0.0, 100.0]).uncertain_years(report, true);
    draw_notes(report, canvas, below, [late_start(report), uncertain])
}
