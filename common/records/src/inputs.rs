//! Turns the INPUT arguments into an ordered list of files with distinct names.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use redian_types::is_desktop_file;
use walkdir::WalkDir;

use crate::ReadError;
use crate::error::{Step, Stop};

const EARLIER_RUN: &str = "the results of an earlier run";
/// What `redian export` writes, perhaps among other files. The first two are always there.
const EXPORTED: [&str; 5] = [
    "topic_words.npy",
    "doc_topics.npy",
    "alpha.npy",
    "vocabulary.txt",
    "ids.txt",
];

pub(crate) struct InputFile {
    pub path: PathBuf,
    /// What ids and sources call it. It does not depend on where the input is kept.
    pub name: String,
    /// Found in a folder, not named by the user.
    pub in_folder: bool,
    /// The class that its folder gives it.
    pub label: Option<String>,
    /// Why it is passed over without being opened.
    pub skipped: Option<String>,
}

impl InputFile {
    pub fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    pub fn check_not_skipped(&self) -> Step {
        self.skipped
            .clone()
            .map_or(Ok(()), |reason| Err(Stop::Unusable(reason)))
    }

    /// What an error calls it.
    pub fn shown(&self) -> String {
        if self.is_stdin() {
            "standard input".into()
        } else {
            self.path.display().to_string()
        }
    }

    /// In lower case, and ignoring `.gz`.
    pub fn extension(&self) -> String {
        let name = last_components(&self.path, 1).to_lowercase();
        let name = name.strip_suffix(".gz").unwrap_or(&name);
        name.rsplit_once('.')
            .map_or("", |(_, extension)| extension)
            .to_owned()
    }
}

/// `word_lists` are passed over where a folder holds them.
pub(crate) fn list(
    inputs: &[PathBuf],
    word_lists: &[PathBuf],
) -> Result<Vec<InputFile>, ReadError> {
    let several_folders = inputs.iter().filter(|path| path.is_dir()).count() > 1;
    let mut files = Vec::new();
    for path in inputs {
        let failed = |cause| ReadError::Io {
            file: path.display().to_string(),
            cause,
        };
        let is_stdin = path == Path::new("-");
        if !is_stdin && path.metadata().map_err(failed)?.is_dir() {
            if is_run(path) {
                return Err(ReadError::File {
                    place: path.display().to_string(),
                    reason: "these are the results of an earlier run; name the papers instead, \
                             train again with `redian mine --from`, or use `redian report` to \
                             draw the results again"
                        .into(),
                });
            }
            let label = last_components(
                &(path.canonicalize().or_else(|_| std::path::absolute(path))).map_err(failed)?,
                1,
            );
            walk(path, several_folders.then_some(label), &mut files);
        } else {
            let name = if is_stdin {
                "stdin".into()
            } else {
                last_components(path, 1)
            };
            let path = path.clone();
            files.push(InputFile {
                path,
                name,
                in_folder: false,
                label: None,
                skipped: None,
            });
        }
    }
    for list in word_lists.iter().flat_map(|path| path.canonicalize()) {
        let is_list = |file: &&mut InputFile| {
            file.in_folder
                && file.path.file_name() == list.file_name()
                && file.path.canonicalize().is_ok_and(|path| path == list)
        };
        for file in files.iter_mut().filter(is_list) {
            file.skipped = Some("one of your word lists".into());
        }
    }
    lengthen_shared_names(&mut files);
    Ok(files)
}

fn walk(folder: &Path, folder_label: Option<String>, files: &mut Vec<InputFile>) {
    let mut entries = WalkDir::new(folder)
        .min_depth(1)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !is_unfinished_run(entry));
    while let Some(entry) = entries.next() {
        let (path, depth, skipped) = match entry {
            Ok(entry) => {
                let skipped = why_skipped(&entry);
                match (entry.file_type().is_dir(), skipped) {
                    (true, None) => continue,
                    (true, Some(_)) => entries.skip_current_dir(),
                    (false, _) => {}
                }
                (
                    entry.path().to_owned(),
                    entry.depth(),
                    skipped.map(String::from),
                )
            }
            Err(error) => {
                let reason = error
                    .io_error()
                    .map_or("a link in a loop".into(), |e| e.to_string());
                (
                    error.path().unwrap_or(folder).to_owned(),
                    error.depth().max(1),
                    Some(reason),
                )
            }
        };
        let name = last_components(&path, depth);
        let subfolder = name.split_once('/').map(|(first, _)| first.to_owned());
        let label = subfolder.or_else(|| folder_label.clone());
        files.push(InputFile {
            path,
            name,
            in_folder: true,
            label,
            skipped,
        });
    }
}

fn is_run(folder: &Path) -> bool {
    folder.join("run.json").is_file() && folder.join("model").is_dir()
}

/// It may be this very job's, which the user need not hear of.
fn is_unfinished_run(entry: &walkdir::DirEntry) -> bool {
    (entry.file_name().to_string_lossy()).starts_with(".redian-partial-")
}

fn why_skipped(entry: &walkdir::DirEntry) -> Option<&'static str> {
    let (name, kind) = (entry.file_name().to_string_lossy(), entry.file_type());
    let exists = |path: &str| entry.path().with_file_name(path).exists();
    skip_reason(&name, kind.is_dir(), exists).or_else(|| match kind.is_dir() {
        true => is_run(entry.path()).then_some(EARLIER_RUN),
        false => (!kind.is_file()).then_some("not a regular file"),
    })
}

/// For a file or folder on disk or in an archive. `exists` takes a file's path from beside it.
pub(crate) fn skip_reason(
    name: &str,
    is_folder: bool,
    exists: impl Fn(&str) -> bool,
) -> Option<&'static str> {
    if name.starts_with('.')
        || name.starts_with("~$")
        || name == "__MACOSX"
        || is_desktop_file(name)
    {
        Some("hidden or temporary")
    } else if is_folder {
        let holds = |file| exists(&format!("{name}/{file}"));
        (holds("run.json") && holds("hotspots.csv")).then_some(EARLIER_RUN)
    } else {
        let is_exported = EXPORTED.contains(&name) && EXPORTED[..2].iter().all(|file| exists(file));
        is_exported.then_some("written by `redian export`")
    }
}

/// Two files called `savedrecs.txt` become `2023/savedrecs.txt` and `2024/savedrecs.txt`.
fn lengthen_shared_names(files: &mut [InputFile]) {
    loop {
        let mut first_path: HashMap<String, (PathBuf, bool)> = HashMap::new();
        for file in files.iter() {
            let (path, shared) = first_path
                .entry(file.name.clone())
                .or_insert_with(|| (file.path.clone(), false));
            *shared |= *path != file.path;
        }
        let mut changed = false;
        for file in files
            .iter_mut()
            .filter(|file| first_path[&file.name].1 && !file.is_stdin())
        {
            let longer = last_components(&file.path, file.name.split('/').count() + 1);
            changed |= longer != file.name;
            file.name = longer;
        }
        if !changed {
            return;
        }
    }
}

fn last_components(path: &Path, count: usize) -> String {
    let names = path
        .components()
        .rev()
        .filter_map(|component| match component {
            Component::Normal(name) => Some(name.to_string_lossy()),
            _ => None,
        });
    let mut names: Vec<_> = names.take(count).collect();
    names.reverse();
    names.join("/")
}
