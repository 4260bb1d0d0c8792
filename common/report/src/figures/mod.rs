//! Every figure, drawn alike for the page and as a file. One that cannot hold all topics says so.

mod bursts;
mod choice;
mod counterparts;
mod courses;
mod evolution;
mod flow;
mod groups;
mod growth;
mod heat_map;
mod hotspots;
mod impact;
mod keyword_clusters;
mod lines;
mod map;
mod network;
mod paper_map;
mod periods;
mod reference_bursts;
mod stability;
mod time;
mod words;
mod years;

use rayon::prelude::*;
use redian_hotspots::{Hotspot, Stage};

use crate::Report;
use crate::drawing::{
    COOL, Canvas, Colour, HOT, MARGIN, Medium, PURPLE, SMALL, STEADY, Shape, TextStyle,
};
use crate::language::say;
use crate::presentation::{canvas_width, full_centimetres};
use crate::report::{WEAK_MARK, is_weak};

pub(crate) use bursts::BURSTS;
pub(crate) use choice::CHOICE_OF_K;
pub(crate) use counterparts::COUNTERPARTS;
pub(crate) use courses::{curve, sparkline};
pub(crate) use evolution::EVOLUTION;
pub(crate) use flow::FLOW;
pub(crate) use groups::GROUPS;
pub(crate) use growth::GROWTH;
pub(crate) use heat_map::HEAT_MAP;
pub(crate) use impact::IMPACT;
pub(crate) use keyword_clusters::{KEYWORD_TIMELINE, STRATEGIC_DIAGRAM};
pub(crate) use lines::{FALLING, RISING, TRENDS};
pub(crate) use map::MAP;
pub(crate) use network::NETWORKS;
pub(crate) use paper_map::PAPER_MAP;
pub(crate) use periods::PERIODS;
pub(crate) use reference_bursts::REFERENCE_BURSTS;
pub(crate) use stability::STABILITY;
pub(crate) use time::late_start;
pub(crate) use years::YEARS;

/// More topics than this would not fit on a sheet of paper or two.
const MOST_TOPICS: usize = 120;

#[derive(Clone, Copy)]
pub(crate) struct Figure {
    pub file: &'static str,
    /// In English and in Chinese.
    title: [&'static str; 2],
    caption: [&'static str; 2],
    pub applies: fn(&Report) -> bool,
    /// Returns where the drawing ends.
    draw: fn(&Report, &mut Canvas) -> f64,
}

const ALL: [Figure; 23] = [
    hotspots::HOTSPOTS,
    words::WORDS,
    TRENDS,
    RISING,
    FALLING,
    courses::COURSES,
    HEAT_MAP,
    PERIODS,
    GROWTH,
    IMPACT,
    MAP,
    BURSTS,
    CHOICE_OF_K,
    STABILITY,
    YEARS,
    FLOW,
    PAPER_MAP,
    KEYWORD_TIMELINE,
    STRATEGIC_DIAGRAM,
    REFERENCE_BURSTS,
    EVOLUTION,
    GROUPS,
    COUNTERPARTS,
];

/// A figure as a file of its own.
#[non_exhaustive]
pub struct FigureFile {
    /// In a RUN.
    pub name: &'static str,
    pub title: &'static str,
    /// With the notes, which the drawing leaves out.
    pub caption: String,
    pub svg: String,
    /// The width at which it is to be printed.
    pub centimetres: f64,
}

/// Each figure that the data allow.
pub fn figure_files(report: &Report) -> Vec<FigureFile> {
    let (allowed, centimetres) = (
        Vec::from_iter(
            ALL.into_iter()
                .chain(NETWORKS)
                .filter(|it| (it.applies)(report)),
        ),
        report.presentation.figure_width,
    );
    let file = |figure: Figure| {
        let (canvas, height, caption) = figure.for_print(report, Medium::File, centimetres);
        let title = figure.title(report);
        FigureFile {
            name: figure.file,
            svg: canvas.into_file(height, title, &caption, report.language, centimetres),
            centimetres: centimetres.unwrap_or_else(full_centimetres),
            title,
            caption,
        }
    };
    allowed.into_par_iter().map(file).collect()
}

/// The name in a RUN and the content of each figure that the data allow.
pub fn figures<'a>(report: &'a Report) -> impl Iterator<Item = (&'static str, String)> + 'a {
    figure_files(report)
        .into_iter()
        .map(|figure| (figure.name, figure.svg))
}

impl Figure {
    pub fn title(&self, report: &Report) -> &'static str {
        report.t(self.title[0], self.title[1])
    }

    pub fn caption(&self, report: &Report) -> &'static str {
        report.t(self.caption[0], self.caption[1])
    }

    pub fn element(&self, report: &Report, medium: Medium) -> String {
        let mut canvas = Canvas::new(medium);
        let height = self.draw_whole(report, &mut canvas);
        canvas.into_element(height, self.title(report))
    }

    /// The drawing, its height, and its caption with the notes.
    pub fn for_print(
        &self,
        report: &Report,
        medium: Medium,
        centimetres: Option<f64>,
    ) -> (Canvas, f64, String) {
        let mut canvas = Canvas::with_width(medium, canvas_width(centimetres));
        let (height, caption) = (
            self.draw_whole(report, &mut canvas),
            self.caption(report).to_owned(),
        );
        let notes = std::mem::take(&mut canvas.notes);
        (
            canvas,
            height,
            report
                .language
                .paragraph([caption].into_iter().chain(notes)),
        )
    }

