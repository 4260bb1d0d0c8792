//! `report.html`: one file, with no script, that asks for nothing from the network.

use std::io::{self, Write};

use askama::Template;
use redian_hotspots::{Hotspot, RankBy, Ranking};

use crate::Language;
use crate::labels::Labels;

/// The words that stand under a name in the ranking.
const GLANCE_WORDS: usize = 8;

/// The corpus and the model in figures.
pub struct Overview {
    pub inputs: Vec<String>,
    pub documents: u64,
    pub dropped: u64,
    pub tokens: u64,
    pub vocabulary: u64,
    pub sweeps: u32,
    pub seed: u64,
}

#[derive(Template)]
#[template(path = "report.html", whitespace = "minimize")]
struct Page<'a> {
    ranking: &'a Ranking,
    overview: &'a Overview,
    label: &'static Labels,
    largest_share: f64,
}

pub fn write_page(
    out: &mut impl Write,
    ranking: &Ranking,
    overview: &Overview,
    language: Language,
) -> io::Result<()> {
    let largest_share = ranking
        .hotspots
        .iter()
        .map(|hotspot| hotspot.share)
        .fold(0.0, f64::max);
    Page {
        ranking,
        overview,
        label: language.labels(),
        largest_share,
    }
    .write_into(out)
}

impl Page<'_> {
    fn order(&self) -> &str {
        if self.ranking.order == RankBy::Share {
            self.label.by_share
        } else {
            self.label.by_distinct
        }
    }

    fn glance(&self, hotspot: &Hotspot) -> String {
        hotspot
            .words_beyond_name()
            .take(GLANCE_WORDS)
            .collect::<Vec<_>>()
            .join(" · ")
    }

    /// The length of a bar, as a percentage.
    fn bar(&self, value: &f64, full: &f64) -> String {
        format!(
            "{:.0}%",
            (100.0 * value / full.max(f64::MIN_POSITIVE)).clamp(0.0, 100.0)
        )
    }

    fn percent(&self, fraction: &f64) -> String {
        format!(
            "{:.*}%",
            if *fraction < 0.001 { 2 } else { 1 },
            100.0 * fraction
        )
    }

    fn grouped(&self, number: &u64) -> String {
        match number / 1000 {
            0 => number.to_string(),
            thousands => format!("{},{:03}", self.grouped(&thousands), number % 1000),
        }
    }

    fn records(&self) -> String {
        self.grouped(
            &self
                .overview
                .documents
                .saturating_add(self.overview.dropped),
        )
    }
}
