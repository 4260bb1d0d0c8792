use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::convergence::{Convergence, MOST_SWEEPS};
use crate::error::{Error, ensure};
use crate::kernel::dense;
use crate::priors::{Histograms, Priors};
use crate::rows::Rows;
use crate::sample::{ALL, Sample, Schedule};
use crate::segments::more_smoothing;
use crate::settings::PRIOR_RANGE;
use crate::warm_up::{WarmUp, look_ahead};
use crate::{BACKGROUND, BACKGROUND_PRIOR, Delta, Plan, Settings, Table, TopicModel};

/// Learning the priors before the topics have formed lowers coherence.
const PRIORS_FIRST_LEARNED: u32 = 20;
const PRIORS_LEARNED_EVERY: u32 = 10;
/// A fit from clusters goes on for up to so many sweeps rather than end without a theme.
const MORE_SWEEPS: u32 = 100;

/// The coordinator's side of one fit. It plans each sweep, merges the deltas, learns the priors and
/// decides when to stop.
#[derive(Debug, Clone)]
pub struct Trainer {
    settings: Settings,
    /// Of the documents in the sample.
    table: Arc<Table>,
    state: TrainerState,
}

/// What a checkpoint keeps of a [`Trainer`]; the table is recounted from the assignments.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TrainerState {
    sweeps_done: u32,
    /// The number of documents with a token. It is known after the first sweep.
    documents: u64,
    /// The number of draws in a sweep: one for each token, or for each segment. It is known after
    /// the first sweep.
    draws: u64,
    priors: Priors,
    /// During the warm-up, the extrapolated counts that the next sweep samples against.
    ahead: Option<Arc<Table>>,
    /// While sweeps draw a sample, its eighths and the counts of the documents outside it.
    waiting: Option<(u8, Arc<Table>)>,
    convergence: Convergence,
    /// The fit started from clusters, which a warm-up would undo.
    is_clustered: bool,
}

/// What a sweep leads to.
struct Counts<'a> {
    table: Table,
    /// If the sample grew, the counts of the documents that are still outside it.
    waiting: Option<Table>,
    changes: Cow<'a, Rows>,
}

impl Trainer {
    /// Starts from the counts of every shard's [`Chain::start`](crate::Chain::start).
    pub fn new(settings: Settings, table: Table) -> Self {
        let priors = Priors {
            alpha: vec![settings.starting_alpha(); table.topics()],
            beta: settings.beta,
        };
        let state = TrainerState {
            sweeps_done: 0,
            documents: 0,
            draws: 0,
            priors,
            ahead: None,
            waiting: None,
            convergence: Convergence::default(),
            is_clustered: false,
        };
        Self {
            settings,
            table: Arc::new(table),
            state,
        }
    }

    /// Starts from the counts of every shard's [`Chain::start_in_clusters`](crate::Chain::start_in_clusters),
    /// in a corpus that has so many documents with a token.
    pub fn in_clusters(settings: Settings, table: Table, documents: u64) -> Self {
        let mut trainer = Self::new(settings, table);
        trainer.state.is_clustered = true;
        trainer.set_background_prior(trainer.table.tokens(), documents);
        trainer
    }

    fn set_background_prior(&mut self, draws: u64, documents: u64) {
        let alpha = BACKGROUND_PRIOR * draws as f64 / documents.max(1) as f64;
        let (least, most) = PRIOR_RANGE.into_inner();
        self.state.priors.alpha[usize::from(BACKGROUND)] = alpha.clamp(least, most);
    }

    /// In a corpus of a few words, chance may leave every token in the background.
    fn lacks_themes(&self) -> bool {
        self.state.is_clustered && self.table.totals[usize::from(BACKGROUND)] == self.tokens()
    }

    fn warm_up(&self) -> WarmUp {
        let mut warm_up = WarmUp::of(&self.settings);
        if self.state.is_clustered {
            warm_up.sweeps = 0;
            return warm_up;
        }
        if self.draws_tokens() {
            warm_up = warm_up.on_tokens(&self.settings, self.tokens());
        }
        match self.least_sample(Schedule::WARM_UP, warm_up.sweeps) {
            Some(_) => warm_up.sampled(&self.settings),
            None => warm_up,
        }
    }

