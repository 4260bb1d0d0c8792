use std::path::PathBuf;

use redian_engine::Result;

use crate::streaming::{Output, Source};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder that `mine` wrote
    run: PathBuf,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    output: Output,
}

pub fn run(
    Arguments {
        run,
        source,
        output,
    }: Arguments,
) -> Result<()> {
    output.run(&source, Some(&run), |out, control| {
        redian_engine::infer(&run, &source.inputs, &source.options, out, control)
    })
}
