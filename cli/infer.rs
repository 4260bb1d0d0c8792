use std::path::PathBuf;

use redian_engine::Result;

use crate::streaming::Source;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder that `mine` wrote
    run: PathBuf,
    #[command(flatten)]
    source: Source,
}

pub fn run(Arguments { run, source }: Arguments) -> Result<()> {
    source.run(|out, control| {
        redian_engine::infer(&run, &source.inputs, &source.options, out, control)
    })
}
