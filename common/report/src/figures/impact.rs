//! How much each topic's papers are cited and downloaded.

use redian_hotspots::Hotspot;
use redian_model::layout::figure;

use super::{Figure, draw_key, draw_notes, extremes, names, range};
use crate::Report;
use crate::drawing::{COOL, Canvas, HOT, Pen, QUIET, RULE, Rows, Scale, Shape};
use crate::language::say;
use crate::numbers::grouped;

pub const IMPACT: Figure = Figure {
    file: figure::IMPACT,
    title: ["Citations and downloads", "被引与下载"],
    caption: [
        "Each paper is compared with the others of its year, since old papers have had longer to be read. A topic's impact is the mean of its papers' percentiles, weighted by how much of each it is.",
        "早发表的文献积累时间更长，因此每篇文献只与同年文献比较。主题的影响力是各篇文献的百分位按主题权重加权的平均值。",
    ],
    applies: |report| report.has_impact(),
    draw,
};

const AVERAGE: f64 = 50.0;

fn draw(report: &Report, canvas: &mut Canvas) -> f64 {
    let (hotspots, cut) = extremes(report, |hotspot| hotspot.impact.or(hotspot.download_impact));
    let percentiles = |hotspot: &Hotspot| {
        [hotspot.impact, hotspot.download_impact].map(|impact| Some(100.0 * impact?))
    };
    let series = [
        ((HOT, Shape::Circle), report.t("Citations", "被引")),
        ((COOL, Shape::Diamond), report.t("Downloads", "下载")),
    ];
    let rows = Rows::new(canvas, 26.0, 21.0, names(report, &hotspots));
    let all = hotspots.iter().flat_map(|hotspot| percentiles(hotspot));
    let values = range(all.flatten().chain([AVERAGE - 5.0, AVERAGE + 5.0]));
    let across = [rows.across[0] + 6.0, rows.across[1] - 6.0];
    let scale = Scale::new(values, across, 40.0).rounded();
    rows.draw_grid(canvas, &scale, "");
    rows.draw_vertical(canvas, scale.at(AVERAGE), Pen::Solid(QUIET, 1.0));
    rows.draw_names(canvas);
    for (row, hotspot) in hotspots.iter().enumerate() {
        let at = |value| (scale.at(value), rows.middle(row));
        let [low, high] = range(percentiles(hotspot).into_iter().flatten().chain([AVERAGE]));
        canvas.line(at(low), at(high), Pen::Solid(RULE, 2.0));
        for (value, ((colour, shape), _)) in percentiles(hotspot).into_iter().zip(series).rev() {
            if let Some(value) = value {
                canvas.mark(at(value), 4.0, shape, colour);
            }
        }
    }
    let shown = series
        .into_iter()
        .zip([report.has_citations(), report.has_downloads()]);
    let key = Vec::from_iter(shown.filter_map(|(entry, is_shown)| is_shown.then_some(entry)));
    let below = draw_key(canvas, rows.bottom + 26.0, &key);
    let unit = report.t(
        "Mean percentile among the papers of the same year; 50 is average.",
        "横轴为在同年文献中的平均百分位，50 为平均水平。",
    );
    let (ranking, all) = (report.ranking, report.overview.documents);
    let counted = if report.has_citations() {
        ranking.with_citations
    } else {
        ranking.with_downloads
    };
    let (some, every) = (grouped(counted), grouped(all));
    let few = say!(
        report.language,
        "Only {some} of the {every} documents have a count, so a topic's figure may rest on few of its papers.",
        "{every} 篇文献中只有 {some} 篇带有计数，个别主题的数值可能只来自少量文献。",
    );
    let few = (counted < all).then_some(few);
    draw_notes(report, canvas, below, [Some(unit.into()), few, cut])
}
