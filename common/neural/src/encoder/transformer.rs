//! The layers. Texts lie end to end and attend only to themselves, so none is padded.

use fearless_simd::{Level, dispatch};
use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, s};

use super::tensors::Tensors;
use super::{Config, Error};
use crate::math::{dot, gelu, softmax};

pub struct Transformer {
    words: Array2<f32>,
    /// With the embedding of the first token type added.
    positions: Array2<f32>,
    norm: Norm,
    /// ELECTRA's, from a narrower embedding to the layers.
    widening: Option<Linear>,
    layers: Vec<Layer>,
    heads: usize,
    dimensions: usize,
}

struct Layer {
    /// The queries, the keys and the values.
    attention: [Linear; 3],
    mixing: Linear,
    expansion: Linear,
    contraction: Linear,
    norms: [Norm; 2],
}

struct Linear {
    /// By input and output, which is the quicker way round to multiply by.
    weights: Array2<f32>,
    biases: Array1<f32>,
}

struct Norm {
    gains: Array1<f32>,
    biases: Array1<f32>,
    epsilon: f32,
}

impl Transformer {
    /// `weights` is all of `model.safetensors` or `pytorch_model.bin`.
    pub fn load(config: &Config, weights: &[u8]) -> Result<Self, Error> {
        let tensors = Tensors::read(weights)?;
        let (wide, inner) = (config.hidden_size, config.intermediate_size);
        let narrow = config.embedding_size.unwrap_or(wide);
        let linear = |name: &str, inputs, outputs| {
            let weights = tensors.matrix(&format!("{name}.weight"), outputs, inputs)?;
            Ok::<_, Error>(Linear {
                weights: weights.t().as_standard_layout().into_owned(),
                biases: tensors.vector(&format!("{name}.bias"), outputs)?,
            })
        };
        let norm = |name: &str, width| {
            Ok::<_, Error>(Norm {
                gains: tensors.vector(&format!("{name}.LayerNorm.weight"), width)?,
                biases: tensors.vector(&format!("{name}.LayerNorm.bias"), width)?,
                epsilon: config.layer_norm_eps.unwrap_or(1e-12),
            })
        };
        let layer = |number| {
            let name = |part: &str| format!("encoder.layer.{number}.{part}");
            let attention = |part| linear(&name(&format!("attention.self.{part}")), wide, wide);
            Ok(Layer {
                attention: [attention("query")?, attention("key")?, attention("value")?],
                mixing: linear(&name("attention.output.dense"), wide, wide)?,
                expansion: linear(&name("intermediate.dense"), wide, inner)?,
                contraction: linear(&name("output.dense"), inner, wide)?,
                norms: [
                    norm(&name("attention.output"), wide)?,
                    norm(&name("output"), wide)?,
                ],
            })
        };
        let table = |name, rows| {
            tensors.matrix(
                &format!("embeddings.{name}_embeddings.weight"),
                rows,
                narrow,
            )
        };
        let types = table("token_type", config.type_vocab_size)?;
        let widening = (narrow != wide).then(|| linear("embeddings_project", narrow, wide));
        Ok(Self {
            words: table("word", config.vocab_size)?,
            positions: table("position", config.max_position_embeddings)? + types.row(0),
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

    /// The last layer's state for each piece of each text, a row after a row. On one thread.
    ///
    /// # Panics
    /// If a text has more pieces than the model has positions, or a piece is not the model's.
    pub fn hidden_states(&self, texts: &[&[u32]]) -> Vec<f32> {
        let pieces = Vec::from_iter(texts.iter().flat_map(|text| text.iter().enumerate()));
        let mut states = Array2::from_shape_fn((pieces.len(), self.words.ncols()), |(row, at)| {
            let (position, &piece) = pieces[row];
            self.words[[piece as usize, at]] + self.positions[[position, at]]
        });
        self.norm.apply(&mut states);
        if let Some(widening) = &self.widening {
            states = widening.apply(&states);
        }
        for layer in &self.layers {
            let attended = self.attend(
                &layer.attention.each_ref().map(|it| it.apply(&states)),
                texts,
            );
            layer.mixing.add(&attended, &mut states);
            layer.norms[0].apply(&mut states);
            let mut inner = layer.expansion.apply(&states);
            let units = values(&mut inner);
            dispatch!(Level::new(), _ => units.iter_mut().for_each(|unit| *unit = gelu(*unit)));
            layer.contraction.add(&inner, &mut states);
            layer.norms[1].apply(&mut states);
        }
        values(&mut states).to_vec()
    }

    fn attend(
        &self,
        [queries, keys, contents]: &[Array2<f32>; 3],
        texts: &[&[u32]],
    ) -> Array2<f32> {
        let mut attended = Array2::zeros(queries.dim());
        let (width, mut start) = (self.dimensions / self.heads, 0);
        let scale = 1.0 / (width as f32).sqrt();
        for length in texts.iter().map(|text| text.len()).filter(|&it| it > 0) {
            let mut scores = Array2::zeros((length, length));
            for head in 0..self.heads {
                let part = s![start..start + length, head * width..(head + 1) * width];
                general_mat_mul(
                    scale,
                    &queries.slice(part),
                    &keys.slice(part).t(),
                    0.0,
                    &mut scores,
                );
                let rows = values(&mut scores).chunks_mut(length);
                dispatch!(Level::new(), _ => for row in rows { softmax(row) });
                general_mat_mul(
                    1.0,
                    &scores,
                    &contents.slice(part),
                    0.0,
                    &mut attended.slice_mut(part),
                );
            }
            start += length;
        }
        attended
    }
}

impl Linear {
    fn apply(&self, inputs: &Array2<f32>) -> Array2<f32> {
        let mut outputs = Array2::zeros((inputs.nrows(), self.biases.len()));
        self.add(inputs, &mut outputs);
        outputs
    }

    fn add(&self, inputs: &Array2<f32>, sums: &mut Array2<f32>) {
        *sums += &self.biases;
        general_mat_mul(1.0, inputs, &self.weights, 1.0, sums);
    }
}

impl Norm {
    fn apply(&self, states: &mut Array2<f32>) {
        let width = self.gains.len();
        for row in values(states).chunks_mut(width) {
            let mean = row.iter().sum::<f32>() / width as f32;
            row.iter_mut().for_each(|value| *value -= mean);
            let scale = 1.0 / (dot(row, row) / width as f32 + self.epsilon).sqrt();
            row.iter_mut().for_each(|value| *value *= scale);
        }
        *states *= &self.gains;
        *states += &self.biases;
    }
}

fn values(array: &mut Array2<f32>) -> &mut [f32] {
    (array.as_slice_mut()).expect("every array here is laid out by rows")
}
