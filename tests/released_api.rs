//! A program that uses every public item of the last release. It passes by compiling.
//!
//! The lists were made from that release's rustdoc JSON. If a line stops compiling, mend the crate
//! and not the line: keep the old path as a deprecated alias, or put a new type beside the old one.

#![allow(deprecated, dead_code, unused_imports, clippy::all)]

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::Debug;
use std::fmt::Display;
use std::fs::File;
use std::hash::Hash;
use std::io;
use std::io::BufRead;
use std::io::Write;
use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::num::NonZeroU64;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::ops::Deref;
use std::ops::Range;
use std::ops::RangeInclusive;
use std::path::Path;
use std::path::PathBuf;
use std::pin::Pin;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use redian_classify as classify;
use redian_cli as cli;
use redian_coordinator as coordinator;
use redian_engine as engine;
use redian_hotspots as hotspots;
use redian_lda as lda;
use redian_model as model;
use redian_neural as neural;
use redian_proto as proto;
use redian_records as records;
use redian_report as report;
use redian_text as text;
use redian_worker as worker;
use serde::Serialize;
use serde::de::DeserializeOwned;

fn any<T>() -> T {
    unreachable!("nothing here is run")
}

/// A function that takes and returns these types.
macro_rules! call {
    ($function:path: ($($argument:ty),*) $(-> $result:ty)?) => {
        let _ $(: $result)? = $function($(any::<$argument>()),*);
    };
}

/// A struct whose fields can be read, and which may have others.
macro_rules! fields {
    ($name:path { $($field:ident: $type:ty),* }) => {
        $(let _: &$type = &any::<&$name>().$field;)*
    };
}

/// A struct with exactly these fields.
macro_rules! data {
    ($($name:ident)::+ { $($field:ident: $type:ty),* }) => {
        let _ = $($name)::+ { $($field: any::<$type>()),* };
    };
}

/// A struct with a `Default`, which may gain public fields.
macro_rules! settings {
    ($($name:ident)::+ { $($field:ident: $type:ty),* }) => {
        let _ = $($name)::+ { $($field: any::<$type>(),)* ..Default::default() };
    };
}

/// An enum with exactly these variants, or with `else _`, at least these.
macro_rules! variants {
    ($($name:ident)::+ {
        $($variant:ident $(($($item:ty),*))? $({ $($field:ident: $type:ty),* })?),*
    } $(else $other:pat)?) => {{
        use $($name)::+ as Enum;
        $(let _ = Enum::$variant $(($(any::<$item>()),*))? $({ $($field: any::<$type>()),* })?;)*
        match any::<Enum>() {
            $(Enum::$variant $(($(ignored!($item)),*))? $({ $($field: _),* })? => {})*
            $($other => {})?
        }
    }};
}

macro_rules! ignored {
    ($type:ty) => {
        _
    };
}

/// A type that implements these traits.
macro_rules! is {
    ($type:ty: $($traits:tt)+) => {{
        fn check<T: $($traits)+>() {}
        check::<$type>();
    }};
}

/// Two paths to one type.
macro_rules! same {
    ($first:ty, $second:ty) => {
        let _: $first = any::<$second>();
    };
}

