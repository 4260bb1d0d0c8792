//! Perplexity, coherence and diversity against the number of topics.

use redian_model::Candidate;
use redian_model::layout::figure;

use super::{Figure, draw_notes, range};
use crate::Report;
use crate::drawing::{COOL, Canvas, HOT, LABEL, MARGIN, Path, Pen, SMALL, Scale, Shape};
use crate::language::say;

pub const CHOICE_OF_K: Figure = Figure {
    file: figure::CHOICE_OF_K,
    title: ["The curve of K", "主题数 K 的曲线"],
    caption: [
        "Perplexity is how badly a model predicts papers that it has not seen, and it alone chooses K. Coherence and diversity are there for you to judge by.",
        "困惑度衡量模型对未见过的文献预测得有多差，K 只由它决定；一致性和多样性供参考。",
    ],
    applies: |report| (report.ranking.choice.as_ref()).is_some_and(|of| !of.is_by_graph()),
    draw,
};

const PANEL_HEIGHT: f64 = 236.0;

/// A candidate's score, and its error.
type Measure = fn(&Candidate) -> Option<(f64, f64)>;

fn candidates<'a>(report: &Report<'a>) -> &'a [Candidate] {
    (report.ranking.choice.as_ref()).map_or(&[], |choice| &choice.candidates)
}

fn draw(report: &Report, canvas: &mut Canvas) -> f64 {
    let measures: [(&str, Measure); 3] = [
        (
            report.t("Perplexity (lower is better)", "困惑度（越低越好）"),
            |candidate| Some((candidate.perplexity?, candidate.error.abs())),
        ),
        (
            report.t("Coherence (higher is better)", "一致性（越高越好）"),
            |candidate| Some((candidate.coherence, 0.0)),
        ),
        (
            report.t("Diversity (higher is better)", "多样性（越高越好）"),
            |candidate| Some((candidate.diversity, 0.0)),
        ),
    ];
    let is_scored = |(_, measure): &(&str, Measure)| {
        (candidates(report).iter()).any(|candidate| measure(candidate).is_some())
    };
    let panels = Vec::from_iter(measures.into_iter().filter(is_scored));
    let columns = if canvas.is_narrow() { 1 } else { panels.len() };
    let width = (canvas.right() - MARGIN) / columns as f64;
    let mut top = 0.0;
    for (place, (title, measure)) in panels.into_iter().enumerate() {
        let left = MARGIN + width * (place % columns) as f64;
        top = PANEL_HEIGHT * (place / columns) as f64;
        canvas.text((left, top + 16.0), title, LABEL.bold());
        let (across, down) = (
            [left + 44.0, left + width - 14.0],
            [top + 38.0, top + 206.0],
        );
        draw_panel(report, canvas, measure, across, down);
    }
    let chosen = report.training.topics;
    let note = say!(
        report.language,
        "K is on a logarithmic scale, and the dashed line is the chosen K = {chosen}. Bars are the margin of error of the distance from the lowest perplexity.",
        "横轴为主题数 K（对数刻度），虚线为选定的 K = {chosen}。误差线为与最低困惑度之差的容许误差。",
    );
    draw_notes(report, canvas, top + PANEL_HEIGHT, [Some(note)])
}

fn draw_panel(
    report: &Report,
    canvas: &mut Canvas,
    measure: Measure,
    [left, right]: [f64; 2],
    [top, bottom]: [f64; 2],
) {
    let (all, chosen) = (candidates(report), report.training.topics);
    let log = |topics: usize| libm::log(topics.max(1) as f64);
    let tried = || all.iter().map(|candidate| candidate.topics);
    let logs = range(tried().chain([chosen]).map(log));
    let topics = Scale::new(logs, [left + 10.0, right - 10.0], 30.0);
    let scores = || {
        all.iter()
            .filter_map(|one| Some((one.topics, measure(one)?)))
    };
    let ends = scores().flat_map(|(_, (score, error))| [score - error, score + error]);
    let values = Scale::new(range(ends), [bottom, top], 28.0).rounded();
    values.draw_gridlines(canvas, [left, right], "");

    let x = topics.at(log(chosen));
    canvas.line((x, top), (x, bottom), Pen::Dashed(HOT, 1.25));
    canvas.text(
        (x, bottom + 13.0),
        &chosen.to_string(),
        SMALL.middle().bold().coloured(HOT),
    );
    let mut labelled = vec![(x, SMALL.width(&chosen.to_string()))];
    for count in tried() {
        let (x, text) = (topics.at(log(count)), count.to_string());
        let width = SMALL.width(&text);
        if labelled
            .iter()
            .all(|(other, its_width)| (x - other).abs() > (width + its_width) / 2.0 + 5.0)
        {
            canvas.text((x, bottom + 13.0), &text, SMALL.middle());
            labelled.push((x, width));
        }
    }

    let at = |count, score| (topics.at(log(count)), values.at(score));
    let mut curve = Path::default();
    for (place, (count, (score, _))) in scores().enumerate() {
        match place {
            0 => curve.move_to(at(count, score)),
            _ => curve.line_to(at(count, score)),
        };
    }
    canvas.stroke(&curve, Pen::Solid(COOL, 1.75));
    for (count, (score, error)) in scores() {
        canvas.line(
            at(count, score - error),
            at(count, score + error),
            Pen::Solid(COOL, 1.0),
        );
        let (radius, colour) = if count == chosen {
            (4.5, HOT)
        } else {
            (2.5, COOL)
        };
        canvas.mark(at(count, score), radius, Shape::Circle, colour);
    }
}
