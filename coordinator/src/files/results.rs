//! Writes what a job has found: each fit's model, and the corpus.

use std::path::{Path, PathBuf};

use redian_corpus::NO_WORD_LEFT;
use redian_hotspots::{EmbeddingPrior, ThemeTermCounts};
use redian_lda::{BACKGROUND, TopicCounts};
use redian_model::{DocumentRow, Fitted, ModelWriter, SavedModel, Themes};
use redian_proto::frames;
use redian_types::{Dropped, TokenIds};

use super::folder::BEGUN;
use super::frame_file::FrameReader;
use super::shard_file::{Span, Spans, read_summary};
use super::{AtPath, DROPPED, JobFolder, PAPERS, UNNUMBERED, VOCABULARY, sync_folder};
use crate::scheduler::Vocabulary;
use crate::{Error, Result};

impl JobFolder {
    /// The size of the records that are to be modelled.
    pub fn record_bytes(&self) -> u64 {
        self.shards.last().map_or(0, |shard| shard.bytes.end)
    }

    /// Each record's token ids, once a job has saved them.
    pub fn token_ids(
        &self,
    ) -> Result<impl Iterator<Item = redian_model::Result<TokenIds>> + use<>> {
        let path = self.path.join(VOCABULARY);
        let (_, spans): (Vocabulary, _) = read_summary(&path)?;
        Ok(token_ids(path, spans))
    }

    pub(crate) fn write_model(
        &mut self,
        fit: u32,
        fitted: &Fitted,
        themes: Option<Themes>,
    ) -> Result<()> {
        let draft = self.draft.take().expect(BEGUN);
        let shards = (0..self.shards.len()).map(|shard| draft.get(shard));
        self.write_results(fit, fitted, themes, shards)
    }

    /// Writes a fit's model, pairing the records with their topics a block at a time. The first
    /// fit's corpus is written beside it.
    pub fn write_documents(
        &self,
        fit: u32,
        fitted: &Fitted,
        blocks: impl Iterator<Item = Result<Vec<Option<TopicCounts>>>>,
    ) -> Result<()> {
        self.write_results(fit, fitted, None, blocks)
    }

    fn write_results(
        &self,
        fit: u32,
        fitted: &Fitted,
        themes: Option<Themes>,
        blocks: impl Iterator<Item = Result<Vec<Option<TopicCounts>>>>,
    ) -> Result<()> {
        let (model, mut corpus) = (&self.models[fit as usize], Ok(()));
        rayon::in_place_scope(|scope| {
            if let Some(folder) = self.corpus.as_ref().filter(|_| fit == 0) {
                scope.spawn(|_| corpus = self.write_corpus(folder));
            }
            match themes {
                Some(themes) => self.write_themes(model, fitted, themes, blocks),
                None => Ok(self.write_rows(model, blocks)?.finish(fitted)?),
            }
        })?;
        corpus.and_then(|()| sync_folder(model))
    }

    fn write_corpus(&self, folder: &Path) -> Result<()> {
        let path = self.path.join(VOCABULARY);
        let (vocabulary, spans): (Vocabulary, _) = read_summary(&path)?;
        let (papers, words) = (self.path.join(PAPERS), vocabulary.pipeline.words());
        redian_corpus::complete(&papers, folder, words, token_ids(path, spans))?;
        sync_folder(folder)
    }

    /// The themes' terms and heat depend on every document's topics. So the model is written in the
    /// order of training first, and then again with its themes numbered by heat.
    fn write_themes(
        &self,
        folder: &Path,
        fitted: &Fitted,
        mut themes: Themes,
        blocks: impl Iterator<Item = Result<Vec<Option<TopicCounts>>>>,
    ) -> Result<()> {
        let (topics, words) = (fitted.model.topics(), fitted.model.words());
        let (mut counts, mut token_ids) = (ThemeTermCounts::new(topics, words), self.token_ids()?);
        let prior = themes.embeddings.as_ref().map(EmbeddingPrior::new);
        let (embedded, mut records) = (
            prior.zip(self.embeddings.as_ref()),
            (0..).zip(self.records()?),
        );
        let count = |block: Result<Vec<Option<TopicCounts>>>| {
            let mut block = block?;
            if let Some((prior, (_, embeddings))) = &embedded {
                for (topics, (document, record)) in block.iter_mut().zip(&mut records) {
                    if let Some(embedding) = embeddings.get(document) {
                        let record = record?;
                        *topics = topics.take().map(|it| prior.apply(it, &record, embedding));
                    }
                }
            }
            let mut papers = Vec::with_capacity(block.len());
            for (topics, ids) in block.iter().zip(&mut token_ids) {
                let mut known = ids?.words;
                known.retain(|&word| (word as usize) < words);
                papers.extend(topics.as_ref().map(|topics| (topics, known)));
            }
            counts.add(papers.iter().map(|(topics, words)| (*topics, &words[..])));
            Ok(block)
        };
        // An update keeps the numbers that the themes have.
        let is_numbered = !themes.numbers.is_empty();
        let unnumbered = if is_numbered {
            folder.to_owned()
        } else {
            self.path.join(UNNUMBERED)
        };
        let writer = self.write_rows(&unnumbered, blocks.map(count))?;
        themes.terms = counts.best(fitted.pipeline.words());
        writer.finish_with(fitted, Some(&themes))?;
        if is_numbered {
            return Ok(());
        }

        let saved = SavedModel::open(&unnumbered)?;
        let mut numbers = vec![BACKGROUND; topics];
        for (topic, number) in redian_hotspots::hottest_first(&saved)?.into_iter().zip(1..) {
            numbers[topic] = number;
        }
        saved.write_renumbered(&numbers, folder)?;
        std::fs::remove_dir_all(&unnumbered).at("remove", &unnumbered)
    }

    fn write_rows(
        &self,
        folder: &Path,
        blocks: impl Iterator<Item = Result<Vec<Option<TopicCounts>>>>,
    ) -> Result<ModelWriter> {
        let mut model = ModelWriter::create(folder)?;
        let mut left_out = FrameReader::open(self.path.join(DROPPED))?;
        while let Some(dropped) = left_out.next_value()? {
            model.dropped(&dropped)?;
        }
        let mut records = self.records()?;
        let cut_short = || Error::failed(format!("{} lacks records", self.path.display()));
        for block in blocks {
            for topics in block? {
                let record = records.next().ok_or_else(cut_short)??;
                match topics {
                    Some(topics) => model.document(&DocumentRow::new(&record, topics))?,
                    None => model.dropped(&Dropped {
                        id: record.id,
                        source: record.source,
                        reason: NO_WORD_LEFT.into(),
                    })?,
                }
            }
        }
        Ok(model)
    }
}

fn token_ids(path: PathBuf, shards: Spans) -> impl Iterator<Item = redian_model::Result<TokenIds>> {
    let read = move |span: Span| {
        let bytes = span.read(&path).map_err(|error| match error {
            Error::Saved(error) => error,
            Error::Failed(message) => redian_model::Error::Malformed(message),
        })?;
        frames::decode_all(&bytes)
    };
    shards.into_iter().map(read).flat_map(|shard| match shard {
        Ok(documents) => documents.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    })
}
