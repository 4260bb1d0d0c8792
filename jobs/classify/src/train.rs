//! `classify train`.

use std::path::{Path, PathBuf};

use redian_classify::{Confusion, Folds, Linear, Sample, Svm, TUNING_FOLDS, Tuned, choose_c};
use redian_job::{Control, Error, Event, Result, Stage, listed};
use redian_model::classifier::{Classifier, FeatureKind, Features, MAX_CLASSES};
use redian_records::Record;
use redian_text::TextSettings;

use crate::evidence::summarise;
use crate::features::{Extractor, learn_terms, prediction, segment};
use crate::job::Job;
use crate::texts::{Labelled, named, with_words};
use crate::{ClassSummary, Evaluation, Method, TrainOptions, cnn, topics};

/// A classifier that has been saved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TrainOutcome {
    pub method: Method,
    pub features: usize,
    pub classes: Vec<ClassSummary>,
    /// Unless C was given, or the texts were too few to choose it.
    pub tuned: Option<Tuned>,
    /// Of `--folds`.
    pub validation: Option<Evaluation>,
}

/// Where features come from.
enum Source {
    Terms(TextSettings),
    NewTopics,
    SavedTopics(Box<Features>),
    /// With the words and topics of `--features-from`, if that is given.
    Network(Option<Box<Features>>),
}

pub(crate) struct Fit {
    pub features: Features,
    pub model: Linear,
    pub tuned: Option<Tuned>,
}

/// Trains a classifier on the labelled texts of `inputs`, and saves it as the file `out`.
pub fn train(
    inputs: &[PathBuf],
    out: &Path,
    options: &TrainOptions,
    control: &Control,
) -> Result<TrainOutcome> {
    options.validate()?;
    let mining = &options.mining;
    let (mut read_options, settings) = (mining.read_options(), mining.text_settings()?);
    let saved = options
        .features_from
        .as_deref()
        .map(topics::saved)
        .transpose()?
        .map(Box::new);
    if let Some(features) = &saved {
        read_options.verbatim = features.pipeline.is_pretokenized();
    }
    let source = match (saved, options.method) {
        (saved, Some(Method::SentenceCnn)) => {
            check_network(saved.as_deref(), options)?;
            Source::Network(saved)
        }
        (Some(features), _) => Source::SavedTopics(features),
        (None, Some(Method::TopicsSvm)) => Source::NewTopics,
        (None, Some(Method::Svm) | None) => Source::Terms(settings),
    };
    if let Some(warning) = options.unused() {
        control.emit(Event::Warning(warning.into()));
    }
    Job::run(out, mining.threads, mining.seed, control, |job| {
        control.emit(Event::Stage(Stage::Read));
        let texts = Labelled::read(inputs, &read_options, &options.passages, control)?
            .need_two_classes(inputs)?;
        check_sizes(&texts, inputs, options, control)?;
        let recipe = TrainingProcedure {
            source: &source,
            options,
            classes: texts.labels.len(),
        };
        let fit = recipe.fit(&texts.records, &texts.classes, job)?;
        let validate = |folds| recipe.cross_validate(&texts, folds, job);
        let training = TrainOutcome {
            method: match source {
                Source::Terms(_) => Method::Svm,
                Source::NewTopics | Source::SavedTopics(_) => Method::TopicsSvm,
                Source::Network(_) => Method::SentenceCnn,
            },
            features: fit.features.count(),
            classes: summarise(&texts.labels, &texts.sizes(), &fit.features, &fit.model),
            tuned: fit.tuned,
            validation: options.folds.map(validate).transpose()?,
        };
        let classifier = Classifier {
            labels: texts.labels,
            features: fit.features,
            weights: fit.model.into_weights(),
        };
        Ok((classifier, training))
    })
}

fn check_network(saved: Option<&Features>, options: &TrainOptions) -> Result<()> {
    cnn::check_built()?;
    let can_filter = saved.is_none_or(|it| matches!(it.kind, FeatureKind::SentenceTopics(_)));
    match &options.features_from {
        Some(run) if !can_filter && !options.network.no_topic_filter => {
            Err(Error::Failed(format!(
                "{} holds no sentence topics, by which sentence-cnn filters; mine it with --model sentence",
                run.display()
            )))
        }
        _ => Ok(()),
    }
}

