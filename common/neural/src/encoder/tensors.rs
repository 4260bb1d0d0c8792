//! The named arrays in a file of weights.

use std::collections::BTreeMap;

use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};

use super::{Error, damaged, torch};

/// A view of a file's bytes.
pub(super) struct Tensor<'a> {
    pub kind: Dtype,
    pub shape: Vec<usize>,
    /// In elements, as the offset is. None if the rows follow each other.
    pub strides: Option<Vec<usize>>,
    pub offset: usize,
    pub bytes: &'a [u8],
}

pub(super) struct Tensors<'a>(BTreeMap<String, Tensor<'a>>);

impl<'a> Tensors<'a> {
    /// Reads safetensors or either of PyTorch's formats, and drops the differences between the
    /// names of one weight.
    pub fn read(bytes: &'a [u8]) -> Result<Self, Error> {
        let all = match bytes.get(8) {
            Some(b'{') => safetensors(bytes)?,
            _ => torch::read(bytes)?,
        };
        let plain = |name: String| {
            let name = name
                .trim_start_matches("bert.")
                .trim_start_matches("electra.")
                .trim_start_matches("roberta.");
            name.replace(".gamma", ".weight").replace(".beta", ".bias")
        };
        Ok(Self(
            all.into_iter()
                .map(|(name, it)| (plain(name), it))
                .collect(),
        ))
    }

    /// A matrix comes a row after a row.
    pub fn values(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        let tensor = (self.0.get(name)).ok_or_else(|| damaged(format!("it lacks {name}")))?;
        if tensor.shape != shape {
            let found = &tensor.shape;
            return Err(damaged(format!(
                "{name} has the shape {found:?}, and config.json calls for {shape:?}"
            )));
        }
        let values = match tensor.kind {
            Dtype::F32 => tensor.gather(f32::from_le_bytes),
            Dtype::F16 => tensor.gather(|bytes| f16::from_le_bytes(bytes).to_f32()),
            Dtype::BF16 => tensor.gather(|bytes| bf16::from_le_bytes(bytes).to_f32()),
            _ => {
                return Err(Error::Unsupported(format!(
                    "{name} is not of 16-bit or 32-bit floats"
                )));
            }
        };
        (values.filter(|values| values.iter().all(|value| value.is_finite())))
            .ok_or_else(|| damaged(format!("{name} is cut off, or holds what is no number")))
    }
}

impl Tensor<'_> {
    /// Of a vector or a matrix, a row after a row.
    fn gather<const N: usize>(&self, number: impl Fn([u8; N]) -> f32) -> Option<Vec<f32>> {
        let stored = self.bytes.as_chunks::<N>().0.get(self.offset..)?;
        let (rows, columns) = (self.shape[0], self.shape.get(1).map_or(1, |&it| it));
        let count = rows
            .checked_mul(columns)
            .filter(|&count| count <= stored.len())?;
        let (down, across) = match self.strides.as_deref() {
            None => (columns, 1),
            Some(strides) => (*strides.first()?, *strides.last()?),
        };
        let mut values = Vec::with_capacity(count);
        for row in 0..rows {
            let row = stored.get(row.checked_mul(down)?..)?;
            for column in 0..columns {
                values.push(number(*row.get(column.checked_mul(across)?)?));
            }
        }
        Some(values)
    }
}

fn safetensors(bytes: &[u8]) -> Result<Vec<(String, Tensor<'_>)>, Error> {
    let all = SafeTensors::deserialize(bytes).map_err(damaged)?.tensors();
    let tensors = all.into_iter().map(|(name, view)| {
        let tensor = Tensor {
            kind: view.dtype(),
            shape: view.shape().to_vec(),
            strides: None,
            offset: 0,
            bytes: view.data(),
        };
        (name, tensor)
    });
    Ok(tensors.collect())
}
