//! What a job is asked to do with its records.

use std::num::NonZeroUsize;

use redian_lda::Settings;
use redian_text::TextSettings;

/// A job is one corpus, prepared once, and a list of fits on it.
#[derive(Clone, Debug)]
pub struct JobSpec {
    pub text: TextSettings,
    pub keep_duplicates: bool,
    pub shard_size: Option<NonZeroUsize>,
    pub fits: Vec<Fit>,
}

/// One model to train. Whatever is unset takes the sampler's default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fit {
    pub topics: Option<usize>,
    pub seed: Option<u64>,
    pub sweeps: Option<u32>,
    pub alpha: Option<f64>,
    pub beta: Option<f64>,
    pub fixed_priors: bool,
    pub learn_beta: bool,
}

impl JobSpec {
    pub const MAX_FITS: usize = 64;

    /// Refuses what is wrong whatever the records hold.
    pub fn validate(&self) -> Result<(), String> {
        if !(1..=Self::MAX_FITS).contains(&self.fits.len()) {
            return Err(format!("a job has from 1 to {} fits", Self::MAX_FITS));
        }
        self.text.validate().map_err(|error| error.to_string())?;
        for fit in &self.fits {
            if fit.fixed_priors && fit.learn_beta {
                return Err("fixed priors and a learned beta contradict each other".into());
            }
            let any_topics = 2;
            let settings = fit.settings(any_topics);
            settings.validate().map_err(|error| error.to_string())?;
        }
        Ok(())
    }

    pub fn removes_duplicates(&self) -> bool {
        !self.keep_duplicates && !self.text.pretokenized
    }
}

impl Fit {
    pub fn settings(&self, default_topics: usize) -> Settings {
        let mut settings = Settings::new(self.topics.unwrap_or(default_topics));
        settings.seed = self.seed.unwrap_or(settings.seed);
        settings.sweeps = self.sweeps;
        settings.alpha = self.alpha;
        settings.beta = self.beta.unwrap_or(settings.beta);
        settings.learn_alpha = !self.fixed_priors;
        settings.learn_beta = self.learn_beta;
        settings
    }
}
