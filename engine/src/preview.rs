//! What `mine` would read and leave out, without training.

use std::path::{Path, PathBuf};

use redian_coordinator::Spool;
use redian_encoder::PaperEmbedder;
use redian_job::input::Input;
use redian_job::{Control, Error, Event, Options, Result, Stage};
use redian_records::Summary;
use redian_run::Request;

/// `scratch` is an empty folder for working files.
pub fn preview(
    inputs: &[PathBuf],
    options: &Options,
    scratch: &Path,
    control: &Control,
) -> Result<Summary> {
    let mut request = Request::new(inputs, None, options, control)?;
    spool(
        &mut request,
        PaperEmbedder::default(),
        scratch,
        false,
        control,
    )?;
    Ok(request.facts.read)
}

/// Reads a request's papers into `scratch`, and notes what was removed. Returns how many are left.
pub(crate) fn spool(
    request: &mut Request,
    mut embedder: PaperEmbedder,
    scratch: &Path,
    keeps_corpus: bool,
    control: &Control,
) -> Result<u64> {
    control.emit(Event::Stage(Stage::Read));
    let mut spool = Spool::for_papers(scratch, &request.spec, keeps_corpus)?;
    spool.remove_notices(request.spec.removes_notices(request.options().keep_notices));
    request.read_alongside(control, |input| {
        embedder.offer(&input);
        match input {
            Input::Paper(paper) => Ok(spool.paper(paper)?),
            Input::Dropped(dropped) => Ok(spool.dropped(&dropped)?),
        }
    })?;
    embedder.finish(control, |id, papers| {
        spool.embeddings(id, papers).map_err(Error::Failed)
    })?;
    request.facts.read.notices = spool.notices();
    let spooled = spool.finish()?;
    request.facts.read.duplicates = spooled.duplicates;
    Ok(spooled.documents)
}
