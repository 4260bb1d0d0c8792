//! A RUN keeps its papers, and `mine --from` trains on them again.

use std::fs;
use std::path::Path;

use redian_corpus::Corpus;
use redian_records::Fingerprint;
use serde_json::Value;

use crate::harness::{EXAMPLE, Scratch, column};

const QUICK: &str = "--topics 8 --sweeps 20";

/// The example, with a record of every kind that is dropped, in the folder `in`.
fn with_inputs() -> Scratch {
    let scratch = Scratch::new();
    let wordless =
        r#"{"id": "wordless", "title": "Of the", "doi": "10.1/x", "downloads": 4000000000}"#;
    scratch.write("in/a.jsonl", format!("{wordless}\n{{broken\n{EXAMPLE}"));
    scratch.write("in/b.jsonl", EXAMPLE.lines().next().unwrap());
    scratch.write("stop.txt", "学习\nmodel\n");
    scratch.write("other-stop.txt", "网络\nlearning\n");
    scratch.write("synonyms.txt", "graph, network\n");
    scratch
}

fn papers(run: &Path) -> Vec<Value> {
    let mut lines = Vec::new();
    redian_engine::papers(run, &mut lines, &Default::default()).unwrap();
    let rows = serde_json::Deserializer::from_slice(&lines).into_iter();
    rows.map(Result::unwrap).collect()
}

#[test]
fn every_readable_record_is_stored_with_its_fate_and_its_tokens() {
    let scratch = with_inputs();
    scratch.ok(&format!("mine in {QUICK} --out run"));
    let mut stored = papers(&scratch.path("run"));
    let dropped = scratch.table("run/dropped.csv");
    assert_eq!(dropped.len(), 3);
    for paper in &mut stored {
        let reason = paper.as_object_mut().unwrap().remove("dropped").unwrap();
        let listed = dropped.iter().find(|row| row["id"] == paper["id"]);
        assert_eq!(reason, listed.map_or("", |row| &row["reason"]));
    }
    assert_eq!(
        stored,
        scratch.ok("records in --keep-duplicates").json_lines()
    );

    let corpus = Corpus::open(&scratch.path("run")).unwrap();
    let mut counts = vec![0; corpus.words().len()];
    let rows = (corpus.papers().unwrap()).zip(corpus.token_ids().unwrap());
    for ((row, ids), print) in rows.zip(corpus.fingerprints().unwrap().1) {
        let ((paper, reason), ids) = (row.unwrap(), ids.unwrap());
        assert_eq!(ids.words.is_empty(), !reason.is_empty());
        assert_eq!(ids.sentences.iter().sum::<u32>() as usize, ids.words.len());
        assert_eq!(print.unwrap(), Fingerprint::of(&paper.record).to_bytes());
        ids.words.iter().for_each(|&id| counts[id as usize] += 1);
    }
    let vocabulary = &scratch.table("run/vocabulary.csv")[..counts.len()];
    assert_eq!(column(vocabulary, "word"), corpus.words());
    assert_eq!(
        column(vocabulary, "count"),
        Vec::from_iter(counts.iter().map(u32::to_string))
    );

    let summary = stored[1]["abstract"].as_str().unwrap();
    assert!(summary.len() > 50 && !scratch.read("run/report.html").contains(summary));
}

#[test]
fn from_gives_the_run_of_the_original_files_after_they_are_gone() {
    let scratch = with_inputs();
    let (lists, first) = (
        "--synonyms synonyms.txt --seed 4",
        "--topics 3,4 --sweeps 20",
    );
    // The flags of `--from`, and those that give the same run from the files.
    let mut cases = vec![
        ("", format!("{first} {lists} --stop-words stop.txt")),
        (
            "--topics 5",
            format!("--topics 5 --sweeps 20 {lists} --stop-words stop.txt"),
        ),
        (
            "--stop-words other-stop.txt",
            format!("{first} {lists} --stop-words other-stop.txt"),
        ),
        (
            "--keep-duplicates --model sentence",
            format!("{first} {lists} --stop-words stop.txt --keep-duplicates --model sentence"),
        ),
        (
            "--defaults --topics 4 --sweeps 9",
            "--topics 4 --sweeps 9".into(),
        ),
    ];
    if cfg!(feature = "neural") {
        let flags = "--model etm --topics 3 --sweeps 1";
        cases.push((flags, format!("{flags} {lists} --stop-words stop.txt")));
    }
    for (number, (_, flags)) in cases.iter().enumerate() {
        scratch.ok(&format!("mine in {flags} --out expected-{number}"));
    }
    fs::remove_dir_all(scratch.path("in")).unwrap();
    for list in ["stop.txt", "synonyms.txt"] {
        fs::remove_file(scratch.path(list)).unwrap();
    }
    for (number, (flags, _)) in cases.iter().enumerate() {
        scratch.ok(&format!("mine --from expected-0 {flags} --out again"));
        scratch.assert_same_results(&format!("expected-{number}"), "again");
    }

    // In place, twice over, after `report` has written `run.json` anew, and by a file of settings.
    scratch.write("expected-0/corpus/notes.txt", "mine");
    scratch.ok("report expected-0");
    scratch.ok("mine --from expected-0");
    scratch.write("again.toml", "from = 'expected-0'\ntopics = 5");
    scratch.ok("mine --config again.toml");
    fs::remove_file(scratch.path("expected-0/corpus/notes.txt")).unwrap();
    scratch.assert_same_results("expected-1", "expected-0");
}

