//! The topics as circles, near one another if their words are alike.

use std::f64::consts::PI;

use redian_hotspots::{Hotspot, Stage};
use redian_model::layout::figure;

use super::{Figure, MOST_TOPICS, draw_notes, draw_stage_key, first, look, range};
use crate::Report;
use crate::drawing::{Area, Canvas, Circle, INK, MARGIN, Pen, RULE, SMALL, Shape, WHITE, spread};
use crate::report::{is_weak, number};

pub const MAP: Figure = Figure {
    file: figure::MAP,
    title: ["Map of the topics", "主题分布图"],
    caption: [
        "Topics with similar words lie close together. The axes mean nothing in themselves, and two dimensions can show the distances only roughly.",
        "用词相近的主题彼此靠近。坐标轴本身没有含义，二维平面也只能大致反映距离。",
    ],
    applies: |_| true,
    draw,
};

const MOST_ON_A_PHONE: usize = 60;
/// The part of the map that the circles cover.
const COVER: f64 = 0.11;
/// From room for a topic's number.
const RADII: [f64; 2] = [11.0, 42.0];
const WIDEST_NAME: f64 = 330.0;
const LINE_HEIGHT: f64 = 17.0;

fn draw(report: &Report, canvas: &mut Canvas) -> f64 {
    let is_narrow = canvas.is_narrow();
    let (mut hotspots, cut) = first(
        report,
        if is_narrow {
            MOST_ON_A_PHONE
        } else {
            MOST_TOPICS
        },
    );
    // The largest have the first choice of a place for their names.
    hotspots.sort_by(|a, b| b.share.total_cmp(&a.share));
    let height = match hotspots.len() {
        ..=3 => 260.0,
        _ if is_narrow => 380.0,
        _ => 580.0,
    };
    let map = Area {
        across: [MARGIN, canvas.right()],
        down: [MARGIN, height],
    };
    let mut circles = place(&hotspots, map);
    spread(&mut circles, map);

    let (mut taken, mut all_named) = (Vec::new(), true);
    for (hotspot, circle) in hotspots.iter().zip(&circles) {
        let (name, style) = (report.name(hotspot), SMALL.coloured(INK));
        let text = style.clip(&name, WIDEST_NAME);
        let room = beside(circle, style.width(&text), &circles, &taken, map);
        let room = room.filter(|_| !is_narrow);
        canvas.link(hotspot.topic, &name, |canvas| {
            draw_circle(canvas, hotspot, circle);
            if let Some((area, side)) = room {
                let y = (area.down[0] + area.down[1]) / 2.0;
                let x = area.across[0] + side * (area.across[1] - area.across[0]);
                let styles = [style, style.middle(), style.end()];
                canvas.text((x, y), &text, styles[(2.0 * side) as usize]);
            }
        });
        taken.extend(room.map(|(area, _)| area));
        all_named &= room.is_some();
    }

    let mut below = height + 8.0;
    canvas.line(
        (MARGIN, below),
        (canvas.right(), below),
        Pen::Solid(RULE, 1.0),
    );
    if !all_named {
        below = draw_names(report, canvas, below + 8.0, hotspots);
    }
    let below = draw_stage_key(report, canvas, below + 6.0);
    let note = report.t(
        "A circle bears its topic's number, and its area follows the topic's share. Circles that would overlap are moved apart.",
        "圆中数字为主题编号，面积随主题占比增大。会重叠的圆已被推开。",
    );
    draw_notes(report, canvas, below, [Some(note.into()), cut])
}

fn draw_circle(canvas: &mut Canvas, hotspot: &Hotspot, &Circle { x, y, radius }: &Circle) {
    let fill = match hotspot.stage {
        _ if hotspot.background => WHITE,
        Some(Stage::Emerging | Stage::Rising) => "#f8d2b3",
        Some(Stage::Peaked) => "#f1dae7",
        Some(Stage::Falling) => "#c2ddef",
        _ => "#e9e9e7",
    };
    let (colour, shape) = look(hotspot.stage);
    canvas.outlined((x, y), radius, Shape::Circle, [fill, colour]);
    match shape {
        Shape::Up | Shape::Diamond => canvas.mark((x, y - radius + 2.5), 2.2, shape, colour),
        Shape::Down | Shape::Square => canvas.mark((x, y + radius - 2.5), 2.2, shape, colour),
        _ => {}
    }
    let mut style = SMALL.middle().coloured(INK);
    style.size = if hotspot.topic < 100 && !is_weak(hotspot) {
        11.0
    } else {
        9.5
    };
    canvas.text((x, y), &number(hotspot), style);
}

