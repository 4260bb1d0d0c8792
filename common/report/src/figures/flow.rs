//! What became of the records, in the manner of a PRISMA flow diagram.

use redian_analysis::Cause;
use redian_model::layout::figure;

use super::Figure;
use crate::Report;
use crate::drawing::{Canvas, GREY, INK, MARGIN, Path, Pen, SHADE, SMALL, Shape, WHITE};
use crate::numbers::grouped;

pub const FLOW: Figure = Figure {
    file: figure::FLOW,
    title: ["Flow of the records", "文献筛选流程"],
    caption: [
        "The records that were found, and those that were removed at each step.",
        "检得的记录及各步骤剔除的记录数。",
    ],
    applies: |_| true,
    draw,
};

const MOST_DATABASES: usize = 8;
const LINE_HEIGHT: f64 = 17.0;

/// A heading or a reason, and its number of records.
type Line<'a> = (&'a str, u64);

fn draw(report: &Report, canvas: &mut Canvas) -> f64 {
    let removed =
        |cause, english, chinese| (report.t(english, chinese), report.left_out.count(cause));
    let steps = [
        (
            report.t("Records screened", "去重后的记录"),
            vec![
                removed(Cause::Broken, "Unreadable", "无法解析"),
                removed(Cause::Empty, "Empty", "空记录"),
                removed(Cause::Duplicate, "Duplicates", "重复记录"),
            ],
        ),
        (
            report.t("Research papers", "研究性文献"),
            vec![removed(
                Cause::Notice,
                "Notices, errata and the like",
                "征稿启事、更正等",
            )],
        ),
        (
            report.t("Papers included", "纳入分析的文献"),
            vec![
                removed(Cause::Unselected, "Outside the criteria", "不符合纳入标准"),
                removed(Cause::NoWordLeft, "No usable text", "无可用文本"),
                removed(
                    Cause::DroppedTopic,
                    "In a dropped topic",
                    "属于被剔除的主题",
                ),
                removed(
                    Cause::NotShown,
                    "Outside the subset shown",
                    "不在所示范围内",
                ),
            ],
        ),
    ];
    let mut left = report
        .overview
        .documents
        .saturating_add(report.overview.dropped);
    let mut databases = Vec::from_iter(
        report
            .mapping
            .databases
            .iter()
            .filter(|it| !it.0.is_empty())
            .map(|(name, &count)| (name.as_str(), count)),
    );
    databases.sort_by_key(|it| !it.1);
    databases.truncate(MOST_DATABASES);
    let others = left.saturating_sub(databases.iter().map(|it| it.1).sum());
    databases.extend(
        (!databases.is_empty() && others > 0)
            .then(|| (report.t("Other files", "其他来源"), others)),
    );

    let width = ((canvas.right() - MARGIN - 24.0) / 2.0).min(280.0);
    let main = (canvas.width - 2.0 * width - 24.0) / 2.0;
    let (middle, side) = (main + width / 2.0, main + width + 24.0);
    let mut top = draw_box(
        canvas,
        [main, main + width],
        MARGIN,
        (report.t("Records identified", "检得记录"), left),
        &databases,
        SHADE,
    );
    for (heading, mut reasons) in steps {
        reasons.retain(|reason| reason.1 > 0);
        let count: u64 = reasons.iter().map(|reason| reason.1).sum();
        let end = draw_box(
            canvas,
            [side, side + width],
            top + 6.0,
            (report.t("Removed", "剔除"), count),
            &reasons,
            WHITE,
        ) + 6.0;
        left = left.saturating_sub(count);
        canvas.line((middle, top), (middle, end - 3.0), Pen::Solid(GREY, 1.2));
        canvas.mark((middle, end - 5.0), 3.5, Shape::Down, GREY);
        canvas.line(
            (middle, (top + end) / 2.0),
            (side, (top + end) / 2.0),
            Pen::Solid(GREY, 1.2),
        );
        top = draw_box(
            canvas,
            [main, main + width],
            end,
            (heading, left),
            &[],
            SHADE,
        );
    }
    top
}

/// Returns where it ends.
fn draw_box(
    canvas: &mut Canvas,
    across: [f64; 2],
    top: f64,
    heading: Line,
    details: &[Line],
    fill: &'static str,
) -> f64 {
    let (style, room) = (SMALL.middle().coloured(INK), across[1] - across[0] - 10.0);
    let texts = Vec::from_iter(
        [heading]
            .iter()
            .chain(details)
            .map(|(text, count)| format!("{text} (n\u{a0}=\u{a0}{})", grouped(*count))),
    );
    let styles = [style.bold()].into_iter().chain(std::iter::repeat(style));
    let lines = Vec::from_iter(texts.iter().zip(styles).flat_map(|(text, style)| {
        style
            .wrap(text, room)
            .into_iter()
            .map(move |line| (line, style))
    }));
    let down = [top, top + 16.0 + LINE_HEIGHT * lines.len() as f64];
    canvas.rectangle(across, down, fill);
    canvas.stroke(
        Path::default().rectangle(across, down),
        Pen::Solid(GREY, 1.0),
    );
    for (place, (line, style)) in lines.into_iter().enumerate() {
        canvas.text(
            (
                (across[0] + across[1]) / 2.0,
                top + 8.0 + LINE_HEIGHT * (place as f64 + 0.5),
            ),
            &style.clip(line, room),
            style,
        );
    }
    down[1]
}
