//! A job as a series of rounds, each of which needs one result for every shard.
//! Nothing here knows who does the work.

use std::mem::{discriminant, replace};
use std::sync::Arc;

use redian_hotspots::Cooccurrence;
use redian_lda::{CorpusSize, Delta, Settings, Table, TopicModel, Trainer};
use redian_model::Fitted;
use redian_proto::{Briefing, JobSpec, Outcome, ShardSize, SharedPlan, Work};
use redian_text::{Learner, Lexicon};

use super::memory;
use super::messages::{Action, Cadence, Checkpoint, Notice, Order, Phase, Policy, Vocabulary};
use super::slots::Held;

enum Round {
    Survey(Box<Learner>),
    Encode,
    Count(Vec<Table>),
    /// The deltas so far, and a shard that each one covers.
    Sweep(Training, Vec<Delta>, Vec<usize>),
    Save(Training),
    Describe(Arc<TopicModel>, Option<Cooccurrence>),
    Over,
}

struct Training {
    trainer: Box<Trainer>,
    plan: SharedPlan,
}

/// Why a round could not be closed.
pub enum Halt {
    /// No second try could end differently.
    Refused(String),
    /// The results do not fit together; the fault is with the owner of this shard, if it is known.
    Inconsistent(String, Option<usize>),
}

pub struct Job {
    pub id: u64,
    pub fit: u32,
    pub sweep: u32,
    pub sweep_limit: u32,
    pub attempt: u32,
    /// Rises whenever a round begins. A result counts only in the round that asked for it.
    pub round_number: u64,
    /// Known once the shards are encoded.
    pub size: CorpusSize,
    spec: JobSpec,
    records: Vec<u32>,
    shard_sizes: Vec<ShardSize>,
    round: Round,
    /// Those in force, each with the number of the round that it was made for.
    briefings: Vec<(u64, Briefing)>,
    vocabulary: Option<Vocabulary>,
    checkpoint: Option<Checkpoint>,
}

impl Job {
    pub fn new(order: Order) -> Self {
        let mut job = Self {
            id: order.id,
            fit: order.checkpoint.as_ref().map_or(0, |saved| saved.fit),
            sweep: order.checkpoint.as_ref().map_or(0, |saved| saved.sweep),
            sweep_limit: 0,
            attempt: 0,
            round_number: 1,
            size: CorpusSize {
                documents: 0,
                tokens: 0,
                words: 0,
            },
            shard_sizes: vec![ShardSize::default(); order.shards.len()],
            records: order.shards,
            round: Round::Encode,
            briefings: Vec::new(),
            vocabulary: None,
            checkpoint: order.checkpoint,
            spec: order.spec,
        };
        job.round = match order.vocabulary {
            Some(vocabulary) => job.adopt(vocabulary),
            None => {
                let learner = Learner::new(&job.spec.text, job.records());
                let question = learner
                    .question()
                    .expect("a learner starts with a question");
                job.brief(Briefing::Lexicon(Arc::new(Lexicon::new(&job.spec.text))));
                job.brief(Briefing::Question(question));
                Round::Survey(Box::new(learner))
            }
        };
        job
    }

    /// What this round does to a shard, and what a worker must hold of the shard first.
    pub fn work(&self) -> (Work, Held) {
        let words = self.size.words;
        match &self.round {
            Round::Survey(_) => (Work::Survey, Held::Words),
            Round::Encode => (Work::Encode, Held::Words),
            Round::Count(_) => (Work::Count { words }, Held::Chain),
            Round::Sweep(training, ..) => (Work::Sweep(training.plan.clone()), Held::Chain),
            Round::Save(_) => (Work::Save, Held::Chain),
            Round::Describe(..) => (Work::Describe, Held::Words),
            Round::Over => (Work::Forget, Held::Nothing),
        }
    }

    pub fn phase(&self) -> Phase {
        match self.round {
            Round::Survey(_) | Round::Encode => Phase::Text,
            Round::Count(_) | Round::Sweep(..) | Round::Save(_) => Phase::Training,
            Round::Describe(..) | Round::Over => Phase::Documents,
        }
    }

    pub fn briefings_since(&self, round_number: u64) -> Vec<Briefing> {
        let unheard = self.briefings.iter().filter(|(n, _)| *n > round_number);
        unheard.map(|(_, briefing)| briefing.clone()).collect()
    }

    pub fn settings(&self) -> Settings {
        self.spec.fits[self.fit as usize].settings(self.size.default_topics())
    }

