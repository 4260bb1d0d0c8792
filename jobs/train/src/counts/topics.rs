//! What a model of columns makes of new rows. Parallel parts run on the caller's rayon pool.

use std::collections::HashMap;
use std::iter::repeat_n;
use std::sync::Arc;

use rayon::prelude::*;
use redian_job::{Control, Error, Result};
use redian_lda::{HeldOutScorer, Inferencer, InstructionSet, TopicModel};
use redian_model::ColumnModel;

use super::Matrix;

pub struct ColumnTopics {
    saved: ColumnModel,
    /// By column.
    words: HashMap<u32, u32>,
    inferencer: Inferencer,
    scorer: HeldOutScorer,
}

impl ColumnTopics {
    pub(super) fn new(saved: ColumnModel) -> Result<Self> {
        let (model, instructions) = (Arc::new(saved.model.clone()), InstructionSet::from_env()?);
        Ok(Self {
            words: saved.columns.iter().copied().zip(0..).collect(),
            inferencer: Inferencer::new(model.clone(), instructions),
            scorer: HeldOutScorer::new(model, instructions),
            saved,
        })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::new(ColumnModel::from_bytes(bytes)?)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.saved.to_bytes()
    }

    pub fn model(&self) -> &TopicModel {
        &self.saved.model
    }

    pub fn width(&self) -> u32 {
        self.saved.width
    }

    pub fn sweeps(&self) -> u32 {
        self.saved.sweeps
    }

    /// The filled cells of the table, as topic, column and count.
    pub fn cells(&self) -> impl Iterator<Item = [u32; 3]> {
        (self.saved.columns.iter().enumerate()).flat_map(|(word, &column)| {
            let cells = self.model().table().row(word);
            cells.map(move |(topic, count)| [topic as u32, column, count])
        })
    }

    /// Each row's θ, a row after a row; NaN where the model knows none of its columns.
    /// Unless `normalize`, θ is the expected counts and α, and sums to more than 1.
    pub fn weights(&self, matrix: &Matrix, normalize: bool, control: &Control) -> Result<Vec<f64>> {
        self.check(matrix)?;
        let topics = self.model().topics();
        let mut all = vec![f64::NAN; matrix.rows() * topics];
        (all.par_chunks_mut(topics).enumerate()).try_for_each(|(row, weights)| {
            let words = self.known_words(matrix, row);
            if words.is_empty() {
                return Ok(());
            }
            let counts = self.inferencer.infer(&words);
            if normalize {
                weights.copy_from_slice(&self.model().topic_weights(&counts));
            } else {
                weights.copy_from_slice(self.model().alpha());
                for (topic, count) in counts.0 {
                    weights[usize::from(topic)] += f64::from(count);
                }
            }
            control.check()
        })?;
        Ok(all)
    }

    /// Document completion: θ is fitted to a random half of each row, and scores the other half.
    /// Returns the log-likelihood and the tokens that were scored.
    pub fn complete(&self, matrix: &Matrix, control: &Control) -> Result<(f64, u64)> {
        self.check(matrix)?;
        let complete = |row| {
            let mut words = self.known_words(matrix, row);
            shuffle(&mut words);
            let (given, scored) = words.split_at(words.len().div_ceil(2));
            control
                .check()
                .map(|()| self.scorer.complete(given, scored))
        };
        let rows: Vec<_> =
            ((0..matrix.rows()).into_par_iter().map(complete)).collect::<Result<_>>()?;
        Ok((
            rows.iter().map(|row| row.log_likelihood).sum(),
            rows.iter().map(|row| u64::from(row.tokens)).sum(),
        ))
    }

    fn check(&self, matrix: &Matrix) -> Result<()> {
        let (found, fitted) = (matrix.width(), self.width());
        if found == fitted {
            return Ok(());
        }
        Err(Error::Usage(format!(
            "the rows have {found} columns, and the model was fitted on {fitted}; count their words with the same vocabulary"
        )))
    }

    fn known_words(&self, matrix: &Matrix, row: usize) -> Vec<u32> {
        let tokens = |(column, count)| Some(repeat_n(*self.words.get(&column)?, count));
        matrix.row(row).filter_map(tokens).flatten().collect()
    }
}

/// The order depends on the words alone, so that a row scores the same wherever it stands.
fn shuffle(words: &mut [u32]) {
    let mix = |state: u64, salt: u64| {
        let product = (state ^ salt)
            .wrapping_add(1)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ product >> 32
    };
    words.sort_unstable();
    let mut state = words.iter().fold(0, |state, &word| mix(state, word.into()));
    for last in (1..words.len()).rev() {
        state = mix(state, last as u64);
        words.swap(last, (state % (last as u64 + 1)) as usize);
    }
}
