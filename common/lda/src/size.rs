use crate::kernel::dense;
use crate::simd::{LANES, Lanes};
use crate::{Error, MAX_TOPICS, ModelKind};

/// A corpus's size, which bounds the number of topics and decides the memory needed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CorpusSize {
    pub kind: ModelKind,
    pub documents: u64,
    pub tokens: u64,
    pub words: usize,
}

/// A topic's number and its count.
const CELL_BYTES: u64 = 6;

impl CorpusSize {
    /// 20, or fewer where that would leave a topic under 20 documents.
    pub fn default_topics(&self) -> usize {
        ((self.documents / 20).min(20) as usize)
            .min(self.words / 5)
            .max(2)
    }

    /// Refuses more topics than documents or words.
    pub fn check(&self, topics: usize) -> Result<(), Error> {
        let Self {
            documents, words, ..
        } = *self;
        let most = documents.min(words.min(MAX_TOPICS) as u64) as usize;
        if most < 2 {
            Err(Error::CorpusTooSmall { documents, words })
        } else if topics > most {
            Err(Error::TooManyTopics {
                topics,
                most,
                documents,
                words,
            })
        } else {
            Ok(())
        }
    }

    /// An upper estimate of the trainer's memory: the table, the next one, the warm-up's two look-ahead
    /// tables, and a delta twice as full.
    pub fn table_bytes(&self, topics: usize) -> u64 {
        6 * (self.filled_cells(topics) * CELL_BYTES + self.words as u64 * 4)
    }

    /// An upper estimate of the memory of a sampler that holds the whole corpus.
    pub fn sampling_bytes(&self, topics: usize, threads: usize) -> u64 {
        let corpus = self.documents * 8 + self.tokens * 6;
        let kernel = if self.kind == ModelKind::Sentence {
            // A token's place and its move; and the rows of ratios, which rare words lack at a large K.
            let vectors = (self.words as u64 * topics.div_ceil(LANES) as u64)
                .min(self.filled_cells(topics) + 8 * self.words as u64);
            self.tokens * 12 + vectors * size_of::<Lanes>() as u64
        } else if dense::suits(topics) {
            self.words as u64
                * (dense::width(topics) * size_of::<Lanes>() + threads * topics) as u64
        } else {
            self.tokens * 3 + self.filled_cells(topics) * 12 + threads as u64 * (16 << 20)
        };
        corpus + kernel + self.table_bytes(topics) / 2
    }

    fn filled_cells(&self, topics: usize) -> u64 {
        self.tokens.min(self.words as u64 * topics as u64)
    }
}
