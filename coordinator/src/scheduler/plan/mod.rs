//! The models that one fit needs, in order: trials that choose K, the model itself, and replicates
//! under other seeds, which show how stable its topics are.

mod search;
mod selection;

use std::ops::ControlFlow;
use std::sync::Arc;

use redian_hotspots::Replicates;
use redian_lda::{CorpusSize, Settings, Split, TopicModel};
use redian_model::{Choice, Stability};
use redian_proto::{Fit, Start, Topics};
use serde::{Deserialize, Serialize};

use search::Search;
pub use selection::Trial;

/// Trials only compare values of K, which a short warm-up already does.
const TRIAL_SWEEPS: u32 = 60;

/// The results of a job's finished steps. With the vocabulary, this is all that a restart needs of
/// them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TrainingPlan {
    pub(super) fit: u32,
    /// The number of models that this fit has trained.
    pub(super) step: u32,
    /// In the order of their steps.
    trials: Vec<Trial>,
    /// The fit's own model, and the number of sweeps that it took.
    model: Option<(Arc<TopicModel>, u32)>,
    replicates: Replicates,
}

/// What a model is trained for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Trial,
    Model,
    Replicate,
}

impl Purpose {
    #[deprecated(note = "renamed to `Replicate`")]
    #[allow(non_upper_case_globals, reason = "it stands in for a variant")]
    pub const Rival: Self = Self::Replicate;
}

pub enum Next {
    Train(Step),
    Describe(FitResult),
}

/// A model to train.
#[derive(Clone)]
pub struct Step {
    pub purpose: Purpose,
    pub settings: Settings,
    /// Set for a trial.
    pub split: Option<Split>,
}

/// The result of a fit whose steps are all done.
pub struct FitResult {
    pub model: Arc<TopicModel>,
    pub sweeps: u32,
    pub choice: Option<Choice>,
    pub stability: Option<Stability>,
}

impl TrainingPlan {
    pub(super) fn of_fit(fit: u32) -> Self {
        Self {
            fit,
            ..Self::default()
        }
    }

    pub(super) fn next(&self, fit: &Fit, size: &CorpusSize) -> Next {
        let (topics, choice) = match self.choose_topics(fit, size) {
            ControlFlow::Continue(trial) => return Next::Train(trial),
            ControlFlow::Break(chosen) => chosen,
        };
        let step = |purpose, settings| {
            Next::Train(Step {
                purpose,
                settings,
                split: None,
            })
        };
        let settings = fit.settings(topics);
        let Some((model, sweeps)) = &self.model else {
            return step(Purpose::Model, settings);
        };
        match self.replicates.next_seed(settings.seed, fit.seeds()) {
            Some(seed) => step(Purpose::Replicate, Settings { seed, ..settings }),
            None => Next::Describe(FitResult {
                model: model.clone(),
                sweeps: *sweeps,
                choice,
                stability: self.replicates.stability(),
            }),
        }
    }

    /// The next trial, or K and how it was chosen.
    pub(super) fn choose_topics(
        &self,
        fit: &Fit,
        size: &CorpusSize,
    ) -> ControlFlow<(usize, Option<Choice>), Step> {
        if let Topics::One(topics) = fit.topics {
            return ControlFlow::Break((topics, None));
        }
        let (search, seeds) = (Search::new(&fit.topics, size), fit.seeds() as usize);
        let (whole, begun) = (self.trials.len() / seeds, self.trials.len() % seeds);
        let tried = &self.trials[..whole * seeds];
        let Some(topics) = search.next(tried, seeds) else {
            let (topics, choice) = selection::choose(tried, seeds, size.default_topics());
            return ControlFlow::Break((topics, Some(choice)));
        };
        let mut plain = fit.clone();
        plain.start = Some(Start::Random);
        let mut settings = plain.settings(topics);
        settings.seed = settings.seed.wrapping_add(begun as u64);
        settings.sweeps.get_or_insert(TRIAL_SWEEPS);
        ControlFlow::Continue(Step {
            purpose: Purpose::Trial,
            settings,
            split: Some(search.split),
        })
    }

    pub(super) fn add_trial(&mut self, trial: Trial) {
        self.step += 1;
        self.trials.push(trial);
    }

    /// The fit's own model comes first, and then its replicates.
    pub(super) fn add_model(&mut self, trained: TopicModel, sweeps: u32) {
        self.step += 1;
        match &self.model {
            None => self.model = Some((Arc::new(trained), sweeps)),
            Some((model, _)) => self.replicates.add(model, &trained),
        }
    }
}
