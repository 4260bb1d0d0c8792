//! Collocations: runs of units that occur together far more often than chance would have it.

use foldhash::{HashMap, HashSet};

use crate::segment::PAUSE;

const MAX_LENGTH: usize = 5;
/// The least normalised pointwise mutual information between the two sides of any cut of a run.
const MIN_COHESION: f64 = 0.42;
const MIN_DOCUMENTS: u32 = 5;
/// In a large sample a run must also be in one of this many documents.
const ONE_DOCUMENT_IN: usize = 2000;
/// Words that merely share a theme occur in either order, so a pair must be this many times
/// commoner than its reverse.
const MIN_ORDER_RATIO: u32 = 5;
/// A run that is followed by the same unit in this share of its uses is a fragment, like "support
/// vector".
const FRAGMENT_SHARE: f64 = 0.8;
/// A word that ends this share of a collocation's uses belongs to it however common it is, like
/// the last of "hidden Markov model".
const HEAD_SHARE: f64 = 0.4;

/// A document, and a position in it.
type Place = (usize, usize);

#[derive(Default)]
struct Gram {
    count: u32,
    documents: u32,
    last_document: u32,
}

/// The length and the places of each collocation. The order of `documents` changes only the
/// order of the result.
pub(crate) fn find(
    documents: &[Vec<u32>],
    may_follow: impl Fn(u32) -> bool,
) -> Vec<(usize, Vec<Place>)> {
    let min_documents = MIN_DOCUMENTS.max((documents.len() / ONE_DOCUMENT_IN) as u32);
    let total = documents.iter().map(Vec::len).sum::<usize>() as f64;
    let mut unit_counts = vec![
        0_u32;
        documents
            .iter()
            .flatten()
            .max()
            .map_or(0, |&unit| unit as usize + 1)
    ];
    documents
        .iter()
        .flatten()
        .for_each(|&unit| unit_counts[unit as usize] += 1);
    let usable = |unit: u32| unit != PAUSE && unit_counts[unit as usize] >= min_documents;

    // A run is frequent only if both of its shorter runs are, so each length looks at fewer places.
    let mut starts: Vec<(u32, u32)> = Vec::new();
    for (document, units) in documents.iter().enumerate() {
        starts.extend(
            (0..units.len())
                .filter(|&at| usable(units[at]))
                .map(|at| (document as u32, at as u32)),
        );
    }
    let mut counts: HashMap<&[u32], u32> = HashMap::default();
    let mut cohesive: HashMap<&[u32], Vec<Place>> = HashMap::default();
    let mut fragments = Vec::new();
    let mut unordered: HashSet<&[u32]> = HashSet::default();
    for length in 2..=MAX_LENGTH + 1 {
        let run_at =
            |(document, at): (u32, u32)| &documents[document as usize][at as usize..][..length];
        starts = starts
            .windows(2)
            .filter(|pair| pair[1] == (pair[0].0, pair[0].1 + 1))
            .map(|pair| pair[0])
            .filter(|&start| may_follow(run_at(start)[1]))
            .collect();
        let mut ids: HashMap<&[u32], u32> = HashMap::default();
        let mut grams: Vec<Gram> = Vec::new();
        let mut gram_at = Vec::with_capacity(starts.len());
        for &start in &starts {
            let id = *ids.entry(run_at(start)).or_insert_with(|| {
                grams.push(Gram::default());
                grams.len() as u32 - 1
            });
            let gram = &mut grams[id as usize];
            gram.documents += u32::from(gram.count == 0 || gram.last_document != start.0);
            gram.count += 1;
            gram.last_document = start.0;
            gram_at.push(id as usize);
        }

        let mut is_cohesive = vec![false; grams.len()];
        for (&run, &id) in ids
            .iter()
            .filter(|&(_, &id)| grams[id as usize].documents >= min_documents)
        {
            let count = grams[id as usize].count;
            let count_of = |part: &[u32]| {
                f64::from(if let [unit] = part {
                    unit_counts[*unit as usize]
                } else {
                    counts[part]
                })
            };
            let cohesion = |cut: usize| {
                let chance = count_of(&run[..cut]) * count_of(&run[cut..]) / total;
                libm::log(f64::from(count) / chance) / libm::log(total / f64::from(count))
            };
            if length == 2 {
                let reversed = ids
                    .get(&[run[1], run[0]][..])
                    .map_or(0, |&id| grams[id as usize].count);
                if count / MIN_ORDER_RATIO < reversed {
                    unordered.insert(run);
                }
            }
            let ordered = run.windows(2).all(|pair| !unordered.contains(pair));
            let opening = &run[..length - 1];
            let completes = cohesive.contains_key(opening)
                && f64::from(count) >= HEAD_SHARE * count_of(opening);
            if ordered && (completes || (1..length).all(|cut| cohesion(cut) >= MIN_COHESION)) {
                is_cohesive[id as usize] = true;
                let parts = [opening, &run[1..]];
                fragments.extend(
                    parts
                        .into_iter()
                        .filter(|part| f64::from(count) >= FRAGMENT_SHARE * count_of(part)),
                );
            }
            counts.insert(run, count);
        }
        let mut gram_ids = gram_at.into_iter();
        starts.retain(|&start| {
            let id = gram_ids.next().expect("each start has a gram");
            if is_cohesive[id] && length <= MAX_LENGTH {
                cohesive
                    .entry(run_at(start))
                    .or_default()
                    .push((start.0 as usize, start.1 as usize));
            }
            grams[id].documents >= min_documents
        });
    }
    for fragment in fragments {
        cohesive.remove(fragment);
    }
    cohesive
        .into_iter()
        .map(|(run, places)| (run.len(), places))
        .collect()
}
