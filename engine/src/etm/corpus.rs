//! A job's records as word ids, with what is needed to spell their sentences out again.

use rayon::prelude::*;
use redian_coordinator::JobFolder;
use redian_text::{Encoder, Pipeline, Segmented, Segmenter};

use crate::{Control, Result};

const SHARD_RECORDS: usize = 2048;

#[derive(Default)]
pub(super) struct Corpus {
    pub shards: Vec<Segmented>,
    /// Of every record, even one without a word.
    pub texts: Vec<Vec<u32>>,
    /// The words in each sentence of each text.
    pub sentences: Vec<Vec<usize>>,
    pub years: Vec<Option<i32>>,
}

impl Corpus {
    pub fn read(folder: &JobFolder, pipeline: &Pipeline, control: &Control) -> Result<Self> {
        let (segmenter, encoder) = (Segmenter::new(pipeline.lexicon()), Encoder::new(pipeline));
        let (mut corpus, mut records) = (Self::default(), folder.records()?);
        loop {
            control.check()?;
            let batch = records
                .by_ref()
                .take(SHARD_RECORDS * rayon::current_num_threads());
            let batch = batch.collect::<Result<Vec<_>, _>>()?;
            if batch.is_empty() {
                return Ok(corpus);
            }
            corpus.years.extend(batch.iter().map(|record| record.year));
            let read = |records| {
                let shard = segmenter.segment(0, records);
                (encoder.sentences(&shard), shard)
            };
            for (texts, shard) in batch
                .par_chunks(SHARD_RECORDS)
                .map(read)
                .collect::<Vec<_>>()
            {
                corpus.shards.push(shard);
                for text in texts {
                    corpus
                        .sentences
                        .push(text.iter().map(<[u32]>::len).collect());
                    corpus.texts.push(text.words);
                }
            }
        }
    }
}
