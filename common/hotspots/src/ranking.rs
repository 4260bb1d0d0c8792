//! The ranked list of topics.

use redian_lda::TopicModel;
use redian_model::{Block, DocumentRow, Error, SavedModel};

use crate::columns::{Scorer, Totals};
use crate::spelling::{Speller, Spellings};
use crate::words::best_words;
use crate::{Paper, ScoredWord, map_in_order, names};

/// A topic that is the strongest in fewer documents than this is tiny.
pub const TINY_DOCUMENTS: u64 = 5;
/// How often ranking reads the documents.
pub const PASSES: u64 = 3;
const WORDS: usize = 15;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RankBy {
    /// By divergence from the background.
    #[default]
    Distinct,
    Share,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hotspot {
    /// From 1.
    pub rank: usize,
    /// From 0, as in every output.
    pub topic: usize,
    pub name: String,
    pub background: bool,
    /// The background lies as a theme does, so the corpus may have no true one.
    pub concentrated: bool,
    pub tiny: bool,
    /// The Jensen-Shannon divergence from the background, in bits.
    pub jsd: f64,
    /// The mean weight in a document.
    pub share: f64,
    /// The documents in which it is the strongest topic.
    pub documents: u64,
    pub coherence: f64,
    /// The best by word score.
    pub words: Vec<ScoredWord>,
    /// The best by document score.
    pub typical: Vec<Paper>,
}

impl Hotspot {
    /// Its best words, but for those that its name already shows.
    pub fn words_beyond_name(&self) -> impl Iterator<Item = &str> {
        self.words
            .iter()
            .map(|scored| scored.word.as_str())
            .filter(|word| !names::shows(&self.name, word))
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranking {
    /// By rank. Tiny topics follow the others, and the background comes last.
    pub hotspots: Vec<Hotspot>,
    pub background_topic: usize,
    pub order: RankBy,
}

/// Ranks a saved model's topics by how distinct they are.
pub fn rank(saved: &SavedModel) -> redian_model::Result<Ranking> {
    let fitted = saved.fitted();
    Ranking::new(
        &fitted.model,
        fitted.pipeline.words(),
        &fitted.coherence,
        || saved.documents(),
    )
}

impl Ranking {
    /// Ranks by how distinct the topics are. `documents` is called for each of the [`PASSES`].
    /// There must be two topics and two documents at least.
    pub fn new<I: Iterator<Item = Result<Block<DocumentRow>, E>>, E: From<Error>>(
        model: &TopicModel,
        vocabulary: &[String],
        coherence: &[f64],
        mut documents: impl FnMut() -> Result<I, E>,
    ) -> Result<Self, E> {
        let words = best_words(model, vocabulary, WORDS);
        let names = names::of(&words);
        let speller = Speller::new(&names);
        let (mut totals, mut spellings) = (Totals::new(model.topics()), Spellings::default());
        let survey = |rows: &[DocumentRow]| {
            let texts = rows
                .iter()
                .flat_map(|row| row.keywords.iter().chain([&row.title]));
            (
                Totals::of(model, rows),
                speller.count(texts.map(String::as_str)),
            )
        };
        map_in_order(documents()?, survey, |(more_totals, more_spellings)| {
            totals.merge(more_totals);
            spellings.merge(more_spellings);
            Ok(())
        })?;
        let scorer = Scorer::new(model, &totals);
        let columns = scorer.columns(documents()?)?;
        let jsd = scorer.divergences(documents()?, &columns)?;

        let hotspots = words
            .into_iter()
            .zip(spellings.apply(&names))
            .enumerate()
            .map(|(topic, (words, name))| {
                let background = topic == columns.background;
                let documents = totals.strongest_in[topic];
                Hotspot {
                    rank: 0,
                    topic,
                    name,
                    background,
                    concentrated: background && totals.is_concentrated(topic),
                    tiny: !background && documents < TINY_DOCUMENTS,
                    jsd: jsd[topic],
                    share: totals.share(topic),
                    documents,
                    coherence: coherence[topic],
                    words,
                    typical: totals.typical[topic].clone(),
                }
            });
        let mut ranking = Self {
            hotspots: hotspots.collect(),
            background_topic: columns.background,
            order: RankBy::Distinct,
        };
        ranking.sort(RankBy::Distinct);
        Ok(ranking)
    }

    /// Whether the topic called the background looks like one more theme.
    pub fn lacks_background(&self) -> bool {
        self.hotspots.iter().any(|hotspot| hotspot.concentrated)
    }

    pub fn sort(&mut self, order: RankBy) {
        let group = |hotspot: &Hotspot| (hotspot.background, hotspot.tiny);
        let measure = |hotspot: &Hotspot| match order {
            RankBy::Distinct => hotspot.jsd,
            RankBy::Share => hotspot.share,
        };
        self.hotspots.sort_by(|a, b| {
            group(a)
                .cmp(&group(b))
                .then(measure(b).total_cmp(&measure(a)))
                .then(a.topic.cmp(&b.topic))
        });
        for (hotspot, rank) in self.hotspots.iter_mut().zip(1..) {
            hotspot.rank = rank;
        }
        self.order = order;
    }
}
