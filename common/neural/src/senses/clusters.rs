//! Whether a word's uses fall into groups.

use super::LEAST_USES;
use crate::math::dot;

const MOST_SENSES: usize = 4;
const STARTS: usize = 16;
const ROUNDS: usize = 20;

/// Divides unit vectors in two for as long as the halves lie clearly apart. The largest group first.
pub(super) fn senses(points: &[Vec<f32>]) -> (Vec<Vec<usize>>, f32) {
    let cosines = |a: &Vec<f32>| Vec::from_iter(points.iter().map(|b| dot(a, b)));
    let cosines = Cosines(points.iter().map(cosines).collect());
    let (mut open, mut senses) = (vec![Vec::from_iter(0..points.len())], Vec::new());
    let mut first = None;
    while let Some(group) = open.pop() {
        let has_room = open.len() + senses.len() + 2 <= MOST_SENSES;
        match cosines.halves(&group).filter(|halves| {
            has_room
                && { first.get_or_insert(cosines.likeness(halves)); true } && cosines.likeness(halves) < crate::tune("APART", 0.6)
        }) {
            Some(halves) => open.extend(halves),
            None => senses.push(group),
        }
    }
    senses.sort_by_key(|uses| std::cmp::Reverse(uses.len()));
    (senses, first.unwrap_or(1.0))
}

struct Cosines(Vec<Vec<f32>>);

impl Cosines {
    fn sum(&self, these: &[usize], those: &[usize]) -> f32 {
        (these
            .iter()
            .flat_map(|&a| those.iter().map(move |&b| self.0[a][b])))
        .sum()
    }

    /// The mean cosine across the halves, over that within the looser one.
    fn likeness(&self, [a, b]: &[Vec<usize>; 2]) -> f32 {
        let within = |half: &[usize]| {
            let count = half.len() as f32;
            (self.sum(half, half) - count) / (count * (count - 1.0))
        };
        let across = self.sum(a, b) / (a.len() * b.len()) as f32;
        match within(a).min(within(b)) {
            looser if looser > 0.0 => across / looser,
            _ => f32::INFINITY,
        }
    }

    /// The best of spherical 2-means, started from several points and the farthest from each.
    fn halves(&self, group: &[usize]) -> Option<[Vec<usize>; 2]> {
        let length = |half: &[usize]| self.sum(half, half).sqrt();
        let settle = |&first: &usize| {
            let farthest = group
                .iter()
                .min_by(|&&a, &&b| self.0[first][a].total_cmp(&self.0[first][b]))?;
            let mut halves = [vec![first], vec![*farthest]];
            for _ in 0..ROUNDS {
                let lengths = halves.each_ref().map(|half| length(half));
                let cosine = |point, side: usize| self.sum(&[point], &halves[side]) / lengths[side];
                let next: (Vec<_>, _) = group
                    .iter()
                    .partition(|&&it| cosine(it, 0) >= cosine(it, 1));
                if std::mem::replace(&mut halves, next.into()) == halves {
                    break;
                }
            }
            (halves.iter().all(|half| half.len() >= LEAST_USES))
                .then(|| (length(&halves[0]) + length(&halves[1]), halves))
        };
        let starts = group.iter().step_by(group.len().div_ceil(STARTS).max(1));
        let best = starts.filter_map(settle).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, halves)| halves)
    }
}
