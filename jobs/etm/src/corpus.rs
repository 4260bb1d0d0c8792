//! A job's texts as word ids, with what is needed to spell their sentences out again.

use redian_coordinator::JobFolder;
use redian_job::{Control, Result};
use redian_text::{Pipeline, Segmented, VocabularyEntry};

/// The vocabulary, to which senses may add.
pub(crate) struct Words {
    pub pipeline: Pipeline,
    pub entries: Vec<VocabularyEntry>,
}

#[derive(Default)]
pub(crate) struct Corpus {
    /// Empty unless an encoder will read the texts.
    pub shards: Vec<Segmented>,
    /// Of every record, even one without a word.
    pub texts: Vec<Vec<u32>>,
    /// The words in each sentence of each text.
    pub sentences: Vec<Vec<usize>>,
    pub years: Vec<Option<i32>>,
}

impl Corpus {
    pub fn read(folder: &JobFolder, shards: Vec<Segmented>, control: &Control) -> Result<Self> {
        let mut corpus = Self {
            shards,
            ..Self::default()
        };
        for (record, ids) in folder.records()?.zip(folder.token_ids()?) {
            control.check()?;
            let ids = ids?;
            corpus.years.push(record?.year);
            let lengths = ids.sentences.iter().map(|&length| length as usize);
            corpus.sentences.push(lengths.collect());
            corpus.texts.push(ids.words);
        }
        Ok(corpus)
    }
}
