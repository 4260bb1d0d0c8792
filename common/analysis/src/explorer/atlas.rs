//! Every paper's place on the map, the words that label its regions, and each paper's nearest.

use rayon::prelude::*;
use redian_graph::Tally;
use redian_model::Result;
use redian_themes::{PaperMap, Vector};
use serde::Serialize;

use super::Topics;
use crate::{RunView, Suggestion, paper_map};

/// The map is cut into so many cells a side, for the labels of each zoom.
const GRIDS: [usize; 4] = [12, 24, 48, 96];
const LEAST_PAPERS: usize = 3;

pub struct Atlas {
    /// From −1 to 1.
    pub places: Vec<[f32; 2]>,
    pub labels: Vec<Label>,
    vectors: Vec<Vector>,
    map: PaperMap,
    words: usize,
}

/// The word that best sets a region's papers apart.
#[derive(Serialize)]
pub struct Label {
    pub word: String,
    pub place: [f32; 2],
    /// The cells a side of the grid that it labels. A finer grid suits a closer view.
    pub grid: usize,
}

impl Atlas {
    /// `trained` is a view without edits.
    pub fn new(trained: &RunView) -> Result<Self> {
        let corpus = trained.corpus()?;
        let documents: Vec<Vec<u32>> = corpus.documents()?.collect::<Result<_>>()?;
        if documents.len() as u64 != trained.trained().document_count() {
            return Err(corpus.mismatch());
        }
        let weighing = trained.sample();
        let (map, vectors) = rayon::join(
            || paper_map::map_papers(trained, &documents),
            || {
                documents
                    .par_iter()
                    .map(|words| weighing.vector(words))
                    .collect::<Vec<_>>()
            },
        );
        let (map, vocabulary) = (map?, trained.trained().fitted().pipeline.words());
        let mut atlas = Self {
            places: map.place_all(&vectors),
            labels: Vec::new(),
            vectors,
            map,
            words: vocabulary.len(),
        };
        let mut totals = vec![0.0; vocabulary.len()];
        (atlas.vectors.iter().flatten())
            .for_each(|&(word, weight)| totals[word as usize] += f64::from(weight));
        atlas.labels = GRIDS
            .par_iter()
            .flat_map_iter(|&grid| atlas.label(grid, &totals, vocabulary))
            .collect();
        Ok(atlas)
    }

    /// Those of the fullest cells first.
    fn label(&self, grid: usize, totals: &[f64], vocabulary: &[String]) -> Vec<Label> {
        let cell =
            |paper: usize| self.places[paper].map(|x| ((x + 1.0) / 2.0 * grid as f32) as usize);
        let mut papers = Vec::from_iter(0..self.places.len());
        papers.sort_by_cached_key(|&paper| cell(paper));
        let mut cells = Vec::from_iter(papers.chunk_by(|&a, &b| cell(a) == cell(b)));
        cells.sort_by_key(|papers| !papers.len());
        let mut sums = Tally::new(self.words);
        let label = |papers: &[usize]| {
            (papers.iter().flat_map(|&paper| &self.vectors[paper]))
                .for_each(|&(word, weight)| sums.add(word, weight));
            let score =
                |&(word, sum): &(u32, f64)| sum * (sum / totals[word as usize]).sqrt().sqrt();
            let (word, _) = sums.drain().max_by(|a, b| score(a).total_cmp(&score(b)))?;
            let holders = Vec::from_iter(papers.iter().filter(|&&paper| {
                self.vectors[paper]
                    .binary_search_by_key(&word, |it| it.0)
                    .is_ok()
            }));
            let place = [0, 1].map(|axis| {
                holders
                    .iter()
                    .map(|&&paper| self.places[paper][axis])
                    .sum::<f32>()
                    / holders.len() as f32
            });
            (holders.len() >= LEAST_PAPERS).then(|| Label {
                word: vocabulary[word as usize].clone(),
                place,
                grid,
            })
        };
        cells
            .into_iter()
            .filter(|papers| papers.len() >= LEAST_PAPERS)
            .filter_map(label)
            .collect()
    }

    /// A paper's distinct words.
    pub fn words(&self, paper: usize) -> Vec<u32> {
        self.vectors[paper].iter().map(|cell| cell.0).collect()
    }

    /// The shown papers that are most like this one, by the cosine of their TF-IDF vectors.
    pub fn nearest(&self, paper: usize, topics: &Topics, wanted: usize) -> Vec<usize> {
        let mut weights = vec![0.0; self.words];
        self.vectors[paper]
            .iter()
            .for_each(|&(word, weight)| weights[word as usize] = weight);
        let cosine = |other: usize| {
            self.vectors[other]
                .iter()
                .map(|&(word, weight)| weight * weights[word as usize])
                .sum::<f32>()
        };
        let others = (0..self.vectors.len())
            .into_par_iter()
            .filter(|&other| other != paper && topics.main(other).is_some());
        let mut all: Vec<_> = others
            .map(|other| (!cosine(other).to_bits(), other))
            .filter(|it| it.0 != !0)
            .collect();
        all.par_sort_unstable();
        all.into_iter().take(wanted).map(|it| it.1).collect()
    }

    pub fn suggestions(&self, topics: &Topics) -> Vec<Suggestion> {
        let sampled = Vec::from_iter(
            self.map
                .sample()
                .documents()
                .map(|document| topics.main(document as usize)),
        );
        paper_map::suggest(
            &topics.view,
            &self.map,
            &sampled,
            topics.ranking.background_topic,
        )
    }
}
