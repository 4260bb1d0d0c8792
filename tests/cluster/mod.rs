//! Real coordinators and workers, on ports of 127.0.0.1 that the system picks.

mod access;
mod damage;
mod faults;
mod protocol;
mod queue;
mod results;

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::harness::{Finished, Scratch};

/// A short job on the corpus of `Scratch::with_planted`, and one that only ends if it is made to.
const QUICK: &str = "planted.txt --pretokenized --topics 5 --sweeps 40 --shard-size 10";
const ENDLESS: &str = "planted.txt --pretokenized --topics 5 --sweeps 100000";

#[track_caller]
fn wait_until<T>(what: impl Fn() -> String, mut found: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(
            start.elapsed().as_secs() < 180,
            "waited in vain for {}",
            what()
        );
        sleep(Duration::from_millis(5));
    }
}

/// A `redian` in the background, with all its output in one file. Dropping it is `kill -9`.
struct Process {
    child: Child,
    log: PathBuf,
}

impl Process {
    fn start(scratch: &Scratch, mut command: Command) -> Self {
        let unused = |n| Some(scratch.path(&format!("{n}.log"))).filter(|path| !path.exists());
        let log = (0..).find_map(unused).unwrap();
        let file = File::create(&log).unwrap();
        command.env("REDIAN_LOG", "debug");
        let child = command.stdout(file.try_clone().unwrap()).stderr(file);
        let child = child.spawn().unwrap();
        Self { child, log }
    }

    fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into_owned()
    }

    /// Returns what follows `phrase` in the first whole line that has it.
    #[track_caller]
    fn wait_for(&self, phrase: &str) -> String {
        let rest = || {
            Some(
                self.log()
                    .split_once(phrase)?
                    .1
                    .split_once('\n')?
                    .0
                    .to_owned(),
            )
        };
        wait_until(|| format!("{phrase:?} in:\n{}", self.log()), rest)
    }

    fn signal(&self, name: &str) {
        let script = format!("kill -s {name} {}", self.child.id());
        let sent = Command::new("sh").args(["-c", &script]).status();
        assert!(sent.unwrap().success());
    }

    #[track_caller]
    fn finish(&mut self) -> Finished {
        let what = format!("the end of:\n{}", self.log());
        let status = wait_until(|| what.clone(), || self.child.try_wait().unwrap());
        Finished {
            status: status.code(),
            stdout: String::new(),
            stderr: self.log(),
        }
    }

    fn kill(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A coordinator whose state is in the scratch folder's `state`.
struct Cluster<'a> {
    scratch: &'a Scratch,
    coordinator: Process,
    flags: String,
    url: String,
    metrics: String,
    /// What every client and worker is given besides the URL.
    access: &'a str,
}

impl<'a> Cluster<'a> {
    fn start(scratch: &'a Scratch, flags: &str) -> Self {
        Self::start_through(scratch, scratch.command(""), flags, "127.0.0.1:0")
    }

    /// `command` runs `redian` with the arguments that are added to it.
    fn start_through(
        scratch: &'a Scratch,
        mut command: Command,
        flags: &str,
        address: &str,
    ) -> Self {
        let always = "--state state --threads 1 --metrics-listen 127.0.0.1:0";
        let arguments = format!("coordinator {always} --listen {address} {flags}");
        command.args(arguments.split_whitespace());
        let coordinator = Process::start(scratch, command);
        Self {
            url: coordinator.wait_for("listening on "),
            metrics: coordinator.wait_for("metrics on http://"),
            flags: flags.to_owned(),
            scratch,
            coordinator,
            access: "",
        }
    }

    /// Kills the coordinator if it still runs, and starts another in its place.
    fn restart(&mut self) {
        self.coordinator.kill();
        let command = self.scratch.command("");
        *self = Self::start_through(self.scratch, command, &self.flags, self.address());
    }

    fn address(&self) -> &str {
        self.url.split_once("://").unwrap().1
    }

    fn call(&self, arguments: &str) -> String {
        format!("{arguments} --coordinator {} {}", self.url, self.access)
    }

    #[track_caller]
    fn ok(&self, arguments: &str) -> Finished {
        self.scratch.ok(&self.call(arguments))
    }

    #[track_caller]
    fn fails(&self, arguments: &str, phrases: &[&str]) {
        self.scratch.fails(&self.call(arguments), 1, phrases);
    }

    fn background(&self, arguments: &str) -> Process {
        Process::start(self.scratch, self.scratch.command(&self.call(arguments)))
    }

    /// Returns once the coordinator knows the worker.
    fn worker(&self, name: &str) -> Process {
        let worker = self.background(&format!("worker --threads 1 --name {name}"));
        self.coordinator
            .wait_for(&format!("joined worker=\"{name}\""));
        worker
    }

    fn jobs(&self) -> Vec<serde_json::Value> {
        self.ok("jobs list --json").json_lines()
    }

    fn states(&self) -> Vec<String> {
        let state = |job: &serde_json::Value| job["state"].as_str().unwrap().to_owned();
        self.jobs().iter().map(state).collect()
    }

    /// 0 for one that has not been counted yet.
    fn metric(&self, name: &str) -> u64 {
        let mut stream = TcpStream::connect(self.metrics.trim_end_matches("/metrics")).unwrap();
        stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
        let mut page = String::new();
        stream.read_to_string(&mut page).unwrap();
        let value = |line: &str| line.strip_prefix(name)?.trim().parse().ok();
        page.lines().find_map(value).unwrap_or(0)
    }

    fn sampled_by(&self, worker: &str) -> u64 {
        self.metric(&format!(
            "redian_sampled_tokens_total{{worker=\"{worker}\"}}"
        ))
    }

    fn wait_for_sweep(&self, sweep: u32) {
        let what = || format!("sweep {sweep} in:\n{}", self.coordinator.log());
        let reached = || self.metric("redian_sweeps_total") >= sweep.into();
        wait_until(what, || reached().then_some(()));
    }
}

/// The names in a folder of the scratch folder.
fn names(scratch: &Scratch, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(scratch.path(folder)).unwrap().flatten();
    let mut names: Vec<_> = entries
        .map(|entry| entry.file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}
