//! A job as a series of rounds, each of which needs one result for every shard.
//! Nothing here knows who does the work.

mod fits;
mod text;

use std::mem::{discriminant, replace};
use std::sync::Arc;

use bytes::Bytes;
use redian_lda::{CorpusSize, Split, Table, TopicModel, Trainer};
use redian_model::Themes;
use redian_proto::{Broadcast, Fit, JobSpec, Outcome, ShardSize, Work};
use redian_text::{Learner, Lexicon, Pipeline};

use super::messages::{
    Action, Checkpoint, Notice, Order, Phase, Policy, Prepared, Scope, Vocabulary,
};
use super::plan::{Purpose, Step, TrainingPlan};
use super::round::{Expected, Round, Sweeping};
use super::slots::Held;
use super::themes::ThemeFinder;

/// Why a round could not be closed.
pub enum Halt {
    /// An error that a retry would repeat.
    Refused(String),
    /// The results do not fit together; the fault is with the owner of this shard, if it is known.
    Inconsistent(String, Option<usize>),
}

pub struct Job {
    pub id: u64,
    pub plan: TrainingPlan,
    pub sweep: u32,
    pub sweep_limit: u32,
    pub attempt: u32,
    /// Rises whenever a round begins. A result counts only in the round that asked for it.
    pub round_number: u64,
    /// Known once the shards are encoded.
    pub size: CorpusSize,
    pub prepared: Option<Prepared>,
    /// Of the model that has just been written.
    pub written_themes: Option<Themes>,
    /// Set if a fit needs the graph of the papers.
    theme_finder: Option<ThemeFinder>,
    spec: JobSpec,
    scope: Scope,
    bare: bool,
    records: Vec<u32>,
    shard_sizes: Vec<ShardSize>,
    /// The sizes of the part that trials train on.
    sample: Option<(Split, Vec<ShardSize>)>,
    /// The model in training.
    step: Option<Step>,
    round: Round,
    /// The current broadcasts, each with the number of the round that it was made for.
    broadcasts: Vec<(u64, Broadcast)>,
    vocabulary: Option<Vocabulary>,
    checkpoint: Option<Checkpoint>,
}

impl Job {
    pub fn new(mut order: Order, scope: Scope, actions: &mut Vec<Action>) -> Self {
        order.spec.fits = order
            .spec
            .fits
            .iter()
            .map(|fit| order.spec.resolve(fit))
            .collect();
        let is_of_this_job = |plan: &TrainingPlan| (plan.fit as usize) < order.spec.fits.len();
        let plan = order.course.filter(is_of_this_job).unwrap_or_default();
        let is_current = |saved: &Checkpoint| (saved.fit, saved.step) == (plan.fit, plan.step);
        let checkpoint = order.checkpoint.filter(is_current);
        let mut job = Self {
            id: order.id,
            plan,
            sweep: checkpoint.as_ref().map_or(0, |saved| saved.sweep),
            sweep_limit: 0,
            attempt: 0,
            round_number: 1,
            size: CorpusSize {
                kind: order.spec.model,
                documents: 0,
                tokens: 0,
                words: 0,
            },
            shard_sizes: vec![ShardSize::default(); order.shards.len()],
            records: order.shards,
            sample: None,
            step: None,
            round: Round::Over,
            broadcasts: Vec::new(),
            vocabulary: None,
            checkpoint,
            prepared: None,
            written_themes: None,
            theme_finder: None,
            spec: order.spec,
            scope,
            bare: order.bare,
        };
        job.round = match scope
            .given_words
            .map(|_| no_vocabulary())
            .or(order.vocabulary)
        {
            Some(vocabulary) => {
                job.adopt(vocabulary);
                job.first_round_on_words(job.theme_finder.is_some(), actions)
            }
            None => {
                let learner = Learner::new(&job.spec.text, job.records());
                let question = learner
                    .question()
                    .expect("a learner starts with a question");
                job.broadcast(Broadcast::Lexicon(Arc::new(Lexicon::new(&job.spec.text))));
                job.broadcast(Broadcast::Question(question));
                Round::Survey(Box::new(learner))
            }
        };
        job
    }

