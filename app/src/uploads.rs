//! The files that the user has dropped on the page.
//!
//! They gather in a numbered folder, and stay there when a job has used them, so that the command
//! which the page shows can be run again. The next files then start the next folder.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use axum::body::Body;
use axum::http::StatusCode;
use redian_engine::{Error, Result};
use tokio_stream::StreamExt;

use crate::problem::{Problem, Reply};

pub const FOLDER: &str = "uploads";
pub const MOST_BYTES: u64 = 2_000_000_000;
const MOST_FILES: usize = 5000;
const LONGEST_NAME_BYTES: usize = 200;

pub struct Uploads(PathBuf);

/// A name that every system takes, and that is one visible file.
pub fn safe_name(name: &str) -> String {
    let name = name.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_");
    // The end has the extension.
    let start = (name.len().saturating_sub(LONGEST_NAME_BYTES)..)
        .find(|&at| name.is_char_boundary(at))
        .unwrap_or(0);
    let name = name[start..].trim_matches(['.', ' ']);
    let stem = name
        .split('.')
        .next()
        .unwrap_or_default()
        .trim_end()
        .to_lowercase();
    let is_device = ["", "con", "prn", "aux", "nul", "com", "lpt", FOLDER]
        .contains(&stem.trim_end_matches(|c: char| c.is_ascii_digit()));
    format!(
        "{}{name}",
        if is_device && !stem.starts_with(|c: char| c.is_ascii_digit()) {
            "_"
        } else {
            ""
        }
    )
}

/// A path in `folder` that nothing has yet. Databases give every download the same name.
pub fn unused(folder: &Path, stem: &str, ending: &str) -> PathBuf {
    let numbered = (2..).map(|number| format!("{stem} ({number}){ending}"));
    let mut paths = [format!("{stem}{ending}")]
        .into_iter()
        .chain(numbered)
        .map(|name| folder.join(name));
    paths
        .find(|path| path.symlink_metadata().is_err())
        .expect("the names never end")
}

impl Uploads {
    pub fn new(folder: PathBuf) -> Self {
        Self(folder)
    }

    fn last_number(&self) -> u64 {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        entries
            .filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok())
            .max()
            .unwrap_or(1)
            .into()
    }

    /// The folder of the files that no job has used yet.
    pub fn waiting(&self) -> PathBuf {
        self.0.join(self.last_number().to_string())
    }

    /// Their names and sizes.
    pub fn list(&self) -> Vec<(String, u64)> {
        let entries = fs::read_dir(self.waiting()).into_iter().flatten().flatten();
        let mut files = Vec::from_iter(entries.filter_map(|entry| {
            Some((
                entry.file_name().into_string().ok()?,
                entry.metadata().ok()?.len(),
            ))
        }));
        files.sort();
        files
    }

    pub fn mark_used(&self) -> Result<()> {
        let next = self.0.join((self.last_number() + 1).to_string());
        fs::create_dir_all(&next).map_err(Error::io("create", &next))
    }

    /// Removes the file of this name, or all.
    pub fn remove(&self, name: Option<&str>) -> Result<()> {
        let names = self
            .list()
            .into_iter()
            .map(|file| file.0)
            .filter(|other| name.is_none_or(|name| name == other));
        names
            .map(|name| self.waiting().join(name))
            .try_for_each(|path| fs::remove_file(&path).map_err(Error::io("remove", &path)))
    }

    pub fn scratch(&self) -> Result<tempfile::TempDir> {
        tempfile::tempdir_in(&self.0).map_err(Error::io("write in", &self.0))
    }

    /// The file appears only when all of it has come.
    pub async fn receive(&self, name: &str, announced: Option<u64>, body: Body) -> Reply<()> {
        let too_much = || {
            let gigabytes = MOST_BYTES / 1_000_000_000;
            Problem::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                format!(
                    "The app takes up to {MOST_FILES} files of up to {gigabytes} GB each. Put them in a zip archive, or use `redian mine`."
                ),
                format!(
                    "最多可上传 {MOST_FILES} 个文件，每个不超过 {gigabytes} GB。请将其压缩为 zip，或使用 redian mine 命令。"
                ),
            )
        };
        let folder = self.waiting();
        if announced > Some(MOST_BYTES)
            || fs::read_dir(&folder).map_or(0, Iterator::count) >= MOST_FILES
        {
            return Err(too_much());
        }
        let unwritable = |cause: std::io::Error| {
            let place = self.0.display();
            Problem::new(
                StatusCode::INSUFFICIENT_STORAGE,
                format!(
                    "Cannot save {name} in {place}: {cause}. If the disk is full, free some space and add the file again."
                ),
                format!(
                    "无法将 {name} 保存到 {place}：{cause}。若磁盘已满，请腾出空间后重新添加。"
                ),
            )
        };
        let mut file = fs::create_dir_all(&folder)
            .and_then(|()| tempfile::NamedTempFile::new_in(&self.0))
            .map_err(unwritable)?;
        let (mut chunks, mut bytes, mut written) = (body.into_data_stream(), 0, Ok(()));
        while let Some(chunk) = chunks.next().await {
            let chunk = chunk.map_err(|error| {
                Error::Failed(format!("the upload of {name} broke off: {error}"))
            })?;
            bytes += chunk.len() as u64;
            if bytes > MOST_BYTES {
                return Err(too_much());
            }
            // A browser reads no answer until it has sent everything.
            written = written.and_then(|()| file.as_file_mut().write_all(&chunk));
        }
        written
            .and_then(|()| file.as_file().sync_all())
            .map_err(unwritable)?;
        let name = safe_name(name);
        let (stem, ending) = name.split_at(name.find('.').unwrap_or(name.len()));
        file.persist_noclobber(unused(&folder, stem, ending))
            .map(drop)
            .map_err(|error| unwritable(error.error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leaves_the_folder_hides_or_is_a_device() {
        let long = "热".repeat(300) + ".csv";
        for name in [
            "../../x", "..", "", "C:\\x", ".hidden", "NUL.txt", "com1", "a/b\0", &long,
        ] {
            let safe = safe_name(name);
            assert!(
                Path::new(&safe).components().count() == 1
                    && !safe.starts_with('.')
                    && safe.len() < 255,
                "{safe}"
            );
            assert!(
                !["nul.txt", "com1"].contains(&&*safe.to_lowercase())
                    && !safe.contains(['\\', ':', '\0'])
            );
        }
        assert_eq!(
            [safe_name("知网 2024.txt"), safe_name("2024.ris")],
            ["知网 2024.txt", "2024.ris"]
        );
        assert!(safe_name(&long).ends_with("热.csv"));
    }
}
