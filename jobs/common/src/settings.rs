//! From the user's options to the settings of each part.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use redian_model::{Choice, Fitted, FittedKind, Themes, VectorSource};
use redian_proto::{ChooseBy, Fit, Start, Topics};
use redian_records::ReadOptions;
use redian_text::{TextSettings, WordList, read_word_list};

use crate::{Error, InputOptions, ModelKind, Options, Result, VocabularyOptions};

const MAX_THREADS: usize = 1024;

impl InputOptions {
    pub fn read_options(&self, verbatim: bool) -> ReadOptions {
        ReadOptions {
            columns: self.column.clone(),
            encoding: self.encoding.clone(),
            strict: self.strict,
            verbatim,
            ..ReadOptions::default()
        }
    }
}

impl VocabularyOptions {
    pub fn read_options(&self, input: &InputOptions) -> ReadOptions {
        let lists = [&self.dictionary, &self.stop_words, &self.synonyms];
        ReadOptions {
            word_lists: lists.into_iter().flatten().cloned().collect(),
            ..input.read_options(self.pretokenized)
        }
    }

    /// Reads the user's word lists.
    pub fn text_settings(&self) -> Result<TextSettings> {
        let list = |path: &Option<PathBuf>, kind| {
            path.as_deref()
                .map_or(Ok(Vec::new()), |path| read_word_list(path, kind))
        };
        let settings = TextSettings {
            pretokenized: self.pretokenized,
            dictionary: list(&self.dictionary, WordList::Dictionary)?,
            stop_words: list(&self.stop_words, WordList::StopWords)?,
            synonyms: list(&self.synonyms, WordList::Synonyms)?,
            min_df: self.min_df,
            max_df: self.max_df,
            nouns: self.nouns,
            recurring: Vec::new(),
        };
        settings.validate().map_err(Error::usage)?;
        Ok(settings)
    }
}

impl Options {
    /// Refuses a wrong call before any work is done.
    pub fn validate(&self) -> Result<()> {
        self.report.validate()?;
        let has_priors = self.alpha.or(self.beta).is_some() || self.fixed_priors || self.learn_beta;
        if self.is_embedded() && has_priors {
            return Err(Error::usage(
                "--model etm has no alpha and no beta; leave out --alpha, --beta, --fixed-priors and --learn-beta",
            ));
        }
        if !self.is_embedded() && (self.embeddings.is_some() || self.senses) {
            return Err(Error::usage("--embeddings and --senses need --model etm"));
        }
        if self.is_embedded() && self.start == Some(Start::Themes) {
            return Err(Error::usage(
                "--model etm starts from clusters of its word vectors; leave out --start",
            ));
        }
        if self.encoder().is_some() && self.fit().start != Some(Start::Themes) {
            return Err(Error::usage(
                "--encoder helps a start from themes; leave out --start random, and give --model etm its encoder with --embeddings",
            ));
        }
        self.fit().validate().map_err(Error::Usage)
    }

    pub fn is_embedded(&self) -> bool {
        self.model == Some(ModelKind::Etm)
    }

    /// What `--embeddings` names, or None if the vectors are to be learned.
    pub fn embeddings_file(&self) -> Option<&Path> {
        (self.embeddings.as_deref())
            .filter(|path| !path.as_os_str().eq_ignore_ascii_case("word2vec"))
    }

    /// What `--encoder` names, unless that is `none`.
    pub fn encoder(&self) -> Option<&Path> {
        (self.encoder.as_deref()).filter(|path| !path.as_os_str().eq_ignore_ascii_case("none"))
    }

    /// The threads on which a job's parallel parts run.
    pub fn thread_pool(&self) -> Result<rayon::ThreadPool> {
        thread_pool(self.threads)
    }

    pub fn read_options(&self) -> ReadOptions {
        self.vocabulary.read_options(&self.input)
    }

    pub fn text_settings(&self) -> Result<TextSettings> {
        self.vocabulary.text_settings()
    }

    pub fn fit(&self) -> Fit {
        Fit {
            topics: self.topics.clone().unwrap_or_default(),
            seed: self.seed,
            seeds: self.seeds,
            sweeps: self.sweeps,
            alpha: self.alpha,
            beta: self.beta,
            fixed_priors: self.fixed_priors,
            learn_beta: self.learn_beta,
            start: (self.start.or(self.is_embedded().then_some(Start::Random)))
                .or(self.encoder().map(|_| Start::Themes)),
            choose_by: self.choose_by,
            detail: self.detail,
            resamples: self.resamples,
            ..Fit::default()
        }
    }

    /// Spells out how a model was started and its K chosen, after [`adopt`](Self::adopt).
    pub fn adopt_start(&mut self, themes: Option<&Themes>, choice: Option<&Choice>) {
        self.start = Some(themes.map_or(Start::Random, |_| Start::Themes));
        self.resamples = themes.map(|themes| themes.resamples);
        self.choose_by = choice.map(|choice| match choice.is_by_graph() {
            true => ChooseBy::Themes,
            false => ChooseBy::Perplexity,
        });
    }

    /// Spells out the settings with which a model was in fact made.
    pub fn adopt(&mut self, fitted: &Fitted) {
        let settings = &fitted.settings;
        self.topics = Some(match fitted.choice {
            Some(_) => self.topics.take().unwrap_or_default(),
            None => Topics::One(settings.topics),
        });
        self.seeds = Some(fitted.stability.as_ref().map_or(1, |of| of.seeds));
        self.sweeps = settings.sweeps;
        self.seed = Some(settings.seed);
        if let FittedKind::Embedded(embedded) = fitted.model_kind() {
            self.model = Some(ModelKind::Etm);
            self.senses = embedded.senses.is_some();
            self.embeddings.get_or_insert(match &embedded.source {
                VectorSource::Word2Vec => "word2vec".into(),
                VectorSource::File(name) | VectorSource::Encoder(name) => name.into(),
            });
        } else {
            self.alpha = settings.alpha;
            self.beta = Some(settings.beta);
            self.fixed_priors = !settings.learn_alpha;
            self.learn_beta = settings.learn_beta;
            self.model = Some(fitted.kind.into());
        }
        self.report.rank_by.get_or_insert_default();
        self.vocabulary.pretokenized = fitted.text_settings.pretokenized;
        self.vocabulary.min_df = fitted.text_settings.min_df;
        self.vocabulary.max_df = fitted.text_settings.max_df;
        self.vocabulary.nouns = fitted.text_settings.nouns;
    }
}

/// A pool of so many threads, or of one a core.
pub fn thread_pool(threads: Option<NonZeroUsize>) -> Result<rayon::ThreadPool> {
    if threads.is_some_and(|threads| threads.get() > MAX_THREADS) {
        return Err(Error::usage(format!(
            "--threads must be at most {MAX_THREADS}"
        )));
    }
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads.map_or(0, NonZeroUsize::get))
        .build()
        .map_err(|error| {
            Error::Failed(format!(
                "cannot start threads: {error}; ask for fewer with --threads"
            ))
        })
}
