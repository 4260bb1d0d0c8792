//! The groups of related themes.

use std::collections::BTreeMap;

use redian_hotspots::Hotspot;

use crate::Report;
use crate::language::say;
use crate::numbers::grouped;

/// An area is named after so many of its themes.
const NAMING_THEMES: usize = 3;

pub struct Area<'a> {
    pub title: String,
    pub name: String,
    pub size: String,
    /// In the report's order.
    pub themes: Vec<Theme<'a>>,
}

pub struct Theme<'a> {
    pub hotspot: &'a Hotspot,
    pub papers: String,
    /// Its class and its name.
    pub stage: Option<(String, &'static str)>,
}

/// "Area 3".
pub fn title(report: &Report, area: usize) -> String {
    say!(report.language, "Area {area}", "领域 {area}")
}

/// By number.
pub fn all<'a>(report: &Report<'a>) -> Vec<Area<'a>> {
    let mut areas = BTreeMap::<usize, Vec<&Hotspot>>::new();
    for &hotspot in &report.shown {
        if let Some(area) = hotspot.area {
            areas.entry(area).or_default().push(hotspot);
        }
    }
    let language = report.language;
    let theme = |hotspot: &'a Hotspot| Theme {
        hotspot,
        papers: grouped(hotspot.documents),
        stage: (hotspot.stage).map(|stage| (stage.to_string(), language.stage(stage))),
    };
    let area = |(number, hotspots): (usize, Vec<&'a Hotspot>)| {
        let documents = language.documents(hotspots.iter().map(|of| of.documents).sum());
        let (count, plural) = (
            hotspots.len(),
            crate::language::plural(hotspots.len() as u64),
        );
        Area {
            title: title(report, number),
            name: name(hotspots.clone()),
            size: say!(
                language,
                "{count} theme{plural}, {documents}",
                "{count} 个主题，{documents}"
            ),
            themes: hotspots.into_iter().map(theme).collect(),
        }
    };
    areas.into_iter().map(area).collect()
}

/// The first term of each of the largest themes' names, so that the user's names carry over.
fn name(mut hotspots: Vec<&Hotspot>) -> String {
    hotspots.sort_by_key(|of| (std::cmp::Reverse(of.documents), of.topic));
    let mut terms = Vec::new();
    for hotspot in hotspots {
        let mut own = hotspot.name.split([',', '、']).map(str::trim);
        terms.extend(own.find(|term| !terms.contains(term)));
    }
    terms.truncate(NAMING_THEMES);
    terms.join(" · ")
}
