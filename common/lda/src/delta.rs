use rayon::prelude::*;

use crate::error::{Error, ensure};
use crate::priors::Histograms;
use crate::rows::Rows;
use crate::wire::{Reader, Writer};

/// What one sweep changed in some chains.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Delta {
    pub(crate) changes: Rows,
    pub(crate) tokens: u64,
    /// The number of draws: one for each token, or for each segment.
    pub(crate) draws: u64,
    /// The number of documents with a token.
    pub(crate) documents: u64,
    /// If the plan's sample grew, the counts that the joining documents had before the sweep.
    pub(crate) joined: Option<Rows>,
    pub(crate) histograms: Option<Histograms>,
}

impl Delta {
    /// How many tokens the chains have.
    pub fn tokens(&self) -> u64 {
        self.tokens
    }

    /// A sweep moves tokens between topics; it never makes or loses one.
    pub(crate) fn check_balance(&self) -> Result<(), Error> {
        let balanced = self.changes.blocks.par_iter().all(|block| {
            (0..block.len()).all(|row| {
                block.counts[block.cells(row)]
                    .iter()
                    .map(|&n| i64::from(n))
                    .sum::<i64>()
                    == 0
            })
        });
        ensure(balanced, "a word's changes do not sum to zero")
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        self.changes.write(&mut writer);
        writer.number(self.tokens);
        writer.number(self.draws);
        writer.number(self.documents);
        writer.number(self.histograms.is_some().into());
        if let Some(histograms) = &self.histograms {
            histograms.write(&mut writer);
        }
        writer.number(self.joined.is_some().into());
        if let Some(joined) = &self.joined {
            joined.write(&mut writer);
        }
        writer.finish()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut reader = Reader::new(bytes);
        let changes = Rows::read(&mut reader)?;
        let (tokens, draws, documents) = (reader.number()?, reader.number()?, reader.number()?);
        let histograms = (reader.up_to(1)? == 1)
            .then(|| Histograms::read(&mut reader, changes.topics))
            .transpose()?;
        let joined = (reader.up_to(1)? == 1)
            .then(|| Rows::read(&mut reader))
            .transpose()?;
        reader.finish()?;
        Ok(Self {
            changes,
            tokens,
            draws,
            documents,
            joined,
            histograms,
        })
    }
}
