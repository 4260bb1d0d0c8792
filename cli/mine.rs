use std::path::PathBuf;

use redian_engine::{Options, Result};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files (also .gz), folders, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The folder for the results; an earlier run in it is replaced
    #[arg(long, short, value_name = "RUN", default_value = "hotspots")]
    pub out: PathBuf,
    /// Take settings from a TOML file; flags win
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    flags: Options,
}

impl Arguments {
    pub fn options(&self) -> Result<Options> {
        match &self.config {
            Some(path) => self.flags.clone().or_config(path),
            None => Ok(self.flags.clone()),
        }
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    let options = arguments.options()?;
    let outcome = crate::follow(|control| {
        redian_engine::mine(&arguments.inputs, &arguments.out, &options, control)
    })?;
    crate::table::print(&outcome)
}
