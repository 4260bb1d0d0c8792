//! Turns an encoder's word vectors into ones that tell a word's subject.
//!
//! An encoder puts words of one kind together: all verbs of change, all cities. So each text becomes
//! the sum of its words' vectors, and each word the mean of the texts that have it.

use ndarray::{Array2, ArrayView2, Axis, concatenate};

use crate::Vectors;
use crate::math::{add_scaled, normalise};
use crate::random::{Random, normal, seeded};

/// Whitening adds this part of the mean variance to each direction's, so as not to blow up noise.
const SHRINKAGE: f64 = 0.1;
/// The same where it only keeps a flat direction from being divided by zero.
const FLAT: f64 = 1e-4;
/// The length of a word2vec vector beside the encoder's.
const LEARNED_LENGTH: f32 = 0.5;
const POWER_STEPS: usize = 12;

/// `encoded` are the encoder's vectors, and `learned` word2vec's of the same words.
pub fn topical_vectors(
    encoded: &Vectors,
    learned: &Vectors,
    texts: &[Vec<u32>],
    dimensions: usize,
) -> Vectors {
    let mut whitened = whiten(&centred(matrix(encoded.directions())), SHRINKAGE);
    (whitened.rows_mut().into_iter())
        .for_each(|mut row| normalise(row.as_slice_mut().expect(BY_ROWS)));
    let learned = LEARNED_LENGTH * matrix(learned.directions());
    let joined = concatenate![Axis(1), whitened, learned];
    let means = centred(means_of_texts(joined.as_standard_layout().view(), texts));
    let reduced = means.dot(&main_directions(&means, dimensions));
    Vectors {
        dimensions,
        values: reduced.iter().copied().collect(),
    }
}

const BY_ROWS: &str = "the array is laid out by rows";

fn matrix(vectors: Vectors) -> Array2<f32> {
    Array2::from_shape_vec((vectors.words(), vectors.dimensions), vectors.values)
        .expect("each word has a vector")
}

fn centred(rows: Array2<f32>) -> Array2<f32> {
    let mean = rows.sum_axis(Axis(0)) / rows.nrows() as f32;
    rows - mean
}

/// For each word, the mean direction of its texts. A text's rarer words weigh more.
fn means_of_texts(vectors: ArrayView2<f32>, texts: &[Vec<u32>]) -> Array2<f32> {
    let distinct = |text: &Vec<u32>| {
        let mut words = Vec::from_iter(text.iter().map(|&word| word as usize));
        words.sort_unstable();
        words.dedup();
        words
    };
    let mut frequencies = vec![0_u32; vectors.nrows()];
    (texts.iter().flat_map(distinct)).for_each(|word| frequencies[word] += 1);
    let (mut means, mut sum) = (Array2::zeros(vectors.dim()), vec![0.0; vectors.ncols()]);
    for words in texts.iter().map(distinct) {
        sum.fill(0.0);
        for &word in &words {
            let rarity = ((1 + texts.len()) as f32 / frequencies[word] as f32).ln();
            add_scaled(
                &mut sum,
                rarity,
                vectors.row(word).as_slice().expect(BY_ROWS),
            );
        }
        normalise(&mut sum);
        for &word in &words {
            let part = 1.0 / frequencies[word] as f32;
            add_scaled(
                means.row_mut(word).as_slice_mut().expect(BY_ROWS),
                part,
                &sum,
            );
        }
    }
    means
}

/// Columns that span the first principal components, by the power method. They are mixed at random,
/// since training evens out the columns' variances, and the components must keep theirs.
fn main_directions(rows: &Array2<f32>, count: usize) -> Array2<f32> {
    let orthonormal = |shape, random: &mut Random| {
        whiten(
            &Array2::from_shape_simple_fn(shape, || normal(random)),
            FLAT,
        )
    };
    let (covariance, mut random) = (rows.t().dot(rows), seeded(0));
    let mut basis = orthonormal((rows.ncols(), count), &mut random);
    for _ in 0..POWER_STEPS {
        basis = whiten(&covariance.dot(&basis), FLAT * FLAT);
    }
    basis.dot(&orthonormal((count, count), &mut random))
}

