use std::io::{self, Write};
use std::path::PathBuf;

use redian_engine::{Change, Error, Result};

use crate::progress::printable;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder that `mine` wrote
    run: PathBuf,
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(flatten)]
    Change(Change),
    /// Print the edits so far
    List,
}

pub fn run(Arguments { run, action }: Arguments) -> Result<()> {
    match action {
        Action::Change(change) => crate::table::print(&crate::follow(|control| {
            redian_engine::edit(&run, &change, control)
        })?),
        Action::List => (redian_engine::edits(&run)?.iter().zip(1..))
            .try_for_each(|(edit, number)| {
                writeln!(io::stdout(), "{number}. {}", printable(&edit.to_string()))
            })
            .map_err(Error::Output),
    }
}