    /// What this round does to a shard, and what a worker must hold of the shard first.
    pub fn work(&self) -> (Work, Held) {
        self.round.work(self.size.words)
    }

    pub fn phase(&self) -> Phase {
        match (&self.round, &self.step) {
            (Round::Describe(_) | Round::Over, _) => Phase::Documents,
            (_, Some(step)) => Phase::Training(step.purpose),
            (_, None) => Phase::Text,
        }
    }

    pub fn broadcasts_since(&self, round_number: u64) -> Vec<Broadcast> {
        let unheard = self.broadcasts.iter().filter(|(n, _)| *n > round_number);
        unheard.map(|(_, broadcast)| broadcast.clone()).collect()
    }

    /// The K of the model in training; 0 before the first.
    pub fn topics(&self) -> usize {
        self.step.as_ref().map_or(0, |step| step.settings.topics)
    }

    /// The number of tokens that the model in training learns from.
    pub fn tokens(&self, shard: usize) -> u64 {
        trained_sizes(&self.step, &self.sample, &self.shard_sizes)[shard].tokens
    }

    /// The sweep that the fit would return to. Its start counts as a checkpoint.
    pub fn checkpoint_sweep(&self) -> u32 {
        self.checkpoint.as_ref().map_or(0, |saved| saved.sweep)
    }

    pub fn snapshot(&self) -> Option<(&Pipeline, TopicModel)> {
        let model = match &self.round {
            Round::Sweep(training, ..) | Round::Save(training) => training.trainer.model(),
            Round::Describe(describing) => TopicModel::clone(&describing.result.model),
            _ => return None,
        };
        Some((&self.vocabulary.as_ref()?.pipeline, model))
    }

    /// What the model in training starts from, if that is the themes. Trials start at random.
    pub fn theme_start(&self) -> Option<Bytes> {
        let is_trial = self.step.as_ref()?.purpose == Purpose::Trial;
        let found = self.theme_finder.as_ref()?.found.as_ref()?;
        (self.fit().starts_from_themes() && !is_trial).then(|| found.start.clone())
    }

    pub fn is_counting(&self) -> bool {
        matches!(self.round, Round::Count(_))
    }

    pub fn is_sweeping(&self) -> bool {
        matches!(self.round, Round::Sweep(..))
    }

    pub fn is_over(&self) -> bool {
        matches!(self.round, Round::Over)
    }

    /// Whether workers hold assignments that exist nowhere else.
    pub fn has_unsaved_sweeps(&self) -> bool {
        self.work().1 == Held::Chain && self.sweep > self.checkpoint_sweep()
    }

    /// Adds the result of this round's work on `shards`. On an error nothing changes.
    pub fn absorb(
        &mut self,
        shards: &[usize],
        outcome: Outcome,
        actions: &mut Vec<Action>,
    ) -> Result<(), String> {
        if let (Round::SaveTokens, Some(finder), Outcome::Assignments(all)) =
            (&self.round, &mut self.theme_finder, &outcome)
        {
            for (&shard, token_ids) in shards.iter().zip(all) {
                let first = self.records[..shard].iter().copied().map(u64::from).sum();
                (finder.add_shard(first, token_ids)).map_err(|error| error.to_string())?;
            }
        }
        let expected = Expected {
            words: self.size.words,
            records: &self.records,
            sizes: trained_sizes(&self.step, &self.sample, &self.shard_sizes),
        };
        self.round.absorb(shards, outcome, &expected, actions)
    }

