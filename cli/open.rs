use std::io::{self, Write};

use redian_app::OpenOptions;
use redian_engine::{Error, Result};

pub fn run(options: &OpenOptions) -> Result<()> {
    let announce = |address: &str| writeln!(io::stdout(), "{address}").map_err(Error::Output);
    crate::follow(|control| redian_app::open(options, announce, control))
}
