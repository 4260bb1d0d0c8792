//! Networks of keywords, people, places and works. The page's script zooms, searches and recolours them.

use redian_bibliometrics::{Kind, Link, MOST_COAUTHORS, Network, Node};
use redian_model::layout::figure;

use super::{Figure, draw_notes, range};
use crate::drawing::{
    Area, CATEGORIES, Canvas, Circle, Colour, INK, Labels, MARGIN, OTHERS, Path, Pen, SMALL, Shape,
    spread,
};
use crate::language::say;
use crate::numbers::{fixed, grouped};
use crate::report::first_term;
use crate::{ColourBy, Report};

macro_rules! network {
    ($kind:ident, $file:ident, $title:expr, $caption:expr $(,)?) => {
        Figure {
            file: figure::$file,
            title: $title,
            caption: $caption,
            applies: |report| report.mapping.bibliometrics.network(Kind::$kind).is_some(),
            draw: |report, canvas| {
                (report.mapping.bibliometrics.network(Kind::$kind))
                    .map_or(0.0, |it| draw(report, canvas, it))
            },
        }
    };
}

pub const NETWORKS: [Figure; 5] = [
    network!(
        Keyword,
        KEYWORD_NETWORK,
        ["Co-occurrence of keywords", "关键词共现网络"],
        [
            "Two keywords are linked by the papers that have both. Related keywords lie close together, and a circle's area follows its papers.",
            "同一篇文献中出现的关键词彼此相连；关系越密切，距离越近；圆的面积随文献数增大。",
        ]
    ),
    network!(
        Author,
        AUTHOR_NETWORK,
        ["Co-authorship", "作者合作网络"],
        [
            "Two authors are linked by the papers that they wrote together. A circle's area follows its papers.",
            "合著文献的作者彼此相连；圆的面积随发文量增大。",
        ]
    ),
    network!(
        Institution,
        INSTITUTION_NETWORK,
        ["Collaboration of institutions", "机构合作网络"],
        [
            "Two institutions are linked by the papers that name both. A circle's area follows its papers.",
            "共同署名的机构彼此相连；圆的面积随发文量增大。",
        ]
    ),
    network!(
        Country,
        COUNTRY_NETWORK,
        [
            "Collaboration of countries and regions",
            "国家/地区合作网络"
        ],
        [
            "Two places are linked by the papers with an address in each. A circle's area follows its papers.",
            "共同署名的国家/地区彼此相连；圆的面积随发文量增大。",
        ]
    ),
    network!(
        Reference,
        COCITATION_NETWORK,
        ["Co-citation of references", "文献共被引网络"],
        [
            "Two works are linked by the papers that cite both. A circle's area follows the papers that cite it.",
            "被同一篇文献引用的参考文献彼此相连；圆的面积随施引文献数增大。",
        ]
    ),
];

const MOST_NODES_IF_NARROW: usize = 60;
const LINKS_A_NODE: usize = 2;
const WIDEST_LABEL: f64 = 210.0;
/// From early to late. Lightness falls, so the order survives print in grey.
const YEAR_COLOURS: [[Colour; 2]; 5] = [
    ["#b8a600", "#fff7bc"],
    ["#6aa84f", "#d3ecb0"],
    ["#2a9d8f", "#94d6c4"],
    ["#1d7fb8", "#6db7db"],
    ["#3b4cc0", "#8290db"],
];

/// One way to colour the nodes.
struct Colouring {
    /// By node: the outline and the fill.
    paints: Vec<[Colour; 2]>,
    key: Vec<([Colour; 2], String)>,
}

