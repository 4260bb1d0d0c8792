//! `tokens`: each record's words, as `mine` finds them before its frequency cuts.

use std::io::Write;
use std::path::PathBuf;

use redian_job::input::for_each_batch;
use redian_job::{Control, Error, Event, InputOptions, Result, Stage, VocabularyOptions};
use redian_text::Tokenizer;
use serde::Serialize;

#[derive(Serialize)]
struct Line<'a> {
    id: &'a str,
    tokens: &'a [&'a str],
    #[serde(skip_serializing_if = "Option::is_none")]
    sentences: Option<Vec<&'a [&'a str]>>,
}

/// Writes JSON Lines once all is read, since terms are learned from the whole corpus. Runs on the
/// caller's rayon pool.
pub fn tokens(
    inputs: &[PathBuf],
    options: &InputOptions,
    vocabulary: &VocabularyOptions,
    out: &mut dyn Write,
    control: &Control,
) -> Result<()> {
    write(inputs, options, vocabulary, false, out, control)
}

/// [`tokens`], with each record's `sentences` too.
pub fn sentences(
    inputs: &[PathBuf],
    options: &InputOptions,
    vocabulary: &VocabularyOptions,
    out: &mut dyn Write,
    control: &Control,
) -> Result<()> {
    write(inputs, options, vocabulary, true, out, control)
}

fn write(
    inputs: &[PathBuf],
    options: &InputOptions,
    vocabulary: &VocabularyOptions,
    with_sentences: bool,
    out: &mut dyn Write,
    control: &Control,
) -> Result<()> {
    let mut tokenizer = Tokenizer::new(&vocabulary.text_settings()?)?;
    control.emit(Event::Stage(Stage::Read));
    let mut ids = Vec::new();
    let summary = for_each_batch(
        inputs,
        &vocabulary.read_options(options),
        control,
        |_| None,
        |batch| {
            ids.extend(batch.iter().map(|record| record.id.clone()));
            tokenizer.push(batch);
            Ok(())
        },
    )?;
    control.emit(Event::Summary(summary.to_string()));
    control.emit(Event::Stage(Stage::Text));
    let mut all = tokenizer.finish();
    if let Some(warning) = all.warning.take() {
        control.emit(Event::Warning(warning));
    }
    for (id, (tokens, lengths)) in ids.iter().zip(all.with_sentences()) {
        control.check()?;
        let (tokens, mut rest) = (&tokens[..], &tokens[..]);
        let sentences = lengths
            .into_iter()
            .map_while(|length| rest.split_off(..length));
        let sentences = with_sentences.then(|| sentences.collect());
        let line = serde_json::to_string(&Line {
            id,
            tokens,
            sentences,
        })
        .expect("strings are JSON");
        writeln!(out, "{line}").map_err(Error::Output)?;
    }
    out.flush().map_err(Error::Output)
}