/// A key from numbers to names. Returns where it ends.
fn draw_names(report: &Report, canvas: &mut Canvas, top: f64, mut hotspots: Vec<&Hotspot>) -> f64 {
    hotspots.sort_by_key(|hotspot| hotspot.topic);
    let columns = match hotspots.len() {
        _ if canvas.is_narrow() => 1,
        ..=40 => 2,
        _ => 3,
    };
    let (lines, style) = (hotspots.len().div_ceil(columns), SMALL.coloured(INK));
    let width = (canvas.right() - MARGIN) / columns as f64;
    for (place, hotspot) in hotspots.into_iter().enumerate() {
        let x = MARGIN + width * (place / lines) as f64 + 28.0;
        let y = top + LINE_HEIGHT * ((place % lines) as f64 + 0.5);
        let name = report.name(hotspot);
        canvas.link(hotspot.topic, &name, |canvas| {
            canvas.text((x, y), &number(hotspot), SMALL.end());
            canvas.text((x + 7.0, y), &style.clip(&name, width - 38.0), style);
        });
    }
    top + LINE_HEIGHT * lines as f64
}

/// Fits the positions into the map, on one scale for both axes.
fn place(hotspots: &[&Hotspot], map: Area) -> Vec<Circle> {
    let sides = [map.across, map.down].map(|[from, to]| to - from);
    let shares: f64 = hotspots.iter().map(|hotspot| hotspot.share).sum();
    let largest = hotspots
        .iter()
        .map(|hotspot| hotspot.share)
        .fold(1e-9, f64::max);
    let area_a_share =
        (COVER * sides[0] * sides[1] / shares.max(1e-9)).min(PI * RADII[1] * RADII[1] / largest);
    let ranges = [0, 1].map(|axis| range(hotspots.iter().map(|hotspot| hotspot.position[axis])));
    let zooms =
        [0, 1].map(|axis| 0.86 * sides[axis] / (ranges[axis][1] - ranges[axis][0]).max(1e-9));
    let along = |hotspot: &Hotspot, axis: usize| {
        let offset = hotspot.position[axis] - (ranges[axis][0] + ranges[axis][1]) / 2.0;
        sides[axis] / 2.0 + offset * zooms[0].min(zooms[1])
    };
    let circle = |hotspot: &&Hotspot| Circle {
        x: map.across[0] + along(hotspot, 0),
        y: map.down[1] - along(hotspot, 1),
        radius: (hotspot.share * area_a_share / PI).sqrt().max(RADII[0]),
    };
    hotspots.iter().map(circle).collect()
}

/// Free room for a name next to its circle, and the part of the name's width at which it is
/// anchored. It must be clearly nearer to this circle than to any other.
fn beside(
    own: &Circle,
    width: f64,
    circles: &[Circle],
    taken: &[Area],
    map: Area,
) -> Option<(Area, f64)> {
    let (reach, half) = (own.radius + 4.0, LINE_HEIGHT / 2.0);
    let slant = 0.7 * reach;
    let places = [
        (reach, 0.0, 0.0),
        (-reach, 0.0, 1.0),
        (0.0, -reach - half + 2.0, 0.5),
        (0.0, reach + half - 2.0, 0.5),
        (slant, -slant - 4.0, 0.0),
        (slant, slant + 4.0, 0.0),
        (-slant, -slant - 4.0, 1.0),
        (-slant, slant + 4.0, 1.0),
    ];
    let areas = places.map(|(across, down, side)| {
        let (left, y) = (own.x + across - side * width, own.y + down);
        let (across, down) = ([left, left + width], [y - half, y + half]);
        (Area { across, down }, side)
    });
    areas.into_iter().find(|(area, _)| {
        let too_near = circles.iter().filter(|circle| area.distance(circle) < 7.0);
        map.holds(area) && too_near.count() <= 1 && !taken.iter().any(|other| area.meets(other))
    })
}
