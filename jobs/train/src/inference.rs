//! A text's topics under a model of any kind.

use std::sync::Arc;

use redian_job::Result;
use redian_lda::{Estimator, InstructionSet, ModelKind, TopicCounts, TopicModel};
use redian_model::{FittedKind, SavedModel};
use redian_text::Sentences;

use crate::etm;

pub enum Inference<'a> {
    Counted(Estimator),
    /// A model in the order of its training, and each of those topics' present number.
    Renumbered(Box<Self>, Vec<u16>),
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

    /// One that repeats the rows of the model's own documents, bit for bit.
    pub fn of(saved: &'a SavedModel) -> Result<Self> {
        let (kind, model) = (saved.fitted().model_kind(), &saved.fitted().model);
        let Some(themes) = saved.themes() else {
            return Self::new(kind, Arc::new(model.clone()));
        };
        let mut numbers = Vec::from_iter(0..model.topics() as u16);
        numbers.sort_by_key(|&topic| themes.trained_as[usize::from(topic)]);
        let trained = Self::new(kind, Arc::new(model.renumbered(&themes.trained_as)))?;
        Ok(Self::Renumbered(Box::new(trained), numbers))
    }

    pub fn infer(&self, text: &Sentences) -> TopicCounts {
        match self {
            Self::Counted(estimator) => estimator.infer(text.iter()),
            Self::Renumbered(trained, numbers) => trained.infer(text).renumbered(numbers),
            Self::Embedded(reader) => reader.infer(&text.words),
        }
    }
}
