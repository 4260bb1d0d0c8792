//! A map of the papers, on which neighbours in the graph lie close together.
//!
//! The sample is laid out as UMAP does it (McInnes, Healy and Melville, 2018), but with Cauchy's
//! kernel, which needs no power. Any other paper is put among its nearest in the sample.

use rayon::prelude::*;
use redian_graph::{Graph, Random, layout, mix, normalise};

use crate::Sample;
use crate::neighbours::{Neighbours, compare, largest};
use crate::sample::{Vector, by_word};

const NEAREST: usize = 15;
const EPOCHS: usize = 120;
/// The random papers that push one away, each time that a neighbour pulls it.
const REPULSIONS: usize = 5;
/// At full weight, the themes of one field run into one another, and their labels point at nothing.
const BETWEEN_GROUPS: f32 = 0.25;
const START_RADIUS: f32 = 10.0;
/// A paper outside the sample is placed by so many in it.
const ANCHORS: usize = 6;

type Point = [f32; 2];

pub struct PaperMap {
    pub(crate) sample: Sample,
    pub(crate) neighbours: Neighbours,
    /// Of the sample's papers, from −1 to 1.
    places: Vec<Point>,
}

impl PaperMap {
    /// `groups` has a number for each paper of the sample, such as its topic. They give the first
    /// arrangement, and links between two of them pull less.
    pub fn new(sample: Sample, groups: &[u32]) -> Self {
        let neighbours = Neighbours::of(&sample);
        let weighted = Vec::from_iter(
            neighbours
                .by_words
                .iter()
                .map(|list| memberships(&list[..list.len().min(NEAREST)])),
        );
        let links = || {
            (0..).zip(&weighted).flat_map(|(paper, list)| {
                list.iter().map(move |&(other, weight)| {
                    let is_inner = groups[paper as usize] == groups[other as usize];
                    (
                        paper,
                        other,
                        if is_inner {
                            weight
                        } else {
                            BETWEEN_GROUPS * weight
                        },
                    )
                })
            })
        };
        let graph = Graph::new(weighted.len(), links);
        let mut places = start(&graph, groups);
        descend(&graph, &mut places);
        let mut places = Vec::from_iter(places.iter().map(|place| place.map(f64::from)));
        pull_in_outliers(&mut places);
        normalise(&mut places);
        let places = places.iter().map(|place| place.map(|x| x as f32)).collect();
        Self {
            sample,
            neighbours,
            places,
        }
    }

    pub fn sample(&self) -> &Sample {
        &self.sample
    }

    /// In the order of the sample's documents.
    pub fn places(&self) -> &[Point] {
        &self.places
    }

    /// The place of every document, given all their vectors in order.
    pub fn place_all(&self, vectors: &[Vector]) -> Vec<Point> {
        let sampled = Vec::from_iter(self.sample.documents());
        let index = by_word(self.sample.vectors.values(), self.sample.idf.len());
        let spacing = 1.0 / (sampled.len().max(1) as f32).sqrt();
        let place = |cosines: &mut Vec<f32>, (document, vector): (usize, &Vector)| {
            if let Ok(place) = sampled.binary_search(&(document as u64)) {
                return self.places[place];
            }
            // The commonest words take most of the time, and tell least.
            let telling = vector
                .iter()
                .filter(|cell| 12 * index[cell.0 as usize].len() <= sampled.len());
            compare(&Vec::from_iter(telling.copied()), &index, cosines);
            let anchors = Vec::from_iter(
                largest(cosines, ANCHORS, document)
                    .iter()
                    .map(|&(other, cosine)| (self.places[other as usize], cosine)),
            );
            let mut random = Random::new(mix(document as u64));
            densest(&anchors, 3.0 * spacing)
                .map(|x| x + 0.7 * spacing * (noise(&mut random) + noise(&mut random)))
        };
        vectors
            .par_iter()
            .enumerate()
            .map_init(|| vec![0.0; sampled.len()], place)
            .collect()
    }
}

fn noise(random: &mut Random) -> f32 {
    random.below(2001) as f32 / 1000.0 - 1.0
}

fn squared_distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])
}

