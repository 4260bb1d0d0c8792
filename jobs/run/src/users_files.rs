//! Keeps what the user saved under one of our names, such as a draft that was edited in place.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use redian_job::{Control, Error, Event, Result};
use redian_model::{Checksum, StagedRun, layout};

use crate::RunFacts;

/// Copies each such file into the staged RUN, under another name if its own is taken. Returns the
/// checksums of ours, by which the next command will tell them.
pub fn keep(run: &StagedRun, control: &Control) -> Result<BTreeMap<String, Checksum>> {
    let earlier = RunFacts::of_run(run.out()).unwrap_or_default().written;
    let mut written = BTreeMap::new();
    for name in layout::contested() {
        let (old, new) = (run.out().join(&name), run.path().join(&name));
        let (before, after) = (Checksum::of(&old).ok(), Checksum::of(&new).ok());
        if before.is_some() && before != after && before.as_ref() != earlier.get(&name) {
            let kept = if after.is_some() {
                unused_name(run.out(), &name)
            } else {
                name.clone()
            };
            let copy = run.path().join(&kept);
            (fs::create_dir_all(copy.with_file_name("")).and_then(|()| fs::copy(&old, &copy)))
                .map_err(Error::io("copy", &old))?;
            if after.is_some() {
                control.emit(Event::Warning(format!(
                    "{} was not as redian wrote it, so it is kept as {kept}",
                    old.display()
                )));
            }
        }
        written.extend(after.map(|checksum| (name, checksum)));
    }
    Ok(written)
}

fn unused_name(folder: &Path, name: &str) -> String {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let mut names = (1..).map(|number| format!("{stem}.yours-{number}.{extension}"));
    names
        .find(|name| !folder.join(name).exists())
        .expect("the names never end")
}
