//! `edits.toml`. It is stored as it stands: a new kind of edit is a new format.

use std::fmt;
use std::io::ErrorKind;
use std::path::Path;

use redian_model::{Error, Result, layout};
use redian_types::{Selection, decode_short_text};
use serde::{Deserialize, Serialize};

/// The format that this program writes, and the newest that it reads.
pub const FORMAT_VERSION: u64 = 2;
const MOST_BYTES: u64 = 64 << 20;
const HEADER: &str = "# Your changes to this run, applied in order over the trained model.\n\
    # After changing this file by hand, run `redian report`.\n";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Log {
    /// Which papers are shown.
    #[serde(skip_serializing_if = "Selection::is_empty")]
    pub show: Selection,
    #[serde(rename = "edit", skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<Edit>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checked: Vec<Checked>,
    #[serde(skip_serializing)]
    format: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Edit {
    /// The lowest number stays.
    Merge {
        topics: Vec<usize>,
        /// The automatic name that an update has kept.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        name: Option<String>,
    },
    /// The first part keeps the topic's number.
    Split {
        topic: usize,
        parts: Vec<Part>,
    },
    Drop {
        topic: usize,
    },
    /// An empty name brings the automatic one back.
    Rename {
        topic: usize,
        name: String,
    },
    /// Replaces all of the user's names, as `report --names` does.
    Names {
        names: Vec<TopicName>,
    },
    HideWord {
        words: Vec<String>,
    },
    Move {
        id: String,
        topic: usize,
    },
    /// Makes a theme of each language the other's counterpart. From format 2, as is the next.
    Pair {
        topics: [usize; 2],
    },
    /// Leaves a theme without a counterpart.
    Unpair {
        topic: usize,
    },
}

/// A part of a split. Its words decide which papers it gets, so the split holds for new papers too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub topic: usize,
    /// Each with its weight, parted by semicolons: `parsing 100; treebank 83`.
    pub words: String,
    /// The automatic name that an update has kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TopicName {
    pub topic: usize,
    pub name: String,
}

/// The user's judgement of a paper in a topic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Checked {
    pub id: String,
    pub topic: usize,
    pub fits: bool,
}

impl Part {
    /// The heaviest word gets the weight 1000.
    pub fn all(
        topics: impl Iterator<Item = usize>,
        parts: &[Vec<(u32, f32)>],
        vocabulary: &[String],
    ) -> Vec<Self> {
        let heaviest = parts
            .iter()
            .flatten()
            .map(|cell| cell.1)
            .fold(f32::MIN_POSITIVE, f32::max);
        let part = |(topic, words): (usize, &Vec<(u32, f32)>)| {
            let words = words.iter().map(|&(word, weight)| {
                (
                    &vocabulary[word as usize],
                    (1000.0 * weight / heaviest).ceil(),
                )
            });
            let words = words
                .filter(|(word, _)| !word.contains(';'))
                .map(|(word, weight)| format!("{word} {weight}"));
            Self {
                topic,
                words: Vec::from_iter(words).join("; "),
                name: None,
            }
        };
        topics.zip(parts).map(part).collect()
    }

    /// None if a word lacks its weight.
    pub fn weighted_words(&self) -> Option<Vec<(&str, u32)>> {
        let items = self
            .words
            .split(';')
            .map(str::trim)
            .filter(|item| !item.is_empty());
        items
            .map(|item| {
                item.rsplit_once(' ')
                    .and_then(|(word, weight)| Some((word.trim(), weight.parse().ok()?)))
            })
            .collect()
    }
}

impl Log {
    /// That of the RUN in this folder. It is empty if the RUN has none.
    pub fn read(run: &Path) -> Result<Self> {
        let path = run.join(layout::EDITS);
        let wrong =
            |problem: &dyn fmt::Display| Error::Edit(format!("{}: {problem}", path.display()));
        if path.metadata().is_ok_and(|file| file.len() > MOST_BYTES) {
            return Err(wrong(&format!(
                "it is larger than {} MiB; remove it",
                MOST_BYTES >> 20
            )));
        }
        match std::fs::read(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(Self::default())
            }
            bytes => Self::parse(&decode_short_text(
                &bytes.map_err(Error::io("read", &path))?,
            ))
            .map_err(|it| wrong(&it)),
        }
    }

    fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u64,
        }
        if let Ok(Versioned { format }) = toml::from_str(text)
            && format > FORMAT_VERSION
        {
            return Err(format!(
                "it is of format {format}, newer than this program reads; upgrade redian"
            ));
        }
        let log: Self = toml::from_str(text)
            .map_err(|error| format!("{error}correct it, or remove that edit"))?;
        Ok(Self {
            format: None,
            ..log
        })
    }

    /// Gives a topic that was merged into or split this automatic name for good.
    pub fn keep_name(&mut self, topic: usize, kept: String) {
        let slot = self.edits.iter_mut().rev().find_map(|edit| match edit {
            Edit::Merge { topics, name } if topics.contains(&topic) => Some(name),
            Edit::Split { parts, .. } => parts
                .iter_mut()
                .find(|part| part.topic == topic)
                .map(|part| &mut part.name),
            _ => None,
        });
        slot.into_iter().for_each(|slot| *slot = Some(kept.clone()));
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn to_toml(&self) -> String {
        let body = toml::to_string(self).expect("strings, integers and tables are TOML");
        format!("{HEADER}format = {FORMAT_VERSION}\n\n{body}")
    }
}

impl Edit {
    /// The arguments of `redian edit RUN` that make it.
    pub fn arguments(&self) -> Vec<String> {
        let (action, rest) = match self {
            Self::Merge { topics, .. } => ("merge", topics.iter().map(usize::to_string).collect()),
            Self::Split { topic, parts } => (
                "split",
                vec![topic.to_string(), "--into".into(), parts.len().to_string()],
            ),
            Self::Drop { topic } => ("drop", vec![topic.to_string()]),
            Self::Rename { topic, name } => ("rename", vec![topic.to_string(), name.clone()]),
            Self::Names { names } => (
                "names",
                names
                    .iter()
                    .map(|it| format!("{}={}", it.topic, it.name))
                    .collect(),
            ),
            Self::HideWord { words } => ("hide-word", words.clone()),
            Self::Move { id, topic } => ("move", vec![id.clone(), topic.to_string()]),
            Self::Pair { topics } => ("pair", topics.iter().map(usize::to_string).collect()),
            Self::Unpair { topic } => ("unpair", vec![topic.to_string()]),
        };
        [action.to_owned()].into_iter().chain(rest).collect()
    }

    /// Whether it changes which papers are in which topic.
    pub fn regroups(&self) -> bool {
        matches!(
            self,
            Self::Merge { .. } | Self::Split { .. } | Self::Drop { .. } | Self::Move { .. }
        )
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let quoted = |word: String| match word.is_empty() || word.contains(' ') {
            true => format!("\"{word}\""),
            false => word,
        };
        formatter.write_str(&Vec::from_iter(self.arguments().into_iter().map(quoted)).join(" "))
    }
}
