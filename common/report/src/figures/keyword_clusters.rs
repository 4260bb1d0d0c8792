//! The clusters of keywords over time, and by their centrality and density.

use redian_bibliometrics::{KeywordCluster, Kind};
use redian_model::layout::figure;

use super::{Figure, draw_notes, range};
use crate::Report;
use crate::drawing::{
    Area, CATEGORIES, Canvas, GREY, INK, LABEL, Labels, MARGIN, Pen, RULE, SMALL, Scale, Shape,
};
use crate::language::say;

pub const KEYWORD_TIMELINE: Figure = Figure {
    file: figure::KEYWORD_TIMELINE,
    title: ["Timeline of the keyword clusters", "关键词聚类时间线"],
    caption: [
        "Each row is a cluster. A keyword stands at the mean year of its papers, and its area follows their number.",
        "每行为一个聚类；关键词位于其文献的平均发表年份，圆的面积随文献数增大。",
    ],
    applies: |report| report.has_curves() && shown(report).iter().any(|it| it.mean_year.is_some()),
    draw: draw_timeline,
};

pub const STRATEGIC_DIAGRAM: Figure = Figure {
    file: figure::STRATEGIC_DIAGRAM,
    title: [
        "Strategic diagram of the keyword clusters",
        "关键词聚类的战略坐标图",
    ],
    caption: [
        "Centrality is the strength of a cluster's links to the others, and density that of the links within it. The axes show ranks and cross at the medians; a circle's area follows its papers.",
        "中心度为聚类与其他聚类的联系强度，密度为聚类内部的联系强度。坐标为名次，两轴相交于中位数；圆的面积随文献数增大。",
    ],
    applies: |report| shown(report).len() > 2,
    draw: draw_diagram,
};

fn shown<'a>(report: &Report<'a>) -> &'a [KeywordCluster] {
    let all = &report.mapping.bibliometrics.keyword_clusters;
    &all[..all.len().min(CATEGORIES.len())]
}

fn cut(report: &Report) -> Option<String> {
    let (count, all) = (
        shown(report).len(),
        report.mapping.bibliometrics.keyword_clusters.len(),
    );
    (count < all).then(|| {
        say!(
            report.language,
            "The {count} largest of {all} clusters.",
            "共 {all} 个聚类，图中为最大的 {count} 个。"
        )
    })
}

fn draw_timeline(report: &Report, canvas: &mut Canvas) -> f64 {
    const ROW_HEIGHT: f64 = 84.0;
    let (clusters, Some(network)) = (
        shown(report),
        report.mapping.bibliometrics.network(Kind::Keyword),
    ) else {
        return 0.0;
    };
    let dated = || {
        network
            .nodes
            .iter()
            .filter(|node| node.cluster < clusters.len())
            .filter_map(|node| Some((node, node.item.mean_year?)))
    };
    let [first, last] = range(dated().map(|(_, year)| year));
    let years = Scale::new(
        [first - 0.3, last + 0.3],
        [MARGIN + 20.0, canvas.right() - 20.0],
        44.0,
    )
    .whole();
    let (top, bottom) = (26.0, 26.0 + ROW_HEIGHT * clusters.len() as f64);
    years
        .ticks()
        .for_each(|(x, _)| canvas.line((x, top), (x, bottom), Pen::Solid(RULE, 0.7)));
    years.draw_values(canvas, top - 12.0, "");
    years.draw_values(canvas, bottom + 10.0, "");
    for (number, (cluster, [outline, fill])) in clusters.iter().zip(CATEGORIES).enumerate() {
        let row = top + ROW_HEIGHT * number as f64;
        let (y, heading) = (row + 48.0, LABEL.bold());
        let name = format!(
            "[{}] {}",
            number + 1,
            report.language.list(cluster.keywords.iter().take(2))
        );
        canvas.line((MARGIN, row), (canvas.right(), row), Pen::Solid(RULE, 1.0));
        canvas.text(
            (MARGIN, row + 11.0),
            &heading.clip(&name, canvas.right() - MARGIN),
            heading,
        );
        let members = Vec::from_iter(dated().filter(|(node, _)| node.cluster == number));
        let [from, to] = range(members.iter().map(|&(_, year)| years.at(year)));
        canvas.line((from, y), (to, y), Pen::Solid(outline, 1.5));
        let (mut labels, style) = (
            Labels::new(Area {
                across: [MARGIN, canvas.right()],
                down: [row + 19.0, row + ROW_HEIGHT],
            }),
            SMALL.middle().coloured(INK),
        );
        for (node, year) in members {
            let (x, text) = (years.at(year), style.clip(&node.label, 180.0));
            let radius = (12.0
                * (node.item.documents as f64 / network.nodes[0].item.documents as f64).sqrt())
            .max(2.5);
            let at = labels.place((style.width(&text), 13.0), &[(x, y - 20.0), (x, y + 21.0)]);
            canvas.group("", &node.label, |canvas| {
                if let Some(at) = at {
                    canvas.line((x, y), (x, y + 0.65 * (at.1 - y)), Pen::Solid(GREY, 0.8));
                    canvas.text(at, &text, style);
                }
                canvas.outlined((x, y), radius, Shape::Circle, [fill, outline]);
            });
        }
    }
    draw_notes(report, canvas, bottom + 22.0, [cut(report)])
}