    /// False once a sweep has shown that the model draws whole segments.
    fn draws_tokens(&self) -> bool {
        self.state.sweeps_done == 0 || self.state.draws == self.tokens()
    }

    fn least_sample(&self, schedule: Schedule, sweeps: u32) -> Option<u8> {
        let topics = self.table.topics();
        schedule
            .least(sweeps, topics, self.tokens(), self.state.documents)
            .filter(|_| dense::suits(topics) && self.draws_tokens())
    }

    fn tokens(&self) -> u64 {
        let waiting = self.state.waiting.as_ref();
        self.table.tokens() + waiting.map_or(0, |(_, table)| table.tokens())
    }

    /// What the next sweep draws.
    fn sample(&self) -> Sample {
        let (schedule, sweeps) = match self.state.is_clustered {
            true => (Schedule::FROM_CLUSTERS, self.settings.sweeps.unwrap_or(0)),
            false => (Schedule::WARM_UP, self.warm_up().sweeps),
        };
        let due = schedule.due(self.state.sweeps_done + 1, sweeps);
        let now = self
            .least_sample(schedule, sweeps)
            .map_or(ALL, |least| least.max(due));
        match self.state.waiting {
            Some((before, _)) => Sample {
                before,
                now: now.max(before),
            },
            None if self.state.sweeps_done == 0 && now < ALL => Sample { before: 0, now },
            None => Sample::WHOLE,
        }
    }

    pub fn resume(settings: Settings, state: TrainerState, table: Table) -> Result<Self, Error> {
        let waiting = state.waiting.as_ref().map(|(_, table)| table);
        let same_shape =
            (state.ahead.iter().chain(waiting)).all(|it| it.rows.shape() == table.rows.shape());
        ensure(
            same_shape && table.topics() == settings.topics,
            "the table does not match the fit",
        )?;
        state.priors.check(settings.topics)?;
        let table = match waiting {
            Some(waiting) => table.minus(&waiting.rows)?,
            None => table,
        };
        Ok(Self {
            settings,
            table: Arc::new(table),
            state,
        })
    }

    /// The next sweep, unless training has ended.
    pub fn plan(&self) -> Option<Arc<Plan>> {
        let TrainerState {
            sweeps_done,
            documents,
            draws,
            priors,
            ahead,
            convergence,
            ..
        } = &self.state;
        let (sweep, warm_up) = (sweeps_done + 1, self.warm_up());
        let limit =
            self.sweep_limit()
                .saturating_add(if self.lacks_themes() { MORE_SWEEPS } else { 0 });
        (*sweeps_done < limit && !convergence.is_done()).then(|| {
            Arc::new(Plan {
                seed: self.settings.seed,
                sweep,
                priors: warm_up.anneal(sweep, priors, *draws, *documents),
                smoothing: warm_up.smoothing(sweep)
                    * more_smoothing(self.tokens(), *draws, sweep, warm_up.sweeps),
                wants_histograms: self.wants_histograms(),
                sample: self.sample(),
                table: ahead.as_ref().unwrap_or(&self.table).clone(),
            })
        })
    }

    /// Whether one worker's delta could have come from the planned sweep. It costs as much as a merge.
    pub fn check(&self, delta: &Delta) -> Result<(), Error> {
        self.counts_after(std::slice::from_ref(delta)).map(drop)
    }

