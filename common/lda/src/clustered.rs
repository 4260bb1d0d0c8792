//! A fit that starts from clusters of documents. Topic 0 is a reserved background, and each cluster
//! has a topic of its own, to which its documents' prior keeps drawing them.

use std::sync::Arc;

use crate::error::ensure;
use crate::random::Stream;
use crate::{Chain, Documents, Error, ModelKind, Settings};

/// The topic of generic words, in a fit that starts from clusters.
pub const BACKGROUND: u16 = 0;
/// Such a fit starts near where it will end. Many more sweeps wear the clusters away.
pub const CLUSTERED_SWEEPS: u32 = 30;
/// The background's α, as a part of a document's mean length.
pub const BACKGROUND_PRIOR: f64 = 0.3;
/// What a document's own cluster adds to its α while training, as a part of its length.
pub const CLUSTER_PRIOR: f32 = 0.5;

impl Chain {
    /// The assignments before the first sweep: half in the background, and half in the topic of
    /// the document's cluster. `clusters` has that topic for each document, or the background's
    /// for one in no cluster.
    pub fn start_in_clusters(
        documents: Arc<Documents>,
        settings: &Settings,
        clusters: Vec<u16>,
    ) -> Result<Self, Error> {
        let mut assignments = Vec::with_capacity(documents.tokens() as usize);
        for (index, &own) in clusters.iter().enumerate().take(documents.len()) {
            let mut stream = Stream::new(settings.seed, 0, documents.number(index));
            let draw = || [BACKGROUND, own][stream.below(2)];
            documents.assign(index, draw, &mut assignments);
        }
        Self::resume(documents, settings, assignments)?.in_clusters(clusters)
    }

    /// Gives a resumed chain the clusters that it was started in.
    pub fn in_clusters(self, clusters: Vec<u16>) -> Result<Self, Error> {
        let are_known = clusters
            .iter()
            .all(|&topic| usize::from(topic) < self.topics);
        ensure(
            are_known && clusters.len() == self.documents.len(),
            "the clusters do not match the shard and the fit",
        )?;
        Ok(Self { clusters, ..self })
    }
}

/// The topic whose α is raised in a shard's `index`-th document, and by how much. It is a whole
/// number, so that the kernels can treat it as so many tokens that never move.
#[inline(always)]
pub(crate) fn cluster_prior(
    documents: &Documents,
    clusters: &[u16],
    index: usize,
) -> Option<(u16, f32)> {
    let topic = *clusters.get(index).filter(|&&topic| topic != BACKGROUND)?;
    let draws = match documents.kind() {
        ModelKind::Lda => documents.get(index).len(),
        ModelKind::Sentence => documents.segments(index).count(),
    };
    (draws > 0).then(|| (topic, (CLUSTER_PRIOR * draws as f32).ceil()))
}
