//! The embeddings that come with a job's records.

use std::collections::BTreeMap;
use std::path::Path;

use redian_text::Language;
use redian_themes::SentenceVectors;
use redian_types::{EmbeddedPaper, EncoderId, Record};

use super::Spool;
use crate::files::frame_file::FrameReader;
use crate::files::{EMBEDDINGS, RECORDS, decode, write_value};
use crate::{Error, Result};

/// The graph compares every pair of them.
const MOST_EMBEDDINGS: usize = 24_000;
const LONGEST_NAME: usize = 255;

pub(super) struct Embeddings {
    encoder: EncoderId,
    /// By place.
    pub papers: BTreeMap<u64, EmbeddedPaper>,
}

impl Spool {
    /// Of papers that are already in. The error says what is wrong with them.
    pub fn embeddings(
        &mut self,
        encoder: &EncoderId,
        papers: Vec<EmbeddedPaper>,
    ) -> Result<(), String> {
        let all = self.embeddings.get_or_insert_with(|| Embeddings {
            encoder: encoder.clone(),
            papers: BTreeMap::new(),
        });
        if all.encoder != *encoder || encoder.name.len() > LONGEST_NAME {
            return Err(format!(
                "a job's embeddings must name one encoder, in at most {LONGEST_NAME} bytes"
            ));
        }
        for paper in papers {
            let (place, dimensions) = (paper.place, paper.embedding.dimensions());
            let first = all
                .papers
                .values()
                .next()
                .map_or(dimensions, |it| it.embedding.dimensions());
            if place >= self.count as u64 {
                return Err(format!(
                    "an embedding comes before its record, {place}; send it after"
                ));
            } else if dimensions != first {
                return Err(format!(
                    "the embedding of record {place} has {dimensions} numbers, and the others {first}; use one encoder for all"
                ));
            }
            all.papers.insert(place, paper);
            if all.papers.len() > MOST_EMBEDDINGS {
                return Err(format!(
                    "a job takes at most {MOST_EMBEDDINGS} embeddings; send those of a sample"
                ));
            }
        }
        Ok(())
    }
}

impl Embeddings {
    /// `places` has each document's place among the papers that came in.
    pub fn write(mut self, folder: &Path, places: impl Iterator<Item = usize>) -> Result<()> {
        let path = folder.join(RECORDS);
        let (mut records, mut documents) = (FrameReader::open(path.clone())?, Vec::new());
        for (number, place) in (0..).zip(places) {
            let cut_short = || Error::failed(format!("{} lacks records", path.display()));
            let body = records.next_body()?.ok_or_else(cut_short)?;
            if let Some(paper) = self.papers.remove(&(place as u64)) {
                let language = Language::of(&decode::<Record>(body, &path)?);
                documents.push((number, language == Language::CHINESE, paper.embedding));
            }
        }
        if documents.is_empty() {
            return Ok(());
        }
        write_value(
            &folder.join(EMBEDDINGS),
            &(self.encoder, SentenceVectors::new(documents)),
        )
    }
}
