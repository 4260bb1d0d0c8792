//! Topic models for classifiers, from the training loop that `mine` drives.

use std::path::Path;

use redian_coordinator::Spool;
use redian_lda::{ModelKind, TopicModel};
use redian_model::classifier::{FeatureKind, Features};
use redian_model::{SavedModel, layout};
use redian_proto::Topics;
use redian_records::Record;
use redian_text::Learned;

use super::features::segment;
use super::job::Job;
use crate::mine::{SweepObserver, Training};
use crate::{Error, Event, Options, Result, Stage};

const USUAL_TOPICS: usize = 100;
/// A small corpus gets a topic for so many texts, or for so many words if that gives fewer.
const A_TOPIC: (usize, usize) = (10, 5);

/// The topics of a RUN.
pub(super) fn saved(run: &Path) -> Result<Features> {
    open(&run.join(layout::MODEL))
}

fn open(model: &Path) -> Result<Features> {
    let fitted = SavedModel::open(model)?.into_fitted();
    Ok(Features {
        pipeline: fitted.pipeline,
        kind: match (fitted.embedded, fitted.kind) {
            (Some(embedded), _) => FeatureKind::EmbeddedTopics(fitted.model, embedded),
            (None, ModelKind::Lda) => FeatureKind::Topics(fitted.model),
            (None, ModelKind::Sentence) => FeatureKind::SentenceTopics(fitted.model),
        },
    })
}

/// Topics for `topics-svm`. More of them than a reader would want serve a classifier well.
pub(super) fn learn(
    records: &[Record],
    classes: usize,
    options: &Options,
    job: &Job,
) -> Result<Features> {
    let mut options = options.clone();
    if options.topics.is_none() {
        job.control.emit(Event::Stage(Stage::Count));
        let learned = segment(records, &options.text_settings()?, &job.control)?.learn()?;
        options.topics = Some(carried(&learned, classes, USUAL_TOPICS));
    }
    fit(records, &options, job, None)
}

/// The usual number of topics, or fewer if the corpus cannot carry it.
pub(super) fn carried(learned: &Learned, classes: usize, usual: usize) -> Topics {
    let (texts, words) = (learned.documents as usize, learned.pipeline.words().len());
    let carried = (texts / A_TOPIC.0).min(words / A_TOPIC.1);
    let one_a_class = classes.min(texts).min(words);
    Topics::One(carried.max(one_a_class).clamp(2, usual))
}

pub(super) fn fit(
    records: &[Record],
    options: &Options,
    job: &Job,
    observer: Option<&mut SweepObserver>,
) -> Result<Features> {
    let mut spec = crate::job::local_spec(options)?;
    spec.keep_duplicates = true;
    let scratch =
        tempfile::tempdir_in(&job.scratch).map_err(Error::io("write in", &job.scratch))?;
    let mut spool = Spool::create(scratch.path(), &spec)?;
    for record in records {
        job.control.check()?;
        spool.record(record)?;
    }
    spool.finish()?;
    let model = scratch.path().join(layout::MODEL);
    // Texts without a word get a warning of their own here, where there is no such table.
    let control = (job.control)
        .filtered(|event| !matches!(event, Event::Warning(text) if text.contains(layout::DROPPED)));
    Training::new(spec, &job.pool, &control)?.fit(options, scratch.path(), &model, observer)?;
    open(&model)
}

/// Each topic's most probable words, given the word that an id stands for.
pub(super) fn names<'a>(
    model: &TopicModel,
    most: usize,
    word: impl Fn(usize) -> &'a str,
) -> Vec<String> {
    let name = |ids: Vec<u32>| {
        let words: Vec<&str> = ids.into_iter().map(|id| word(id as usize)).collect();
        words.join(", ")
    };
    model.top_words(most).into_iter().map(name).collect()
}
