//! Ward's hierarchical clustering of groups of points, by chains of nearest neighbours. It holds no
//! matrix of distances, which thousands of groups would make too large.

use redian_graph::renumber;

use crate::embedding::{add, squared_distance};

/// Joins groups with these centres and sizes into `clusters`. Returns each group's cluster.
pub fn join(mut centres: Vec<Vec<f32>>, sizes: &[usize], clusters: usize) -> Vec<u32> {
    let mut sizes = Vec::from_iter(sizes.iter().map(|&size| size as f32));
    let mut alive = Vec::from_iter(0..centres.len());
    let (mut chain, mut joins) = (Vec::new(), Vec::new());
    while alive.len() > 1 {
        let last = chain.pop().unwrap_or(alive[0]);
        let cost = |other: usize| {
            let weight = sizes[last] * sizes[other] / (sizes[last] + sizes[other]);
            (
                other,
                weight * squared_distance(&centres[last], &centres[other]),
            )
        };
        // The one before wins a tie, so that the chain ends.
        let others = chain
            .last()
            .into_iter()
            .chain(&alive)
            .filter(|&&other| other != last);
        let nearest = others
            .map(|&other| cost(other))
            .reduce(|best, next| if next.1 < best.1 { next } else { best });
        let (nearest, cost) = nearest.expect("two groups are left");
        // But for rounding, the nearest can be in the chain only at its end.
        let Some(place) = chain.iter().rposition(|&group| group == nearest) else {
            chain.extend([last, nearest]);
            continue;
        };
        chain.truncate(place);
        let (gone, size) = (
            std::mem::take(&mut centres[last]),
            sizes[nearest] + sizes[last],
        );
        centres[nearest]
            .iter_mut()
            .for_each(|value| *value *= sizes[nearest] / size);
        add(&mut centres[nearest], &gone, sizes[last] / size);
        sizes[nearest] = size;
        alive.retain(|&group| group != last);
        joins.push((cost, nearest, last));
    }

    joins.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut parents = Vec::from_iter(0..centres.len());
    for &(_, kept, gone) in &joins[..centres.len().saturating_sub(clusters)] {
        parents[gone] = kept;
    }
    let root = |mut group: usize| {
        while parents[group] != group {
            group = parents[group];
        }
        group as u32
    };
    let mut labels = Vec::from_iter((0..parents.len()).map(root));
    renumber(&mut labels);
    labels
}

#[cfg(test)]
mod tests {
    use redian_graph::Random;

    use super::*;

    /// The sum of squares about the mean, of points with these weights.
    fn spread(points: &[Vec<f32>], sizes: &[usize], members: &[usize]) -> f64 {
        let sum = |of: &dyn Fn(usize) -> f64| {
            members
                .iter()
                .map(|&it| sizes[it] as f64 * of(it))
                .sum::<f64>()
        };
        let along = |axis: usize| {
            let value = |it: usize| f64::from(points[it][axis]);
            sum(&|it| value(it).powi(2)) - sum(&value).powi(2) / sum(&|_| 1.0)
        };
        (0..16).map(along).sum()
    }

    #[test]
    fn each_cut_is_what_always_taking_the_cheapest_join_gives() {
        for seed in 0..20 {
            let mut random = Random::new(seed);
            let mut point = |_| Vec::from_iter((0..16).map(|_| random.below(1000) as f32));
            let points = Vec::from_iter((0..12).map(&mut point));
            let sizes = Vec::from_iter((0..12).map(|_| 1 + random.below(9)));
            let spread = |members: &[usize]| spread(&points, &sizes, members);
            let mut groups = Vec::from_iter((0..12).map(|it| vec![it]));
            while groups.len() > 1 {
                let cost = |&(a, b): &(usize, usize)| {
                    spread(&[&groups[a][..], &groups[b]].concat())
                        - spread(&groups[a])
                        - spread(&groups[b])
                };
                let pairs = (0..groups.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
                let (kept, gone) = pairs.min_by(|x, y| cost(x).total_cmp(&cost(y))).unwrap();
                let gone = groups.remove(gone);
                groups[kept].extend(gone);
                let label =
                    |it| groups.iter().position(|group| group.contains(&it)).unwrap() as u32;
                assert_eq!(
                    join(points.clone(), &sizes, groups.len()),
                    Vec::from_iter((0..12).map(label))
                );
            }
        }
    }
}
