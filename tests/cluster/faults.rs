//! Processes die, freeze, come and go in the middle of training, and the model stays the same.

use std::io;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use super::{Cluster, Process};
use crate::harness::Scratch;

const CHECKPOINT: u32 = 500;
/// Hundreds of sweeps lie between the two, so that a fault lands there on a busy machine too.
const NEXT_CHECKPOINT: u32 = 2 * CHECKPOINT;
const SWEEPS: u32 = NEXT_CHECKPOINT + 10;

fn job(sweeps: u32) -> String {
    format!("planted.txt --pretokenized --topics 6 --shard-size 10 --sweeps {sweeps}")
}

struct Trial<'a> {
    cluster: Cluster<'a>,
    submit: Process,
}

impl<'a> Trial<'a> {
    fn cluster(scratch: &'a Scratch, lease: u32) -> Cluster<'a> {
        scratch.ok(&format!("mine {} --out local", job(SWEEPS)));
        scratch.ok(&format!("mine {} --out checkpoint", job(CHECKPOINT)));
        let alpha = |run| scratch.json(&format!("{run}/run.json"))["alpha"].take();
        let (saved, last) = (alpha("checkpoint"), alpha("local"));
        assert!(
            saved[0] != saved[1] && saved != last,
            "priors change before and after it"
        );
        Cluster::start(
            scratch,
            &format!("--checkpoint-every {CHECKPOINT} --lease {lease}"),
        )
    }

    /// Returns a little after the checkpoint, when all these workers have sampled.
    fn begin(cluster: Cluster<'a>, workers: &[&str]) -> Self {
        let submit = cluster.background(&format!("submit {} --out remote", job(SWEEPS)));
        cluster.wait_for_sweep(CHECKPOINT + 3);
        let trial = Self { cluster, submit };
        trial.assert_sampled(workers);
        trial
    }

    #[track_caller]
    fn assert_sampled(&self, workers: &[&str]) {
        for worker in workers {
            assert!(
                self.cluster.sampled_by(worker) > 0,
                "{worker} sampled nothing"
            );
        }
    }

    #[track_caller]
    fn assert_fell_between_checkpoints(&self) {
        let line = self
            .cluster
            .coordinator
            .wait_for("returning to the checkpoint");
        let (from, to) = (field(&line, "from"), field(&line, "sweep"));
        assert!(
            CHECKPOINT <= to && to < from && from < NEXT_CHECKPOINT,
            "{line}"
        );
    }

    #[track_caller]
    fn finish(&mut self) {
        self.submit.finish().succeeded();
        let next = format!("checkpoint job=1 fit=0 sweep={NEXT_CHECKPOINT}");
        self.cluster.coordinator.wait_for(&next);
        self.cluster.scratch.assert_same_results("local", "remote");
    }
}

/// A number in a line of the log.
fn field(line: &str, name: &str) -> u32 {
    let rest = line.split_once(&format!(" {name}=")).expect(line).1;
    rest.split_whitespace().next().unwrap().parse().unwrap()
}

fn last_sweep(log: &str) -> u32 {
    field(
        log.lines().rfind(|line| line.contains("swept")).unwrap(),
        "sweep",
    )
}

#[test]
fn a_worker_is_killed() {
    let scratch = Scratch::with_planted();
    let cluster = Trial::cluster(&scratch, 4);
    let mut workers = ["a", "b", "c"].map(|name| cluster.worker(name));
    let mut trial = Trial::begin(cluster, &["a", "b", "c"]);
    workers[1].kill();
    trial.assert_fell_between_checkpoints();
    trial.finish();
}

#[test]
fn all_workers_are_killed() {
    let scratch = Scratch::with_planted();
    let cluster = Trial::cluster(&scratch, 4);
    let workers = ["a", "b"].map(|name| cluster.worker(name));
    let mut trial = Trial::begin(cluster, &["a", "b"]);
    drop(workers);
    trial.assert_fell_between_checkpoints();
    trial.submit.wait_for("waiting for a worker");
    let _heir = trial.cluster.worker("c");
    trial.finish();
    trial.assert_sampled(&["c"]);
}

#[test]
fn the_coordinator_is_killed() {
    let scratch = Scratch::with_planted();
    let cluster = Trial::cluster(&scratch, 10);
    let _workers = ["a", "b"].map(|name| cluster.worker(name));
    let mut trial = Trial::begin(cluster, &["a", "b"]);
    trial.cluster.coordinator.kill();
    let reached = last_sweep(&trial.cluster.coordinator.log());
    trial.submit.wait_for("Lost the coordinator");
    trial.cluster.restart();
    trial.finish();
    let resumed = field(&trial.cluster.coordinator.wait_for(" training"), "sweep");
    assert!(CHECKPOINT <= resumed && resumed < reached && reached < NEXT_CHECKPOINT);
    assert_eq!(
        trial.cluster.metric("redian_sweeps_total"),
        u64::from(SWEEPS - resumed)
    );
    for name in ["a", "b"] {
        trial
            .cluster
            .coordinator
            .wait_for(&format!("joined worker=\"{name}\""));
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "needs signals")]
fn a_worker_is_stopped_and_later_continued() {
    let scratch = Scratch::with_planted();
    let cluster = Trial::cluster(&scratch, 2);
    let workers = ["a", "b"].map(|name| cluster.worker(name));
    let mut trial = Trial::begin(cluster, &["a", "b"]);
    workers[0].signal("STOP");
    trial.assert_fell_between_checkpoints();
    let before = trial.cluster.sampled_by("a");
    // The other waits meanwhile, so that the job cannot end before the first is back.
    workers[1].signal("STOP");
    workers[0].signal("CONT");
    let back = || {
        (trial
            .cluster
            .coordinator
            .log()
            .matches("joined worker=\"a\"")
            .count()
            > 1)
        .then_some(())
    };
    super::wait_until(|| "the worker's return".into(), back);
    workers[1].signal("CONT");
    trial.finish();
    assert!(trial.cluster.sampled_by("a") > before);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs signals")]
fn a_worker_joins_late() {
    let scratch = Scratch::with_planted();
    let cluster = Trial::cluster(&scratch, 30);
    let first = cluster.worker("a");
    let mut trial = Trial::begin(cluster, &["a"]);
    first.signal("STOP");
    let _late = trial.cluster.worker("b");
    first.signal("CONT");
    trial.finish();
    trial.assert_sampled(&["b"]);
    let moved = field(
        &trial.cluster.coordinator.wait_for("moving a shard"),
        "sweep",
    );
    assert!(CHECKPOINT < moved && moved < NEXT_CHECKPOINT);
    assert_eq!(
        trial.cluster.metric("redian_sweeps_total"),
        u64::from(SWEEPS)
    );
}

/// Passes connections on to `target`. Returns its own address, and the connections so far.
fn relay(target: String) -> (String, Arc<Mutex<Vec<TcpStream>>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let connections = Arc::new(Mutex::new(Vec::new()));
    let list = connections.clone();
    thread::spawn(move || {
        for near in listener.incoming().flatten() {
            let Ok(far) = TcpStream::connect(&target) else {
                return;
            };
            for (from, to) in [(&near, &far), (&far, &near)] {
                let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                to.set_nodelay(true).unwrap();
                thread::spawn(move || io::copy(&mut from, &mut to));
            }
            list.lock().unwrap().extend([near, far]);
        }
    });
    (address, connections)
}

#[test]
fn a_broken_connection_costs_no_sweep() {
    let scratch = Scratch::with_planted();
    let cluster = Trial::cluster(&scratch, 30);
    let (address, connections) = relay(cluster.address().to_owned());
    let command = format!("worker --threads 1 --name a --coordinator {address}");
    let _worker = Process::start(&scratch, scratch.command(&command));
    let mut trial = Trial::begin(cluster, &["a"]);
    for connection in connections.lock().unwrap().drain(..) {
        connection.shutdown(Shutdown::Both).ok();
    }
    trial.finish();
    let log = trial.cluster.coordinator.log();
    assert!(last_sweep(log.split_once("reconnected").unwrap().0) < NEXT_CHECKPOINT);
    assert_eq!(
        trial.cluster.metric("redian_sweeps_total"),
        u64::from(SWEEPS)
    );
}

#[test]
#[cfg_attr(not(unix), ignore = "needs signals")]
fn sigterm_lets_a_worker_hand_over() {
    let scratch = Scratch::with_planted();
    let cluster = Trial::cluster(&scratch, 30);
    let mut workers = ["a", "b"].map(|name| cluster.worker(name));
    let mut trial = Trial::begin(cluster, &["a", "b"]);
    workers[1].signal("STOP");
    workers[0].signal("TERM");
    workers[0].wait_for("handing over");
    workers[1].signal("CONT");
    workers[0].finish().succeeded();
    trial.finish();
    let log = trial.cluster.coordinator.log();
    assert!(last_sweep(log.split_once("left worker=\"a\"").unwrap().0) < NEXT_CHECKPOINT);
    assert_eq!(
        trial.cluster.metric("redian_sweeps_total"),
        u64::from(SWEEPS)
    );
}

#[test]
#[cfg_attr(not(unix), ignore = "needs signals")]
fn sigterm_lets_the_coordinator_save() {
    let scratch = Scratch::with_planted();
    let cluster = Trial::cluster(&scratch, 30);
    let worker = cluster.worker("a");
    let mut trial = Trial::begin(cluster, &["a"]);
    worker.signal("STOP");
    trial.cluster.coordinator.signal("TERM");
    trial.cluster.coordinator.wait_for("stopping");
    worker.signal("CONT");
    let reached = last_sweep(&trial.cluster.coordinator.finish().succeeded().stderr);
    trial.cluster.restart();
    trial.finish();
    assert!(CHECKPOINT < reached && reached < NEXT_CHECKPOINT);
    assert_eq!(
        trial.cluster.metric("redian_sweeps_total"),
        u64::from(SWEEPS - reached)
    );
}

#[test]
fn a_job_from_themes_outlives_its_coordinator_and_its_worker() {
    let scratch = Scratch::with_planted();
    let job = format!("{} --start themes", job(SWEEPS));
    scratch.ok(&format!("mine {job} --out local"));
    let mut cluster = Cluster::start(&scratch, &format!("--checkpoint-every {CHECKPOINT}"));
    let mut worker = cluster.worker("a");
    let mut submit = cluster.background(&format!("submit {job} --out remote"));
    cluster.wait_for_sweep(CHECKPOINT + 3);
    cluster.coordinator.kill();
    worker.kill();
    cluster.restart();
    let _worker = cluster.worker("b");
    submit.finish().succeeded();
    assert!((1..u64::from(SWEEPS)).contains(&cluster.metric("redian_sweeps_total")));
    scratch.assert_same_results("local", "remote");
}
