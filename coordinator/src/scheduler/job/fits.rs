//! Steps through a job's fits, and through the models that each one trains.

use std::collections::BTreeMap;
use std::sync::Arc;

use redian_hotspots::{PairCounts, diversity};
use redian_lda::Trainer;
use redian_model::{Choice, Fitted, TermInYear};
use redian_proto::{Broadcast, Fit, Topics};

use super::{Halt, Job, trained_sizes};
use crate::BareModel;
use crate::scheduler::memory;
use crate::scheduler::messages::{Action, Cadence, Notice, Policy, Prepared};
use crate::scheduler::plan::{Next, Purpose, TrainingPlan, Trial};
use crate::scheduler::round::{Describing, Round, Scoring, Sweeping};

impl Job {
    pub(super) fn next_fit(
        &mut self,
        policy: &Policy,
        actions: &mut Vec<Action>,
    ) -> Result<Round, Halt> {
        let next = self.plan.fit + 1;
        if next as usize == self.spec.fits.len() {
            return Ok(Round::Over);
        }
        self.plan = TrainingPlan::of_fit(next);
        if let Some(finder) = &mut self.theme_finder {
            finder.found = None;
        }
        self.next_step(policy, actions)
    }

    /// Goes on after the plan has advanced.
    pub(super) fn next_step(
        &mut self,
        policy: &Policy,
        actions: &mut Vec<Action>,
    ) -> Result<Round, Halt> {
        if policy.checkpoints != Cadence::Never {
            actions.push(Action::SaveCourse(self.plan.clone()));
        }
        (self.sweep, self.sweep_limit, self.checkpoint) = (0, 0, None);
        self.begin_step(policy, actions)
    }

    pub(super) fn begin_step(
        &mut self,
        policy: &Policy,
        actions: &mut Vec<Action>,
    ) -> Result<Round, Halt> {
        let is_model = |broadcast: &Broadcast| matches!(broadcast, Broadcast::Model(_));
        self.broadcasts
            .retain(|(_, broadcast)| !is_model(broadcast));
        let fit = self.fit_by_graph(actions);
        if self.scope.only_prepares
            && let Some((topics, choice)) = self.plan.choose_topics(&fit, &self.size).break_value()
        {
            let choice = choice.or_else(|| self.choice_by_graph(&[], 0.0));
            self.prepared = self.vocabulary.take().map(|vocabulary| Prepared {
                vocabulary,
                topics,
                choice,
            });
            return Ok(Round::Over);
        }
        let step = match self.plan.next(&fit, &self.size) {
            Next::Train(step) => step,
            Next::Describe(result) if self.bare => {
                let vocabulary = self.vocabulary.as_ref().expect("fits follow the text");
                let model = BareModel {
                    words: vocabulary.pipeline.words().to_vec(),
                    model: Arc::unwrap_or_clone(result.model),
                    sweeps: result.sweeps,
                };
                actions.push(Action::WriteBare(self.plan.fit, Box::new(model)));
                return self.next_fit(policy, actions);
            }
            Next::Describe(result) => {
                self.broadcast(Broadcast::Model(result.model.clone()));
                actions.push(Action::BeginDraft);
                return Ok(Round::Describe(Box::new(Describing {
                    result,
                    cooccurrence: None,
                    terms: vec![BTreeMap::new(); self.size.words],
                    pairs: PairCounts::default(),
                })));
            }
        };
        memory::check_machine(&self.size, step.settings.topics, policy).map_err(Halt::Refused)?;
        if let Some(finder) = &mut self.theme_finder
            && fit.starts_from_themes()
            && step.purpose != Purpose::Trial
        {
            finder.find(&fit, Some(step.settings.topics));
        }
        self.step = Some(step.clone());
        let measured = self.sample.as_ref().map(|(split, _)| *split);
        if let Some(split) = step.split.filter(|&split| Some(split) != measured) {
            return Ok(Round::Measure(split, self.shard_sizes.clone()));
        }
        self.broadcast(Broadcast::Fit(step.settings, step.split));
        Ok(Round::Count(Vec::new()))
    }

