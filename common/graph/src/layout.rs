//! Places a small graph so that distance means relatedness.
//!
//! This is the VOS technique (van Eck and Waltman, 2010) with a logarithmic repulsion: links pull
//! as springs do, and every pair of nodes pushes apart. Its cost is the square of the nodes.

use crate::{Graph, Random};

const SMOOTHING_STEPS: usize = 40;
const STEPS: usize = 250;
/// A weak pull to the middle keeps unconnected parts in sight.
const GRAVITY: f64 = 0.04;

type Point = [f64; 2];

/// Each node's place, from −1 to 1, with the widest spread along the first axis.
pub fn layout(graph: &Graph) -> Vec<Point> {
    // With every node's links of about one total weight, no close pair collapses to a point.
    let degrees = graph.degrees();
    let springs = graph.reweighted(|a, b| (1.0 / (degrees[a] * degrees[b]).sqrt()) as f32);
    let mut places = start(&springs);
    let push = 0.3 / graph.nodes() as f64;
    for _ in 0..STEPS {
        for node in 0..places.len() {
            let [x, y] = places[node];
            let (mut force, mut stiffness) = ([-GRAVITY * x, -GRAVITY * y], GRAVITY);
            for &(other, weight) in springs.links(node) {
                let (to, weight) = (places[other as usize], f64::from(weight));
                force = [
                    force[0] + weight * (to[0] - x),
                    force[1] + weight * (to[1] - y),
                ];
                stiffness += weight;
            }
            for from in places[..node].iter().chain(&places[node + 1..]) {
                let (across, down) = (x - from[0], y - from[1]);
                let strength = push / (across * across + down * down + 1e-9);
                force = [force[0] + strength * across, force[1] + strength * down];
                stiffness += 0.5 * strength;
            }
            places[node] = [
                x + 1.3 * force[0] / stiffness,
                y + 1.3 * force[1] / stiffness,
            ];
        }
    }
    normalise(&mut places);
    places
}

/// Averaging random places over neighbours leaves the graph's broadest divisions.
fn start(graph: &Graph) -> Vec<Point> {
    let mut random = Random::new(0);
    let mut noise = || [(); 2].map(|()| random.below(2001) as f64 / 1000.0 - 1.0);
    let mut places = Vec::from_iter((0..graph.nodes()).map(|_| noise()));
    for _ in 0..SMOOTHING_STEPS {
        let mean = |node: usize| {
            let (mut sum, mut total) = (places[node], 1.0);
            for &(other, weight) in graph.links(node) {
                let (at, weight) = (places[other as usize], f64::from(weight));
                (sum, total) = (
                    [sum[0] + weight * at[0], sum[1] + weight * at[1]],
                    total + weight,
                );
            }
            sum.map(|sum| sum / total)
        };
        places = (0..places.len()).map(mean).collect();
        normalise(&mut places);
        for axis in 0..2 {
            let squares: f64 = places.iter().map(|place| place[axis] * place[axis]).sum();
            let spread = (squares / places.len() as f64).sqrt().max(1e-9);
            places.iter_mut().for_each(|place| place[axis] /= spread);
        }
    }
    for place in &mut places {
        let [x, y] = noise();
        *place = [place[0] + 0.1 * x, place[1] + 0.1 * y];
    }
    places
}

/// Centres the points, turns their principal axis level, and scales them to reach 1.
pub fn normalise(places: &mut [Point]) {
    let count = places.len().max(1) as f64;
    let middle = [0, 1].map(|axis| places.iter().map(|place| place[axis]).sum::<f64>() / count);
    let moment = |a: usize, b: usize| -> f64 {
        (places.iter())
            .map(|place| (place[a] - middle[a]) * (place[b] - middle[b]))
            .sum()
    };
    let (sine, cosine) =
        libm::sincos(0.5 * libm::atan2(2.0 * moment(0, 1), moment(0, 0) - moment(1, 1)));
    for place in places.iter_mut() {
        let (x, y) = (place[0] - middle[0], place[1] - middle[1]);
        *place = [x * cosine + y * sine, y * cosine - x * sine];
    }
    let reach = (places.as_flattened().iter()).fold(1e-12, |most: f64, x| most.max(x.abs()));
    places
        .as_flattened_mut()
        .iter_mut()
        .for_each(|x| *x /= reach);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_node_of_a_planted_group_lies_nearest_to_one_of_its_own() {
        let pairs = || (0..60).flat_map(|a| (0..a).map(move |b| (a, b)));
        let weight = |a: u32, b: u32| if a % 4 == b % 4 { 1.0 } else { 0.02 };
        let places = layout(&Graph::new(60, || {
            pairs().map(|(a, b)| (a, b, weight(a, b)))
        }));
        for (node, at) in places.iter().enumerate() {
            let distance =
                |&other: &usize| (places[other][0] - at[0]).hypot(places[other][1] - at[1]);
            let others = (0..60).filter(|&other| other != node);
            let nearest = others
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))
                .unwrap();
            assert!(nearest % 4 == node % 4 && distance(&nearest) > 0.01);
        }
    }
}
