//! How the model was trained, for the method paragraph.

use redian_lda::{BACKGROUND_PRIOR, CLUSTER_PRIOR, ModelKind};
use redian_model::{Fitted, Stability, Themes, VectorSource};
use redian_themes::RESAMPLE_SHARE;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Training {
    /// Each sentence has one topic, and not each word.
    pub by_sentence: bool,
    /// As trained, before any edit.
    pub topics: usize,
    pub seed: u64,
    /// The sweeps or epochs that were done.
    pub sweeps: u32,
    /// Training stopped by itself, and not after a given number of sweeps.
    pub until_converged: bool,
    pub priors: Priors,
    /// Those of an embedded topic model, whose priors mean nothing.
    pub embeddings: Option<Embeddings>,
    /// The mean over the topics.
    pub coherence: f64,
    pub stability: Option<Stability>,
    /// Unless the start was random.
    pub clustering: Option<Clustering>,
}

/// The clusters of similar papers that a model was started from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Clustering {
    /// Those in the graph, each of which was linked to at most `neighbours` others.
    pub papers: u64,
    pub neighbours: u32,
    /// The sentence encoder whose links were added. Empty if the user gave the embeddings.
    pub encoder: Option<String>,
    /// Leiden's, if the graph decided K.
    pub resolution: Option<f64>,
    pub resamples: u32,
    /// The part of the papers in each.
    pub resample_share: f64,
    /// The background's α, as a part of a document's mean length.
    pub background_prior: f64,
    /// What its own cluster added to a document's α in training, as a part of its length.
    pub cluster_prior: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Priors {
    pub alpha: Vec<f64>,
    pub beta: f64,
    pub learned_alpha: bool,
    pub learned_beta: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Embeddings {
    pub source: VectorSource,
    pub dimensions: usize,
    /// How many words have several senses. None unless senses were sought.
    pub words_with_senses: Option<usize>,
}

impl Training {
    pub fn of(fitted: &Fitted, themes: Option<&Themes>) -> Self {
        let settings = &fitted.settings;
        Self {
            by_sentence: fitted.kind == ModelKind::Sentence,
            topics: fitted.model.topics(),
            seed: settings.seed,
            sweeps: fitted.sweeps,
            until_converged: settings.sweeps.is_none(),
            priors: Priors {
                alpha: fitted.model.alpha().to_vec(),
                beta: fitted.model.beta(),
                learned_alpha: settings.learn_alpha,
                learned_beta: settings.learn_beta,
            },
            embeddings: fitted.embedded.as_ref().map(|embedded| Embeddings {
                source: embedded.source.clone(),
                dimensions: embedded.dimensions,
                words_with_senses: embedded.senses.as_ref().map(Vec::len),
            }),
            coherence: fitted.coherence.iter().sum::<f64>() / fitted.coherence.len().max(1) as f64,
            stability: fitted.stability.clone(),
            clustering: themes.map(|themes| Clustering {
                papers: themes.papers,
                neighbours: themes.neighbours,
                encoder: themes.embeddings.as_ref().map(|it| it.encoder.name.clone()),
                resolution: themes.resolution,
                resamples: themes.resamples,
                resample_share: RESAMPLE_SHARE,
                background_prior: BACKGROUND_PRIOR,
                cluster_prior: CLUSTER_PRIOR.into(),
            }),
        }
    }
}
