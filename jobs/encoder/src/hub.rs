//! Finds a model's files in the caches, or else on the Hugging Face hub.

use std::path::PathBuf;

use hf_hub::Cache;
use hf_hub::api::tokio::ApiError;
use redian_job::{Control, Error, Event, Result, Stage};

use crate::cache;
use crate::download::{Download, Failure};
use crate::files::Purpose;

const HUB: &str = "https://huggingface.co";

/// The first of `names` that the model has, in the cache. Needs no network if one is there.
pub(crate) fn fetch(
    model: &str,
    names: &[&str],
    purpose: Purpose,
    control: &Control,
) -> Result<PathBuf> {
    let other_ways = purpose.other_ways();
    let cache = Cache::new(cache_folder());
    // Earlier releases kept every model here.
    let plain_folder = (cache::root().join("encoders")).join(model.replace('/', "--"));
    let cached = |name: &&str| {
        let plain = Some(plain_folder.join(name)).filter(|path| path.exists());
        plain.or_else(|| cache.model(model.to_owned()).get(name))
    };
    if let Some(path) = names.iter().find_map(cached) {
        return Ok(path);
    }
    let wanted = names.join(" or ");
    if purpose == Purpose::NewTexts {
        return Err(Error::Failed(format!(
            "{model} has not been downloaded to this machine"
        )));
    } else if is_offline() {
        return Err(Error::Failed(format!(
            "{} has no {wanted} of {model}, and HF_HUB_OFFLINE forbids fetching it. Unset that \
             variable, {other_ways}",
            cache.path().display()
        )));
    }
    control.emit(Event::Stage(Stage::Download));
    let hub = std::env::var("HF_ENDPOINT").unwrap_or_default();
    let hub = Some(hub.trim_end_matches('/')).filter(|hub| !hub.is_empty());
    let hub = hub.unwrap_or(HUB);
    let mut refusal = 0;
    for name in names {
        let download = Download {
            hub,
            cache: &cache,
            plain_folder: &plain_folder,
            model,
            name,
            control,
        };
        match download.run() {
            Ok(path) => return Ok(path),
            Err(failure) => match failure.status() {
                Some(status @ (401 | 403 | 404)) => refusal = status,
                _ => return Err(explain(failure, &download, purpose)),
            },
        }
    }
    Err(Error::Failed(format!(
        "{model} is no folder here, and {hub} has no public model of that name with {wanted} \
         (status {refusal}). Check the name, {other_ways}"
    )))
}

/// By default this is the cache of Python's `huggingface_hub`, so that a model is stored once.
fn cache_folder() -> PathBuf {
    let named = |variable| cache::named_folder(variable).map(|folder| folder.join("hub"));
    cache::named_folder("HF_HUB_CACHE")
        .or_else(|| named("HF_HOME"))
        .or_else(|| named("REDIAN_CACHE"))
        .or_else(|| Some(cache::named_folder("XDG_CACHE_HOME")?.join("huggingface/hub")))
        .or_else(|| Some(dirs::home_dir()?.join(".cache/huggingface/hub")))
        .unwrap_or_else(|| cache::root().join("hub"))
}

/// The values are those that `huggingface_hub` accepts.
fn is_offline() -> bool {
    let value = std::env::var("HF_HUB_OFFLINE").unwrap_or_default();
    ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str())
}

fn explain(failure: Failure, download: &Download, purpose: Purpose) -> Error {
    let other_ways = purpose.other_ways();
    let Download {
        hub, model, name, ..
    } = download;
    let status = failure.status();
    let cause = match failure {
        Failure::Cancelled => return Error::Cancelled,
        Failure::TooLarge => return purpose.too_large(format!("{name} of {model}")),
        Failure::Api(ApiError::IoError(cause)) => {
            return Error::Failed(format!(
                "cannot write to the cache in {} or {}: {cause}; free some space there, or name \
                 other folders in HF_HUB_CACHE and REDIAN_CACHE",
                download.cache.path().display(),
                cache::root().display()
            ));
        }
        Failure::BrokenOff(bytes) => format!(
            "the download of {name} of {model} broke off after {bytes} bytes. Run the command \
             again"
        ),
        Failure::Silent(time) => format!(
            "cannot fetch {model} from {hub}: it sent nothing for {} seconds. Check the network, \
             raise HF_HUB_DOWNLOAD_TIMEOUT, or name a mirror in HF_ENDPOINT",
            time.as_secs()
        ),
        Failure::Api(error) => match status {
            Some(status) => format!(
                "cannot fetch {model} from {hub}: it answers with status {status}. Try again \
                 later, or name a mirror in HF_ENDPOINT"
            ),
            None => format!(
                "cannot fetch {model} from {hub}: {}. Check the network and any proxy, or name a \
                 mirror in HF_ENDPOINT",
                root_cause(&error)
            ),
        },
    };
    Error::Failed(format!("{cause}, {other_ways}"))
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
