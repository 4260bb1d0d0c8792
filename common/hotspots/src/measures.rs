//! What the documents say of each topic: among all of them, and among those of its language.

use redian_lda::BACKGROUND;
use redian_model::{Block, DocumentRow, Error, Fitted, Themes};

use crate::columns::Totals;
use crate::languages::{FIRST_PAPERS, Languages};
use crate::order::{self, Falling, SortKey};
use crate::passes::{self, Statistics};
use crate::time::OverTime;
use crate::{Coverage, InLanguage, Literature, NoTrends, TINY_DOCUMENTS, Year};

/// Of the whole corpus, or of one language.
pub struct Scope {
    pub found: Statistics,
    pub time: OverTime,
}

impl Scope {
    pub fn totals(&self) -> &Totals {
        &self.found.first_pass.totals[&None]
    }

    /// None for a year that is stray here, or has no document.
    fn year(&self, year: i32) -> Option<&Year> {
        self.time.years.iter().find(|it| it.year == year)
    }

    /// The years in which bursts are sought.
    pub fn charted_years(&self) -> &[Year] {
        &self.time.years[self.time.coverage.skipped..]
    }
}

pub struct Measures {
    /// The whole corpus; then, in two languages, the other one and Chinese.
    pub scopes: Vec<Scope>,
    /// By topic: the scope that it is measured in, and its place among that scope's topics.
    places: Vec<(usize, usize)>,
}

impl Measures {
    /// `given` and `scores_years` are as for [`passes::run`].
    pub fn new<I: Iterator<Item = Result<Block<DocumentRow>, E>>, E: From<Error>>(
        fitted: &Fitted,
        themes: Option<&Themes>,
        given: Option<usize>,
        scores_years: bool,
        documents: impl FnMut() -> Result<I, E>,
    ) -> Result<Self, E> {
        let (model, languages) = (
            &fitted.model,
            themes.and_then(|it| Languages::of(it, fitted)),
        );
        let reserved = themes.map(|_| usize::from(BACKGROUND));
        let found = passes::run(
            model,
            languages.as_ref(),
            [reserved, given],
            scores_years,
            documents,
        )?;
        let mut places = Vec::from_iter((0..model.topics()).map(|topic| (0, topic)));
        if let Some(languages) = languages.filter(|_| found.len() > 1) {
            for (topic, &language) in languages.of_topic.iter().enumerate().skip(1) {
                places[topic] = (
                    1 + language,
                    languages.topics[language].partition_point(|&it| it < topic),
                );
            }
        }
        let scope = |found| Scope {
            time: OverTime::new(&found),
            found,
        };
        let mut scopes = Vec::from_iter(found.into_iter().map(scope));
        // Two downloads of one year each show no trend, though they have two years between them.
        if let [whole, others, chinese] = &mut scopes[..]
            && let (Ok(_), Err(_), Err(cause)) = (
                &whole.time.growth,
                &others.time.growth,
                &chinese.time.growth,
            )
        {
            (whole.time.growth, whole.time.stages) = (Err(*cause), None);
        }
        Ok(Self { scopes, places })
    }

    pub fn whole(&self) -> &Scope {
        &self.scopes[0]
    }

    /// The scope that a topic is measured in, and its place there.
    pub fn own(&self, topic: usize) -> (&Scope, usize) {
        let (scope, place) = self.places[topic];
        (&self.scopes[scope], place)
    }

    pub fn no_trends(&self) -> Option<NoTrends> {
        self.whole().time.growth.as_ref().err().copied()
    }

    pub fn is_tiny(&self, topic: usize) -> bool {
        let whole = self.whole();
        topic != whole.found.background && whole.totals().strongest_in[topic] < TINY_DOCUMENTS
    }

