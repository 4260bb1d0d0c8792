//! Formats 1 to 5 of a classifier. The first three share these types, because each only added kinds
//! of features at the end: format 1 has the first two, and format 2 the first four.

use serde::{Deserialize, Serialize};

use super::Frozen;
use super::text::{Gram, Pipeline, PipelineRest};
use super::topics::{Embedded, TopicModel};
use crate::classifier::{self as live, FeatureKind as LiveKind};
use crate::{Result, decode, encode};

pub(crate) fn write(live: &live::Classifier) -> Vec<u8> {
    let stops_early = matches!(&live.features.kind, LiveKind::Topics(model) if model.stops_early());
    encode(&(
        Classifier::freeze(live),
        PipelineRest::of(&live.features.pipeline),
        stops_early,
    ))
}

pub(crate) fn read(version: u32, bytes: &[u8]) -> Result<live::Classifier> {
    if version < 4 {
        return Classifier::read(bytes);
    }
    let ((classifier, rest), stops_early): ((Classifier, PipelineRest), bool) = match version {
        4 => (decode(bytes)?, false),
        _ => decode(bytes)?,
    };
    let mut live = classifier.thaw()?;
    if let LiveKind::Topics(model) = &mut live.features.kind {
        model.set_stops_early(stops_early);
    }
    rest.add_to(&mut live.features.pipeline)?;
    Ok(live)
}

frozen! {
    struct Classifier for live::Classifier {
        labels: Vec<String>,
        features: Features,
        weights: Vec<f32>,
    }

    struct Features for live::Features {
        pipeline: Pipeline,
        kind: FeatureKind,
    }

    struct Network for live::Network {
        filter: Option<TopicFilter>,
        dimensions: usize,
        vectors: Vec<f32>,
        filters: Vec<f32>,
        biases: Vec<f32>,
    }

    struct TopicFilter for live::TopicFilter {
        topics: TopicModel,
        threshold: f32,
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum FeatureKind {
    Terms { grams: Vec<Gram>, idf: Vec<f32> },
    Topics(TopicModel),
    SentenceTopics(TopicModel),
    Network(Network),
    EmbeddedTopics(TopicModel, Embedded),
}

impl Frozen for FeatureKind {
    type Live = LiveKind;

    fn freeze(live: &LiveKind) -> Self {
        match live {
            LiveKind::Terms { grams, idf } => Self::Terms {
                grams: Frozen::freeze(grams),
                idf: idf.clone(),
            },
            LiveKind::Topics(model) => Self::Topics(Frozen::freeze(model)),
            LiveKind::SentenceTopics(model) => Self::SentenceTopics(Frozen::freeze(model)),
            LiveKind::Network(network) => Self::Network(Frozen::freeze(network)),
            LiveKind::EmbeddedTopics(model, embedded) => {
                Self::EmbeddedTopics(Frozen::freeze(model), Frozen::freeze(embedded))
            }
        }
    }

    fn thaw(self) -> Result<LiveKind> {
        Ok(match self {
            Self::Terms { grams, idf } => LiveKind::Terms {
                grams: grams.thaw()?,
                idf,
            },
            Self::Topics(model) => LiveKind::Topics(model.thaw()?),
            Self::SentenceTopics(model) => LiveKind::SentenceTopics(model.thaw()?),
            Self::Network(network) => LiveKind::Network(network.thaw()?),
            Self::EmbeddedTopics(model, embedded) => {
                LiveKind::EmbeddedTopics(model.thaw()?, embedded.thaw()?)
            }
        })
    }
}