    pub fn tokens(&self, shard: usize) -> u64 {
        self.shard_sizes[shard].tokens
    }

    /// The sweep that the fit would return to. Its start counts as a checkpoint.
    pub fn checkpoint_sweep(&self) -> u32 {
        self.checkpoint.as_ref().map_or(0, |saved| saved.sweep)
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
        self.phase() == Phase::Training && self.sweep > self.checkpoint_sweep()
    }

    /// Takes in the result of this round's work on `shards`, wholly or not at all.
    pub fn absorb(
        &mut self,
        shards: &[usize],
        outcome: Outcome,
        actions: &mut Vec<Action>,
    ) -> Result<(), String> {
        let tokens: u64 = shards.iter().map(|&shard| self.tokens(shard)).sum();
        let each = shards.iter().copied();
        match (&mut self.round, outcome) {
            (Round::Survey(learner), Outcome::Tallies(tallies)) => {
                tallies.into_iter().for_each(|tally| learner.absorb(tally));
            }
            (Round::Encode, Outcome::Sizes(sizes)) if sizes.len() == shards.len() => {
                for (shard, size) in each.zip(sizes) {
                    self.shard_sizes[shard] = size;
                }
            }
            (Round::Count(tables), Outcome::Table(table))
                if table.words() == self.size.words
                    && table.topic_totals().iter().sum::<u64>() == tokens =>
            {
                tables.push(table);
            }
            (Round::Sweep(_, deltas, from), Outcome::Delta(delta)) if delta.tokens() == tokens => {
                deltas.push(delta);
                from.push(shards[0]);
            }
            (Round::Save(_), Outcome::Assignments(all))
                if (all.iter().map(|bytes| bytes.len() as u64))
                    .eq(each.clone().map(|shard| 2 * self.shard_sizes[shard].tokens)) =>
            {
                let drafts = each.zip(all);
                actions.extend(drafts.map(|(shard, bytes)| Action::DraftAssignments(shard, bytes)));
            }
            (
                Round::Describe(_, sum),
                Outcome::Described {
                    topics,
                    cooccurrence,
                },
            ) if (topics.iter().map(Vec::len))
                .eq(each.clone().map(|shard| self.records[shard] as usize)) =>
            {
                match sum {
                    Some(sum) => sum.merge(cooccurrence),
                    None => *sum = Some(cooccurrence),
                }
                let drafts = each.zip(topics);
                actions.extend(drafts.map(|(shard, rows)| Action::DraftTopics(shard, rows)));
            }
            _ => return Err("its result does not fit the task".into()),
        }
        Ok(())
    }

