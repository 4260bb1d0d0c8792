//! What `--embeddings` names.

use std::path::{Path, PathBuf};

use redian_encoder::files::{EncoderFiles, Purpose};
use redian_job::{Error, Options, Result};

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
                Self::Encoder(EncoderFiles::new(Path::new(name), Purpose::WordVectors)?)
            }
            Some(path) if path.exists() && !path.is_dir() => Self::File(path.to_owned()),
            Some(path) => Self::Encoder(EncoderFiles::new(path, Purpose::WordVectors)?),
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
