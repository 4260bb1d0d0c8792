//! The gradient, against finite differences of an ELBO that is written out here.

use ndarray::Array2;
use rand::Rng;

use super::elbo::{Batch, Weights};
use super::network::{Bag, HIDDEN};
use crate::random::{normal, seeded};

const DIMENSIONS: usize = 5;
const TOPICS: usize = 3;

fn softmax(logits: Vec<f64>) -> Vec<f64> {
    let sum: f64 = logits.iter().map(|x| x.exp()).sum();
    logits.iter().map(|x| x.exp() / sum).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `weights` are the topics', the inputs' and the outputs'.
fn elbo(
    rho: &[f64],
    weights: &[Vec<f64>; 3],
    texts: &[Vec<u32>],
    noise: &[f32],
    full_length: f32,
) -> f64 {
    let words = rho.len() / DIMENSIONS;
    let topic = |a| softmax(rho.chunks(DIMENSIONS).map(|word| dot(word, a)).collect());
    let phi = Vec::from_iter(weights[0].chunks(DIMENSIONS).map(topic));
    let mut total = 0.0;
    for (text, noise) in texts.iter().zip(noise.chunks(TOPICS)) {
        let length = text.len() as f64;
        let hidden = Vec::from_iter((0..HIDDEN).map(|unit| {
            let weight = |input: usize| weights[1][input * HIDDEN + unit];
            let mean = text.iter().map(|&it| weight(it as usize)).sum::<f64>() / length;
            (mean + weight(words) + weight(words + 1) * (1.0 + length).ln() / 4.0).max(0.0)
        }));
        let outputs = Vec::from_iter(weights[2].chunks(HIDDEN).map(|row| dot(row, &hidden)));
        let mut logits = Vec::new();
        for k in 0..TOPICS {
            let (mean, deviation) = (outputs[k], outputs[TOPICS + k].exp());
            let divergence = (mean * mean + deviation * deviation - 1.0) / 2.0 - deviation.ln();
            total -= divergence * (length / f64::from(full_length)).min(1.0);
            logits.push(mean + deviation * f64::from(noise[k]));
        }
        let theta = softmax(logits);
        let chance = |word: u32| (0..TOPICS).map(|k| theta[k] * phi[k][word as usize]).sum();
        total += text.iter().map(|&word| f64::ln(chance(word))).sum::<f64>();
    }
    total
}

#[test]
fn every_kind_of_weight_has_the_gradient_of_finite_differences() {
    // The last case has several tasks of texts and of words.
    for (words, texts, full_length) in [(7, 4, 1.0), (7, 9, 10.0), (1100, 150, 1.0)] {
        let mut random = seeded(words as u64);
        let mut draw =
            |shape, scale: f32| Array2::from_shape_simple_fn(shape, || scale * normal(&mut random));
        let rho = draw((words, DIMENSIONS), 1.0);
        let weights = Weights {
            topics: draw((TOPICS, DIMENSIONS), 0.7),
            inputs: Vec::from_iter(draw((words + 2, HIDDEN), 0.5)),
            outputs: draw((2 * TOPICS, HIDDEN), 0.05),
        };
        let noise = Vec::from_iter(draw((texts, TOPICS), 1.0));
        let texts = Vec::from_iter((0..texts).map(|text| {
            Vec::from_iter((0..=text % 9 * 2).map(|_| random.random_range(0..words as u32)))
        }));
        let bags = Vec::from_iter(texts.iter().map(|text| Bag::new(text)));
        let batch = Batch {
            bags: &Vec::from_iter(&bags),
            noise: &noise,
            full_length,
        };
        let gradient = weights.gradient(&rho, &batch);
        let mut by_input = vec![0.0; weights.inputs.len()];
        for (&input, row) in gradient.used.iter().zip(gradient.inputs.chunks(HIDDEN)) {
            by_input[input as usize * HIDDEN..][..HIDDEN].copy_from_slice(row);
        }
        let found = [
            Vec::from_iter(gradient.topics),
            by_input,
            Vec::from_iter(gradient.outputs),
        ];

        let wide = |values: Vec<f32>| Vec::from_iter(values.into_iter().map(f64::from));
        let rho = wide(Vec::from_iter(rho));
        let Weights {
            topics,
            inputs,
            outputs,
        } = weights;
        let mut weights = [Vec::from_iter(topics), inputs, Vec::from_iter(outputs)].map(wide);
        for (kind, found) in found.iter().enumerate() {
            let mut moving = 0;
            // From the end, so that the two other inputs are among them.
            let places = (0..found.len()).rev();
            let sample = places.clone().step_by(found.len().div_ceil(60));
            for place in sample.chain(places.step_by(17).take(15)) {
                let mut shifted = |by: f64| {
                    weights[kind][place] += by;
                    let value = elbo(&rho, &weights, &texts, &noise, full_length);
                    weights[kind][place] -= by;
                    value
                };
                let expected = -(shifted(1e-6) - shifted(-1e-6)) / 2e-6;
                let error = (f64::from(found[place]) - expected).abs();
                assert!(
                    error < 1e-4 * (1.0 + expected.abs()),
                    "{kind} {place}: {error}"
                );
                moving += usize::from(expected.abs() > 1e-2);
            }
            assert!(
                moving >= 10,
                "kind {kind} has only {moving} slopes to check"
            );
        }
    }
}
