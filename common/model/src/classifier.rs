//! A saved classifier: one file, which holds all that turns a text into a label.
//!
//! The file is `redian classifier\n`, the format's version, the CRC-32 of the rest, and the
//! encoding of a [`Classifier`]'s frozen form. The two numbers are four bytes each, little-endian.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use redian_lda::TopicModel;
use redian_text::{Gram, Pipeline};
use serde::{Deserialize, Serialize};

use crate::frozen;
use crate::workspace::{self, NEW, SCRATCH, Workspace};
use crate::{Embedded, Error, Result};

/// The format that this program writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 5;
pub const MAX_CLASSES: usize = 1000;
const MAGIC: &[u8] = b"redian classifier\n";

#[derive(Serialize, Deserialize)]
pub struct Classifier {
    /// In sorted order.
    pub labels: Vec<String>,
    pub features: Features,
    /// A row of classes for each feature, and then a row of biases.
    pub weights: Vec<f32>,
}

/// How a text becomes numbers.
#[derive(Clone, Serialize, Deserialize)]
pub struct Features {
    pub pipeline: Pipeline,
    pub kind: FeatureKind,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum FeatureKind {
    /// TF-IDF of the pipeline's words, and then of the grams.
    Terms { grams: Vec<Gram>, idf: Vec<f32> },
    /// √θ
    Topics(TopicModel),
    /// √θ of a sentence model
    SentenceTopics(TopicModel),
    /// The peaks of a CNN's filters. The classifier's weights are then its softmax layer.
    Network(Network),
    /// √θ of an embedded topic model
    EmbeddedTopics(TopicModel, Embedded),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Network {
    pub filter: Option<TopicFilter>,
    pub dimensions: usize,
    /// By word and dimension.
    pub vectors: Vec<f32>,
    /// By width (2, 3, 4), bank of 32 filters, place in the window, filter and dimension.
    pub filters: Vec<f32>,
    /// By width and filter.
    pub biases: Vec<f32>,
}

/// Keeps the tokens whose score under their sentence's topic reaches the threshold.
#[derive(Clone, Serialize, Deserialize)]
pub struct TopicFilter {
    pub topics: TopicModel,
    pub threshold: f32,
}

impl Network {
    fn is_consistent(&self, words: usize) -> bool {
        let has_rows = |values: &[f32], rows: usize| {
            rows > 0
                && self.dimensions > 0
                && rows.checked_mul(self.dimensions) == Some(values.len())
        };
        let parts = [&self.vectors, &self.filters, &self.biases];
        self.biases.len().is_multiple_of(3 * 32)
            && has_rows(&self.filters, self.biases.len() / 3 * (2 + 3 + 4))
            && has_rows(&self.vectors, words)
            && parts.into_iter().flatten().all(|weight| weight.is_finite())
            && (self.filter.as_ref()).is_none_or(|filter| filter.topics.words() == words)
    }
}

impl Features {
    pub fn count(&self) -> usize {
        match &self.kind {
            FeatureKind::Terms { idf, .. } => idf.len(),
            FeatureKind::Topics(model)
            | FeatureKind::SentenceTopics(model)
            | FeatureKind::EmbeddedTopics(model, _) => model.topics(),
            FeatureKind::Network(network) => network.biases.len(),
        }
    }

    fn is_consistent(&self) -> bool {
        let words = self.pipeline.words().len();
        match &self.kind {
            FeatureKind::Terms { grams, idf } => {
                idf.len() == words + grams.len() && idf.iter().all(|x| (1.0..100.0).contains(x))
            }
            FeatureKind::Topics(model) | FeatureKind::SentenceTopics(model) => {
                model.words() == words
            }
            FeatureKind::Network(network) => network.is_consistent(words),
            FeatureKind::EmbeddedTopics(model, embedded) => {
                model.words() == words && embedded.fits(model)
            }
        }
    }
}

impl Classifier {
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = open_past_magic(path)
            .map_err(Error::io("read", path))?
            .ok_or_else(|| Error::NoClassifier(path.to_owned()))?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)
            .map_err(Error::io("read", path))?;
        let damaged = |reason: &dyn ToString| Error::DamagedClassifier {
            path: path.to_owned(),
            reason: reason.to_string(),
        };
        let (version, rest) = number(&bytes).ok_or_else(|| damaged(&"it is cut off"))?;
        match version {
            1..=FORMAT_VERSION => {}
            0 => return Err(damaged(&"there is no format 0")),
            newer => {
                return Err(Error::Newer {
                    path: path.to_owned(),
                    version: newer.into(),
                });
            }
        }
        let (_, body) = number(rest)
            .filter(|&(checksum, body)| checksum == crc32fast::hash(body))
            .ok_or_else(|| damaged(&"its checksum does not fit"))?;
        let classifier =
            frozen::classifier::read(version, body).map_err(|error| damaged(&error))?;
        if !classifier.is_consistent() {
            return Err(damaged(&"its parts do not belong together"));
        }
        Ok(classifier)
    }

