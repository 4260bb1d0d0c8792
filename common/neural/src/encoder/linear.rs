//! A dense layer, on the matrix kernels of the inference library RTen.

use std::mem::MaybeUninit;

use fearless_simd::{Level, dispatch};
use rten_gemm::{
    BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedBMatrix,
};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::{ExtendInit, MinMax, Quantize};

/// Weights keep seven bits, because AVX2 adds pairs of products in sixteen.
const LARGEST_WEIGHT: f32 = 63.0;
pub(super) const SHAPES_FIT: &str = "the shapes were checked when the weights were read";

/// In what numbers the dense layers multiply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    Float,
    /// Each piece's inputs are scaled by themselves, so a text's states do not depend on its batch.
    Int8,
}

pub(super) struct Linear {
    weights: Weights,
    biases: Vec<f32>,
    inputs: usize,
}

enum Weights {
    Float(PackedBMatrix<f32>),
    /// With each output's scale, and the sum of its weights.
    Int8(PackedBMatrix<i8>, Vec<f32>, Vec<i32>),
}

impl Linear {
    /// `weights` has a row for each output.
    pub fn new(weights: &[f32], biases: Vec<f32>, precision: Precision) -> Self {
        let inputs = weights.len() / biases.len();
        let shape = [biases.len(), inputs];
        let weights = match precision {
            Precision::Float => {
                let kernel = GemmExecutor::<f32>::new();
                Weights::Float(kernel.prepack_b(Matrix::from_data(shape, weights).transposed()))
            }
            Precision::Int8 => {
                let (mut integers, mut scales) = (Vec::new(), Vec::new());
                for row in weights.chunks(inputs) {
                    let (least, most) = MinMax::new(row).dispatch();
                    let scale = (most.max(-least) / LARGEST_WEIGHT).max(f32::MIN_POSITIVE);
                    integers.extend(row.iter().map(|weight| (weight / scale).round() as i8));
                    scales.push(scale);
                }
                let total = |row: &[i8]| row.iter().copied().map(i32::from).sum();
                let totals = integers.chunks(inputs).map(total).collect();
                let integers = Matrix::from_data(shape, &integers[..]);
                let kernel = GemmExecutor::<u8, i8, i32>::new();
                Weights::Int8(kernel.prepack_b(integers.transposed()), scales, totals)
            }
        };
        Self {
            weights,
            biases,
            inputs,
        }
    }

    /// Replaces `outputs` by a row for each row of `inputs`.
    pub fn apply(&self, inputs: &[f32], outputs: &mut Vec<f32>) {
        let (rows, width) = (inputs.len() / self.inputs, self.biases.len());
        outputs.clear();
        outputs.reserve(rows * width);
        match &self.weights {
            Weights::Float(weights) => outputs.extend_init(|spare| {
                let options = GemmUninitOptions {
                    bias: Some(BiasVector::Row(&self.biases)),
                    ..Default::default()
                };
                let inputs = GemmInputA::Unpacked(Matrix::from_data([rows, self.inputs], inputs));
                let (room, weights) = (&mut spare[..rows * width], GemmInputB::Packed(weights));
                let kernel = GemmExecutor::<f32>::new();
                (kernel.gemm_uninit(room, inputs, weights, options)).expect(SHAPES_FIT)
            }),
            Weights::Int8(weights, scales, totals) => {
                // The zeros are taken off below, since RTen 0.24 mixes up those of different rows.
                let (bytes, zeros, steps) = quantised(inputs, self.inputs);
                let options = GemmUninitOptions::default();
                let bytes =
                    GemmInputA::Unpacked(Matrix::from_data([rows, self.inputs], &bytes[..]));
                let mut room = vec![MaybeUninit::uninit(); rows * width];
                let sums = GemmExecutor::<u8, i8, i32>::new()
                    .gemm_uninit(&mut room, bytes, GemmInputB::Packed(weights), options)
                    .expect(SHAPES_FIT);
                let rows = sums.chunks(width).zip(zeros).zip(steps);
                dispatch!(Level::new(), _ => for ((sums, zero), step) in rows {
                    let sums = sums.iter().zip(totals).map(|(sum, total)| sum - i32::from(zero) * total);
                    let cells = sums.zip(scales).zip(&self.biases);
                    outputs.extend(cells.map(|((sum, scale), bias)| sum as f32 * step * scale + bias));
                });
            }
        }
    }
}

/// The values as bytes, with each row's byte for zero and its step.
fn quantised(values: &[f32], width: usize) -> (Vec<u8>, Vec<u8>, Vec<f32>) {
    let (mut bytes, mut zeros, mut steps) = (Vec::with_capacity(values.len()), vec![], vec![]);
    for row in values.chunks(width) {
        let (least, most) = MinMax::new(row).dispatch();
        let step = ((most.max(0.0) - least.min(0.0)) / 255.0).max(f32::MIN_POSITIVE);
        let zero = (-least / step).round() as u8;
        bytes.extend_init(|spare| {
            Quantize::new(row, &mut spare[..width], 1.0 / step, zero).dispatch()
        });
        zeros.push(zero);
        steps.push(step);
    }
    (bytes, zeros, steps)
}
