//! Applying a saved network.

use rayon::prelude::*;
use redian_classify::Linear;
use redian_job::Result;
use redian_model::classifier::Network;
use redian_neural::cnn::Convolution;
use redian_text::Sentences;

use super::filter::{Scorer, keep};
use crate::features::Row;

/// The words that speak for a class are sought among so many of the commonest.
const COMMON_WORDS: usize = 3000;

/// From texts to the features of the softmax layer.
pub(crate) struct Reader<'a> {
    filter: Option<(Scorer<'a>, f32)>,
    convolution: Convolution<'a>,
}

impl<'a> Reader<'a> {
    pub fn new(network: &'a Network) -> Result<Self> {
        let filter = match &network.filter {
            Some(filter) => Some((Scorer::new(&filter.topics)?, filter.threshold)),
            None => None,
        };
        Ok(Self {
            filter,
            convolution: convolution(network),
        })
    }

    pub fn rows(&self, texts: Vec<Sentences>) -> Vec<Row> {
        let filtered = |text: Sentences| match &self.filter {
            Some((scorer, threshold)) => keep(&text.words, &scorer.scores(&text), *threshold),
            None => text.words,
        };
        let texts: Vec<Vec<u32>> = texts.into_iter().map(filtered).collect();
        rows(&self.convolution, &texts)
    }
}

fn convolution(network: &Network) -> Convolution<'_> {
    Convolution {
        dimensions: network.dimensions,
        vectors: &network.vectors,
        filters: &network.filters,
        biases: &network.biases,
    }
}

fn rows(convolution: &Convolution, texts: &[Vec<u32>]) -> Vec<Row> {
    let row = |(features, text): (Vec<f32>, &Vec<u32>)| match text.is_empty() {
        true => Row::new(),
        false => (0..).zip(features).collect(),
    };
    convolution
        .features(texts)
        .into_iter()
        .zip(texts)
        .map(row)
        .collect()
}

/// By class: the common words that, as texts of their own, are most surely given to it.
pub(crate) fn telling_words(network: &Network, output: &Linear, most: usize) -> Vec<Vec<usize>> {
    let words = COMMON_WORDS.min(network.vectors.len() / network.dimensions);
    let texts: Vec<Vec<u32>> = (0..words as u32).map(|word| vec![word]).collect();
    let rows = rows(&convolution(network), &texts)
        .into_par_iter()
        .enumerate();
    let mut predictions: Vec<_> = rows
        .filter_map(|(word, row)| Some((word, output.predict_softmax(&row)?)))
        .collect();
    predictions.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
    let mut found = vec![Vec::new(); output.biases().len()];
    for (word, prediction) in predictions {
        found[prediction.class].push(word);
        found[prediction.class].truncate(most);
    }
    found
}
