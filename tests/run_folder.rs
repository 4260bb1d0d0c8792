//! A RUN appears whole or not at all, whatever becomes of the process or the disk.

use crate::harness::{Scratch, run};

#[test]
fn a_wrong_out_is_told_before_anything_is_read() {
    let scratch = Scratch::with_run();
    scratch.write("thesis/chapter.txt", "years of work");
    let before = scratch.files(".");
    for (out, phrase) in [
        ("thesis", "other files"),
        (".", "other files"),
        ("planted.txt", "not a folder"),
        ("planted.txt/run", "check the path"),
    ] {
        let finished = scratch.fails(&format!("mine planted.txt --out {out}"), 1, &[out, phrase]);
        assert!(finished.stderr.starts_with("error: "));
    }
    run(scratch
        .command("mine ../planted.txt --out .")
        .current_dir(scratch.path("hotspots")))
    .failed(1, &["current folder"]);
    assert!(scratch.files(".") == before);
}

#[test]
fn a_new_run_keeps_what_the_user_put_in_the_old() {
    let scratch = Scratch::with_run();
    scratch.write("hotspots/notes/ideas.txt", "mine");
    scratch.ok("mine planted.txt --pretokenized --topics 3 --sweeps 5 --out hotspots/");
    assert_eq!(scratch.table("hotspots/hotspots.csv").len(), 3);
    assert_eq!(scratch.read("hotspots/notes/ideas.txt"), "mine");
}

#[test]
fn an_input_that_the_results_would_replace_is_refused() {
    let scratch = Scratch::with_run();
    scratch.write("hotspots/phrases.csv", "coral reef\n");
    let before = scratch.files(".");
    for call in [
        "mine hotspots/documents.csv",
        "mine ./hotspots/../hotspots/corpus/papers.parquet",
        "mine planted.txt --dictionary hotspots/phrases.csv",
    ] {
        scratch.fails(call, 1, &["overwrite or remove", "--out"]);
        assert!(scratch.files(".") == before, "{call}");
    }
}

#[test]
fn any_command_gives_back_the_files_of_an_interrupted_swap() {
    let scratch = Scratch::with_run();
    for call in [
        "report hotspots",
        "infer hotspots planted.txt",
        "export hotspots --out arrays",
    ] {
        scratch.write(".redian-partial-killed/lock", "");
        scratch.write(".redian-partial-killed/old/hotspots/notes.txt", call);
        scratch.ok(call);
        assert_eq!(scratch.read("hotspots/notes.txt"), call);
        std::fs::remove_file(scratch.path("hotspots/notes.txt")).unwrap();
    }
}

#[test]
fn figures_and_tables_that_no_longer_apply_vanish_and_the_users_stay() {
    let scratch = Scratch::with_run();
    let fresh = scratch.files("hotspots");
    scratch.write("hotspots/figures/mine.svg", "mine");
    for call in [
        "report hotspots",
        "mine planted.txt --pretokenized --topics 5 --sweeps 40",
    ] {
        for stale in ["trends.csv", "choice_of_k.csv", "figures/growth.svg"] {
            scratch.write(&format!("hotspots/{stale}"), "of a corpus with years");
        }
        scratch.ok(call);
        let mut files = scratch.files("hotspots");
        assert_eq!(files.remove("figures/mine.svg").unwrap(), b"mine");
        assert!(files.keys().eq(fresh.keys()), "{call}");
    }
    scratch.ok("export hotspots --out hotspots");
    let files = scratch.files("hotspots");
    assert!(fresh.keys().all(|name| files.contains_key(name)));
}

#[test]
fn a_file_in_the_place_of_the_figures_is_named_and_kept() {
    let scratch = Scratch::with_run();
    std::fs::remove_dir_all(scratch.path("hotspots/figures")).unwrap();
    scratch.write("hotspots/figures", "mine");
    let before = scratch.files(".");
    scratch.fails("report hotspots", 1, &["figures", "not a folder"]);
    assert!(scratch.files(".") == before);
}

#[cfg(unix)]
mod unix {
    use std::io::{BufRead, BufReader, Read};
    use std::process::Stdio;

    use super::*;
    use crate::harness::{BINARY, Finished};

    const ENDLESS: &str = "mine planted.txt --pretokenized --topics 5 --sweeps 4000000000";

    /// Sends a signal to a call once it has logged `stage`.
    fn interrupt(scratch: &Scratch, call: &str, stage: &str, signal: &str) -> Finished {
        let mut child = scratch.command(call).stdin(Stdio::piped()).spawn().unwrap();
        let _open_and_silent = child.stdin.take();
        let mut log = BufReader::new(child.stderr.take().unwrap());
        assert!(
            log.by_ref()
                .lines()
                .any(|line| line.unwrap().contains(stage))
        );
        run(scratch
            .program("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())]))
        .succeeded();
        let stderr = std::io::read_to_string(log).unwrap();
        Finished {
            stderr,
            ..child.wait_with_output().unwrap().into()
        }
    }

    #[test]
    fn ctrl_c_leaves_everything_as_it_was() {
        let scratch = Scratch::with_run();
        let before = scratch.files(".");
        for signal in ["INT", "TERM"] {
            interrupt(&scratch, ENDLESS, "Training", signal).failed(1, &["stopped"]);
            assert!(scratch.files(".") == before);
        }
    }

    #[test]
    fn ctrl_c_ends_a_wait_for_input_and_leaves_nothing() {
        let scratch = Scratch::new();
        interrupt(&scratch, "mine -", "Reading", "INT").failed(1, &["stopped"]);
        assert!(scratch.files(".").is_empty());
    }

    #[test]
    fn kill_9_leaves_the_earlier_run_and_the_next_job_clears_up() {
        let scratch = Scratch::with_run();
        let before = scratch.files("hotspots");
        let has_litter = || scratch.files(".").keys().any(|name| name.starts_with('.'));
        assert_eq!(
            interrupt(&scratch, ENDLESS, "Training", "KILL").status,
            None
        );
        assert!(scratch.files("hotspots") == before && has_litter());
        scratch.ok("mine planted.txt --pretokenized --topics 5 --sweeps 5 --out another");
        assert!(!has_litter());
    }

    /// A limit on the size of files makes writes fail as a full disk does, and needs no privilege.
    #[test]
    fn a_full_disk_is_named_and_leaves_everything_as_it_was() {
        let scratch = Scratch::with_run();
        scratch.ok("export hotspots --out arrays");
        let before = scratch.files(".");
        for call in [
            "mine planted.txt --pretokenized --topics 5 --sweeps 5",
            "report hotspots",
            "export hotspots --out arrays",
        ] {
            for blocks in [0, 8] {
                let script = format!("ulimit -f {blocks}; exec \"$0\" {call}");
                run(scratch.program("sh").args(["-c", &script, BINARY]))
                    .failed(1, &["disk", "space"]);
                assert!(scratch.files(".") == before, "{call} changed something");
            }
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn output_that_does_not_fit_is_an_error() {
        let scratch = Scratch::with_run();
        for call in [
            "records planted.txt",
            "tokens planted.txt --pretokenized",
            "infer hotspots planted.txt",
            "report hotspots",
        ] {
            let full = std::fs::File::options()
                .write(true)
                .open("/dev/full")
                .unwrap();
            run(scratch.command(call).stdout(full)).failed(1, &["cannot write the output"]);
        }
    }
}
