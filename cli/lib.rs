//! The `redian` command: arguments, progress and exit codes. The work is the engine's.

mod check;
mod classify;
mod edit;
mod export;
mod grid;
mod infer;
mod interrupt;
mod jobs;
mod mine;
mod open;
mod progress;
mod records;
mod report;
mod scores;
mod services;
mod streaming;
mod submit;
mod table;
mod tokens;
mod transfer;
mod update;
mod wildcards;

use std::ffi::OsString;
use std::io;

use clap::{CommandFactory, FromArgMatches, Parser};
use redian_engine::{Control, Error, InstructionSet, Result, cluster};

/// Find and rank the research hotspots in paper records, in Chinese and English
#[derive(Parser)]
#[command(name = "redian", max_term_width = 110)]
enum Command {
    /// Do the whole job in a browser: add files, explore, revise, and take the figures away
    Open(redian_app::OpenOptions),
    /// Read records, train a topic model, and rank the hotspots
    Mine(Box<mine::Arguments>),
    /// Print what was read, as JSON Lines
    Records(records::Arguments),
    /// Print each record's words before the frequency cuts, as JSON Lines
    Tokens(tokens::Arguments),
    /// Print the topics of new documents under a run's model, as CSV
    Infer(infer::Arguments),
    /// Write a run's model as NumPy files
    Export(export::Arguments),
    /// Draw a run's report and tables again, without training
    Report(Box<report::Arguments>),
    /// Merge, split, drop or rename a run's topics, hide a word, move a paper, or undo
    Edit(edit::Arguments),
    /// Add papers to a run; its topics keep their numbers, names and edits
    Update(update::Arguments),
    /// Draw a sample of each theme's papers to judge, or record your answers
    Check(check::Arguments),
    /// Train, test or apply a classifier of texts
    #[command(subcommand)]
    Classify(classify::Arguments),
    /// Carry a classifier over to a domain with few labels or none
    Transfer(Box<transfer::Arguments>),
    /// Keep a cluster's queue of jobs, and hand their work to workers
    Coordinator(Box<cluster::CoordinatorOptions>),
    /// Work for a coordinator
    Worker(cluster::WorkerOptions),
    /// Do what `mine` does, on a cluster
    Submit(Box<submit::Arguments>),
    /// List, watch, cancel, delete or fetch a cluster's jobs
    Jobs(jobs::Arguments),
    /// Check that a coordinator is serving
    Health(cluster::Remote),
}

/// Runs the command, and returns its exit status. It takes over the process's signals. The first
/// argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    interrupt::survive_the_file_size_limit();
    let command = Command::command().version(version());
    let matches = match cfg!(windows) {
        true => command.get_matches_from(arguments.into_iter().flat_map(wildcards::expand)),
        false => command.get_matches_from(arguments),
    };
    let result = match Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()) {
        Command::Open(options) => open::run(&options),
        Command::Mine(arguments) => mine::run(*arguments),
        Command::Records(arguments) => records::run(arguments),
        Command::Tokens(arguments) => tokens::run(arguments),
        Command::Infer(arguments) => infer::run(arguments),
        Command::Export(arguments) => export::run(arguments),
        Command::Report(arguments) => report::run(*arguments),
        Command::Edit(arguments) => edit::run(arguments),
        Command::Update(arguments) => update::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Classify(arguments) => classify::run(arguments),
        Command::Transfer(arguments) => transfer::run(*arguments),
        Command::Coordinator(options) => services::coordinator(&options),
        Command::Worker(options) => services::worker(&options),
        Command::Submit(arguments) => submit::run(*arguments),
        Command::Jobs(arguments) => jobs::run(arguments),
        Command::Health(remote) => jobs::health(&remote),
    };
    match result {
        Ok(()) => 0,
        // The reader closed the pipe, as `head` does, which is no error.
        Err(Error::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => 0,
        Err(error) => {
            progress::say(&format!("error: {error}"));
            if error.is_wrong_call() { 2 } else { 1 }
        }
    }
}

fn version() -> String {
    let instruction_set =
        InstructionSet::from_env().map_or_else(|error| error.to_string(), |set| set.to_string());
    format!("{} ({instruction_set})", env!("CARGO_PKG_VERSION"))
}

/// Runs a job with its progress on standard error, until it ends or is interrupted.
fn follow<T>(job: impl FnOnce(&Control) -> Result<T>) -> Result<T> {
    let display = progress::Display::new();
    let control = display.control();
    interrupt::cancel_on_signal(&control, interrupt::PATIENCE);
    job(&control)
}
