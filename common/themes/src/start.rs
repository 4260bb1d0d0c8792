//! Gives every paper of the corpus its cluster.

use redian_graph::Tally;
use serde::{Deserialize, Serialize};

use crate::Sample;
use crate::sample::{by_word, heaviest_unit, tf_idf};

/// A centroid's lighter words hardly decide anything, and would have to be sent to every worker.
const CENTROID_WORDS: usize = 1000;

/// A paper of the sample keeps its cluster. Any other gets that of the nearest centroid.
#[derive(Serialize, Deserialize)]
pub struct ThemeStart {
    /// By rising document number.
    sampled: Vec<(u64, u16)>,
    clusters: usize,
    idf: Vec<f32>,
    /// By word: its weights in the centroids.
    centroids: Vec<Vec<(u32, f32)>>,
}

impl ThemeStart {
    pub(crate) fn new(sample: &Sample, labels: &[Option<u32>], clusters: usize) -> Self {
        let (mut members, mut sampled) = (vec![Vec::new(); clusters], Vec::new());
        for ((&number, vector), label) in sample.vectors.iter().zip(labels) {
            if let Some(label) = *label {
                members[label as usize].push(vector);
                sampled.push((number, label as u16));
            }
        }
        let mut sums = Tally::new(sample.idf.len());
        let centroid = |members: Vec<&Vec<(u32, f32)>>| {
            (members.into_iter().flatten()).for_each(|&(word, weight)| sums.add(word, weight));
            heaviest_unit(
                sums.drain().map(|(word, sum)| (word, sum as f32)).collect(),
                CENTROID_WORDS,
            )
        };
        let centroids = Vec::from_iter(members.into_iter().map(centroid));
        Self {
            sampled,
            clusters,
            idf: sample.idf.clone(),
            centroids: by_word(centroids.iter(), sample.idf.len()),
        }
    }

    /// Gives these documents their clusters, whether they are in the sample or not.
    pub(crate) fn fix(&mut self, clusters: impl Iterator<Item = (u64, u16)>) {
        let all = std::collections::BTreeMap::from_iter(self.sampled.drain(..).chain(clusters));
        self.sampled = all.into_iter().collect();
    }

    /// That of a document which the graph or an earlier model placed.
    pub fn fixed(&self, document: u64) -> Option<u16> {
        let place = self
            .sampled
            .binary_search_by_key(&document, |paper| paper.0);
        Some(self.sampled[place.ok()?].1)
    }

    /// The clusters of consecutive documents, from 0. None for one that shares no word with any.
    pub fn clusters<'a>(
        &self,
        first: u64,
        documents: impl Iterator<Item = &'a [u32]>,
    ) -> Vec<Option<u16>> {
        let mut cosines = vec![0.0; self.clusters];
        let cluster = |(number, words): (u64, &[u32])| {
            if let Some(cluster) = self.fixed(number) {
                return Some(cluster);
            }
            cosines.fill(0.0);
            for (word, weight) in tf_idf(words, &self.idf) {
                for &(cluster, theirs) in &self.centroids[word as usize] {
                    cosines[cluster as usize] += weight * theirs;
                }
            }
            let nearest = (0..self.clusters).max_by(|&a, &b| cosines[a].total_cmp(&cosines[b]));
            nearest
                .filter(|&cluster| cosines[cluster] > 0.0)
                .map(|cluster| cluster as u16)
        };
        (first..).zip(documents).map(cluster).collect()
    }
}
