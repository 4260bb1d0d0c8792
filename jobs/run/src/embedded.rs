//! The sentence encoder of a finished model.

use std::collections::BTreeSet;
use std::path::Path;

use redian_analysis::RunView;
use redian_encoder::Encoder;
use redian_job::{Control, Error, Event, Result};
use redian_model::{StagedRun, layout};
use redian_text::for_encoder;
use redian_types::EncoderId;

/// Without a download. `named` is what `--encoder` was, if that is known.
pub fn encoder_at_hand(id: &EncoderId, named: Option<&Path>, control: &Control) -> Result<Encoder> {
    if id.name.is_empty() {
        return Err(Error::Failed(
            "it was given embeddings, and no model".into(),
        ));
    }
    Encoder::at_hand(named.unwrap_or(Path::new(&id.name)), id, control)
}

/// Counterparts are found by their terms too. A new corpus in two languages gets the embeddings of
/// all that a theme lists, so that no later edit needs the encoder.
pub fn store_terms(
    run: &StagedRun,
    view: &RunView,
    named: Option<&Path>,
    control: &Control,
) -> Result<()> {
    let is_new = run.corpus_dir().join(layout::corpus::EMBEDDINGS).exists();
    let Some(themes) = view.trained().themes().filter(|_| is_new) else {
        return Ok(());
    };
    let embeddings = themes.embeddings.as_ref();
    let Some(id) = embeddings.filter(|it| it.centres.len() > 1 && !it.encoder.name.is_empty())
    else {
        return Ok(());
    };
    let encoder = match encoder_at_hand(&id.encoder, named, control) {
        Ok(encoder) => encoder,
        Err(error) => {
            control.emit(Event::Warning(format!(
                "counterparts are found by their papers alone, and not by their terms too: {error}"
            )));
            return control.check();
        }
    };
    let vocabulary = view.trained().fitted().pipeline.words();
    let terms = themes.terms.iter().flatten();
    let terms = Vec::from_iter(BTreeSet::from_iter(
        terms.map(|it| vocabulary[it.word as usize].as_str()),
    ));
    let embedded = terms.iter().zip(encoder.embed_texts(&terms));
    let rows = embedded.filter_map(|(term, it)| Some((for_encoder::key(term, &id.encoder), it?)));
    Ok(view.corpus()?.add_embeddings(rows.collect())?)
}
