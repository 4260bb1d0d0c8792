//! The folder with the app's uploads and runs, and the other runs that the user has opened.
//!
//! The page knows a RUN only by its id, so it can name no other path.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use redian_engine::{Error, Result};
use redian_model::{layout, real_path};
use serde::Serialize;

use crate::problem::{Problem, Reply};
use crate::uploads::{self, Uploads};

const RECENT: &str = "recent.txt";
const MOST_RECENT: usize = 30;

pub struct Home {
    pub folder: PathBuf,
    pub uploads: Uploads,
}

#[derive(Clone, Serialize)]
pub struct Run {
    pub id: String,
    pub name: String,
    #[serde(skip)]
    pub path: PathBuf,
    /// When it last changed, in seconds since 1970.
    changed: u64,
}

fn hash(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

impl Run {
    pub fn at(path: PathBuf) -> Self {
        let changed = fs::metadata(path.join(layout::RUN_JSON))
            .and_then(|file| file.modified())
            .ok();
        Self {
            id: hash(&path),
            name: path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            changed: changed
                .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
                .map_or(0, |time| time.as_secs()),
            path,
        }
    }

    /// Changes when it is trained again or updated.
    pub fn model_version(&self) -> String {
        hash((
            &self.path,
            fs::read(self.path.join(layout::MODEL).join(layout::MANIFEST)).ok(),
        ))
    }

    /// Changes with anything that is shown of it.
    pub fn version(&self) -> String {
        hash((
            self.model_version(),
            [layout::EDITS, layout::RUN_JSON].map(|name| fs::read(self.path.join(name)).ok()),
        ))
    }

    /// The files that redian wrote in it. A link, which may lead anywhere, is none of them.
    pub fn files(&self) -> Vec<String> {
        let is_inside = |name: &String| {
            real_path(&self.path.join(name))
                .is_ok_and(|path| path.starts_with(&self.path) && path.is_file())
        };
        layout::drawn().filter(is_inside).collect()
    }
}

impl Home {
    pub fn new(given: Option<PathBuf>) -> Result<Self> {
        let usual = || Some(dirs::document_dir().or_else(dirs::home_dir)?.join("redian"));
        let folder = given
            .or_else(usual)
            .ok_or_else(|| Error::usage("this system has no home folder; name one with --home"))?;
        let folder = fs::create_dir_all(&folder)
            .and_then(|()| real_path(&folder))
            .map_err(Error::io("create", &folder))?;
        Ok(Self {
            uploads: Uploads::new(folder.join(uploads::FOLDER)),
            folder,
        })
    }

    fn recent(&self) -> Vec<String> {
        fs::read_to_string(self.folder.join(RECENT))
            .unwrap_or_default()
            .lines()
            .map(String::from)
            .collect()
    }

    /// Adds a RUN from elsewhere to the list, and returns its id.
    pub fn remember(&self, run: &Path) -> Result<String> {
        let path = real_path(run).map_err(Error::io("read", run))?;
        let mut lines = self.recent();
        lines.retain(|line| Path::new(line) != path);
        lines.insert(0, path.to_string_lossy().into_owned());
        lines.truncate(MOST_RECENT);
        let list = self.folder.join(RECENT);
        fs::write(&list, lines.join("\n")).map_err(Error::io("write", &list))?;
        Ok(Run::at(path).id)
    }

    /// The one that changed last comes first.
    pub fn runs(&self) -> Vec<Run> {
        let own = fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let mut paths = Vec::from_iter(
            own.chain(self.recent().into_iter().map(PathBuf::from))
                .filter(|path| layout::is_run(path)),
        );
        paths.sort();
        paths.dedup();
        let mut runs = Vec::from_iter(paths.into_iter().map(Run::at));
        runs.sort_by_key(|run| !run.changed);
        runs
    }

    pub fn run(&self, id: &str) -> Reply<Run> {
        self.runs()
            .into_iter()
            .find(|run| run.id == id)
            .ok_or_else(Problem::missing)
    }

    /// A new RUN never replaces an earlier one.
    pub fn new_run(&self, name: &str) -> Run {
        Run::at(uploads::unused(
            &self.folder,
            &uploads::safe_name(if name.trim().is_empty() {
                "hotspots"
            } else {
                name
            }),
            "",
        ))
    }
}
