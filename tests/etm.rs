//! `--model etm`, with vectors that need no encoder.

use std::collections::BTreeSet;

use crate::harness::{Scratch, column, rows};
use crate::labelled::themes;
use crate::planted::{THEMES, corpus};

const MINE: &str = "mine planted.txt --pretokenized --model etm";
const QUICK: &str = "mine planted.txt --pretokenized --model etm --topics 5 --sweeps 10";

/// The rows of a `.npy` file of doubles.
fn array(scratch: &Scratch, name: &str, rows: usize) -> Vec<Vec<f64>> {
    let bytes = std::fs::read(scratch.path(name)).unwrap();
    let values = Vec::from_iter(
        bytes[128..]
            .as_chunks()
            .0
            .iter()
            .map(|&it| f64::from_le_bytes(it)),
    );
    values
        .chunks(values.len() / rows)
        .map(<[f64]>::to_vec)
        .collect()
}

#[test]
fn planted_topics_and_their_documents_are_recovered() {
    let scratch = Scratch::new();
    for seed in 1..=3 {
        let text = corpus(600, seed);
        scratch.write("planted.txt", &text);
        scratch.ok(&format!("{MINE} --topics {} --seed {seed}", THEMES + 1));
        let hotspots = scratch.table("hotspots/hotspots.csv");
        let documents = scratch.table("hotspots/documents.csv");
        let mut placed = 0;
        for theme in (0..THEMES).map(|theme| format!("theme{theme}")) {
            let is_theme =
                |words: &str| words.split("; ").take(10).all(|it| it.starts_with(&theme));
            let found = hotspots.iter().find(|row| is_theme(&row["words"]));
            let topic = &found.unwrap_or_else(|| panic!("seed {seed} lacks {theme}"))["topic"];
            let own = text.lines().zip(&documents).filter(|(line, _)| {
                2 * line.matches(&theme).count() > line.matches("theme").count()
            });
            // The background may be stronger than the main theme.
            placed += own
                .filter(|(_, row)| [&row["topic"], &row["topic_2"]].contains(&topic))
                .count();
        }
        assert!(placed >= 570, "{placed}");
    }
}

#[test]
fn threads_change_nothing_and_the_seed_does() {
    let scratch = Scratch::new();
    scratch.write("planted.txt", corpus(1500, 0));
    for (out, flags) in [
        ("a", "--threads 1"),
        ("b", "--threads 3 --shard-size 70"),
        ("c", "--seed 2"),
    ] {
        scratch.ok(&format!("{QUICK} --out {out} {flags}"));
    }
    scratch.assert_same_results("a", "b");
    assert_ne!(
        scratch.read("a/documents.csv"),
        scratch.read("c/documents.csv")
    );
}

#[test]
fn a_run_has_all_that_one_of_lda_has() {
    let scratch = Scratch::with_example();
    scratch.ok("mine papers.jsonl --topics 8,10 --seeds 2 --start random --out lda");
    scratch.ok("mine papers.jsonl --topics 8,10 --seeds 2 --model ETM --sweeps 60 --out etm");
    assert!(scratch.files("lda").keys().eq(scratch.files("etm").keys()));
    let (lda, etm) = (scratch.json("lda/run.json"), scratch.json("etm/run.json"));
    for key in [
        "documents",
        "dropped",
        "tokens",
        "vocabulary",
        "topics",
        "choice",
    ] {
        assert_eq!(lda[key], etm[key], "{key}");
    }
    assert_eq!(etm["settings"]["model"], "etm");
    assert_eq!(etm["settings"]["embeddings"], "word2vec");
    assert!(etm["sweeps"] == 60 && etm["alpha"].is_null() && etm["settings"]["beta"].is_null());
    let bursts = ["lda", "etm"].map(|run| scratch.table(&format!("{run}/bursts.csv")));
    assert_eq!(column(&bursts[0], "term"), column(&bursts[1], "term"));
    let hotspots = scratch.table("etm/hotspots.csv");
    assert!(
        column(&hotspots, "stability")
            .iter()
            .all(|it| it.parse::<f64>().unwrap() > 0.3)
    );
    let page = scratch.read("etm/report.html");
    assert!(
        page.contains("Topic modeling in embedding spaces")
            && !page.contains("Griffiths")
            && !page.contains("GRIFFITHS")
    );

    let before = scratch.files("etm");
    scratch.ok("report etm");
    assert!(before["report.html"] == scratch.files("etm")["report.html"]);
    let documents = scratch.table("etm/documents.csv");
    let inferred = rows(&scratch.ok("infer etm papers.jsonl").stdout);
    assert!(documents.iter().all(|row| inferred.contains(row)));
    let unknown = scratch.piped("infer etm -", "zzzz qqqq\n").succeeded();
    assert_eq!(column(&rows(&unknown.stdout), "topic"), [""]);
}