#[rustfmt::skip]
fn classify_items() {
    data!(classify::lda_tsvm::Membership { topic: usize, theta: f64 });
    is!(classify::lda_tsvm::Membership: Clone + Copy + Debug + PartialEq + Send + Sync);
    call!(classify::lda_tsvm::Membership::of: (&[f64]) -> classify::lda_tsvm::Membership);
    data!(classify::lda_tsvm::TargetSweep { members: Vec<Option<classify::lda_tsvm::Membership>>, distances: Vec<f64> });
    is!(classify::lda_tsvm::TargetSweep: Clone + Debug + PartialEq + Send + Sync);
    data!(classify::lda_tsvm::Topics { source: Vec<Option<classify::lda_tsvm::Membership>>, target: Vec<classify::lda_tsvm::TargetSweep> });
    is!(classify::lda_tsvm::Topics: Send + Sync);
    data!(classify::lda_tsvm::Selection { trained: classify::Trained, sweep: usize, ranking: Vec<usize>, kept: usize });
    is!(classify::lda_tsvm::Selection: Send + Sync);
    fn lda_tsvm_label_entropy(a: impl IntoIterator<Item = (Option<classify::lda_tsvm::Membership>, usize)>) { let _: f64 = classify::lda_tsvm::label_entropy(a); }
    call!(classify::lda_tsvm::distances: (&[Vec<f64>], &[Vec<f64>]) -> Vec<f64>);
    call!(classify::lda_tsvm::train: (&classify::Svm, &classify::Domains, &classify::lda_tsvm::Topics, &[usize], Option<usize>) -> Result<classify::lda_tsvm::Selection, classify::Stopped>);
    is!(classify::Folds: Send + Sync);
    fn folds_new(a: impl IntoIterator<Item = usize>, b: usize, c: u64) { let _: classify::Folds = classify::Folds::new(a, b, c); }
    call!(classify::Folds::count: (&classify::Folds) -> usize);
    fn folds_split<T>(a: &classify::Folds, b: usize, c: impl IntoIterator<Item = T>) { let _: (Vec<T>, Vec<T>) = classify::Folds::split(a, b, c); }
    is!(classify::Linear: Clone + Debug + PartialEq + Send + Sync);
    call!(classify::Linear::new: (usize, Vec<f32>) -> classify::Linear);
    call!(classify::Linear::into_weights: (classify::Linear) -> Vec<f32>);
    call!(classify::Linear::features: (&classify::Linear) -> usize);
    call!(classify::Linear::weights: (&classify::Linear, usize) -> &[f32]);
    call!(classify::Linear::biases: (&classify::Linear) -> &[f32]);
    call!(classify::Linear::scores: (&classify::Linear, &classify::Row) -> Vec<f64>);
    call!(classify::Linear::predict: (&classify::Linear, &classify::Row) -> Option<classify::Verdict>);
    call!(classify::Linear::predict_softmax: (&classify::Linear, &classify::Row) -> Option<classify::Verdict>);
    call!(classify::Linear::strongest: (&classify::Linear, usize, usize, usize) -> Vec<usize>);
    data!(classify::Verdict { class: usize, score: f64 });
    is!(classify::Verdict: Clone + Copy + Debug + PartialEq + Send + Sync);
    is!(classify::Confusion: Clone + Debug + Eq + PartialEq + Send + Sync);
    call!(classify::Confusion::new: (usize) -> classify::Confusion);
    call!(classify::Confusion::add: (&mut classify::Confusion, usize, Option<usize>));
    call!(classify::Confusion::known_classes: (&classify::Confusion) -> usize);
    call!(classify::Confusion::row: (&classify::Confusion, usize) -> &[u64]);
    call!(classify::Confusion::unanswered: (&classify::Confusion, usize) -> u64);
    call!(classify::Confusion::all_unanswered: (&classify::Confusion) -> u64);
    call!(classify::Confusion::texts: (&classify::Confusion, usize) -> u64);
    call!(classify::Confusion::all_texts: (&classify::Confusion) -> u64);
    call!(classify::Confusion::accuracy: (&classify::Confusion) -> f64);
    call!(classify::Confusion::scores: (&classify::Confusion, usize) -> Option<classify::Scores>);
    call!(classify::Confusion::macro_scores: (&classify::Confusion) -> classify::Scores);
    settings!(classify::Scores { precision: f64, recall: f64, f1: f64 });
    is!(classify::Scores: Clone + Copy + Debug + Default + PartialEq + Send + Sync);
    let _: usize = classify::ENOUGH_TEXTS;
    data!(classify::SelfTrained { trained: classify::Trained, first_sizes: Vec<usize>, scarce: Vec<usize> });
    is!(classify::SelfTrained: Send + Sync);
    call!(classify::self_train: (&classify::Svm, &classify::Domains, Option<&[f64]>) -> Result<classify::SelfTrained, classify::Stopped>);
    data!(classify::Sample { features: &classify::Row, class: usize, weight: f64 });
    is!(classify::Sample: Clone + Copy + Debug + Send + Sync);
    call!(classify::Sample::new: (&classify::Row, usize) -> classify::Sample);
    data!(classify::Svm { features: usize, classes: usize, c: f64, tolerance: f64, seed: u64, watch: classify::Watch });
    is!(classify::Svm: Clone + Copy + Send + Sync);
    call!(classify::Svm::new: (usize, usize) -> classify::Svm);
    call!(classify::Svm::train: (&classify::Svm, &[classify::Sample]) -> Result<classify::Trained, classify::Stopped>);
    data!(classify::Trained { model: classify::Linear, converged: bool });
    is!(classify::Trained: Send + Sync);
    call!(classify::count_terms: (Vec<u32>) -> Vec<(u32, f32)>);
    call!(classify::inverse_frequencies: (&[Vec<(u32, f32)>], usize) -> Vec<f32>);
    call!(classify::tf_idf: (&mut classify::Row, &[f32]));
    data!(classify::Comparison { texts: usize, folds: usize, method: usize, target_alone: usize, source_alone: usize, both: usize });
    is!(classify::Comparison: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
    data!(classify::Domains { source: &[classify::Sample], labelled: &[classify::Sample], unlabelled: &[&classify::Row] });
    is!(classify::Domains: Clone + Copy + Send + Sync);
    fn domains_compare(a: &classify::Domains, b: &classify::Svm, c: impl Fn(&classify::Svm, &[usize]) -> Result<classify::Linear, classify::Stopped> + Sync) { let _: Result<Option<classify::Comparison>, classify::Stopped> = classify::Domains::compare(a, b, c); }
    call!(classify::Domains::pick: (&classify::Domains, &[usize]) -> Vec<classify::Sample>);
    call!(classify::divergence: (&[u64], &[u64]) -> f64);
    let _: usize = classify::TUNING_FOLDS;
    data!(classify::Tuned { c: f64, accuracy: f64 });
    is!(classify::Tuned: Clone + Copy + Debug + PartialEq + Send + Sync);
    call!(classify::choose_c: (&classify::Svm, &[classify::Sample]) -> Result<classify::Tuned, classify::Stopped>);
    let _: classify::Stopped = classify::Stopped;
    is!(classify::Stopped: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
    data!(classify::Watch { progress: &(dyn Fn(u64, u64) + Sync), is_cancelled: &(dyn Fn() -> bool + Sync) });
    is!(classify::Watch: Clone + Copy + Send + Sync);
    let _: classify::Watch<'static> = classify::Watch::NONE;
    call!(classify::Watch::muted: (classify::Watch) -> classify::Watch);
    same!(&classify::Row, &[(u32, f32)]);
}

#[rustfmt::skip]
fn cli_items() {
    fn cli_run(a: impl IntoIterator<Item = OsString>) { let _: u8 = cli::run(a); }
}

#[rustfmt::skip]
fn coordinator_items() {
    is!(coordinator::scheduler::Course: Clone + Default + DeserializeOwned + Send + Serialize + Sync);
    variants!(coordinator::scheduler::Purpose { Trial, Model, Rival });
    is!(coordinator::scheduler::Purpose: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
    is!(coordinator::scheduler::Scheduler: Send + Sync);
    call!(coordinator::scheduler::Scheduler::new: (coordinator::scheduler::Policy, u64) -> coordinator::scheduler::Scheduler);
    call!(coordinator::scheduler::Scheduler::start: (&mut coordinator::scheduler::Scheduler, coordinator::scheduler::Order) -> Vec<coordinator::scheduler::Action>);
    call!(coordinator::scheduler::Scheduler::abandon: (&mut coordinator::scheduler::Scheduler) -> Vec<coordinator::scheduler::Action>);
    call!(coordinator::scheduler::Scheduler::wind_down: (&mut coordinator::scheduler::Scheduler));
    call!(coordinator::scheduler::Scheduler::is_at_rest: (&coordinator::scheduler::Scheduler) -> bool);
    call!(coordinator::scheduler::Scheduler::status: (&coordinator::scheduler::Scheduler) -> Option<coordinator::scheduler::Status>);
    call!(coordinator::scheduler::Scheduler::snapshot: (&coordinator::scheduler::Scheduler) -> Option<(&text::Pipeline, lda::TopicModel)>);
    call!(coordinator::scheduler::Scheduler::handle: (&mut coordinator::scheduler::Scheduler, Duration, coordinator::scheduler::Event) -> Vec<coordinator::scheduler::Action>);
    same!(&coordinator::scheduler::WorkerId, &u64);
    data!(coordinator::scheduler::Policy { lease: Duration, checkpoints: coordinator::scheduler::Cadence, tries: u32, memory: u64, local_threads: Option<usize> });
    is!(coordinator::scheduler::Policy: Clone + Debug + Send + Sync);
    variants!(coordinator::scheduler::Cadence { Never, Sweeps(NonZeroU32), Timed });
    is!(coordinator::scheduler::Cadence: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
    data!(coordinator::scheduler::Profile { name: String, threads: usize, memory: u64, part: Option<u32> });
    is!(coordinator::scheduler::Profile: Clone + Debug + Send + Sync);
    data!(coordinator::scheduler::Order { id: u64, spec: proto::JobSpec, shards: Vec<u32>, pins: Vec<u32>, bare: bool, vocabulary: Option<coordinator::scheduler::Vocabulary>, course: Option<coordinator::scheduler::Course>, checkpoint: Option<coordinator::scheduler::Checkpoint> });
    is!(coordinator::scheduler::Order: Send + Sync);
    data!(coordinator::scheduler::Vocabulary { pipeline: Arc<text::Pipeline>, entries: Arc<Vec<text::VocabularyEntry>>, settings: text::TextSettings });
    is!(coordinator::scheduler::Vocabulary: Clone + DeserializeOwned + Send + Serialize + Sync);
    data!(coordinator::scheduler::Checkpoint { fit: u32, step: u32, sweep: u32, trainer: lda::TrainerState });
    is!(coordinator::scheduler::Checkpoint: Clone + DeserializeOwned + Send + Serialize + Sync);
    variants!(coordinator::scheduler::Event { Joined(coordinator::scheduler::WorkerId, coordinator::scheduler::Profile), Heard(coordinator::scheduler::WorkerId), Replied(coordinator::scheduler::WorkerId, Box<proto::Reply>), Garbled(coordinator::scheduler::WorkerId, String), Leaving(coordinator::scheduler::WorkerId), Disconnected(coordinator::scheduler::WorkerId), Tick });
    is!(coordinator::scheduler::Event: Send + Sync);
    variants!(coordinator::scheduler::Action { Send { worker: coordinator::scheduler::WorkerId, task: Box<proto::Task>, attach: Option<coordinator::scheduler::Attachment>, shards: Vec<usize> }, Dismiss(coordinator::scheduler::WorkerId), SaveVocabulary(coordinator::scheduler::Vocabulary), SaveCourse(coordinator::scheduler::Course), BeginDraft, DraftAssignments(usize, bytes::Bytes), DraftTopics(usize, Vec<Option<lda::TopicCounts>>), CommitCheckpoint(coordinator::scheduler::Checkpoint), WriteModel(u32, Box<model::Fitted>), WriteBare(u32, Box<coordinator::BareModel>), Notify(coordinator::scheduler::Notice), End(Result<(), String>) });
    is!(coordinator::scheduler::Action: Send + Sync);
    variants!(coordinator::scheduler::Attachment { Records, Assignments });
    is!(coordinator::scheduler::Attachment: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
    variants!(coordinator::scheduler::Notice { Warning(String), Sampled { worker: String, tokens: u64 }, Swept, Checkpointed, RolledBack });
    is!(coordinator::scheduler::Notice: Clone + Debug + Eq + PartialEq + Send + Sync);
    variants!(coordinator::scheduler::Phase { Text, Training(coordinator::scheduler::Purpose), Documents });
    is!(coordinator::scheduler::Phase: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
    data!(coordinator::scheduler::Status { phase: coordinator::scheduler::Phase, fit: u32, step: u32, topics: usize, sweep: u32, sweep_limit: u32, checkpoint: u32, attempt: u32, shards: (usize, usize), workers: usize, waiting_for: Option<String> });
    is!(coordinator::scheduler::Status: Clone + Debug + Eq + PartialEq + Send + Sync);
    data!(coordinator::server::Gathered { job: tokio::sync::watch::Receiver<proto::v1::Job>, model: PathBuf, width: u32, read: records::Summary, warnings: Vec<String> });
    is!(coordinator::server::Gathered: Send + Sync);
    data!(coordinator::server::Hosting { spec: proto::JobSpec, bare: bool, gatherings: tokio::sync::mpsc::UnboundedSender<coordinator::Result<coordinator::server::Gathered, proto::parts::Fault>> });
    is!(coordinator::server::Hosting: Send + Sync);
    data!(coordinator::server::Config { listen: SocketAddr, metrics_listen: Option<SocketAddr>, state: PathBuf, token: Option<proto::net::Token>, insecure: bool, tls: Option<(Vec<u8>, Vec<u8>)>, lease: Duration, checkpoints: coordinator::scheduler::Cadence, max_upload_bytes: u64, max_waiting_jobs: usize, memory: u64, hosting: Option<coordinator::server::Hosting> });
    is!(coordinator::server::Config: Send + Sync);
    call!(coordinator::server::Config::check_access: (&coordinator::server::Config) -> coordinator::Result<(), String>);
    data!(coordinator::server::Listening { service: String, metrics: Option<String> });
    is!(coordinator::server::Listening: Send + Sync);
    fn server_serve(a: coordinator::server::Config, b: rayon::ThreadPool, c: u64, d: impl FnOnce(coordinator::server::Listening), e: impl Future<Output = ()>) { fn gives(_: impl Future<Output = coordinator::Result<()>>) {} gives(coordinator::server::serve(a, b, c, d, e)); }
    fields!(coordinator::Driver { scheduler: coordinator::scheduler::Scheduler });
    is!(coordinator::Driver: Send + Sync);
    call!(coordinator::Driver::new: (coordinator::scheduler::Policy, u64) -> coordinator::Driver);
    call!(coordinator::Driver::start: (&mut coordinator::Driver, u64, proto::JobSpec, coordinator::JobFolder) -> Vec<coordinator::Output>);
    call!(coordinator::Driver::abandon: (&mut coordinator::Driver) -> Vec<coordinator::Output>);
    call!(coordinator::Driver::handle: (&mut coordinator::Driver, Duration, coordinator::scheduler::Event) -> Vec<coordinator::Output>);
    variants!(coordinator::Output { Send(coordinator::scheduler::WorkerId, Box<proto::Task>), Dismiss(coordinator::scheduler::WorkerId), Notify(coordinator::scheduler::Notice), End(coordinator::Result<coordinator::Timing>) });
    is!(coordinator::Output: Send + Sync);
    settings!(coordinator::Timing { text: Duration, train: Duration, documents: Duration });
    is!(coordinator::Timing: Clone + Copy + Debug + Default + Send + Sync);
    data!(coordinator::BareModel { words: Vec<String>, model: lda::TopicModel, sweeps: u32 });
    is!(coordinator::BareModel: DeserializeOwned + Send + Serialize + Sync);
    call!(coordinator::BareModel::ask_for: (&Path) -> coordinator::Result<()>);
    call!(coordinator::BareModel::read: (&Path) -> coordinator::Result<coordinator::BareModel>);
    is!(coordinator::JobFolder: Send + Sync);
    call!(coordinator::JobFolder::open: (&Path, Vec<PathBuf>) -> coordinator::Result<coordinator::JobFolder>);
    call!(coordinator::JobFolder::forget_progress: (&Path) -> coordinator::Result<()>);
    fn jobfolder_records(a: &coordinator::JobFolder) { fn gives(_: coordinator::Result<impl Iterator<Item = coordinator::Result<records::Record>>>) {} gives(coordinator::JobFolder::records(a)); }
    fn jobfolder_write_documents(a: &coordinator::JobFolder, b: u32, c: &model::Fitted, d: impl Iterator<Item = coordinator::Result<Vec<Option<lda::TopicCounts>>>>) { let _: coordinator::Result<()> = coordinator::JobFolder::write_documents(a, b, c, d); }
    is!(coordinator::Spool: Send + Sync);
    call!(coordinator::Spool::create: (&Path, &proto::JobSpec) -> coordinator::Result<coordinator::Spool>);
    call!(coordinator::Spool::record: (&mut coordinator::Spool, &records::Record) -> coordinator::Result<()>);
    call!(coordinator::Spool::dropped: (&mut coordinator::Spool, &records::Dropped) -> coordinator::Result<()>);
    call!(coordinator::Spool::finish: (coordinator::Spool) -> coordinator::Result<coordinator::Spooled>);
    data!(coordinator::Spooled { documents: u64, duplicates: u64 });
    is!(coordinator::Spooled: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
    same!(&coordinator::Result<u8, u8>, &Result<u8, u8>);
    variants!(coordinator::Error { Failed(String), Saved(model::Error) });
    is!(coordinator::Error: Debug + Display + From<model::Error> + Send + Sync + std::error::Error);
}

#[rustfmt::skip]
fn engine_items() {
    call!(engine::classify::predict: (&Path, &[PathBuf], &engine::InputOptions, &engine::classify::PassageOptions, &mut dyn Write, &engine::Control) -> engine::Result<()>);
    call!(engine::classify::test: (&Path, &[PathBuf], &engine::InputOptions, &engine::classify::PassageOptions, &engine::Control) -> engine::Result<engine::classify::Evaluation>);
    fields!(engine::classify::Evaluation { labels: Vec<String>, confusion: classify::Confusion });
    is!(engine::classify::Evaluation: Clone + Debug + Send + Sync);
    fn evaluation_classes(a: &engine::classify::Evaluation) { fn gives(_: impl Iterator<Item = (usize, classify::Scores)>) {} gives(engine::classify::Evaluation::classes(a)); }
    call!(engine::classify::Evaluation::name: (&engine::classify::Evaluation, usize) -> String);
    call!(engine::classify::Evaluation::matrix: (&engine::classify::Evaluation) -> (Vec<String>, Vec<(String, Vec<u64>)>));
    call!(engine::classify::Evaluation::to_json: (&engine::classify::Evaluation) -> serde_json::Value);
    call!(engine::classify::Evaluation::write_figure: (&engine::classify::Evaluation, &Path) -> engine::Result<()>);
    fields!(engine::classify::ClassSummary { label: String, texts: usize, evidence: Vec<String> });
    is!(engine::classify::ClassSummary: Clone + Debug + Send + Sync);
    fields!(engine::classify::Selected { topics: Vec<engine::classify::SourceTopic>, sweeps: (usize, usize), lopsided: Option<(String, f64)> });
    is!(engine::classify::Selected: Clone + Debug + Send + Sync);
    fields!(engine::classify::SourceTopic { topic: usize, distance: f64, kept: bool, texts: usize, label: Option<(String, f64)>, words: String });
    is!(engine::classify::SourceTopic: Clone + Debug + Send + Sync);
    variants!(engine::classify::Method { Svm, TopicsSvm, SentenceCnn } else _);
    is!(engine::classify::Method: Clone + Copy + Debug + Eq + PartialEq + Send + Sync + clap::ValueEnum);
    settings!(engine::classify::NetworkOptions { no_topic_filter: bool, epochs: Option<usize>, learning_rate: Option<f32> });
    is!(engine::classify::NetworkOptions: Clone + Debug + Default + PartialEq + Send + Sync + clap::Args);
    settings!(engine::classify::PassageOptions { split_paragraphs: bool, passage_chars: Option<NonZeroUsize> });
    is!(engine::classify::PassageOptions: Clone + Debug + Default + Send + Sync + clap::Args);
    settings!(engine::classify::TrainOptions { method: Option<engine::classify::Method>, features_from: Option<PathBuf>, c: Option<f64>, folds: Option<usize>, network: engine::classify::NetworkOptions, passages: engine::classify::PassageOptions, mining: engine::Options });
    is!(engine::classify::TrainOptions: Clone + Debug + Default + Send + Sync + clap::Args);
    variants!(engine::classify::TransferMethod { SelfTrain, LdaTsvm } else _);
    is!(engine::classify::TransferMethod: Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync + clap::ValueEnum);
    settings!(engine::classify::TransferOptions { source: Vec<PathBuf>, labelled: Vec<PathBuf>, target: Vec<PathBuf>, method: engine::classify::TransferMethod, c: Option<f64>, seed: Option<u64>, threads: Option<NonZeroUsize>, class_share: Vec<String>, keep_topics: Option<usize>, source_topics: Option<usize>, target_topics: Option<usize>, sweeps: Option<u32>, vocabulary: engine::VocabularyOptions, input: engine::InputOptions });
    is!(engine::classify::TransferOptions: Clone + Debug + Default + Send + Sync + clap::Args);
    same!(engine::classify::Comparison, classify::Comparison);
    same!(engine::classify::Confusion, classify::Confusion);
    same!(engine::classify::Scores, classify::Scores);
    use engine::classify::TUNING_FOLDS as _;
    same!(engine::classify::Tuned, classify::Tuned);
    fields!(engine::classify::Training { method: engine::classify::Method, features: usize, classes: Vec<engine::classify::ClassSummary>, tuned: Option<classify::Tuned>, validation: Option<engine::classify::Evaluation> });
    is!(engine::classify::Training: Clone + Debug + Send + Sync);
    call!(engine::classify::train: (&[PathBuf], &Path, &engine::classify::TrainOptions, &engine::Control) -> engine::Result<engine::classify::Training>);
    variants!(engine::classify::Findings { SelfTrain, LdaTsvm(engine::classify::Selected) });
    is!(engine::classify::Findings: Clone + Debug + Send + Sync);
    fields!(engine::classify::Transfer { divergence: f64, classes: Vec<engine::classify::ClassSummary>, findings: engine::classify::Findings, comparison: Option<classify::Comparison> });
    is!(engine::classify::Transfer: Clone + Debug + Send + Sync);
    call!(engine::classify::Transfer::contenders: (&engine::classify::Transfer) -> Option<[(&'static str, usize); 4]>);
    call!(engine::classify::Transfer::warnings: (&engine::classify::Transfer) -> Vec<String>);
    call!(engine::classify::transfer: (&Path, &engine::classify::TransferOptions, &engine::Control) -> engine::Result<engine::classify::Transfer>);
    fields!(engine::cluster::Remote { coordinator: String, token_file: Option<PathBuf>, tls_ca: Option<PathBuf> });
    is!(engine::cluster::Remote: Clone + Debug + Send + Sync + clap::Args);
    fn remote_new(a: impl Into<String>) { let _: engine::cluster::Remote = engine::cluster::Remote::new(a); }
    call!(engine::cluster::Remote::set_token: (&mut engine::cluster::Remote, &str) -> engine::Result<()>);
    is!(engine::cluster::Client: Send + Sync);
    call!(engine::cluster::Client::new: (&engine::cluster::Remote, &engine::Control) -> engine::Result<engine::cluster::Client>);
    call!(engine::cluster::Client::health: (&engine::cluster::Client) -> engine::Result<()>);
    call!(engine::cluster::Client::list: (&engine::cluster::Client) -> engine::Result<Vec<proto::v1::Job>>);
    call!(engine::cluster::Client::cancel: (&engine::cluster::Client, &str) -> engine::Result<proto::v1::Job>);
    call!(engine::cluster::Client::delete: (&engine::cluster::Client, &str) -> engine::Result<()>);
    call!(engine::cluster::Client::watch: (&engine::cluster::Client, &str) -> engine::Result<proto::v1::Job>);
    call!(engine::cluster::Client::submit: (&engine::cluster::Client, &[PathBuf], &Path, &engine::Options) -> engine::Result<engine::Outcome>);
    call!(engine::cluster::Client::upload: (&engine::cluster::Client, &[PathBuf], &engine::Options) -> engine::Result<proto::v1::Job>);
    call!(engine::cluster::Client::fetch: (&engine::cluster::Client, &str, &Path) -> engine::Result<engine::Outcome>);
    is!(engine::cluster::Host: Send + Sync);
    call!(engine::cluster::Host::start: (&engine::Options, &engine::cluster::HostOptions) -> engine::Result<engine::cluster::Host>);
    call!(engine::cluster::Host::ticket: (&engine::cluster::Host) -> &str);
    call!(engine::cluster::Host::give_up: (&engine::cluster::Host));
    call!(engine::cluster::Host::mine: (&engine::cluster::Host, &Path, &engine::Control) -> engine::Result<engine::Outcome>);
    call!(engine::cluster::Host::fit: (&engine::cluster::Host, &engine::Control) -> engine::Result<engine::counts::ColumnTopics>);
    data!(engine::cluster::HostOptions { listen: (String, u16), name: String, token: String, checkpoint_every: Option<u32>, counts: bool });
    is!(engine::cluster::HostOptions: Send + Sync);
    is!(engine::cluster::Part: Send + Sync);
    call!(engine::cluster::Part::new: (&str, &Path) -> engine::Result<engine::cluster::Part>);
    call!(engine::cluster::Part::add_counts: (&mut engine::cluster::Part, &engine::counts::Matrix) -> engine::Result<()>);
    call!(engine::cluster::Part::refuse: (&mut engine::cluster::Part, String));
    call!(engine::cluster::Part::add_records: (&mut engine::cluster::Part, &Path, u64) -> engine::Result<()>);
    call!(engine::cluster::Part::work: (engine::cluster::Part, proto::parts::Seat, u32, rayon::ThreadPool, &engine::Control) -> engine::Result<()>);
    same!(engine::cluster::Listening, coordinator::server::Listening);
    same!(engine::cluster::Seat, proto::parts::Seat);
    same!(engine::cluster::Job, proto::v1::Job);
    same!(engine::cluster::Stage, proto::v1::Stage);
    same!(engine::cluster::State, proto::v1::State);
    fields!(engine::cluster::CoordinatorOptions { state: PathBuf, listen: SocketAddr, metrics_listen: Option<SocketAddr>, checkpoint_every: Option<NonZeroU32>, lease: Duration, threads: Option<NonZeroUsize>, max_upload_mb: NonZeroU64, max_waiting_jobs: NonZeroUsize, token_file: Option<PathBuf>, insecure: bool, tls_cert: Option<PathBuf>, tls_key: Option<PathBuf> });
    is!(engine::cluster::CoordinatorOptions: Clone + Debug + Send + Sync + clap::Args);
    fields!(engine::cluster::WorkerOptions { threads: Option<NonZeroUsize>, name: Option<String>, health_listen: Option<SocketAddr>, remote: engine::cluster::Remote });
    is!(engine::cluster::WorkerOptions: Clone + Debug + Send + Sync + clap::Args);
    fn cluster_coordinator(a: &engine::cluster::CoordinatorOptions, b: impl FnOnce(coordinator::server::Listening), c: &engine::Control) { let _: engine::Result<()> = engine::cluster::coordinator(a, b, c); }
    call!(engine::cluster::worker: (&engine::cluster::WorkerOptions, &engine::Control) -> engine::Result<()>);
    let _: u64 = engine::counts::MAX_ROW_TOKENS;
    is!(engine::counts::Matrix: Send + Sync);
    call!(engine::counts::Matrix::new: (u32, Vec<u64>, Vec<u32>, Vec<u32>) -> engine::Result<engine::counts::Matrix>);
    call!(engine::counts::Matrix::width: (&engine::counts::Matrix) -> u32);
    call!(engine::counts::Matrix::rows: (&engine::counts::Matrix) -> usize);
    is!(engine::counts::ColumnTopics: Send + Sync);
    call!(engine::counts::ColumnTopics::from_bytes: (&[u8]) -> engine::Result<engine::counts::ColumnTopics>);
    call!(engine::counts::ColumnTopics::to_bytes: (&engine::counts::ColumnTopics) -> Vec<u8>);
    call!(engine::counts::ColumnTopics::model: (&engine::counts::ColumnTopics) -> &lda::TopicModel);
    call!(engine::counts::ColumnTopics::width: (&engine::counts::ColumnTopics) -> u32);
    call!(engine::counts::ColumnTopics::sweeps: (&engine::counts::ColumnTopics) -> u32);
    fn columntopics_cells(a: &engine::counts::ColumnTopics) { fn gives(_: impl Iterator<Item = [u32; 3]>) {} gives(engine::counts::ColumnTopics::cells(a)); }
    call!(engine::counts::ColumnTopics::weights: (&engine::counts::ColumnTopics, &engine::counts::Matrix, bool, &engine::Control) -> engine::Result<Vec<f64>>);
    call!(engine::counts::ColumnTopics::complete: (&engine::counts::ColumnTopics, &engine::counts::Matrix, &engine::Control) -> engine::Result<(f64, u64)>);
    call!(engine::counts::fit: (&engine::counts::Matrix, &engine::Options, &engine::Control) -> engine::Result<engine::counts::ColumnTopics>);
    is!(engine::Control: Clone + Default + Send + Sync);
    fn control_new(a: impl Fn(engine::Event) + Send + Sync + 'static) { let _: engine::Control = engine::Control::new(a); }
    call!(engine::Control::emit: (&engine::Control, engine::Event));
    call!(engine::Control::cancel: (&engine::Control));
    call!(engine::Control::is_cancelled: (&engine::Control) -> bool);
    call!(engine::Control::check: (&engine::Control) -> engine::Result<()>);
    variants!(engine::Event { Stage(engine::Stage), Progress { done: u64, total: Option<u64> }, Model { topics: usize }, Sweep { done: u32, limit: u32 }, Summary(String), Warning(String), Waiting(String) } else _);
    is!(engine::Event: Clone + Debug + PartialEq + Send + Sync);
    variants!(engine::Stage { Read, Upload, Text, Choose, Train, Compare, Infer, Download, Report, Export, Count, Features, Tune, Svm, Classify, Transfer, Baselines, Filter, Word2Vec, Embeddings, Network, Encode } else _);
    is!(engine::Stage: Clone + Copy + Debug + Display + Eq + PartialEq + Send + Sync);
    variants!(engine::Error { Usage(String), Failed(String), Cancelled, Output(io::Error), Saved(model::Error), Read(records::ReadError), Text(text::Error), Lda(lda::Error) } else _);
    is!(engine::Error: Debug + Display + From<coordinator::Error> + From<lda::Error> + From<model::Error> + From<proto::parts::Fault> + From<records::ReadError> + From<text::Error> + Send + Sync + std::error::Error);
    call!(engine::Error::is_wrong_call: (&engine::Error) -> bool);
    same!(&engine::Result<u8, u8>, &Result<u8, u8>);
    call!(engine::export: (&Path, &Path, &engine::Control) -> engine::Result<()>);
    call!(engine::infer: (&Path, &[PathBuf], &engine::InputOptions, &mut dyn Write, &engine::Control) -> engine::Result<()>);
    call!(engine::mine: (&[PathBuf], &Path, &engine::Options, &engine::Control) -> engine::Result<engine::Outcome>);
    settings!(engine::InputOptions { column: Vec<String>, encoding: Option<String>, strict: bool });
    is!(engine::InputOptions: Clone + Debug + Default + DeserializeOwned + PartialEq + Send + Serialize + Sync + clap::Args);
    is!(report::Language: From<engine::Lang>);
    variants!(engine::Lang { En, Zh } else _);
    is!(engine::Lang: Clone + Copy + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync + clap::ValueEnum);
    is!(lda::ModelKind: From<engine::ModelKind>);
    variants!(engine::ModelKind { Lda, Sentence, Etm } else _);
    is!(engine::ModelKind: Clone + Copy + Debug + DeserializeOwned + Eq + From<lda::ModelKind> + PartialEq + Send + Serialize + Sync + clap::ValueEnum);
    settings!(engine::Options { topics: Option<proto::Topics>, sweeps: Option<u32>, seed: Option<u64>, seeds: Option<u32>, alpha: Option<f64>, beta: Option<f64>, fixed_priors: bool, learn_beta: bool, model: Option<engine::ModelKind>, embeddings: Option<PathBuf>, senses: bool, report: engine::ReportOptions, vocabulary: engine::VocabularyOptions, input: engine::InputOptions, keep_duplicates: bool, threads: Option<NonZeroUsize>, shard_size: Option<NonZeroUsize> });
    is!(engine::Options: Clone + Debug + Default + DeserializeOwned + PartialEq + Send + Serialize + Sync + clap::Args);
    call!(engine::Options::or_config: (engine::Options, &Path) -> engine::Result<engine::Options>);
    call!(engine::Options::validate: (&engine::Options) -> engine::Result<()>);
    call!(engine::Options::embeddings_file: (&engine::Options) -> Option<&Path>);
    call!(engine::Options::thread_pool: (&engine::Options) -> engine::Result<rayon::ThreadPool>);
    call!(engine::Options::read_options: (&engine::Options) -> records::ReadOptions);
    call!(engine::Options::text_settings: (&engine::Options) -> engine::Result<text::TextSettings>);
    is!(hotspots::RankBy: From<engine::Order>);
    variants!(engine::Order { Distinct, Share, Growth, Impact } else _);
    is!(engine::Order: Clone + Copy + Debug + Default + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync + clap::ValueEnum);
    settings!(engine::ReportOptions { rank_by: Option<engine::Order>, lang: Option<engine::Lang> });
    is!(engine::ReportOptions: Clone + Debug + Default + DeserializeOwned + PartialEq + Send + Serialize + Sync + clap::Args);
    settings!(engine::VocabularyOptions { pretokenized: bool, dictionary: Option<PathBuf>, stop_words: Option<PathBuf>, synonyms: Option<PathBuf>, min_df: Option<u32>, max_df: Option<f64>, nouns: bool });
    is!(engine::VocabularyOptions: Clone + Debug + Default + DeserializeOwned + PartialEq + Send + Serialize + Sync + clap::Args);
    fields!(engine::Outcome { folder: PathBuf, ranking: hotspots::Ranking, order: engine::Order, documents: u64, dropped: u64 });
    is!(engine::Outcome: Clone + Debug + Send + Sync);
    call!(engine::publish: (model::StagedRun, &engine::RunFacts, &engine::Control) -> engine::Result<engine::Outcome>);
    call!(engine::records: (&[PathBuf], &engine::InputOptions, bool, &mut dyn Write, &engine::Control) -> engine::Result<()>);
    same!(engine::Hotspot, hotspots::Hotspot);
    same!(engine::Ranking, hotspots::Ranking);
    same!(engine::InstructionSet, lda::InstructionSet);
    same!(engine::Choice, model::Choice);
    same!(engine::Reason, model::Reason);
    use engine::discard_unfinished as _;
    same!(engine::Topics, proto::Topics);
    call!(engine::report: (&Path, &engine::ReportOptions, Option<&Path>, &engine::Control) -> engine::Result<engine::Outcome>);
    fields!(engine::RunFacts { seconds: engine::Seconds, inputs: Vec<String>, options: engine::Options, read: records::Summary, names: BTreeMap<usize, String> });
    is!(engine::RunFacts: Clone + Debug + Default + DeserializeOwned + Send + Serialize + Sync);
    call!(engine::RunFacts::new: (&[PathBuf], &engine::Options) -> engine::RunFacts);
    settings!(engine::Seconds { read: f64, text: f64, train: f64, report: f64 });
    is!(engine::Seconds: Clone + Copy + Debug + Default + DeserializeOwned + Send + Serialize + Sync);
    call!(engine::thread_pool: (Option<NonZeroUsize>) -> engine::Result<rayon::ThreadPool>);
    call!(engine::sentences: (&[PathBuf], &engine::InputOptions, &engine::VocabularyOptions, &mut dyn Write, &engine::Control) -> engine::Result<()>);
    call!(engine::tokens: (&[PathBuf], &engine::InputOptions, &engine::VocabularyOptions, &mut dyn Write, &engine::Control) -> engine::Result<()>);
    call!(engine::check_run: (&Path) -> engine::Result<()>);
    call!(engine::document_lengths: (&Path, &engine::Control) -> engine::Result<Vec<f64>>);
    call!(engine::topic_weights: (&Path, &[PathBuf], &engine::InputOptions, &engine::Control) -> engine::Result<(usize, Vec<f64>)>);
}

#[rustfmt::skip]
fn hotspots_items() {
    data!(hotspots::Burst { term: String, start: i32, end: i32, strength: f64, documents: u64, topic: usize });
    is!(hotspots::Burst: Clone + Debug + PartialEq + Send + Sync);
    fn hotspots_terms_by_year<'a>(a: impl Iterator<Item = &'a [u32]>, b: &[Option<i32>]) { let _: Vec<model::TermInYear> = hotspots::terms_by_year(a, b); }
    data!(hotspots::Year { year: i32, documents: u64, thin: bool, partial: bool });
    is!(hotspots::Year: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
    call!(hotspots::overweight_years: (&[hotspots::Year]) -> Vec<hotspots::Year>);
    is!(hotspots::Cooccurrence: Clone + DeserializeOwned + Send + Serialize + Sync);
    call!(hotspots::Cooccurrence::new: (&[Vec<u32>]) -> hotspots::Cooccurrence);
    call!(hotspots::Cooccurrence::add: (&mut hotspots::Cooccurrence, &[u32]));
    call!(hotspots::Cooccurrence::merge: (&mut hotspots::Cooccurrence, hotspots::Cooccurrence));
    call!(hotspots::Cooccurrence::coherence: (&hotspots::Cooccurrence) -> Vec<f64>);
    call!(hotspots::diversity: (&lda::TopicModel) -> f64);
    fn hotspots_strongest<const N: usize>(a: &[f64]) { let _: [Option<(usize, f64)>; N] = hotspots::strongest(a); }
    data!(hotspots::Growth { slope: f64, low: f64, high: f64, p: f64, trend: hotspots::Trend });
    is!(hotspots::Growth: Clone + Copy + Debug + PartialEq + Send + Sync);
    variants!(hotspots::NoTrends { NoYears, OneYear, TooFewDocuments });
    is!(hotspots::NoTrends: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
    variants!(hotspots::Trend { Rising, Falling, Steady });
    is!(hotspots::Trend: Clone + Copy + Debug + Display + Eq + PartialEq + Send + Sync);
    variants!(hotspots::Flag { Tiny, NearDuplicate(usize), Generic, Unstable, Concentrated });
    is!(hotspots::Flag: Clone + Copy + Debug + Display + Eq + PartialEq + Send + Sync);
    fields!(hotspots::Hotspot { rank: usize, topic: usize, name: String, background: bool, concentrated: bool, tiny: bool, generic: bool, unstable: bool, near_duplicate_of: Option<usize>, jsd: f64, share: f64, documents: u64, coherence: f64, stability: Option<f64>, growth: Option<hotspots::Growth>, course: Vec<hotspots::InYear>, impact: Option<f64>, download_impact: Option<f64>, position: [f64; 2], words: Vec<hotspots::ScoredWord>, probable: Vec<hotspots::ScoredWord>, phrases: Vec<String>, pairs: Vec<hotspots::Phrase>, typical: Vec<hotspots::Paper>, most_cited: Vec<hotspots::Paper> });
    is!(hotspots::Hotspot: Clone + Debug + PartialEq + Send + Sync);
    fn hotspot_words_beyond_name<'a>(a: &hotspots::Hotspot) { fn gives<'a>(_: impl Iterator<Item = &'a str>) {} gives(hotspots::Hotspot::words_beyond_name(a)); }
    call!(hotspots::Hotspot::flags: (&hotspots::Hotspot) -> Vec<hotspots::Flag>);
    data!(hotspots::InYear { share: f64, documents: u64, rank: usize });
    is!(hotspots::InYear: Clone + Copy + Debug + PartialEq + Send + Sync);
    fn hotspots_best_matches(a: &lda::TopicModel, b: &lda::TopicModel, c: impl Fn(usize, usize) -> bool + Sync) { let _: Vec<Option<(usize, f64)>> = hotspots::best_matches(a, b, c); }
    call!(hotspots::is_chinese: (&str) -> bool);
    data!(hotspots::Paper { id: String, title: String, year: Option<i32>, citations: Option<u32>, weight: f64 });
    is!(hotspots::Paper: Clone + Debug + PartialEq + Send + Sync);
    let _: u64 = hotspots::PASSES;
    is!(hotspots::PairCounts: Clone + Default + DeserializeOwned + Send + Serialize + Sync);
    call!(hotspots::PairCounts::add: (&mut hotspots::PairCounts, &hotspots::PairWords, &[u32], u16));
    call!(hotspots::PairCounts::plus: (hotspots::PairCounts, hotspots::PairCounts) -> hotspots::PairCounts);
    call!(hotspots::PairCounts::fits: (&hotspots::PairCounts, &lda::TopicModel) -> bool);
    call!(hotspots::PairCounts::best: (&hotspots::PairCounts) -> Vec<model::WordPair>);
    is!(hotspots::PairWords: Send + Sync);
    call!(hotspots::PairWords::new: (&lda::TopicModel) -> hotspots::PairWords);
    fields!(hotspots::Phrase { words: [String; 2], segments: u64, expected: f64, score: f64 });
    is!(hotspots::Phrase: Clone + Debug + PartialEq + Send + Sync);
    call!(hotspots::Phrase::text: (&hotspots::Phrase) -> String);
    variants!(hotspots::RankBy { Distinct, Share, Growth, Impact } else _);
    is!(hotspots::RankBy: Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync);
    fields!(hotspots::Ranking { hotspots: Vec<hotspots::Hotspot>, background_topic: usize, order: hotspots::RankBy, choice: Option<model::Choice>, years: Vec<hotspots::Year>, stray_years: Vec<hotspots::Year>, undated: u64, no_trends: Option<hotspots::NoTrends>, bursts: Vec<hotspots::Burst>, chance_strength: f64, with_citations: u64, with_downloads: u64 });
    is!(hotspots::Ranking: Clone + Debug + PartialEq + Send + Sync);
    fn ranking_new<I: Iterator<Item = Result<model::Block<model::DocumentRow>, E>>, E: From<model::Error>>(a: &model::Fitted, b: impl FnMut() -> Result<I, E>) { let _: Result<hotspots::Ranking, E> = hotspots::Ranking::new(a, b); }
    call!(hotspots::Ranking::lacks_background: (&hotspots::Ranking) -> bool);
    call!(hotspots::Ranking::can_rank_by: (&hotspots::Ranking, hotspots::RankBy) -> bool);
    call!(hotspots::Ranking::sort: (&mut hotspots::Ranking, hotspots::RankBy));
    let _: u64 = hotspots::TINY_DOCUMENTS;
    call!(hotspots::rank: (&model::SavedModel) -> model::Result<hotspots::Ranking>);
    fn hotspots_map_in_order<T, U: Send, E: From<model::Error>>(a: impl Iterator<Item = Result<model::Block<T>, E>>, b: impl Fn(&[T]) -> U + Sync, c: impl FnMut(U) -> Result<(), E>) { let _: Result<(), E> = hotspots::map_in_order(a, b, c); }
    data!(hotspots::ScoredWord { word: String, score: f64 });
    is!(hotspots::ScoredWord: Clone + Debug + PartialEq + Send + Sync);
    is!(hotspots::WordScores: Send + Sync);
    call!(hotspots::WordScores::new: (&lda::TopicModel) -> hotspots::WordScores);
    call!(hotspots::WordScores::score: (&hotspots::WordScores, u32, usize) -> f64);
}

#[rustfmt::skip]
fn lda_items() {
    is!(lda::Chain: Debug + Send + Sync);
    call!(lda::Chain::start: (Arc<lda::Documents>, &lda::Settings) -> lda::Chain);
    call!(lda::Chain::resume: (Arc<lda::Documents>, &lda::Settings, Vec<u16>) -> Result<lda::Chain, lda::Error>);
    call!(lda::Chain::assignments: (&lda::Chain) -> Vec<u16>);
    is!(lda::Delta: Clone + Debug + Eq + PartialEq + Send + Sync);
    call!(lda::Delta::tokens: (&lda::Delta) -> u64);
    call!(lda::Delta::to_bytes: (&lda::Delta) -> Vec<u8>);
    call!(lda::Delta::from_bytes: (&[u8]) -> Result<lda::Delta, lda::Error>);
    is!(lda::Documents: Clone + Debug + Send + Sync);
    call!(lda::Documents::new: (u64) -> lda::Documents);
    call!(lda::Documents::of_kind: (lda::ModelKind, u64) -> lda::Documents);
    call!(lda::Documents::push: (&mut lda::Documents, &[u32]));
    fn documents_push_sentences<'a>(a: &mut lda::Documents, b: impl IntoIterator<Item = &'a [u32]>) { lda::Documents::push_sentences(a, b) }
    call!(lda::Documents::shrink_to_fit: (&mut lda::Documents));
    call!(lda::Documents::kind: (&lda::Documents) -> lda::ModelKind);
    call!(lda::Documents::len: (&lda::Documents) -> usize);
    call!(lda::Documents::is_empty: (&lda::Documents) -> bool);
    call!(lda::Documents::tokens: (&lda::Documents) -> u64);
    call!(lda::Documents::get: (&lda::Documents, usize) -> &[u32]);
    call!(lda::Documents::with_tokens: (&lda::Documents) -> u64);
    variants!(lda::Error { Topics(usize), NoSweeps, Prior { name: &'static str, value: f64, least: f64, most: f64 }, CorpusTooSmall { documents: u64, words: usize }, TooManyTopics { topics: usize, most: usize, documents: u64, words: usize }, InstructionSet { asked: String, available: String }, Invalid(&'static str) } else _);
    is!(lda::Error: Clone + Debug + Display + PartialEq + Send + Sync + std::error::Error);
    variants!(lda::Estimator { Lda(lda::Inferencer), Sentence(lda::SentenceInferencer) });
    is!(lda::Estimator: Send + Sync);
    call!(lda::Estimator::new: (lda::ModelKind, Arc<lda::TopicModel>, lda::InstructionSet) -> lda::Estimator);
    fn estimator_infer<'a>(a: &lda::Estimator, b: impl IntoIterator<Item = &'a [u32]>) { let _: lda::TopicCounts = lda::Estimator::infer(a, b); }
    data!(lda::Completion { log_likelihood: f64, tokens: u32 });
    is!(lda::Completion: Clone + Copy + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync);
    is!(lda::Judge: Send + Sync);
    call!(lda::Judge::new: (Arc<lda::TopicModel>, lda::InstructionSet) -> lda::Judge);
    call!(lda::Judge::of_kind: (lda::ModelKind, Arc<lda::TopicModel>, lda::InstructionSet) -> lda::Judge);
    call!(lda::Judge::estimator: (&lda::Judge) -> &lda::Estimator);
    call!(lda::Judge::score: (&lda::Judge, &lda::Documents, lda::Split) -> Vec<lda::Completion>);
    call!(lda::Judge::complete: (&lda::Judge, &[u32], &[u32]) -> lda::Completion);
    is!(lda::Split: Clone + Copy + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
    call!(lda::Split::sample: (u64, u64) -> lda::Split);
    call!(lda::Split::training_part: (&lda::Split, &lda::Documents) -> lda::Documents);
    is!(lda::Inferencer: Send + Sync);
    call!(lda::Inferencer::new: (Arc<lda::TopicModel>, lda::InstructionSet) -> lda::Inferencer);
    call!(lda::Inferencer::infer: (&lda::Inferencer, &[u32]) -> lda::TopicCounts);
    call!(lda::TopicCounts: (Vec<(u16, f32)>) -> lda::TopicCounts);
    is!(lda::TopicCounts: Clone + Debug + Default + DeserializeOwned + PartialEq + Send + Serialize + Sync);
    is!(lda::TopicModel: Clone + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync);
    call!(lda::TopicModel::new: (lda::Table, Vec<f64>, f64) -> Result<lda::TopicModel, lda::Error>);
    call!(lda::TopicModel::from_probabilities: (&[f32], &[f32]) -> Result<lda::TopicModel, lda::Error>);
    call!(lda::TopicModel::table: (&lda::TopicModel) -> &lda::Table);
    call!(lda::TopicModel::alpha: (&lda::TopicModel) -> &[f64]);
    call!(lda::TopicModel::beta: (&lda::TopicModel) -> f64);
    call!(lda::TopicModel::topics: (&lda::TopicModel) -> usize);
    call!(lda::TopicModel::words: (&lda::TopicModel) -> usize);
    call!(lda::TopicModel::word_probabilities: (&lda::TopicModel, usize) -> Vec<f64>);
    call!(lda::TopicModel::top_words: (&lda::TopicModel, usize) -> Vec<Vec<u32>>);
    call!(lda::TopicModel::topic_weights: (&lda::TopicModel, &lda::TopicCounts) -> Vec<f64>);
    is!(lda::Plan: Clone + Debug + PartialEq + Send + Sync);
    call!(lda::Plan::sweep: (&lda::Plan) -> u32);
    call!(lda::Plan::to_bytes: (&lda::Plan) -> Vec<u8>);
    call!(lda::Plan::from_bytes: (&[u8]) -> Result<lda::Plan, lda::Error>);
    is!(lda::Sampler: Send + Sync);
    call!(lda::Sampler::new: (lda::InstructionSet) -> lda::Sampler);
    call!(lda::Sampler::sweep: (&mut lda::Sampler, &lda::Plan, &mut [&mut lda::Chain]) -> Result<lda::Delta, lda::Error>);
    let _: usize = lda::LONGEST_SEGMENT;
    is!(lda::SentenceInferencer: Send + Sync);
    call!(lda::SentenceInferencer::new: (Arc<lda::TopicModel>, lda::InstructionSet) -> lda::SentenceInferencer);
    fn sentenceinferencer_infer<'a>(a: &lda::SentenceInferencer, b: impl IntoIterator<Item = &'a [u32]>) { let _: lda::SentenceTopics = lda::SentenceInferencer::infer(a, b); }
    fn sentenceinferencer_infer_held(a: &lda::SentenceInferencer, b: &lda::Documents, c: usize, d: impl FnMut(&[u32], u16)) { let _: lda::TopicCounts = lda::SentenceInferencer::infer_held(a, b, c, d); }
    settings!(lda::SentenceTopics { counts: lda::TopicCounts, topics: Vec<u16> });
    is!(lda::SentenceTopics: Clone + Debug + Default + PartialEq + Send + Sync);
    let _: f64 = lda::DEFAULT_BETA;
    let _: u64 = lda::DEFAULT_SEED;
    let _: usize = lda::MAX_TOPICS;
    variants!(lda::ModelKind { Lda, Sentence });
    is!(lda::ModelKind: Clone + Copy + Debug + Default + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
    data!(lda::Settings { topics: usize, seed: u64, sweeps: Option<u32>, alpha: Option<f64>, beta: f64, learn_alpha: bool, learn_beta: bool });
    is!(lda::Settings: Clone + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync);
    call!(lda::Settings::new: (usize) -> lda::Settings);
    call!(lda::Settings::validate: (&lda::Settings) -> Result<(), lda::Error>);
    is!(lda::InstructionSet: Clone + Copy + Debug + Display + Eq + PartialEq + Send + Sync);
    call!(lda::InstructionSet::available: () -> Vec<lda::InstructionSet>);
    call!(lda::InstructionSet::from_env: () -> Result<lda::InstructionSet, lda::Error>);
    data!(lda::CorpusSize { kind: lda::ModelKind, documents: u64, tokens: u64, words: usize });
    is!(lda::CorpusSize: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
    call!(lda::CorpusSize::default_topics: (&lda::CorpusSize) -> usize);
    call!(lda::CorpusSize::check: (&lda::CorpusSize, usize) -> Result<(), lda::Error>);
    call!(lda::CorpusSize::table_bytes: (&lda::CorpusSize, usize) -> u64);
    call!(lda::CorpusSize::sampling_bytes: (&lda::CorpusSize, usize, usize) -> u64);
    is!(Vec<u8>: From<lda::Table>);
    is!(lda::Table: Clone + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync + TryFrom<Vec<u8>>);
    call!(lda::Table::count: (&[&lda::Chain], usize, usize) -> lda::Table);
    call!(lda::Table::sum: (&[lda::Table]) -> Result<lda::Table, lda::Error>);
    call!(lda::Table::words: (&lda::Table) -> usize);
    call!(lda::Table::topics: (&lda::Table) -> usize);
    fn table_row(a: &lda::Table, b: usize) { fn gives(_: impl Iterator<Item = (usize, u32)>) {} gives(lda::Table::row(a, b)); }
    call!(lda::Table::get: (&lda::Table, usize, usize) -> u32);
    call!(lda::Table::topic_totals: (&lda::Table) -> Vec<u64>);
    call!(lda::Table::to_bytes: (&lda::Table) -> Vec<u8>);
    call!(lda::Table::from_bytes: (&[u8]) -> Result<lda::Table, lda::Error>);
    is!(lda::Trainer: Clone + Debug + Send + Sync);
    call!(lda::Trainer::new: (lda::Settings, lda::Table) -> lda::Trainer);
    call!(lda::Trainer::resume: (lda::Settings, lda::TrainerState, lda::Table) -> Result<lda::Trainer, lda::Error>);
    call!(lda::Trainer::plan: (&lda::Trainer) -> Option<Arc<lda::Plan>>);
    call!(lda::Trainer::check: (&lda::Trainer, &lda::Delta) -> Result<(), lda::Error>);
    call!(lda::Trainer::merge: (&mut lda::Trainer, &[lda::Delta]) -> Result<(), lda::Error>);
    call!(lda::Trainer::sweeps_done: (&lda::Trainer) -> u32);
    call!(lda::Trainer::sweep_limit: (&lda::Trainer) -> u32);
    call!(lda::Trainer::alpha: (&lda::Trainer) -> &[f64]);
    call!(lda::Trainer::state: (&lda::Trainer) -> lda::TrainerState);
    call!(lda::Trainer::model: (&lda::Trainer) -> lda::TopicModel);
    is!(lda::TrainerState: Clone + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync);
}

#[rustfmt::skip]
fn model_items() {
    let _: u32 = model::classifier::FORMAT_VERSION;
    let _: usize = model::classifier::MAX_CLASSES;
    data!(model::classifier::Classifier { labels: Vec<String>, features: model::classifier::Features, weights: Vec<f32> });
    is!(model::classifier::Classifier: DeserializeOwned + Send + Serialize + Sync);
    call!(model::classifier::Classifier::open: (&Path) -> model::Result<model::classifier::Classifier>);
    data!(model::classifier::Features { pipeline: text::Pipeline, kind: model::classifier::FeatureKind });
    is!(model::classifier::Features: Clone + DeserializeOwned + Send + Serialize + Sync);
    call!(model::classifier::Features::count: (&model::classifier::Features) -> usize);
    variants!(model::classifier::FeatureKind { Terms { grams: Vec<text::Gram>, idf: Vec<f32> }, Topics(lda::TopicModel), SentenceTopics(lda::TopicModel), Network(model::classifier::Network), EmbeddedTopics(lda::TopicModel, model::Embedded) });
    is!(model::classifier::FeatureKind: Clone + DeserializeOwned + Send + Serialize + Sync);
    data!(model::classifier::Network { filter: Option<model::classifier::TopicFilter>, dimensions: usize, vectors: Vec<f32>, filters: Vec<f32>, biases: Vec<f32> });
    is!(model::classifier::Network: Clone + DeserializeOwned + Send + Serialize + Sync);
    data!(model::classifier::TopicFilter { topics: lda::TopicModel, threshold: f32 });
    is!(model::classifier::TopicFilter: Clone + DeserializeOwned + Send + Serialize + Sync);
    is!(model::classifier::StagedClassifier: Send + Sync);
    call!(model::classifier::StagedClassifier::begin: (&Path) -> model::Result<model::classifier::StagedClassifier>);
    call!(model::classifier::StagedClassifier::scratch_dir: (&model::classifier::StagedClassifier) -> PathBuf);
    call!(model::classifier::StagedClassifier::commit: (model::classifier::StagedClassifier, &model::classifier::Classifier) -> model::Result<()>);
    let _: &str = model::layout::figure::HOTSPOTS;
    let _: &str = model::layout::figure::WORDS;
    let _: &str = model::layout::figure::TRENDS;
    let _: &str = model::layout::figure::RISING;
    let _: &str = model::layout::figure::FALLING;
    let _: &str = model::layout::figure::COURSES;
    let _: &str = model::layout::figure::HEAT_MAP;
    let _: &str = model::layout::figure::GROWTH;
    let _: &str = model::layout::figure::IMPACT;
    let _: &str = model::layout::figure::MAP;
    let _: &str = model::layout::figure::BURSTS;
    let _: &str = model::layout::figure::CHOICE_OF_K;
    let _: &str = model::layout::figure::YEARS;
    let _: &str = model::layout::REPORT;
    let _: &str = model::layout::HOTSPOTS;
    let _: &str = model::layout::DOCUMENTS;
    let _: &str = model::layout::DROPPED;
    let _: &str = model::layout::VOCABULARY;
    let _: &str = model::layout::TOPIC_WORDS;
    let _: &str = model::layout::PHRASES;
    let _: &str = model::layout::TRENDS;
    let _: &str = model::layout::BURSTS;
    let _: &str = model::layout::CHOICE_OF_K;
    let _: &str = model::layout::WORKBOOK;
    let _: &str = model::layout::RUN_JSON;
    let _: &str = model::layout::MODEL;
    let _: &str = model::layout::FIGURES;
    let _: [&str; 4] = model::layout::MODEL_FILES;
    let _: &str = model::layout::PROGRAM;
    data!(model::Candidate { topics: usize, perplexity: Option<f64>, error: f64, coherence: f64, diversity: f64 });
    is!(model::Candidate: Clone + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync);
    data!(model::Choice { candidates: Vec<model::Candidate>, reason: model::Reason, trained_on: u64, held_out: u64, seeds: u32 });
    is!(model::Choice: Clone + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync);
    variants!(model::Reason { Lowest, NearLowest(usize), Knee, Unscored });
    is!(model::Reason: Clone + Copy + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
    data!(model::Stability { seeds: u32, cosines: Vec<f64> });
    is!(model::Stability: Clone + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync);
    fn model_decode<T: DeserializeOwned>(a: &[u8]) { let _: model::Result<T> = model::decode(a); }
    fn model_encode<T: Serialize + ?Sized>(a: &T) { let _: Vec<u8> = model::encode(a); }
    data!(model::ColumnModel { width: u32, columns: Vec<u32>, model: lda::TopicModel, sweeps: u32 });
    is!(model::ColumnModel: Clone + DeserializeOwned + Send + Serialize + Sync);
    call!(model::ColumnModel::to_bytes: (&model::ColumnModel) -> Vec<u8>);
    call!(model::ColumnModel::from_bytes: (&[u8]) -> model::Result<model::ColumnModel>);
    data!(model::DocumentRow { id: String, title: String, year: Option<i32>, label: Option<String>, citations: Option<u32>, downloads: Option<u32>, keywords: Vec<String>, topics: lda::TopicCounts });
    is!(model::DocumentRow: Clone + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync);
    call!(model::DocumentRow::new: (&records::Record, lda::TopicCounts) -> model::DocumentRow);
    data!(model::Fitted { kind: lda::ModelKind, pipeline: text::Pipeline, vocabulary: Vec<text::VocabularyEntry>, model: lda::TopicModel, text_settings: text::TextSettings, settings: lda::Settings, sweeps: u32, coherence: Vec<f64>, choice: Option<model::Choice>, stability: Option<model::Stability>, terms_by_year: Vec<model::TermInYear>, phrases: Vec<model::WordPair>, embedded: Option<model::Embedded> });
    is!(model::Fitted: DeserializeOwned + Send + Serialize + Sync);
    call!(model::Fitted::tokens: (&model::Fitted) -> u64);
    data!(model::TermInYear { word: u32, year: i32, documents: u64 });
    is!(model::TermInYear: Clone + Copy + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
    data!(model::WordPair { topic: u16, words: [u32; 2], segments: u64, expected: f64, score: f64 });
    is!(model::WordPair: Clone + Copy + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync);
    data!(model::Embedded { source: model::VectorSource, dimensions: usize, tokens: u64, inputs: Vec<f32>, means: Vec<f32>, senses: Option<Vec<model::Senses>> });
    is!(model::Embedded: Clone + DeserializeOwned + Send + Serialize + Sync);
    data!(model::Senses { entries: Vec<u32>, neighbours: Vec<u32>, scores: Vec<f32> });
    is!(model::Senses: Clone + DeserializeOwned + Send + Serialize + Sync);
    variants!(model::VectorSource { Word2Vec, File(String), Encoder(String) });
    is!(model::VectorSource: Clone + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
    variants!(model::Error { Io { action: &'static str, path: PathBuf, cause: io::Error }, Malformed(String), NoModel(PathBuf), Damaged { path: PathBuf, reason: String }, Newer { path: PathBuf, version: u64 }, NoClassifier(PathBuf), DamagedClassifier { path: PathBuf, reason: String }, Unfit { path: PathBuf, reason: &'static str } } else _);
    is!(model::Error: Debug + Display + Send + Sync + std::error::Error);
    fn error_io(a: &'static str, b: &Path) { fn gives(_: impl FnOnce(io::Error) -> model::Error) {} gives(model::Error::io(a, b)); }
    same!(&model::Result<u8, u8>, &Result<u8, u8>);
    let _: u64 = model::FORMAT_VERSION;
    let _: u64 = model::BLOCK_ROWS;
    same!(&model::Block<u8>, &Box<dyn FnOnce() -> model::Result<Vec<u8>> + Send>);
    is!(model::ModelWriter: Send + Sync);
    call!(model::ModelWriter::create: (&Path) -> model::Result<model::ModelWriter>);
    call!(model::ModelWriter::document: (&mut model::ModelWriter, &model::DocumentRow) -> model::Result<()>);
    call!(model::ModelWriter::dropped: (&mut model::ModelWriter, &records::Dropped) -> model::Result<()>);
    call!(model::ModelWriter::finish: (model::ModelWriter, &model::Fitted) -> model::Result<()>);
    is!(model::SavedModel: Send + Sync);
    call!(model::SavedModel::open: (&Path) -> model::Result<model::SavedModel>);
    call!(model::SavedModel::fitted: (&model::SavedModel) -> &model::Fitted);
    call!(model::SavedModel::into_fitted: (model::SavedModel) -> model::Fitted);
    call!(model::SavedModel::document_count: (&model::SavedModel) -> u64);
    call!(model::SavedModel::dropped_count: (&model::SavedModel) -> u64);
    fn savedmodel_documents(a: &model::SavedModel) { fn gives(_: model::Result<impl Iterator<Item = model::Result<model::Block<model::DocumentRow>>>>) {} gives(model::SavedModel::documents(a)); }
    fn savedmodel_dropped(a: &model::SavedModel) { fn gives(_: model::Result<impl Iterator<Item = model::Result<model::Block<records::Dropped>>>>) {} gives(model::SavedModel::dropped(a)); }
    is!(model::StagedRun: Debug + Send + Sync);
    call!(model::StagedRun::begin: (&Path) -> model::Result<model::StagedRun>);
    call!(model::StagedRun::amend: (&Path) -> model::Result<model::StagedRun>);
    call!(model::StagedRun::redraw: (&Path) -> model::Result<model::StagedRun>);
    call!(model::StagedRun::out: (&model::StagedRun) -> &Path);
    call!(model::StagedRun::path: (&model::StagedRun) -> PathBuf);
    call!(model::StagedRun::model_dir: (&model::StagedRun) -> PathBuf);
    call!(model::StagedRun::scratch_dir: (&model::StagedRun) -> PathBuf);
    call!(model::StagedRun::commit: (model::StagedRun) -> model::Result<()>);
    call!(model::discard_unfinished: ());
}

#[rustfmt::skip]
fn neural_items() {
    data!(neural::cnn::Convolution { dimensions: usize, vectors: &[f32], filters: &[f32], biases: &[f32] });
    is!(neural::cnn::Convolution: Clone + Copy + Send + Sync);
    call!(neural::cnn::Convolution::features: (&neural::cnn::Convolution, &[Vec<u32>]) -> Vec<Vec<f32>>);
    data!(neural::cnn::Network { dimensions: usize, vectors: Vec<f32>, filters: Vec<f32>, biases: Vec<f32>, output: Vec<f32> });
    is!(neural::cnn::Network: Clone + Debug + PartialEq + Send + Sync);
    call!(neural::cnn::Network::convolution: (&neural::cnn::Network) -> neural::cnn::Convolution);
    data!(neural::cnn::Epoch { number: usize, training_loss: f64, loss: f64, accuracy: f64 });
    is!(neural::cnn::Epoch: Clone + Copy + Debug + PartialEq + Send + Sync);
    variants!(neural::cnn::Error { Stopped, Diverged { epoch: usize } });
    is!(neural::cnn::Error: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
    variants!(neural::cnn::Event { Progress { done: u64, total: u64 }, Ended(neural::cnn::Epoch) });
    is!(neural::cnn::Event: Clone + Copy + Debug + PartialEq + Send + Sync);
    data!(neural::cnn::Example { words: &[u32], class: usize });
    is!(neural::cnn::Example: Clone + Copy + Debug + Send + Sync);
    data!(neural::cnn::Trained { network: neural::cnn::Network, best: neural::cnn::Epoch });
    is!(neural::cnn::Trained: Debug + Send + Sync);
    data!(neural::cnn::Training { classes: usize, most_epochs: usize, rate: f32, seed: u64 });
    is!(neural::cnn::Training: Clone + Copy + Debug + Send + Sync);
    call!(neural::cnn::Training::new: (usize, u64) -> neural::cnn::Training);
    call!(neural::cnn::Training::memory: (usize, usize) -> u64);
    call!(neural::cnn::Training::run: (&neural::cnn::Training, neural::Vectors, &[neural::cnn::Example], &[neural::cnn::Example], &mut dyn FnMut(neural::cnn::Event) -> Result<(), neural::Stopped>) -> Result<neural::cnn::Trained, neural::cnn::Error>);
    is!(neural::encoder::Config: Clone + Debug + DeserializeOwned + Send + Sync);
    call!(neural::encoder::Config::parse: (&str) -> Result<neural::encoder::Config, neural::encoder::Error>);
    call!(neural::encoder::Config::window: (&neural::encoder::Config) -> usize);
    call!(neural::encoder::Config::dimensions: (&neural::encoder::Config) -> usize);
    is!(neural::encoder::Transformer: Send + Sync);
    call!(neural::encoder::Transformer::load: (&neural::encoder::Config, &[u8]) -> Result<neural::encoder::Transformer, neural::encoder::Error>);
    call!(neural::encoder::Transformer::dimensions: (&neural::encoder::Transformer) -> usize);
    call!(neural::encoder::Transformer::hidden_states: (&neural::encoder::Transformer, &[&[u32]]) -> Vec<f32>);
    fields!(neural::encoder::WordPieces { ends: [u32; 2] });
    is!(neural::encoder::WordPieces: Send + Sync);
    call!(neural::encoder::WordPieces::from_list: (&str, &neural::encoder::Config) -> Result<neural::encoder::WordPieces, neural::encoder::Error>);
    call!(neural::encoder::WordPieces::from_json: (&str, &neural::encoder::Config) -> Result<neural::encoder::WordPieces, neural::encoder::Error>);
    call!(neural::encoder::WordPieces::cut: (&neural::encoder::WordPieces, &str, &mut Vec<u32>));
    call!(neural::encoder::WordPieces::knows: (&neural::encoder::WordPieces, &str) -> bool);
    data!(neural::encoder::Occurrence { word: u32, pieces: Range<usize>, sampled: Option<(usize, usize)> });
    is!(neural::encoder::Occurrence: Debug + Hash + Send + Sync);
    settings!(neural::encoder::Passage { pieces: Vec<u32>, occurrences: Vec<neural::encoder::Occurrence> });
    is!(neural::encoder::Passage: Debug + Default + Hash + Send + Sync);
    data!(neural::encoder::Sample { text: usize, place: usize, opens: bool, vector: Vec<f32> });
    is!(neural::encoder::Sample: Send + Sync);
    call!(neural::encoder::word_vectors: (&neural::encoder::Transformer, &[neural::encoder::Passage], usize, &mut neural::Observer) -> Result<(neural::Vectors, Vec<Vec<neural::encoder::Sample>>), neural::Stopped>);
    variants!(neural::encoder::Error { Unsupported(String), Damaged(String) });
    is!(neural::encoder::Error: Debug + Display + Eq + PartialEq + Send + Sync + std::error::Error);
    let _: usize = neural::etm::HIDDEN;
    data!(neural::etm::Network { inputs: &[f32], means: &[f32] });
    is!(neural::etm::Network: Clone + Copy + Send + Sync);
    call!(neural::etm::Network::topic_weights: (&neural::etm::Network, &[u32]) -> Vec<f32>);
    data!(neural::etm::Etm { topics: usize, epochs: usize, seed: u64 });
    is!(neural::etm::Etm: Clone + Copy + Debug + Send + Sync);
    call!(neural::etm::Etm::new: (usize, usize, u64) -> neural::etm::Etm);
    call!(neural::etm::Etm::memory: (&neural::etm::Etm, usize, usize) -> u64);
    call!(neural::etm::Etm::train: (&neural::etm::Etm, &[Vec<u32>], &neural::Vectors, &mut neural::Observer) -> Result<neural::etm::Trained, neural::Stopped>);
    data!(neural::etm::Trained { word_probabilities: Vec<f32>, shares: Vec<f32>, inputs: Vec<f32>, means: Vec<f32> });
    is!(neural::etm::Trained: Send + Sync);
    data!(neural::senses::Chooser { neighbours: &[u32], scores: &[f32] });
    is!(neural::senses::Chooser: Clone + Copy + Send + Sync);
    call!(neural::senses::Chooser::choose: (&neural::senses::Chooser, &[u32], usize) -> usize);
    fn senses_neighbours(a: &[u32], b: usize) { fn gives(_: impl Iterator<Item = u32>) {} gives(neural::senses::neighbours(a, b)); }
    let _: usize = neural::senses::LEAST_USES;
    data!(neural::senses::Split { word: u32, vectors: Vec<f32>, neighbours: Vec<u32>, scores: Vec<f32> });
    is!(neural::senses::Split: Send + Sync);
    call!(neural::senses::find: (&neural::Vectors, &[Vec<neural::encoder::Sample>], &[Vec<u32>]) -> Vec<neural::senses::Split>);
    let _: usize = neural::vector_file::MAX_DIMENSIONS;
    variants!(neural::vector_file::Error { Io(io::Error), Line(u64, String), Stopped });
    is!(neural::vector_file::Error: Debug + Display + From<io::Error> + Send + Sync + std::error::Error);
    call!(neural::vector_file::read: (&mut dyn BufRead, &[String], &mut dyn FnMut(u64, Option<u64>) -> Result<(), neural::Stopped>) -> Result<neural::Vectors, neural::vector_file::Error>);
    data!(neural::Vectors { dimensions: usize, values: Vec<f32> });
    is!(neural::Vectors: Clone + Debug + PartialEq + Send + Sync);
    call!(neural::Vectors::words: (&neural::Vectors) -> usize);
    call!(neural::Vectors::row: (&neural::Vectors, usize) -> &[f32]);
    call!(neural::Vectors::has: (&neural::Vectors, usize) -> bool);
    call!(neural::Vectors::directions: (&neural::Vectors) -> neural::Vectors);
    data!(neural::Word2Vec { window: usize, epochs: usize, rate: f32, subsampling: f64, seed: u64 });
    is!(neural::Word2Vec: Clone + Copy + Debug + Send + Sync);
    let _: usize = neural::Word2Vec::DIMENSIONS;
    let _: usize = neural::Word2Vec::NEGATIVES;
    call!(neural::Word2Vec::new: (usize, u64) -> neural::Word2Vec);
    call!(neural::Word2Vec::train: (&neural::Word2Vec, &[Vec<u32>], usize, &mut neural::Observer) -> Result<neural::Vectors, neural::Stopped>);
    let _: neural::Stopped = neural::Stopped;
    is!(neural::Stopped: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
    same!(&neural::Observer, &dyn FnMut(u64, u64) -> Result<(), neural::Stopped>);
}

#[rustfmt::skip]
fn proto_items() {
    let _: usize = proto::chunks::CHUNK_BYTES;
    fn chunks_split(a: bytes::Bytes) { fn gives(_: impl Iterator<Item = proto::v1::Chunk>) {} gives(proto::chunks::split(a)); }
    is!(proto::chunks::Joiner: Default + Send + Sync);
    call!(proto::chunks::Joiner::push: (&mut proto::chunks::Joiner, proto::v1::Chunk) -> Result<Option<bytes::Bytes>, tonic::Status>);
    let _: usize = proto::frames::HEADER_BYTES;
    fn frames_write(a: &mut impl Write, b: &[u8]) { let _: io::Result<()> = proto::frames::write(a, b); }
    fn frames_decode_all<T: DeserializeOwned>(a: &[u8]) { let _: model::Result<Vec<T>> = proto::frames::decode_all(a); }
    let _: &str = proto::net::RELEASE;
    let _: u16 = proto::net::DEFAULT_PORT;
    let _: usize = proto::net::MAX_MESSAGE_BYTES;
    let _: u32 = proto::net::WINDOW_BYTES;
    let _: Duration = proto::net::KEEPALIVE_INTERVAL;
    let _: Duration = proto::net::KEEPALIVE_TIMEOUT;
    let _: u32 = proto::net::HEARTBEATS;
    is!(proto::net::Token: Clone + Debug + Send + Sync);
    call!(proto::net::Token::new: (&str) -> Option<proto::net::Token>);
    call!(proto::net::Token::admit: (&proto::net::Token, tonic::Request<()>) -> Result<tonic::Request<()>, tonic::Status>);
    is!(proto::net::Credentials: Clone + Send + Sync + tonic::service::Interceptor);
    same!(&proto::net::Connection, &tonic::service::interceptor::InterceptedService<tonic::transport::Channel, proto::net::Credentials>);
    is!(proto::net::Dialer: Clone + Send + Sync);
    call!(proto::net::Dialer::new: (&str, Option<proto::net::Token>, Option<&[u8]>) -> Result<proto::net::Dialer, String>);
    call!(proto::net::Dialer::dial: (&proto::net::Dialer) -> proto::net::Connection);
    call!(proto::net::Dialer::url: (&proto::net::Dialer) -> &str);
    call!(proto::net::Dialer::explain: (&proto::net::Dialer, &tonic::Status) -> String);
    call!(proto::net::is_passing: (&tonic::Status) -> bool);
    call!(proto::net::root_cause: (&(dyn std::error::Error + 'static)) -> String);
    data!(proto::parts::Seat { attempt: u64, part: u32, parts: u32 });
    is!(proto::parts::Seat: Clone + Copy + Debug + DeserializeOwned + Send + Serialize + Sync);
    data!(proto::parts::Offer { seat: proto::parts::Seat, shards: u32, digest: u64, width: u32, read: records::Summary, warnings: Vec<String>, fault: Option<proto::parts::Fault> });
    is!(proto::parts::Offer: DeserializeOwned + Send + Serialize + Sync);
    data!(proto::parts::Fault { message: String, is_wrong_call: bool });
    is!(proto::parts::Fault: Clone + Debug + DeserializeOwned + Send + Serialize + Sync);
    settings!(proto::parts::Listing { documents: u32, entries: Vec<proto::parts::Entry> });
    is!(proto::parts::Listing: Default + DeserializeOwned + Send + Serialize + Sync);
    variants!(proto::parts::Entry { Record(Box<records::Record>, Option<records::Print>), Dropped(records::Dropped) });
    is!(proto::parts::Entry: DeserializeOwned + Send + Serialize + Sync);
    data!(proto::parts::Placement { first: u64, duplicates: Vec<u32> });
    is!(proto::parts::Placement: Clone + Debug + DeserializeOwned + Send + Serialize + Sync);
    variants!(proto::v1::submit_request::Part { Settings(proto::v1::Settings), Records(proto::v1::Records), End(proto::v1::End) });
    is!(proto::v1::submit_request::Part: Clone + Debug + PartialEq + Send + Sync);
    fn part_encode(a: &proto::v1::submit_request::Part, b: &mut impl bytes::BufMut) { proto::v1::submit_request::Part::encode(a, b) }
    fn part_merge(a: &mut Option<proto::v1::submit_request::Part>, b: u32, c: prost::encoding::WireType, d: &mut impl bytes::Buf, e: prost::encoding::DecodeContext) { let _: Result<(), prost::DecodeError> = proto::v1::submit_request::Part::merge(a, b, c, d, e); }
    call!(proto::v1::submit_request::Part::encoded_len: (&proto::v1::submit_request::Part) -> usize);
    variants!(proto::v1::fit::Size { Topics(u32), TopicList(proto::v1::TopicList), TopicRange(proto::v1::TopicRange) });
    is!(proto::v1::fit::Size: Clone + Debug + Eq + Hash + PartialEq + Send + Sync);
    fn size_encode(a: &proto::v1::fit::Size, b: &mut impl bytes::BufMut) { proto::v1::fit::Size::encode(a, b) }
    fn size_merge(a: &mut Option<proto::v1::fit::Size>, b: u32, c: prost::encoding::WireType, d: &mut impl bytes::Buf, e: prost::encoding::DecodeContext) { let _: Result<(), prost::DecodeError> = proto::v1::fit::Size::merge(a, b, c, d, e); }
    call!(proto::v1::fit::Size::encoded_len: (&proto::v1::fit::Size) -> usize);
    variants!(proto::v1::fetch_response::Part { Submission(proto::v1::Submission), Chunk(proto::v1::FileChunk) });
    is!(proto::v1::fetch_response::Part: Clone + Debug + PartialEq + Send + Sync);
    fn part_encode_2(a: &proto::v1::fetch_response::Part, b: &mut impl bytes::BufMut) { proto::v1::fetch_response::Part::encode(a, b) }
    fn part_merge_2(a: &mut Option<proto::v1::fetch_response::Part>, b: u32, c: prost::encoding::WireType, d: &mut impl bytes::Buf, e: prost::encoding::DecodeContext) { let _: Result<(), prost::DecodeError> = proto::v1::fetch_response::Part::merge(a, b, c, d, e); }
    call!(proto::v1::fetch_response::Part::encoded_len: (&proto::v1::fetch_response::Part) -> usize);
    use proto::v1::jobs_client::JobsClient as _;
    async fn jobsclient_submit(a: &mut proto::v1::jobs_client::JobsClient<proto::net::Connection>, b: tokio_stream::Empty<proto::v1::SubmitRequest>) { let _: Result<tonic::Response<proto::v1::Job>, tonic::Status> = a.submit(b).await; }
    async fn jobsclient_watch(a: &mut proto::v1::jobs_client::JobsClient<proto::net::Connection>, b: proto::v1::JobRequest) { let _: Result<tonic::Response<tonic::Streaming<proto::v1::Job>>, tonic::Status> = a.watch(b).await; }
    async fn jobsclient_list(a: &mut proto::v1::jobs_client::JobsClient<proto::net::Connection>, b: proto::v1::ListRequest) { let _: Result<tonic::Response<tonic::Streaming<proto::v1::Job>>, tonic::Status> = a.list(b).await; }
    async fn jobsclient_cancel(a: &mut proto::v1::jobs_client::JobsClient<proto::net::Connection>, b: proto::v1::JobRequest) { let _: Result<tonic::Response<proto::v1::Job>, tonic::Status> = a.cancel(b).await; }
    async fn jobsclient_delete(a: &mut proto::v1::jobs_client::JobsClient<proto::net::Connection>, b: proto::v1::JobRequest) { let _: Result<tonic::Response<proto::v1::DeleteResponse>, tonic::Status> = a.delete(b).await; }
    async fn jobsclient_get_ranking(a: &mut proto::v1::jobs_client::JobsClient<proto::net::Connection>, b: proto::v1::ResultRequest) { let _: Result<tonic::Response<proto::v1::Ranking>, tonic::Status> = a.get_ranking(b).await; }
    async fn jobsclient_fetch(a: &mut proto::v1::jobs_client::JobsClient<proto::net::Connection>, b: proto::v1::ResultRequest) { let _: Result<tonic::Response<tonic::Streaming<proto::v1::FetchResponse>>, tonic::Status> = a.fetch(b).await; }
    struct JobsImpl;
    impl proto::v1::jobs_server::Jobs for JobsImpl {
        fn submit<'life0, 'async_trait>(self: &'life0 Self, _: tonic::Request<tonic::Streaming<proto::v1::SubmitRequest>>) -> Pin<Box<dyn Future<Output = Result<tonic::Response<proto::v1::Job>, tonic::Status>> + Send + 'async_trait>> where Self: 'async_trait, 'life0: 'async_trait { any() }
        type WatchStream = Pin<Box<dyn tokio_stream::Stream<Item = Result<proto::v1::Job, tonic::Status>> + Send + 'static>>;
        fn watch<'life0, 'async_trait>(self: &'life0 Self, _: tonic::Request<proto::v1::JobRequest>) -> Pin<Box<dyn Future<Output = Result<tonic::Response<Self::WatchStream>, tonic::Status>> + Send + 'async_trait>> where Self: 'async_trait, 'life0: 'async_trait { any() }
        type ListStream = Pin<Box<dyn tokio_stream::Stream<Item = Result<proto::v1::Job, tonic::Status>> + Send + 'static>>;
        fn list<'life0, 'async_trait>(self: &'life0 Self, _: tonic::Request<proto::v1::ListRequest>) -> Pin<Box<dyn Future<Output = Result<tonic::Response<Self::ListStream>, tonic::Status>> + Send + 'async_trait>> where Self: 'async_trait, 'life0: 'async_trait { any() }
        fn cancel<'life0, 'async_trait>(self: &'life0 Self, _: tonic::Request<proto::v1::JobRequest>) -> Pin<Box<dyn Future<Output = Result<tonic::Response<proto::v1::Job>, tonic::Status>> + Send + 'async_trait>> where Self: 'async_trait, 'life0: 'async_trait { any() }
        fn delete<'life0, 'async_trait>(self: &'life0 Self, _: tonic::Request<proto::v1::JobRequest>) -> Pin<Box<dyn Future<Output = Result<tonic::Response<proto::v1::DeleteResponse>, tonic::Status>> + Send + 'async_trait>> where Self: 'async_trait, 'life0: 'async_trait { any() }
        fn get_ranking<'life0, 'async_trait>(self: &'life0 Self, _: tonic::Request<proto::v1::ResultRequest>) -> Pin<Box<dyn Future<Output = Result<tonic::Response<proto::v1::Ranking>, tonic::Status>> + Send + 'async_trait>> where Self: 'async_trait, 'life0: 'async_trait { any() }
        type FetchStream = Pin<Box<dyn tokio_stream::Stream<Item = Result<proto::v1::FetchResponse, tonic::Status>> + Send + 'static>>;
        fn fetch<'life0, 'async_trait>(self: &'life0 Self, _: tonic::Request<proto::v1::ResultRequest>) -> Pin<Box<dyn Future<Output = Result<tonic::Response<Self::FetchStream>, tonic::Status>> + Send + 'async_trait>> where Self: 'async_trait, 'life0: 'async_trait { any() }
    }
    use proto::v1::jobs_server::JobsServer as _;
    let _: &str = proto::v1::jobs_server::SERVICE_NAME;
    variants!(proto::v1::from_worker::Message { Hello(proto::v1::Hello), Heartbeat(proto::v1::Heartbeat), Result(proto::v1::Chunk), Leaving(proto::v1::Leaving) });
    is!(proto::v1::from_worker::Message: Clone + Debug + Eq + Hash + PartialEq + Send + Sync);
    fn message_encode(a: &proto::v1::from_worker::Message, b: &mut impl bytes::BufMut) { proto::v1::from_worker::Message::encode(a, b) }
    fn message_merge(a: &mut Option<proto::v1::from_worker::Message>, b: u32, c: prost::encoding::WireType, d: &mut impl bytes::Buf, e: prost::encoding::DecodeContext) { let _: Result<(), prost::DecodeError> = proto::v1::from_worker::Message::merge(a, b, c, d, e); }
    call!(proto::v1::from_worker::Message::encoded_len: (&proto::v1::from_worker::Message) -> usize);
    variants!(proto::v1::to_worker::Message { Welcome(proto::v1::Welcome), Heartbeat(proto::v1::Heartbeat), Task(proto::v1::Chunk) });
    is!(proto::v1::to_worker::Message: Clone + Debug + Eq + Hash + PartialEq + Send + Sync);
    fn message_encode_2(a: &proto::v1::to_worker::Message, b: &mut impl bytes::BufMut) { proto::v1::to_worker::Message::encode(a, b) }
    fn message_merge_2(a: &mut Option<proto::v1::to_worker::Message>, b: u32, c: prost::encoding::WireType, d: &mut impl bytes::Buf, e: prost::encoding::DecodeContext) { let _: Result<(), prost::DecodeError> = proto::v1::to_worker::Message::merge(a, b, c, d, e); }
    call!(proto::v1::to_worker::Message::encoded_len: (&proto::v1::to_worker::Message) -> usize);
    use proto::v1::workers_client::WorkersClient as _;
    async fn workersclient_attend(a: &mut proto::v1::workers_client::WorkersClient<proto::net::Connection>, b: tokio_stream::Empty<proto::v1::FromWorker>) { let _: Result<tonic::Response<tonic::Streaming<proto::v1::ToWorker>>, tonic::Status> = a.attend(b).await; }
    struct WorkersImpl;
    impl proto::v1::workers_server::Workers for WorkersImpl {
        type AttendStream = Pin<Box<dyn tokio_stream::Stream<Item = Result<proto::v1::ToWorker, tonic::Status>> + Send + 'static>>;
        fn attend<'life0, 'async_trait>(self: &'life0 Self, _: tonic::Request<tonic::Streaming<proto::v1::FromWorker>>) -> Pin<Box<dyn Future<Output = Result<tonic::Response<Self::AttendStream>, tonic::Status>> + Send + 'async_trait>> where Self: 'async_trait, 'life0: 'async_trait { any() }
    }
    use proto::v1::workers_server::WorkersServer as _;
    let _: &str = proto::v1::workers_server::SERVICE_NAME;
    use proto::v1::parts_client::PartsClient as _;
    async fn partsclient_bring(a: &mut proto::v1::parts_client::PartsClient<proto::net::Connection>, b: tokio_stream::Empty<proto::v1::Chunk>) { let _: Result<tonic::Response<tonic::Streaming<proto::v1::Chunk>>, tonic::Status> = a.bring(b).await; }
    struct PartsImpl;
    impl proto::v1::parts_server::Parts for PartsImpl {
        type BringStream = Pin<Box<dyn tokio_stream::Stream<Item = Result<proto::v1::Chunk, tonic::Status>> + Send + 'static>>;
        fn bring<'life0, 'async_trait>(self: &'life0 Self, _: tonic::Request<tonic::Streaming<proto::v1::Chunk>>) -> Pin<Box<dyn Future<Output = Result<tonic::Response<Self::BringStream>, tonic::Status>> + Send + 'async_trait>> where Self: 'async_trait, 'life0: 'async_trait { any() }
    }
    use proto::v1::parts_server::PartsServer as _;
    let _: &str = proto::v1::parts_server::SERVICE_NAME;
    settings!(proto::v1::SubmitRequest { part: Option<proto::v1::submit_request::Part> });
    is!(proto::v1::SubmitRequest: Clone + Debug + Default + PartialEq + Send + Sync + prost::Message);
    is!(proto::JobSpec: From<proto::v1::Settings>);
    settings!(proto::v1::Settings { fits: Vec<proto::v1::Fit>, pretokenized: bool, keep_duplicates: bool, dictionary: Vec<String>, stop_words: Vec<String>, synonyms: Vec<String>, min_df: Option<u32>, max_df: Option<f64>, shard_size: Option<u32>, model: i32, nouns: bool });
    is!(proto::v1::Settings: Clone + Debug + Default + From<proto::JobSpec> + PartialEq + Send + Sync + prost::Message);
    call!(proto::v1::Settings::min_df: (&proto::v1::Settings) -> u32);
    call!(proto::v1::Settings::max_df: (&proto::v1::Settings) -> f64);
    call!(proto::v1::Settings::shard_size: (&proto::v1::Settings) -> u32);
    call!(proto::v1::Settings::model: (&proto::v1::Settings) -> proto::v1::Model);
    call!(proto::v1::Settings::set_model: (&mut proto::v1::Settings, proto::v1::Model));
    settings!(proto::v1::Fit { seed: Option<u64>, sweeps: Option<u32>, alpha: Option<f64>, beta: Option<f64>, fixed_priors: bool, learn_beta: bool, seeds: Option<u32>, size: Option<proto::v1::fit::Size> });
    is!(proto::v1::Fit: Clone + Debug + Default + PartialEq + Send + Sync + prost::Message);
    call!(proto::v1::Fit::seed: (&proto::v1::Fit) -> u64);
    call!(proto::v1::Fit::sweeps: (&proto::v1::Fit) -> u32);
    call!(proto::v1::Fit::alpha: (&proto::v1::Fit) -> f64);
    call!(proto::v1::Fit::beta: (&proto::v1::Fit) -> f64);
    call!(proto::v1::Fit::seeds: (&proto::v1::Fit) -> u32);
    settings!(proto::v1::TopicList { values: Vec<u32> });
    is!(proto::v1::TopicList: Clone + Debug + Default + Eq + Hash + PartialEq + Send + Sync + prost::Message);
    settings!(proto::v1::TopicRange { least: u32, most: u32 });
    is!(proto::v1::TopicRange: Clone + Copy + Debug + Default + Eq + Hash + PartialEq + Send + Sync + prost::Message);
    settings!(proto::v1::Records { records: Vec<proto::v1::Record>, dropped: Vec<proto::v1::Dropped> });
    is!(proto::v1::Records: Clone + Debug + Default + PartialEq + Send + Sync + prost::Message);
    is!(records::Record: From<proto::v1::Record>);
    settings!(proto::v1::Record { id: String, title: String, r#abstract: String, text: String, keywords: Vec<String>, year: Option<i32>, label: Option<String>, citations: Option<u32>, downloads: Option<u32>, doi: Option<String>, source: String });
    is!(proto::v1::Record: Clone + Debug + Default + Eq + From<records::Record> + Hash + PartialEq + Send + Sync + prost::Message);
    call!(proto::v1::Record::year: (&proto::v1::Record) -> i32);
    call!(proto::v1::Record::label: (&proto::v1::Record) -> &str);
    call!(proto::v1::Record::citations: (&proto::v1::Record) -> u32);
    call!(proto::v1::Record::downloads: (&proto::v1::Record) -> u32);
    call!(proto::v1::Record::doi: (&proto::v1::Record) -> &str);
    is!(records::Dropped: From<proto::v1::Dropped>);
    settings!(proto::v1::Dropped { id: String, source: String, reason: String });
    is!(proto::v1::Dropped: Clone + Debug + Default + Eq + From<records::Dropped> + Hash + PartialEq + Send + Sync + prost::Message);
    settings!(proto::v1::End { note: bytes::Bytes });
    is!(proto::v1::End: Clone + Debug + Default + Eq + Hash + PartialEq + Send + Sync + prost::Message);
    settings!(proto::v1::JobRequest { id: String });
    is!(proto::v1::JobRequest: Clone + Debug + Default + Eq + Hash + PartialEq + Send + Sync + prost::Message);
    settings!(proto::v1::ListRequest {  });
    is!(proto::v1::ListRequest: Clone + Copy + Debug + Default + Eq + Hash + PartialEq + Send + Sync + prost::Message);
    settings!(proto::v1::DeleteResponse {  });
    is!(proto::v1::DeleteResponse: Clone + Copy + Debug + Default + Eq + Hash + PartialEq + Send + Sync + prost::Message);
    settings!(proto::v1::Job { id: String, state: i32, submitted: i64, documents: u64, duplicates: u64, progress: Option<proto::v1::Progress>, waiting_for: String, error: String, warnings: Vec<String>, text_seconds: f64, train_seconds: f64, documents_seconds: f64 });
    is!(proto::v1::Job: Clone + Debug + Default + PartialEq + Send + Sync + prost::Message);
    call!(proto::v1::Job::state: (&proto::v1::Job) -> proto::v1::State);
    call!(proto::v1::Job::set_state: (&mut proto::v1::Job, proto::v1::State));
    call!(proto::v1::Job::has_ended: (&proto::v1::Job) -> bool);
    settings!(proto::v1::Progress { stage: i32, fit: u32, sweep: u32, sweep_limit: u32, checkpoint: u32, attempt: u32, workers: u32, shards_done: u32, shards: u32, step: u32, topics: u32 });
    is!(proto::v1::Progress: Clone + Copy + Debug + Default + Eq + Hash + PartialEq + Send + Sync + prost::Message);
    call!(proto::v1::Progress::stage: (&proto::v1::Progress) -> proto::v1::Stage);
    call!(proto::v1::Progress::set_stage: (&mut proto::v1::Progress, proto::v1::Stage));
    settings!(proto::v1::ResultRequest { id: String, fit: u32 });
    is!(proto::v1::ResultRequest: Clone + Debug + Default + Eq + Hash + PartialEq + Send + Sync + prost::Message);
    settings!(proto::v1::Ranking { hotspots: Vec<proto::v1::Hotspot> });
    is!(proto::v1::Ranking: Clone + Debug + Default + PartialEq + Send + Sync + prost::Message);
    settings!(proto::v1::Hotspot { rank: u32, topic: u32, name: String, background: bool, jsd: f64, share: f64, words: Vec<String>, growth: Option<f64>, trend: Option<String>, impact: Option<f64>, coherence: f64, stability: Option<f64>, flags: Vec<String>, phrases: Vec<String> });
    is!(proto::v1::Hotspot: Clone + Debug + Default + PartialEq + Send + Sync + prost::Message);
    call!(proto::v1::Hotspot::growth: (&proto::v1::Hotspot) -> f64);
    call!(proto::v1::Hotspot::trend: (&proto::v1::Hotspot) -> &str);
    call!(proto::v1::Hotspot::impact: (&proto::v1::Hotspot) -> f64);
    call!(proto::v1::Hotspot::stability: (&proto::v1::Hotspot) -> f64);
    settings!(proto::v1::FetchResponse { part: Option<proto::v1::fetch_response::Part> });
    is!(proto::v1::FetchResponse: Clone + Debug + Default + PartialEq + Send + Sync + prost::Message);
    settings!(proto::v1::Submission { settings: Option<proto::v1::Settings>, note: bytes::Bytes });
    is!(proto::v1::Submission: Clone + Debug + Default + PartialEq + Send + Sync + prost::Message);
    settings!(proto::v1::FileChunk { name: String, data: bytes::Bytes });
    is!(proto::v1::FileChunk: Clone + Debug + Default + Eq + Hash + PartialEq + Send + Sync + prost::Message);
    is!(i32: From<proto::v1::Model>);
    variants!(proto::v1::Model { Lda, Sentence });
    is!(proto::v1::Model: Clone + Copy + Debug + Default + Eq + Hash + Ord + PartialEq + PartialOrd + Send + Sync + TryFrom<i32>);
    call!(proto::v1::Model::is_valid: (i32) -> bool);
    call!(proto::v1::Model::from_i32: (i32) -> Option<proto::v1::Model>);
    call!(proto::v1::Model::as_str_name: (&proto::v1::Model) -> &'static str);
    call!(proto::v1::Model::from_str_name: (&str) -> Option<proto::v1::Model>);
    is!(i32: From<proto::v1::State>);
    variants!(proto::v1::State { Unspecified, Queued, Running, Done, Failed, Cancelled });
    is!(proto::v1::State: Clone + Copy + Debug + Default + Eq + Hash + Ord + PartialEq + PartialOrd + Send + Sync + TryFrom<i32>);
    call!(proto::v1::State::is_valid: (i32) -> bool);
    call!(proto::v1::State::from_i32: (i32) -> Option<proto::v1::State>);
    call!(proto::v1::State::as_str_name: (&proto::v1::State) -> &'static str);
    call!(proto::v1::State::from_str_name: (&str) -> Option<proto::v1::State>);
    call!(proto::v1::State::word: (proto::v1::State) -> &'static str);
    is!(i32: From<proto::v1::Stage>);
    variants!(proto::v1::Stage { Unspecified, Text, Training, Documents, Choosing, Comparing });
    is!(proto::v1::Stage: Clone + Copy + Debug + Default + Eq + Hash + Ord + PartialEq + PartialOrd + Send + Sync + TryFrom<i32>);
    call!(proto::v1::Stage::is_valid: (i32) -> bool);
    call!(proto::v1::Stage::from_i32: (i32) -> Option<proto::v1::Stage>);
    call!(proto::v1::Stage::as_str_name: (&proto::v1::Stage) -> &'static str);
    call!(proto::v1::Stage::from_str_name: (&str) -> Option<proto::v1::Stage>);
    settings!(proto::v1::FromWorker { message: Option<proto::v1::from_worker::Message> });
    is!(proto::v1::FromWorker: Clone + Debug + Default + Eq + Hash + PartialEq + Send + Sync + prost::Message);
    settings!(proto::v1::ToWorker { message: Option<proto::v1::to_worker::Message> });
    is!(proto::v1::ToWorker: Clone + Debug + Default + Eq + Hash + PartialEq + Send + Sync + prost::Message);
    settings!(proto::v1::Hello { release: String, id: u64, name: String, threads: u32, memory_bytes: u64, part: Option<u32> });
    is!(proto::v1::Hello: Clone + Debug + Default + Eq + Hash + PartialEq + Send + Sync + prost::Message);
    call!(proto::v1::Hello::part: (&proto::v1::Hello) -> u32);
    settings!(proto::v1::Welcome { lease_milliseconds: u32 });
    is!(proto::v1::Welcome: Clone + Copy + Debug + Default + Eq + Hash + PartialEq + Send + Sync + prost::Message);
    settings!(proto::v1::Heartbeat {  });
    is!(proto::v1::Heartbeat: Clone + Copy + Debug + Default + Eq + Hash + PartialEq + Send + Sync + prost::Message);
    settings!(proto::v1::Leaving {  });
    is!(proto::v1::Leaving: Clone + Copy + Debug + Default + Eq + Hash + PartialEq + Send + Sync + prost::Message);
    settings!(proto::v1::Chunk { data: bytes::Bytes, last: bool });
    is!(proto::v1::Chunk: Clone + Debug + Default + Eq + Hash + PartialEq + Send + Sync + prost::Message);
    let _: &[u8] = proto::v1::DESCRIPTORS;
    is!(proto::SharedPlan: Clone + Deref + DeserializeOwned + From<Arc<lda::Plan>> + Send + Serialize + Sync);
    settings!(proto::Fit { topics: proto::Topics, seed: Option<u64>, seeds: Option<u32>, sweeps: Option<u32>, alpha: Option<f64>, beta: Option<f64>, fixed_priors: bool, learn_beta: bool });
    is!(proto::Fit: Clone + Debug + Default + PartialEq + Send + Sync);
    call!(proto::Fit::validate: (&proto::Fit) -> Result<(), String>);
    call!(proto::Fit::seeds: (&proto::Fit) -> u32);
    call!(proto::Fit::settings: (&proto::Fit, usize) -> lda::Settings);
    is!(proto::v1::Settings: From<proto::JobSpec>);
    data!(proto::JobSpec { text: text::TextSettings, model: lda::ModelKind, keep_duplicates: bool, shard_size: Option<NonZeroUsize>, fits: Vec<proto::Fit> });
    is!(proto::JobSpec: Clone + Debug + From<proto::v1::Settings> + Send + Sync);
    let _: usize = proto::JobSpec::MAX_FITS;
    call!(proto::JobSpec::validate: (&proto::JobSpec) -> Result<(), String>);
    call!(proto::JobSpec::removes_duplicates: (&proto::JobSpec) -> bool);
    variants!(proto::Briefing { Lexicon(Arc<text::Lexicon>), Question(Arc<text::Question>), Pipeline(Arc<text::Pipeline>, lda::ModelKind), Fit(lda::Settings, Option<lda::Split>), Model(Arc<lda::TopicModel>) });
    is!(proto::Briefing: Clone + DeserializeOwned + Send + Serialize + Sync);
    variants!(proto::Outcome { Done, Tallies(Vec<text::Tally>), Sizes(Vec<proto::ShardSize>), Table(lda::Table), Delta(lda::Delta), Assignments(Vec<bytes::Bytes>), Scored { completions: Vec<Vec<lda::Completion>>, cooccurrence: hotspots::Cooccurrence }, Described { topics: Vec<Vec<Option<lda::TopicCounts>>>, cooccurrence: hotspots::Cooccurrence, terms: Vec<model::TermInYear>, pairs: hotspots::PairCounts }, Failed(String) });
    is!(proto::Outcome: DeserializeOwned + Send + Serialize + Sync);
    data!(proto::Reply { id: proto::TaskId, outcome: proto::Outcome });
    is!(proto::Reply: DeserializeOwned + Send + Serialize + Sync);
    settings!(proto::ShardSize { documents: u64, tokens: u64 });
    is!(proto::ShardSize: Clone + Copy + Debug + Default + DeserializeOwned + Send + Serialize + Sync);
    data!(proto::Task { id: proto::TaskId, owned: Vec<u64>, briefings: Vec<proto::Briefing>, work: proto::Work, shards: Vec<u64>, attachments: Vec<bytes::Bytes> });
    is!(proto::Task: Clone + DeserializeOwned + Send + Serialize + Sync);
    settings!(proto::TaskId { epoch: u64, serial: u64, job: u64, fit: u32, sweep: u32, attempt: u32 });
    is!(proto::TaskId: Clone + Copy + Debug + Default + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
    variants!(proto::Work { Load, Survey, Encode, Measure(lda::Split), Start, Count { words: usize }, Sweep(proto::SharedPlan), Save, Score(lda::Split), Describe, Forget });
    is!(proto::Work: Clone + DeserializeOwned + Send + Serialize + Sync);
    is!(Option<proto::v1::fit::Size>: From<proto::Topics>);
    variants!(proto::Topics { Auto, One(usize), List(Vec<usize>), Range(usize, usize) });
    is!(proto::Topics: Clone + Debug + Default + DeserializeOwned + Display + Eq + From<Option<proto::v1::fit::Size>> + FromStr + PartialEq + Send + Serialize + Sync);
    call!(proto::Topics::list: (Vec<usize>) -> proto::Topics);
    call!(proto::Topics::range: (usize, usize) -> proto::Topics);
    call!(proto::Topics::named: (&proto::Topics) -> Vec<usize>);
    call!(proto::Topics::validate: (&proto::Topics) -> Result<(), String>);
}

#[rustfmt::skip]
fn records_items() {
    is!(records::Print: Clone + Copy + DeserializeOwned + Send + Serialize + Sync);
    is!(records::Duplicates: Default + Send + Sync);
    call!(records::Duplicates::print: (&records::Record) -> records::Print);
    call!(records::Duplicates::observe_print: (&mut records::Duplicates, records::Print));
    call!(records::Duplicates::observe: (&mut records::Duplicates, &records::Record));
    call!(records::Duplicates::finish: (records::Duplicates) -> records::Verdicts);
    is!(records::Verdicts: Send + Sync);
    call!(records::Verdicts::repeats: (&records::Verdicts, usize) -> Option<usize>);
    call!(records::Verdicts::duplicates: (&records::Verdicts) -> usize);
    variants!(records::ReadError { Option(String), Io { file: String, cause: io::Error }, File { place: String, reason: String }, NoRecords { inputs: String, reason: String } } else _);
    is!(records::ReadError: Debug + Display + Send + Sync + std::error::Error);
    call!(records::ReadError::is_wrong_call: (&records::ReadError) -> bool);
    let _: usize = records::MAX_RECORD_BYTES;
    data!(records::Dropped { id: String, source: String, reason: String });
    is!(records::Dropped: Clone + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
    variants!(records::Item { Record(records::Record), Dropped(records::Dropped), Warning(String) });
    is!(records::Item: Clone + Debug + Eq + PartialEq + Send + Sync);
    settings!(records::ReadOptions { columns: Vec<String>, encoding: Option<String>, strict: bool, verbatim: bool, word_lists: Vec<PathBuf> });
    is!(records::ReadOptions: Clone + Debug + Default + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
    data!(records::Record { id: String, title: String, r#abstract: String, text: String, keywords: Vec<String>, year: Option<i32>, label: Option<String>, citations: Option<u32>, downloads: Option<u32>, doi: Option<String>, source: String });
    is!(records::Record: Clone + Debug + Default + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
    call!(records::Record::to_json: (&records::Record) -> String);
    call!(records::decode_short_text: (&[u8]) -> String);
    fields!(records::Summary { records: u64, dropped: u64, duplicates: u64, passed_over: u64, kinds: BTreeMap<String, (u64, u64)>, without_abstract: u64 });
    is!(records::Summary: Clone + Debug + Default + DeserializeOwned + Display + Eq + PartialEq + Send + Serialize + Sync);
    call!(records::Summary::add_part: (&mut records::Summary, &records::Summary));
    let _: RangeInclusive<i64> = records::YEARS;
    call!(records::read: (&[PathBuf], &records::ReadOptions, &mut dyn FnMut(records::Item) -> ControlFlow<()>) -> Result<records::Summary, records::ReadError>);
    call!(records::read_text: (&Path) -> Result<String, records::ReadError>);
}

#[rustfmt::skip]
fn report_items() {
    let _: &[u8] = report::classes::PREDICTIONS_HEADER;
    fn classes_predictions<'a>(a: impl Iterator<Item = (&'a str, Option<(&'a str, f64)>)>) { let _: Vec<u8> = report::classes::predictions(a); }
    data!(report::classes::Matrix { rows: Vec<(String, Vec<u64>)>, columns: Vec<String> });
    is!(report::classes::Matrix: Send + Sync);
    call!(report::classes::write_confusion: (&mut dyn Write, &report::classes::Matrix) -> io::Result<()>);
    let _: &[u8] = report::tables::DOCUMENTS_HEADER;
    call!(report::tables::results: (&report::Report) -> Vec<report::Table>);
    call!(report::tables::listed: (&[report::Listed]) -> report::Table);
    fn tables_documents<'a>(a: &lda::TopicModel, b: impl Iterator<Item = (&'a model::DocumentRow, bool)>) { let _: Vec<u8> = report::tables::documents(a, b); }
    call!(report::tables::dropped: (&[records::Dropped]) -> report::Table);
    call!(report::tables::vocabulary: (&[text::VocabularyEntry]) -> report::Table);
    fn report_figures(a: &report::Report) { fn gives(_: impl Iterator<Item = (&'static str, String)>) {} gives(report::figures(a)); }
    variants!(report::Language { English, Chinese } else _);
    is!(report::Language: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
    call!(report::Language::of: (&hotspots::Ranking) -> report::Language);
    is!(report::LeftOut: Default + Send + Sync);
    call!(report::LeftOut::extend: (&mut report::LeftOut, Vec<records::Dropped>));
    is!(report::Listed: Send + Sync);
    call!(report::Listed::new: (&lda::TopicModel, &model::DocumentRow) -> report::Listed);
    is!(report::Listing: Send + Sync);
    call!(report::Listing::new: (u64) -> report::Listing);
    call!(report::Listing::extend: (&mut report::Listing, Vec<report::Listed>));
    fn report_write_page(a: &mut impl Write, b: &report::Report, c: &report::Listing, d: &report::LeftOut) { let _: io::Result<()> = report::write_page(a, b, c, d); }
    data!(report::Overview { inputs: Vec<String>, read: records::Summary, documents: u64, dropped: u64, tokens: u64, vocabulary: u64 });
    is!(report::Overview: Send + Sync);
    is!(report::Report: Send + Sync);
    call!(report::Report::new: (&hotspots::Ranking, &model::Fitted, &report::Overview, report::Language) -> report::Report);
    let _: &[u8] = report::BYTE_ORDER_MARK;
    call!(report::unguard: (&str) -> &str);
    fields!(report::Table { file: &'static str });
    is!(report::Table: Sync);
    call!(report::Table::csv_header: (&report::Table) -> Vec<u8>);
    call!(report::Table::csv_rows: (&report::Table) -> Vec<u8>);
    call!(report::workbook: (&report::Report, &report::Listing, &report::LeftOut) -> io::Result<Vec<u8>>);
}

#[rustfmt::skip]
fn text_items() {
    variants!(text::Cut { GeneralStopWord, AcademicStopWord, UserStopWord, Number, SingleCharacter, TooLong, Rare, RareTerm, Common, NoNoun });
    is!(text::Cut: Clone + Copy + Debug + DeserializeOwned + Display + Eq + PartialEq + Send + Serialize + Sync);
    variants!(text::Origin { Text, Keyword, Compound, Collocation, Dictionary, Synonyms, Sense });
    is!(text::Origin: Clone + Copy + Debug + DeserializeOwned + Display + Eq + PartialEq + Send + Serialize + Sync);
    data!(text::VocabularyEntry { word: String, count: u64, documents: u64, origin: text::Origin, cut: Option<text::Cut>, forms: Vec<String> });
    is!(text::VocabularyEntry: Clone + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
    variants!(text::Error { UnreadableList { path: PathBuf, source: io::Error }, BadList { place: String, problem: String }, MaxDf(f64), Pretokenized(&'static str), OnlyStopWords, NoNouns, AllCut { documents: u64, rare: usize, common: usize, min_df: u32, max_df: f64 } });
    is!(text::Error: Debug + Display + Send + Sync + std::error::Error);
    is!(text::Gram: Clone + Copy + Debug + DeserializeOwned + Eq + Hash + Ord + PartialEq + PartialOrd + Send + Serialize + Sync);
    is!(text::GramEncoder: Send + Sync);
    call!(text::GramEncoder::new: (&[text::Gram], u32) -> text::GramEncoder);
    call!(text::GramEncoder::encode: (&text::GramEncoder, &records::Record, &mut Vec<u32>));
    call!(text::learn_grams: (&[records::Record], u32) -> Vec<text::Gram>);
    data!(text::Learned { pipeline: text::Pipeline, entries: Vec<text::VocabularyEntry>, documents: u64, tokens: u64, min_df: u32, max_df: f64, warning: Option<String> });
    is!(text::Learned: Send + Sync);
    is!(text::Learner: Send + Sync);
    call!(text::Learner::new: (&text::TextSettings, u64) -> text::Learner);
    call!(text::Learner::question: (&text::Learner) -> Option<Arc<text::Question>>);
    call!(text::Learner::absorb: (&mut text::Learner, text::Tally));
    call!(text::Learner::end_round: (&mut text::Learner));
    call!(text::Learner::finish: (text::Learner) -> Result<text::Learned, text::Error>);
    variants!(text::WordList { Dictionary, StopWords, Synonyms });
    is!(text::WordList: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
    call!(text::read_word_list: (&Path, text::WordList) -> Result<Vec<String>, text::Error>);
    is!(text::Encoder: Send + Sync);
    call!(text::Encoder::new: (&text::Pipeline) -> text::Encoder);
    call!(text::Encoder::encode: (&text::Encoder, &text::Segmented) -> Vec<Vec<u32>>);
    call!(text::Encoder::sentences: (&text::Encoder, &text::Segmented) -> Vec<text::Sentences>);
    fn encoder_wordings(a: &text::Encoder, b: &text::Segmented, c: impl Fn(usize, usize) -> bool) { let _: Vec<text::Wording> = text::Encoder::wordings(a, b, c); }
    is!(text::Pipeline: Clone + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
    call!(text::Pipeline::words: (&text::Pipeline) -> &[String]);
    call!(text::Pipeline::show_as: (&mut text::Pipeline, Vec<String>));
    call!(text::Pipeline::lexicon: (&text::Pipeline) -> &text::Lexicon);
    call!(text::Pipeline::is_pretokenized: (&text::Pipeline) -> bool);
    is!(text::Lexicon: Clone + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
    call!(text::Lexicon::new: (&text::TextSettings) -> text::Lexicon);
    is!(text::Segmented: Debug + Send + Sync);
    call!(text::Segmented::len: (&text::Segmented) -> usize);
    call!(text::Segmented::is_empty: (&text::Segmented) -> bool);
    is!(text::Segmenter: Send + Sync);
    call!(text::Segmenter::new: (&text::Lexicon) -> text::Segmenter);
    call!(text::Segmenter::segment: (&text::Segmenter, u64, &[records::Record]) -> text::Segmented);
    fields!(text::Sentences { words: Vec<u32> });
    is!(text::Sentences: Clone + Debug + Default + Eq + PartialEq + Send + Sync);
    fn sentences_iter<'a>(a: &text::Sentences) { fn gives<'a>(_: impl Iterator<Item = &'a [u32]>) {} gives(text::Sentences::iter(a)); }
    settings!(text::TextSettings { pretokenized: bool, dictionary: Vec<String>, stop_words: Vec<String>, synonyms: Vec<String>, min_df: Option<u32>, max_df: Option<f64>, nouns: bool });
    is!(text::TextSettings: Clone + Debug + Default + DeserializeOwned + PartialEq + Send + Serialize + Sync);
    call!(text::TextSettings::validate: (&text::TextSettings) -> Result<(), text::Error>);
    is!(text::Question: Clone + Debug + DeserializeOwned + Send + Serialize + Sync);
    is!(text::Survey: Send + Sync);
    call!(text::Survey::new: (&text::Question) -> text::Survey);
    call!(text::Survey::tally: (&text::Survey, &text::Segmented) -> text::Tally);
    is!(text::Tally: Clone + Debug + Default + DeserializeOwned + Send + Serialize + Sync);
    is!(text::Tokenizer: Send + Sync);
    call!(text::Tokenizer::new: (&text::TextSettings) -> Result<text::Tokenizer, text::Error>);
    call!(text::Tokenizer::push: (&mut text::Tokenizer, &[records::Record]));
    call!(text::Tokenizer::learn: (&text::Tokenizer) -> Result<text::Learned, text::Error>);
    call!(text::Tokenizer::learn_plain: (&text::Tokenizer) -> text::Pipeline);
    call!(text::Tokenizer::encode: (&text::Tokenizer, &text::Pipeline) -> Vec<Vec<u32>>);
    call!(text::Tokenizer::finish: (text::Tokenizer) -> text::Tokens);
    fields!(text::Tokens { warning: Option<String> });
    is!(text::Tokens: Send + Sync);
    fn tokens_iter<'a>(a: &text::Tokens) { fn gives<'a>(_: impl Iterator<Item = Vec<&'a str>>) {} gives(text::Tokens::iter(a)); }
    fn tokens_with_sentences<'a>(a: &text::Tokens) { fn gives<'a>(_: impl Iterator<Item = (Vec<&'a str>, Vec<usize>)>) {} gives(text::Tokens::with_sentences(a)); }
    data!(text::Wording { record: usize, pieces: Vec<&str>, first_word: usize, words: Vec<Range<usize>> });
    is!(text::Wording: Debug + Eq + PartialEq + Send + Sync);
}

#[rustfmt::skip]
fn worker_items() {
    is!(worker::Link: Send + Sync);
    call!(worker::Link::new: (worker::Worker, proto::net::Dialer, u64, String, u64) -> worker::Link);
    call!(worker::Link::report_health: (&worker::Link, SocketAddr) -> Result<(), String>);
    fn link_serve(a: worker::Link, b: impl Future<Output = ()>) { fn gives(_: impl Future<Output = Result<(), String>>) {} gives(worker::Link::serve(a, b)); }
    is!(worker::Pinned: Send + Sync);
    fn pinned_new(a: u32, b: File, c: impl IntoIterator<Item = (Range<u64>, proto::parts::Placement)>) { let _: worker::Pinned = worker::Pinned::new(a, b, c); }
    is!(worker::Worker: Send + Sync);
    call!(worker::Worker::new: (Arc<rayon::ThreadPool>, lda::InstructionSet) -> worker::Worker);
    call!(worker::Worker::with_pinned: (worker::Worker, worker::Pinned) -> worker::Worker);
    call!(worker::Worker::run: (&mut worker::Worker, proto::Task) -> proto::Reply);
    call!(worker::Worker::answer: (&mut worker::Worker, &[u8]) -> model::Result<Option<bytes::Bytes>>);
}