    /// The present fit, with the K that the graph gives if the graph is to choose it.
    fn fit_by_graph(&mut self, actions: &mut Vec<Action>) -> Fit {
        let mut fit = self.fit().clone();
        if let Some(finder) = self
            .theme_finder
            .as_mut()
            .filter(|_| fit.chooses_by_themes())
        {
            let is_new = finder.found.is_none();
            let found = finder.find(&fit, None);
            if is_new && fit.earlier.is_none() && (!found.are_clusters || found.topics == 2) {
                let warning = "the papers do not fall into groups, so they are all one theme; add papers or their abstracts, or force a number of topics with --topics";
                actions.push(Action::Notify(Notice::Warning(warning.into())));
            }
            (fit.seeds, fit.topics) = (Some(fit.seeds()), Topics::One(found.topics));
        }
        fit
    }

    fn choice_by_graph(&self, coherence: &[f64], diversity: f64) -> Option<Choice> {
        let found = self.theme_finder.as_ref()?.found.as_ref()?;
        let choice = || Choice::by_graph(found.topics, found.themes.papers, coherence, diversity);
        // An update goes on from a K that may have been given.
        (self.fit().chooses_by_themes() && found.themes.resolution.is_some()).then(choice)
    }

    pub(super) fn train(
        &mut self,
        trainer: Box<Trainer>,
        policy: &Policy,
        actions: &mut Vec<Action>,
    ) -> Result<Round, Halt> {
        self.sweep = trainer.sweeps_done();
        self.sweep_limit = trainer.sweep_limit();
        if let Some(plan) = trainer.plan() {
            let plan = plan.into();
            return Ok(Round::Sweep(
                Sweeping { trainer, plan },
                Vec::new(),
                Vec::new(),
            ));
        }
        let Some(split) = self.step.as_ref().and_then(|step| step.split) else {
            self.plan.add_model(trainer.model(), self.sweep);
            return self.next_step(policy, actions);
        };
        let model = Arc::new(trainer.model());
        self.broadcast(Broadcast::Model(model.clone()));
        Ok(Round::Score(Scoring {
            model,
            split,
            completions: BTreeMap::new(),
            cooccurrence: None,
        }))
    }

    pub(super) fn finish_trial(&mut self, scoring: Scoring) {
        let sizes = trained_sizes(&self.step, &self.sample, &self.shard_sizes);
        let coherence = scoring.cooccurrence.expect("a job has a shard").coherence();
        self.plan.add_trial(Trial {
            topics: scoring.model.topics(),
            trained_on: sizes.iter().map(|size| size.documents).sum(),
            completions: scoring.completions.into_values().flatten().collect(),
            coherence: coherence.iter().sum::<f64>() / coherence.len() as f64,
            diversity: diversity(&scoring.model),
        });
    }

    pub(super) fn finish_fit(&mut self, describing: Describing, actions: &mut Vec<Action>) {
        let vocabulary = self.vocabulary.as_ref().expect("fits follow the text");
        let result = describing.result;
        let cells = |(word, years): (u32, BTreeMap<i32, u64>)| {
            (years.into_iter()).map(move |(year, documents)| TermInYear {
                word,
                year,
                documents,
            })
        };
        let coherence = describing
            .cooccurrence
            .expect("a job has a shard")
            .coherence();
        let choice =
            (result.choice).or_else(|| self.choice_by_graph(&coherence, diversity(&result.model)));
        let fitted = Fitted {
            kind: self.spec.model,
            pipeline: (*vocabulary.pipeline).clone(),
            vocabulary: vocabulary.entries.to_vec(),
            text_settings: vocabulary.settings.clone(),
            settings: self.fit().settings(result.model.topics()),
            model: Arc::unwrap_or_clone(result.model),
            sweeps: result.sweeps,
            coherence,
            choice,
            stability: result.stability,
            terms_by_year: (0..).zip(describing.terms).flat_map(cells).collect(),
            phrases: describing.pairs.best(),
            embedded: None,
        };
        let found = self.theme_finder.as_ref().and_then(|it| it.found.as_ref());
        self.written_themes = found
            .filter(|_| self.fit().starts_from_themes())
            .map(|it| it.themes.clone());
        actions.push(Action::WriteModel(self.plan.fit, Box::new(fitted)));
    }
}
