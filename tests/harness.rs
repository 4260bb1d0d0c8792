//! A scratch folder in which the real binary runs.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_redian");
pub const EXAMPLE: &str = include_str!("../examples/papers.jsonl");

/// A row of a CSV table, by column.
pub type Row = BTreeMap<String, String>;
/// Files' bytes, by their paths within a folder.
pub type Files = BTreeMap<String, Vec<u8>>;

pub struct Scratch(TempDir);

#[derive(Debug)]
pub struct Finished {
    /// `None` if a signal ended the process.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the example records as `papers.jsonl`.
    pub fn with_example() -> Self {
        let scratch = Self::new();
        scratch.write("papers.jsonl", EXAMPLE);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect(name)
    }

    #[track_caller]
    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    #[track_caller]
    pub fn table(&self, name: &str) -> Vec<Row> {
        rows(
            self.read(name)
                .strip_prefix('\u{feff}')
                .expect("a CSV file starts with a BOM"),
        )
    }

    /// Every file under a folder, hidden ones too.
    pub fn files(&self, folder: &str) -> Files {
        let mut files = Files::new();
        collect(&self.path(folder), "", &mut files);
        files
    }

    /// Asserts that two RUN folders hold the same bytes, but for `run.json`.
    #[track_caller]
    pub fn assert_same_results(&self, first: &str, second: &str) {
        let (expected, found) = (self.files(first), self.files(second));
        assert!(
            !expected.is_empty() && expected.keys().eq(found.keys()),
            "{first} and {second} hold different files"
        );
        for (name, bytes) in expected.iter().filter(|(name, _)| *name != "run.json") {
            assert!(
                *bytes == found[name],
                "{name} differs between {first} and {second}"
            );
        }
    }

    /// Any program, to be run in this folder without the developer's own settings of redian.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("REDIAN_"))
        {
            command.env_remove(name);
        }
        command
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// `redian` with arguments, which are split at white space.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(arguments.split_whitespace());
        command
    }

    /// Runs a call that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Finished {
        run(&mut self.command(arguments)).succeeded()
    }

    /// Runs a call that must end with `status`, and with a message that holds all of `phrases`.
    #[track_caller]
    pub fn fails(&self, arguments: &str, status: i32, phrases: &[&str]) -> Finished {
        run(&mut self.command(arguments)).failed(status, phrases)
    }

    /// Runs a call with `input` on its standard input.
    pub fn piped(&self, arguments: &str, input: impl AsRef<[u8]>) -> Finished {
        let mut child = self
            .command(arguments)
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap().into()
        })
    }
}

pub fn run(command: &mut Command) -> Finished {
    command.output().unwrap().into()
}

impl From<std::process::Output> for Finished {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("output is UTF-8");
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Finished {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn failed(self, status: i32, phrases: &[&str]) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        let (_, message) = self
            .stderr
            .split_once("error: ")
            .expect("an error is announced");
        for phrase in phrases {
            assert!(message.contains(phrase), "{phrase:?} is not in {message:?}");
        }
        self
    }

    /// Standard output as JSON Lines.
    pub fn json_lines(&self) -> Vec<serde_json::Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

pub fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

pub fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

/// A file of the public data that `REDIAN_DATA` points to. Without it, says that the test is skipped.
pub fn real_data(name: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("REDIAN_DATA");
    if folder.is_none() {
        skip(&format!("{name} in REDIAN_DATA, which is not set"));
    }
    Some(Path::new(&folder?).join(name))
}

/// Says that a test is skipped: directly, since the test runner swallows what a passing test prints.
pub fn skip(lacking: &str) {
    let _ = writeln!(std::io::stderr(), "skipped: a test needs {lacking}");
}

fn collect(folder: &Path, prefix: &str, files: &mut Files) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            files.insert(format!("{name}/"), Vec::new());
            collect(&entry.path(), &format!("{name}/"), files);
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
}
