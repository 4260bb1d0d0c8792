//! Each paper's nearest papers by cosine, and the graph that links them.

use std::sync::Arc;

use rayon::prelude::*;
use redian_graph::{Graph, mix};

use crate::sample::by_word;
use crate::{RESAMPLE_SHARE, Sample, SentenceVectors};

/// With many links that fade by rank, a few more or fewer papers change the graph less than they
/// do with a short list that ends abruptly.
const MOST_LINKS: usize = 60;
const BLOCK: usize = 32;

/// For each paper of a sample, the others that are most like it, nearest first.
pub(crate) struct Neighbours {
    pub by_words: Vec<Vec<(u32, f32)>>,
    by_embeddings: Option<Vec<Vec<(u32, f32)>>>,
}

impl Neighbours {
    pub fn of(sample: &Sample) -> Self {
        Self::of_some(sample, |_| true)
    }

    /// Papers whose places are not wanted get empty lists, but are still others' neighbours.
    pub fn of_some(sample: &Sample, is_wanted: impl Fn(usize) -> bool + Sync) -> Self {
        let vectors = Vec::from_iter(sample.vectors.values());
        let index = by_word(vectors.iter().copied(), sample.idf.len());
        // A resample lacks some of them, and still needs a full list.
        let wanted = (links_for(vectors.len()) as f64 / RESAMPLE_SHARE).ceil() as usize;
        let nearest = |cosines: &mut Vec<f32>, paper: usize| {
            if !is_wanted(paper) {
                return Vec::new();
            }
            compare(vectors[paper], &index, cosines);
            cosines[paper] = 0.0;
            largest(cosines, wanted, paper)
        };
        let papers = (0..vectors.len()).into_par_iter();
        let by_embeddings = |it: &Arc<SentenceVectors>| {
            it.neighbours(&Vec::from_iter(sample.documents()), wanted, &is_wanted)
        };
        Self {
            by_words: papers
                .map_init(|| vec![0.0; vectors.len()], nearest)
                .collect(),
            by_embeddings: sample.embedded.as_ref().map(by_embeddings),
        }
    }

    /// The graph among these papers, whose nodes are their places in the list. Each makes up to
    /// `most` links, and `weigh` turns a cosine into a link's weight.
    pub(crate) fn graph(&self, papers: &[u32], most: usize, weigh: fn(f32) -> f32) -> Graph {
        let graph = |lists| graph(lists, papers, most, weigh);
        match &self.by_embeddings {
            None => graph(&self.by_words),
            Some(lists) => graph(&self.by_words).evenly_with(&graph(lists)),
        }
    }

    /// The words' part of that graph and the embeddings', if there are any.
    pub(crate) fn parts(
        &self,
        papers: &[u32],
        most: usize,
        weigh: fn(f32) -> f32,
    ) -> Option<[Graph; 2]> {
        let lists = [&self.by_words, self.by_embeddings.as_ref()?];
        Some(lists.map(|lists| graph(lists, papers, most, weigh)))
    }
}

fn graph(lists: &[Vec<(u32, f32)>], papers: &[u32], most: usize, weigh: fn(f32) -> f32) -> Graph {
    let mut nodes = vec![None; lists.len()];
    for (&paper, node) in papers.iter().zip(0..) {
        nodes[paper as usize] = Some(node);
    }
    let nodes = &nodes;
    let links_of = |(&paper, node): (&u32, u32)| {
        let present = lists[paper as usize].iter();
        let present = present.filter_map(|&(other, cosine)| Some((nodes[other as usize]?, cosine)));
        present.zip(0..most).map(move |((other, cosine), rank)| {
            let fading = 1.0 - rank as f32 / most as f32;
            (node, other, fading * weigh(cosine))
        })
    };
    Graph::new(papers.len(), || papers.iter().zip(0..).flat_map(links_of))
}

/// Sets the cosine of a vector with each of those in the index.
pub(crate) fn compare(vector: &[(u32, f32)], index: &[Vec<(u32, f32)>], cosines: &mut [f32]) {
    cosines.fill(0.0);
    for &(word, weight) in vector {
        for &(other, theirs) in &index[word as usize] {
            cosines[other as usize] += weight * theirs;
        }
    }
}

/// In a small corpus, a long list would link every paper to every other.
pub(crate) fn links_for(papers: usize) -> usize {
    (6 * papers).isqrt().clamp(1, MOST_LINKS)
}

/// The `wanted` largest positive cosines, falling. Each paper breaks ties in an order of its own,
/// or all that share one word would link to the same few.
pub(crate) fn largest(cosines: &[f32], wanted: usize, paper: usize) -> Vec<(u32, f32)> {
    let key = |&(other, cosine): &(u32, f32)| {
        (
            !cosine.to_bits(),
            mix((paper as u64) << 32 | u64::from(other)),
        )
    };
    let (mut best, mut least) = (Vec::with_capacity(4 * wanted), f32::MIN_POSITIVE);
    for (block, first) in cosines.chunks(BLOCK).zip((0..).step_by(BLOCK)) {
        // Most blocks hold no candidate, which a test without branches finds quickly.
        if !block.iter().fold(false, |any, &it| any | (it >= least)) {
            continue;
        }
        for (&cosine, other) in block.iter().zip(first..) {
            if cosine >= least {
                best.push((other, cosine));
                if best.len() == 4 * wanted {
                    least = best.select_nth_unstable_by_key(wanted - 1, key).1.1;
                    best.truncate(wanted);
                }
            }
        }
    }
    best.sort_unstable_by_key(key);
    best[..wanted.min(best.len())].to_vec()
}

#[cfg(test)]
mod tests {
    use redian_graph::Random;

    use super::*;

    #[test]
    fn the_nearest_are_those_that_comparing_every_pair_finds() {
        const WORDS: usize = 90;
        let mut random = Random::new(3);
        let mut text =
            |_| Vec::from_iter((0..3 + random.below(20)).map(|_| random.below(WORDS) as u32));
        let texts = Vec::from_iter((0..400).map(&mut text));
        let frequency = |word| texts.iter().filter(|text| text.contains(&word)).count() as u64;
        let mut sample = Sample::new(400, (0..WORDS as u32).map(frequency));
        (0..)
            .zip(&texts)
            .for_each(|(number, text)| sample.add(number, text));
        let weight = |text: &[u32], word| match text.iter().filter(|&&it| it == word).count() {
            0 => 0.0,
            count => {
                (1.0 + (count as f64).ln()) * (1.0 + (401.0 / (1.0 + frequency(word) as f64)).ln())
            }
        };
        let dense =
            |text: &Vec<u32>| Vec::from_iter((0..WORDS as u32).map(|word| weight(text, word)));
        let dense = Vec::from_iter(texts.iter().map(dense));
        let dot = |a: usize, b: usize| {
            dense[a]
                .iter()
                .zip(&dense[b])
                .map(|(x, y)| x * y)
                .sum::<f64>()
        };
        let cosine = |a, b| dot(a, b) / (dot(a, a) * dot(b, b)).sqrt();
        for (paper, found) in Neighbours::of(&sample)
            .by_words
            .iter()
            .enumerate()
            .step_by(7)
        {
            let mut all = Vec::from_iter(
                (0..400)
                    .filter(|&it| it != paper)
                    .map(|it| cosine(paper, it)),
            );
            all.sort_by(|a, b| b.total_cmp(a));
            assert!(found.len() >= 49);
            for (&(other, found), expected) in found.iter().zip(all) {
                assert!((f64::from(found) - expected).abs() < 1e-5);
                assert!((cosine(paper, other as usize) - expected).abs() < 1e-5);
            }
        }
    }
}
