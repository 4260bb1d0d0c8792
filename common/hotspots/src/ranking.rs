//! The ranked list of topics.

use std::collections::{BTreeMap, BTreeSet};

use redian_lda::{BACKGROUND, ModelKind};
use redian_model::{Block, Choice, DocumentRow, Error, Fitted, SavedModel, Themes};
use serde::{Deserialize, Serialize};

use crate::Namer;
use crate::measures::Measures;
use crate::order::{self, RankBy};
use crate::words::{best_words, is_phrase, probable_words};
use crate::{Burst, Coverage, Hotspot, Literature, NoTrends, Period, Phrase, Year};
use crate::{best_matches, bursts, map, namer, passes, theme_names};

/// A topic that is the strongest in fewer documents than this is tiny.
pub const TINY_DOCUMENTS: u64 = 5;
pub(crate) const WORDS: usize = 15;
const PHRASES: usize = 10;
/// A phrase with fewer tokens in a topic may be there by chance.
const PHRASE_TOKENS: f64 = 3.0;
/// Above this concentration the background topic looks like a real theme.
const CONCENTRATED: f64 = 2.0 / 3.0;
/// A topic is generic if its concentration is under this part of the median one's.
const GENERIC: f64 = 2.0 / 3.0;
/// Cosines of φ.
const NEAR_DUPLICATE: f64 = 0.8;
const STABLE: f64 = 0.6;
/// Under this Jaccard index a cluster has dissolved (Hennig, 2007).
pub const STABLE_IN_RESAMPLES: f64 = 0.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ranking {
    /// By rank. Tiny topics follow the others, and the background comes last.
    pub hotspots: Vec<Hotspot>,
    pub background_topic: usize,
    /// Training made this topic the background, so no document counts as led by it.
    pub reserved_background: bool,
    pub order: RankBy,
    /// How K was chosen, unless it was given.
    pub choice: Option<Choice>,
    /// Those that have documents, in rising order.
    pub years: Vec<Year>,
    /// Years that are taken as mistyped, and left out of everything that concerns time.
    pub stray_years: Vec<Year>,
    pub coverage: Coverage,
    /// Empty until [`Self::divide`] is called.
    pub periods: Vec<Period>,
    /// The documents without a year.
    pub undated: u64,
    pub no_trends: Option<NoTrends>,
    /// Empty, or in two languages the other papers and then the Chinese ones.
    pub literatures: Vec<Literature>,
    /// Terms before ordinary words, and then the strongest first.
    pub bursts: Vec<Burst>,
    /// Weaker bursts than this also arise by chance.
    pub chance_strength: f64,
    /// The words of bursts that authors seldom put in keywords or titles.
    pub ordinary_words: BTreeSet<String>,
    /// The terms of bursts that are usually written with capitals, and how.
    pub spellings: BTreeMap<String, String>,
    /// The documents that have such a count; 0 if the counts never differ within a year.
    pub with_citations: u64,
    pub with_downloads: u64,
}

/// Ranks a saved model's topics by how distinct they are.
pub fn rank(saved: &SavedModel) -> redian_model::Result<Ranking> {
    Ranking::of(saved, || saved.documents())
}

/// The topics other than the background, in the order of the `heat_rank` that [`rank`] gives, at a
/// part of its cost.
pub fn hottest_first(saved: &SavedModel) -> redian_model::Result<Vec<usize>> {
    let fitted = saved.fitted();
    let measures = Measures::new(fitted, saved.themes(), None, false, || saved.documents())?;
    let words = best_words(&fitted.model, fitted.pipeline.words(), 1, |_, _| true);
    let heats = measures.heats(|topic| words[topic].is_empty());
    let mut topics = Vec::from_iter((0..heats.len()).filter(|&topic| heats[topic].1.is_some()));
    topics.sort_by_key(|&topic| heats[topic].1);
    Ok(topics)
}

/// The topic that training made the background, if it made one.
pub fn reserved_background(saved: &SavedModel) -> Option<usize> {
    saved.themes().map(|_| BACKGROUND.into())
}

/// The `background_topic` of [`rank`], at a part of its cost.
pub fn background_topic(saved: &SavedModel) -> redian_model::Result<usize> {
    match reserved_background(saved) {
        Some(topic) => Ok(topic),
        None => passes::background(saved),
    }
}

