//! From texts to the numbers that a linear classifier sees.

use std::sync::Arc;

use rayon::prelude::*;
use redian_classify::{Linear, Verdict, count_terms, inverse_frequencies, tf_idf};
use redian_job::{Control, Error, Event, Result};
use redian_lda::TopicModel;
use redian_model::FittedKind;
use redian_model::classifier::{FeatureKind, Features};
use redian_records::Record;
use redian_text::{
    Encoder, GramEncoder, Segmenter, Sentences, TextSettings, Tokenizer, learn_grams,
};
use redian_train::Inference;

use crate::cnn;

pub(crate) const RECORDS_A_TASK: usize = 64;
/// Between two reports of progress.
const RECORDS_A_STEP: usize = 4096;

/// Empty for a text without a known word.
pub(crate) type Row = Vec<(u32, f32)>;

pub(crate) fn segment(
    records: &[Record],
    settings: &TextSettings,
    control: &Control,
) -> Result<Tokenizer> {
    let mut tokenizer = Tokenizer::new(settings)?;
    in_steps(records, control, |records| tokenizer.push(records))?;
    Ok(tokenizer)
}

/// Learns TF-IDF features from the records that `tokenizer` holds. Returns their rows too, and
/// shows `inspect` each one's word ids.
pub(crate) fn learn_terms(
    records: &[Record],
    tokenizer: &Tokenizer,
    settings: &TextSettings,
    inspect: impl FnOnce(&[Vec<u32>], usize),
) -> Result<(Features, Vec<Row>)> {
    let (pipeline, grams) = rayon::join(
        || tokenizer.learn_plain(),
        || match settings.pretokenized {
            true => Vec::new(),
            false => learn_grams(records, settings.min_df.unwrap_or(1)),
        },
    );
    let words = pipeline.words().len();
    if words + grams.len() == 0 {
        return Err(Error::Failed(
            "no word is left after filtering: the texts hold only stop words and single letters, or \
             --min-df is too high. Check what was read with `redian records`, or pass \
             --pretokenized to keep every token"
                .into(),
        ));
    }
    let texts = tokenizer.encode(&pipeline);
    inspect(&texts, words);
    let encoder = GramEncoder::new(&grams, words as u32);
    let count = |(words, record)| counts(words, record, &encoder);
    let mut rows: Vec<Row> = texts.into_par_iter().zip(records).map(count).collect();
    let idf = inverse_frequencies(&rows, words + grams.len());
    rows.par_iter_mut().for_each(|row| tf_idf(row, &idf));
    let kind = FeatureKind::Terms { grams, idf };
    Ok((Features { pipeline, kind }, rows))
}

fn counts(mut words: Vec<u32>, record: &Record, grams: &GramEncoder) -> Row {
    grams.encode(record, &mut words);
    count_terms(words)
}

/// Gives any text the features that it would have had in training.
pub(crate) struct Extractor<'a> {
    segmenter: Segmenter,
    encoder: Encoder,
    kind: Kind<'a>,
}

enum Kind<'a> {
    Terms(GramEncoder, &'a [f32]),
    Topics(Inference<'a>, &'a TopicModel),
    Network(cnn::Reader<'a>),
}

impl<'a> Extractor<'a> {
    pub fn new(Features { pipeline, kind }: &'a Features) -> Result<Self> {
        let topics = |kind, model: &'a TopicModel| {
            let inference = Inference::new(kind, Arc::new(model.clone()))?;
            Ok::<_, Error>(Kind::Topics(inference, model))
        };
        let kind = match kind {
            FeatureKind::Terms { grams, idf } => {
                Kind::Terms(GramEncoder::new(grams, pipeline.words().len() as u32), idf)
            }
            FeatureKind::Topics(model) => topics(FittedKind::Lda, model)?,
            FeatureKind::SentenceTopics(model) => topics(FittedKind::Sentence, model)?,
            FeatureKind::EmbeddedTopics(model, embedded) => {
                topics(FittedKind::Embedded(embedded), model)?
            }
            FeatureKind::Network(network) => Kind::Network(cnn::Reader::new(network)?),
        };
        Ok(Self {
            segmenter: Segmenter::new(pipeline.lexicon()),
            encoder: Encoder::new(pipeline),
            kind,
        })
    }

    pub fn rows(&self, records: &[Record]) -> Vec<Row> {
        let of_task = |records: &[Record]| {
            let texts = self.encoder.sentences(&self.segmenter.segment(0, records));
            self.kind.rows(texts, records)
        };
        let tasks = records.par_chunks(RECORDS_A_TASK);
        tasks.flat_map_iter(of_task).collect()
    }

    /// For a whole corpus, with progress.
    pub fn all_rows(&self, records: &[Record], control: &Control) -> Result<Vec<Row>> {
        let mut rows = Vec::with_capacity(records.len());
        in_steps(records, control, |records| rows.extend(self.rows(records)))?;
        Ok(rows)
    }
}

impl Kind<'_> {
    fn rows(&self, texts: Vec<Sentences>, records: &[Record]) -> Vec<Row> {
        match self {
            Self::Terms(grams, idf) => {
                let row = |(text, record): (Sentences, _)| {
                    let mut row = counts(text.words, record, grams);
                    tf_idf(&mut row, idf);
                    row
                };
                texts.into_iter().zip(records).map(row).collect()
            }
            Self::Topics(inference, model) => {
                let row = |text: Sentences| {
                    if text.words.is_empty() {
                        return Row::new();
                    }
                    let theta = model.topic_weights(&inference.infer(&text));
                    let roots = theta.into_iter().map(|theta| theta.sqrt() as f32);
                    (0..).zip(roots).collect()
                };
                texts.into_iter().map(row).collect()
            }
            Self::Network(reader) => reader.rows(texts),
        }
    }
}

/// None if nothing is known of the text.
pub(crate) fn verdict(features: &Features, model: &Linear, row: &Row) -> Option<Verdict> {
    match features.kind {
        FeatureKind::Network(_) => model.predict_softmax(row),
        _ => model.predict(row),
    }
}

pub(crate) fn in_steps<T>(
    texts: &[T],
    control: &Control,
    mut each: impl FnMut(&[T]),
) -> Result<()> {
    let (mut done, total) = (0, Some(texts.len() as u64));
    for step in texts.chunks(RECORDS_A_STEP * rayon::current_num_threads()) {
        control.check()?;
        each(step);
        done += step.len() as u64;
        control.emit(Event::Progress { done, total });
    }
    Ok(())
}
