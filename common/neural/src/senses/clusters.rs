//! Whether a word's uses fall into groups.

use super::LEAST_USES;
use crate::math::dot;

const MOST_SENSES: usize = 4;
/// The mean cosine between two senses is at most this fraction of that within one.
const LIKENESS: f32 = 0.8;
/// The two means must also differ by this fraction of the mean cosine distance within one sense.
const GAP: f32 = 0.4;
const STARTS: usize = 16;
const ROUNDS: usize = 20;

/// Divides unit vectors into two groups, then three and so on, for as long as some group's halves
/// lie clearly apart. The largest group comes first in each division.
pub(super) fn divisions(points: &[Vec<f32>]) -> Vec<Vec<Vec<usize>>> {
    let cosines = |a: &Vec<f32>| Vec::from_iter(points.iter().map(|b| dot(a, b)));
    let cosines = Cosines(points.iter().map(cosines).collect());
    let divide = |groups: &Vec<Vec<usize>>| {
        let (index, halves) = groups.iter().enumerate().find_map(|(index, group)| {
            Some((
                index,
                cosines.halves(group).filter(|it| cosines.are_apart(it))?,
            ))
        })?;
        let mut groups = groups.clone();
        groups.splice(index..=index, halves);
        groups.sort_by_key(|uses| std::cmp::Reverse(uses.len()));
        Some(groups)
    };
    let whole = vec![Vec::from_iter(0..points.len())];
    std::iter::successors(Some(whole), divide)
        .take(MOST_SENSES)
        .skip(1)
        .collect()
}

struct Cosines(Vec<Vec<f32>>);

impl Cosines {
    fn sum(&self, these: &[usize], those: &[usize]) -> f32 {
        (these
            .iter()
            .flat_map(|&a| those.iter().map(move |&b| self.0[a][b])))
        .sum()
    }

    fn are_apart(&self, [a, b]: &[Vec<usize>; 2]) -> bool {
        let within = |half: &[usize]| {
            let count = half.len() as f32;
            (self.sum(half, half) - count) / (count * (count - 1.0))
        };
        let across = self.sum(a, b) / (a.len() * b.len()) as f32;
        let within = (within(a) + within(b)) / 2.0;
        across < LIKENESS * within && within - across > GAP * (1.0 - within)
    }

    /// The best of spherical 2-means, started from several points and the farthest from each.
    fn halves(&self, group: &[usize]) -> Option<[Vec<usize>; 2]> {
        let length = |half: &[usize]| self.sum(half, half).sqrt();
        let refine = |&first: &usize| {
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
        let best = starts.filter_map(refine).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, halves)| halves)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::normalise;
    use crate::random::{normal, seeded};

    #[test]
    fn planted_senses_are_found_unless_they_are_faint_or_rare() {
        let mut random = seeded(1);
        let mut draw = || Vec::from_iter((0..200).map(|_| normal(&mut random)));
        for (sizes, strength, expected) in [
            (&[64][..], 1.0, &[][..]),
            (&[40, 24], 0.3, &[]),
            (&[61, 3], 1.0, &[]),
            (&[12, 52], 1.0, &[52, 12]),
            (&[20, 30, 14], 1.5, &[30, 20, 14]),
        ] {
            let (word, mut points) = (draw(), Vec::new());
            for &size in sizes {
                let sense = draw();
                for mut point in (0..size).map(|_| draw()) {
                    (0..200).for_each(|at| point[at] += word[at] + strength * sense[at]);
                    normalise(&mut point);
                    points.push(point);
                }
            }
            let finest = divisions(&points).pop().unwrap_or_default();
            assert_eq!(Vec::from_iter(finest.iter().map(Vec::len)), expected);
        }
    }
}
