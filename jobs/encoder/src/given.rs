//! Embeddings that the user already has, as one matrix in a safetensors file.

use std::path::{Path, PathBuf};

use redian_job::{Error, Result};
use redian_types::Embedding;
use safetensors::{Dtype, SafeTensors};

pub(crate) struct Given {
    path: PathBuf,
    bytes: Vec<u8>,
    /// Where the matrix starts in `bytes`.
    start: usize,
    rows: usize,
    dimensions: usize,
}

impl Given {
    pub fn is_named_by(path: &Path) -> bool {
        path.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("safetensors"))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(Error::io("read", path))?;
        let tensors = SafeTensors::deserialize(&bytes)
            .map(|it| it.tensors())
            .unwrap_or_default();
        let (rows, dimensions) = match &tensors[..] {
            [(_, only)] if only.dtype() == Dtype::F32 && only.shape().len() == 2 => {
                (only.shape()[0], only.shape()[1])
            }
            _ => (0, 0),
        };
        if rows == 0 || !(1..=Embedding::MOST_DIMENSIONS).contains(&dimensions) {
            return Err(Error::Failed(format!(
                "{} must hold one matrix of 32-bit floats, with a row for each record and up to {} \
                 columns; for a model, give --encoder its whole folder",
                path.display(),
                Embedding::MOST_DIMENSIONS
            )));
        }
        Ok(Self {
            path: path.to_owned(),
            start: bytes.len() - 4 * rows * dimensions,
            bytes,
            rows,
            dimensions,
        })
    }

    pub fn check_rows(&self, records: usize) -> Result<()> {
        if records == self.rows {
            return Ok(());
        }
        Err(Error::Failed(format!(
            "{} has {} rows, and there are {records} records; give a row for each, in their order",
            self.path.display(),
            self.rows
        )))
    }

    pub fn row(&self, row: usize) -> Result<Embedding> {
        let cells =
            &self.bytes[self.start..].as_chunks().0[row * self.dimensions..][..self.dimensions];
        Embedding::new(&Vec::from_iter(
            cells.iter().copied().map(f32::from_le_bytes),
        ))
        .ok_or_else(|| {
            Error::Failed(format!(
                "{}, row {}: it is all zeros, or holds what is no number; embed that record again",
                self.path.display(),
                row + 1
            ))
        })
    }
}
