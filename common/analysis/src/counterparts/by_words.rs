//! Without an encoder: a theme is the words in Latin letters that set it apart in its language.
//! Chinese papers have them as terms, and in the English titles and keywords of some exports.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use redian_corpus::Corpus;
use redian_hotspots::log_likelihood_ratio;
use redian_model::Result;
use redian_text::{Encoder, Segmenter};
use redian_types::{ChineseWords, Record};

use super::{Sides, Similarities, Similarity, each_shown};
use crate::RunView;

/// A word counts if so many papers of each language have it.
const LEAST_PAPERS: u64 = 3;
/// The G² that chance passes once in a thousand times.
const TELLING: f64 = 10.83;
pub const LEAST_COSINE: f64 = 0.3;
/// One or two shared words may be acronyms of other meanings.
const LEAST_WORDS: usize = 3;

/// A theme's or a language's papers, and how many of them have each word.
#[derive(Clone, Default)]
struct Counts {
    papers: u64,
    by_word: HashMap<u32, u64>,
}

impl Counts {
    fn add(&mut self, words: &BTreeSet<u32>) {
        self.papers += 1;
        (words.iter()).for_each(|&word| *self.by_word.entry(word).or_default() += 1);
    }

    fn of(&self, word: u32) -> u64 {
        self.by_word.get(&word).copied().unwrap_or(0)
    }
}

pub fn compare(view: &RunView, corpus: &Corpus, sides: &Sides) -> Result<Similarities> {
    let (themes, languages) = count(view, corpus, sides)?;
    let profile = |side: usize, number: usize| {
        let (own, all) = (&themes[&number], &languages[side]);
        let weight = |(&word, &papers): (&u32, &u64)| {
            let score = log_likelihood_ratio((papers, own.papers), (all.of(word), all.papers));
            let is_shared = languages.iter().all(|it| it.of(word) >= LEAST_PAPERS);
            let is_commoner = papers * all.papers > all.of(word) * own.papers;
            (is_shared && is_commoner && score >= TELLING).then_some((word, score.sqrt()))
        };
        (
            number,
            BTreeMap::from_iter(own.by_word.iter().filter_map(weight)),
        )
    };
    let [others, chinese] =
        [0, 1].map(|side| Vec::from_iter(sides[side].iter().map(|it| profile(side, it.topic))));
    let length =
        |profile: &BTreeMap<u32, f64>| profile.values().map(|it| it * it).sum::<f64>().sqrt();
    let mut similarities = Similarities::new();
    for (one, own) in &chinese {
        for (other, theirs) in &others {
            let products = Vec::from_iter(
                own.iter()
                    .filter_map(|(word, it)| Some(it * theirs.get(word)?)),
            );
            if products.len() < LEAST_WORDS {
                continue;
            }
            let cosine = products.iter().fold(0.0, |sum, it| sum + it)
                / (length(own) * length(theirs)).max(1.0);
            let is_enough = cosine >= LEAST_COSINE;
            similarities.insert(
                (*one, *other),
                Similarity {
                    value: cosine.min(1.0),
                    is_enough,
                },
            );
        }
    }
    Ok(similarities)
}

/// By the theme's number, and by language.
fn count(
    view: &RunView,
    corpus: &Corpus,
    sides: &Sides,
) -> Result<(HashMap<usize, Counts>, [Counts; 2])> {
    let (pipeline, mut translated) = (
        &view.trained().fitted().pipeline,
        translated_words(view, corpus)?,
    );
    let chinese = ChineseWords::new(pipeline.words());
    let side_of = HashMap::<usize, usize>::from_iter(
        (0..2).flat_map(|side| sides[side].iter().map(move |it| (it.topic, side))),
    );
    let mut themes = HashMap::from_iter(side_of.keys().map(|&number| (number, Counts::default())));
    let mut languages = [Counts::default(), Counts::default()];
    let numbers = RunView::gather(view.model(), |_, topic| view.numbers()[topic])?;
    let shown = corpus
        .documents()?
        .enumerate()
        .filter(|it| view.model().keeps(it.0));
    for ((_, words), (place, number)) in shown.zip(numbers.iter().enumerate()) {
        let words = words?
            .into_iter()
            .chain(translated.remove(&place).into_iter().flatten());
        let words = BTreeSet::from_iter(words.filter(|&word| !chinese.has(word)));
        if let Some(theme) = themes.get_mut(number) {
            theme.add(&words);
            languages[side_of[number]].add(&words);
        }
    }
    Ok((themes, languages))
}

/// By the place of a shown paper: the model's words in its translations.
fn translated_words(view: &RunView, corpus: &Corpus) -> Result<HashMap<usize, Vec<u32>>> {
    let (mut places, mut records) = (Vec::new(), Vec::new());
    each_shown(view, corpus, &["translations"], |place, paper| {
        if !paper.details.translations.is_empty() {
            places.push(place);
            records.push(Record {
                title: paper.details.translations.join(". "),
                ..Record::default()
            });
        }
    })?;
    if records.is_empty() {
        return Ok(HashMap::new());
    }
    let pipeline = &view.trained().fitted().pipeline;
    let texts =
        Encoder::new(pipeline).sentences(&Segmenter::new(pipeline.lexicon()).segment(0, &records));
    Ok(places
        .into_iter()
        .zip(texts.into_iter().map(|it| it.words))
        .collect())
}
