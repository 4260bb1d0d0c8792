use std::path::PathBuf;

use redian_engine::Result;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder that `mine` wrote
    run: PathBuf,
    /// The folder for the files
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(Arguments { run, out }: Arguments) -> Result<()> {
    crate::follow(|control| redian_engine::export(&run, &out, control))
}
