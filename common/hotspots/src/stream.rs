//! Parallel work on a stream that is too long to hold.

use rayon::prelude::*;

/// Fixed, because floating-point sums are taken within a block and then over blocks.
const BLOCK: usize = 128;
const BLOCKS_A_THREAD: usize = 8;

/// Maps blocks of `items` in parallel, and hands the results to `reduce` in order.
pub fn map_in_order<T: Sync, U: Send, E>(
    mut items: impl Iterator<Item = Result<T, E>>,
    map: impl Fn(&[T]) -> U + Sync,
    mut reduce: impl FnMut(U) -> Result<(), E>,
) -> Result<(), E> {
    let batch_size = BLOCK * BLOCKS_A_THREAD * rayon::current_num_threads();
    loop {
        let batch = items
            .by_ref()
            .take(batch_size)
            .collect::<Result<Vec<T>, E>>()?;
        let results: Vec<U> = batch.par_chunks(BLOCK).map(&map).collect();
        results.into_iter().try_for_each(&mut reduce)?;
        if batch.len() < batch_size {
            return Ok(());
        }
    }
}
