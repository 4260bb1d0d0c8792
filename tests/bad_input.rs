//! Bad input gets a message with its cause and cure, and leaves an earlier RUN whole.

use std::fs;

use serde_json::json;

use crate::harness::{BINARY, EXAMPLE, Scratch, column, run};

#[test]
fn a_job_that_cannot_be_done_is_refused_and_changes_nothing() {
    let scratch = Scratch::with_run();
    scratch.write("empty.jsonl", "");
    scratch.write("figures.csv", "length,weight\n1,2\n3,4\n");
    scratch.write("stop.txt", "the of and\nit is the\nand so on\n");
    scratch.write("one.txt", "a single document\n");
    let before = scratch.files(".");
    let cases: &[(&str, i32, &[&str])] = &[
        ("missing.jsonl", 1, &["missing.jsonl", "check the spelling"]),
        ("empty.jsonl", 1, &["empty.jsonl", "is empty", "again"]),
        (
            "figures.csv",
            1,
            &["figures.csv", "no text column", "--column"],
        ),
        ("stop.txt", 1, &["no word", "redian records"]),
        ("planted.txt --min-df 1000", 1, &["no word", "--min-df"]),
        ("one.txt --pretokenized", 1, &["2 documents", "add records"]),
        (
            "planted.txt --pretokenized --topics 151",
            1,
            &["151 topics", "--topics 150"],
        ),
        ("planted.txt --topics 0", 2, &["K=0", "--topics"]),
        ("planted.txt --topics 1", 2, &["--topics", "from 2"]),
        ("planted.txt --topics -3", 2, &["--topics", "from 2"]),
        ("planted.txt --sweeps 0", 2, &["--sweeps"]),
        ("planted.txt --alpha -1", 2, &["--alpha"]),
        ("planted.txt --beta nan", 2, &["--beta"]),
        ("planted.txt --max-df 50", 2, &["--max-df"]),
        ("planted.txt --threads 0", 2, &["--threads"]),
        ("planted.txt --threads 100000", 2, &["--threads"]),
        ("planted.txt --shard-size 0", 2, &["--shard-size"]),
        (
            "planted.txt --fixed-priors --learn-beta",
            2,
            &["contradict"],
        ),
        ("planted.txt --encoding klingon", 2, &["klingon"]),
        ("planted.txt --dictionary missing.txt", 1, &["missing.txt"]),
        (
            "planted.txt --topics many",
            2,
            &["5,10,20", "5..50", "auto"],
        ),
        ("planted.txt --topics 50..5", 2, &["--topics 5..50"]),
        ("planted.txt --topics 1,5", 2, &["from 2"]),
        (
            "planted.txt --pretokenized --topics 5..900",
            1,
            &["900", "150"],
        ),
        ("planted.txt --seeds 0", 2, &["--seeds", "1 to 100"]),
        ("planted.txt --model nmf", 2, &["possible values: lda"]),
        (
            "planted.txt --rank-by fame",
            2,
            &["distinct, share, growth, impact"],
        ),
    ];
    for (arguments, status, phrases) in cases {
        let finished = scratch.fails(&format!("mine {arguments}"), *status, phrases);
        assert_eq!(finished.stdout, "");
        assert!(
            scratch.files(".") == before,
            "{arguments} changed something"
        );
    }
    run(scratch
        .command("mine planted.txt")
        .env("REDIAN_SIMD", "mmx"))
    .failed(2, &["mmx", "scalar"]);
}

