use redian_engine::{Result, VocabularyOptions};

use crate::streaming::Source;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    vocabulary: VocabularyOptions,
}

pub fn run(Arguments { source, vocabulary }: Arguments) -> Result<()> {
    source.run(|out, control| {
        redian_engine::tokens(&source.inputs, &source.options, &vocabulary, out, control)
    })
}
