//! An encoder's three files, from a folder or from the hub.

use std::fs;
use std::path::{Path, PathBuf};

use redian_job::{Control, Error, Result};
use redian_neural::encoder::{self, Config, Transformer, WordPieces};

use crate::hub;

/// Three times the size of BERT-large.
pub(crate) const LARGEST_FILE: u64 = 4_000_000_000;

pub(crate) enum EncoderFiles {
    Folder(PathBuf),
    Hub(String),
}

pub(crate) struct Weights {
    path: PathBuf,
    pub bytes: Vec<u8>,
}

impl EncoderFiles {
    pub fn name(&self) -> String {
        match self {
            Self::Folder(path) => file_name(&path.canonicalize().unwrap_or(path.clone())),
            Self::Hub(name) => name.clone(),
        }
    }

    pub fn config(&self, control: &Control) -> Result<Config> {
        let path = self.find(&["config.json"], control)?;
        Config::parse(&redian_records::read_text(&path)?).map_err(|error| self.refuse(&path, error))
    }

    pub fn word_pieces(&self, config: &Config, control: &Control) -> Result<WordPieces> {
        let path = self.find(&["vocab.txt", "tokenizer.json"], control)?;
        let text = redian_records::read_text(&path)?;
        let read = match path.ends_with("vocab.txt") {
            true => WordPieces::from_list,
            false => WordPieces::from_json,
        };
        read(&text, config).map_err(|error| self.refuse(&path, error))
    }

    pub fn weights(&self, control: &Control) -> Result<Weights> {
        let path = self.find(&["model.safetensors", "pytorch_model.bin"], control)?;
        if fs::metadata(&path).is_ok_and(|file| file.len() > LARGEST_FILE) {
            return Err(too_large(path.display()));
        }
        let bytes = fs::read(&path).map_err(Error::io("read", &path))?;
        Ok(Weights { path, bytes })
    }

    pub fn load(&self, config: &Config, weights: Weights) -> Result<Transformer> {
        Transformer::load(config, &weights.bytes).map_err(|error| self.refuse(&weights.path, error))
    }

    fn find(&self, names: &[&str], control: &Control) -> Result<PathBuf> {
        let folder = match self {
            Self::Folder(folder) => folder,
            Self::Hub(model) => return hub::fetch(model, names, control),
        };
        (names
            .iter()
            .map(|name| folder.join(name))
            .find(|path| path.is_file()))
        .ok_or_else(|| {
            Error::Failed(format!(
                "{} lacks {}; an encoder's folder holds config.json, vocab.txt and \
                 model.safetensors, as on the model's page",
                folder.display(),
                names.join(" or ")
            ))
        })
    }

    fn refuse(&self, path: &Path, error: encoder::Error) -> Error {
        let (name, shown) = (self.name(), path.display());
        Error::Failed(match (error, self) {
            (encoder::Error::Unsupported(why), _) => format!(
                "{name} cannot be used, by {shown}: {why}. Give --embeddings a BERT or an ELECTRA, \
                 such as google-bert/bert-base-uncased"
            ),
            (damage, Self::Folder(_)) => format!(
                "{shown} is damaged: {damage}. Download it again; a clone without Git LFS holds \
                 only a pointer to the weights"
            ),
            // The file may be a proxy's error page. Left in the cache, it would fail every later
            // run.
            (damage, Self::Hub(_)) => {
                let _ = fs::remove_file(path);
                format!("{shown} is damaged: {damage}. Run the command again to fetch it anew")
            }
        })
    }
}

pub(crate) fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub(crate) fn too_large(file: impl std::fmt::Display) -> Error {
    Error::Failed(format!(
        "{file} has more than {} GB; give --embeddings a smaller encoder",
        LARGEST_FILE / 1_000_000_000
    ))
}
