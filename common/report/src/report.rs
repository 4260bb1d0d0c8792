//! An analysis in one language: what the tables, the figures and the page are drawn from.

use std::borrow::Cow;

use redian_analysis::{
    Analysis, Cause, History, LeftOut, Listing, Overview, ScienceMapping, Training, Vocabulary,
};
use redian_hotspots::{Burst, Hotspot, RankBy, Ranking, Stage};

use crate::numbers::span;
use crate::{Language, Presentation};

/// Follows the number of a theme that should be read with care.
pub(crate) const WEAK_MARK: &str = "†";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Up,
    Down,
}

#[derive(Clone)]
pub struct Report<'a> {
    pub(crate) ranking: &'a Ranking,
    pub(crate) overview: &'a Overview,
    pub(crate) training: Cow<'a, Training>,
    pub(crate) vocabulary: Cow<'a, Vocabulary>,
    pub(crate) listing: &'a Listing,
    pub(crate) left_out: &'a LeftOut,
    pub(crate) mapping: &'a ScienceMapping,
    pub(crate) history: &'a History,
    pub(crate) language: Language,
    pub(crate) presentation: Presentation,
    /// By rising number. Edits leave gaps, so a topic's number is not its place.
    pub(crate) by_topic: Vec<&'a Hotspot>,
    pub(crate) order: RankBy,
    /// In that order.
    pub(crate) shown: Vec<&'a Hotspot>,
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
            mapping: &analysis.mapping,
            history: &analysis.history,
            language,
            presentation: Presentation::default(),
            by_topic: by_topic(&analysis.ranking),
            order: analysis.display_order,
            shown: analysis.ranking.sorted(analysis.display_order),
        }
    }

    pub fn presented(self, presentation: Presentation) -> Self {
        Self {
            presentation,
            ..self
        }
    }

    /// The number of the background topic.
    pub fn background(&self) -> usize {
        self.ranking.background_topic
    }

    /// A topic's place in `by_topic`.
    pub(crate) fn place(&self, topic: usize) -> usize {
        self.by_topic
            .partition_point(|hotspot| hotspot.topic < topic)
    }

    pub(crate) fn hotspot(&self, topic: usize) -> &'a Hotspot {
        self.by_topic[self.place(topic)]
    }

    /// For a number that an edit may since have vacated.
    pub(crate) fn find(&self, topic: usize) -> Option<&'a Hotspot> {
        self.by_topic
            .get(self.place(topic))
            .copied()
            .filter(|hotspot| hotspot.topic == topic)
    }

    pub(crate) fn t(&self, english: &'static str, chinese: &'static str) -> &'static str {
        self.language.pick(english, chinese)
    }

    pub(crate) fn topics(&self) -> usize {
        self.by_topic.len()
    }

    /// In the report's order. The background counts only if it looks like a theme.
    pub(crate) fn themes(&self) -> Vec<&'a Hotspot> {
        let hotspots = self.shown.iter().copied();
        Vec::from_iter(hotspots.filter(|hotspot| !hotspot.background || hotspot.concentrated))
    }

    /// The topics that figures show, in the report's order. A reserved background is no finding,
    /// and its half of the text would dwarf the themes.
    pub(crate) fn drawn(&self) -> Vec<&'a Hotspot> {
        let hotspots = self.shown.iter().copied();
        Vec::from_iter(hotspots.filter(|of| !(of.background && self.ranking.reserved_background)))
    }

    /// The themes that have lately gone this way, the steepest first.
    pub(crate) fn steepest(&self, direction: Direction) -> Vec<&'a Hotspot> {
        let mut themes = self.themes();
        themes.retain(|hotspot| match (hotspot.stage, direction) {
            (Some(Stage::Emerging | Stage::Rising), Direction::Up) => recent_slope(hotspot) > 0.0,
            (Some(Stage::Peaked | Stage::Falling), Direction::Down) => recent_slope(hotspot) < 0.0,
            _ => false,
        });
        themes.sort_by(|a, b| recent_slope(b).abs().total_cmp(&recent_slope(a).abs()));
        themes
    }

    pub(crate) fn steepest_slope(&self, slope: fn(&Hotspot) -> f64) -> f64 {
        let slopes = self.by_topic.iter().map(|hotspot| slope(hotspot).abs());
        slopes.fold(0.0, f64::max)
    }

    /// A topic's name, with a mark if it is the background.
    pub(crate) fn name(&self, hotspot: &Hotspot) -> String {
        let mark = self.t("(background) ", "（背景）");
        [if hotspot.background { mark } else { "" }, &hotspot.name].concat()
    }

    /// "#7† name". The mark comes early, so that clipping a long name keeps it.
    pub(crate) fn label(&self, hotspot: &Hotspot) -> String {
        format!("#{} {}", number(hotspot), self.name(hotspot))
    }

    /// Before any update, edit or choice of papers to show.
    pub(crate) fn first_trained_documents(&self) -> u64 {
        let hidden =
            self.left_out.count(Cause::DroppedTopic) + self.left_out.count(Cause::NotShown);
        (self.history.updates.first())
            .map_or(self.overview.documents + hidden, |update| update.before)
    }

    /// Whether there are enough years to draw a curve.
    pub(crate) fn has_curves(&self) -> bool {
        self.ranking.years.len() > 1
    }

    pub(crate) fn has_two_languages(&self) -> bool {
        !self.ranking.literatures.is_empty()
    }

    /// For the Chinese papers, or for the others.
    pub(crate) fn language_name(&self, is_chinese: bool) -> &'static str {
        let neither: u64 = self
            .vocabulary
            .findings
            .other_languages()
            .iter()
            .map(|it| it.1)
            .sum();
        let is_english =
            (self.ranking.literatures.first()).is_some_and(|it| 10 * neither < it.documents);
        match is_chinese {
            true => self.t("Chinese", "中文"),
            false if is_english => self.t("English", "英文"),
            false => self.t("non-Chinese", "外文"),
        }
    }

    /// How many years come before the corpus gets going, in either of its languages.
    pub(crate) fn skipped_years(&self) -> usize {
        let of_languages = self
            .ranking
            .literatures
            .iter()
            .map(|it| it.coverage.skipped);
        of_languages.fold(self.ranking.coverage.skipped, usize::min)
    }

    pub(crate) fn has_growth(&self) -> bool {
        self.ranking.no_trends.is_none()
    }

    pub(crate) fn has_bursts(&self) -> bool {
        self.has_curves() && !self.ranking.bursts.is_empty()
    }

    /// Without filler, unless there is nothing else.
    pub(crate) fn bursts(&self) -> &'a [Burst] {
        let all = &self.ranking.bursts;
        match all.partition_point(|burst| !self.ranking.is_filler(burst)) {
            0 => all,
            notable => &all[..notable],
        }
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

/// Whether a theme has a flag.
pub(crate) fn is_weak(hotspot: &Hotspot) -> bool {
    !hotspot.background && !hotspot.flags().is_empty()
}

/// A topic's number, with a mark if it is weak.
pub(crate) fn number(hotspot: &Hotspot) -> String {
    let mark = if is_weak(hotspot) { WEAK_MARK } else { "" };
    format!("{}{mark}", hotspot.topic)
}

pub(crate) fn recent_slope(hotspot: &Hotspot) -> f64 {
    hotspot.recent_growth.unwrap_or(0.0)
}

pub(crate) fn slope(hotspot: &Hotspot) -> f64 {
    hotspot.growth.as_ref().map_or(0.0, |growth| growth.slope)
}

/// The first term of a name, for where there is little room.
pub(crate) fn first_term(name: &str) -> &str {
    name.split(['、', '，'])
        .next()
        .and_then(|part| part.split(", ").next())
        .unwrap_or(name)
}
