//! The networks as files for other programs: JSON for VOSviewer, and GraphML for Gephi.

use std::fmt::Write;

use redian_bibliometrics::{Kind, Link, Network, Node};
use redian_model::layout;
use serde_json::json;

use crate::Report;
use crate::drawing::escape;

/// Gephi draws a node of size 10 on a plane of about this radius.
const GEPHI_RADIUS: f64 = 1000.0;

impl Report<'_> {
    /// Each file's name in a RUN, and its content.
    pub fn network_files(&self) -> impl Iterator<Item = (String, String)> {
        self.mapping
            .bibliometrics
            .networks
            .iter()
            .flat_map(|network| {
                let stem = format!("{}/{}", layout::NETWORKS, name_of(network.kind));
                [
                    (format!("{stem}.json"), vosviewer(network)),
                    (format!("{stem}.graphml"), self.graphml(network)),
                ]
            })
    }

    fn graphml(&self, network: &Network) -> String {
        let mut xml = String::from(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n",
        );
        let keys = [
            ("graph", "double", "modularity"),
            ("node", "string", "label name hotspot"),
            ("node", "long", "documents citations cluster topic degree"),
            ("node", "double", "mean_year betweenness x y"),
            ("edge", "long", "strength"),
            ("edge", "double", "weight"),
        ];
        // Writing to a string cannot fail.
        for (owner, kind, names) in keys {
            for name in names.split(' ') {
                let _ = writeln!(
                    xml,
                    r#"<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>"#
                );
            }
        }
        let data = |(key, value): (&str, Option<String>)| {
            Some(format!(r#"<data key="{key}">{}</data>"#, escape(&value?)))
        };
        let _ = writeln!(
            xml,
            r#"<graph edgedefault="undirected"><data key="modularity">{:.6}</data>"#,
            network.modularity
        );
        for (node, id) in network.nodes.iter().zip(1..) {
            let (item, [x, y]) = (
                &node.item,
                node.position
                    .map(|it| Some(format!("{:.1}", GEPHI_RADIUS * it))),
            );
            let values = [
                ("label", Some(node.label.clone())),
                ("name", Some(item.name.clone())),
                ("documents", Some(item.documents.to_string())),
                ("citations", item.citations.map(|it| it.to_string())),
                ("mean_year", item.mean_year.map(|it| format!("{it:.4}"))),
                ("cluster", Some((node.cluster + 1).to_string())),
                ("topic", Some(item.topic.to_string())),
                ("hotspot", Some(self.hotspot(item.topic).name.clone())),
                ("degree", Some(node.degree.to_string())),
                ("betweenness", Some(format!("{:.12}", node.betweenness))),
                ("x", x),
                ("y", y),
            ];
            let _ = writeln!(
                xml,
                r#"<node id="{id}">{}</node>"#,
                String::from_iter(values.into_iter().filter_map(data))
            );
        }
        for Link {
            ends: [a, b],
            papers,
            association,
            ..
        } in &network.links
        {
            let _ = writeln!(
                xml,
                r#"<edge source="{}" target="{}"><data key="strength">{papers}</data><data key="weight">{association:.6}</data></edge>"#,
                a + 1,
                b + 1
            );
        }
        xml + "</graph>\n</graphml>\n"
    }
}

fn name_of(kind: Kind) -> &'static str {
    layout::NETWORK_NAMES[(kind as usize).min(layout::NETWORK_NAMES.len() - 1)]
}

fn vosviewer(network: &Network) -> String {
    let rounded = |value: f64| (value * 1e4).round() / 1e4;
    let item = |(node, id): (&Node, usize)| {
        let mut json = json!({
            "id": id,
            "label": if network.kind == Kind::Reference { &node.item.name } else { &node.label },
            "x": rounded(node.position[0]),
            "y": rounded(node.position[1]),
            "cluster": node.cluster + 1,
            "weights": { "Documents": node.item.documents },
            "scores": { "Betweenness": rounded(node.betweenness) },
        });
        if let Some(year) = node.item.mean_year {
            json["scores"]["Avg. pub. year"] = rounded(year).into();
        }
        // VOSviewer wants every item to have the same weights.
        if network
            .nodes
            .iter()
            .any(|other| other.item.citations.is_some())
        {
            let citations = node.item.citations.unwrap_or(0);
            json["weights"]["Citations"] = citations.into();
            json["scores"]["Avg. citations"] =
                rounded(citations as f64 / node.item.documents as f64).into();
        }
        json.to_string()
    };
    let link = |link: &Link| {
        format!(
            r#"{{"source_id":{},"target_id":{},"strength":{}}}"#,
            link.ends[0] + 1,
            link.ends[1] + 1,
            link.papers
        )
    };
    format!(
        "{{\"network\":{{\"items\":[\n{}\n],\"links\":[\n{}\n]}}}}\n",
        Vec::from_iter(network.nodes.iter().zip(1..).map(item)).join(",\n"),
        Vec::from_iter(network.links.iter().map(link)).join(",\n")
    )
}
