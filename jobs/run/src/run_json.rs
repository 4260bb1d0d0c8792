//! `run.json`: how a RUN was made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use redian_analysis::{Analysis, RunView, Settings, Update};
use redian_job::{Options, Order, ReportOptions};
use redian_model::{Checksum, Choice, SavedModel, layout};
use redian_types::Summary;
use serde::{Deserialize, Serialize};

/// What a RUN tells beyond its model. It can be read back from `run.json`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct RunFacts {
    pub seconds: Seconds,
    pub inputs: Vec<String>,
    #[serde(rename = "settings")]
    pub options: Options,
    /// The settings as the user gave them, without the defaults that `options` spells out.
    pub given: Option<Options>,
    pub read: Summary,
    /// The user's own names, by topic.
    pub names: BTreeMap<usize, String>,
    /// How many `edits.toml` has.
    pub edits: usize,
    pub updates: Vec<Update>,
    /// The files that a user might also save under our names, as redian wrote them.
    pub written: BTreeMap<String, Checksum>,
    /// An edit adds nothing to the times, so that undoing it restores every byte.
    #[serde(skip)]
    pub is_untimed: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Seconds {
    pub read: f64,
    pub text: f64,
    pub train: f64,
    /// Time spent on the documents' topics, to which publishing adds its own.
    pub report: f64,
}

impl RunFacts {
    pub fn new(inputs: &[PathBuf], options: &Options) -> Self {
        Self {
            inputs: inputs
                .iter()
                .map(|input| input.display().to_string())
                .collect(),
            options: options.clone(),
            given: Some(options.clone()),
            ..Self::default()
        }
    }

    /// Gives a view what the model does not hold: what was read, and what updates changed.
    pub fn apply_to(&self, view: &mut RunView) {
        view.updates.clone_from(&self.updates);
        view.inputs.clone_from(&self.inputs);
        view.read.clone_from(&self.read);
    }

    /// The order that the user asked for. `options` spells out `distinct` even if nobody did.
    pub fn chosen_order(&self) -> Option<Order> {
        let was_given = (self.given.as_ref()).is_some_and(|given| given.report.rank_by.is_some());
        let order = self.options.report.rank_by;
        order.filter(|&order| was_given || order != Order::Distinct)
    }

    pub fn analysis_settings(&self) -> redian_job::Result<Settings> {
        Ok(Settings {
            order: self.chosen_order().map(Into::into),
            periods: self.options.report.periods.clone().unwrap_or_default(),
            compare: self.options.report.compared()?,
        })
    }

    /// Takes over the settings that `flags` give, and keeps the others. Their selection is
    /// of the papers to show, and leaves alone that of the papers that were trained on.
    pub fn change_report(&mut self, flags: &ReportOptions) {
        if flags.rank_by.is_some() {
            let given = self.given.get_or_insert_with(|| self.options.clone());
            given.report.rank_by = flags.rank_by;
        }
        let mut flags = Options {
            report: flags.clone(),
            ..Options::default()
        };
        flags.report.select(Default::default());
        self.options.report = flags.or(&self.options).report;
    }

    /// Those of the RUN in this folder. The error is the start of a warning, since no job needs them.
    pub fn of_run(run: &Path) -> Result<Self, String> {
        let path = run.join(layout::RUN_JSON);
        let facts = std::fs::read(&path).and_then(|json| Ok(serde_json::from_slice(&json)?));
        facts.map_err(|error| format!("cannot read {} ({error})", path.display()))
    }
}

#[derive(Serialize)]
struct RunJson<'a> {
    program: &'a str,
    version: &'a str,
    records: u64,
    documents: u64,
    dropped: u64,
    tokens: u64,
    vocabulary: u64,
    topics: usize,
    sweeps: u32,
    background_topic: usize,
    coherence: f64,
    #[serde(flatten)]
    facts: RunFacts,
    /// An embedded topic model has neither.
    beta: Option<f64>,
    alpha: Option<&'a [f64]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    choice: Option<&'a Choice>,
}

pub fn describe(
    facts: &RunFacts,
    saved: &SavedModel,
    analysis: &Analysis,
    publishing: Duration,
) -> String {
    let (fitted, overview, ranking) = (saved.fitted(), &analysis.overview, &analysis.ranking);
    let mut facts = facts.clone();
    let seconds = &mut facts.seconds;
    if !facts.is_untimed {
        seconds.report += publishing.as_secs_f64();
    }
    for time in [
        &mut seconds.read,
        &mut seconds.text,
        &mut seconds.train,
        &mut seconds.report,
    ] {
        *time = (*time * 1e4).round() / 1e4;
    }
    facts.options.adopt(fitted);
    (facts.options).adopt_start(saved.themes(), fitted.choice.as_ref());
    let has_priors = fitted.model_kind().has_priors();
    let json = RunJson {
        program: layout::PROGRAM,
        version: env!("CARGO_PKG_VERSION"),
        records: overview.documents.saturating_add(overview.dropped),
        documents: overview.documents,
        dropped: overview.dropped,
        tokens: overview.tokens,
        vocabulary: overview.vocabulary,
        topics: ranking.hotspots.len(),
        sweeps: fitted.sweeps,
        background_topic: ranking.background_topic,
        coherence: analysis.training.coherence,
        facts,
        beta: has_priors.then(|| fitted.model.beta()),
        alpha: has_priors.then(|| fitted.model.alpha()),
        choice: fitted.choice.as_ref(),
    };
    serde_json::to_string_pretty(&json).expect("every key is a string or an integer")
}
