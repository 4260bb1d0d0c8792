//! An encoder's files, from a folder or from the hub.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use redian_job::{Control, Error, Result};
use redian_neural::encoder::{self, Config, Precision, Transformer, WordPieces};

use crate::{ENGLISH, MULTILINGUAL, hub};

/// Three times the size of BERT-large.
pub(crate) const LARGEST_FILE: u64 = 4_000_000_000;

/// What an encoder is wanted for, which decides the cure that a message names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    WordVectors,
    Themes,
    /// `infer`, which downloads nothing.
    NewTexts,
}

impl Purpose {
    fn flag(self) -> &'static str {
        match self {
            Self::WordVectors => "--embeddings",
            _ => "--encoder",
        }
    }

    pub(crate) fn other_ways(self) -> String {
        let without = match self {
            Self::WordVectors => "learn word vectors from the texts",
            _ => "find the themes by their words alone",
        };
        format!(
            "or give a folder that holds the model, or leave out {} to {without}",
            self.flag()
        )
    }

    fn suitable(self) -> String {
        match self {
            Self::WordVectors => {
                "a BERT or an ELECTRA, such as google-bert/bert-base-uncased".into()
            }
            _ => format!(
                "a sentence-transformers model of the BERT or XLM-RoBERTa family, such as {ENGLISH} \
                 for English, or {MULTILINGUAL} for Chinese or both"
            ),
        }
    }

    pub(crate) fn too_large(self, file: impl Display) -> Error {
        let (limit, flag) = (LARGEST_FILE / 1_000_000_000, self.flag());
        Error::Failed(format!(
            "{file} has more than {limit} GB; give {flag} a smaller encoder"
        ))
    }
}

pub struct EncoderFiles {
    place: Place,
    purpose: Purpose,
    /// Where the transformer's own files are: empty, or a folder with its final slash.
    pub(crate) within: String,
}

enum Place {
    Folder(PathBuf),
    Hub(String),
}

pub struct Weights {
    path: PathBuf,
    pub bytes: Vec<u8>,
}

impl EncoderFiles {
    /// `source` is a folder, or else a name on the hub.
    pub fn new(source: &Path, purpose: Purpose) -> Result<Self> {
        let place = match hub_name(source) {
            _ if source.is_dir() => Place::Folder(source.to_owned()),
            // The `sentence-transformers` library takes its own models' names without their owner.
            Some(name) if purpose != Purpose::WordVectors && !name.contains('/') => {
                Place::Hub(format!("sentence-transformers/{name}"))
            }
            Some(name) => Place::Hub(name),
            None => {
                let (kind, example) = match purpose {
                    Purpose::WordVectors => ("file or folder", "google-bert/bert-base-chinese"),
                    _ => ("folder", ENGLISH),
                };
                return Err(Error::Failed(format!(
                    "{}: there is no {kind} {}, and a model on the hub has a name like {example}; \
                     check the spelling",
                    purpose.flag(),
                    source.display()
                )));
            }
        };
        Ok(Self {
            place,
            purpose,
            within: String::new(),
        })
    }

    pub fn name(&self) -> String {
        match &self.place {
            Place::Folder(path) => file_name(&path.canonicalize().unwrap_or(path.clone())),
            Place::Hub(name) => name.clone(),
        }
    }

    pub fn config(&self, control: &Control) -> Result<Config> {
        self.parse(&["config.json"], control, |_, json| Config::parse(json))
    }

    pub fn word_pieces(&self, config: &Config, control: &Control) -> Result<WordPieces> {
        self.parse(
            &["vocab.txt", "tokenizer.json"],
            control,
            |path, text| match path.ends_with("vocab.txt") {
                true => WordPieces::from_list(text, config),
                false => WordPieces::from_json(text, config),
            },
        )
    }

    /// Reads the first of these text files that the encoder has.
    pub(crate) fn parse<T>(
        &self,
        names: &[&str],
        control: &Control,
        parse: impl FnOnce(&Path, &str) -> Result<T, encoder::Error>,
    ) -> Result<T> {
        let path = self.find(names, control)?;
        parse(&path, &redian_records::read_text(&path)?).map_err(|error| self.refuse(&path, error))
    }

    pub fn weights(&self, control: &Control) -> Result<Weights> {
        let path = self.find(&["model.safetensors", "pytorch_model.bin"], control)?;
        if fs::metadata(&path).is_ok_and(|file| file.len() > LARGEST_FILE) {
            return Err(self.purpose.too_large(path.display()));
        }
        let bytes = fs::read(&path).map_err(Error::io("read", &path))?;
        Ok(Weights { path, bytes })
    }

    pub fn load(
        &self,
        config: &Config,
        weights: Weights,
        precision: Precision,
    ) -> Result<Transformer> {
        Transformer::load_as(config, &weights.bytes, precision)
            .map_err(|error| self.refuse(&weights.path, error))
    }

    fn find(&self, names: &[&str], control: &Control) -> Result<PathBuf> {
        let names = Vec::from_iter(names.iter().map(|name| format!("{}{name}", self.within)));
        let folder = match &self.place {
            Place::Folder(folder) => folder,
            Place::Hub(model) => {
                let names = Vec::from_iter(names.iter().map(String::as_str));
                return hub::fetch(model, &names, self.purpose, control);
            }
        };
        let files = match self.purpose {
            Purpose::WordVectors => "config.json, vocab.txt and model.safetensors",
            _ => "all files of a sentence-transformers model",
        };
        let mut paths = names.iter().map(|name| folder.join(name));
        paths.find(|path| path.is_file()).ok_or_else(|| {
            Error::Failed(format!(
                "{} lacks {}; an encoder's folder holds {files}, as on the model's page",
                folder.display(),
                names.join(" or ")
            ))
        })
    }

    fn refuse(&self, path: &Path, error: encoder::Error) -> Error {
        let (name, shown) = (self.name(), path.display());
        Error::Failed(match (error, &self.place) {
            (encoder::Error::Unsupported(why), _) => format!(
                "{name} cannot be used, by {shown}: {why}. Give {} {}",
                self.purpose.flag(),
                self.purpose.suitable()
            ),
            (damage, Place::Folder(_)) => format!(
                "{shown} is damaged: {damage}. Download it again; a clone without Git LFS holds \
                 only a pointer to the weights"
            ),
            // The file may be a proxy's error page. Left in the cache, it would fail every later
            // run.
            (damage, Place::Hub(_)) => {
                let _ = fs::remove_file(path);
                format!("{shown} is damaged: {damage}. Run the command again to fetch it anew")
            }
        })
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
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