    /// Closes the round, now that every shard is accounted for, and begins the next.
    pub fn advance(&mut self, policy: &Policy, actions: &mut Vec<Action>) -> Result<(), Halt> {
        self.round_number += 1;
        self.round = match replace(&mut self.round, Round::Count(Vec::new())) {
            Round::Survey(mut learner) => {
                learner.end_round();
                match learner.question() {
                    Some(question) => {
                        self.broadcast(Broadcast::Question(question));
                        Round::Survey(learner)
                    }
                    None => self.finish_text(*learner, policy, actions)?,
                }
            }
            Round::SaveTokens => {
                actions.extend(self.vocabulary.clone().map(Action::SaveVocabulary));
                self.encode_round()
            }
            Round::Encode(sizes) => {
                self.shard_sizes = sizes;
                self.measure(policy, actions).map_err(Halt::Refused)?;
                self.begin_step(policy, actions)?
            }
            Round::Measure(split, sizes) => {
                self.sample = Some((split, sizes));
                self.begin_step(policy, actions)?
            }
            Round::Count(tables) => {
                let table = Table::sum(&tables).map_err(inconsistent)?;
                drop(tables);
                let settings = self.step.clone().expect("a step was begun").settings;
                let trainer = match self.checkpoint.clone() {
                    Some(saved) => Trainer::resume(settings, saved.trainer, table),
                    None if self.theme_start().is_some() => {
                        Ok(Trainer::in_clusters(settings, table, self.size.documents))
                    }
                    None => Ok(Trainer::new(settings, table)),
                };
                self.train(Box::new(trainer.map_err(inconsistent)?), policy, actions)?
            }
            Round::Sweep(Sweeping { mut trainer, plan }, deltas, from) => {
                drop(plan);
                if let Err(error) = trainer.merge(&deltas) {
                    let at_fault = deltas.iter().position(|d| trainer.check(d).is_err());
                    let cause = format!("a delta was refused: {error}");
                    return Err(Halt::Inconsistent(cause, at_fault.map(|index| from[index])));
                }
                actions.push(Action::Notify(Notice::Swept));
                self.train(trainer, policy, actions)?
            }
            Round::Save(training) => {
                let checkpoint = Checkpoint {
                    fit: self.plan.fit,
                    step: self.plan.step,
                    sweep: self.sweep,
                    trainer: training.trainer.state(),
                };
                actions.push(Action::CommitCheckpoint(checkpoint.clone()));
                actions.push(Action::Notify(Notice::Checkpointed));
                self.checkpoint = Some(checkpoint);
                Round::Sweep(training, Vec::new(), Vec::new())
            }
            Round::Score(scoring) => {
                self.finish_trial(scoring);
                self.next_step(policy, actions)?
            }
            Round::Describe(describing) => {
                self.finish_fit(*describing, actions);
                self.next_fit(policy, actions)?
            }
            Round::Over => Round::Over,
        };
        Ok(())
    }

    /// Takes a checkpoint before the sweep that is about to begin.
    pub fn save_first(&mut self, actions: &mut Vec<Action>) {
        self.round = match replace(&mut self.round, Round::Over) {
            Round::Sweep(training, ..) => {
                actions.push(Action::BeginDraft);
                Round::Save(training)
            }
            other => other,
        };
    }

    /// Returns the fit to its last checkpoint, under a new attempt.
    pub fn roll_back(&mut self) {
        self.round_number += 1;
        self.attempt += 1;
        self.sweep = self.checkpoint_sweep();
        self.round = Round::Count(Vec::new());
    }

    fn records(&self) -> u64 {
        self.records.iter().copied().map(u64::from).sum()
    }

    /// Replaces any broadcast of the same kind.
    fn broadcast(&mut self, broadcast: Broadcast) {
        let kind = discriminant(&broadcast);
        self.broadcasts.retain(|(_, old)| discriminant(old) != kind);
        self.broadcasts.push((self.round_number, broadcast));
    }

    fn fit(&self) -> &Fit {
        &self.spec.fits[self.plan.fit as usize]
    }
}

/// The empty vocabulary of a job whose documents are token ids.
fn no_vocabulary() -> Vocabulary {
    Vocabulary {
        pipeline: Arc::new(Pipeline::for_token_ids()),
        entries: Arc::default(),
        settings: Default::default(),
    }
}

fn trained_sizes<'a>(
    step: &Option<Step>,
    sample: &'a Option<(Split, Vec<ShardSize>)>,
    whole: &'a [ShardSize],
) -> &'a [ShardSize] {
    let is_trial = step.as_ref().is_some_and(|step| step.split.is_some());
    let sample = sample.as_ref().filter(|_| is_trial);
    sample.map_or(whole, |(_, sizes)| sizes)
}

fn inconsistent(error: redian_lda::Error) -> Halt {
    Halt::Inconsistent(format!("the counts were refused: {error}"), None)
}