    /// Closes the round, now that every shard is accounted for, and begins the next.
    pub fn advance(&mut self, policy: &Policy, actions: &mut Vec<Action>) -> Result<(), Halt> {
        self.round_number += 1;
        self.round = match replace(&mut self.round, Round::Count(Vec::new())) {
            Round::Survey(mut learner) => {
                learner.end_round();
                match learner.question() {
                    Some(question) => {
                        self.brief(Briefing::Question(question));
                        Round::Survey(learner)
                    }
                    None => self.finish_text(*learner, policy, actions)?,
                }
            }
            Round::Encode => {
                self.measure(policy, actions).map_err(Halt::Refused)?;
                self.begin_fit()
            }
            Round::Count(tables) => {
                let table = Table::sum(&tables).map_err(inconsistent)?;
                drop(tables);
                let trainer = match self.checkpoint.clone() {
                    Some(saved) => Trainer::resume(self.settings(), saved.trainer, table),
                    None => Ok(Trainer::new(self.settings(), table)),
                };
                self.train(Box::new(trainer.map_err(inconsistent)?), actions)
            }
            Round::Sweep(Training { mut trainer, plan }, deltas, from) => {
                drop(plan);
                if let Err(error) = trainer.merge(&deltas) {
                    let guilty = deltas.iter().position(|d| trainer.check(d).is_err());
                    let cause = format!("a delta was refused: {error}");
                    return Err(Halt::Inconsistent(cause, guilty.map(|index| from[index])));
                }
                actions.push(Action::Notify(Notice::Swept));
                self.train(trainer, actions)
            }
            Round::Save(training) => {
                let checkpoint = Checkpoint {
                    fit: self.fit,
                    sweep: self.sweep,
                    trainer: training.trainer.state(),
                };
                actions.push(Action::CommitCheckpoint(checkpoint.clone()));
                actions.push(Action::Notify(Notice::Checkpointed));
                self.checkpoint = Some(checkpoint);
                Round::Sweep(training, Vec::new(), Vec::new())
            }
            Round::Describe(model, cooccurrence) => {
                let coherence = cooccurrence.expect("a job has a shard").coherence();
                self.finish_fit(model, coherence, actions)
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

    /// Replaces any briefing of the same kind.
    fn brief(&mut self, briefing: Briefing) {
        let kind = discriminant(&briefing);
        self.briefings.retain(|(_, old)| discriminant(old) != kind);
        self.briefings.push((self.round_number, briefing));
    }

    fn finish_text(
        &mut self,
        learner: Learner,
        policy: &Policy,
        actions: &mut Vec<Action>,
    ) -> Result<Round, Halt> {
        let learned = learner.finish().map_err(|e| Halt::Refused(e.to_string()))?;
        let mut settings = self.spec.text.clone();
        if !settings.pretokenized {
            (settings.min_df, settings.max_df) = (Some(learned.min_df), Some(learned.max_df));
        }
        let vocabulary = Vocabulary {
            settings,
            pipeline: Arc::new(learned.pipeline),
            entries: Arc::new(learned.entries),
        };
        if policy.checkpoints != Cadence::Never {
            actions.push(Action::SaveVocabulary(vocabulary.clone()));
        }
        Ok(self.adopt(vocabulary))
    }

    fn adopt(&mut self, vocabulary: Vocabulary) -> Round {
        self.size.words = vocabulary.pipeline.words().len();
        self.briefings.clear();
        self.brief(Briefing::Pipeline(vocabulary.pipeline.clone()));
        self.vocabulary = Some(vocabulary);
        Round::Encode
    }

    /// Refuses, before any is trained, a fit that the corpus or the machine cannot carry.
    fn measure(&mut self, policy: &Policy, actions: &mut Vec<Action>) -> Result<(), String> {
        self.size.documents = self.shard_sizes.iter().map(|size| size.documents).sum();
        self.size.tokens = self.shard_sizes.iter().map(|size| size.tokens).sum();
        for fit in &self.spec.fits {
            let topics = fit.settings(self.size.default_topics()).topics;
            self.size.check(topics).map_err(|error| error.to_string())?;
            memory::check_machine(&self.size, topics, policy)?;
        }
        let warning = match self.records().saturating_sub(self.size.documents) {
            0 => return Ok(()),
            1 => "1 record has no word left after filtering; see dropped.csv".into(),
            n => format!("{n} records have no word left after filtering; see dropped.csv"),
        };
        actions.push(Action::Notify(Notice::Warning(warning)));
        Ok(())
    }

    fn begin_fit(&mut self) -> Round {
        let is_model = |briefing: &Briefing| matches!(briefing, Briefing::Model(_));
        self.briefings.retain(|(_, briefing)| !is_model(briefing));
        self.brief(Briefing::Fit(self.settings()));
        Round::Count(Vec::new())
    }

    fn train(&mut self, trainer: Box<Trainer>, actions: &mut Vec<Action>) -> Round {
        self.sweep = trainer.sweeps_done();
        self.sweep_limit = trainer.sweep_limit();
        if let Some(plan) = trainer.plan() {
            let plan = plan.into();
            return Round::Sweep(Training { trainer, plan }, Vec::new(), Vec::new());
        }
        let model = Arc::new(trainer.model());
        self.brief(Briefing::Model(model.clone()));
        actions.push(Action::BeginDraft);
        Round::Describe(model, None)
    }

    fn finish_fit(
        &mut self,
        model: Arc<TopicModel>,
        coherence: Vec<f64>,
        actions: &mut Vec<Action>,
    ) -> Round {
        let vocabulary = self.vocabulary.as_ref().expect("fits follow the text");
        let fitted = Fitted {
            pipeline: (*vocabulary.pipeline).clone(),
            vocabulary: vocabulary.entries.to_vec(),
            model: Arc::unwrap_or_clone(model),
            text_settings: vocabulary.settings.clone(),
            settings: self.settings(),
            sweeps: self.sweep,
            coherence,
        };
        actions.push(Action::WriteModel(self.fit, Box::new(fitted)));
        if self.fit as usize + 1 == self.spec.fits.len() {
            return Round::Over;
        }
        self.fit += 1;
        (self.sweep, self.sweep_limit, self.checkpoint) = (0, 0, None);
        self.begin_fit()
    }
}

fn inconsistent(error: redian_lda::Error) -> Halt {
    Halt::Inconsistent(format!("the counts were refused: {error}"), None)
}
