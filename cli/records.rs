use redian_engine::Result;

use crate::streaming::Source;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Keep records that repeat another
    #[arg(long)]
    keep_duplicates: bool,
}

pub fn run(
    Arguments {
        source,
        keep_duplicates,
    }: Arguments,
) -> Result<()> {
    source.run(|out, control| {
        redian_engine::records(
            &source.inputs,
            &source.options,
            keep_duplicates,
            out,
            control,
        )
    })
}
