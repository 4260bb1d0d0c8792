//! The gRPC protocol. The files in `redian/v1/` define and explain it.

use std::num::NonZeroUsize;

use redian_lda::ModelKind;
use redian_records::{Details, Paper};
use redian_text::TextSettings;
use redian_types::{EmbeddedPaper, EncoderId};

use crate::{JobSpec, Topics};

tonic::include_proto!("redian.v1");

/// For the reflection service.
pub const DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("descriptors");

impl Job {
    pub fn has_ended(&self) -> bool {
        !matches!(self.state(), State::Queued | State::Running)
    }
}

impl Embeddings {
    pub fn new(encoder: &EncoderId, papers: &[EmbeddedPaper]) -> Self {
        let embedding = |paper: &EmbeddedPaper| Embedding {
            record: paper.place,
            values: paper.embedding.values(),
            key: paper.key,
        };
        Self {
            encoder: encoder.name.clone(),
            checksum: encoder.checksum,
            embeddings: papers.iter().map(embedding).collect(),
        }
    }

    /// The error says which embedding is wrong.
    pub fn unpack(self) -> Result<(EncoderId, Vec<EmbeddedPaper>), String> {
        let paper = |Embedding {
                         record,
                         values,
                         key,
                     }| {
            let wrong = || {
                format!(
                    "the embedding of record {record} must have up to 4,096 finite numbers, not all zero"
                )
            };
            Ok(EmbeddedPaper {
                place: record,
                key,
                embedding: redian_types::Embedding::new(&values).ok_or_else(wrong)?,
            })
        };
        let papers: Result<_, String> = self.embeddings.into_iter().map(paper).collect();
        let (name, checksum) = (self.encoder, self.checksum);
        Ok((EncoderId { name, checksum }, papers?))
    }
}

impl State {
    /// As in "the job is queued".
    pub fn word(self) -> &'static str {
        match self {
            Self::Unspecified => "unknown",
            Self::Queued => "queued",
            Self::Running => "running",
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
        }
    }
}

/// Saturates. A number that is too large for the protocol either fails validation or means the same
/// as the largest.
fn narrow(number: usize) -> u32 {
    number.try_into().unwrap_or(u32::MAX)
}

impl From<Topics> for Option<fit::Size> {
    fn from(topics: Topics) -> Self {
        Some(match topics {
            Topics::Auto => return None,
            Topics::One(topics) => fit::Size::Topics(narrow(topics)),
            Topics::List(values) => fit::Size::TopicList(TopicList {
                values: values.into_iter().map(narrow).collect(),
            }),
            Topics::Range(least, most) => fit::Size::TopicRange(TopicRange {
                least: narrow(least),
                most: narrow(most),
            }),
        })
    }
}

impl From<Option<fit::Size>> for Topics {
    fn from(size: Option<fit::Size>) -> Self {
        match size {
            None => Self::Auto,
            Some(fit::Size::Topics(topics)) => Self::One(topics as usize),
            Some(fit::Size::TopicList(list)) => {
                Self::list(list.values.into_iter().map(|k| k as usize).collect())
            }
            Some(fit::Size::TopicRange(range)) => {
                Self::range(range.least as usize, range.most as usize)
            }
        }
    }
}

impl From<JobSpec> for Settings {
    fn from(spec: JobSpec) -> Self {
        let fit = |fit: crate::Fit| Fit {
            size: fit.topics.into(),
            start: Start::encode(fit.start),
            choose_by: ChooseBy::encode(fit.choose_by),
            detail: Detail::encode(fit.detail),
            resamples: fit.resamples,
            themes: (fit.themes.into_iter())
                .map(|it| GivenTheme {
                    name: it.name,
                    words: it.words,
                })
                .collect(),
            seeds: fit.seeds,
            seed: fit.seed,
            sweeps: fit.sweeps,
            alpha: fit.alpha,
            beta: fit.beta,
            fixed_priors: fit.fixed_priors,
            learn_beta: fit.learn_beta,
        };
        // Named one by one, so that a new setting cannot be left off the wire unnoticed.
        let TextSettings {
            pretokenized,
            dictionary,
            stop_words,
            synonyms,
            min_df,
            max_df,
            nouns,
            // The coordinator finds these.
            recurring: _,
        } = spec.text;
        Self {
            fits: spec.fits.into_iter().map(fit).collect(),
            pretokenized,
            keep_duplicates: spec.keep_duplicates,
            dictionary,
            stop_words,
            synonyms,
            min_df,
            max_df,
            nouns,
            model: match spec.model {
                ModelKind::Lda => Model::Lda,
                ModelKind::Sentence => Model::Sentence,
            }
            .into(),
            shard_size: spec.shard_size.map(|size| narrow(size.get())),
            no_corpus: false,
            keep_notices: false,
        }
    }
}

