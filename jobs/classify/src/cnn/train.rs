//! The steps from labelled records to a network.

use rayon::prelude::*;
use redian_classify::{Folds, Linear};
use redian_etm::vectors;
use redian_job::{Control, Error, Event, ModelKind, Options, Result, Stage, memory};
use redian_lda::TopicModel;
use redian_model::classifier::{FeatureKind, Features, Network, TopicFilter};
use redian_neural::cnn::{self, CnnTrainer, Example, Trained};
use redian_neural::{Stopped, Vectors, Word2Vec};
use redian_records::Record;
use redian_text::{Encoder, Pipeline, Segmenter, Sentences};

use super::filter;
use crate::features::{RECORDS_A_TASK, in_steps, segment};
use crate::job::Job;
use crate::texts::with_words;
use crate::train::{Fit, TrainingProcedure};
use crate::{NetworkOptions, topics};

const USUAL_TOPICS: usize = 50;
/// Higher than `mine`'s β, with which a short text's topic would depend on its rarest word.
const USUAL_BETA: f64 = 0.1;
/// In a corpus of this size, words that occur in only one text are left out. They would make up
/// most of the network.
const LARGE_CORPUS_BYTES: usize = 10_000_000;
/// One text in this many is held out, in each class that has at least this many.
const HELD_OUT: usize = 10;
const MOST_HELD_OUT: usize = 2500;

/// `saved` is the model of `--features-from`.
pub(crate) fn fit(
    recipe: &TrainingProcedure,
    saved: Option<&Features>,
    records: &[Record],
    classes: &[usize],
    job: &Job,
) -> Result<Fit> {
    let (options, control) = (&recipe.options.network, &job.control);
    let mut mining = recipe.options.topic_options();
    control.emit(Event::Stage(Stage::Count));
    let pipeline = match saved {
        Some(saved) => saved.pipeline.clone(),
        None => learn_words(records, recipe.classes, &mut mining, job)?,
    };
    let (words, split) = (pipeline.words(), sentences(&pipeline, records, control)?);
    let texts: Vec<Vec<u32>> = split.iter().map(|text| text.words.clone()).collect();
    let places = with_words(&texts, records, classes, control)?;

    // A file's faults show before anything is trained.
    let read = |path| vectors::read(path, &texts, words, control);
    let given = recipe
        .options
        .mining
        .embeddings_file()
        .map(read)
        .transpose()?;
    check_memory(
        words.len(),
        given
            .as_ref()
            .map_or(Word2Vec::DIMENSIONS, |it| it.dimensions),
    )?;

    let filtered = if options.no_topic_filter {
        None
    } else {
        let topics = match saved {
            Some(saved) => sentence_topics(saved.kind.clone()),
            None => sentence_topics(topics::fit(records, &mining, job)?.kind),
        };
        let (threshold, kept) = filter::learn(&topics, &split, control)?;
        Some((TopicFilter { topics, threshold }, kept))
    };
    let (filter, kept) = filtered.unzip();
    let vectors = given.map_or_else(
        || vectors::learn(&texts, words.len(), job.seed, control),
        Ok,
    )?;

    let texts = kept.unwrap_or(texts);
    let example = |place: usize| Example {
        words: &texts[place],
        class: classes[place],
    };
    let examples = places.into_iter().map(example).collect();
    let network = train(vectors, examples, recipe.classes, options, job)?.network;
    let kind = FeatureKind::Network(Network {
        filter,
        dimensions: network.dimensions,
        vectors: network.vectors,
        filters: network.filters,
        biases: network.biases,
    });
    Ok(Fit {
        features: Features { pipeline, kind },
        model: Linear::new(recipe.classes, network.output),
        tuned: None,
    })
}

/// Learns the same vocabulary that the topic model will have, and completes that model's settings.
fn learn_words(
    records: &[Record],
    classes: usize,
    mining: &mut Options,
    job: &Job,
) -> Result<Pipeline> {
    (mining.model, mining.senses) = (Some(ModelKind::Sentence), false);
    mining.beta.get_or_insert(USUAL_BETA);
    let bytes = |it: &Record| it.title.len() + it.r#abstract.len() + it.text.len();
    let is_large = records.iter().map(bytes).sum::<usize>() >= LARGE_CORPUS_BYTES;
    if is_large && !mining.vocabulary.pretokenized {
        mining.vocabulary.min_df.get_or_insert(2);
    }
    mining.vocabulary.min_df.get_or_insert(1);
    let learned = segment(records, &mining.text_settings()?, &job.control)?.learn()?;
    (mining.topics).get_or_insert(topics::carried(&learned, classes, USUAL_TOPICS));
    Ok(learned.pipeline)
}

