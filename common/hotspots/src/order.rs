//! The orders in which topics are ranked.

use serde::{Deserialize, Serialize};

use crate::{Hotspot, Ranking};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RankBy {
    /// By divergence from the background.
    #[default]
    Distinct,
    Share,
    Growth,
    /// By citations, or by downloads where there are none.
    Impact,
    Heat,
}

impl Ranking {
    /// Whether the records have what this order needs.
    pub fn can_rank_by(&self, order: RankBy) -> bool {
        self.hotspots.iter().any(|it| measure(it, order).is_some())
    }

    /// Ranks by [`RankBy::Distinct`] in place of an order that the records do not allow.
    pub fn sort(&mut self, order: RankBy) {
        self.order = Some(order)
            .filter(|&order| self.can_rank_by(order))
            .unwrap_or_default();
        let mut ranks = vec![
            0;
            self.hotspots
                .iter()
                .map(|it| it.topic + 1)
                .max()
                .unwrap_or(0)
        ];
        for (hotspot, rank) in self.sorted(self.order).into_iter().zip(1..) {
            ranks[hotspot.topic] = rank;
        }
        for hotspot in &mut self.hotspots {
            hotspot.rank = ranks[hotspot.topic];
        }
        self.hotspots.sort_by_key(|hotspot| hotspot.rank);
    }

    /// The topics in this order, whatever their ranks.
    pub fn sorted(&self, order: RankBy) -> Vec<&Hotspot> {
        let mut sorted = Vec::from_iter(&self.hotspots);
        if order == RankBy::Heat {
            sorted.sort_by_key(|hotspot| hotspot.heat_rank.unwrap_or(usize::MAX));
            return sorted;
        }
        sorted.sort_by_key(|hotspot| SortKey {
            is_empty: false,
            ..SortKey::new(hotspot, measure(hotspot, order).unwrap_or_default())
        });
        // Only the first place is mended, so that stored runs keep the rest of their order.
        let has_words = |hotspot: &&Hotspot| !hotspot.background && !hotspot.words.is_empty();
        if let Some(first) = sorted.iter().position(has_words) {
            sorted[..=first].rotate_right(1);
        }
        sorted
    }
}

fn measure(hotspot: &Hotspot, order: RankBy) -> Option<f64> {
    match order {
        RankBy::Distinct => Some(hotspot.jsd),
        RankBy::Share => Some(hotspot.own_share()),
        RankBy::Growth => hotspot.growth.map(|growth| growth.slope),
        RankBy::Impact => hotspot.impact.or(hotspot.download_impact),
        RankBy::Heat => Some(hotspot.heat),
    }
}

/// What decides a rank, field by field. The least key comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct SortKey {
    pub background: bool,
    /// It has no word.
    pub is_empty: bool,
    pub tiny: bool,
    pub measure: Falling,
    pub topic: usize,
}

impl SortKey {
    fn new(hotspot: &Hotspot, measure: f64) -> Self {
        Self {
            background: hotspot.background,
            is_empty: hotspot.words.is_empty(),
            tiny: hotspot.tiny,
            measure: Falling(measure),
            topic: hotspot.topic,
        }
    }
}

/// A number that sorts greatest first.
pub struct Falling(pub f64);

impl Ord for Falling {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        other.0.total_cmp(&self.0)
    }
}

impl PartialOrd for Falling {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Falling {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Falling {}

/// Each topic's rank, from 1. There is one key for each topic.
pub fn ranks(keys: impl Iterator<Item = SortKey>) -> Vec<usize> {
    let mut keys = Vec::from_iter(keys);
    keys.sort();
    let mut ranks = vec![0; keys.iter().map(|key| key.topic + 1).max().unwrap_or(0)];
    for (key, rank) in keys.iter().zip(1..) {
        ranks[key.topic] = rank;
    }
    ranks
}

/// Each topic's rank by this heat. The background has none. `hotspots` are in order of topic.
pub fn heat_ranks(hotspots: &[Hotspot], heat: impl Fn(&Hotspot) -> f64) -> Vec<Option<usize>> {
    let ranks = ranks(hotspots.iter().map(|of| SortKey::new(of, heat(of))));
    let rank = |of: &Hotspot| (!of.background).then(|| ranks[of.topic]);
    hotspots.iter().map(rank).collect()
}
