use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::{Error, ensure};
use crate::priors::{Histograms, Priors};
use crate::rows::Rows;
use crate::{Delta, Plan, Settings, Table, TopicModel};

const MOST_SWEEPS: u32 = 1000;
const FIRST_PRIOR_UPDATE: u32 = 20;
const PRIOR_UPDATE_EVERY: u32 = 10;

/// One fit, seen from the middle: it plans each sweep, merges the deltas, learns the priors and decides when to stop.
#[derive(Debug, Clone)]
pub struct Trainer {
    settings: Settings,
    table: Arc<Table>,
    state: TrainerState,
}

/// What a checkpoint keeps of a [`Trainer`]; the table is recounted from the assignments.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TrainerState {
    sweeps_done: u32,
    priors: Priors,
    fits: Vec<f64>,
}

impl Trainer {
    /// Starts from the counts of every shard's [`Chain::start`](crate::Chain::start).
    pub fn new(settings: Settings, table: Table) -> Self {
        let priors = Priors {
            alpha: vec![settings.starting_alpha(); table.topics()],
            beta: settings.beta,
        };
        Self {
            settings,
            table: Arc::new(table),
            state: TrainerState {
                sweeps_done: 0,
                priors,
                fits: Vec::new(),
            },
        }
    }

    pub fn resume(settings: Settings, state: TrainerState, table: Table) -> Result<Self, Error> {
        ensure(
            table.topics() == settings.topics,
            "the table does not match the fit's topics",
        )?;
        state.priors.check(settings.topics)?;
        Ok(Self {
            settings,
            table: Arc::new(table),
            state,
        })
    }

    /// The next sweep, unless training has ended.
    pub fn plan(&self) -> Option<Arc<Plan>> {
        let settled = self.settings.sweeps.is_none() && self.settled();
        (self.state.sweeps_done < self.sweep_limit() && !settled).then(|| {
            Arc::new(Plan {
                seed: self.settings.seed,
                sweep: self.state.sweeps_done + 1,
                priors: self.state.priors.clone(),
                wants_histograms: self.wants_histograms(),
                table: self.table.clone(),
            })
        })
    }

    fn settled(&self) -> bool {
        matches!(self.state.fits[..], [_, _, _, _, _, .., before, _, _, _, _, now] if now - before < 0.005)
    }

    /// Whether one worker's delta could have come from the planned sweep.
    pub fn check(&self, delta: &Delta) -> Result<(), Error> {
        self.table_after(std::slice::from_ref(delta)).map(drop)
    }

    /// Ends the planned sweep with the deltas of all shards. On an error nothing changes.
    pub fn merge(&mut self, deltas: &[Delta]) -> Result<(), Error> {
        let table = self.table_after(deltas)?;
        let sampled = deltas
            .iter()
            .fold(0u64, |sum, delta| sum.saturating_add(delta.tokens));
        ensure(
            sampled == table.tokens(),
            "the deltas do not cover every token once",
        )?;
        if self.wants_histograms() {
            let histograms = deltas.iter().flat_map(|delta| &delta.histograms);
            self.state
                .priors
                .learn_alpha(&histograms.fold(Histograms::new(table.topics()), Histograms::plus));
        }
        if self.settings.learn_beta && self.updates_priors() {
            self.state.priors.learn_beta(&table);
        }
        self.state.sweeps_done += 1;
        if self.state.sweeps_done.is_multiple_of(10) {
            let n_ln_n = |n: f64| if n > 0.0 { n * libm::log(n) } else { 0.0 };
            let blocks: Vec<f64> = table
                .rows
                .blocks
                .par_iter()
                .map(|block| block.counts.iter().map(|&n| n_ln_n(n.into())).sum())
                .collect();
            let fit = blocks.iter().sum::<f64>()
                - table.totals.iter().map(|&n| n_ln_n(n as f64)).sum::<f64>();
            self.state.fits.push(fit / table.tokens() as f64);
        }
        self.table = Arc::new(table);
        Ok(())
    }

    fn table_after(&self, deltas: &[Delta]) -> Result<Table, Error> {
        for delta in deltas {
            ensure(
                delta.changes.shape() == self.table.rows.shape(),
                "a delta does not have the table's shape",
            )?;
            ensure(
                delta.histograms.is_some() == self.wants_histograms(),
                "a delta's histograms do not fit the sweep",
            )?;
            delta.check_balance()?;
        }
        let parts: Vec<&Rows> = deltas
            .iter()
            .map(|delta| &delta.changes)
            .chain([&self.table.rows])
            .collect();
        Table::new(Rows::sum(self.table.words(), self.table.topics(), &parts))
    }

    fn updates_priors(&self) -> bool {
        let sweep = self.state.sweeps_done + 1;
        sweep >= FIRST_PRIOR_UPDATE && sweep.is_multiple_of(PRIOR_UPDATE_EVERY)
    }

    fn wants_histograms(&self) -> bool {
        self.settings.learn_alpha && self.updates_priors()
    }

    pub fn sweeps_done(&self) -> u32 {
        self.state.sweeps_done
    }

    /// The sweeps asked for, or the most that training takes when left to stop by itself.
    pub fn sweep_limit(&self) -> u32 {
        self.settings.sweeps.unwrap_or(MOST_SWEEPS)
    }

    pub fn alpha(&self) -> &[f64] {
        &self.state.priors.alpha
    }

    pub fn state(&self) -> TrainerState {
        self.state.clone()
    }

    /// The model as it stands.
    pub fn model(&self) -> TopicModel {
        TopicModel {
            table: Table::clone(&self.table),
            priors: self.state.priors.clone(),
        }
    }
}
