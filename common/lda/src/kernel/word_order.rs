//! The order in which the sparse kernel visits tokens: word by word.

use std::ops::Range;

use crate::Documents;

/// Enough that a word's row is unpacked for many tokens, and few enough that the documents stay in the cache.
const PIECE_TOKENS: usize = 1 << 18;

/// The visits to a range of documents. Each document still meets its own tokens in order of word id.
#[derive(Debug)]
pub(crate) struct WordOrder {
    pub range: Range<usize>,
    /// A word and how many visits it has. No document is twice in a run, so a run's draws are independent:
    /// a word has one run for the documents' first tokens of it, one for their second, and so on.
    pub runs: Vec<(u32, u32)>,
    /// Documents, counted from the start of the range.
    pub visits: Vec<u16>,
}

impl WordOrder {
    pub fn cover(documents: &Documents) -> Vec<Self> {
        documents
            .split(PIECE_TOKENS, 1 << 16)
            .into_iter()
            .map(|range| Self::new(documents, range))
            .collect()
    }

    fn new(documents: &Documents, range: Range<usize>) -> Self {
        let mut tokens = Vec::with_capacity(documents.words_of(range.clone()).len());
        for (document, index) in range.clone().enumerate() {
            for repeats in documents.get(index).chunk_by(|a, b| a == b) {
                tokens.extend(
                    (0..repeats.len() as u64)
                        .map(|repeat| (u64::from(repeats[0]) << 32 | repeat, document as u16)),
                );
            }
        }
        tokens.sort_unstable_by_key(|&(run, _)| run);
        let mut runs: Vec<_> = tokens
            .chunk_by(|a, b| a.0 == b.0)
            .map(|run| ((run[0].0 >> 32) as u32, run.len() as u32))
            .collect();
        runs.shrink_to_fit();
        Self {
            range,
            runs,
            visits: tokens.iter().map(|&(_, document)| document).collect(),
        }
    }
}
