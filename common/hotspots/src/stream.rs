//! Parallel work on a stream that is too long to hold.

use rayon::prelude::*;
use redian_model::Block;

const BLOCKS_A_THREAD: usize = 8;

/// Decodes and maps `blocks` in parallel, and hands the results to `reduce` in order.
pub fn map_in_order<T, U: Send, E: From<redian_model::Error>>(
    mut blocks: impl Iterator<Item = Result<Block<T>, E>>,
    map: impl Fn(&[T]) -> U + Sync,
    mut reduce: impl FnMut(U) -> Result<(), E>,
) -> Result<(), E> {
    let batch_size = BLOCKS_A_THREAD * rayon::current_num_threads();
    loop {
        let batch = blocks
            .by_ref()
            .take(batch_size)
            .collect::<Result<Vec<_>, E>>()?;
        if batch.is_empty() {
            return Ok(());
        }
        let mapped = batch
            .into_par_iter()
            .map(|block| block().map(|rows| map(&rows)));
        for result in mapped.collect::<Vec<_>>() {
            reduce(result?)?;
        }
    }
}
