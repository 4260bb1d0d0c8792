//! What `--embeddings` names.

use std::path::{Path, PathBuf};

use redian_job::{Error, Options, Result};

use crate::encoder_files::EncoderFiles;

const CHINESE_ELECTRA: &str = "hfl/chinese-electra-180g-small-discriminator";
const ENGLISH_ELECTRA: &str = "google/electra-small-discriminator";

pub(crate) enum Source {
    Word2Vec,
    File(PathBuf),
    Encoder(EncoderFiles),
}

impl Source {
    pub fn new(options: &Options, is_chinese: bool) -> Result<Self> {
        let source = match options.embeddings_file() {
            None => Self::Word2Vec,
            Some(path) if path.as_os_str().eq_ignore_ascii_case("electra") => {
                let name = if is_chinese {
                    CHINESE_ELECTRA
                } else {
                    ENGLISH_ELECTRA
                };
                Self::Encoder(EncoderFiles::Hub(name.to_owned()))
            }
            Some(path) if path.is_dir() => Self::Encoder(EncoderFiles::Folder(path.to_owned())),
            Some(path) if path.exists() => Self::File(path.to_owned()),
            Some(path) => Self::Encoder(EncoderFiles::Hub(hub_name(path).ok_or_else(|| {
                Error::Failed(format!(
                    "--embeddings: there is no file or folder {}, and a model on the hub has a \
                     name like google-bert/bert-base-chinese; check the spelling",
                    path.display()
                ))
            })?)),
        };
        if options.senses && !matches!(source, Self::Encoder(_)) {
            return Err(Error::usage(
                "--senses needs an encoder, which sees each use of a word; add --embeddings \
                 electra, or give a model's name or folder there",
            ));
        }
        Ok(source)
    }
}

/// Takes the address of a model's page too. A mistyped path is not sent to the hub, as far as it
/// can be told from a name.
fn hub_name(path: &Path) -> Option<String> {
    let name = path.to_str()?;
    let name =
        (name.strip_prefix("https://huggingface.co/")).map_or(name, |it| it.trim_end_matches('/'));
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && (part.chars()).all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    let is_file = [".txt", ".vec", ".gz", ".bin"]
        .iter()
        .any(|it| name.ends_with(it));
    (name.len() < 200 && !is_file && name.splitn(2, '/').all(is_part)).then(|| name.to_owned())
}
