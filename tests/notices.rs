//! Notices are left out in the same way however a job is run.

use redian_engine::cluster::{Host, HostOptions, Partition, Rank};
use redian_engine::{Control, Options, thread_pool};

use crate::harness::{EXAMPLE, Scratch, column};

pub const QUICK: &str = "--topics 4 --sweeps 10";

/// Only its abstract shows what the first is. The erratum is fuller than its paper, and has its DOI.
const NOTICES: &str = r#"{"id":"meeting","title":"深度学习研讨会综述","abstract":"5月8日，由某大学主办的研讨会在某市举行。"}
{"id":"paper","title":"深度学习","doi":"10.1000/1"}
{"id":"erratum","title":"Erratum: deep learning","abstract":"深度学习一文的图有误。","doi":"10.1000/1"}
"#;

/// The example, with two notices, in a file that is called as Spark calls it.
pub fn with_notices() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("rows", format!("{EXAMPLE}{NOTICES}"));
    scratch
}

#[test]
fn notices_are_listed_and_counted_and_can_be_brought_back() {
    let scratch = with_notices();
    let mined = scratch.ok(&format!("mine rows {QUICK} --lang en --out run"));
    assert!(mined.stderr.contains("Notices removed: 2"));
    let dropped = scratch.table("run/dropped.csv");
    assert_eq!(column(&dropped, "id"), ["meeting", "erratum"]);
    assert!(dropped[1]["reason"].contains("erratum"));
    assert!(
        scratch
            .read("run/report.html")
            .contains("we removed 2 as notices")
    );

    scratch.write("keep.toml", "keep-notices = true");
    scratch.ok(&format!(
        "mine rows {QUICK} --lang en --config keep.toml --out kept"
    ));
    assert_eq!(column(&scratch.table("kept/dropped.csv"), "id"), ["paper"]);
    scratch.ok("mine --from run --keep-notices");
    scratch.assert_same_results("kept", "run");
}

#[test]
fn nothing_but_notices_is_refused_unless_the_text_is_tokens() {
    let scratch = Scratch::new();
    scratch.write("in.csv", "title\nEditorial Board\nAuthor Index\n");
    scratch.fails(
        "mine in.csv",
        1,
        &["every record is a notice", "--keep-notices"],
    );
    scratch.ok("mine in.csv --pretokenized --topics 2 --sweeps 2");
}

#[test]
fn a_worker_that_keeps_its_texts_finds_the_same_notices() {
    let scratch = with_notices();
    scratch.ok(&format!("mine rows {QUICK} --no-corpus --out local"));
    let options = Options {
        topics: Some("4".parse().unwrap()),
        sweeps: Some(10),
        no_corpus: true,
        ..Options::default()
    };
    let address = HostOptions {
        listen: ("127.0.0.1".into(), 0),
        name: "127.0.0.1".into(),
        token: "a-token-for-this-test-alone".into(),
        checkpoint_every: None,
        counts: false,
    };
    let host = Host::start(&options, &address).unwrap();
    let mut part = Partition::new(host.ticket(), &scratch.path("")).unwrap();
    part.add_records(&scratch.path(""), 0).unwrap();
    let rank = Rank {
        attempt: 0,
        part: 0,
        parts: 1,
    };
    let pool = thread_pool(None).unwrap();
    let worker = std::thread::spawn(move || part.work(rank, 0, pool, &Control::default()));
    host.mine(&scratch.path("hosted"), &Control::default())
        .unwrap();
    worker.join().unwrap().unwrap();
    scratch.assert_same_results("local", "hosted");
}