fn sentences(pipeline: &Pipeline, records: &[Record], control: &Control) -> Result<Vec<Sentences>> {
    let (segmenter, encoder) = (Segmenter::new(pipeline.lexicon()), Encoder::new(pipeline));
    let split = |records: &[Record]| encoder.sentences(&segmenter.segment(0, records));
    let mut texts = Vec::with_capacity(records.len());
    in_steps(records, control, |records| {
        texts.par_extend(records.par_chunks(RECORDS_A_TASK).flat_map_iter(split));
    })?;
    Ok(texts)
}

fn sentence_topics(kind: FeatureKind) -> TopicModel {
    match kind {
        FeatureKind::SentenceTopics(model) => model,
        _ => unreachable!("no other model is trained or let in"),
    }
}

fn check_memory(words: usize, dimensions: usize) -> Result<()> {
    let (needed, limit) = (CnnTrainer::memory(words, dimensions), memory::limit()?);
    if needed <= limit {
        return Ok(());
    }
    Err(Error::Failed(format!(
        "{words} word vectors of {dimensions} numbers need about {} MB in training, and the limit \
         is {} MB; raise --min-df",
        needed.div_ceil(1_000_000),
        limit / 1_000_000
    )))
}

fn train(
    vectors: Vectors,
    examples: Vec<Example>,
    classes: usize,
    options: &NetworkOptions,
    job: &Job,
) -> Result<Trained> {
    let control = &job.control;
    let usual = CnnTrainer::new(classes, job.seed);
    let training = CnnTrainer {
        most_epochs: options.epochs.unwrap_or(usual.most_epochs),
        rate: options.learning_rate.unwrap_or(usual.rate),
        ..usual
    };
    let (examples, held_out) = hold_out(examples, classes, job.seed);
    let (validation, name) = if held_out.is_empty() {
        control.emit(Event::Warning(format!(
            "holding texts out takes two classes of {HELD_OUT}, so training is judged on its own \
             texts; a network learns little from so few, so add more, or use --method svm"
        )));
        (&examples, "training")
    } else {
        (&held_out, "held-out")
    };
    control.emit(Event::Stage(Stage::Network));
    let mut observer = |event| {
        control.emit(match event {
            cnn::Event::Progress { done, total } => Event::Progress {
                done,
                total: Some(total),
            },
            cnn::Event::Ended(epoch) => Event::Summary(format!(
                "Epoch {}: loss {:.3}; on {} {name} texts {:.3}, with {:.1}% right",
                epoch.number,
                epoch.training_loss,
                validation.len(),
                epoch.loss,
                100.0 * epoch.accuracy
            )),
        });
        control.check().map_err(|_| Stopped)
    };
    let trained = training.run(vectors, &examples, validation, &mut observer);
    let trained = trained.map_err(|error| match error {
        cnn::Error::Stopped => Error::Cancelled,
        cnn::Error::Diverged { epoch } => Error::Failed(format!(
            "the loss turned NaN or infinite in epoch {epoch}, so nothing is saved; give a \
             --learning-rate below {:e}",
            training.rate
        )),
    })?;
    control.emit(Event::Summary(format!(
        "Epoch {} did best, and is kept",
        trained.best.number
    )));
    Ok(trained)
}

/// The texts to train on, and those that say when to stop. A small class needs all of its own.
fn hold_out(examples: Vec<Example>, classes: usize, seed: u64) -> (Vec<Example>, Vec<Example>) {
    let mut sizes = vec![0; classes];
    examples
        .iter()
        .for_each(|example| sizes[example.class] += 1);
    if sizes.iter().filter(|&&size| size >= HELD_OUT).count() < 2 {
        return (examples, Vec::new());
    }
    let (large, small): (Vec<_>, Vec<_>) = examples
        .into_iter()
        .partition(|it| sizes[it.class] >= HELD_OUT);
    let count = HELD_OUT.max(large.len().div_ceil(MOST_HELD_OUT));
    let (kept, held_out) = Folds::new(large.iter().map(|it| it.class), count, seed).split(0, large);
    ([kept, small].concat(), held_out)
}
