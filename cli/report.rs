use std::path::PathBuf;

use redian_engine::{ReportOptions, Result};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder that `mine` wrote
    run: PathBuf,
    /// Your own names: a CSV table with the columns topic and name, such as an edited hotspots.csv
    #[arg(long, value_name = "FILE")]
    names: Option<PathBuf>,
    #[command(flatten)]
    options: ReportOptions,
}

pub fn run(
    Arguments {
        run,
        names,
        options,
    }: Arguments,
) -> Result<()> {
    let outcome =
        crate::follow(|control| redian_engine::report(&run, &options, names.as_deref(), control))?;
    crate::table::print(&outcome)
}
