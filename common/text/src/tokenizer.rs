//! The whole pipeline in one process, on the current rayon pool.

use rayon::prelude::*;
use redian_records::Record;

use crate::{
    Encoder, Error, Learned, Learner, Lexicon, Pipeline, Segmented, Segmenter, Survey, TextSettings,
};

const SHARD_RECORDS: usize = 2048;

/// Gathers a corpus, without keeping its texts, and then learns its words.
pub struct Tokenizer {
    settings: TextSettings,
    segmenter: Segmenter,
    shards: Vec<Segmented>,
    documents: u64,
}

impl Tokenizer {
    pub fn new(settings: &TextSettings) -> Result<Self, Error> {
        settings.validate()?;
        let segmenter = Segmenter::new(&Lexicon::new(settings));
        Ok(Self {
            settings: settings.clone(),
            segmenter,
            shards: Vec::new(),
            documents: 0,
        })
    }

    pub fn push(&mut self, records: &[Record]) {
        let segment = |(index, records)| {
            self.segmenter
                .segment(self.documents + (index * SHARD_RECORDS) as u64, records)
        };
        self.shards
            .par_extend(records.par_chunks(SHARD_RECORDS).enumerate().map(segment));
        self.documents += records.len() as u64;
    }

    /// The vocabulary that a model of this corpus would have.
    pub fn learn(&self) -> Result<Learned, Error> {
        self.rounds(&self.settings).finish()
    }

    /// The corpus's words, with no frequency cut but those that the settings name.
    pub fn finish(self) -> Tokens {
        let mut uncut = self.settings.clone();
        uncut.min_df.get_or_insert(1);
        uncut.max_df.get_or_insert(1.0);
        let pipeline = self.rounds(&uncut).cut().pipeline;
        Tokens {
            encoder: Encoder::new(&pipeline),
            pipeline,
            shards: self.shards,
        }
    }

    fn rounds(&self, settings: &TextSettings) -> Learner {
        let mut learner = Learner::new(settings, self.documents);
        while let Some(question) = learner.question() {
            let survey = Survey::new(&question);
            for shards in self.shards.chunks(4 * rayon::current_num_threads()) {
                let tallies: Vec<_> = shards.par_iter().map(|shard| survey.tally(shard)).collect();
                tallies.into_iter().for_each(|tally| learner.absorb(tally));
            }
            learner.end_round();
        }
        learner
    }
}

/// The words of a corpus.
pub struct Tokens {
    pipeline: Pipeline,
    encoder: Encoder,
    shards: Vec<Segmented>,
}

impl Tokens {
    /// Each record's words, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = Vec<&str>> {
        let words = self.pipeline.words();
        let documents = self
            .shards
            .iter()
            .flat_map(|shard| self.encoder.encode(shard));
        documents.map(|ids| {
            ids.into_iter()
                .map(|id| words[id as usize].as_str())
                .collect()
        })
    }
}
