//! Topic models for classifiers, from the training loop that `mine` drives.

use std::path::Path;

use redian_coordinator::{JobFolder, Spool};
use redian_job::{Event, Options, Result, Stage};
use redian_lda::TopicModel;
use redian_model::classifier::{FeatureKind, Features};
use redian_model::{FittedKind, SavedModel, layout};
use redian_proto::{Start, Topics};
use redian_records::Record;
use redian_text::Learned;
use redian_train::LocalJob;

use crate::features::segment;
use crate::job::Job;

const USUAL_TOPICS: usize = 100;
/// A small corpus gets at most one topic for this many texts, and one for this many words.
const A_TOPIC: (usize, usize) = (10, 5);

/// The topics of a RUN.
pub(crate) fn saved(run: &Path) -> Result<Features> {
    open(&run.join(layout::MODEL))
}

fn open(model: &Path) -> Result<Features> {
    let fitted = SavedModel::open(model)?.into_fitted();
    let kind = match fitted.model_kind() {
        FittedKind::Lda => FeatureKind::Topics(fitted.model),
        FittedKind::Sentence => FeatureKind::SentenceTopics(fitted.model),
        FittedKind::Embedded(embedded) => {
            let embedded = embedded.clone();
            FeatureKind::EmbeddedTopics(fitted.model, embedded)
        }
    };
    Ok(Features {
        pipeline: fitted.pipeline,
        kind,
    })
}

/// Topics for `topics-svm`. More of them than a reader would want serve a classifier well.
pub(crate) fn learn(
    records: &[Record],
    classes: usize,
    options: &Options,
    job: &Job,
) -> Result<Features> {
    let mut options = options.clone();
    if options.topics.is_none() && options.detail.is_none() {
        job.control.emit(Event::Stage(Stage::Count));
        let learned = segment(records, &options.text_settings()?, &job.control)?.learn()?;
        options.topics = Some(carried(&learned, classes, USUAL_TOPICS));
    }
    fit(records, &options, job)
}

/// The usual number of topics, or fewer if the corpus cannot carry it.
pub(crate) fn carried(learned: &Learned, classes: usize, usual: usize) -> Topics {
    let (texts, words) = (learned.documents as usize, learned.pipeline.words().len());
    let carried = (texts / A_TOPIC.0).min(words / A_TOPIC.1);
    let one_a_class = classes.min(texts).min(words);
    Topics::One(carried.max(one_a_class).clamp(2, usual))
}

pub(crate) fn fit(records: &[Record], options: &Options, job: &Job) -> Result<Features> {
    let mut options = options.clone();
    options.start.get_or_insert(Start::Random);
    let options = &options;
    let mut spec = redian_job::local_spec(options)?;
    spec.keep_duplicates = true;
    let scratch = job.scratch_folder()?;
    let mut spool = Spool::create(scratch.path(), &spec)?;
    for record in records {
        job.control.check()?;
        spool.record(record)?;
    }
    spool.finish()?;
    let model = scratch.path().join(layout::MODEL);
    let mut folder = JobFolder::open(scratch.path(), vec![model.clone()])?;
    folder.scope.omits_dropped = true;
    LocalJob::new(spec, &job.pool, &job.control)?.fit(options, folder)?;
    open(&model)
}

/// Each topic's most probable words, given the word that an id stands for.
pub(crate) fn names<'a>(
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
