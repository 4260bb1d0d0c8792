//! A RUN's numbers, for callers that want them in memory.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use redian_analysis::RunView;
use redian_job::input::{for_each_batch, without_text};
use redian_job::{Control, Event, InputOptions, Result, Stage};
use redian_model::{DocumentRow, SavedModel};
use redian_records::Record;
use redian_text::{Encoder, Segmenter, Sentences};

use crate::new_texts::NewTexts;

const RECORDS_A_TASK: usize = 64;

/// Fails unless the folder holds a sound model.
pub fn check_run(run: &Path) -> Result<()> {
    SavedModel::of_run(run)?;
    Ok(())
}

/// K, and all of θ for every record, a row after a row; NaN where the model knows no word, or
/// the record belongs to a dropped topic. A number that an edit has vacated has 0.
/// Runs on the caller's rayon pool.
pub fn topic_weights(
    run: &Path,
    inputs: &[PathBuf],
    options: &InputOptions,
    control: &Control,
) -> Result<(usize, Vec<f64>)> {
    let view = RunView::open(run)?;
    let (fitted, model, width) = (
        view.trained().fitted(),
        &view.model().fitted().model,
        view.revision().width(),
    );
    control.emit(Event::Stage(Stage::Infer));
    let segmenter = Segmenter::new(fitted.pipeline.lexicon());
    let encoder = Encoder::new(&fitted.pipeline);
    let inference = NewTexts::new(run, view.trained(), control)?;
    let row = |((record, text), topics): ((&Record, &Sentences), _)| {
        let topics = view
            .revision()
            .apply(&DocumentRow::new(record, topics), &text.words);
        (topics.filter(|_| !text.words.is_empty())).map_or(vec![f64::NAN; width], |it| {
            view.by_number(model.topic_weights(&it))
        })
    };
    let block = |records: &[Record]| {
        let documents = encoder.sentences(&segmenter.segment(0, records));
        let topics = inference.topics(records, &documents);
        Vec::from_iter(records.iter().zip(&documents).zip(topics).flat_map(row))
    };
    let mut weights = Vec::new();
    let reading = options.read_options(fitted.text_settings.pretokenized);
    for_each_batch(inputs, &reading, control, without_text, |batch| {
        weights.par_extend(batch.par_chunks(RECORDS_A_TASK).flat_map_iter(block));
        Ok(())
    })?;
    Ok((width, weights))
}

/// The sum of each training document's expected counts: its tokens, or its segments under
/// sentence LDA, less the counts that were too small to keep.
pub fn document_lengths(run: &Path, control: &Control) -> Result<Vec<f64>> {
    let mut lengths = Vec::new();
    for block in RunView::open(run)?.documents()? {
        control.check()?;
        for row in block?()? {
            lengths.push(row.topics.0.iter().map(|cell| f64::from(cell.1)).sum());
        }
    }
    Ok(lengths)
}
