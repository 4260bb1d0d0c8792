//! The order in which the sparse kernel visits tokens: word by word.

use std::ops::Range;

use crate::Documents;

/// Enough that a word's row is unpacked for many tokens, and few enough that the documents stay in the cache.
const CHUNK_TOKENS: usize = 400_000;

/// The order of visits for a range of documents. Within a document, tokens are visited in order of
/// word id.
#[derive(Debug)]
pub(crate) struct WordOrder {
    pub range: Range<usize>,
    pub(super) runs: Vec<Run>,
    /// Documents, counted from the start of the range.
    pub(super) visits: Vec<u16>,
}

/// Visits for one word. No document is twice in a run, so its draws are independent: a word has one run for the
/// documents' first tokens of it, one for their second, and so on.
#[derive(Debug, Clone, Copy)]
pub(super) struct Run {
    pub word: u32,
    start: u32,
    end: u32,
}

impl Run {
    pub fn visits(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl WordOrder {
    pub fn cover(documents: &Documents) -> Vec<Self> {
        let ranges = documents.split(CHUNK_TOKENS, 1 << 16);
        ranges
            .into_iter()
            .map(|range| Self::new(documents, range))
            .collect()
    }

    fn new(documents: &Documents, range: Range<usize>) -> Self {
        let mut tokens = Vec::with_capacity(documents.words_of(range.clone()).len());
        for (document, index) in range.clone().enumerate() {
            for repeats in documents.get(index).chunk_by(|a, b| a == b) {
                let word = u64::from(repeats[0]) << 32;
                tokens.extend(
                    (0..repeats.len() as u64).map(|repeat| (word | repeat, document as u16)),
                );
            }
        }
        tokens.sort_by_key(|&(run, _)| run);
        let mut end = 0;
        let run = |tokens: &[(u64, u16)]| {
            let start = end;
            end += tokens.len() as u32;
            Run {
                word: (tokens[0].0 >> 32) as u32,
                start,
                end,
            }
        };
        let mut runs: Vec<Run> = tokens.chunk_by(|a, b| a.0 == b.0).map(run).collect();
        runs.shrink_to_fit();
        Self {
            range,
            runs,
            visits: tokens.iter().map(|&(_, document)| document).collect(),
        }
    }
}