    /// By topic: its concentration, as a part of the median theme's in its scope.
    pub fn relative_concentrations(&self) -> Vec<f64> {
        let topics = || 0..self.places.len();
        let concentration = |topic| {
            let (scope, place) = self.own(topic);
            scope.totals().concentration(place)
        };
        let median = |scope: usize| {
            let themes =
                topics().filter(|&it| it != self.whole().found.background && !self.is_tiny(it));
            let mut values = Vec::from_iter(
                themes
                    .filter(|&it| self.places[it].0 == scope)
                    .map(concentration),
            );
            values.sort_by(f64::total_cmp);
            values.get(values.len() / 2).copied().unwrap_or_default()
        };
        let medians = Vec::from_iter((0..self.scopes.len()).map(median));
        topics()
            .map(|it| concentration(it) / medians[self.places[it].0])
            .collect()
    }

    /// By topic: its heat, where the hottest of its language has 1, and its rank by that heat.
    pub fn heats(&self, is_empty: impl Fn(usize) -> bool) -> Vec<(f64, Option<usize>)> {
        let key = |topic: usize| {
            let (scope, place) = self.own(topic);
            let (share, jsd) = (scope.totals().share(place), scope.found.jsd[&None][place]);
            SortKey {
                background: topic == scope.found.background,
                is_empty: is_empty(topic),
                tiny: self.is_tiny(topic),
                measure: Falling(scope.time.recent[place].heat(share, jsd)),
                topic,
            }
        };
        let mut keys = Vec::from_iter((0..self.places.len()).map(key));
        let hottest = |scope| {
            keys.iter()
                .filter(|it| self.places[it.topic].0 == scope)
                .min()
        };
        let hottest = Vec::from_iter(
            (0..self.scopes.len()).map(|scope| hottest(scope).map(|it| (it.topic, it.measure.0))),
        );
        for key in &mut keys {
            key.measure.0 = match hottest[self.places[key.topic].0] {
                Some((first, _)) if key.topic == first && !key.background => 1.0,
                Some((_, most)) if !key.background => key.measure.0 / most.max(f64::MIN_POSITIVE),
                _ => 0.0,
            };
        }
        // A tiny topic follows the others whatever its heat, so its heat could pass the first one's.
        let heats = Vec::from_iter(
            keys.iter()
                .map(|key| (key.measure.0.min(1.0), key.background)),
        );
        let ranked = heats.into_iter().zip(order::ranks(keys.into_iter()));
        (ranked.map(|((heat, is_background), rank)| (heat, (!is_background).then_some(rank))))
            .collect()
    }

    /// Empty unless there are two languages.
    pub fn literatures(&self) -> Vec<Literature> {
        let literature = |(scope, is_chinese): (&Scope, bool)| {
            let years = &self.whole().time.years;
            let year = |all: &Year| {
                let empty = Year {
                    documents: 0,
                    thin: true,
                    partial: false,
                    ..*all
                };
                scope.year(all.year).copied().unwrap_or(empty)
            };
            let start = scope.charted_years().first().map_or(i32::MIN, |it| it.year);
            Literature {
                is_chinese,
                documents: scope.totals().documents,
                years: years.iter().map(year).collect(),
                coverage: Coverage {
                    skipped: years.partition_point(|it| it.year < start),
                    least_documents: scope.time.coverage.least_documents.max(1),
                },
            }
        };
        self.scopes[1..]
            .iter()
            .zip([false, true])
            .map(literature)
            .collect()
    }

    pub fn in_language(&self, topic: usize, is_bilingual: bool) -> Option<InLanguage> {
        let ((scope, place), language) = (self.own(topic), self.places[topic].0.checked_sub(1)?);
        let totals = |year: &Year| &scope.found.first_pass.totals[&Some(year.year)];
        let share = |all: &Year| Some(totals(scope.year(all.year)?).share(place));
        let mut papers = 0;
        let first = scope.time.years.iter().find(|year| {
            papers += totals(year).strongest_in[place];
            papers >= FIRST_PAPERS
        });
        Some(InLanguage {
            is_chinese: language == 1,
            is_bilingual,
            share: scope.totals().share(place),
            yearly_shares: self.whole().time.years.iter().map(share).collect(),
            period_shares: Vec::new(),
            first_year: first.map(|it| it.year),
        })
    }
}
