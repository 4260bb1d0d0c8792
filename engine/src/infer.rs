//! `infer`: the topics of new documents, by the very steps that gave the training documents theirs.

use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use redian_analysis::RunView;
use redian_job::input::{for_each_batch, without_text};
use redian_job::{Control, Error, Event, InputOptions, Result, Stage};
use redian_model::DocumentRow;
use redian_records::Record;
use redian_report::tables;
use redian_text::{CutWords, Encoder, Segmenter, Sentences};

use crate::new_texts::NewTexts;

const RECORDS_A_TASK: usize = 64;

/// Writes `documents.csv`'s columns for every record, as it is read. Runs on the caller's rayon pool.
pub fn infer(
    run: &Path,
    inputs: &[PathBuf],
    options: &InputOptions,
    out: &mut dyn Write,
    control: &Control,
) -> Result<()> {
    let view = RunView::open(run)?;
    let fitted = view.trained().fitted();
    control.emit(Event::Stage(Stage::Infer));
    let ((segmenter, encoder), inference) = rayon::join(
        || {
            (
                Segmenter::new(fitted.pipeline.lexicon()),
                Encoder::new(&fitted.pipeline),
            )
        },
        || NewTexts::new(run, view.trained(), control),
    );
    let (inference, background) = (inference?, view.background()?);
    let cut_words = CutWords::new(view.vocabulary());
    let block = |records: &[Record]| {
        let shard = segmenter.segment(0, records);
        let texts = encoder.sentences(&shard);
        let row = |((record, text), topics): ((&Record, &Sentences), _)| {
            let row = DocumentRow::new(record, topics);
            let topics = view.revision().apply(&row, &text.words);
            (
                topics.is_none(),
                DocumentRow {
                    topics: topics.unwrap_or_default(),
                    ..row
                },
            )
        };
        let (are_dropped, rows): (Vec<_>, Vec<_>) = records
            .iter()
            .zip(&texts)
            .zip(inference.topics(records, &texts))
            .map(row)
            .unzip();
        let mut listed = view.list(&rows, background);
        let counts = texts.iter().zip(encoder.unseen_words(&shard, &cut_words));
        for ((document, is_dropped), (text, unseen)) in
            listed.iter_mut().zip(are_dropped).zip(counts)
        {
            document.count_words(text.words.len(), unseen);
            if is_dropped {
                (document.topics, document.background) = ([None; 3], None);
            }
        }
        let without_words = texts.iter().filter(|text| text.words.is_empty());
        (tables::listed(&listed).csv_rows(), without_words.count())
    };

    // The header waits for the first record, so that a file that cannot be read yields nothing.
    let mut header = tables::listed(&[]).csv_header();
    let mut unknown = 0;
    let read_options = options.read_options(fitted.text_settings.pretokenized);
    let summary = for_each_batch(inputs, &read_options, control, without_text, |batch| {
        out.write_all(&std::mem::take(&mut header))
            .map_err(Error::Output)?;
        for (rows, without_words) in batch
            .par_chunks(RECORDS_A_TASK)
            .map(block)
            .collect::<Vec<_>>()
        {
            out.write_all(&rows).map_err(Error::Output)?;
            unknown += without_words;
        }
        Ok(())
    })?;
    out.flush().map_err(Error::Output)?;
    control.emit(Event::Summary(summary.to_string()));
    if unknown > 0 {
        control.emit(Event::Warning(format!(
            "the model knows no word of {unknown} of the documents; their topics are left empty"
        )));
    }
    Ok(())
}