/// The middle of the largest huddle among weighted points. Their mean could lie between two themes.
fn densest(points: &[(Point, f32)], reach: f32) -> Point {
    let pulls = |at: Point| {
        points.iter().map(move |&(other, weight)| {
            let nearness = 1.0 / (1.0 + squared_distance(at, other) / (reach * reach));
            (other, weight * nearness * nearness)
        })
    };
    let support = |at: &Point| pulls(*at).map(|pull| pull.1).sum::<f32>();
    let best = points
        .iter()
        .map(|point| point.0)
        .max_by(|a, b| support(a).total_cmp(&support(b)));
    best.map_or([0.0; 2], |best| {
        [0, 1]
            .map(|axis| pulls(best).map(|(at, pull)| pull * at[axis]).sum::<f32>() / support(&best))
    })
}

/// Weights that fall from 1 for the nearest, and sum to the binary logarithm of their number.
fn memberships(nearest: &[(u32, f32)]) -> Vec<(u32, f32)> {
    let weights = |scale: f32| {
        nearest
            .iter()
            .map(move |&(other, cosine)| (other, libm::expf((cosine - nearest[0].1) / scale)))
    };
    let (wanted, mut low, mut high) = (libm::log2f(nearest.len() as f32 + 1.0), 1e-4f32, 4.0f32);
    for _ in 0..10 {
        let middle = (low * high).sqrt();
        match weights(middle).map(|it| it.1).sum::<f32>() > wanted {
            true => high = middle,
            false => low = middle,
        }
    }
    weights(high).collect()
}

fn start(graph: &Graph, groups: &[u32]) -> Vec<Point> {
    /// Laying out more groups would take longer than the papers do.
    const MOST_GROUPS: u32 = 300;
    let mut groups = Vec::from_iter(groups.iter().map(|group| group % MOST_GROUPS));
    let count = redian_graph::renumber(&mut groups);
    let joined = graph.contracted(&groups);
    let links = || {
        (0..count).flat_map(|one| {
            joined
                .links(one)
                .iter()
                .map(move |link| (one as u32, link.0, link.1))
        })
    };
    let (centres, mut random) = (layout(&Graph::new(count, links)), Random::new(0));
    let spread = START_RADIUS / (count as f32).sqrt();
    let place = |&group: &u32| {
        centres[group as usize].map(|x| START_RADIUS * x as f32 + spread * noise(&mut random))
    };
    groups.iter().map(place).collect()
}

fn descend(graph: &Graph, places: &mut [Point]) {
    let mut random = Random::new(1);
    for epoch in 0..EPOCHS {
        let rate = 1.0 - epoch as f32 / EPOCHS as f32;
        for paper in 0..places.len() {
            let mut at = places[paper];
            for &(other, weight) in graph.links(paper) {
                // A link pulls in a part of the epochs that is its weight.
                if ((epoch + 1) as f32 * weight) as u32 == (epoch as f32 * weight) as u32 {
                    continue;
                }
                let to = &mut places[other as usize];
                let pull = 2.0 * rate / (1.0 + squared_distance(at, *to));
                let step = [0, 1].map(|axis| pull.min(0.5) * (to[axis] - at[axis]));
                (at, *to) = (
                    [at[0] + step[0], at[1] + step[1]],
                    [to[0] - step[0], to[1] - step[1]],
                );
                // The pushes are summed before they are applied, so that their divisions overlap.
                let mut away = [0.0; 2];
                for _ in 0..REPULSIONS {
                    let from = places[random.below(places.len())];
                    let squared = squared_distance(at, from);
                    let push = 2.0 / ((0.01 + squared) * (1.0 + squared));
                    away = [0, 1]
                        .map(|axis| away[axis] + (push * (at[axis] - from[axis])).clamp(-4.0, 4.0));
                }
                at = [at[0] + rate * away[0], at[1] + rate * away[1]];
            }
            places[paper] = at;
        }
    }
}

/// A few papers that resemble no others drift far out, and would leave the rest a small part of the map.
fn pull_in_outliers(places: &mut [[f64; 2]]) {
    normalise(places);
    let radius = |place: &[f64; 2]| (place[0] * place[0] + place[1] * place[1]).sqrt();
    let mut radii = Vec::from_iter(places.iter().map(radius));
    radii.sort_by(f64::total_cmp);
    let edge = radii.get(radii.len() * 9 / 10).copied().unwrap_or(1.0);
    for place in places.iter_mut().filter(|place| radius(place) > edge) {
        let factor = (edge + 0.35 * (radius(place) - edge)) / radius(place);
        *place = place.map(|x| x * factor);
    }
}
