//! Where a model starts, and how its K is chosen.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::{Fit, JobSpec, Topics};

const USUAL_RESAMPLES: u32 = 5;
const MOST_THEMES: usize = 500;
const MOST_THEME_WORDS: usize = 100;
const MOST_RESAMPLES: u32 = 1000;

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Start {
    /// From clusters of similar papers, with a reserved background
    Themes,
    /// Plain LDA
    Random,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChooseBy {
    /// As many themes as the papers form clusters
    Themes,
    /// By trials on held-out papers
    Perplexity,
}

#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Detail {
    Broad,
    #[default]
    Normal,
    Fine,
}

impl JobSpec {
    /// The fit with its start and its way of choosing K spelled out. A call that sets the sampler's
    /// sweeps or priors, or brings its own tokens, asks for plain LDA unless it names a start.
    pub fn resolve(&self, fit: &Fit) -> Fit {
        let sets_sampler = fit.sweeps.is_some()
            || fit.alpha.or(fit.beta).is_some()
            || fit.fixed_priors
            || fit.learn_beta;
        let is_plain = (sets_sampler || self.text.pretokenized) && fit.themes.is_empty();
        let start = fit.start.unwrap_or(if is_plain {
            Start::Random
        } else {
            Start::Themes
        });
        let by_themes =
            fit.topics == Topics::Auto && (start == Start::Themes || fit.detail.is_some());
        let usual = if by_themes {
            ChooseBy::Themes
        } else {
            ChooseBy::Perplexity
        };
        Fit {
            start: Some(start),
            choose_by: Some(fit.choose_by.unwrap_or(usual)),
            ..fit.clone()
        }
    }
}

/// These tell of a fit that [`JobSpec::resolve`] gave.
impl Fit {
    pub fn starts_from_themes(&self) -> bool {
        self.start == Some(Start::Themes)
    }

    pub fn chooses_by_themes(&self) -> bool {
        self.topics == Topics::Auto && self.choose_by == Some(ChooseBy::Themes)
    }

    pub fn resamples(&self) -> u32 {
        let usual = if self.starts_from_themes() {
            USUAL_RESAMPLES
        } else {
            0
        };
        self.resamples.unwrap_or(usual)
    }

    pub(crate) fn check_method(&self) -> Result<(), String> {
        let is_several = matches!(self.topics, Topics::List(_) | Topics::Range(..));
        Err(if self.detail.is_some() && !self.chooses_by_themes() {
            "--detail sets how many themes the papers' clusters give; leave out --topics and --choose-by perplexity, or --detail".into()
        } else if is_several && self.choose_by == Some(ChooseBy::Themes) {
            "a list or range of K is chosen from by perplexity; leave out --choose-by, or --topics"
                .into()
        } else if !self.themes.is_empty() && !self.starts_from_themes() {
            "--themes needs a start from themes; leave out --start random and --model etm".into()
        } else if self.themes.len() > MOST_THEMES
            || self
                .themes
                .iter()
                .any(|it| it.words.len() > MOST_THEME_WORDS)
        {
            format!("--themes takes at most {MOST_THEMES} themes of {MOST_THEME_WORDS} words each")
        } else if !self.themes.is_empty()
            && self
                .topics
                .named()
                .iter()
                .any(|&it| it <= self.themes.len())
        {
            format!(
                "--topics counts your {} themes and the background; ask for more, or leave it out",
                self.themes.len()
            )
        } else if self.resamples() > MOST_RESAMPLES {
            format!("--resamples must be at most {MOST_RESAMPLES}")
        } else if self.resamples() > 0 && !self.starts_from_themes() {
            "--resamples tests the clusters that a model starts from; add --start themes, or compare seeds with --seeds".into()
        } else {
            return Ok(());
        })
    }
}
