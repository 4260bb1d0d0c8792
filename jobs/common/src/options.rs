//! Every setting of `mine`. One definition serves the flags, `--config` and `run.json`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use redian_hotspots::{Periods, RankBy};
use redian_proto::{ChooseBy, Detail, Start, Topics};
use redian_report::Language;
use serde::{Deserialize, Serialize, Serializer};

/// How files are read.
#[derive(Args, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[command(next_help_heading = "Input")]
#[serde(default)]
pub struct InputOptions {
    /// Take a field from the column with this header, as in abstract=Summary; may be repeated
    #[arg(long, value_name = "FIELD=HEADER")]
    pub column: Vec<String>,
    /// The files' encoding, such as utf-8 or gb18030 [default: detected]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
    /// Stop at a broken record, instead of dropping it
    #[arg(long)]
    pub strict: bool,
}

/// How texts become words.
#[derive(Args, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[command(next_help_heading = "Vocabulary")]
#[serde(default)]
pub struct VocabularyOptions {
    /// Split on white space and change nothing: no filter, no cut, no de-duplication
    #[arg(long)]
    pub pretokenized: bool,
    /// Terms to keep whole, one a line
    #[arg(long, value_name = "FILE")]
    #[serde(serialize_with = "readable_path")]
    pub dictionary: Option<PathBuf>,
    /// Words to leave out besides the built-in ones, one a line
    #[arg(long, value_name = "FILE")]
    #[serde(serialize_with = "readable_path")]
    pub stop_words: Option<PathBuf>,
    /// Terms to count as one, a group a line
    #[arg(long, value_name = "FILE")]
    #[serde(serialize_with = "readable_path")]
    pub synonyms: Option<PathBuf>,
    /// Leave out words found in fewer than N documents [default: by the corpus's size]
    #[arg(long, value_name = "N")]
    pub min_df: Option<u32>,
    /// Leave out words found in more than this fraction of the documents
    #[arg(long, value_name = "X")]
    pub max_df: Option<f64>,
    /// Keep only nouns. For Chinese only: other languages keep all their words
    #[arg(long)]
    pub nouns: bool,
}

/// How results are shown.
#[derive(Args, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[command(next_help_heading = "Report")]
#[serde(default)]
pub struct ReportOptions {
    /// Rank by divergence from the background, share of the text, its growth, citations, or heat
    /// [default: heat in the report and on a terminal, distinct in the tables]
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    pub rank_by: Option<Order>,
    /// The report's language [default: that of most words]
    #[arg(long, ignore_case = true)]
    pub lang: Option<Lang>,
    /// Also compare periods: their length in years (5), the years they start in (2010,2015,2020), or none
    #[arg(long, value_name = "YEARS", allow_negative_numbers = true)]
    pub periods: Option<Periods>,
    /// Compare the topics' shares by period, country, institution, venue, label, language or file; or none
    #[arg(long, value_name = "FIELD", value_delimiter = ',')]
    pub compare: Vec<String>,
    /// Only the papers of these years (2015..2024), or all: `mine` trains on them, and `report` shows them
    #[arg(long, value_name = "YEARS", help_heading = "Selection")]
    pub years: Option<String>,
    /// Only papers whose field contains the text, as in venue=Nature; may be repeated, and all resets it
    #[arg(long, value_name = "FIELD=TEXT", help_heading = "Selection")]
    pub include: Vec<String>,
    /// No papers whose field contains the text; may be repeated, and all resets it
    #[arg(long, value_name = "FIELD=TEXT", help_heading = "Selection")]
    pub exclude: Vec<String>,
    /// The figures' printed width, at which no text is under 7 pt [default: 18.2]
    #[arg(
        long,
        value_name = "CM",
        help_heading = "Figures and draft",
        allow_negative_numbers = true
    )]
    pub figure_width: Option<f64>,
    /// Also save the figures in these formats; SVG is always saved
    #[arg(
        long,
        value_name = "FORMATS",
        value_delimiter = ',',
        ignore_case = true,
        help_heading = "Figures and draft"
    )]
    pub figure_format: Vec<FigureFormat>,
    /// The topics of the chart of trends, up to six (3,5,8), or auto
    #[arg(long, value_name = "TOPICS", help_heading = "Figures and draft")]
    pub lines: Option<String>,
    /// What the networks' colours show [default: cluster]
    #[arg(
        long,
        value_name = "WHAT",
        ignore_case = true,
        alias = "color-by",
        help_heading = "Figures and draft"
    )]
    pub colour_by: Option<Colours>,
    /// The databases that you searched, for the method
    #[arg(long, value_name = "TEXT", help_heading = "Figures and draft")]
    pub search_databases: Option<String>,
    /// The query that you searched with
    #[arg(long, value_name = "TEXT", help_heading = "Figures and draft")]
    pub search_query: Option<String>,
    /// The date of the search
    #[arg(long, value_name = "TEXT", help_heading = "Figures and draft")]
    pub search_date: Option<String>,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FigureFormat {
    Svg,
    Png,
    Pdf,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Colours {
    Cluster,
    Hotspot,
    Year,
}

#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Order {
    #[default]
    Distinct,
    Share,
    Growth,
    Impact,
    Heat,
}

