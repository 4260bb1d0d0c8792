//! A still of the map of the papers.

use redian_model::layout::figure;

use super::{Figure, draw_notes, range};
use crate::Report;
use crate::drawing::{Area, CATEGORIES, Canvas, INK, Labels, MARGIN, Path, Pen, SMALL, WHITE};
use crate::language::say;
use crate::numbers::grouped;
use crate::report::{first_term, number};

pub const PAPER_MAP: Figure = Figure {
    file: figure::PAPER_MAP,
    title: ["Map of the papers", "文献地图"],
    caption: [
        "Each point is a paper, near those with like words, in the colour of its main topic. Colours repeat, and the axes mean nothing.",
        "每个点为一篇文献，用词相近者彼此靠近，颜色表示其主要主题。颜色会重复使用，坐标轴没有含义。",
    ],
    applies: |report| report.mapping.points.len() >= 20,
    draw,
};

const MOST_POINTS_IF_NARROW: usize = 1500;

fn draw(report: &Report, canvas: &mut Canvas) -> f64 {
    let all = &report.mapping.points;
    let every = if canvas.is_narrow() {
        all.len().div_ceil(MOST_POINTS_IF_NARROW)
    } else {
        1
    };
    let height = (canvas.width * if canvas.is_narrow() { 1.0 } else { 0.72 }).round();
    let plot = Area {
        across: [MARGIN, canvas.right()],
        down: [MARGIN, height],
    };
    let ranges = [0, 1].map(|axis| range(all.iter().map(|point| f64::from(point.place[axis]))));
    let along = |place: [f32; 2], axis: usize, [from, to]: [f64; 2]| {
        from + 10.0
            + (to - from - 20.0) * (f64::from(place[axis]) - ranges[axis][0])
                / (ranges[axis][1] - ranges[axis][0]).max(1e-9)
    };
    let mut by_topic = vec![Vec::new(); report.topics()];
    for point in all.iter().step_by(every) {
        by_topic[report.place(point.topic)].push((
            along(point.place, 0, plot.across),
            along(point.place, 1, plot.down),
        ));
    }
    let size = (0.22 * canvas.width / ((all.len() / every) as f64).sqrt())
        .clamp(2.4, 7.0)
        .round();
    for (hotspot, points) in report.by_topic.iter().zip(&by_topic) {
        let mut dots = Path::default();
        for &(x, y) in points {
            dots.move_to((x, y)).line_to((x + 0.1, y));
        }
        canvas.stroke(
            &dots,
            Pen::Solid(
                CATEGORIES[(hotspot.topic + CATEGORIES.len() - 1) % CATEGORIES.len()][0],
                size,
            ),
        );
    }

    let (mut labels, style) = (Labels::new(plot), SMALL.middle().coloured(INK));
    for hotspot in report.themes() {
        let points = &by_topic[report.place(hotspot.topic)];
        let crowd = |at: &&(f64, f64)| {
            points
                .iter()
                .take(200)
                .filter(|it| (it.0 - at.0).abs() + (it.1 - at.1).abs() < 0.04 * canvas.width)
                .count()
        };
        let Some(&(x, y)) = points.iter().take(100).max_by_key(crowd) else {
            continue;
        };
        let text = format!(
            "#{} {}",
            number(hotspot),
            style.clip(first_term(&hotspot.name), 170.0)
        );
        let width = style.width(&text);
        if let Some((x, y)) = labels.place((width, 17.0), &[(x, y), (x, y - 14.0), (x, y + 14.0)]) {
            canvas.link(hotspot.topic, &report.label(hotspot), |canvas| {
                canvas.rectangle(
                    [x - 0.49 * width, x + 0.49 * width],
                    [y - 7.0, y + 7.0],
                    WHITE,
                );
                canvas.text((x, y), &text, style);
            });
        }
    }
    let count = by_topic.iter().map(Vec::len).sum::<usize>() as u64;
    let (drawn, documents) = (grouped(count), grouped(report.overview.documents));
    let sample = say!(
        report.language,
        "A sample of {drawn} of the {documents} papers.",
        "图中为从 {documents} 篇文献中抽取的 {drawn} 篇。"
    );
    draw_notes(
        report,
        canvas,
        height + 6.0,
        [(count < report.overview.documents).then_some(sample)],
    )
}
