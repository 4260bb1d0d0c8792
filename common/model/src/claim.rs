//! Lets one command at a time change a RUN.

use std::fs;
use std::path::Path;

use crate::workspace::{self, Workspace};
use crate::{Error, Result};

const FILE: &str = "claim";

/// The right to change a RUN, until it is dropped or its process ends.
///
/// It is a workspace beside the RUN that names it. No lock inside the RUN would do, since a new
/// RUN replaces the whole folder.
#[derive(Debug)]
pub struct Claim(#[allow(dead_code, reason = "it is only held")] Option<Workspace>);

impl Claim {
    /// None if another command has it, or is asking at this moment.
    pub fn try_new(run: &Path) -> Result<Option<Self>> {
        let target = run
            .canonicalize()
            .or_else(|_| std::path::absolute(run))
            .map_err(Error::io("write in", run))?;
        let name = target.file_name().unwrap_or_default().as_encoded_bytes();
        // A RUN in a folder that cannot be written is never replaced whole, so it can hold its claims.
        let places = || target.parent().into_iter().chain([&*target]);
        let Some(own) = places().find_map(|place| Workspace::create(place).ok()) else {
            // The job cannot write either, and will say so.
            return Ok(Some(Self(None)));
        };
        fs::write(own.join(FILE), name).map_err(Error::io("write in", run))?;
        let mut claims = places()
            .flat_map(workspace::live_in)
            .map(|root| root.join(FILE));
        let is_taken = claims
            .any(|claim| claim != own.join(FILE) && fs::read(claim).is_ok_and(|it| it == name));
        Ok((!is_taken).then_some(Self(Some(own))))
    }
}
