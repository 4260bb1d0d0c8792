//! A Sankey diagram of each period's themes.

use redian_analysis::Evolution;
use redian_model::layout::figure;

use super::{Figure, draw_key, draw_notes};
use crate::Report;
use crate::drawing::{CATEGORIES, Canvas, INK, LABEL, MARGIN, Path, Pen, SMALL, Shape, WHITE};
use crate::language::say;
use crate::numbers::{grouped, span};
use crate::report::first_term;

pub const EVOLUTION: Figure = Figure {
    file: figure::EVOLUTION,
    title: ["Evolution of the themes", "主题演化图"],
    caption: [
        "Themes were found afresh in each period. A bar's height is its part of the period's papers, and a band joins themes with like words: bands that fork are a split, and bands that meet a merge.",
        "各时期的主题分别识别。色块高度为其在该时期文献中的比例，条带连接用词相近的主题：条带分叉为分化，汇合为融合。",
    ],
    applies: |report| report.mapping.evolution.is_some(),
    draw: |report, canvas| {
        report
            .mapping
            .evolution
            .as_ref()
            .map_or(0.0, |it| draw(report, canvas, it))
    },
};

const TOP: f64 = 46.0;
const BAR_WIDTH: f64 = 9.0;
/// Room for a name of two lines.
const LEAST_SLOT: f64 = 31.0;

#[derive(Clone, Copy, Default)]
struct Bar {
    down: [f64; 2],
    colour: usize,
}

fn draw(report: &Report, canvas: &mut Canvas, evolution: &Evolution) -> f64 {
    let periods = &evolution.periods;
    let (mut bars, bottom) = arrange(evolution);
    colour(evolution, &mut bars);
    let step = (canvas.right() - MARGIN - 8.0) / periods.len() as f64;
    let left = |period: usize| MARGIN + 8.0 + step * period as f64;

    for (place, period) in periods.iter().enumerate().skip(1) {
        let (from_bars, to_bars) = (&bars[place - 1], &bars[place]);
        let mut links = period.links.clone();
        links.sort_by(|a, b| {
            (from_bars[a.from].down[0] + to_bars[a.to].down[0])
                .total_cmp(&(from_bars[b.from].down[0] + to_bars[b.to].down[0]))
        });
        // A bar's edge is shared among its bands by the sizes at their other ends.
        let tall = |bar: &Bar| bar.down[1] - bar.down[0];
        let edge = |bar: &Bar, own: usize, sizes: Vec<(usize, f64)>| {
            let part = |end: usize| {
                sizes
                    .iter()
                    .filter(|it| it.0 < end)
                    .map(|it| it.1)
                    .sum::<f64>()
            };
            [own, own + 1].map(|end| bar.down[0] + tall(bar) * part(end) / part(usize::MAX))
        };
        for (number, link) in links.iter().enumerate() {
            let all = || links.iter().enumerate();
            let from = edge(
                &from_bars[link.from],
                number,
                all()
                    .filter(|it| it.1.from == link.from)
                    .map(|(n, it)| (n, tall(&to_bars[it.to])))
                    .collect(),
            );
            let to = edge(
                &to_bars[link.to],
                number,
                all()
                    .filter(|it| it.1.to == link.to)
                    .map(|(n, it)| (n, tall(&from_bars[it.from])))
                    .collect(),
            );
            let (start, end, mut band) =
                (left(place - 1) + BAR_WIDTH, left(place), Path::default());
            band.move_to((start, from[0]))
                .bend((start, from[0]), (end, to[0]))
                .bend((end, to[1]), (start, from[1]));
            canvas.fill(&band, CATEGORIES[from_bars[link.from].colour][1]);
            canvas.stroke(&band, Pen::Solid(WHITE, 0.6));
        }
    }

    let (style, room) = (SMALL.coloured(INK), step - BAR_WIDTH - 16.0);
    for (place, (period, bars)) in periods.iter().zip(&bars).enumerate() {
        let x = left(place);
        canvas.text(
            (x, 14.0),
            &span(period.start, period.end),
            if step < 90.0 {
                style.bold()
            } else {
                LABEL.bold()
            },
        );
        canvas.text(
            (x, 30.0),
            &format!("n = {}", grouped(period.documents)),
            SMALL,
        );
        for (number, (theme, bar)) in period.themes.iter().zip(bars).enumerate() {
            let (y, [before, after]) = (
                (bar.down[0] + bar.down[1]) / 2.0,
                evolution.degrees(place, number),
            );
            let mut lines = style.wrap(&theme.name, room);
            if lines.len() > 2 && tall_enough(bar, 3) {
                lines.truncate(3);
            } else if lines.len() > 2 {
                lines = style.wrap(first_term(&theme.name), room);
                lines.truncate(2);
            }
            let title = format!(
                "{} ({})",
                report.language.list(&theme.terms),
                report.language.documents(theme.documents)
            );
            canvas.group("", &title, |canvas| {
                canvas.rectangle([x, x + BAR_WIDTH], bar.down, CATEGORIES[bar.colour][0]);
                let indent = if after == Some(0) { 10.0 } else { 0.0 };
                for (line, text) in lines.iter().enumerate() {
                    let at = (
                        x + BAR_WIDTH + 4.0 + indent,
                        y + 13.5 * (line as f64 - (lines.len() - 1) as f64 / 2.0),
                    );
                    canvas.text(at, &style.clip(text, room), style);
                }
                if before == Some(0) {
                    canvas.mark((x - 5.0, y), 3.0, Shape::Diamond, INK);
                }
                if after == Some(0) {
                    canvas.mark((x + BAR_WIDTH + 6.0, y), 3.0, Shape::Cross, INK);
                }
            });
        }
    }
    let key = [
        ((INK, Shape::Diamond), report.t("Appears", "新生")),
        ((INK, Shape::Cross), report.t("Ends", "消亡")),
    ];
    let below = draw_key(canvas, bottom + 6.0, &key);
    let sampled = periods
        .iter()
        .filter(|it| it.sampled < it.documents)
        .map(|it| it.sampled)
        .max()
        .map(|most| {
            let most = grouped(most);
            say!(
                report.language,
                "Of a large period, a random sample of up to {most} papers was clustered.",
                "文献较多的时期随机抽取至多 {most} 篇进行聚类。"
            )
        });
    draw_notes(report, canvas, below, [sampled])
}

