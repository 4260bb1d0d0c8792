//! Files of models on the Hugging Face hub, fetched once.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use redian_job::{Control, Error, Event, Result, Stage};
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use crate::cache;
use crate::encoder_files::LARGEST_FILE;

const HUB: &str = "https://huggingface.co";
const ANSWER_TIME: Duration = Duration::from_secs(20);
/// After this a transfer is resumed by a new request, so one that has stalled comes to light.
const TRANSFER_TIME: Duration = Duration::from_secs(120);
const OTHER_WAYS: &str = "or give a folder that holds the model, or leave out --embeddings to learn word vectors from the texts";

/// The first of `names` that the model has, in the cache. Needs no network if one is there.
pub(crate) fn fetch(model: &str, names: &[&str], control: &Control) -> Result<PathBuf> {
    let folder = cache::folder("encoders")?.join(model.replace('/', "--"));
    if let Some(path) = names
        .iter()
        .map(|name| folder.join(name))
        .find(|it| it.exists())
    {
        return Ok(path);
    }
    control.emit(Event::Stage(Stage::Download));
    let hub = std::env::var("HF_ENDPOINT")
        .ok()
        .filter(|hub| !hub.is_empty());
    let hub = hub.as_deref().unwrap_or(HUB).trim_end_matches('/');
    let mut refusal = 0;
    for name in names {
        let path = folder.join(name);
        let cause = match download(
            &format!("{hub}/{model}/resolve/main/{name}"),
            &path,
            control,
        ) {
            Ok(()) => return Ok(path),
            Err(Failure::Other(error)) => return Err(error),
            Err(Failure::Request(ureq::Error::StatusCode(status @ (401 | 403 | 404)))) => {
                refusal = status;
                continue;
            }
            Err(Failure::Request(error)) => format!(
                "cannot fetch {model} from {hub}: {error}. Check the network, or name a mirror in \
                 HF_ENDPOINT"
            ),
            Err(Failure::BrokenOff(bytes)) => format!(
                "the download of {name} of {model} broke off after {bytes} bytes. Run the command \
                 again"
            ),
        };
        return Err(Error::Failed(format!("{cause}, {OTHER_WAYS}")));
    }
    Err(Error::Failed(format!(
        "{model} is no folder here, and {hub} has no public model of that name with {} (status \
         {refusal}). Check the name, {OTHER_WAYS}",
        names.join(" or ")
    )))
}

enum Failure {
    Request(ureq::Error),
    BrokenOff(u64),
    Other(Error),
}

#[allow(
    deprecated,
    reason = "gRPC uses ring too, and one provider is enough to build"
)]
fn agent() -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .timeout_resolve(Some(ANSWER_TIME))
        .timeout_connect(Some(ANSWER_TIME))
        .timeout_recv_response(Some(ANSWER_TIME))
        .timeout_recv_body(Some(TRANSFER_TIME));
    config.build().into()
}

/// Resumes for as long as each try gets further. The file appears only when it is whole.
fn download(url: &str, path: &Path, control: &Control) -> Result<(), Failure> {
    let folder = path.parent().expect("a model has a folder");
    let unwritable = |cause| Failure::Other(cache::unwritable(folder, cause));
    // It has no name, so that nothing is left if the process is killed.
    let mut draft = tempfile::tempfile_in(folder.parent().unwrap_or(folder)).map_err(unwritable)?;
    let (agent, mut held, mut version) = (agent(), 0, None);
    loop {
        let mut request = agent.get(url);
        if let Some(version) = &version {
            request = request
                .header("Range", format!("bytes={held}-"))
                .header("If-Range", version);
        }
        let response = request.call().map_err(|error| match held {
            0 => Failure::Request(error),
            _ => Failure::BrokenOff(held),
        })?;
        version = response.headers().get("ETag").cloned();
        let mut done = if response.status() == 206 { held } else { 0 };
        let total = (response.body().content_length()).map(|rest| rest.saturating_add(done));
        (draft
            .set_len(done)
            .and_then(|()| draft.seek(SeekFrom::End(0))))
        .map_err(unwritable)?;
        let (mut body, mut block) = (response.into_body().into_reader(), vec![0; 1 << 16]);
        while let Ok(bytes) = body.read(&mut block) {
            control.check().map_err(Failure::Other)?;
            if total.unwrap_or(done) > LARGEST_FILE {
                return Err(Failure::Other(super::encoder_files::too_large(url)));
            }
            if bytes == 0 {
                return keep(draft, path).map_err(unwritable);
            }
            draft.write_all(&block[..bytes]).map_err(unwritable)?;
            done += bytes as u64;
            control.emit(Event::Progress { done, total });
        }
        if done <= std::mem::replace(&mut held, done) {
            return Err(Failure::BrokenOff(done));
        }
    }
}

fn keep(mut draft: File, path: &Path) -> std::io::Result<()> {
    let folder = path.parent().expect("a model has a folder");
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    draft.rewind()?;
    std::io::copy(&mut draft, file.as_file_mut())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
