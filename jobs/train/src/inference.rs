//! A text's topics under a model of any kind.

use std::sync::Arc;

use redian_job::Result;
use redian_lda::{Estimator, InstructionSet, ModelKind, TopicCounts, TopicModel};
use redian_model::FittedKind;
use redian_text::Sentences;

use crate::etm;

pub enum Inference<'a> {
    Counted(Estimator),
    Embedded(etm::Reader<'a>),
}

impl<'a> Inference<'a> {
    pub fn new(kind: FittedKind<'a>, model: Arc<TopicModel>) -> Result<Self> {
        let instructions = InstructionSet::from_env()?;
        let counted = |kind| Self::Counted(Estimator::new(kind, model, instructions));
        Ok(match kind {
            FittedKind::Lda => counted(ModelKind::Lda),
            FittedKind::Sentence => counted(ModelKind::Sentence),
            FittedKind::Embedded(embedded) => Self::Embedded(etm::Reader::new(embedded)?),
        })
    }

    pub fn infer(&self, text: &Sentences) -> TopicCounts {
        match self {
            Self::Counted(estimator) => estimator.infer(text.iter()),
            Self::Embedded(reader) => reader.infer(&text.words),
        }
    }
}