fn draw_diagram(report: &Report, canvas: &mut Canvas) -> f64 {
    let (clusters, height) = (
        shown(report),
        if canvas.is_narrow() { 460.0 } else { 540.0 },
    );
    let plot = Area {
        across: [MARGIN, canvas.right()],
        down: [28.0, height],
    };
    let [middle_x, middle_y] = [plot.across, plot.down].map(|[from, to]| (from + to) / 2.0);
    canvas.stroke(
        crate::drawing::Path::default().rectangle(plot.across, plot.down),
        Pen::Solid(RULE, 1.0),
    );
    canvas.line(
        (MARGIN, middle_y),
        (canvas.right(), middle_y),
        Pen::Dashed(GREY, 1.0),
    );
    canvas.line(
        (middle_x, plot.down[0]),
        (middle_x, height),
        Pen::Dashed(GREY, 1.0),
    );
    canvas.text(
        (middle_x, 16.0),
        report.t("↑ Density", "↑ 密度"),
        SMALL.middle().bold(),
    );
    canvas.text(
        (canvas.right(), height + 13.0),
        report.t("Centrality →", "中心度 →"),
        SMALL.end().bold(),
    );
    for (y, left, right) in [
        (
            plot.down[0] + 12.0,
            report.t("Niche themes", "专门主题"),
            report.t("Motor themes", "核心主题"),
        ),
        (
            height - 12.0,
            report.t("Emerging or declining", "新兴或衰退主题"),
            report.t("Basic themes", "基础主题"),
        ),
    ] {
        canvas.text((MARGIN + 6.0, y), left, SMALL);
        canvas.text((canvas.right() - 6.0, y), right, SMALL.end());
    }

    // From −0.5 to 0.5. Equal values share their rank.
    let rank = |own: &KeywordCluster, value: fn(&KeywordCluster) -> f64| {
        let wins = clusters
            .iter()
            .map(|other| f64::from(value(own).total_cmp(&value(other)) as i8));
        wins.sum::<f64>() / 2.0 / (clusters.len() - 1) as f64
    };
    let (most, style) = (
        clusters.iter().map(|it| it.documents).max().unwrap_or(1),
        SMALL.middle().coloured(INK),
    );
    let mut labels = Labels::new(Area {
        down: [plot.down[0] + 20.0, height - 20.0],
        ..plot
    });
    let places = Vec::from_iter(clusters.iter().map(|cluster| {
        let radius = ((0.034 * canvas.width).max(18.0)
            * (cluster.documents as f64 / most as f64).sqrt())
        .max(10.0);
        let (x, y) = (
            middle_x + 0.8 * (canvas.width - 20.0) * rank(cluster, |it| it.centrality),
            middle_y - (height - 170.0) * rank(cluster, |it| it.density),
        );
        labels.taken.push(Area {
            across: [x - radius + 8.0, x + radius - 8.0],
            down: [y - radius + 2.0, y + radius - 2.0],
        });
        (x, y, radius)
    }));
    for (number, ((cluster, (x, y, radius)), [outline, fill])) in
        clusters.iter().zip(places).zip(CATEGORIES).enumerate()
    {
        canvas.group("", &report.language.list(&cluster.keywords), |canvas| {
            canvas.outlined((x, y), radius, Shape::Circle, [fill, outline])
        });
        canvas.text((x, y), &(number + 1).to_string(), style.bold());
        // With fewer keywords, until they find room.
        for count in (1..=cluster
            .keywords
            .len()
            .min(if canvas.is_narrow() { 2 } else { 3 }))
            .rev()
        {
            let lines = Vec::from_iter(
                cluster.keywords[..count]
                    .iter()
                    .map(|it| style.clip(it, 0.4 * canvas.width)),
            );
            let (width, tall) = (
                lines.iter().map(|it| style.width(it)).fold(0.0, f64::max),
                14.0 * count as f64,
            );
            let (down, across) = (radius + tall / 2.0 + 2.0, radius + width / 2.0 + 4.0);
            if let Some((x, y)) = labels.place(
                (width, tall),
                &[
                    (x, y + down),
                    (x, y - down),
                    (x + across, y),
                    (x - across, y),
                ],
            ) {
                (0..).zip(&lines).for_each(|(line, text)| {
                    canvas.text(
                        (x, y - tall / 2.0 + 7.0 + 14.0 * f64::from(line)),
                        text,
                        style,
                    )
                });
                break;
            }
        }
    }
    draw_notes(report, canvas, height + 24.0, [cut(report)])
}
