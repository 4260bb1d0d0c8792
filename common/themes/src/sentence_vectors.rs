//! The papers' embeddings, and each paper's nearest among those of its own language.

use std::collections::BTreeMap;

use rayon::prelude::*;
use redian_types::{Embedding, are_two_languages};
use serde::{Deserialize, Serialize};

use crate::neighbours::largest;

/// Unit vectors are compared as integers of this length, which is fast and exact.
const LENGTH: f32 = 16_384.0;
/// So many papers share one pass over the others.
const PAPERS_AT_ONCE: usize = 16;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct SentenceVectors {
    /// By document: the place of its centre, and its embedding.
    papers: BTreeMap<u64, (usize, Embedding)>,
    centres: Vec<Vec<f32>>,
}

impl SentenceVectors {
    /// From each document's number, whether it is in Chinese, and its embedding.
    pub fn new(papers: Vec<(u64, bool, Embedding)>) -> Self {
        let chinese = papers.iter().filter(|paper| paper.1).count();
        let are_two = are_two_languages([papers.len() - chinese, chinese].map(|it| it as u64));
        let paper = |(number, is_chinese, it)| (number, (usize::from(are_two && is_chinese), it));
        let mut vectors = Self {
            papers: papers.into_iter().map(paper).collect(),
            centres: Vec::new(),
        };
        let language = |number| Some(vectors.papers[&number].0);
        let centres = vectors.centroids(1 + usize::from(are_two), language);
        vectors.centres = centres.into_iter().map(|(_, centre)| centre).collect();
        vectors
    }

    pub fn get(&self, document: u64) -> Option<&Embedding> {
        Some(&self.papers.get(&document)?.1)
    }

    /// The mean of the unit vectors: one for all papers, or one for the others and one for the Chinese.
    pub fn centres(&self) -> &[Vec<f32>] {
        &self.centres
    }

    /// For each cluster: the place of the centre that most of its papers have, and the mean of
    /// their unit vectors, which is empty if there is none.
    pub fn centroids(
        &self,
        clusters: usize,
        cluster: impl Fn(u64) -> Option<usize>,
    ) -> Vec<(usize, Vec<f32>)> {
        let mut sums = vec![[(0u32, Vec::<f64>::new()), (0, Vec::new())]; clusters];
        for (&document, (language, embedding)) in &self.papers {
            if let Some(cluster) = cluster(document) {
                let (count, sum) = &mut sums[cluster][*language];
                *count += 1;
                sum.resize(embedding.dimensions(), 0.0);
                (sum.iter_mut().zip(embedding.unit())).for_each(|(sum, it)| *sum += f64::from(it));
            }
        }
        let centroid = |sums: [(u32, Vec<f64>); 2]| {
            let language = usize::from(sums[1].0 > sums[0].0);
            let (count, sum) = &sums[language];
            (
                language,
                sum.iter()
                    .map(|it| (it / f64::from(*count)) as f32)
                    .collect(),
            )
        };
        sums.into_iter().map(centroid).collect()
    }

    /// For each of `documents`, the places of its `wanted` nearest, with the cosines about their
    /// centre. Links between languages would join unrelated papers, so there are none.
    pub(crate) fn neighbours(
        &self,
        documents: &[u64],
        wanted: usize,
        is_wanted: impl Fn(usize) -> bool + Sync,
    ) -> Vec<Vec<(u32, f32)>> {
        let centred = |document| {
            let (language, embedding) = self.papers.get(document)?;
            let direction = Embedding::direction(&embedding.unit(), &self.centres[*language]);
            let integers = direction.iter().map(|it| (it * LENGTH).round() as i16);
            Some((*language, Vec::from_iter(integers)))
        };
        let vectors: Vec<_> = documents.par_iter().map(centred).collect();
        let nearest = |first: usize| {
            let papers = first..vectors.len().min(first + PAPERS_AT_ONCE);
            let mut cosines = vec![vec![0.0; vectors.len()]; papers.len()];
            for (other, theirs) in vectors.iter().enumerate() {
                for (paper, cosines) in papers.clone().zip(&mut cosines) {
                    if let (Some(own), Some(theirs)) = (&vectors[paper], theirs)
                        && own.0 == theirs.0
                        && paper != other
                        && is_wanted(paper)
                    {
                        cosines[other] = product(&own.1, &theirs.1) as f32 / (LENGTH * LENGTH);
                    }
                }
            }
            (papers.zip(cosines)).map(move |(paper, cosines)| largest(&cosines, wanted, paper))
        };
        let firsts = (0..vectors.len()).into_par_iter().step_by(PAPERS_AT_ONCE);
        firsts.flat_map_iter(nearest).collect()
    }
}

fn product(a: &[i16], b: &[i16]) -> i32 {
    let products = a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b));
    products.fold(0, i32::wrapping_add)
}

#[cfg(test)]
mod tests {
    use redian_graph::Random;

    use super::*;

    #[test]
    fn the_nearest_are_those_of_the_same_language_about_its_mean() {
        let mut random = Random::new(5);
        let is_chinese = |paper: usize| paper.is_multiple_of(3);
        let mut point = |paper: usize| {
            let offset = if is_chinese(paper) { 90.0 } else { -20.0 };
            let values = Vec::from_iter((0..21).map(|_| offset + random.below(100) as f64));
            let length = values.iter().map(|it| it * it).sum::<f64>().sqrt();
            Vec::from_iter(values.iter().map(|it| it / length))
        };
        let points = Vec::from_iter((0..120).map(&mut point));
        let alike = |paper| (0..120).filter(move |&it| is_chinese(it) == is_chinese(paper));
        let centred = |paper: usize| {
            let mean = |at: usize| {
                alike(paper).map(|it| points[it][at]).sum::<f64>() / alike(paper).count() as f64
            };
            Vec::from_iter((0..21).map(|at| points[paper][at] - mean(at)))
        };
        let centred = Vec::from_iter((0..120).map(centred));
        let dot = |a: usize, b: usize| {
            centred[a]
                .iter()
                .zip(&centred[b])
                .map(|(x, y)| x * y)
                .sum::<f64>()
        };
        let cosine = |a, b| dot(a, b) / (dot(a, a) * dot(b, b)).sqrt();
        let paper = |it: usize| {
            let values = Vec::from_iter(points[it].iter().map(|&value| value as f32));
            (it as u64, is_chinese(it), Embedding::new(&values).unwrap())
        };
        let vectors = SentenceVectors::new((0..120).map(paper).collect());
        // The last document has no embedding.
        let found = vectors.neighbours(&Vec::from_iter(0..121), 5, |_| true);
        assert!(found[120].is_empty());
        for (paper, found) in found[..120].iter().enumerate() {
            let others = alike(paper).filter(|&it| it != paper);
            let mut all = Vec::from_iter(others.map(|it| cosine(paper, it)));
            all.sort_by(|a, b| b.total_cmp(a));
            assert_eq!(found.len(), 5);
            for (&(other, found), expected) in found.iter().zip(all) {
                assert!((f64::from(found) - expected).abs() < 1e-3);
                assert!((cosine(paper, other as usize) - expected).abs() < 1e-3);
            }
        }
    }
}