    /// Ends the planned sweep with the deltas of all shards. On an error nothing changes.
    pub fn merge(&mut self, deltas: &[Delta]) -> Result<(), Error> {
        let Counts {
            table,
            waiting,
            changes,
        } = self.counts_after(deltas)?;
        let sum = |of: fn(&Delta) -> u64| deltas.iter().map(of).fold(0, u64::saturating_add);
        ensure(
            sum(|delta| delta.tokens) == self.tokens(),
            "the deltas do not cover every token once",
        )?;

        let sample = self.sample();
        let has_grown = waiting.is_some();
        ensure(
            !has_grown || sample.now < ALL || table.tokens() == self.tokens(),
            "some documents have not joined the sample",
        )?;

        let (sweep, warm_up) = (self.state.sweeps_done + 1, self.warm_up());
        if self.wants_histograms() {
            let histograms = deltas.iter().flat_map(|delta| &delta.histograms);
            self.state
                .priors
                .learn_alpha(&histograms.fold(Histograms::new(table.topics()), Histograms::plus));
        }
        if self.settings.learn_beta && self.updates_priors() {
            self.state.priors.learn_beta(&table);
        }
        if self.settings.sweeps.is_none() {
            self.state
                .convergence
                .observe(sweep.saturating_sub(warm_up.sweeps), &table);
        }
        self.state.documents = sum(|delta| delta.documents);
        self.state.draws = sum(|delta| delta.draws);
        if self.state.is_clustered {
            // A sentence model's length is in segments, which only a sweep counts.
            self.set_background_prior(self.state.draws, self.state.documents);
        }
        self.state.sweeps_done = sweep;
        let before = std::mem::replace(&mut self.table, Arc::new(table));
        if let Some(waiting) = waiting {
            self.state.waiting = (sample.now < ALL).then(|| (sample.now, Arc::new(waiting)));
        }
        let momentum = self.warm_up().momentum(sweep + 1);
        let ahead = match (momentum, self.state.ahead.take()) {
            // What joining documents change is no drift, so the last drift goes on, at the new size.
            (Some(_), Some(ahead)) if has_grown => {
                let drift = Rows::sum(
                    before.words(),
                    before.topics(),
                    &[&ahead.rows, &before.rows.negated()],
                );
                Some(look_ahead(
                    &self.table,
                    &drift,
                    f64::from(sample.now / sample.before),
                ))
            }
            (Some(part), _) => Some(look_ahead(&self.table, &changes, part)),
            (None, _) => None,
        };
        self.state.ahead = ahead.map(Arc::new);
        Ok(())
    }

    fn counts_after<'a>(&self, deltas: &'a [Delta]) -> Result<Counts<'a>, Error> {
        let (sample, (words, topics)) = (self.sample(), self.table.rows.shape());
        for delta in deltas {
            // In the first sweep, a kernel that draws no sample may answer for all.
            let may_omit = sample.before == 0 || !sample.grows();
            ensure(
                if delta.joined.is_some() {
                    sample.grows()
                } else {
                    may_omit
                },
                "a delta does not fit the sweep's sample",
            )?;
            ensure(
                (delta.joined.iter().chain([&delta.changes]))
                    .all(|rows| rows.shape() == (words, topics)),
                "a delta does not have the table's shape",
            )?;
            ensure(
                delta.histograms.is_some() == self.wants_histograms(),
                "a delta's histograms do not fit the sweep",
            )?;
            delta.check_balance()?;
        }
        let changes = match deltas {
            [only] => Cow::Borrowed(&only.changes),
            _ => Cow::Owned(Rows::sum(
                words,
                topics,
                &Vec::from_iter(deltas.iter().map(|it| &it.changes)),
            )),
        };
        let joined = Vec::from_iter(deltas.iter().flat_map(|delta| &delta.joined));
        if joined.is_empty() {
            return Ok(Counts {
                table: self.table.plus(&[&changes])?,
                waiting: None,
                changes,
            });
        }
        let joined = Table::new(Rows::sum(words, topics, &joined))?;
        let (table, waiting) = match &self.state.waiting {
            Some((_, waiting)) => (self.table.plus(&[&joined.rows, &changes])?, waiting),
            None => (joined.plus(&[&changes])?, &self.table),
        };
        Ok(Counts {
            table,
            waiting: Some(waiting.minus(&joined.rows)?),
            changes,
        })
    }

    fn updates_priors(&self) -> bool {
        let sweep = self.state.sweeps_done + 1;
        sweep >= PRIORS_FIRST_LEARNED && sweep.is_multiple_of(PRIORS_LEARNED_EVERY)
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
        let table = match &self.state.waiting {
            Some((_, waiting)) => {
                (self.table.plus(&[&waiting.rows])).expect("the two were one table")
            }
            None => Table::clone(&self.table),
        };
        TopicModel {
            table,
            stops_early: true,
            priors: self.state.priors.clone(),
        }
    }
}
