//! Checks that there is enough memory to train a model.

use redian_lda::CorpusSize;

use super::messages::{Policy, Profile};

pub fn check_machine(size: &CorpusSize, topics: usize, policy: &Policy) -> Result<(), String> {
    let sampling = |threads| size.sampling_bytes(topics, threads);
    let needed = size.table_bytes(topics) + policy.local_threads.map_or(0, sampling);
    if needed <= policy.memory {
        return Ok(());
    }
    let (machine, cure) = match policy.local_threads {
        Some(_) => ("this machine", "run it on a cluster with `redian submit`"),
        None => ("the coordinator", "give the coordinator more"),
    };
    Err(format!(
        "{topics} topics over {} words and {} tokens need about {} of memory, and {machine} has {}; \
         ask for fewer topics, raise --min-df, or {cure}",
        size.words,
        size.tokens,
        megabytes(needed),
        megabytes(policy.memory),
    ))
}

/// Says how much memory is missing, if these workers together cannot hold the fit. The job then
/// waits for more to join.
pub fn shortage<'a>(
    size: &CorpusSize,
    topics: usize,
    workers: impl Iterator<Item = &'a Profile>,
) -> Option<String> {
    let no_documents = CorpusSize {
        documents: 0,
        tokens: 0,
        ..*size
    };
    let each = |threads| no_documents.sampling_bytes(topics, threads);
    let shared = size.sampling_bytes(topics, 1).saturating_sub(each(1));
    let room = workers
        .map(|worker| worker.memory.saturating_sub(each(worker.threads)))
        .fold(0, u64::saturating_add);
    (room < shared.max(1)).then(|| {
        format!(
            "workers with more memory: the job needs {} in each, and {} more between them",
            megabytes(each(1)),
            megabytes(shared),
        )
    })
}

fn megabytes(bytes: u64) -> String {
    format!("{} MB", bytes.div_ceil(1_000_000))
}