#[test]
fn from_needs_neither_the_model_nor_run_json() {
    let scratch = with_inputs();
    scratch.ok(&format!("mine in {QUICK} --stop-words stop.txt --out run"));
    let (model, documents) = (
        scratch.files("run/model"),
        scratch.read("run/documents.csv"),
    );
    scratch.write("run/model/fitted.bin", "damaged");
    scratch.ok("mine --from run");
    assert_eq!(scratch.files("run/model"), model);
    fs::remove_file(scratch.path("run/run.json")).unwrap();
    assert!(
        scratch
            .ok("mine --from run")
            .stderr
            .contains("those that the model tells")
    );
    assert_eq!(scratch.read("run/documents.csv"), documents);
}

#[test]
fn a_damaged_or_missing_corpus_stops_only_what_needs_it() {
    let scratch = with_inputs();
    scratch.ok(&format!("mine in {QUICK} --out run"));
    let others_work = || {
        for command in ["report run", "infer run in", "export run --out arrays"] {
            scratch.ok(command);
        }
    };
    for (name, whole) in scratch.files("run/corpus") {
        let (path, mut flipped) = (format!("run/corpus/{name}"), whole.clone());
        flipped[0] ^= 4;
        for damaged in [Some(&flipped[..]), Some(&whole[..whole.len() / 2]), None] {
            match damaged {
                Some(bytes) => scratch.write(&path, bytes),
                None => fs::remove_file(scratch.path(&path)).unwrap(),
            }
            // Training makes these two again.
            if ["tokens.bin", "fingerprints.bin"].contains(&&*name) {
                scratch.ok("mine --from run --sweeps 1 --out again");
            } else {
                scratch.fails("mine --from run", 1, &[&name, "damaged", "original files"]);
            }
        }
        scratch.write(&path, whole);
    }
    let manifest = scratch.read("run/corpus/manifest.json");
    let newer = manifest.replace("\"format_version\": 1", "\"format_version\": 99");
    scratch.write("run/corpus/manifest.json", newer);
    scratch.write("run/corpus/papers.parquet", "damaged");
    scratch.fails("mine --from run", 1, &["corpus of format 99", "upgrade"]);
    others_work();
    fs::remove_dir_all(scratch.path("run/corpus")).unwrap();
    scratch.fails(
        "mine --from run",
        1,
        &["no stored papers", "original files"],
    );
    others_work();
}

#[test]
fn no_corpus_leaves_no_earlier_papers_and_spares_the_users_own() {
    let scratch = with_inputs();
    scratch.ok(&format!("mine in {QUICK} --out run"));
    let model = scratch.files("run/model");
    scratch.fails("mine --from run --no-corpus", 2, &["would delete", "--out"]);
    scratch.ok(&format!("mine in {QUICK} --no-corpus --out run"));
    assert!(!scratch.path("run/corpus").exists());
    assert_eq!(scratch.files("run/model"), model);

    scratch.write("run/corpus/papers.parquet", "the user's");
    scratch.ok(&format!("mine in {QUICK} --out run"));
    assert_eq!(
        scratch.read("run/corpus/papers.parquet.earlier"),
        "the user's"
    );
}

#[test]
fn wrong_calls_of_from_are_named() {
    let scratch = with_inputs();
    scratch.fails("mine in --from run", 2, &["one or the other"]);
    scratch.fails("mine in --defaults", 2, &["needs --from"]);
    scratch.fails("mine --from in", 1, &["in holds no model"]);
    scratch.fails(
        "classify train in --from run --out model",
        2,
        &["--features-from"],
    );
    scratch.write("empty.toml", "");
    scratch.fails("mine --config empty.toml", 2, &["INPUT", "--from"]);
}

#[test]
fn several_row_groups_are_the_same_bytes_on_any_threads() {
    let scratch = Scratch::new();
    let lines = (0..20_000).map(|line| format!("w{} w{}\n", line % 7, line % 11));
    scratch.write("lines.txt", String::from_iter(lines));
    let flags = "--pretokenized --topics 2 --sweeps 1";
    scratch.ok(&format!("mine lines.txt {flags} --threads 1 --out one"));
    scratch.ok("mine --from one --threads 3 --shard-size 999 --out three");
    scratch.assert_same_results("one", "three");
}

/// `fixtures/corpus-N` is a RUN of `fixtures/papers.jsonl`, cut down to `corpus/` and `run.json`.
#[test]
fn every_format_opens_and_holds_its_papers() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let input = fs::read_to_string(fixtures.join("papers.jsonl")).unwrap();
    for version in 1..=redian_corpus::FORMAT_VERSION {
        let (run, scratch) = (fixtures.join(format!("corpus-{version}")), Scratch::new());
        let (stored, corpus) = (papers(&run), Corpus::open(&run).unwrap());
        assert_eq!(stored.len(), input.lines().count());
        for (paper, line) in stored.iter().zip(input.lines()) {
            let given: Value = serde_json::from_str(line).unwrap();
            for (field, value) in given.as_object().unwrap() {
                assert_eq!(paper[field], *value, "{field}");
            }
        }
        let tokens = corpus
            .token_ids()
            .unwrap()
            .map(|ids| ids.unwrap().words.len());
        let facts: Value =
            serde_json::from_slice(&fs::read(run.join("run.json")).unwrap()).unwrap();
        assert_eq!(facts["tokens"], tokens.sum::<usize>());
        assert_eq!(
            corpus.fingerprints().unwrap().1.flatten().count(),
            stored.len()
        );

        crate::harness::run(scratch.command("mine --out again --from").arg(&run)).succeeded();
        let again = scratch.json("again/run.json");
        assert!(again["topics"] == 2 && again["sweeps"] == 50);
    }
}
