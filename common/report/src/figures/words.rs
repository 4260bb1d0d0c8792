//! The best words of the leading topics, as the page's view of a topic shows them.

use redian_model::layout::figure;

use super::{Figure, draw_heading, draw_notes, first};
use crate::Report;
use crate::drawing::{Canvas, Colour, INK, LABEL, MARGIN, SMALL};

pub const WORDS: Figure = Figure {
    file: figure::WORDS,
    title: [
        "The words of the leading hotspots",
        "排名靠前的热点的主题词",
    ],
    caption: [
        "A bar is a word's score, against the topic's best word.",
        "条形长度为词得分与该主题最高词得分之比。",
    ],
    applies: |_| true,
    draw,
};

const TOPICS: usize = 12;
const WORDS_EACH: usize = 10;
const WORD_HEIGHT: f64 = 19.0;
const HEIGHT: f64 = WORD_HEIGHT * WORDS_EACH as f64 + 54.0;
const BAR: Colour = "#f9d9bf";

fn draw(report: &Report, canvas: &mut Canvas) -> f64 {
    let (hotspots, cut) = first(report, TOPICS);
    let columns = if canvas.is_narrow() { 2 } else { 3 };
    let width = (canvas.right() - MARGIN) / columns as f64;
    let (room, heading) = (width - 16.0, SMALL.coloured(INK).bold());
    let mut top = 0.0;
    for (place, hotspot) in hotspots.into_iter().enumerate() {
        let left = MARGIN + width * (place % columns) as f64;
        top = MARGIN + HEIGHT * (place / columns) as f64;
        draw_heading(report, canvas, hotspot, (left, top + 22.0), room, heading);
        for (line, scored) in hotspot.words.iter().take(WORDS_EACH).enumerate() {
            let y = top + 44.0 + WORD_HEIGHT * line as f64;
            let part = scored.score / hotspot.words[0].score.max(f64::MIN_POSITIVE);
            let end = left + room * part.clamp(0.0, 1.0);
            canvas.rectangle([left, end], [y - 8.5, y + 8.5], BAR);
            canvas.text(
                (left + 5.0, y),
                &LABEL.clip(&scored.word, room - 5.0),
                LABEL,
            );
        }
    }
    draw_notes(report, canvas, top + HEIGHT - 10.0, [cut])
}
