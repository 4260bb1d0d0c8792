//! What a job is asked to do with its records.

use std::num::NonZeroUsize;
use std::sync::Arc;

use redian_lda::{CLUSTERED_SWEEPS, ModelKind, Settings};
use redian_model::{GivenTheme, Themes};
use redian_text::TextSettings;
use redian_themes::SentenceVectors;
use redian_types::EncoderId;

use crate::{ChooseBy, Detail, Start, Topics};

const MOST_SEEDS: u32 = 100;
const SEEDS_TO_CHOOSE: u32 = 3;

/// A job is one corpus, prepared once, and a list of fits on it.
#[derive(Clone, Debug)]
pub struct JobSpec {
    pub text: TextSettings,
    /// All fits share it, since it decides how the corpus is held.
    pub model: ModelKind,
    pub keep_duplicates: bool,
    pub shard_size: Option<NonZeroUsize>,
    pub fits: Vec<Fit>,
}

/// One model to train. Whatever is unset takes the sampler's default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fit {
    pub topics: Topics,
    pub seed: Option<u64>,
    pub seeds: Option<u32>,
    pub sweeps: Option<u32>,
    pub alpha: Option<f64>,
    pub beta: Option<f64>,
    pub fixed_priors: bool,
    pub learn_beta: bool,
    pub start: Option<Start>,
    pub choose_by: Option<ChooseBy>,
    pub detail: Option<Detail>,
    pub resamples: Option<u32>,
    /// The themes that the user names by their words.
    pub themes: Vec<GivenTheme>,
    /// Set by an update, which runs on one machine.
    pub earlier: Option<Arc<EarlierModel>>,
    /// Set by the coordinator, if embeddings came with the records.
    pub embeddings: Option<(EncoderId, Arc<SentenceVectors>)>,
}

/// The model that an update goes on from.
#[derive(Debug, Default, PartialEq)]
pub struct EarlierModel {
    /// With a name and a number for every topic.
    pub themes: Themes,
    /// By document of the grown corpus: its topic less one, or None for a new document.
    pub clusters: Vec<Option<u16>>,
    /// The number that the first new theme gets.
    pub next_number: u16,
}

impl JobSpec {
    pub const MAX_FITS: usize = 64;

    /// Refuses what is wrong whatever the records hold.
    pub fn validate(&self) -> Result<(), String> {
        if !(1..=Self::MAX_FITS).contains(&self.fits.len()) {
            return Err(format!("a job has from 1 to {} fits", Self::MAX_FITS));
        }
        self.text.validate().map_err(|error| error.to_string())?;
        self.fits.iter().try_for_each(Fit::validate)?;
        (self.fits.iter()).try_for_each(|fit| self.resolve(fit).check_method())
    }

    pub fn removes_duplicates(&self) -> bool {
        !self.keep_duplicates && !self.text.pretokenized
    }

    /// The user's `keep_notices` matters only to the intake, so it travels beside the spec.
    pub fn removes_notices(&self, keep_notices: bool) -> bool {
        !keep_notices && !self.text.pretokenized
    }
}

impl Fit {
    pub fn validate(&self) -> Result<(), String> {
        if self.fixed_priors && self.learn_beta {
            return Err("--fixed-priors and --learn-beta contradict each other; give one".into());
        }
        if !(1..=MOST_SEEDS).contains(&self.seeds()) {
            return Err(format!("--seeds must be from 1 to {MOST_SEEDS}"));
        }
        self.topics.validate()?;
        let any_topics = 2;
        let settings = self.settings(any_topics);
        settings.validate().map_err(|error| error.to_string())
    }

    /// The number of seeds that are compared, to choose K and to measure stability.
    pub fn seeds(&self) -> u32 {
        self.seeds.unwrap_or(match self.topics {
            Topics::One(_) => 1,
            _ => SEEDS_TO_CHOOSE,
        })
    }

    pub fn settings(&self, topics: usize) -> Settings {
        let mut settings = Settings::new(topics);
        settings.seed = self.seed.unwrap_or(settings.seed);
        settings.sweeps = self.sweeps;
        settings.alpha = self.alpha;
        settings.beta = self.beta.unwrap_or(settings.beta);
        settings.learn_alpha = !self.fixed_priors;
        settings.learn_beta = self.learn_beta;
        if self.starts_from_themes() {
            settings.sweeps.get_or_insert(CLUSTERED_SWEEPS);
            settings.alpha.get_or_insert(1.0 / topics as f64);
            settings.learn_alpha = false;
        }
        settings
    }
}