impl Ranking {
    /// Ranks by how distinct the topics are. `documents` is called for each of the
    /// [`PASSES`](crate::PASSES). There must be two topics and two documents at least.
    pub fn new<I: Iterator<Item = Result<Block<DocumentRow>, E>>, E: From<Error>>(
        fitted: &Fitted,
        mut documents: impl FnMut() -> Result<I, E>,
    ) -> Result<Self, E> {
        let namer = Namer::of(fitted, documents()?)?;
        Self::compute(fitted, None, None, &namer, documents)
    }

    /// [`Self::new`], with all that a saved model holds.
    pub fn of<I: Iterator<Item = Result<Block<DocumentRow>, E>>, E: From<Error>>(
        saved: &SavedModel,
        mut documents: impl FnMut() -> Result<I, E>,
    ) -> Result<Self, E> {
        let namer = Namer::of(saved.fitted(), documents()?)?;
        Self::with_background(saved, None, &namer, documents)
    }

    /// [`Self::of`], for a revised model, which keeps the background and the namer that it had.
    /// It takes one pass less.
    pub fn with_background<I: Iterator<Item = Result<Block<DocumentRow>, E>>, E: From<Error>>(
        saved: &SavedModel,
        background: Option<usize>,
        namer: &Namer,
        documents: impl FnMut() -> Result<I, E>,
    ) -> Result<Self, E> {
        Self::compute(saved.fitted(), saved.themes(), background, namer, documents)
    }

    /// Gives topic `k` the number `numbers[k]`. The numbers rise, and may have gaps.
    pub fn renumber(&mut self, numbers: &[usize]) {
        for hotspot in &mut self.hotspots {
            hotspot.topic = numbers[hotspot.topic];
            hotspot.near_duplicate_of = hotspot.near_duplicate_of.map(|topic| numbers[topic]);
        }
        (self.bursts.iter_mut()).for_each(|burst| burst.topic = numbers[burst.topic]);
        self.background_topic = numbers[self.background_topic];
    }