#[test]
fn a_job_too_large_for_memory_is_refused_before_training() {
    let scratch = Scratch::with_run();
    let line = |document| {
        (0..100)
            .map(|word| format!("w{document}x{word} "))
            .collect::<String>()
            + "\n"
    };
    scratch.write("wide.txt", (0..1000).map(line).collect::<String>());
    let before = scratch.files(".");
    let mut call = scratch.command("mine wide.txt --pretokenized --topics 100 --sweeps 1");
    let finished = run(call.env("REDIAN_MEMORY_MB", "10")).failed(1, &["memory", "fewer topics"]);
    assert!(!finished.stderr.contains("Training"));
    if cfg!(target_os = "linux") {
        // Every thread's tables together pass the 4 GB that a batch system might allow.
        let call = "mine wide.txt --pretokenized --topics 100 --threads 512 --sweeps 1";
        let script = format!("ulimit -v 4000000; exec \"$0\" {call}");
        let mut limited = scratch.program("sh");
        limited
            .args(["-c", &script, BINARY])
            .env("MALLOC_ARENA_MAX", "1");
        run(&mut limited).failed(1, &["memory", "has 4096 MB"]);
    }
    assert!(scratch.files(".") == before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_tight_limit_on_the_address_space_is_refused_and_never_aborts() {
    let scratch = Scratch::with_example();
    let statuses = [300, 400, 500, 700, 4000].map(|megabytes| {
        let call = "mine papers.jsonl --topics 3 --threads 1";
        let script = format!("ulimit -v {megabytes}000; exec \"$0\" {call}");
        let finished = run(scratch.program("sh").args(["-c", &script, BINARY]));
        match finished.status {
            Some(0) => 0,
            _ => finished.failed(1, &["memory", "ulimit -v"]).status.unwrap(),
        }
    });
    assert_eq!((statuses[0], statuses[4]), (1, 0));
}

#[test]
fn broken_and_wordless_records_are_dropped_and_shift_no_id() {
    let scratch = Scratch::new();
    let without_id = |line: &str| {
        let mut record: serde_json::Value = serde_json::from_str(line).unwrap();
        record.as_object_mut().unwrap().remove("id");
        record.to_string()
    };
    let mut lines: Vec<String> = EXAMPLE.lines().take(60).map(without_id).collect();
    scratch.write("papers.jsonl", lines.join("\n"));
    scratch.ok("mine papers.jsonl --sweeps 5 --out clean");
    lines[9].truncate(10);
    lines[19] = json!({"title": "Of the and"}).to_string();
    scratch.write("papers.jsonl", lines.join("\n"));
    let log = scratch.ok("mine papers.jsonl --sweeps 5").stderr;

    let dropped = scratch.table("hotspots/dropped.csv");
    assert_eq!(
        column(&dropped, "source"),
        ["papers.jsonl:10", "papers.jsonl:20"]
    );
    assert!(dropped[1]["reason"].contains("word"), "{dropped:?}");
    assert!(
        log.matches("warning: ").count() >= 2 && log.contains("papers.jsonl:10"),
        "{log}"
    );
    let mut expected = scratch.table("clean/documents.csv");
    expected.remove(19);
    expected.remove(9);
    let found = scratch.table("hotspots/documents.csv");
    assert_eq!(
        [column(&found, "id"), column(&found, "title")],
        [column(&expected, "id"), column(&expected, "title")]
    );
    assert_eq!(scratch.json("hotspots/run.json")["records"], 60);

    scratch.fails("mine papers.jsonl --strict", 1, &["papers.jsonl:10"]);
}

const USES_OF_A_MODEL: [&str; 3] = [
    "infer hotspots planted.txt",
    "report hotspots",
    "export hotspots --out arrays",
];

#[test]
fn a_damaged_model_is_named_and_can_be_replaced() {
    let scratch = Scratch::with_run();
    let refused = |name: &str| {
        for call in USES_OF_A_MODEL {
            scratch.fails(call, 1, &[name, "damaged", "redian mine"]);
        }
    };
    for name in ["manifest.json", "fitted.bin", "documents.bin"] {
        let path = format!("hotspots/model/{name}");
        let whole = fs::read(scratch.path(&path)).unwrap();
        let mut flipped = whole.clone();
        flipped[0] ^= 1;
        for bytes in [&flipped, &whole[..whole.len() / 2]] {
            scratch.write(&path, bytes);
            refused(name);
        }
        fs::remove_file(scratch.path(&path)).unwrap();
        refused(name);
        scratch.write(&path, whole);
    }
    scratch.write("hotspots/model/manifest.json", "");
    scratch.ok("mine planted.txt --pretokenized --sweeps 5");
    scratch.ok("report hotspots");
}

#[test]
fn a_newer_or_absent_model_is_told_apart_from_a_damaged_one() {
    let scratch = Scratch::with_run();
    scratch.write(
        "hotspots/model/manifest.json",
        r#"{"program": "redian", "format_version": 99}"#,
    );
    for call in USES_OF_A_MODEL {
        scratch.fails(call, 1, &["format 99", "upgrade"]);
        scratch.fails(
            &call.replace("hotspots", "elsewhere"),
            1,
            &["elsewhere holds no model", "redian mine"],
        );
    }
    assert!(!scratch.path("elsewhere").exists() && !scratch.path("arrays").exists());
}
