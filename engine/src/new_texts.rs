//! The topics of texts that a RUN has not seen, by the very steps that gave its documents theirs.

use std::path::Path;

use redian_hotspots::EmbeddingPrior;
use redian_job::{Control, Event, Result};
use redian_lda::TopicCounts;
use redian_model::{SavedModel, ThemeEmbeddings};
use redian_records::Record;
use redian_run::{RunFacts, encoder_at_hand};
use redian_text::Sentences;
use redian_train::Inference;

pub(crate) struct NewTexts<'a> {
    inference: Inference<'a>,
    embedded: Option<(redian_encoder::Encoder, EmbeddingPrior)>,
}

impl<'a> NewTexts<'a> {
    pub fn new(run: &Path, trained: &'a SavedModel, control: &Control) -> Result<Self> {
        let embeddings = trained.themes().and_then(|it| it.embeddings.as_ref());
        let embedded = embeddings.and_then(|it| match encoder(run, it, control) {
            Ok(encoder) => Some((encoder, EmbeddingPrior::new(it))),
            Err(error) => {
                let warning = format!(
                    "the topics come from the words alone, without the run's encoder: {error}"
                );
                control.emit(Event::Warning(warning));
                None
            }
        });
        Ok(Self {
            inference: Inference::of(trained)?,
            embedded,
        })
    }

    /// `texts` are the records' own.
    pub fn topics(&self, records: &[Record], texts: &[Sentences]) -> Vec<TopicCounts> {
        let counts = texts.iter().map(|text| self.inference.infer(text));
        let Some((encoder, prior)) = &self.embedded else {
            return counts.collect();
        };
        let embedded = counts.zip(records).zip(encoder.embed(records));
        let topics = embedded.map(|((counts, record), embedding)| match embedding {
            Some(embedding) => prior.apply(counts, record, &embedding),
            None => counts,
        });
        topics.collect()
    }
}

fn encoder(
    run: &Path,
    embeddings: &ThemeEmbeddings,
    control: &Control,
) -> Result<redian_encoder::Encoder> {
    let named = RunFacts::of_run(run).ok().and_then(|it| it.options.encoder);
    encoder_at_hand(&embeddings.encoder, named.as_deref(), control)
}
