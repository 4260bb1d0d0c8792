use std::path::PathBuf;

use redian_engine::{Error, Options, Result};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files (also .gz), folders, or - for standard input
    #[arg(required_unless_present_any = ["from", "config"], value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The folder for the results; an earlier run in it is replaced [default: that of --from, or hotspots]
    #[arg(long, short, value_name = "RUN")]
    out: Option<PathBuf>,
    /// Take settings from a TOML file; flags win
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    flags: Options,
}

impl Arguments {
    pub fn options(&self) -> Result<Options> {
        let options = match &self.config {
            Some(path) => self.flags.clone().or_config(path)?,
            None => self.flags.clone(),
        };
        if self.inputs.is_empty() && options.from.is_none() {
            return Err(Error::Usage(
                "name the files to read (INPUT), or a run with --from".into(),
            ));
        }
        Ok(options)
    }

    pub fn out(&self, options: &Options) -> PathBuf {
        (self.out.clone().or(options.from.clone())).unwrap_or_else(|| "hotspots".into())
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    let options = arguments.options()?;
    let outcome = crate::follow(|control| {
        redian_engine::mine(
            &arguments.inputs,
            &arguments.out(&options),
            &options,
            control,
        )
    })?;
    crate::table::print(&outcome)
}
