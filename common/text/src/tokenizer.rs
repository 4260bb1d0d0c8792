//! The whole pipeline in one process, on the current rayon pool.

use rayon::prelude::*;
use redian_types::Record;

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
        self.rounds(Learner::new(&self.settings, self.documents))
            .finish()
    }

    /// The words that a classifier of this corpus would have, which may be none: no terms but the
    /// user's, no academic stop words, and no frequency cut but those that the settings name.
    pub fn learn_plain(&self) -> Pipeline {
        let learner = Learner::plain(&self.uncut(), self.documents);
        self.rounds(learner).cut().pipeline
    }

    /// Each record's word ids under a pipeline that was learned here.
    pub fn encode(&self, pipeline: &Pipeline) -> Vec<Vec<u32>> {
        let encoder = Encoder::new(pipeline);
        let shards = self.shards.par_iter();
        shards
            .flat_map_iter(|shard| encoder.encode(shard))
            .collect()
    }

    /// The corpus's words, with no frequency cut but those that the settings name.
    pub fn finish(self) -> Tokens {
        let learner = Learner::new(&self.uncut(), self.documents);
        let Learned {
            pipeline, warning, ..
        } = self.rounds(learner).cut();
        Tokens {
            warning,
            encoder: Encoder::new(&pipeline),
            pipeline,
            shards: self.shards,
        }
    }

    fn uncut(&self) -> TextSettings {
        let mut uncut = self.settings.clone();
        uncut.min_df.get_or_insert(1);
        uncut.max_df.get_or_insert(1.0);
        uncut
    }

    fn rounds(&self, mut learner: Learner) -> Learner {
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
    /// For the user.
    pub warning: Option<String>,
    pipeline: Pipeline,
    encoder: Encoder,
    shards: Vec<Segmented>,
}

impl Tokens {
    pub fn pipeline(&self) -> &Pipeline {
        &self.pipeline
    }

    /// Each record's words, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = Vec<&str>> {
        self.with_sentences().map(|(words, _)| words)
    }

    /// The same, with the number of words in each sentence.
    pub fn with_sentences(&self) -> impl Iterator<Item = (Vec<&str>, Vec<usize>)> {
        let word = |&id: &u32| self.pipeline.words()[id as usize].as_str();
        let texts = (self.shards.iter()).flat_map(|shard| self.encoder.sentences(shard));
        texts.map(move |text| (text.words.iter().map(word).collect(), text.lengths))
    }
}
