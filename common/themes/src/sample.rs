//! The papers that the graph is made of, as TF-IDF vectors.

use std::collections::BTreeMap;
use std::sync::Arc;

use redian_graph::mix;
use redian_types::{ChineseWords, are_two_languages};

use crate::SentenceVectors;

/// Of a larger corpus, about so many papers are drawn.
const MOST_PAPERS: u64 = 16_000;
/// A longer text keeps its heaviest words, which bounds the cost of comparing it.
const MOST_WORDS: usize = 128;

/// Words in rising order, with their weights.
pub type Vector = Vec<(u32, f32)>;

#[derive(Clone)]
pub struct Sample {
    records: u64,
    pub(crate) idf: Vec<f32>,
    /// By document number. Each has length 1.
    pub(crate) vectors: BTreeMap<u64, Vector>,
    pub(crate) embedded: Option<Arc<SentenceVectors>>,
    chinese: ChineseWords,
}

impl Sample {
    /// For a corpus of so many records, and the number of them that have each word.
    pub fn new(records: u64, frequencies: impl Iterator<Item = u64>) -> Self {
        Self {
            records,
            idf: frequencies
                .map(|frequency| idf(records, frequency))
                .collect(),
            vectors: BTreeMap::new(),
            embedded: None,
            chinese: ChineseWords::default(),
        }
    }

    /// The papers that have an embedding are then the ones that are drawn.
    pub fn with_embeddings(self, embedded: Option<Arc<SentenceVectors>>) -> Self {
        Self { embedded, ..self }
    }

    /// Chinese papers and the others are then clustered apart, if there are enough of both.
    pub fn with_languages(self, chinese: ChineseWords) -> Self {
        Self { chinese, ..self }
    }

    /// Whether the document with this number is drawn.
    pub fn draws(&self, document: u64) -> bool {
        match &self.embedded {
            Some(embedded) => embedded.get(document).is_some(),
            None => Self::draws_among(document, self.records, MOST_PAPERS),
        }
    }

    /// Whether a document is drawn, if about `most` of `total` are to be.
    pub fn draws_among(document: u64, total: u64, most: u64) -> bool {
        mix(document) % total.max(1) < most
    }

    /// A text's TF-IDF vector, of length 1.
    pub fn vector(&self, words: &[u32]) -> Vector {
        tf_idf(words, &self.idf)
    }

    /// The numbers of its documents, rising.
    pub fn documents(&self) -> impl Iterator<Item = u64> {
        self.vectors.keys().copied()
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

    /// By paper, 1 for Chinese and else 0. None unless there are two languages.
    pub(crate) fn languages(&self) -> Option<Vec<usize>> {
        let is_chinese =
            |vector: &Vector| self.chinese.prevail_in(vector.iter().map(|it| (it.0, 1)));
        let languages = Vec::from_iter(self.vectors.values().map(is_chinese).map(usize::from));
        let chinese = languages.iter().sum::<usize>();
        are_two_languages([languages.len() - chinese, chinese].map(|it| it as u64))
            .then_some(languages)
    }

    /// With each word weighed by its rarity in its paper's own language. In the whole corpus, the
    /// smaller language's commonest words would seem rare.
    pub(crate) fn weighed_within(&self, languages: &[usize]) -> Self {
        let (mut papers, mut frequencies) = ([0; 2], vec![[0; 2]; self.idf.len()]);
        for (vector, &language) in self.vectors.values().zip(languages) {
            papers[language] += 1;
            (vector.iter()).for_each(|cell| frequencies[cell.0 as usize][language] += 1);
        }
        let mut sample = self.clone();
        for (vector, &language) in sample.vectors.values_mut().zip(languages) {
            for (word, weight) in vector.iter_mut().map(|cell| (cell.0 as usize, &mut cell.1)) {
                *weight *= idf(papers[language], frequencies[word][language]) / self.idf[word];
            }
            *vector = heaviest_unit(std::mem::take(vector), MOST_WORDS);
        }
        sample
    }
}

fn idf(records: u64, frequency: u64) -> f32 {
    1.0 + libm::logf((1 + records) as f32 / (1 + frequency) as f32)
}

pub(crate) fn tf_idf(words: &[u32], idf: &[f32]) -> Vector {
    let mut sorted = words.to_vec();
    sorted.sort_unstable();
    let weigh = |run: &[u32]| {
        let frequency = match run.len() {
            1 => 1.0,
            count => 1.0 + libm::logf(count as f32),
        };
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

/// The mean of each cluster's vectors, by word.
pub(crate) fn means<'a>(
    members: impl Iterator<Item = (&'a Vector, Option<u32>)>,
    clusters: usize,
    words: usize,
) -> Vec<Vector> {
    let mut grouped = vec![Vec::new(); clusters];
    for (vector, label) in members {
        if let Some(label) = label {
            grouped[label as usize].push(vector);
        }
    }
    let mut sums = redian_graph::Tally::new(words);
    let mean = |members: Vec<&Vector>| {
        (members.iter().copied().flatten()).for_each(|&(word, weight)| sums.add(word, weight));
        let mut mean = Vec::from_iter(
            sums.drain()
                .map(|(word, sum)| (word, (sum / members.len() as f64) as f32)),
        );
        mean.sort_unstable_by_key(|cell| cell.0);
        mean
    };
    grouped.into_iter().map(mean).collect()
}

pub(crate) fn weight_in(vector: &Vector, word: u32) -> f32 {
    let place = vector.binary_search_by_key(&word, |cell| cell.0);
    place.map_or(0.0, |place| vector[place].1)
}

pub(crate) fn dot(a: &Vector, b: &Vector) -> f32 {
    a.iter()
        .map(|&(word, weight)| weight * weight_in(b, word))
        .sum()
}

/// Each cluster's words, by how much more weight they have in it than in the whole sample. These
/// vectors have length 1. Unlike centroids, those of unrelated themes share next to nothing.
pub(crate) fn profiles(sample: &Sample, labels: &[Option<u32>], clusters: usize) -> Vec<Vector> {
    const PROFILE_WORDS: usize = 200;
    let (vectors, words) = (sample.vectors.values(), sample.idf.len());
    let all = means(vectors.clone().map(|vector| (vector, Some(0))), 1, words).remove(0);
    // Only half of the usual weight is taken off, so that a sample's only theme still has words.
    let profile = |mean: Vector| {
        let excess = mean
            .into_iter()
            .map(|(word, weight)| (word, weight - 0.5 * weight_in(&all, word)));
        heaviest_unit(excess.filter(|cell| cell.1 > 0.0).collect(), PROFILE_WORDS)
    };
    means(vectors.zip(labels.iter().copied()), clusters, words)
        .into_iter()
        .map(profile)
        .collect()
}
