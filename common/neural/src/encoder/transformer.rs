//! The layers. Texts lie end to end and attend only to themselves, so none is padded.

use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use super::linear::{Linear, SHAPES_FIT};
use super::tensors::Tensors;
use super::{Config, Error, Precision};
use crate::math::add_scaled;

/// A batch of so many pieces pays for bringing each layer's weights into the cache.
const PIECES_A_BATCH: usize = 200;

pub struct Transformer {
    words: Vec<f32>,
    /// With the embedding of the first token type added.
    positions: Vec<f32>,
    norm: Norm,
    /// ELECTRA's, from a narrower embedding to the layers.
    widening: Option<Linear>,
    layers: Vec<Layer>,
    heads: usize,
    dimensions: usize,
}

struct Layer {
    /// Gives the queries, the keys and the values side by side.
    attention: Linear,
    mixing: Linear,
    expansion: Linear,
    contraction: Linear,
    norms: [Norm; 2],
}

struct Norm {
    gains: Vec<f32>,
    biases: Vec<f32>,
    epsilon: f32,
}

impl Transformer {
    /// `weights` is all of `model.safetensors` or `pytorch_model.bin`.
    pub fn load(config: &Config, weights: &[u8]) -> Result<Self, Error> {
        Self::load_as(config, weights, Precision::Float)
    }

    pub fn load_as(config: &Config, weights: &[u8], precision: Precision) -> Result<Self, Error> {
        let tensors = Tensors::read(weights)?;
        let (wide, inner) = (config.hidden_size, config.intermediate_size);
        let narrow = config.embedding_size.unwrap_or(wide);
        let linear = |names: &[String], inputs, outputs| {
            let (mut weights, mut biases) = (Vec::new(), Vec::new());
            for name in names {
                weights.extend(tensors.values(&format!("{name}.weight"), &[outputs, inputs])?);
                biases.extend(tensors.values(&format!("{name}.bias"), &[outputs])?);
            }
            Ok::<_, Error>(Linear::new(&weights, biases, precision))
        };
        let norm = |name: &str, width| {
            Ok::<_, Error>(Norm {
                gains: tensors.values(&format!("{name}.LayerNorm.weight"), &[width])?,
                biases: tensors.values(&format!("{name}.LayerNorm.bias"), &[width])?,
                epsilon: config.layer_norm_eps.unwrap_or(1e-12),
            })
        };
        let layer = |number| {
            let name = |part: &str| format!("encoder.layer.{number}.{part}");
            let attention =
                ["query", "key", "value"].map(|it| name(&format!("attention.self.{it}")));
            Ok(Layer {
                attention: linear(&attention, wide, wide)?,
                mixing: linear(&[name("attention.output.dense")], wide, wide)?,
                expansion: linear(&[name("intermediate.dense")], wide, inner)?,
                contraction: linear(&[name("output.dense")], inner, wide)?,
                norms: [
                    norm(&name("attention.output"), wide)?,
                    norm(&name("output"), wide)?,
                ],
            })
        };
        let table = |name, rows| {
            let name = format!("embeddings.{name}_embeddings.weight");
            tensors.values(&name, &[rows, narrow])
        };
        let types = table("token_type", config.type_vocab_size)?;
        let mut positions = table("position", config.max_position_embeddings)?;
        positions.drain(..config.first_position() * narrow);
        (positions.chunks_mut(narrow)).for_each(|row| add_scaled(row, 1.0, &types));
        let widening =
            (narrow != wide).then(|| linear(&["embeddings_project".into()], narrow, wide));
        Ok(Self {
            words: table("word", config.vocab_size)?,
            positions,
            norm: norm("embeddings", narrow)?,
            widening: widening.transpose()?,
            layers: (0..config.num_hidden_layers)
                .map(layer)
                .collect::<Result<_, Error>>()?,
            heads: config.num_attention_heads,
            dimensions: wide,
        })
    }

    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// What `each` makes of every text's hidden states. Runs on the caller's rayon pool.
    pub(super) fn map<T: Send>(
        &self,
        texts: &[&[u32]],
        each: impl Fn(&[f32]) -> T + Sync,
    ) -> Vec<T> {
        let (mut batches, mut start, mut pieces) = (Vec::new(), 0, 0);
        for (end, text) in (1..).zip(texts) {
            pieces += text.len();
            if pieces >= PIECES_A_BATCH || end == texts.len() {
                batches.push(start..end);
                (start, pieces) = (end, 0);
            }
        }
        let read = |batch: std::ops::Range<usize>| {
            let states = self.hidden_states(&texts[batch.clone()]);
            let mut rest = &states[..];
            Vec::from_iter(batch.map(|text| {
                let own;
                (own, rest) = rest.split_at(texts[text].len() * self.dimensions);
                each(own)
            }))
        };
        (batches.into_par_iter().with_max_len(1).flat_map_iter(read)).collect()
    }

