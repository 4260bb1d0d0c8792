//! The settings of `classify` and `transfer`.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use redian_job::{Error, InputOptions, ModelKind, Options, Result, VocabularyOptions};

const C_RANGE: RangeInclusive<f64> = 1e-4..=1e4;
const FOLDS_RANGE: RangeInclusive<usize> = 2..=100;
/// Each source topic is a candidate in a nested cross-validation.
pub(crate) const TRANSFER_TOPICS: RangeInclusive<usize> = 2..=100;

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// A linear SVM on TF-IDF of words and Chinese characters
    Svm,
    /// A linear SVM on each text's topics
    TopicsSvm,
    /// A convolutional network on the vectors of the words that suit their sentence's topic
    SentenceCnn,
}

#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "sentence-cnn")]
pub struct NetworkOptions {
    /// Give the network every word, and train no topic model
    #[arg(long)]
    pub no_topic_filter: bool,
    /// Train for at most N epochs [default: 30]
    #[arg(long, value_name = "N")]
    pub epochs: Option<usize>,
    /// Adam's learning rate in the first epoch [default: 0.002]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    pub learning_rate: Option<f32>,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Input")]
pub struct PassageOptions {
    /// Cut each text into passages of whole paragraphs; a book without a label gets its file's name
    #[arg(long)]
    pub split_paragraphs: bool,
    /// A passage gathers paragraphs until it has N characters [default: 500]
    #[arg(long, value_name = "N", requires = "split_paragraphs")]
    pub passage_chars: Option<NonZeroUsize>,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Classifier")]
pub struct TrainOptions {
    /// What the classifier sees of a text [default: svm]
    #[arg(long, ignore_case = true)]
    pub method: Option<Method>,
    /// Take the topics from the model that `mine` wrote here; implies topics-svm, unless --method is given
    #[arg(long, value_name = "RUN")]
    pub features_from: Option<PathBuf>,
    /// The SVM's cost of errors [default: chosen by cross-validation]
    #[arg(long, short = 'C', value_name = "C", allow_negative_numbers = true)]
    pub c: Option<f64>,
    /// Also measure the whole of training by N-fold cross-validation
    #[arg(long, value_name = "N")]
    pub folds: Option<usize>,
    #[command(flatten)]
    pub network: NetworkOptions,
    #[command(flatten)]
    pub passages: PassageOptions,
    #[command(flatten)]
    pub mining: Options,
}

impl TrainOptions {
    pub(crate) fn validate(&self) -> Result<()> {
        if self.method == Some(Method::Svm) && self.features_from.is_some() {
            return Err(Error::usage(
                "--features-from gives topics, which --method svm does not use; leave out one of the two",
            ));
        }
        if self.mining.from.is_some() {
            return Err(Error::usage(
                "--from is for `mine`; to classify by a run's topics, give --features-from",
            ));
        }
        let is_network = self.method == Some(Method::SentenceCnn);
        if is_network && self.c.is_some() {
            return Err(Error::usage(
                "--c is for an SVM, which --method sentence-cnn does not use; leave it out",
            ));
        }
        let has_idle_vectors = self.mining.embeddings.is_some() && !self.mining.is_embedded();
        if !is_network && (has_idle_vectors || self.network != NetworkOptions::default()) {
            return Err(Error::usage(
                "--embeddings, --no-topic-filter, --epochs and --learning-rate need --method sentence-cnn",
            ));
        }
        if let Some(rate) = self
            .network
            .learning_rate
            .filter(|rate| !(rate.is_finite() && *rate > 0.0))
        {
            return Err(Error::usage(format!(
                "--learning-rate is {rate}; give a number above 0, such as 0.001"
            )));
        }
        within("--epochs", self.network.epochs, 1..=1000)?;
        within("--c", self.c, C_RANGE)?;
        within("--folds", self.folds, FOLDS_RANGE)?;
        self.topic_options().validate()
    }

    /// `mine`'s settings, without an encoder, or the vectors that are the network's.
    pub(crate) fn topic_options(&self) -> Options {
        let mut options = self.mining.clone();
        options.encoder = None;
        if self.method == Some(Method::SentenceCnn) {
            options.embeddings = None;
        }
        options
    }

