//! From a learned vocabulary to shards of token ids that are ready to train on.

use std::sync::Arc;

use redian_proto::{Broadcast, Fit};
use redian_text::Learner;

use super::{Halt, Job};
use crate::scheduler::memory;
use crate::scheduler::messages::{Action, Cadence, Notice, Policy, Vocabulary};
use crate::scheduler::round::Round;
use crate::scheduler::themes::ThemeFinder;

impl Job {
    pub(super) fn finish_text(
        &mut self,
        learner: Learner,
        policy: &Policy,
        actions: &mut Vec<Action>,
    ) -> Result<Round, Halt> {
        let learned = learner.finish().map_err(|e| Halt::Refused(e.to_string()))?;
        let warnings = learned
            .warning
            .into_iter()
            .chain(learned.pipeline.findings().warnings());
        actions.extend(warnings.map(|text| Action::Notify(Notice::Warning(text))));
        let mut settings = self.spec.text.clone();
        if !settings.pretokenized {
            (settings.min_df, settings.max_df) = (Some(learned.min_df), Some(learned.max_df));
        }
        let vocabulary = Vocabulary {
            settings,
            pipeline: Arc::new(learned.pipeline),
            entries: Arc::new(learned.entries),
        };
        self.adopt(vocabulary.clone());
        let saves_tokens = self.scope.saves_tokens || self.theme_finder.is_some();
        if !saves_tokens && policy.checkpoints != Cadence::Never {
            actions.push(Action::SaveVocabulary(vocabulary));
        }
        Ok(self.first_round_on_words(saves_tokens, actions))
    }

    pub(super) fn first_round_on_words(
        &self,
        saves_tokens: bool,
        actions: &mut Vec<Action>,
    ) -> Round {
        if !saves_tokens {
            return self.encode_round();
        }
        actions.push(Action::BeginDraft);
        Round::SaveTokens
    }

    pub(super) fn adopt(&mut self, vocabulary: Vocabulary) {
        let learned = vocabulary.pipeline.words().len();
        self.size.words = self.scope.given_words.unwrap_or(learned);
        let needs_graph = |fit: &Fit| fit.starts_from_themes() || fit.chooses_by_themes();
        if self.spec.fits.iter().any(needs_graph) {
            let first = &self.spec.fits[0];
            self.theme_finder = Some(ThemeFinder::new(self.records(), &vocabulary, first));
        }
        self.broadcasts.clear();
        self.broadcast(Broadcast::Pipeline(
            vocabulary.pipeline.clone(),
            self.spec.model,
        ));
        self.vocabulary = Some(vocabulary);
    }

    pub(super) fn encode_round(&self) -> Round {
        Round::Encode(self.shard_sizes.clone())
    }

    /// Refuses, before any is trained, a fit that the corpus or the machine cannot carry.
    pub(super) fn measure(
        &mut self,
        policy: &Policy,
        actions: &mut Vec<Action>,
    ) -> Result<(), String> {
        self.size.documents = self.shard_sizes.iter().map(|size| size.documents).sum();
        self.size.tokens = self.shard_sizes.iter().map(|size| size.tokens).sum();
        for fit in &self.spec.fits {
            let topics = fit.topics.named().into_iter().fold(2, usize::max);
            // Only a ranking needs a document and a word for each topic.
            if !self.bare {
                self.size.check(topics).map_err(|error| error.to_string())?;
            }
            memory::check_machine(&self.size, topics, policy)?;
        }
        if self.size.tokens == 0 {
            return Err(
                "no word is left after filtering; loosen the cuts with --min-df 1 --max-df 1"
                    .into(),
            );
        }
        let warning = match self.records().saturating_sub(self.size.documents) {
            _ if self.bare || self.scope.omits_dropped => return Ok(()),
            0 => return Ok(()),
            1 => "1 record has no word left after filtering; see dropped.csv".into(),
            n => format!("{n} records have no word left after filtering; see dropped.csv"),
        };
        actions.push(Action::Notify(Notice::Warning(warning)));
        Ok(())
    }
}