/// X L⁻ᵀ, where L is the Cholesky factor of XᵀX with `shrinkage` times its mean added to its diagonal.
/// Without shrinkage the columns come out orthonormal.
fn whiten(rows: &Array2<f32>, shrinkage: f64) -> Array2<f32> {
    let (size, exact) = (rows.ncols(), rows.mapv(f64::from));
    let mut lower = exact.t().dot(&exact);
    let added = (shrinkage * lower.diag().sum() / size as f64).max(1e-30);
    let mut inverse = Array2::<f64>::eye(size);
    for row in 0..size {
        for column in 0..=row {
            let known: f64 = (0..column)
                .map(|it| lower[[row, it]] * lower[[column, it]])
                .sum();
            let rest = lower[[row, column]] - known;
            lower[[row, column]] = match column == row {
                true => (rest.max(0.0) + added).sqrt(),
                false => rest / lower[[column, column]],
            };
        }
        let (done, mut later) = inverse.view_mut().split_at(Axis(0), row);
        let mut own = later.row_mut(0);
        (0..row).for_each(|it| own.scaled_add(-lower[[row, it]], &done.row(it)));
        own /= lower[[row, row]];
    }
    let whitened = rows.dot(&inverse.t().mapv(|it| it as f32));
    whitened.as_standard_layout().into_owned()
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn whitened_columns_are_orthonormal_and_the_main_directions_are_the_widest() {
        let mut random = seeded(3);
        let spread = |column: usize| if column.is_multiple_of(4) { 5.0 } else { 1.0 };
        let rows = Array2::from_shape_fn((500, 12), |(_, it)| spread(it) * normal(&mut random));
        let mixed = rows.dot(&Array2::from_shape_fn((12, 12), |(a, b)| {
            1.0 / (1 + a.abs_diff(b)) as f32
        }));
        let whitened = whiten(&mixed, 0.0);
        let errors = whitened.t().dot(&whitened) - Array2::<f32>::eye(12);
        assert!(errors.iter().all(|error| error.abs() < 1e-3));
        for (column, row) in main_directions(&rows, 3).rows().into_iter().enumerate() {
            assert_eq!(row.dot(&row) > 0.9, column.is_multiple_of(4));
        }
    }

    #[test]
    fn words_of_one_subject_come_nearer_than_words_of_one_kind() {
        let (words, mut random) = (120, seeded(4));
        let (kind, subject) = (|word: usize| word % 4, |word: usize| word / 40);
        let mut vectors = |signal: f32| Vectors {
            dimensions: 16,
            values: Vec::from_iter(
                (0..16 * words)
                    .map(|at| signal * f32::from(at % 16 == kind(at / 16)) + normal(&mut random)),
            ),
        };
        let (encoded, noise) = (vectors(12.0), vectors(0.0));
        let mut text = |number: u32| {
            Vec::from_iter((0..8).map(|_| 40 * (number % 3) + random.random_range(0..40)))
        };
        let texts = Vec::from_iter((0..3000).map(&mut text));
        let mean_cosine = |vectors: &Vectors, group: &dyn Fn(usize) -> usize| {
            let unit = matrix(vectors.directions());
            let cosines = unit.dot(&unit.t());
            let alike = cosines
                .indexed_iter()
                .filter(|((a, b), _)| a != b && group(*a) == group(*b));
            let alike = Vec::from_iter(alike.map(|it| *it.1));
            alike.iter().sum::<f32>() / alike.len() as f32
        };
        assert!(mean_cosine(&encoded, &kind) > mean_cosine(&encoded, &subject) + 0.1);
        let topical = topical_vectors(&encoded, &noise, &texts, 96);
        assert!(mean_cosine(&topical, &subject) > mean_cosine(&topical, &kind) + 0.1);
    }
}