fn draw(report: &Report, canvas: &mut Canvas, network: &Network) -> f64 {
    let count = network.nodes.len().min(if canvas.is_narrow() {
        MOST_NODES_IF_NARROW
    } else {
        usize::MAX
    });
    let nodes = &network.nodes[..count];
    let height = (canvas.width * if canvas.is_narrow() { 1.1 } else { 0.74 })
        .min(200.0 + 12.0 * count as f64)
        .round();
    let plot = Area {
        across: [MARGIN, canvas.right()],
        down: [MARGIN, height],
    };
    let circles = place(nodes, plot);
    let colourings = [
        by_cluster(report, network),
        by_hotspot(report, nodes),
        by_year(nodes),
    ];
    let chosen = match report.presentation.colour_by {
        ColourBy::Year if colourings[2].key.is_empty() => 0,
        other => other as usize,
    };

    let links = strongest_links(network, count);
    canvas.group(
        &format!(r#"class="links" data-height="{height}""#),
        "",
        |canvas| draw_links(canvas, &links, network, &circles, chosen == 0),
    );
    for (place, (node, circle)) in nodes.iter().zip(&circles).enumerate().rev() {
        let paints = colourings
            .each_ref()
            .map(|it| it.paints[place].join(" "))
            .join(",");
        let title = format!(
            "{}\u{2003}{} · {}",
            node.label,
            report.language.documents(node.item.documents),
            report.label(report.hotspot(node.item.topic))
        );
        let [outline, fill] = colourings[chosen].paints[place];
        canvas.group(
            &format!(r#"class="node" data-paints="{paints}""#),
            &title,
            |canvas| {
                canvas.outlined(
                    (circle.x, circle.y),
                    circle.radius,
                    Shape::Circle,
                    [fill, outline],
                );
            },
        );
    }
    let mut labelled = 0;
    canvas.group(r#"class="labels""#, "", |canvas| {
        labelled = draw_labels(canvas, nodes, &circles, plot, chosen == 0)
    });

    let mut below = height;
    for (way, colouring) in colourings.iter().enumerate() {
        if (way == chosen || canvas.is_in_page()) && !colouring.key.is_empty() {
            let shown = if way == chosen { "inline" } else { "none" };
            canvas.group(
                &format!(r#"data-key="{way}" display="{shown}""#),
                "",
                |canvas| below = below.max(draw_key(canvas, height + 8.0, &colouring.key)),
            );
        }
    }
    draw_notes(
        report,
        canvas,
        below + 4.0,
        notes(report, network, [count, links.len(), labelled]),
    )
}

fn place(nodes: &[Node], plot: Area) -> Vec<Circle> {
    let sides = [
        plot.across[1] - plot.across[0] - 70.0,
        plot.down[1] - plot.down[0] - 24.0,
    ];
    let ranges = [0, 1].map(|axis| range(nodes.iter().map(|node| node.position[axis])));
    let zooms = [0, 1].map(|axis| sides[axis] / (ranges[axis][1] - ranges[axis][0]).max(1e-9));
    let (most, all) = (
        nodes[0].item.documents as f64,
        nodes.iter().map(|node| node.item.documents).sum::<u64>() as f64,
    );
    let largest = (0.025 * sides[0] * sides[1] * most / all).sqrt().min(26.0);
    let circle = |node: &Node| {
        // One axis may be stretched a little, to use the room.
        let along = |axis: usize| {
            (node.position[axis] - (ranges[axis][0] + ranges[axis][1]) / 2.0)
                * zooms[axis].min(1.5 * zooms[1 - axis])
        };
        Circle {
            x: (plot.across[0] + plot.across[1]) / 2.0 + along(0),
            y: (plot.down[0] + plot.down[1]) / 2.0 - along(1),
            radius: (largest * (node.item.documents as f64 / most).sqrt()).max(3.0),
        }
    };
    let mut circles = Vec::from_iter(nodes.iter().map(circle));
    spread(&mut circles, plot);
    circles
}

/// Each node's closest link, and then the closest of the rest, by the cosine of their ends' papers.
fn strongest_links(network: &Network, nodes: usize) -> Vec<&Link> {
    let closeness = |link: &Link| link.association * link.papers as f64;
    let mut links = Vec::from_iter(network.links.iter().filter(|link| link.ends[1] < nodes));
    links.sort_by(|a, b| closeness(b).total_cmp(&closeness(a)));
    let (mut is_linked, mut place) = (vec![false; nodes], 0);
    links.retain(|link| {
        place += 1;
        let were_linked = link
            .ends
            .map(|end| std::mem::replace(&mut is_linked[end], true));
        place <= LINKS_A_NODE * nodes || were_linked.contains(&false)
    });
    links
}

fn draw_links(
    canvas: &mut Canvas,
    links: &[&Link],
    network: &Network,
    circles: &[Circle],
    by_cluster: bool,
) {
    const WIDTHS: [f64; 3] = [0.7, 1.5, 2.8];
    let most = links
        .iter()
        .map(|link| link.papers)
        .max()
        .unwrap_or(1)
        .max(6);
    let mut paths = std::collections::BTreeMap::<_, Path>::new();
    for link in links {
        let [a, b] = link.ends.map(|end| network.nodes[end].cluster);
        let cluster = (by_cluster && a == b && a < CATEGORIES.len()).then_some(a);
        let width = usize::from(6 * link.papers > most) + usize::from(2 * link.papers > most);
        let [from, to] = link.ends.map(|end| (circles[end].x, circles[end].y));
        paths
            .entry((cluster, width))
            .or_default()
            .move_to(from)
            .line_to(to);
    }
    for ((cluster, width), path) in paths {
        canvas.stroke(
            &path,
            Pen::Solid(
                cluster.map_or("#d9d9d6", |it| CATEGORIES[it][1]),
                WIDTHS[width],
            ),
        );
    }
}

/// Labels as many nodes as have room, the largest first, and returns how many. A cluster's largest
/// also bears the cluster's number, which still tells in grey.
fn draw_labels(
    canvas: &mut Canvas,
    nodes: &[Node],
    circles: &[Circle],
    plot: Area,
    are_numbered: bool,
) -> usize {
    let is_first = |place: usize| {
        nodes[place].cluster < CATEGORIES.len()
            && nodes[..place]
                .iter()
                .all(|it| it.cluster != nodes[place].cluster)
    };
    let (mut labels, mut order) = (Labels::new(plot), Vec::from_iter(0..nodes.len()));
    order.sort_by_key(|&place| !is_first(place));
    for place in order {
        let (node, Circle { x, y, radius }) = (&nodes[place], circles[place]);
        let (style, text) = match are_numbered && is_first(place) {
            true => (
                SMALL.bold(),
                format!("[{}] {}", node.cluster + 1, node.label),
            ),
            false => (SMALL, node.label.clone()),
        };
        let style = crate::drawing::TextStyle {
            size: 12.0 + (radius / 8.0).floor(),
            ..style.middle().coloured(INK)
        };
        let (text, off) = (style.clip(&text, WIDEST_LABEL), radius + 0.5 * style.size);
        if let Some(at) = labels.place(
            (style.width(&text), style.size + 3.0),
            &[(x, y), (x, y - off), (x, y + off)],
        ) {
            canvas.text(at, &text, style);
        }
    }
    labels.taken.len()
}

fn draw_key(canvas: &mut Canvas, top: f64, entries: &[([Colour; 2], String)]) -> f64 {
    let widest = entries
        .iter()
        .map(|(_, text)| SMALL.width(text) + 26.0)
        .fold(0.0, f64::max);
    let columns = ((canvas.right() - MARGIN) / widest.min(240.0)).max(1.0) as usize;
    let width = (canvas.right() - MARGIN) / columns as f64;
    for (place, &([outline, fill], ref text)) in entries.iter().enumerate() {
        let (x, y) = (
            MARGIN + width * (place % columns) as f64,
            top + 9.0 + 18.0 * (place / columns) as f64,
        );
        canvas.outlined((x + 6.0, y), 5.0, Shape::Circle, [fill, outline]);
        canvas.text((x + 16.0, y), &SMALL.clip(text, width - 22.0), SMALL);
    }
    top + 18.0 * entries.len().div_ceil(columns) as f64
}

fn paint(group: Option<usize>) -> [Colour; 2] {
    group
        .and_then(|group| CATEGORIES.get(group))
        .copied()
        .unwrap_or(OTHERS)
}

fn by_cluster(report: &Report, network: &Network) -> Colouring {
    let entry = |cluster| {
        // A name may hold commas.
        let names = network
            .members(cluster)
            .take(2)
            .map(|node| node.label.as_str());
        let names = Vec::from_iter(names).join(report.t("; ", "；"));
        (paint(Some(cluster)), format!("[{}] {names}", cluster + 1))
    };
    let others = (network.clusters > CATEGORIES.len()).then(|| {
        (
            OTHERS,
            report.t("Smaller clusters", "其他较小的聚类").to_owned(),
        )
    });
    Colouring {
        paints: network
            .nodes
            .iter()
            .map(|node| paint(Some(node.cluster)))
            .collect(),
        key: (0..network.clusters.min(CATEGORIES.len()))
            .map(entry)
            .chain(others)
            .collect(),
    }
}

fn by_hotspot(report: &Report, nodes: &[Node]) -> Colouring {
    let size = |topic: usize| nodes.iter().filter(|node| node.item.topic == topic).count();
    let mut topics = Vec::from_iter(
        report
            .shown
            .iter()
            .map(|it| it.topic)
            .filter(|&topic| size(topic) > 0),
    );
    topics.sort_by_cached_key(|&topic| !size(topic));
    let entry = |(&paint, &topic): (&[Colour; 2], &usize)| {
        (
            paint,
            format!("#{topic} {}", first_term(&report.hotspot(topic).name)),
        )
    };
    let others = (topics.len() > CATEGORIES.len())
        .then(|| (OTHERS, report.t("Other hotspots", "其他热点").to_owned()));
    Colouring {
        paints: nodes
            .iter()
            .map(|node| paint(topics.iter().position(|&it| it == node.item.topic)))
            .collect(),
        key: CATEGORIES
            .iter()
            .zip(&topics)
            .map(entry)
            .chain(others)
            .collect(),
    }
}

/// In five classes with about as many nodes in each.
fn by_year(nodes: &[Node]) -> Colouring {
    let mut years = Vec::from_iter(nodes.iter().filter_map(|node| node.item.mean_year));
    years.sort_by(f64::total_cmp);
    let class =
        |year: f64| YEAR_COLOURS.len() * years.partition_point(|&other| other < year) / years.len();
    let entry = |alike: &[f64]| {
        (
            YEAR_COLOURS[class(alike[0])],
            format!(
                "{}–{}",
                fixed(alike[0], 1),
                fixed(alike[alike.len() - 1], 1)
            ),
        )
    };
    Colouring {
        paints: nodes
            .iter()
            .map(|node| {
                node.item
                    .mean_year
                    .map_or(OTHERS, |year| YEAR_COLOURS[class(year)])
            })
            .collect(),
        key: years
            .chunk_by(|&a, &b| class(a) == class(b))
            .map(entry)
            .collect(),
    }
}

fn notes(
    report: &Report,
    network: &Network,
    [drawn, links, labelled]: [usize; 3],
) -> [Option<String>; 3] {
    let language = report.language;
    let all = grouped(
        report
            .mapping
            .bibliometrics
            .table(network.kind)
            .map_or(0, |table| table.names),
    );
    let (candidates, nodes, all_links) = (
        network.candidates,
        network.nodes.len(),
        grouped(network.links.len() as u64),
    );
    let (clusters, modularity, skipped) = (
        network.clusters,
        fixed(network.modularity, 2),
        network.skipped_papers,
    );
    [
        Some(say!(
            language,
            "Of {all} names, the network takes the {candidates} with most papers; {nodes} of them have links ({all_links} in all), and form {clusters} clusters (modularity {modularity}).",
            "网络取 {all} 项中文献最多的 {candidates} 项，其中 {nodes} 项有连线（共 {all_links} 条），分为 {clusters} 个聚类（模块度 {modularity}）。",
        )),
        Some(say!(
            language,
            "Drawn are {drawn} nodes, {labelled} labels and the {links} closest links.",
            "图中绘出 {drawn} 个节点、{labelled} 个标签和最密切的 {links} 条连线。",
        )),
        (skipped > 0).then(|| {
            say!(
                language,
                "Papers with over {MOST_COAUTHORS} names ({skipped}) make no link.",
                "署名超过 {MOST_COAUTHORS} 个的 {skipped} 篇文献不计连线。",
            )
        }),
    ]
}
