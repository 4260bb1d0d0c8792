//! With an encoder: two themes are alike if their papers are, and if their terms translate each other.

use std::collections::HashMap;

use redian_corpus::Corpus;
use redian_hotspots::Hotspot;
use redian_model::Result;
use redian_text::for_encoder;
use redian_types::{Embedding, dot};

use super::{Sides, Similarities, Similarity, each_shown};
use crate::RunView;

const TERMS: usize = 10;
/// The terms' part in a theme's vector, beside the papers'.
const TERMS_IN_VECTOR: f32 = 0.5;
/// The terms' match varies about half as much as the cosine does, so it counts twice.
const MATCH_WEIGHT: f32 = 2.0 / 3.0;
pub const LEAST_SIMILARITY: f64 = 0.57;
/// Some encoders find any two terms alike, so the cosine must pass a test of its own.
const LEAST_COSINE: f64 = 0.4;

/// Two themes lie opposite about their own centre, so one true pair would make a second. A language
/// with fewer than this takes the centre of all themes.
const THEMES_FOR_A_CENTRE: usize = 3;

struct Theme {
    number: usize,
    vector: Vec<f32>,
    /// Of length 1, the best first.
    terms: Vec<Vec<f32>>,
}

/// None unless the RUN has embeddings.
pub fn compare(view: &RunView, corpus: &Corpus, sides: &Sides) -> Result<Option<Similarities>> {
    let Some([others, chinese]) = themes(view, corpus, sides)? else {
        return Ok(None);
    };
    // About its language's centre, a theme has lost what the whole field shares.
    let centre = |themes: Vec<&Theme>| {
        (themes.len() >= THEMES_FOR_A_CENTRE)
            .then(|| mean(themes.iter().map(|it| it.vector.clone())))
    };
    let common = centre(chinese.iter().chain(&others).collect());
    let centres = [&chinese, &others].map(|side| centre(side.iter().collect()).or(common.clone()));
    let direction = |theme: &Theme, centre: &Option<Vec<f32>>| {
        Embedding::direction(
            &theme.vector,
            centre.as_ref().unwrap_or(&vec![0.0; theme.vector.len()]),
        )
    };
    let mut similarities = Similarities::new();
    for (one, other) in chinese
        .iter()
        .flat_map(|one| others.iter().map(move |it| (one, it)))
    {
        let cosine = dot(&direction(one, &centres[0]), &direction(other, &centres[1]));
        let value = match one.terms.is_empty() || other.terms.is_empty() {
            true => cosine,
            false => {
                let both_ways = (term_match(one, other) + term_match(other, one)) / 2.0;
                MATCH_WEIGHT * both_ways + (1.0 - MATCH_WEIGHT) * cosine
            }
        };
        let value = f64::from(value.min(1.0));
        let is_enough = value >= LEAST_SIMILARITY && f64::from(cosine) >= LEAST_COSINE;
        similarities.insert((one.number, other.number), Similarity { value, is_enough });
    }
    Ok(Some(similarities))
}

/// The mean cosine of a theme's terms with their nearest in the other. The first weigh most.
fn term_match(own: &Theme, other: &Theme) -> f32 {
    let weights = || (0..own.terms.len()).map(|place| 1.0 / (place + 2) as f32);
    let nearest = |term: &Vec<f32>| {
        other
            .terms
            .iter()
            .map(|it| dot(term, it))
            .fold(0.0, f32::max)
    };
    let weighted = own.terms.iter().map(nearest).zip(weights());
    weighted
        .map(|(cosine, weight)| cosine * weight)
        .sum::<f32>()
        / weights().sum::<f32>()
}

/// Those of which a shown paper was encoded.
fn themes(view: &RunView, corpus: &Corpus, sides: &Sides) -> Result<Option<[Vec<Theme>; 2]>> {
    let Some((themes, found)) = view
        .model()
        .themes()
        .and_then(|it| Some((it, it.embeddings.as_ref()?)))
    else {
        return Ok(None);
    };
    let stored = HashMap::<u64, Embedding>::from_iter(corpus.embeddings()?);
    let embedding = |text: &str| stored.get(&for_encoder::key(text, &found.encoder));
    let numbers = RunView::gather(view.model(), |_, topic| view.numbers()[topic])?;
    let mut papers = HashMap::<usize, Vec<&Embedding>>::new();
    each_shown(
        view,
        corpus,
        &["title", "abstract", "text", "keywords"],
        |place, paper| {
            let own = embedding(&for_encoder::text(&paper.record));
            papers.entry(numbers[place]).or_default().extend(own);
        },
    )?;

    let vocabulary = view.model().fitted().pipeline.words();
    let theme = |hotspot: &&Hotspot| {
        let own = papers.get(&hotspot.topic).filter(|own| !own.is_empty())?;
        let terms = themes.terms[view.revision().topic(hotspot.topic)?].iter();
        let terms = terms.filter_map(|it| embedding(&vocabulary[it.word as usize]));
        let terms = Vec::from_iter(terms.take(TERMS).map(Embedding::unit));
        let mut vector = mean(own.iter().map(|it| it.unit()));
        (vector.iter_mut().zip(mean(terms.iter().cloned())))
            .for_each(|(sum, it)| *sum += TERMS_IN_VECTOR * it);
        Some(Theme {
            number: hotspot.topic,
            vector,
            terms,
        })
    };
    Ok(Some(
        sides
            .each_ref()
            .map(|side| side.iter().filter_map(theme).collect()),
    ))
}

/// Empty if there is none.
fn mean(vectors: impl Iterator<Item = Vec<f32>>) -> Vec<f32> {
    let (mut sum, mut count) = (Vec::new(), 0.0);
    for vector in vectors {
        sum.resize(vector.len(), 0.0);
        (sum.iter_mut().zip(vector)).for_each(|(sum, it)| *sum += it);
        count += 1.0;
    }
    sum.into_iter().map(|it: f32| it / count).collect()
}
