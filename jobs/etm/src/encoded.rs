//! Word vectors and senses, from an encoder's reading of the corpus.

use std::hash::{DefaultHasher, Hash, Hasher};

use redian_encoder::cache;
use redian_encoder::files::EncoderFiles;
use redian_job::{Control, Error, Event, Result, Stage, listed};
use redian_model::Senses;
use redian_neural::encoder::{Precision, WordPieces, word_vectors};
use redian_neural::{Stopped, Vectors};

use crate::corpus::{Corpus, Words};
use crate::vectors::follow;
use crate::{passages, senses};

/// To be raised whenever the same passages would give other vectors or senses.
const METHOD_VERSION: u32 = 2;
/// An encoder that does not know this share of the tokens is refused, or warned of.
const FOREIGN: f64 = 0.33;
const PARTLY_FOREIGN: f64 = 0.15;

pub(crate) fn read(
    files: &EncoderFiles,
    corpus: &Corpus,
    vocabulary: &Words,
    with_senses: bool,
    control: &Control,
) -> Result<(Vectors, Vec<Senses>)> {
    let config = files.config(control)?;
    let word_pieces = files.word_pieces(&config, control)?;
    check_language(files, &word_pieces, vocabulary, control)?;
    let weights = files.weights(control)?;

    control.emit(Event::Stage(Stage::Encode));
    let passages = passages::sample(
        corpus,
        vocabulary,
        &word_pieces,
        config.window(),
        with_senses,
    );
    let (words, dimensions) = (vocabulary.pipeline.words().len(), config.dimensions());
    let mut hasher = DefaultHasher::new();
    (METHOD_VERSION, format!("{config:?}"), &weights.bytes).hash(&mut hasher);
    (words, &passages, with_senses.then_some(&corpus.texts)).hash(&mut hasher);
    let key = hasher.finish();
    if let Some((values, senses)) = cache::load(key) {
        control.emit(Event::Summary("The word vectors were in the cache.".into()));
        return Ok((Vectors { dimensions, values }, senses));
    }

    // Senses turn on small differences between single uses.
    let precision = if with_senses {
        Precision::Float
    } else {
        Precision::Int8
    };
    let transformer = files.load(&config, weights, precision)?;
    let mut observer = |done, total| follow(done, Some(total), control);
    let (mut vectors, samples) = word_vectors(&transformer, &passages, words, &mut observer)
        .map_err(|Stopped| Error::Cancelled)?;
    if !vectors.values.iter().all(|value| value.is_finite()) {
        let name = files.name();
        return Err(Error::Failed(format!(
            "the numbers in {name} overflow; use another encoder"
        )));
    }
    let splits = redian_neural::senses::find(&vectors, &samples, &corpus.texts);
    let senses = senses::add(splits, &mut vectors);
    if let Err(error) = cache::store(key, &(&vectors.values, &senses)) {
        control.emit(Event::Warning(error.to_string()));
    }
    Ok((vectors, senses))
}

fn check_language(
    files: &EncoderFiles,
    word_pieces: &WordPieces,
    vocabulary: &Words,
    control: &Control,
) -> Result<()> {
    let kept = &vocabulary.entries[..vocabulary.pipeline.words().len()];
    let unknown = Vec::from_iter(kept.iter().filter(|entry| !word_pieces.knows(&entry.word)));
    let share = unknown.iter().map(|entry| entry.count).sum::<u64>() as f64
        / kept.iter().map(|entry| entry.count).sum::<u64>() as f64;
    if share < PARTLY_FOREIGN {
        return Ok(());
    }
    let message = format!(
        "{} does not know {:.0}% of the tokens, such as {}. Give --embeddings an encoder of the \
         texts' language: google-bert/bert-base-chinese for Chinese, google-bert/bert-base-uncased \
         for English, or google-bert/bert-base-multilingual-cased for a mixture",
        files.name(),
        100.0 * share,
        listed(unknown.iter().map(|entry| &entry.word))
    );
    if share >= FOREIGN {
        return Err(Error::Failed(message));
    }
    control.emit(Event::Warning(message));
    Ok(())
}
