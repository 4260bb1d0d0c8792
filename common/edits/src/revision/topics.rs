//! The revised topics' words, and all else that a model keeps for each topic.

use redian_hotspots::{Cooccurrence, ThemeTermCounts, are_chinese, terms_by_year};
use redian_lda::TopicModel;
use redian_model::{Error, Fitted, Result, SavedModel, ThemeTerm, Themes, WordPair};

use super::Revision;
use super::documents::Documents;

const COHERENCE_WORDS: usize = 10;

pub fn revise(
    revision: &Revision,
    trained: &SavedModel,
    documents: &Documents,
) -> Result<(Fitted, Option<Themes>)> {
    let (replay, mut fitted) = (&revision.replay, trained.fitted().clone());
    let before = &trained.fitted().model;
    let mut is_hidden = vec![false; before.words()];
    for (is_hidden, entry) in is_hidden.iter_mut().zip(&fitted.vocabulary) {
        *is_hidden = revision.hides(&entry.word);
    }
    let row = |word: usize| {
        let shares = |step| {
            let shares = &documents.splits[&step];
            shares
                .by_word
                .get(&(word as u32))
                .unwrap_or(&shares.overall)
                .as_slice()
        };
        let cells = replay.word(
            before.table().row(word).filter(|_| !is_hidden[word]),
            shares,
        );
        Vec::from_iter(
            cells
                .into_iter()
                .filter_map(|(number, count)| Some((revision.topic(number.into())? as u16, count))),
        )
    };
    let alpha = revision
        .numbers
        .iter()
        .map(|&number| replay.alpha[number])
        .collect();
    fitted.model = TopicModel::from_rows(before.words(), alpha, before.beta(), row)
        .map_err(|error| Error::Malformed(error.to_string()))?;

    let origins = Vec::from_iter(
        revision
            .numbers
            .iter()
            .map(|&number| replay.origins[number]),
    );
    let inherit = |values: &[f64]| Vec::from_iter(origins.iter().map(|&origin| values[origin]));
    fitted.coherence = inherit(&fitted.coherence);
    if let Some(stability) = &mut fitted.stability {
        stability.cosines = inherit(&stability.cosines);
    }
    let is_reshaped = |topic: usize| revision.unchanged(topic).is_none();
    if !documents.words.is_empty()
        && (is_hidden.contains(&true) || (0..origins.len()).any(is_reshaped))
    {
        let mut cooccurrence = Cooccurrence::new(&fitted.model.top_words(COHERENCE_WORDS));
        documents
            .words
            .iter()
            .for_each(|words| cooccurrence.add(words));
        fitted.coherence = cooccurrence.coherence();
    }
    if !documents.words.is_empty() && !documents.dropped.is_empty() {
        let years = documents
            .years
            .iter()
            .zip(&documents.topics)
            .map(|(year, topics)| year.filter(|_| topics.is_some()));
        fitted.terms_by_year = terms_by_year(
            documents.words.iter().map(Vec::as_slice),
            &Vec::from_iter(years),
        );
    }
    fitted
        .terms_by_year
        .retain(|cell| !is_hidden[cell.word as usize]);

    // By trained topic: where it went, and where most of it did.
    let parts = |topic: usize| {
        replay.word([(topic, 1000)].into_iter(), |step| {
            &documents.splits[&step].overall
        })
    };
    let heir =
        |topic: usize| revision.topic(parts(topic).into_iter().max_by_key(|cell| cell.1)?.0.into());
    let heirs = Vec::from_iter((0..before.topics()).map(heir));
    let is_shown = |pair: &&WordPair| !pair.words.iter().any(|&word| is_hidden[word as usize]);
    let pair = |pair: &WordPair| {
        Some(WordPair {
            topic: heirs[usize::from(pair.topic)]? as u16,
            ..*pair
        })
    };
    fitted.phrases = fitted
        .phrases
        .iter()
        .filter(is_shown)
        .filter_map(pair)
        .collect();
    fitted
        .phrases
        .sort_by(|a, b| a.topic.cmp(&b.topic).then(b.score.total_cmp(&a.score)));

    let themes = trained.themes().map(|old| {
        let mut themes = old.clone();
        let kept = |topic: usize| revision.unchanged(topic);
        themes.areas = origins.iter().map(|&origin| old.areas[origin]).collect();
        themes.resample_stability = (0..origins.len())
            .map(|topic| old.resample_stability[kept(topic)?])
            .collect();
        if let Some(embeddings) = &mut themes.embeddings {
            embeddings.centroids = origins
                .iter()
                .map(|&it| embeddings.centroids[it].clone())
                .collect();
        }
        themes.terms = terms(revision, old, documents, &heirs, fitted.pipeline.words());
        (themes.terms.iter_mut())
            .for_each(|terms| terms.retain(|term| !is_hidden[term.word as usize]));
        let mut languages = vec![[false; 2]; origins.len()];
        for (topic, is_chinese) in are_chinese(old, trained.fitted()).into_iter().enumerate() {
            for heir in parts(topic)
                .into_iter()
                .filter_map(|cell| revision.topic(cell.0.into()))
            {
                languages[heir][usize::from(is_chinese)] = true;
            }
        }
        themes.bilingual =
            Vec::from_iter((0..origins.len()).filter(|&it| languages[it] == [true; 2]));
        // A name that the user gave with --themes stays with the topic's number.
        themes.names = vec![None; origins.len()];
        for given in &old.given {
            let topic = given
                .topic
                .and_then(|topic| revision.topic(replay.trained[usize::from(topic)].into()));
            topic
                .into_iter()
                .for_each(|topic| themes.names[topic] = Some(given.name.clone()));
        }
        themes
    });
    Ok((fitted, themes))
}

fn terms(
    revision: &Revision,
    old: &Themes,
    documents: &Documents,
    heirs: &[Option<usize>],
    vocabulary: &[String],
) -> Vec<Vec<ThemeTerm>> {
    let topics = revision.numbers.len();
    let mut terms = vec![Vec::<ThemeTerm>::new(); topics];
    if !documents.words.is_empty() && !revision.replay.steps.is_empty() {
        let mut counts = ThemeTermCounts::new(topics, vocabulary.len());
        let all = documents.topics.iter().zip(&documents.words).enumerate();
        counts.add(all.filter_map(|(document, (own, words))| {
            let own = own.as_ref().or_else(|| documents.unshown.get(&document))?;
            Some((own, &words[..]))
        }));
        return counts.best(vocabulary);
    }
    // Without the papers' words, a merged theme has the sums of its parts' terms.
    for (heir, own) in heirs
        .iter()
        .zip(&old.terms)
        .filter_map(|(heir, own)| Some(((*heir)?, own)))
    {
        for term in own {
            match terms[heir].iter_mut().find(|other| other.word == term.word) {
                Some(sum) => {
                    (sum.documents, sum.score) =
                        (sum.documents + term.documents, sum.score + term.score)
                }
                None => terms[heir].push(*term),
            }
        }
        terms[heir].sort_by(|a, b| b.score.total_cmp(&a.score));
    }
    terms
}
