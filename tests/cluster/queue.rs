//! The queue, and the state folder that keeps it.

use std::fs;
use std::path::Path;

use super::{Cluster, ENDLESS, QUICK, names};
use crate::harness::{BINARY, Scratch};

#[test]
fn jobs_wait_their_turn_and_can_be_cancelled_and_deleted() {
    let scratch = Scratch::with_planted();
    let mut cluster = Cluster::start(&scratch, "--max-waiting-jobs 3");
    let _worker = cluster.worker("a");
    let mut first = cluster.background(&format!("submit {ENDLESS}"));
    cluster.wait_for_sweep(1);
    for job in [QUICK, ENDLESS, QUICK] {
        cluster.ok(&format!("submit {job} --detach"));
    }
    cluster.fails(
        &format!("submit {QUICK}"),
        &["queue is full", "--max-waiting-jobs"],
    );
    assert_eq!(cluster.ok("jobs cancel 3").stdout, "job 3 is cancelled\n");

    cluster.restart();
    assert_eq!(
        cluster.states(),
        ["running", "queued", "cancelled", "queued"]
    );
    assert!(cluster.ok("jobs list").stdout.contains("waiting for job 1"));
    assert_eq!(cluster.metric("redian_jobs{state=\"queued\"}"), 2);
    first.wait_for("Lost the coordinator");
    cluster.ok("jobs cancel 1");
    first.finish().failed(1, &["job 1 was cancelled"]);
    cluster.ok("jobs watch 4");
    assert_eq!(cluster.states(), ["cancelled", "done", "cancelled", "done"]);
    assert_eq!(
        cluster.ok("jobs cancel 4").stdout,
        "job 4 is done; there was nothing to cancel\n"
    );
    cluster.fails("jobs fetch 1", &["job 1 was cancelled"]);
    assert_eq!(names(&scratch, "state/jobs"), ["2", "4"]);
    assert_eq!(
        names(&scratch, "state/jobs/4"),
        ["corpus", "job", "model-0"]
    );

    cluster.ok("jobs delete 4");
    assert_eq!(
        cluster.ok(&format!("submit {ENDLESS} --detach")).stdout,
        "5\n"
    );
    cluster.ok("jobs delete 5");
    assert_eq!(names(&scratch, "state/jobs"), ["2"]);
    for action in ["watch", "cancel", "delete", "fetch"] {
        cluster.fails(&format!("jobs {action} 4"), &["no job \"4\""]);
    }
    cluster.fails("jobs watch ../lock", &["no job \"../lock\""]);
    assert!(!scratch.path("hotspots").exists());
}

