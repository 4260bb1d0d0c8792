use std::sync::Arc;

use crate::{Inferencer, InstructionSet, ModelKind, SentenceInferencer, TopicCounts, TopicModel};

/// Finds a document's topics under a model of either kind.
pub enum Estimator {
    Lda(Inferencer),
    Sentence(SentenceInferencer),
}

impl Estimator {
    pub fn new(kind: ModelKind, model: Arc<TopicModel>, instructions: InstructionSet) -> Self {
        match kind {
            ModelKind::Lda => Self::Lda(Inferencer::new(model, instructions)),
            ModelKind::Sentence => Self::Sentence(SentenceInferencer::new(model, instructions)),
        }
    }

    pub fn infer<'a>(&self, sentences: impl IntoIterator<Item = &'a [u32]>) -> TopicCounts {
        match self {
            Self::Lda(inferencer) => inferencer.infer(&Vec::from_iter(sentences).concat()),
            Self::Sentence(inferencer) => inferencer.solve(sentences, |_, _| {}),
        }
    }
}
