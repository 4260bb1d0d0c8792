//! A step of the app as the command that does the same.

use std::collections::BTreeMap;
use std::path::Path;

use clap::Args;
use redian_engine::{Change, ENGLISH_ENCODER, Error, MULTILINGUAL_ENCODER, Result};

/// What the page may set. None of these names a file.
const FLAGS: [&str; 14] = [
    "topics",
    "detail",
    "years",
    "keep-notices",
    "lang",
    "periods",
    "compare",
    "figure-width",
    "figure-format",
    "lines",
    "colour-by",
    "search-databases",
    "search-query",
    "search-date",
];

const ENCODERS: [&str; 3] = ["none", ENGLISH_ENCODER, MULTILINGUAL_ENCODER];

/// Settings by the names of their flags. A flag that takes no value has `true`.
pub type Settings = BTreeMap<String, serde_json::Value>;

pub fn flags(settings: &Settings) -> Result<Vec<String>> {
    let flag = |(name, value): (&String, &serde_json::Value)| match (
        FLAGS.contains(&name.as_str()),
        value.as_str(),
    ) {
        // Any other value could name a file.
        (_, Some(text)) if name == "encoder" && ENCODERS.contains(&text) => {
            Ok(format!("--{name}={text}"))
        }
        (false, _) => Err(Error::Usage(format!("the app has no setting {name}"))),
        (true, Some(text)) => Ok(format!("--{name}={text}")),
        (true, None) => Ok(format!("--{name}")),
    };
    settings.iter().map(flag).collect()
}

/// With the command's own checks and messages.
pub fn parse<T: Args>(flags: &[String]) -> Result<T> {
    let matches = T::augment_args(clap::Command::new("redian").no_binary_name(true))
        .try_get_matches_from(flags);
    let parsed = matches.and_then(|matches| T::from_arg_matches(&matches));
    parsed.map_err(|error| {
        Error::usage(
            error
                .to_string()
                .lines()
                .next()
                .unwrap_or_default()
                .trim_start_matches("error: "),
        )
    })
}

/// To paste into a POSIX shell, or on Windows into PowerShell.
pub fn line(action: &str, path: &Path, rest: &[String]) -> String {
    let quoted = |word: &str| {
        let is_plain =
            |c: char| c.is_alphanumeric() || "-_./=:".contains(c) || (cfg!(windows) && c == '\\');
        match !word.is_empty() && word.chars().all(is_plain) {
            true => word.to_owned(),
            // PowerShell takes curly quotes for straight ones.
            false if cfg!(windows) => {
                format!("'{}'", word.replace(['\'', '‘', '’', '‚', '‛'], "''"))
            }
            false => format!("'{}'", word.replace('\'', r"'\''")),
        }
    };
    let words = [quoted(&dunce::simplified(path).to_string_lossy())]
        .into_iter()
        .chain(rest.iter().map(|word| quoted(word)));
    format!("redian {action} {}", Vec::from_iter(words).join(" "))
}

pub fn arguments(change: &Change) -> Vec<String> {
    let (action, rest) = match change.clone() {
        Change::Merge { topics } => ("merge", topics.iter().map(usize::to_string).collect()),
        Change::Split { topic, into } => {
            ("split", vec![topic.to_string(), format!("--into={into}")])
        }
        Change::Drop { topic } => ("drop", vec![topic.to_string()]),
        Change::Rename { topic, name } => ("rename", vec![topic.to_string(), name]),
        Change::HideWord { words } => ("hide-word", words),
        Change::Move { id, topic } => ("move", vec![id, topic.to_string()]),
        Change::Pair { topic, counterpart } => {
            ("pair", vec![topic.to_string(), counterpart.to_string()])
        }
        Change::Unpair { topic } => ("unpair", vec![topic.to_string()]),
        _ => ("undo", Vec::new()),
    };
    [action.to_owned()].into_iter().chain(rest).collect()
}
