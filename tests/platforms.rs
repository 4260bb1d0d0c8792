//! What Windows and macOS ask of a program: their names, their desktops' files, and files in use.

use crate::harness::{EXAMPLE, Scratch, run};

const QUICK: &str = "mine planted.txt --pretokenized --topics 3 --sweeps 5";

#[test]
fn a_folder_of_desktop_files_is_empty() {
    let scratch = Scratch::with_planted();
    for name in [".DS_Store", "Thumbs.db", "desktop.ini"] {
        scratch.write(&format!("out/{name}"), "[.ShellClassInfo]\nIconResource=x");
        scratch.write(&format!("in/{name}"), "[.ShellClassInfo]\nIconResource=x");
    }
    scratch.ok(&format!("{QUICK} --out out"));
    assert_eq!(scratch.table("out/hotspots.csv").len(), 3);
    scratch.write("in/one.txt", "coral reefs\n");
    assert_eq!(scratch.ok("records in").json_lines().len(), 1);
}

#[test]
fn long_paths_with_chinese_and_spaces_give_the_same_run() {
    let scratch = Scratch::with_example();
    let folder = "我的 论文 and a long name for a folder/".repeat(10);
    assert!(folder.chars().count() > 260);
    let (papers, out) = (format!("{folder}papers.jsonl"), format!("{folder}结果 1"));
    scratch.write(&papers, EXAMPLE);
    scratch.ok("mine papers.jsonl --out short");
    run(scratch.command("mine").args([&papers, "--out", &out])).succeeded();
    let names = Vec::from_iter(scratch.files("short").into_keys());
    // No name of a topic reaches a file's name.
    for folder in ["short", &out] {
        run(scratch
            .command("edit")
            .args([folder, "rename", "1", r#"CON a/b\c:d|"e"."#]))
        .succeeded();
    }
    scratch.assert_same_results("short", &out);
    for name in scratch.files("short").into_keys() {
        assert!(names.contains(&name) || name == "edits.toml", "{name}");
        assert!(
            name.chars()
                .all(|it| it.is_ascii_alphanumeric() || "_./".contains(it))
        );
    }
}

#[test]
fn out_takes_what_would_be_printed_and_overwrites_no_source() {
    let scratch = Scratch::with_run();
    scratch.write(
        "labelled.csv",
        format!("text,label\n{}", "珊瑚 reef,海\n森林 tree,山\n".repeat(5)),
    );
    scratch.ok("classify train labelled.csv --out model");
    for (call, mark) in [
        ("infer hotspots planted.txt", "\u{feff}"),
        ("classify predict model labelled.csv", "\u{feff}"),
        ("records labelled.csv", ""),
    ] {
        assert_eq!(scratch.ok(&format!("{call} --out new/结果")).stdout, "");
        assert_eq!(
            scratch.read("new/结果"),
            mark.to_owned() + &scratch.ok(call).stdout
        );
    }
    let before = scratch.files(".");
    for (call, reason) in [
        (
            "infer hotspots planted.txt --out planted.txt",
            "read by this job",
        ),
        ("infer hotspots new --out new/结果", "read by this job"),
        (
            "infer hotspots planted.txt --out hotspots/model/fitted.bin",
            "run's own",
        ),
        ("infer hotspots planted.txt --out new", "not a plain file"),
        (
            "classify predict model labelled.csv --out model",
            "read by this job",
        ),
    ] {
        scratch.fails(call, 2, &[reason, "--out"]);
    }
    scratch.fails(
        "infer hotspots missing.txt --out new/结果",
        1,
        &["missing.txt"],
    );
    assert!(scratch.files(".") == before);
}

#[cfg(windows)]
mod windows {
    use std::fs::File;
    use std::io::{BufRead, BufReader};
    use std::os::windows::fs::OpenOptionsExt;

    use super::*;

    /// As Excel opens it: others may only read.
    fn hold(scratch: &Scratch, name: &str) -> File {
        let mut options = File::options();
        options.read(true).write(true).share_mode(1);
        options.open(scratch.path(name)).unwrap()
    }

    #[test]
    fn an_open_file_is_named_and_no_result_is_lost_or_mixed() {
        let scratch = Scratch::with_run();
        let before = scratch.files("hotspots");
        let workbook = hold(&scratch, "hotspots/tables.xlsx");
        scratch.fails(
            "edit hotspots rename 1 reefs",
            1,
            &["tables.xlsx", "close it"],
        );
        let finished = scratch.fails(QUICK, 1, &["tables.xlsx", "close it", "hotspots-new-1"]);
        assert!(finished.stderr.contains("before this job ends"));
        assert!(scratch.files("hotspots") == before);
        drop(workbook);
        scratch.ok(QUICK);
        scratch.assert_same_results("hotspots", "hotspots-new-1");
    }

    #[test]
    fn a_short_hold_is_waited_out() {
        let scratch = Scratch::with_run();
        let scanner = hold(&scratch, "hotspots/documents.csv");
        let mut job = scratch.command(QUICK).spawn().unwrap();
        let mut log = BufReader::new(job.stderr.take().unwrap()).lines();
        // run.json is written last, just before the commit.
        let is_written = || {
            let mut folders = std::fs::read_dir(scratch.path(".")).unwrap().flatten();
            folders.any(|folder| folder.path().join("new/run.json").exists())
        };
        assert!(log.any(|line| line.unwrap().contains("documents.csv")));
        while !is_written() && job.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        std::thread::sleep(std::time::Duration::from_millis(500));
        drop(scanner);
        assert!(job.wait().unwrap().success());
        assert_eq!(scratch.table("hotspots/hotspots.csv").len(), 3);
    }

    #[test]
    fn wildcards_are_expanded() {
        let scratch = Scratch::new();
        scratch.write("in/a.txt", "coral reefs\n");
        scratch.write("in/b.TXT", "rain forests\n");
        assert_eq!(scratch.ok(r"records in\*.txt").json_lines().len(), 2);
    }
}
