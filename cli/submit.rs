use std::io::{self, Write};

use redian_engine::cluster::{Client, Remote};
use redian_engine::{Error, Result};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Print the job's id and return; `redian jobs fetch` writes its RUN later
    #[arg(long, conflicts_with = "out")]
    detach: bool,
    #[command(flatten)]
    job: crate::mine::Arguments,
    #[command(flatten)]
    remote: Remote,
}

pub fn run(
    Arguments {
        detach,
        job,
        remote,
    }: Arguments,
) -> Result<()> {
    let (inputs, options) = (&job.inputs, job.options()?);
    if detach {
        let job = crate::follow(|control| Client::new(&remote, control)?.upload(inputs, &options))?;
        return writeln!(io::stdout(), "{}", job.id).map_err(Error::Output);
    }
    let submit =
        |control: &_| Client::new(&remote, control)?.submit(inputs, &job.out(&options), &options);
    crate::table::print(&crate::follow(submit)?)
}
