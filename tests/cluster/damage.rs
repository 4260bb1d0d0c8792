//! Each file of a coordinator's state is damaged in turn. The result is the same bytes or a clear
//! refusal, and no finished model is removed.

use std::fs;

use super::{Cluster, names};
use crate::harness::{Files, Scratch, run};

const JOB: &str = "planted.txt --pretokenized --topics 3 --sweeps 300 --shard-size 200";

#[derive(Clone, Copy, Debug)]
enum Damage {
    Emptied,
    Cut,
    Flipped,
    Removed,
}

/// The state of a coordinator that was killed with job 1 done, and job 2 past a checkpoint.
fn interrupted_state(scratch: &Scratch) -> Option<Files> {
    let _ = fs::remove_dir_all(scratch.path("state"));
    let mut cluster = Cluster::start(scratch, "--checkpoint-every 20");
    let _worker = cluster.worker("a");
    cluster.ok(&format!("submit {JOB} --out expected"));
    let mut submit = cluster.background(&format!("submit {JOB} --detach"));
    cluster.coordinator.wait_for("checkpoint job=2");
    cluster.coordinator.kill();
    submit.kill();
    let mut state = scratch.files("state");
    state.retain(|name, _| !name.ends_with('/') && !name.ends_with("journal"));
    // On a busy machine, the job may end before the kill comes.
    state
        .contains_key("jobs/2/work/checkpoint")
        .then_some(state)
}

fn damage_every_file(damage: Damage) {
    let scratch = Scratch::with_planted();
    let state = (0..10).find_map(|_| interrupted_state(&scratch)).unwrap();
    assert!(state.len() > 15);
    let (mut random, mut refusals) = (damage as u64 + 1, 0);
    for (damaged, bytes) in state.iter().filter(|(_, bytes)| !bytes.is_empty()) {
        fs::remove_dir_all(scratch.path("state")).unwrap();
        for (name, bytes) in state.iter().filter(|(name, _)| *name != damaged) {
            scratch.write(&format!("state/{name}"), bytes);
        }
        random = random
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        let (mut bytes, place) = (bytes.clone(), (random >> 33) as usize % bytes.len());
        match damage {
            Damage::Emptied | Damage::Removed => bytes.clear(),
            Damage::Cut => bytes.truncate(place),
            Damage::Flipped => bytes[place] ^= 1 << (random >> 61),
        }
        if !matches!(damage, Damage::Removed) {
            scratch.write(&format!("state/{damaged}"), bytes);
        }

        let cluster = Cluster::start(&scratch, "");
        let _worker = cluster.worker("a");
        // Damage in one job's folder is no reason to run the other again.
        for job in [1, 2]
            .into_iter()
            .filter(|job| !damaged.starts_with(&format!("jobs/{}", 3 - job)))
        {
            let call = |action| run(&mut scratch.command(&cluster.call(&format!("jobs {action}"))));
            let watched = call(format!("watch {job}"));
            let fetched = match watched.status {
                Some(0) => call(format!("fetch {job} --out found")),
                _ => watched,
            };
            if fetched.status == Some(0) {
                let is_same = scratch.files("found/model") == scratch.files("expected/model");
                assert!(
                    is_same,
                    "{damaged} was {damage:?}, and job {job} gave another model"
                );
                continue;
            }
            let is_vital = ["model-0", "records", "dropped", "papers"]
                .iter()
                .any(|part| damaged.contains(part));
            assert!(is_vital, "{damaged} was {damage:?}: {}", fetched.stderr);
            fetched.failed(1, &["damaged", "again"]);
            refusals += 1;
        }
        assert!(
            names(&scratch, "state/jobs/1/model-0").len() >= 3,
            "{damaged}"
        );
    }
    assert!(refusals > 0);
}

#[test]
fn an_emptied_file() {
    damage_every_file(Damage::Emptied);
}

#[test]
fn a_file_that_is_cut_short() {
    damage_every_file(Damage::Cut);
}

#[test]
fn a_flipped_bit() {
    damage_every_file(Damage::Flipped);
}

#[test]
fn a_removed_file() {
    damage_every_file(Damage::Removed);
}
