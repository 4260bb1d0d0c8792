//! In a corpus of Chinese and other papers, a theme is measured among the papers of its own
//! language. Otherwise it would seem to fall whenever the other language's papers grew.

use std::cell::LazyCell;

use redian_lda::BACKGROUND;
use redian_model::{DocumentRow, Fitted, Themes};
use redian_types::ChineseWords;
use serde::{Deserialize, Serialize};

use crate::ranking::WORDS;
use crate::{Coverage, Hotspot, Ranking, Year, is_chinese};

/// A theme's first year is that by which it has so many papers. Its very first may be misplaced.
pub const FIRST_PAPERS: u64 = 3;

/// The papers of one of two languages.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Literature {
    pub is_chinese: bool,
    pub documents: u64,
    /// One for each of the ranking's years, even without a document.
    pub years: Vec<Year>,
    pub coverage: Coverage,
}

/// A theme among the papers of its language. The shares of a language's themes sum to 1, so that it
/// does not matter how much of its text the background has taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct InLanguage {
    pub is_chinese: bool,
    /// A merge gave it papers of the other language too, which these figures leave out.
    pub is_bilingual: bool,
    pub share: f64,
    /// For each of the ranking's years, and for each of its periods, unless the language has no paper.
    pub yearly_shares: Vec<Option<f64>>,
    pub period_shares: Vec<Option<f64>>,
    pub first_year: Option<i32>,
}

impl Hotspot {
    /// Its share in its language if there are two, and else `share`.
    pub fn own_share(&self) -> f64 {
        self.in_language.as_ref().map_or(self.share, |it| it.share)
    }

    /// The same in one of the ranking's years.
    pub fn own_yearly_share(&self, place: usize) -> Option<f64> {
        match &self.in_language {
            Some(own) => own.yearly_shares[place],
            None => Some(self.course[place].share),
        }
    }

    /// The same in one of the ranking's periods.
    pub fn own_period_share(&self, place: usize) -> Option<f64> {
        match &self.in_language {
            Some(own) => own.period_shares[place],
            None => Some(self.periods[place].share),
        }
    }
}

impl Ranking {
    /// The papers among which a theme is measured, if there are two languages.
    pub fn literature_of(&self, hotspot: &Hotspot) -> Option<&Literature> {
        let own = hotspot.in_language.as_ref()?;
        self.literatures.get(usize::from(own.is_chinese))
    }
}

/// The topics of a model that was started from themes. Language 1 is Chinese, and 0 any other.
pub struct Languages {
    /// Each language's topics, rising from the background.
    pub topics: [Vec<usize>; 2],
    /// By topic. A bilingual one has the language of its terms, and is among the topics of both.
    pub of_topic: Vec<usize>,
    bilingual: Vec<usize>,
}

/// By topic. A theme's terms tell its language better than its tokens do: a small theme of short
/// texts may be swamped by those of long ones.
pub fn are_chinese(themes: &Themes, fitted: &Fitted) -> Vec<bool> {
    let chinese = ChineseWords::new(fitted.pipeline.words());
    let top_words = LazyCell::new(|| fitted.model.top_words(WORDS));
    let is_chinese = |topic: usize| match &themes.terms[topic][..] {
        _ if topic == usize::from(BACKGROUND) => false,
        [] => chinese.prevail_in(top_words[topic].iter().map(|&word| (word, 1))),
        terms => chinese.prevail_in(terms.iter().map(|it| (it.word, it.documents))),
    };
    (0..themes.terms.len()).map(is_chinese).collect()
}

impl Languages {
    /// None unless each language has a theme.
    pub fn of(themes: &Themes, fitted: &Fitted) -> Option<Self> {
        let of_topic = Vec::from_iter(are_chinese(themes, fitted).into_iter().map(usize::from));
        let bilingual = themes.bilingual.clone();
        let topics = [0, 1].map(|language| {
            let is_own = |&topic: &usize| {
                topic == usize::from(BACKGROUND)
                    || of_topic[topic] == language
                    || bilingual.contains(&topic)
            };
            Vec::from_iter((0..of_topic.len()).filter(is_own))
        });
        (0..2)
            .all(|language| of_topic[1..].contains(&language))
            .then_some(Self {
                topics,
                of_topic,
                bilingual,
            })
    }

    /// That of most of its themes' tokens. If those do not tell, that of its title.
    pub fn of_document(&self, row: &DocumentRow) -> usize {
        let (mut tokens, mut of_either) = ([0.0f32; 2], 0.0);
        for &(topic, count) in row.topics.0.iter().filter(|cell| cell.0 != BACKGROUND) {
            match self.bilingual.contains(&topic.into()) {
                true => of_either += count,
                false => tokens[self.of_topic[usize::from(topic)]] += count,
            }
        }
        usize::from(match (tokens[0] - tokens[1]).abs() <= of_either {
            true => is_chinese(&row.title),
            false => tokens[1] > tokens[0],
        })
    }

    /// A document's weights of one language's topics, where those of the themes sum to 1.
    pub fn weights_within(&self, language: usize, weights: &[f64]) -> Vec<f64> {
        let mut own = Vec::from_iter(self.topics[language].iter().map(|&topic| weights[topic]));
        let sum = own[1..].iter().sum::<f64>().max(f64::MIN_POSITIVE);
        own[1..].iter_mut().for_each(|weight| *weight /= sum);
        own
    }
}
