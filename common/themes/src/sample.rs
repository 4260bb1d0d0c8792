//! The papers that the graph is made of, as TF-IDF vectors.

use std::collections::BTreeMap;

use redian_graph::mix;

/// Of a larger corpus, about so many papers are drawn.
const MOST_PAPERS: u64 = 16_000;
/// A longer text keeps its heaviest words, which bounds the cost of comparing it.
const MOST_WORDS: usize = 128;

/// Words in rising order, with their weights.
pub type Vector = Vec<(u32, f32)>;

pub struct Sample {
    records: u64,
    pub(crate) idf: Vec<f32>,
    /// By document number. Each has length 1.
    pub(crate) vectors: BTreeMap<u64, Vector>,
}

impl Sample {
    /// For a corpus of so many records, and the number of them that have each word.
    pub fn new(records: u64, frequencies: impl Iterator<Item = u64>) -> Self {
        let idf = |frequency: u64| 1.0 + libm::logf((1 + records) as f32 / (1 + frequency) as f32);
        Self {
            records,
            idf: frequencies.map(idf).collect(),
            vectors: BTreeMap::new(),
        }
    }

    /// Whether the document with this number is drawn.
    pub fn draws(&self, document: u64) -> bool {
        mix(document) % self.records.max(1) < MOST_PAPERS
    }

    /// Documents may come in any order. One without a known word is passed over.
    pub fn add(&mut self, document: u64, words: &[u32]) {
        let vector = tf_idf(words, &self.idf);
        if !vector.is_empty() {
            self.vectors.insert(document, vector);
        }
    }

    pub fn papers(&self) -> usize {
        self.vectors.len()
    }
}

pub(crate) fn tf_idf(words: &[u32], idf: &[f32]) -> Vector {
    let mut sorted = words.to_vec();
    sorted.sort_unstable();
    let weigh = |run: &[u32]| {
        let frequency = 1.0 + libm::logf(run.len() as f32);
        Some((run[0], frequency * idf.get(run[0] as usize)?))
    };
    heaviest_unit(
        sorted.chunk_by(u32::eq).filter_map(weigh).collect(),
        MOST_WORDS,
    )
}

/// The `most` heaviest words, scaled to length 1.
pub(crate) fn heaviest_unit(mut vector: Vector, most: usize) -> Vector {
    if vector.len() > most {
        vector.select_nth_unstable_by(most, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        vector.truncate(most);
    }
    vector.sort_unstable_by_key(|cell| cell.0);
    vector.shrink_to_fit();
    let length = vector
        .iter()
        .map(|cell| cell.1 * cell.1)
        .sum::<f32>()
        .sqrt();
    vector.iter_mut().for_each(|cell| cell.1 /= length);
    vector
}

/// For each word, the vectors that have it, with its weights in them.
pub(crate) fn by_word<'a>(
    vectors: impl Iterator<Item = &'a Vector>,
    words: usize,
) -> Vec<Vec<(u32, f32)>> {
    let mut index = vec![Vec::new(); words];
    for (vector, number) in vectors.zip(0..) {
        for &(word, weight) in vector {
            index[word as usize].push((number, weight));
        }
    }
    index
}