impl From<Settings> for JobSpec {
    fn from(mut settings: Settings) -> Self {
        let fit = |fit: Fit| crate::Fit {
            start: fit.start().decode(),
            choose_by: fit.choose_by().decode(),
            detail: fit.detail().decode(),
            resamples: fit.resamples,
            themes: (fit.themes.into_iter())
                .map(|it| redian_model::GivenTheme {
                    name: it.name,
                    words: it.words,
                    topic: None,
                })
                .collect(),
            earlier: None,
            embeddings: None,
            topics: fit.size.into(),
            seeds: fit.seeds,
            seed: fit.seed,
            sweeps: fit.sweeps,
            alpha: fit.alpha,
            beta: fit.beta,
            fixed_priors: fit.fixed_priors,
            learn_beta: fit.learn_beta,
        };
        if settings.fits.is_empty() {
            settings.fits.push(Fit::default());
        }
        Self {
            model: match settings.model() {
                Model::Lda => ModelKind::Lda,
                Model::Sentence => ModelKind::Sentence,
            },
            text: TextSettings {
                pretokenized: settings.pretokenized,
                dictionary: settings.dictionary,
                stop_words: settings.stop_words,
                synonyms: settings.synonyms,
                min_df: settings.min_df,
                max_df: settings.max_df,
                nouns: settings.nouns,
                recurring: Vec::new(),
            },
            keep_duplicates: settings.keep_duplicates,
            shard_size: (settings.shard_size).and_then(|size| NonZeroUsize::new(size as usize)),
            fits: settings.fits.into_iter().map(fit).collect(),
        }
    }
}

impl Settings {
    /// The name of a field whose value is of a later release, if there is one.
    pub fn unknown_value(&self) -> Option<&'static str> {
        let any = |is_known: fn(&Fit) -> bool| !self.fits.iter().all(is_known);
        let fields = [
            ("model", Model::try_from(self.model).is_err()),
            ("start", any(|fit| Start::try_from(fit.start).is_ok())),
            (
                "choose_by",
                any(|fit| ChooseBy::try_from(fit.choose_by).is_ok()),
            ),
            ("detail", any(|fit| Detail::try_from(fit.detail).is_ok())),
        ];
        fields
            .into_iter()
            .find_map(|(name, is_unknown)| is_unknown.then_some(name))
    }
}

/// Converts both ways between an optional setting and the enum that also has `Unspecified`.
macro_rules! same_variants {
    ($name:ident: $($variant:ident),*) => {
        impl $name {
            fn encode(setting: Option<crate::$name>) -> i32 {
                match setting {
                    None => Self::Unspecified,
                    $(Some(crate::$name::$variant) => Self::$variant,)*
                }.into()
            }

            fn decode(self) -> Option<crate::$name> {
                match self {
                    Self::Unspecified => None,
                    $(Self::$variant => Some(crate::$name::$variant),)*
                }
            }
        }
    };
}

same_variants!(Start: Themes, Random);
same_variants!(ChooseBy: Themes, Perplexity);
same_variants!(Detail: Broad, Normal, Fine);

/// Converts both ways between two types with the same fields.
macro_rules! same_fields {
    ($name:ident: $($field:ident),*) => {
        impl From<redian_records::$name> for $name {
            fn from(from: redian_records::$name) -> Self {
                Self { $($field: from.$field),* }
            }
        }

        impl From<$name> for redian_records::$name {
            fn from(from: $name) -> Self {
                Self { $($field: from.$field),* }
            }
        }
    };
}

same_fields!(Dropped: id, source, reason);

/// The message `Record` has the fields of a paper's record, and those of its details.
macro_rules! paper_fields {
    ($($field:ident),*; $($detail:ident),*) => {
        impl From<Paper> for Record {
            fn from(paper: Paper) -> Self {
                Self { unselected: paper.unselected, $($field: paper.record.$field,)* $($detail: paper.details.$detail),* }
            }
        }

        impl From<Record> for Paper {
            fn from(from: Record) -> Self {
                let record = redian_records::Record { $($field: from.$field),* };
                let mut paper = Self::new(record, Details { $($detail: from.$detail),* });
                paper.unselected = from.unselected;
                paper
            }
        }
    };
}

paper_fields!(
    id, title, r#abstract, text, keywords, year, label, citations, downloads, doi, source;
    authors, institutions, countries, references, venue, r#type, database, keyword_source, translations
);

impl From<redian_records::Record> for Record {
    fn from(record: redian_records::Record) -> Self {
        Paper::from(record).into()
    }
}

impl From<Record> for redian_records::Record {
    fn from(record: Record) -> Self {
        Paper::from(record).record
    }
}
