use redian_engine::Result;

use crate::streaming::{Output, Source};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    output: Output,
    /// Keep records that repeat another
    #[arg(long)]
    keep_duplicates: bool,
}

pub fn run(
    Arguments {
        source,
        output,
        keep_duplicates,
    }: Arguments,
) -> Result<()> {
    output.run(&source, None, |out, control| {
        redian_engine::records(
            &source.inputs,
            &source.options,
            keep_duplicates,
            out,
            control,
        )
    })
}