    /// The last layer's state for each piece of each text, a row after a row.
    ///
    /// # Panics
    /// If a text has more pieces than the model has positions, or a piece is not the model's.
    pub fn hidden_states(&self, texts: &[&[u32]]) -> Vec<f32> {
        let narrow = self.norm.gains.len();
        let (mut states, mut inner, mut change) = (Vec::new(), Vec::new(), Vec::new());
        for (position, &piece) in texts.iter().flat_map(|text| text.iter().enumerate()) {
            states.extend_from_slice(&self.words[piece as usize * narrow..][..narrow]);
            change.extend_from_slice(&self.positions[position * narrow..][..narrow]);
        }
        self.norm.apply_to_sum(&mut states, &change);
        if let Some(widening) = &self.widening {
            widening.apply(&std::mem::take(&mut states), &mut states);
        }
        let mut attended = vec![0.0; states.len()];
        for layer in &self.layers {
            layer.attention.apply(&states, &mut inner);
            self.attend(&inner, texts, &mut attended);
            layer.mixing.apply(&attended, &mut change);
            layer.norms[0].apply_to_sum(&mut states, &change);
            layer.expansion.apply(&states, &mut inner);
            Gelu {}.map_mut(&mut inner);
            layer.contraction.apply(&inner, &mut change);
            layer.norms[1].apply_to_sum(&mut states, &change);
        }
        states
    }

    /// A row of `projected` has a piece's queries, keys and values.
    fn attend(&self, projected: &[f32], texts: &[&[u32]], attended: &mut [f32]) {
        let (wide, width) = (self.dimensions, self.dimensions / self.heads);
        let kernel = GemmExecutor::<f32>::new();
        let multiply = |product: &mut [f32], alpha, left: Matrix, right: Matrix| {
            let (left, right) = (GemmInputA::Unpacked(left), GemmInputB::Unpacked(right));
            let options = GemmOptions {
                alpha,
                ..Default::default()
            };
            kernel
                .gemm(product, left, right, options)
                .expect(SHAPES_FIT);
        };
        let mut start = 0;
        for length in texts.iter().map(|text| text.len()).filter(|&it| it > 0) {
            let (mut scores, mut sums) = (vec![0.0; length * length], vec![0.0; length * width]);
            for head in (0..wide).step_by(width) {
                let [queries, keys, values] = [0, 1, 2].map(|part| {
                    let first = &projected[(3 * start + part) * wide + head..];
                    Matrix::from_slice_with_strides([length, width], first, [3 * wide, 1])
                        .expect(SHAPES_FIT)
                });
                multiply(
                    &mut scores,
                    (width as f32).sqrt().recip(),
                    queries,
                    keys.transposed(),
                );
                for row in scores.chunks_mut(length) {
                    Softmax::new_mut(row).dispatch();
                }
                multiply(
                    &mut sums,
                    1.0,
                    Matrix::from_data([length; 2], &scores[..]),
                    values,
                );
                for (row, sums) in (start..).zip(sums.chunks(width)) {
                    attended[row * wide + head..][..width].copy_from_slice(sums);
                }
            }
            start += length;
        }
    }
}

impl Norm {
    fn apply_to_sum(&self, states: &mut [f32], change: &[f32]) {
        add_scaled(states, 1.0, change);
        let width = self.gains.len();
        for row in states.chunks_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.gains),
                element_bias: Some(&self.biases),
                ..Default::default()
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}