    fn compute<I: Iterator<Item = Result<Block<DocumentRow>, E>>, E: From<Error>>(
        fitted: &Fitted,
        themes: Option<&Themes>,
        background: Option<usize>,
        namer: &Namer,
        documents: impl FnMut() -> Result<I, E>,
    ) -> Result<Self, E> {
        let (model, vocabulary) = (&fitted.model, fitted.pipeline.words());
        let reserved = themes.map(|_| usize::from(BACKGROUND));
        let mut words = best_words(model, vocabulary, WORDS, |_, _| true);
        let entries = &fitted.vocabulary[..model.words().min(fitted.vocabulary.len())];
        let measures = Measures::new(fitted, themes, background, true, documents)?;
        let whole = measures.whole();
        let (background, totals, time) = (whole.found.background, whole.totals(), &whole.time);
        let is_term = |word: u32| {
            let entry = entries.get(word as usize);
            entry.is_none_or(|entry| namer.prominence.is_term(word, entry))
        };
        let bursts = bursts::find(
            &fitted.terms_by_year,
            |topic| measures.own(topic).0.charted_years(),
            model,
            vocabulary,
            reserved,
            is_term,
        );

        let is_tiny = |topic| measures.is_tiny(topic);
        let concentrations = measures.relative_concentrations();
        let heats = measures.heats(|topic| words[topic].is_empty());
        let ((nearest, positions), (phrases, mut probable)) = rayon::join(
            || {
                let nearest = best_matches(model, model, |a, b| a != b && !is_tiny(b));
                (nearest, map::positions(model))
            },
            || {
                let counted: u64 = model.table().topic_totals().iter().sum();
                let least = PHRASE_TOKENS * (counted as f64 / fitted.tokens().max(1) as f64);
                let admits = |term: &str, count| count >= least && is_phrase(term);
                let phrases = best_words(model, vocabulary, PHRASES, admits);
                (phrases, probable_words(model, vocabulary, WORDS))
            },
        );

        let mut pairs = vec![Vec::new(); model.topics()];
        for pair in &fitted.phrases {
            pairs[usize::from(pair.topic)].push(Phrase::new(pair, vocabulary));
        }

        let terms = Vec::from_iter(bursts.all.iter().map(|burst| burst.term.clone()));
        let spelled = namer.spellings.apply(&terms);
        let spellings = terms
            .into_iter()
            .zip(spelled)
            .filter(|(term, spelled)| term != spelled);

        let names = namer::names(fitted, themes, &words, &namer.prominence, &namer.spellings);
        let hotspot = |(topic, name): (usize, String)| {
            let (own, place) = measures.own(topic);
            let mut papers = whole.found.first_pass.papers[topic].clone();
            if Some(topic) == reserved {
                papers.typical.clear();
            }
            let resample_stability = themes.and_then(|of| of.resample_stability[topic]);
            let stability = fitted.stability.as_ref().map(|of| of.cosines[topic]);
            let (documents, concentration) =
                (totals.strongest_in[topic], totals.concentration(topic));
            let duplicate =
                nearest[topic].filter(|&(_, cosine)| cosine >= NEAR_DUPLICATE && !is_tiny(topic));
            Hotspot {
                rank: 0,
                topic,
                name,
                background: topic == background,
                concentrated: topic == background
                    && reserved.is_none()
                    && concentration > CONCENTRATED
                    && 2 * documents < totals.documents,
                tiny: is_tiny(topic),
                generic: topic != background && !is_tiny(topic) && concentrations[topic] < GENERIC,
                unstable: stability.is_some_and(|cosine| cosine < STABLE)
                    || resample_stability.is_some_and(|jaccard| jaccard < STABLE_IN_RESAMPLES),
                near_duplicate_of: duplicate.map(|(duplicate, _)| duplicate),
                jsd: own.found.jsd[&None][place],
                share: totals.share(topic),
                in_language: measures.in_language(
                    topic,
                    themes.is_some_and(|it| it.bilingual.contains(&topic)),
                ),
                heat: heats[topic].0,
                heat_rank: heats[topic].1,
                recent_share: own.time.recent[place].share,
                stage: own.time.stages.as_ref().map(|of| of[place].0),
                recent_growth: own.time.stages.as_ref().map(|of| of[place].1),
                yearly_heat_ranks: Vec::new(),
                periods: Vec::new(),
                documents,
                coherence: fitted.coherence[topic],
                stability,
                resample_stability,
                area: themes.and_then(|of| Some(of.areas[topic]? as usize)),
                terms: themes.map_or_else(Vec::new, |of| {
                    theme_names::terms(of, topic, vocabulary, WORDS)
                }),
                growth: own.time.growth.as_ref().ok().map(|of| of[place]),
                course: time.yearly.iter().map(|year| year[topic]).collect(),
                impact: own.found.citations.of(place),
                download_impact: own.found.downloads.of(place),
                position: positions[topic],
                words: std::mem::take(&mut words[topic]),
                probable: std::mem::take(&mut probable[topic]),
                phrases: match fitted.kind {
                    ModelKind::Lda => phrases[topic]
                        .iter()
                        .map(|term| term.word.clone())
                        .collect(),
                    ModelKind::Sentence => pairs[topic]
                        .iter()
                        .take(PHRASES)
                        .map(Phrase::text)
                        .collect(),
                },
                pairs: std::mem::take(&mut pairs[topic]),
                typical: papers.typical,
                most_cited: papers.most_cited,
            }
        };
        let mut ranking = Self {
            spellings: spellings.collect(),
            hotspots: names.into_iter().enumerate().map(hotspot).collect(),
            background_topic: background,
            reserved_background: reserved.is_some(),
            order: RankBy::Distinct,
            choice: fitted.choice.clone(),
            years: time.years.clone(),
            stray_years: time.stray_years.clone(),
            coverage: time.coverage,
            periods: Vec::new(),
            undated: time.undated,
            no_trends: measures.no_trends(),
            literatures: measures.literatures(),
            bursts: bursts.all,
            chance_strength: bursts.chance_strength,
            ordinary_words: bursts.ordinary_words,
            with_citations: whole.found.citations.documents,
            with_downloads: whole.found.downloads.documents,
        };
        rank_each_year(&mut ranking.hotspots, ranking.years.len());
        ranking.sort(RankBy::Distinct);
        ranking.sort_bursts();
        Ok(ranking)
    }

    /// Whether the topic called the background looks like one more theme.
    pub fn lacks_background(&self) -> bool {
        self.hotspots.iter().any(|hotspot| hotspot.concentrated)
    }
}

/// `hotspots` are in order of topic.
fn rank_each_year(hotspots: &mut [Hotspot], years: usize) {
    let heat = |of: &Hotspot, year| of.own_yearly_share(year).unwrap_or(0.0) * of.jsd;
    let by_year =
        Vec::from_iter((0..years).map(|year| order::heat_ranks(hotspots, |of| heat(of, year))));
    for hotspot in hotspots {
        hotspot.yearly_heat_ranks = by_year.iter().map(|ranks| ranks[hotspot.topic]).collect();
    }
}