    /// Says which of `mine`'s settings were given in vain. They are no error, since one `--config`
    /// file may serve several commands.
    pub(crate) fn unused(&self) -> Option<&'static str> {
        let mining = self.topic_options();
        let Options { vocabulary, .. } = &mining;
        let always_used = Options {
            seed: self.mining.seed,
            threads: self.mining.threads,
            shard_size: self.mining.shard_size,
            keep_duplicates: self.mining.keep_duplicates,
            keep_notices: self.mining.keep_notices,
            no_corpus: self.mining.no_corpus,
            input: self.mining.input.clone(),
            report: self.mining.report.clone(),
            ..Options::default()
        };
        if self.mining.encoder().is_some() {
            Some("--encoder has no effect: a classifier goes by the words")
        } else if self.features_from.is_some() {
            (mining != always_used).then_some(
                "the model and vocabulary flags have no effect: --features-from brings its own model and words",
            )
        } else {
            let used = Options {
                vocabulary: vocabulary.clone(),
                ..always_used
            };
            match self.method {
                Some(Method::TopicsSvm) => None,
                Some(Method::SentenceCnn) if self.network.no_topic_filter => (mining != used)
                    .then_some("the topic model's flags have no effect with --no-topic-filter"),
                Some(Method::SentenceCnn) => (self.mining.model)
                    .is_some_and(|model| model != ModelKind::Sentence)
                    .then_some("--model has no effect on sentence-cnn, which always filters by sentence topics"),
                Some(Method::Svm) | None => (mining != used).then_some(
                    "the topic model's flags have no effect on --method svm; add --method topics-svm to use them",
                ),
            }
        }
    }
}

#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TransferMethod {
    /// Label the target's surest texts and train on those, round after round
    #[default]
    SelfTrain,
    /// Train on the source topics that lie nearest to the target's
    LdaTsvm,
}

#[derive(Args, Clone, Debug, Default)]
pub struct TransferOptions {
    /// Labelled texts of the old domain: files or folders
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    pub source: Vec<PathBuf>,
    /// Labelled texts of the new domain, if there are any
    #[arg(long, value_name = "FILE", alias = "labeled", num_args = 1..)]
    pub labelled: Vec<PathBuf>,
    /// Texts of the new domain; their labels are never read
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    pub target: Vec<PathBuf>,
    /// How to carry the classifier over
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub method: TransferMethod,
    /// The SVM's cost of errors [default: 1]
    #[arg(long, short = 'C', value_name = "C", allow_negative_numbers = true)]
    pub c: Option<f64>,
    /// The seed of the random numbers [default: a fixed one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Threads to use; never changes the result [default: one a core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    /// The classes' parts of the target, as in sport=0.8,politics=0.2 [default: estimated]
    #[arg(long, value_name = "LABEL=SHARE", help_heading = "self-train")]
    pub class_share: Vec<String>,

    /// Keep the N nearest source topics [default: chosen by cross-validation on --labelled]
    #[arg(long, value_name = "N", help_heading = "lda-tsvm")]
    pub keep_topics: Option<usize>,
    /// The source's topics [default: 5 for every two classes]
    #[arg(long, value_name = "K", help_heading = "lda-tsvm")]
    pub source_topics: Option<usize>,
    /// The target's topics [default: one a class]
    #[arg(long, value_name = "K", help_heading = "lda-tsvm")]
    pub target_topics: Option<usize>,
    /// Train each topic model for exactly N sweeps [default: until it has settled]
    #[arg(long, value_name = "N", help_heading = "lda-tsvm")]
    pub sweeps: Option<u32>,

    #[command(flatten)]
    pub vocabulary: VocabularyOptions,
    #[command(flatten)]
    pub input: InputOptions,
}

impl TransferOptions {
    pub(crate) fn validate(&self) -> Result<()> {
        within("--c", self.c, C_RANGE)?;
        within("--source-topics", self.source_topics, TRANSFER_TOPICS)?;
        within("--target-topics", self.target_topics, TRANSFER_TOPICS)?;
        within("--sweeps", self.sweeps, 1..=10_000)?;
        let topic_flags = [self.keep_topics, self.source_topics, self.target_topics];
        let has_topic_flags = topic_flags != [None; 3] || self.sweeps.is_some();
        Err(Error::usage(match self.method {
            TransferMethod::SelfTrain if has_topic_flags => {
                "--keep-topics, --source-topics, --target-topics and --sweeps need --method lda-tsvm"
            }
            TransferMethod::LdaTsvm if !self.class_share.is_empty() => {
                "--class-share needs --method self-train"
            }
            TransferMethod::LdaTsvm if self.labelled.is_empty() && self.keep_topics.is_none() => {
                "lda-tsvm chooses how many source topics to keep on labelled target texts; give \
                 some with --labelled, or give the number with --keep-topics"
            }
            _ => return Ok(()),
        }))
    }
}

pub(crate) fn within<T: PartialOrd + std::fmt::Display>(
    flag: &str,
    value: Option<T>,
    range: RangeInclusive<T>,
) -> Result<()> {
    match value {
        Some(value) if !range.contains(&value) => Err(Error::usage(format!(
            "{flag} is {value}; give a number from {} to {}",
            range.start(),
            range.end()
        ))),
        _ => Ok(()),
    }
}
