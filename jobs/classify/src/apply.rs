//! `classify test` and `predict`. Both stream their input, and run on the caller's rayon pool.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use redian_classify::{Confusion, Linear, Prediction};
use redian_job::input::{for_each_batch, without_text};
use redian_job::{Control, Error, Event, InputOptions, Result, Stage, listed};
use redian_model::classifier::{Classifier, Features};
use redian_records::{Dropped, Record};
use redian_report::classes::{PREDICTIONS_HEADER, predictions};

use crate::features::{Extractor, prediction};
use crate::labels::find;
use crate::passages::Splitter;
use crate::texts::{Tally, announce, check_class_count, check_labelled, named};
use crate::{Evaluation, PassageOptions};

/// Writes `id,label,score` for every text. The last two are empty if no word of it is known.
pub fn predict(
    model: &Path,
    inputs: &[PathBuf],
    options: &InputOptions,
    passages: &PassageOptions,
    out: &mut dyn Write,
    control: &Control,
) -> Result<()> {
    let predictor = Predictor::open(model, options, passages, control)?;
    // The header waits for the first record, so that a file that cannot be read yields nothing.
    let mut header = PREDICTIONS_HEADER;
    let mut unanswered = Tally::default();
    predictor.for_each(inputs, without_text, |records, predicted| {
        let rows = records.iter().zip(predicted).map(|(record, prediction)| {
            if prediction.is_none() {
                unanswered.add(record);
            }
            let labelled = |prediction: Prediction| {
                (
                    predictor.labels[prediction.class].as_str(),
                    prediction.score,
                )
            };
            (record.id.as_str(), prediction.map(labelled))
        });
        let rows = predictions(rows);
        if !rows.is_empty() {
            (out.write_all(std::mem::take(&mut header))).map_err(Error::Output)?;
        }
        out.write_all(&rows).map_err(Error::Output)
    })?;
    out.flush().map_err(Error::Output)?;
    unanswered.warn("without a known word get no label", control);
    Ok(())
}

/// Compares the classifier's labels with the texts' own.
pub fn test(
    model: &Path,
    inputs: &[PathBuf],
    options: &InputOptions,
    passages: &PassageOptions,
    control: &Control,
) -> Result<Evaluation> {
    let predictor = Predictor::open(model, options, passages, control)?;
    let mut labels = predictor.labels.clone();
    let known = labels.len();
    let mut classes: HashMap<String, usize> = labels.iter().cloned().zip(0..).collect();
    let mut confusion = Confusion::new(known);
    let (mut unlabelled, mut unanswered) = (Tally::default(), Tally::default());
    let count = |records: &[Record], predicted: &[Option<Prediction>]| {
        for (record, prediction) in records.iter().zip(predicted) {
            let Some(label) = &record.label else {
                unlabelled.add(record);
                continue;
            };
            if !classes.contains_key(label) {
                let class = find(&labels, label).unwrap_or_else(|| {
                    labels.push(label.clone());
                    labels.len() - 1
                });
                classes.insert(label.clone(), class);
                check_class_count(labels.len() - known, record)?;
            }
            if prediction.is_none() {
                unanswered.add(record);
            }
            confusion.add(
                classes[label],
                prediction.map(|prediction| prediction.class),
            );
        }
        Ok(())
    };
    predictor.for_each(inputs, |_| None, count)?;

    check_labelled(confusion.all_texts(), &unlabelled, inputs, control)?;
    let (trained, unseen) = labels.split_at(known);
    if (0..known).all(|class| confusion.texts(class) == 0) {
        return Err(Error::Failed(format!(
            "{} has the labels {}, and the classifier knows only {}; spell the labels alike, or \
             test another classifier",
            named(inputs),
            listed(unseen),
            listed(trained)
        )));
    }
    if !unseen.is_empty() {
        control.emit(Event::Warning(format!(
            "training never saw the labels {}; their texts count as errors",
            listed(unseen)
        )));
    }
    unanswered.warn("without a known word count as errors", control);
    Ok(Evaluation { labels, confusion })
}

/// A saved classifier, and how to read texts for it.
struct Predictor<'a> {
    labels: Vec<String>,
    features: Features,
    model: Linear,
    options: &'a InputOptions,
    passages: &'a PassageOptions,
    control: &'a Control,
}

impl<'a> Predictor<'a> {
    fn open(
        path: &Path,
        options: &'a InputOptions,
        passages: &'a PassageOptions,
        control: &'a Control,
    ) -> Result<Self> {
        let saved = Classifier::open(path)?;
        Ok(Self {
            model: Linear::new(saved.labels.len(), saved.weights),
            labels: saved.labels,
            features: saved.features,
            options,
            passages,
            control,
        })
    }

    fn for_each(
        &self,
        inputs: &[PathBuf],
        stand_in: fn(Dropped) -> Option<Record>,
        mut each: impl FnMut(&[Record], &[Option<Prediction>]) -> Result<()>,
    ) -> Result<()> {
        self.control.emit(Event::Stage(Stage::Classify));
        let extractor = Extractor::new(&self.features)?;
        let mut predictor = |records: &[Record]| {
            let rows = extractor.rows(records).into_par_iter();
            let predicted: Vec<_> = rows
                .map(|row| prediction(&self.features, &self.model, &row))
                .collect();
            each(records, &predicted)
        };
        let options = (self.options).read_options(self.features.pipeline.is_pretokenized());
        let mut splitter = Splitter::new(self.passages);
        let summary = for_each_batch(inputs, &options, self.control, stand_in, |batch| {
            let Some(splitter) = &mut splitter else {
                return predictor(batch);
            };
            let passages = batch.iter().flat_map(|book| splitter.push(book.clone()));
            predictor(&passages.collect::<Vec<_>>())
        })?;
        if let Some(splitter) = &mut splitter {
            predictor(&splitter.finish())?;
        }
        announce(&summary, self.control);
        Ok(())
    }
}