fn check_sizes(
    texts: &Labelled,
    inputs: &[PathBuf],
    options: &TrainOptions,
    control: &Control,
) -> Result<()> {
    let sizes = texts.sizes();
    let smallest = *sizes.iter().min().expect("there are classes");
    let under = |folds: usize| {
        let small = texts.labels.iter().zip(&sizes);
        listed(small.filter_map(|(label, &size)| (size < folds).then_some(label)))
    };
    if let Some(folds) = options.folds.filter(|&folds| smallest < folds) {
        let cure = match smallest {
            1 => "leave out --folds".to_owned(),
            _ => format!("give --folds {smallest}"),
        };
        return Err(Error::Failed(format!(
            "{folds} folds need {folds} texts of every class, and {} has fewer of {}; add texts, or {cure}",
            named(inputs),
            under(folds)
        )));
    }
    let chooses_c = options.c.is_none() && options.method != Some(Method::SentenceCnn);
    if chooses_c && !can_choose_c(texts.classes.iter().copied()) {
        control.emit(Event::Warning(format!(
            "choosing C takes two classes of {TUNING_FOLDS} texts, so it is left at 1; a classifier \
             of so few texts will be poor, so add more"
        )));
    } else if chooses_c && smallest < TUNING_FOLDS {
        control.emit(Event::Warning(format!(
            "there are fewer texts of {} than the {TUNING_FOLDS} folds that choose C, so the choice \
             is rough; add texts, or give --c",
            under(TUNING_FOLDS)
        )));
    }
    Ok(())
}

/// With fewer texts, a fold would hold out all the examples of a class.
fn can_choose_c(classes: impl Iterator<Item = usize>) -> bool {
    let mut sizes = [0; MAX_CLASSES];
    classes.for_each(|class| sizes[class] += 1);
    sizes.iter().filter(|&&size| size >= TUNING_FOLDS).count() >= 2
}

/// All of training, which each fold repeats from the start.
pub(crate) struct TrainingProcedure<'a> {
    source: &'a Source,
    pub options: &'a TrainOptions,
    pub classes: usize,
}

impl TrainingProcedure<'_> {
    fn fit(&self, records: &[Record], classes: &[usize], job: &Job) -> Result<Fit> {
        let control = &job.control;
        let with_rows = |features: Features| -> Result<_> {
            control.emit(Event::Stage(Stage::Features));
            let rows = Extractor::new(&features)?.all_rows(records, control)?;
            Ok((features, rows))
        };
        let (features, rows) = match self.source {
            Source::Terms(settings) => {
                control.emit(Event::Stage(Stage::Text));
                let tokenizer = segment(records, settings, control)?;
                learn_terms(records, &tokenizer, settings, |_, _| {})
            }
            Source::NewTopics => {
                topics::learn(records, self.classes, &self.options.mining, job).and_then(with_rows)
            }
            Source::SavedTopics(features) => with_rows(Features::clone(features)),
            Source::Network(saved) => {
                return cnn::fit(self, saved.as_deref(), records, classes, job);
            }
        }?;

        let places = with_words(&rows, records, classes, control)?;
        let sample = |place: usize| Sample::new(&rows[place], classes[place]);
        let samples: Vec<Sample> = places.into_iter().map(sample).collect();

        let svm = job.svm(samples.len(), features.count(), self.classes)?;
        let (c, tuned) = match self.options.c {
            Some(given) => (given, None),
            None if !can_choose_c(classes.iter().copied()) => (svm.c, None),
            None => {
                let tuned = job.stage(Stage::Tune, &svm, |svm| choose_c(svm, &samples))?;
                (tuned.c, Some(tuned))
            }
        };
        let trained = job.stage(Stage::Svm, &Svm { c, ..svm }, |svm| svm.train(&samples))?;
        job.check_convergence(&trained);
        Ok(Fit {
            features,
            model: trained.model,
            tuned,
        })
    }

    fn cross_validate(&self, texts: &Labelled, folds: usize, job: &Job) -> Result<Evaluation> {
        let folds = Folds::new(texts.classes.iter().copied(), folds, job.seed);
        // The fit on all texts has given the warnings.
        let job = &Job {
            control: (job.control).filtered(|event| !matches!(event, Event::Warning(_))),
            ..job.clone()
        };
        let mut confusion = Confusion::new(self.classes);
        for fold in 0..folds.count() {
            let title = format!("Fold {} of {}", fold + 1, folds.count());
            job.control.emit(Event::Summary(title));
            let (kept, held_out) = folds.split(fold, texts.records.iter().cloned());
            let (classes, truths) = folds.split(fold, texts.classes.iter().copied());
            let fit = self.fit(&kept, &classes, job)?;
            job.control.emit(Event::Stage(Stage::Classify));
            let rows = Extractor::new(&fit.features)?.all_rows(&held_out, &job.control)?;
            for (row, truth) in rows.iter().zip(truths) {
                confusion.add(
                    truth,
                    prediction(&fit.features, &fit.model, row).map(|it| it.class),
                );
            }
        }
        Ok(Evaluation {
            labels: texts.labels.clone(),
            confusion,
        })
    }
}
