//! A task or a result of any size, as messages of a bounded one.

use bytes::Bytes;

use crate::v1::Chunk;

pub const CHUNK_BYTES: usize = 1 << 20;
const MAX_JOINED_BYTES: u64 = 4 << 30;

pub fn split(bytes: Bytes) -> impl Iterator<Item = Chunk> {
    let count = bytes.len().div_ceil(CHUNK_BYTES).max(1);
    (1..=count).map(move |n| Chunk {
        data: bytes.slice((n - 1) * CHUNK_BYTES..bytes.len().min(n * CHUNK_BYTES)),
        last: n == count,
    })
}

#[derive(Default)]
pub struct Joiner(Vec<u8>);

impl Joiner {
    /// Returns the whole with its last chunk.
    pub fn push(&mut self, chunk: Chunk) -> Result<Option<Bytes>, tonic::Status> {
        if chunk.last && self.0.is_empty() {
            return Ok(Some(chunk.data));
        }
        if (self.0.len() + chunk.data.len()) as u64 > MAX_JOINED_BYTES {
            let message = "a task or result is larger than 4 GiB; ask for fewer topics or words";
            return Err(tonic::Status::out_of_range(message));
        }
        self.0.extend_from_slice(&chunk.data);
        Ok(chunk.last.then(|| std::mem::take(&mut self.0).into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_size_comes_back_whole_and_only_at_the_end() {
        let mut joiner = Joiner::default();
        for size in [0, 1, CHUNK_BYTES, 2 * CHUNK_BYTES + 1, 5] {
            let bytes: Bytes = (0..size).map(|i| (i % 251) as u8).collect();
            let mut joined: Vec<_> = split(bytes.clone())
                .inspect(|chunk| assert!(chunk.data.len() <= CHUNK_BYTES))
                .map(|chunk| joiner.push(chunk).unwrap())
                .collect();
            assert_eq!(joined.pop(), Some(Some(bytes)));
            assert!(joined.iter().all(Option::is_none));
        }
    }
}