    fn is_consistent(&self) -> bool {
        (2..=MAX_CLASSES).contains(&self.labels.len())
            && self.labels.is_sorted_by(|a, b| a < b)
            && self.features.is_consistent()
            && self.weights.len() == (self.features.count() + 1) * self.labels.len()
            && self.weights.iter().all(|weight| weight.is_finite())
    }
}

fn number(bytes: &[u8]) -> Option<(u32, &[u8])> {
    let (number, rest) = bytes.split_first_chunk()?;
    Some((u32::from_le_bytes(*number), rest))
}

/// None if the path is something other than a classifier.
fn open_past_magic(path: &Path) -> io::Result<Option<File>> {
    if !fs::metadata(path)?.is_file() {
        return Ok(None);
    }
    let (file, mut start) = (File::open(path)?, Vec::new());
    (&file).take(MAGIC.len() as u64).read_to_end(&mut start)?;
    Ok((start == MAGIC).then_some(file))
}

/// A classifier's file to come. Dropped without [`commit`](Self::commit), it leaves nothing behind.
pub struct StagedClassifier {
    /// As the user spelled it.
    out: PathBuf,
    /// With links resolved, so that a link to a classifier stays a link.
    target: PathBuf,
    workspace: Workspace,
}

impl StagedClassifier {
    /// Says at once if `out` could not be written.
    pub fn begin(out: &Path) -> Result<Self> {
        let cannot_write = || Error::io("write", out);
        check_replaceable(out)?;
        let target = (out.canonicalize())
            .or_else(|_| std::path::absolute(out))
            .map_err(cannot_write())?;
        let parent = target.parent().expect("the root is a folder");
        fs::create_dir_all(parent).map_err(cannot_write())?;
        workspace::remove_abandoned(parent);
        Ok(Self {
            out: out.to_owned(),
            workspace: Workspace::create(parent).map_err(cannot_write())?,
            target,
        })
    }

    /// A folder for working files, on the same disk, which never outlives the job.
    pub fn scratch_dir(&self) -> PathBuf {
        self.workspace.join(SCRATCH)
    }

    pub fn commit(self, classifier: &Classifier) -> Result<()> {
        let staged = self.workspace.join(NEW).join("file");
        let body = frozen::classifier::write(classifier);
        let [version, checksum] = [FORMAT_VERSION, crc32fast::hash(&body)].map(u32::to_le_bytes);
        let write = || {
            let mut file = File::create(&staged)?;
            if let Ok(earlier) = fs::metadata(&self.target) {
                file.set_permissions(earlier.permissions())?;
            }
            file.write_all(&[MAGIC, &version, &checksum].concat())?;
            file.write_all(&body)?;
            file.sync_all()
        };
        write().map_err(Error::io("write", &self.out))?;
        let _not_discarded_meanwhile = workspace::lock_live();
        // Training may have taken hours.
        check_replaceable(&self.out)?;
        crate::rename(&staged, &self.target).map_err(Error::io("replace", &self.out))
    }
}

fn check_replaceable(out: &Path) -> Result<()> {
    let names_folder = out.to_string_lossy().ends_with(std::path::is_separator);
    let reason = if names_folder || out.file_name().is_none() || out.is_dir() {
        "that is a folder, and a classifier is one file; name a file with --out"
    } else {
        match open_past_magic(out) {
            Ok(Some(_)) => return Ok(()),
            Ok(None) if fs::metadata(out).is_ok_and(|it| it.is_file() && it.len() == 0) => {
                return Ok(());
            }
            Ok(None) => {
                "it is another file, and only an earlier classifier is replaced; name a new file \
                 with --out"
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            Err(error) => return Err(Error::io("write", out)(error)),
        }
    };
    Err(Error::Unfit {
        path: out.to_owned(),
        reason,
    })
}
