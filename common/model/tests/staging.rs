//! A RUN appears whole or not at all, and costs the user no file.

use std::fs;
use std::path::Path;

use redian_model::StagedRun;

const RUN_JSON: &str = r#"{"program": "redian"}"#;

fn stage(out: &Path, report: &str) -> StagedRun {
    let run = StagedRun::begin(out).unwrap();
    fs::write(run.path().join("run.json"), RUN_JSON).unwrap();
    fs::write(run.path().join("report.html"), report).unwrap();
    fs::write(run.scratch_dir().join("spool"), "texts").unwrap();
    run
}

fn put(path: impl AsRef<Path>, text: &str) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn text(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn nothing_shows_before_the_commit_and_nothing_is_left_after_it() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("run");
    drop(stage(&out, "abandoned"));
    assert!(names(folder.path()).is_empty());

    stage(&out, "first").commit().unwrap();
    let second = stage(&out, "second");
    assert_eq!(text(out.join("report.html")), "first");
    second.commit().unwrap();
    assert_eq!(text(out.join("report.html")), "second");
    assert_eq!(names(folder.path()), ["run"]);
}

#[test]
fn the_users_files_in_a_run_outlive_it() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("run");
    stage(&out, "first").commit().unwrap();
    let second = stage(&out, "second");
    let mine = ["notes.txt", "drafts/report.html", "model/README", ".hidden"];
    for name in mine {
        put(out.join(name), name);
    }
    put(out.join("hotspots.csv"), "from the first run");
    second.commit().unwrap();
    for name in mine {
        assert_eq!(text(out.join(name)), name);
    }
    assert!(!out.join("hotspots.csv").exists());
}

#[test]
fn only_an_earlier_run_or_an_empty_folder_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("thesis");
    fs::create_dir(&out).unwrap();
    let started_in_time = stage(&out, "report");
    put(out.join("run.json"), r#"{"of": "another program"}"#);

    let refusal = |path: &Path| StagedRun::begin(path).unwrap_err().to_string();
    assert!(refusal(&out).contains("holds other files"));
    assert!(refusal(&out.join("run.json")).contains("not a folder"));
    assert!(refusal(&out.join("run.json/below")).contains("check the path"));
    assert!(started_in_time.commit().is_err());
    assert_eq!(names(&out), ["run.json"]);
    assert_eq!(names(folder.path()), ["thesis"]);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_run_stays_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("disk/run"), folder.path().join("latest"));
    stage(&real, "first").commit().unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    stage(&link, "second").commit().unwrap();
    assert!(link.is_symlink());
    assert_eq!(text(real.join("report.html")), "second");
}

#[test]
fn the_next_run_clears_up_after_one_killed_at_any_step() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    // Killed while training, just after the swap, and between the two steps of a plain rename.
    put(at(".redian-partial-1/scratch/spool"), "texts");
    stage(&at("swapped"), "new").commit().unwrap();
    put(at("swapped/notes.txt"), "written since");
    put(at(".redian-partial-2/old/swapped/report.html"), "old");
    put(at(".redian-partial-2/old/swapped/notes.txt"), "notes");
    put(at(".redian-partial-3/old/moved/report.html"), "old");
    for number in 1..=3 {
        put(at(&format!(".redian-partial-{number}/lock")), "");
    }

    let living = stage(&at("living"), "report");
    stage(&at("other"), "report").commit().unwrap();
    living.commit().unwrap();

    assert_eq!(
        names(folder.path()),
        ["living", "moved", "other", "swapped"]
    );
    assert_eq!(text(at("swapped/report.html")), "new");
    assert_eq!(text(at("swapped/notes.txt")), "written since");
    assert_eq!(text(at("swapped/notes.txt.earlier")), "notes");
    assert_eq!(text(at("moved/report.html")), "old");
}

#[test]
fn amending_replaces_namesakes_only() {
    let folder = tempfile::tempdir().unwrap();
    put(folder.path().join("a"), "old");
    put(folder.path().join("b"), "old");
    let run = StagedRun::amend(folder.path()).unwrap();
    put(run.path().join("a"), "new");
    assert_eq!(text(folder.path().join("a")), "old");
    run.commit().unwrap();
    assert_eq!(
        [text(folder.path().join("a")), text(folder.path().join("b"))],
        ["new", "old"]
    );
    assert_eq!(names(folder.path()), ["a", "b"]);
}