#[test]
fn an_export_has_no_alpha_and_leaves_none_behind() {
    let scratch = Scratch::with_run();
    scratch.ok("export hotspots --out arrays");
    scratch.ok(QUICK);
    for _ in 0..2 {
        scratch.ok("export hotspots --out arrays");
    }
    let names = Vec::from_iter(scratch.files("arrays").into_keys());
    assert_eq!(
        names,
        [
            "doc_topics.npy",
            "ids.txt",
            "topic_words.npy",
            "vocabulary.txt"
        ]
    );
    let phi = array(&scratch, "arrays/topic_words.npy", 5);
    let theta = array(&scratch, "arrays/doc_topics.npy", 150);
    assert!(
        phi.iter()
            .chain(&theta)
            .all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 1e-9)
    );
}

/// Two words with one vector and one count are alike to every topic, wherever they occur.
#[test]
fn topics_see_words_through_the_given_vectors() {
    let scratch = Scratch::new();
    scratch.write(
        "planted.txt",
        "reef coral\nsolar cell\nreef fish\nsolar volt\n".repeat(20),
    );
    scratch.write(
        "settings/v.txt",
        "reef 1 0\ncoral 0.9 0.1\nsolar -1 0\ncell -0.8 0\nfish 0 0.2\nvolt 0 0.2\n",
    );
    scratch.write("settings/etm.toml", "embeddings = 'v.txt'\nmodel = 'etm'");
    scratch.ok("mine planted.txt --pretokenized --topics 2 --sweeps 40 --config settings/etm.toml");
    scratch.ok("export hotspots --out arrays");
    let words = scratch.read("arrays/vocabulary.txt");
    let place = |word| words.lines().position(|it| it == word).unwrap();
    let phi = array(&scratch, "arrays/topic_words.npy", 2);
    assert!(
        phi.iter()
            .all(|row| row[place("fish")] == row[place("volt")])
    );
    let homes = ["reef", "solar"].map(|word| phi[0][place(word)] > phi[1][place(word)]);
    assert_eq!(BTreeSet::from(homes).len(), 2);
    let page = scratch.read("hotspots/report.html");
    assert!(page.contains("taken from v.txt and"));
}

#[test]
fn its_topics_classify() {
    let scratch = Scratch::new();
    scratch.write_records("train.jsonl", &themes(30, 1));
    scratch.write_records("test.jsonl", &themes(10, 2));
    let model = "--model etm --topics 4 --sweeps 40";
    scratch.ok(&format!("mine train.jsonl {model} --out run"));
    for flags in [
        "--features-from run".to_owned(),
        format!("--method topics-svm {model}"),
    ] {
        scratch.ok(&format!("classify train train.jsonl --out model {flags}"));
        let found = rows(&scratch.ok("classify predict model test.jsonl").stdout);
        let truth = scratch.ok("records test.jsonl").json_lines();
        let right = found
            .iter()
            .zip(truth)
            .filter(|(row, record)| record["label"] == row["label"]);
        assert!(right.count() >= 29);
    }
    scratch.fails(
        "classify train train.jsonl --out model --features-from run --method sentence-cnn",
        1,
        &["no sentence topics"],
    );
}

#[test]
fn the_smallest_corpora_train() {
    let scratch = Scratch::new();
    for text in ["a\nb\n", "a b\na b\n", "a a a a\nb\nb\n"] {
        scratch.write("planted.txt", text);
        scratch.ok(&format!("{MINE} --topics 2"));
        assert_eq!(
            scratch.table("hotspots/documents.csv").len(),
            text.lines().count()
        );
    }
}

#[test]
fn wrong_calls_name_the_cure() {
    let scratch = Scratch::with_planted();
    for (call, status, phrase) in [
        ("submit planted.txt --model etm", 2, "not distributed"),
        (
            "mine planted.txt --embeddings electra",
            2,
            "need --model etm",
        ),
        ("mine planted.txt --senses", 2, "need --model etm"),
        ("mine planted.txt --model etm --alpha 0.1", 2, "no alpha"),
        (
            "mine planted.txt --model etm --senses",
            2,
            "--embeddings electra",
        ),
        (
            "mine planted.txt --model etm --embeddings ./bert",
            1,
            "no file or folder ./bert",
        ),
        (
            "mine planted.txt --model etm --embeddings v.txt",
            1,
            "no file or folder v.txt",
        ),
    ] {
        scratch.fails(call, status, &[phrase]);
    }
    assert!(!scratch.path("hotspots").exists());
}