impl From<Order> for RankBy {
    fn from(order: Order) -> Self {
        match order {
            Order::Distinct => Self::Distinct,
            Order::Share => Self::Share,
            Order::Growth => Self::Growth,
            Order::Impact => Self::Impact,
            Order::Heat => Self::Heat,
        }
    }
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Lang {
    En,
    Zh,
}

impl From<Lang> for Language {
    fn from(lang: Lang) -> Self {
        match lang {
            Lang::En => Self::English,
            Lang::Zh => Self::Chinese,
        }
    }
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ModelKind {
    /// Each word has a topic
    Lda,
    /// Each sentence has a topic, which yields phrases; suits short texts
    Sentence,
    /// The embedded topic model, whose topics are points among word vectors
    Etm,
}

impl From<ModelKind> for redian_lda::ModelKind {
    fn from(kind: ModelKind) -> Self {
        match kind {
            // Both take a text as a bag of words.
            ModelKind::Lda | ModelKind::Etm => Self::Lda,
            ModelKind::Sentence => Self::Sentence,
        }
    }
}

impl From<redian_lda::ModelKind> for ModelKind {
    fn from(kind: redian_lda::ModelKind) -> Self {
        match kind {
            redian_lda::ModelKind::Lda => Self::Lda,
            redian_lda::ModelKind::Sentence => Self::Sentence,
        }
    }
}

/// Every setting of `mine`. What is `None` has a default, which may depend on the corpus.
#[derive(Args, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[command(next_help_heading = "Model")]
#[serde(default)]
pub struct Options {
    /// The number of topics (20), or the values to choose among (5,10,20 or 5..50) [default: auto]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    pub topics: Option<Topics>,
    /// How fine the themes are, where --topics is auto [default: normal]
    #[arg(long, value_name = "LEVEL", ignore_case = true)]
    pub detail: Option<Detail>,
    /// Your own themes, a line each (name: word, word), which come out beside those that are found
    #[arg(long, value_name = "FILE")]
    #[serde(serialize_with = "readable_path")]
    pub themes: Option<PathBuf>,
    /// Find the themes by meaning too: a sentence-transformers model's NAME on the Hugging Face hub,
    /// or its DIR; none turns it off
    #[arg(long, value_name = "NAME|DIR")]
    #[serde(serialize_with = "readable_path")]
    pub encoder: Option<PathBuf>,
    /// Where training starts [default: themes; random with --sweeps, a prior, --pretokenized or another --model]
    #[arg(long, value_name = "FROM", ignore_case = true)]
    pub start: Option<Start>,
    /// How --topics auto chooses K [default: themes; perplexity after a random start]
    #[arg(long, value_name = "WAY", ignore_case = true)]
    pub choose_by: Option<ChooseBy>,
    /// How many resamples of the papers measure the themes' stability; 0 for none [default: 5]
    #[arg(long, value_name = "N")]
    pub resamples: Option<u32>,
    /// Train for exactly N sweeps [default: 30 from themes; otherwise until the model has settled]
    #[arg(long, value_name = "N")]
    pub sweeps: Option<u32>,
    /// The seed of the random numbers [default: a fixed one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many seeds to compare, to choose K and to measure stability [default: 3; 1 if K is given]
    #[arg(long, value_name = "N")]
    pub seeds: Option<u32>,
    /// The prior weight of each topic in a document, from which learning starts [default: 5/K; from themes a fixed 1/K]
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    pub alpha: Option<f64>,
    /// The prior weight of each word in a topic [default: 0.01]
    #[arg(long, value_name = "B", allow_negative_numbers = true)]
    pub beta: Option<f64>,
    /// Keep alpha as given, instead of learning it
    #[arg(long)]
    pub fixed_priors: bool,
    /// Learn beta too
    #[arg(long)]
    pub learn_beta: bool,
    /// The kind of model [default: lda]
    #[arg(long, value_name = "KIND", ignore_case = true)]
    pub model: Option<ModelKind>,
    /// Word vectors: word2vec (learned from the texts), or a FILE in its text format; for etm also
    /// electra, or a BERT's or ELECTRA's DIR or NAME on the Hugging Face hub [default: word2vec]
    #[arg(long, value_name = "SOURCE")]
    #[serde(serialize_with = "readable_path")]
    pub embeddings: Option<PathBuf>,
    /// Give a word an entry for each of its senses; needs --model etm and an encoder
    #[arg(long)]
    pub senses: bool,

    #[command(flatten)]
    #[serde(flatten)]
    pub report: ReportOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub vocabulary: VocabularyOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub input: InputOptions,
    /// Keep records that repeat an earlier one
    #[arg(long)]
    pub keep_duplicates: bool,
    /// Keep calls for papers, meeting notices, tables of contents, errata and the like
    #[arg(long)]
    pub keep_notices: bool,

    /// Train again on the papers that this run stores, under its settings unless flags change them
    #[arg(long, value_name = "RUN", help_heading = "Stored papers")]
    #[serde(serialize_with = "readable_path")]
    pub from: Option<PathBuf>,
    /// With --from: start from the default settings and no word list, not from the run's
    #[arg(long, help_heading = "Stored papers")]
    pub defaults: bool,
    /// Carry over none of the run's edits and names
    #[arg(long, help_heading = "Stored papers")]
    pub no_edits: bool,
    /// Do not store the papers in the run, which then cannot be used with --from
    #[arg(long, help_heading = "Stored papers")]
    pub no_corpus: bool,

    /// Threads to use; never changes the result [default: one a core]
    #[arg(long, value_name = "N", help_heading = "Speed")]
    pub threads: Option<NonZeroUsize>,
    /// Documents in a unit of work; never changes the result
    #[arg(long, value_name = "N", help_heading = "Speed")]
    pub shard_size: Option<NonZeroUsize>,
}

/// A file's name need not be Unicode, which JSON must be.
fn readable_path<S: Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_deref()
        .map(Path::to_string_lossy)
        .serialize(serializer)
}