#[test]
#[cfg_attr(not(unix), ignore = "needs signals")]
fn an_interrupted_submit_leaves_its_job_running() {
    let scratch = Scratch::with_planted();
    let cluster = Cluster::start(&scratch, "");
    let mut submit = cluster.background(&format!("submit {QUICK}"));
    submit.wait_for("waiting for a worker");
    submit.signal("INT");
    assert!(
        submit
            .finish()
            .failed(1, &[])
            .stderr
            .contains("Job 1 goes on")
    );
    assert_eq!(cluster.states(), ["running"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs signals")]
fn a_waiting_client_takes_no_other_job_for_its_own() {
    let scratch = Scratch::with_planted();
    scratch.write("other.txt", "a b\nc d\n");
    let mut cluster = Cluster::start(&scratch, "");
    let mut submit = cluster.background(&format!("submit {QUICK}"));
    submit.wait_for("waiting for a worker");
    submit.signal("STOP");
    cluster.coordinator.kill();
    fs::remove_dir_all(scratch.path("state")).unwrap();
    cluster.restart();
    assert_eq!(
        cluster
            .ok("submit other.txt --pretokenized --detach")
            .stdout,
        "1\n"
    );
    submit.signal("CONT");
    submit.finish().failed(1, &["came back without job 1"]);
}

#[test]
fn a_job_that_cannot_be_done_fails_as_mine_does_and_the_queue_goes_on() {
    let scratch = Scratch::with_planted();
    let cluster = Cluster::start(&scratch, "");
    let _worker = cluster.worker("a");
    let job = "planted.txt --pretokenized --topics 900";
    let local = scratch.fails(&format!("mine {job}"), 1, &[]).stderr;
    cluster.fails(
        &format!("submit {job}"),
        &[local.split_once("error: ").unwrap().1],
    );
    scratch.fails(
        &cluster.call("submit planted.txt --topics 0"),
        2,
        &["topics"],
    );
    cluster.fails("submit planted.txt missing.txt", &["missing.txt"]);
    cluster.ok(&format!("submit {QUICK}"));
    assert_eq!(cluster.states(), ["failed", "done"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_fails_one_job_and_loses_no_other() {
    let scratch = Scratch::with_planted();
    let cluster = Cluster::start(&scratch, "");
    for _ in 0..2 {
        cluster.ok(&format!("submit {QUICK} --detach"));
    }
    std::os::unix::fs::symlink("/dev/full", scratch.path("state/jobs/1/work/draft")).unwrap();
    let _worker = cluster.worker("a");
    cluster.fails(
        "jobs watch 1",
        &["job 1 failed", "state disk is full", "jobs delete"],
    );
    cluster.ok("jobs watch 2");
    assert_eq!(names(&scratch, "state/jobs"), ["2"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs ulimit")]
fn an_upload_that_the_disk_cannot_take_is_refused_and_loses_no_job() {
    let scratch = Scratch::with_planted();
    scratch.write("large.txt", scratch.read("planted.txt").repeat(30));
    // Past this size, of half a megabyte or one, a write fails as it does on a full disk.
    let limited = "trap '' XFSZ; ulimit -f 1024; exec \"$0\" \"$@\"";
    let mut shell = scratch.program("sh");
    shell.args(["-c", limited, BINARY]);
    let cluster = Cluster::start_through(&scratch, shell, "", "127.0.0.1:0");
    cluster.ok(&format!("submit {QUICK} --detach"));
    cluster.fails(
        "submit large.txt --pretokenized",
        &["state disk is full", "jobs delete"],
    );
    assert!(names(&scratch, "state/uploads").is_empty());
    let _worker = cluster.worker("a");
    cluster.ok(&format!("submit {QUICK}"));
    assert_eq!(cluster.states(), ["done", "done"]);
}

#[test]
fn damaged_files_cost_time_or_their_own_job() {
    let scratch = Scratch::with_planted();
    scratch.ok(&format!("mine {QUICK} --out local"));
    let mut cluster = Cluster::start(&scratch, "");
    for _ in 0..3 {
        cluster.ok(&format!("submit {QUICK} --detach"));
    }
    for file in [
        "1/work/records",
        "2/work/shards",
        "3/work/checkpoint",
        "3/work/vocabulary",
    ] {
        scratch.write(&format!("state/jobs/{file}"), "damaged beyond repair");
    }
    scratch.write(
        "state/jobs/9/work/records",
        "of a job that never got its row",
    );
    scratch.write(
        "state/uploads/x/work/records",
        "of an upload that was under way",
    );
    cluster.restart();
    let _worker = cluster.worker("a");
    cluster.fails("jobs watch 1", &["work/records"]);
    for job in [2, 3] {
        cluster.ok(&format!("jobs watch {job}"));
        cluster.ok(&format!("jobs fetch {job} --out remote"));
        scratch.assert_same_results("local", "remote");
    }
    cluster.fails("jobs watch 9", &["missing or damaged", "jobs delete 9"]);
    assert_eq!(names(&scratch, "state/jobs"), ["2", "3", "9"]);
    assert!(names(&scratch, "state/uploads").is_empty());
}

#[test]
fn a_folder_that_is_in_use_newer_or_foreign_is_refused() {
    let scratch = Scratch::new();
    let start = |state| format!("coordinator --listen 127.0.0.1:0 --state {state}");
    let mut cluster = Cluster::start(&scratch, "");
    scratch.fails(&start("state"), 1, &["another coordinator", "state"]);
    let same_port = format!("coordinator --state other --listen {}", cluster.address());
    scratch.fails(&same_port, 1, &["cannot listen", cluster.address()]);
    cluster.coordinator.kill();

    // SQLite's header holds `user_version` in the four bytes from 60.
    let mut database = fs::read(scratch.path("state/jobs.sqlite")).unwrap();
    database[63] += 1;
    scratch.write("state/jobs.sqlite", database);
    scratch.fails(&start("state"), 1, &["format 3", "upgrade"]);

    scratch.write("mine/uploads/thesis.txt", "the user's own");
    scratch.fails(&start("mine"), 1, &["a folder of its own"]);
    assert_eq!(names(&scratch, "mine/uploads"), ["thesis.txt"]);
}

/// The folder that `tests/fixtures/make-state.sh` made, as an earlier release left it.
#[test]
fn a_folder_of_any_format_keeps_its_result_and_its_unfinished_job_starts_from_its_records() {
    ["state-1", "state-2"].into_iter().for_each(resume_fixture);
}

fn resume_fixture(name: &str) {
    let scratch = Scratch::new();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name);
    // A build for Wine has this path without its drive.
    let fixture = std::path::absolute(fixture).unwrap();
    for (name, bytes) in scratch.files(fixture.to_str().unwrap()) {
        match name.ends_with('/') {
            true => fs::create_dir_all(scratch.path(&format!("state/{name}"))).unwrap(),
            false => scratch.write(&format!("state/{name}"), bytes),
        }
    }
    assert!(scratch.path("state/jobs/3/work/checkpoint").exists());
    let cluster = Cluster::start(&scratch, "");
    cluster.coordinator.wait_for("running job=3");
    let fetched = cluster.ok("jobs fetch 2 --out earlier");
    let has_papers = name != "state-1";
    assert_eq!(fetched.stderr.contains("the run stores none"), !has_papers);
    assert_eq!(
        scratch.files("earlier/model"),
        scratch.files("state/jobs/2/model-0")
    );
    assert_eq!(scratch.json("earlier/run.json")["settings"]["seed"], 7);

    let _worker = cluster.worker("a");
    cluster.ok("jobs watch 3");
    assert_eq!(cluster.states(), ["cancelled", "done", "done"]);
    assert_eq!(cluster.metric("redian_sweeps_total"), 500);
    cluster.ok("jobs fetch 3 --out remote");
    fs::copy(scratch.path("state/input.txt"), scratch.path("input.txt")).unwrap();
    let flag = if has_papers { "" } else { "--no-corpus" };
    scratch.ok(&format!(
        "mine input.txt --pretokenized --topics 2 --sweeps 500 --seed 7 {flag} --out local"
    ));
    // The fixture's papers lack the columns that were added since, which read as empty.
    if has_papers {
        scratch.ok("mine --from remote --out again");
        scratch.assert_same_results("local", "again");
        for run in ["local", "remote"] {
            fs::remove_dir_all(scratch.path(&format!("{run}/corpus"))).unwrap();
        }
    }
    scratch.assert_same_results("local", "remote");
}
