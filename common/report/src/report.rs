//! An analysis in one language: what the tables, the figures and the page are drawn from.

use std::borrow::Cow;

use redian_analysis::{Analysis, LeftOut, Listing, Overview, Training, Vocabulary};
use redian_hotspots::{Burst, Hotspot, Ranking, Trend};

use crate::Language;
use crate::numbers::span;

#[derive(Clone)]
pub struct Report<'a> {
    pub(crate) ranking: &'a Ranking,
    pub(crate) overview: &'a Overview,
    pub(crate) training: Cow<'a, Training>,
    pub(crate) vocabulary: Cow<'a, Vocabulary>,
    pub(crate) listing: &'a Listing,
    pub(crate) left_out: &'a LeftOut,
    pub(crate) language: Language,
    pub(crate) by_topic: Vec<&'a Hotspot>,
}

impl<'a> Report<'a> {
    pub fn of(analysis: &'a Analysis, language: Language) -> Self {
        Self {
            ranking: &analysis.ranking,
            overview: &analysis.overview,
            training: Cow::Borrowed(&analysis.training),
            vocabulary: Cow::Borrowed(&analysis.vocabulary),
            listing: &analysis.listing,
            left_out: &analysis.left_out,
            language,
            by_topic: by_topic(&analysis.ranking),
        }
    }

    pub(crate) fn t(&self, english: &'static str, chinese: &'static str) -> &'static str {
        self.language.pick(english, chinese)
    }

    pub(crate) fn topics(&self) -> usize {
        self.by_topic.len()
    }

    /// By rank. The background counts only if it looks like a theme.
    pub(crate) fn themes(&self) -> impl Iterator<Item = &'a Hotspot> + use<'a> {
        let hotspots = self.ranking.hotspots.iter();
        hotspots.filter(|hotspot| !hotspot.background || hotspot.concentrated)
    }

    /// The themes with this trend, the steepest first.
    pub(crate) fn steepest(&self, wanted: Trend) -> Vec<&'a Hotspot> {
        let has_trend = |hotspot: &&Hotspot| trend(hotspot) == Some(wanted);
        let mut themes = Vec::from_iter(self.themes().filter(has_trend));
        themes.sort_by(|a, b| slope(b).abs().total_cmp(&slope(a).abs()));
        themes
    }

    pub(crate) fn steepest_slope(&self) -> f64 {
        let slopes = self.by_topic.iter().map(|hotspot| slope(hotspot).abs());
        slopes.fold(0.0, f64::max)
    }

    /// A topic's name, with a mark if it is the background.
    pub(crate) fn label(&self, hotspot: &Hotspot) -> String {
        let mark = self.t("(background) ", "（背景）");
        [if hotspot.background { mark } else { "" }, &hotspot.name].concat()
    }

    /// Whether there are enough years to draw a curve.
    pub(crate) fn has_curves(&self) -> bool {
        self.ranking.years.len() > 1
    }

    pub(crate) fn has_growth(&self) -> bool {
        self.ranking.no_trends.is_none()
    }

    pub(crate) fn has_bursts(&self) -> bool {
        self.has_curves() && !self.ranking.bursts.is_empty()
    }

    /// Whether chance alone could have made it.
    pub(crate) fn is_weak(&self, burst: &Burst) -> bool {
        burst.strength < self.ranking.chance_strength
    }

    pub(crate) fn has_citations(&self) -> bool {
        self.by_topic.iter().any(|hotspot| hotspot.impact.is_some())
    }

    pub(crate) fn has_downloads(&self) -> bool {
        let mut hotspots = self.by_topic.iter();
        hotspots.any(|hotspot| hotspot.download_impact.is_some())
    }

    pub(crate) fn has_impact(&self) -> bool {
        self.has_citations() || self.has_downloads()
    }

    /// "2015–2024".
    pub(crate) fn period(&self) -> Option<String> {
        let years = &self.ranking.years;
        Some(span(years.first()?.year, years.last()?.year))
    }
}

pub(crate) fn by_topic(ranking: &Ranking) -> Vec<&Hotspot> {
    let mut hotspots = Vec::from_iter(&ranking.hotspots);
    hotspots.sort_by_key(|hotspot| hotspot.topic);
    hotspots
}

pub(crate) fn trend(hotspot: &Hotspot) -> Option<Trend> {
    hotspot.growth.as_ref().map(|growth| growth.trend)
}

pub(crate) fn slope(hotspot: &Hotspot) -> f64 {
    hotspot.growth.as_ref().map_or(0.0, |growth| growth.slope)
}
