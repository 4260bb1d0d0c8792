//! Names topics apart from a ranking, so that an edit or a selection leaves other topics' names alone.

use redian_model::{Block, DocumentRow, Error, Fitted, SavedModel, ThemeTerm, Themes};
use redian_text::VocabularyEntry;

use crate::prominence::{Finder, Prominence};
use crate::ranking::WORDS;
use crate::spelling::{Speller, Spellings};
use crate::words::best_words;
use crate::{ScoredWord, map_in_order, names, theme_names};

/// What a model's titles and keywords say of its words: which are terms, and how they are spelled.
pub struct Namer {
    pub(crate) prominence: Prominence,
    pub(crate) spellings: Spellings,
}

impl Namer {
    pub fn new(saved: &SavedModel) -> Result<Self, Error> {
        Self::of(saved.fitted(), saved.documents()?)
    }

    pub(crate) fn of<E: From<Error>>(
        fitted: &Fitted,
        documents: impl Iterator<Item = Result<Block<DocumentRow>, E>>,
    ) -> Result<Self, E> {
        let entries = kept_entries(fitted);
        let (finder, speller) = (Finder::new(entries), Speller::new(fitted.pipeline.words()));
        let (mut prominence, mut spellings) =
            (Prominence::new(entries.len()), Spellings::default());
        let count = |rows: &[DocumentRow]| {
            let texts = rows
                .iter()
                .flat_map(|row| row.keywords.iter().chain([&row.title]));
            (finder.find(rows), speller.count(texts.map(String::as_str)))
        };
        map_in_order(documents, count, |(found, spelled)| {
            prominence.add(found);
            spellings.merge(spelled);
            Ok(())
        })?;
        Ok(Self {
            prominence,
            spellings,
        })
    }

    /// By topic, of the same model or of a revision of it.
    pub fn names(&self, saved: &SavedModel) -> Vec<String> {
        let fitted = saved.fitted();
        let words = best_words(&fitted.model, fitted.pipeline.words(), WORDS, |_, _| true);
        names(
            fitted,
            saved.themes(),
            &words,
            &self.prominence,
            &self.spellings,
        )
    }
}

/// Names for other clusters of a model's papers, from each one's terms.
pub fn name_clusters(namer: &Namer, fitted: &Fitted, terms: &[Vec<ThemeTerm>]) -> Vec<String> {
    let (vocabulary, entries) = (fitted.pipeline.words(), kept_entries(fitted));
    let scored = |term: &ThemeTerm| ScoredWord {
        word: vocabulary[term.word as usize].clone(),
        score: term.score,
    };
    let words = Vec::from_iter(
        terms
            .iter()
            .map(|terms| terms.iter().take(WORDS).map(scored).collect()),
    );
    (namer.spellings).apply(&theme_names::of(
        terms,
        &words,
        vocabulary,
        entries,
        &namer.prominence,
    ))
}

fn kept_entries(fitted: &Fitted) -> &[VocabularyEntry] {
    &fitted.vocabulary[..fitted.model.words().min(fitted.vocabulary.len())]
}

pub fn names(
    fitted: &Fitted,
    themes: Option<&Themes>,
    words: &[Vec<ScoredWord>],
    prominence: &Prominence,
    spellings: &Spellings,
) -> Vec<String> {
    let Some(themes) = themes else {
        return spellings.apply(&names::of(words));
    };
    let (vocabulary, entries) = (fitted.pipeline.words(), kept_entries(fitted));
    let mut names = spellings.apply(&theme_names::of(
        &themes.terms,
        words,
        vocabulary,
        entries,
        prominence,
    ));
    for (name, kept) in names.iter_mut().zip(&themes.names) {
        if let Some(kept) = kept {
            name.clone_from(kept);
        }
    }
    names
}
