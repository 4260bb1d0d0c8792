//! Rows of counts.

use std::iter::repeat_n;

use redian_job::{Error, Result};

/// Every token is drawn on its own, so a count costs time and memory.
pub const MAX_ROW_TOKENS: u64 = 10_000_000;

/// Compressed sparse rows. A row's columns may come in any order, and more than once.
pub struct Matrix {
    width: u32,
    starts: Vec<u64>,
    columns: Vec<u32>,
    counts: Vec<u32>,
}

impl Matrix {
    /// `starts` has where each row starts in the two other lists, and where the last one ends.
    pub fn new(width: u32, starts: Vec<u64>, columns: Vec<u32>, counts: Vec<u32>) -> Result<Self> {
        let is_sound = starts.first() == Some(&0)
            && starts.is_sorted()
            && starts.last() == Some(&(columns.len() as u64))
            && counts.len() == columns.len()
            && columns.iter().all(|&column| column < width);
        let matrix = Self {
            width,
            starts,
            columns,
            counts,
        };
        let length = |row| matrix.row(row).map(|cell| cell.1 as u64).sum::<u64>();
        if !is_sound {
            Err(Error::usage("the sparse rows do not fit their own shape"))
        } else if (0..matrix.rows()).any(|row| length(row) > MAX_ROW_TOKENS) {
            Err(Error::Usage(format!(
                "a row has over {MAX_ROW_TOKENS} tokens; split the document"
            )))
        } else {
            Ok(matrix)
        }
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn tokens(&self) -> u64 {
        self.counts.iter().copied().map(u64::from).sum()
    }

    /// Columns, with their counts.
    pub(super) fn row(&self, row: usize) -> impl Iterator<Item = (u32, usize)> {
        let cells = self.starts[row] as usize..self.starts[row + 1] as usize;
        cells.map(|cell| (self.columns[cell], self.counts[cell] as usize))
    }

    /// Each row that has a count, as a list of columns that repeats each by its count.
    pub fn documents(&self) -> impl Iterator<Item = Vec<u32>> {
        let tokens = |row| {
            self.row(row)
                .flat_map(|(column, count)| repeat_n(column, count))
        };
        let documents = (0..self.rows()).map(move |row| Vec::from_iter(tokens(row)));
        documents.filter(|document| !document.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_that_leave_their_shape_are_refused() {
        let matrix = |starts: &[u64], column, count| {
            Matrix::new(3, starts.into(), vec![0, column], vec![1, count]).map(|m| m.tokens())
        };
        assert_eq!(matrix(&[0, 0, 2], 2, 5).unwrap(), 6);
        for starts in [&[][..], &[1, 2], &[0, 3, 2], &[0, 1]] {
            assert!(matrix(starts, 2, 5).is_err());
        }
        assert!(matrix(&[0, 2], 3, 5).is_err());
        assert!(matrix(&[0, 2], 2, MAX_ROW_TOKENS as u32).is_err());
    }
}
