//! The map of the topics: classical scaling of their Hellinger distances.
//!
//! Those are the Euclidean distances between the roots of the topics' word frequencies, so the map
//! is the first two principal components of that sparse matrix.

use redian_lda::TopicModel;

use crate::similarity::columns;

const STEPS: usize = 60;
/// An axis with less variance than this is rounding alone.
const LEAST_VARIANCE: f64 = 1e-9;

/// Each topic's place, from −1 to 1, on one scale for both axes.
pub fn positions(model: &TopicModel) -> Vec<[f64; 2]> {
    let root = |(column, tokens): (Vec<(u32, u32)>, u64)| -> Vec<(u32, f32)> {
        let cell = |(word, count): (u32, u32)| (word, (count as f32 / tokens as f32).sqrt());
        column.into_iter().map(cell).collect()
    };
    let totals = model.table().topic_totals();
    let roots: Vec<_> = columns(model).into_iter().zip(totals).map(root).collect();

    // Any start will do that has some part along the axes.
    let start = |topic: usize| [1.0, 2.0].map(|turn| libm::sin(turn * (topic * topic + 1) as f64));
    let mut axes: Vec<[f64; 2]> = (0..roots.len()).map(start).collect();
    let mut variances = orthonormalise(&mut axes);
    let mut by_word = vec![[0.0; 2]; model.words()];
    for _ in 0..STEPS {
        by_word.fill([0.0; 2]);
        for (column, place) in roots.iter().zip(&axes) {
            for &(word, root) in column {
                add_scaled(&mut by_word[word as usize], place, root);
            }
        }
        for (column, place) in roots.iter().zip(&mut axes) {
            *place = [0.0; 2];
            for &(word, root) in column {
                add_scaled(place, &by_word[word as usize], root);
            }
        }
        variances = orthonormalise(&mut axes);
    }
    let stretch = |place: [f64; 2]| [0, 1].map(|axis| place[axis] * variances[axis].sqrt());
    let places: Vec<_> = axes.into_iter().map(stretch).collect();
    let reach = (places.as_flattened().iter()).fold(f64::MIN_POSITIVE, |most, x| x.abs().max(most));
    let shrink = |place: [f64; 2]| place.map(|x| x / reach);
    places.into_iter().map(shrink).collect()
}

fn add_scaled(sum: &mut [f64; 2], term: &[f64; 2], scale: f32) {
    sum[0] += term[0] * f64::from(scale);
    sum[1] += term[1] * f64::from(scale);
}

/// Centres both axes, and makes them perpendicular and of unit length. Returns their lengths before.
fn orthonormalise(axes: &mut [[f64; 2]]) -> [f64; 2] {
    [0, 1].map(|axis| {
        let mean = axes.iter().map(|place| place[axis]).sum::<f64>() / axes.len() as f64;
        axes.iter_mut().for_each(|place| place[axis] -= mean);
        if axis == 1 {
            let along: f64 = axes.iter().map(|place| place[0] * place[1]).sum();
            axes.iter_mut()
                .for_each(|place| place[1] -= along * place[0]);
        }
        let squares = axes.iter().map(|place| place[axis] * place[axis]);
        let length = squares.sum::<f64>().sqrt();
        let scale = if length > LEAST_VARIANCE {
            1.0 / length
        } else {
            0.0
        };
        axes.iter_mut().for_each(|place| place[axis] *= scale);
        length
    })
}
