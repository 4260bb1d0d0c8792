use std::path::PathBuf;

use redian_engine::{Result, UpdateOptions};

use crate::progress::say;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder that `mine` wrote
    run: PathBuf,
    /// Files (also .gz), folders, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    options: UpdateOptions,
}

pub fn run(
    Arguments {
        run,
        inputs,
        options,
    }: Arguments,
) -> Result<()> {
    let Some(outcome) =
        crate::follow(|control| redian_engine::update(&run, &inputs, &options, control))?
    else {
        say(&format!(
            "Nothing is new, so {} is unchanged.",
            run.display()
        ));
        return Ok(());
    };
    if let Some(update) = outcome.analysis.history.updates.last() {
        let topics = Vec::from_iter(update.new_topics.iter().map(usize::to_string));
        say(&format!(
            "Documents: {} before and {} now; {} of the earlier ones kept their topic. New topics: {}",
            update.before,
            update.after,
            update.stayed,
            if topics.is_empty() {
                "none".into()
            } else {
                topics.join(", ")
            }
        ));
    }
    crate::table::print(&outcome)
}
