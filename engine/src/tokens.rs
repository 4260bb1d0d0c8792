//! `tokens`: each record's words, as `mine` finds them before its frequency cuts.

use std::io::Write;
use std::path::PathBuf;

use redian_text::Tokenizer;
use serde::Serialize;

use crate::input::for_each_batch;
use crate::{Control, Error, Event, InputOptions, Result, Stage, VocabularyOptions};

#[derive(Serialize)]
struct Line<'a> {
    id: &'a str,
    tokens: Vec<&'a str>,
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
    for (id, tokens) in ids.iter().zip(tokenizer.finish().iter()) {
        control.check()?;
        let line = serde_json::to_string(&Line { id, tokens }).expect("strings are JSON");
        writeln!(out, "{line}").map_err(Error::Output)?;
    }
    out.flush().map_err(Error::Output)
}