fn tall_enough(bar: &Bar, lines: usize) -> bool {
    bar.down[1] - bar.down[0] > 12.0 * lines as f64
}

/// Stacks each period's bars, and sorts them towards their neighbours so that few bands cross.
/// Also returns where they end.
fn arrange(evolution: &Evolution) -> (Vec<Vec<Bar>>, f64) {
    let periods = &evolution.periods;
    let whole = 26.0
        * periods
            .iter()
            .map(|it| it.themes.len())
            .max()
            .unwrap_or(0)
            .max(6) as f64;
    let tall = |period: usize, theme: usize| {
        (whole * periods[period].themes[theme].documents as f64 / periods[period].documents as f64)
            .max(3.0)
    };
    let slot = |period, theme| (tall(period, theme) + 6.0).max(LEAST_SLOT);
    let needed = |period: usize| {
        (0..periods[period].themes.len())
            .map(|theme| slot(period, theme))
            .sum::<f64>()
    };
    let height = (0..periods.len()).map(needed).fold(0.0, f64::max);
    let stack = |period: usize, wanted: &dyn Fn(usize) -> f64| {
        let mut order = Vec::from_iter(0..periods[period].themes.len());
        order.sort_by(|&a, &b| wanted(a).total_cmp(&wanted(b)));
        let (mut middles, mut top, slack) = (
            vec![0.0; order.len()],
            TOP,
            (height - needed(period)) / order.len() as f64,
        );
        for theme in order {
            middles[theme] = top + (slot(period, theme) + slack) / 2.0;
            top += slot(period, theme) + slack;
        }
        middles
    };
    let mut middles = Vec::from_iter(
        (0..periods.len()).map(|period| stack(period, &|theme| -tall(period, theme))),
    );
    for pass in 0..9 {
        let is_forward = pass % 2 == 0;
        for step in 1..periods.len() {
            let (period, other) = if is_forward {
                (step, step - 1)
            } else {
                (periods.len() - 1 - step, periods.len() - step)
            };
            let wanted = |theme: usize| {
                let ends = periods[period.max(other)].links.iter().map(|it| {
                    if is_forward {
                        (it.to, it.from)
                    } else {
                        (it.from, it.to)
                    }
                });
                let others = Vec::from_iter(
                    ends.filter(|it| it.0 == theme)
                        .map(|it| middles[other][it.1]),
                );
                (others.iter().sum::<f64>() + 0.01 * middles[period][theme])
                    / (others.len() as f64 + 0.01)
            };
            middles[period] = stack(period, &wanted);
        }
    }
    let bars = |(period, middles): (usize, &Vec<f64>)| {
        let bar = |(theme, middle): (usize, &f64)| Bar {
            down: [-0.5, 0.5].map(|side| middle + side * tall(period, theme)),
            colour: 0,
        };
        middles.iter().enumerate().map(bar).collect()
    };
    (middles.iter().enumerate().map(bars).collect(), TOP + height)
}

/// A theme has the colour of the one that it is most like in the period before.
fn colour(evolution: &Evolution, bars: &mut [Vec<Bar>]) {
    let mut unused = (0..CATEGORIES.len()).cycle();
    for (place, period) in evolution.periods.iter().enumerate() {
        for theme in 0..period.themes.len() {
            let parent = period
                .links
                .iter()
                .filter(|link| link.to == theme)
                .max_by(|a, b| a.likeness.total_cmp(&b.likeness));
            bars[place][theme].colour = parent
                .map(|link| bars[place - 1][link.from].colour)
                .or_else(|| unused.next())
                .unwrap_or(0);
        }
    }
}
