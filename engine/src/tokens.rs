//! `tokens`: each record's words, as `mine` finds them before its frequency cuts.

use std::io::Write;
use std::path::PathBuf;

use redian_job::input::Batches;
use redian_job::{Control, Error, Event, InputOptions, Result, Stage, VocabularyOptions};
use redian_records::{Paper, Record};
use redian_text::Tokenizer;
use serde::Serialize;

use crate::held::HeldPapers;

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
    let mut settings = vocabulary.text_settings()?;
    control.emit(Event::Stage(Stage::Read));
    let mut ids = Vec::new();
    let note_id = |paper: &Paper| ids.push(paper.record.id.clone());
    let held = HeldPapers::read(inputs, &vocabulary.read_options(options), control, note_id)?;
    control.emit(Event::Summary(held.summary.to_string()));
    control.emit(Event::Stage(Stage::Text));
    if !settings.pretokenized {
        settings.recurring = held.sentences.find();
    }
    let mut tokenizer = Tokenizer::new(&settings)?;
    let mut batches = Batches::new(|batch: &[Record]| {
        tokenizer.push(batch);
        Ok(())
    });
    for line in held.lines(control) {
        batches
            .push(serde_json::from_str(&line?).map_err(|error| Error::temporary(error.into()))?)?;
    }
    batches.finish()?;
    let mut all = tokenizer.finish();
    for warning in all
        .warning
        .take()
        .into_iter()
        .chain(all.pipeline().findings().warnings())
    {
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