    /// Adds a note if the figure names a weak theme. Returns the figure's height.
    fn draw_whole(&self, report: &Report, canvas: &mut Canvas) -> f64 {
        let end = (self.draw)(report, canvas);
        // The rows of the bursts link to topics, but name terms.
        let has_weak = ![BURSTS.file, REFERENCE_BURSTS.file].contains(&self.file)
            && (canvas.linked.iter()).any(|&topic| is_weak(report.hotspot(topic)));
        let note = say!(
            report.language,
            "{WEAK_MARK} Read with care: the theme is unstable, generic, tiny or nearly the same as another.",
            "{WEAK_MARK} 该主题不稳定、宽泛、过小或与其他主题近似重复，请谨慎解读。",
        );
        draw_notes(report, canvas, end, [has_weak.then_some(note)]) + MARGIN
    }
}

/// A stage is told by its shape as well as its colour.
fn look(stage: Option<Stage>) -> (Colour, Shape) {
    match stage {
        Some(Stage::Emerging) => (HOT, Shape::Diamond),
        Some(Stage::Rising) => (HOT, Shape::Up),
        Some(Stage::Peaked) => (PURPLE, Shape::Square),
        Some(Stage::Falling) => (COOL, Shape::Down),
        _ => (STEADY, Shape::Circle),
    }
}

/// Marks and what they mean, on as many lines as they need. Returns where it ends.
fn draw_key(canvas: &mut Canvas, top: f64, entries: &[((Colour, Shape), &str)]) -> f64 {
    let (mut x, mut y) = (MARGIN, top + 10.0);
    for &((colour, shape), meaning) in entries {
        if x + 15.0 + SMALL.width(meaning) > canvas.right() {
            (x, y) = (MARGIN, y + 18.0);
        }
        canvas.mark((x + 5.0, y), 4.0, shape, colour);
        canvas.text((x + 15.0, y), meaning, SMALL);
        x += SMALL.width(meaning) + 34.0;
    }
    y + 12.0
}

/// The stages that the topics on the canvas have.
fn draw_stage_key(report: &Report, canvas: &mut Canvas, top: f64) -> f64 {
    let is_drawn = |stage: &Stage| {
        (canvas.linked.iter()).any(|&topic| report.hotspot(topic).stage == Some(*stage))
    };
    let stages = [
        Stage::Emerging,
        Stage::Rising,
        Stage::Steady,
        Stage::Peaked,
        Stage::Falling,
    ];
    let entry = |stage| (look(Some(stage)), report.language.stage(stage));
    let entries = Vec::from_iter(stages.into_iter().filter(is_drawn).map(entry));
    match entries.is_empty() {
        true => top,
        false => draw_key(canvas, top, &entries),
    }
}

/// A topic's label over a panel, on one line or two. The last has its middle at `y`.
fn draw_heading(
    report: &Report,
    canvas: &mut Canvas,
    hotspot: &Hotspot,
    (x, y): (f64, f64),
    room: f64,
    style: TextStyle,
) {
    let label = report.label(hotspot);
    let first = style
        .wrap(&label, room)
        .first()
        .copied()
        .unwrap_or_default();
    let rest = label[first.len()..].trim_start();
    canvas.link(hotspot.topic, &label, |canvas| {
        if rest.is_empty() {
            return canvas.text((x, y), &style.clip(first, room), style);
        }
        canvas.text((x, y - 15.0), first, style);
        canvas.text((x, y), &style.clip(rest, room), style);
    });
}

fn names(report: &Report, hotspots: &[&Hotspot]) -> Vec<(usize, String)> {
    let name = |hotspot: &&Hotspot| (hotspot.topic, report.label(hotspot));
    hotspots.iter().map(name).collect()
}

/// The first of the ranking, and a sentence to say so if that is not all.
fn first<'a>(report: &Report<'a>, most: usize) -> (Vec<&'a Hotspot>, Option<String>) {
    let mut shown = report.drawn();
    let all = shown.len();
    shown.truncate(most);
    let note = say!(
        report.language,
        "The first {most} of {all} topics.",
        "共 {all} 个主题，图中为排名前 {most} 个。",
    );
    (shown, (all > most).then_some(note))
}

/// Topics by falling `measure`: all, or those at either end and a sentence to say so.
fn extremes<'a>(
    report: &Report<'a>,
    measure: impl Fn(&Hotspot) -> Option<f64>,
) -> (Vec<&'a Hotspot>, Option<String>) {
    const AT_AN_END: usize = 20;
    let mut shown = report.drawn();
    shown.retain(|hotspot| measure(hotspot).is_some());
    let value = |hotspot: &Hotspot| measure(hotspot).unwrap_or_default();
    shown.sort_by(|a, b| value(b).total_cmp(&value(a)));
    let all = shown.len();
    if all <= 2 * AT_AN_END {
        return (shown, None);
    }
    shown.drain(AT_AN_END..all - AT_AN_END);
    let note = say!(
        report.language,
        "The {AT_AN_END} highest and the {AT_AN_END} lowest of {all} topics; hotspots.csv has all.",
        "共 {all} 个主题，图中为最高和最低的各 {AT_AN_END} 个；全部数据见 hotspots.csv。",
    );
    (shown, Some(note))
}

fn draw_notes<const N: usize>(
    report: &Report,
    canvas: &mut Canvas,
    top: f64,
    notes: [Option<String>; N],
) -> f64 {
    canvas.note(top, &report.language.paragraph(notes.into_iter().flatten()))
}

fn range(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let mut values = values.into_iter();
    let first = values.next().unwrap_or_default();
    values.fold([first; 2], |[low, high], value| {
        [low.min(value), high.max(value)]
    })
}
