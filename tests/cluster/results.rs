//! A cluster writes the very RUN that `mine` writes.

use std::fmt::Write;

use super::{Cluster, QUICK};
use crate::harness::{EXAMPLE, Scratch, run};
use crate::{notices, survey};

/// Runs `job` on one, two and four workers.
fn assert_same_on_any_workers(scratch: &Scratch, job: &str) {
    let mined = scratch.ok(&format!("mine {job} --out local"));
    let cluster = Cluster::start(scratch, "--checkpoint-every 25");
    let mut workers = Vec::new();
    for count in [1, 2, 4] {
        let names = &["a", "b", "c", "d"][..count];
        workers.extend(
            names[workers.len()..]
                .iter()
                .map(|name| cluster.worker(name)),
        );
        let before: Vec<_> = names.iter().map(|name| cluster.sampled_by(name)).collect();
        let submitted = cluster.ok(&format!("submit {job} --out remote"));
        scratch.assert_same_results("local", "remote");
        assert_eq!(submitted.stdout.replace("remote", "local"), mined.stdout);
        for (name, before) in names.iter().zip(before) {
            assert!(
                cluster.sampled_by(name) > before,
                "{name} of {count} sampled nothing"
            );
        }
    }
}

#[test]
fn papers_in_two_languages_with_every_kind_of_dropped_record() {
    let scratch = Scratch::new();
    let repeated = EXAMPLE.lines().next().unwrap();
    let wordless = r#"{"id": "wordless", "title": "Of the"}"#;
    scratch.write("papers.jsonl", format!("{wordless}\n{{broken\n{EXAMPLE}"));
    scratch.write("more.jsonl", repeated);
    scratch.write("stop.txt", "学习\n");
    let job = "papers.jsonl more.jsonl --topics 8 --sweeps 60 --seed 5 --learn-beta \
               --stop-words stop.txt --min-df 3 --shard-size 20 --rank-by share";
    assert_same_on_any_workers(&scratch, job);
    assert_eq!(scratch.table("remote/dropped.csv").len(), 3);
    let [local, remote] = ["local", "remote"].map(|run| {
        let mut json = scratch.json(&format!("{run}/run.json"));
        assert!(json["seconds"].take()["train"].as_f64().unwrap() > 0.0);
        json
    });
    assert_eq!(local, remote);
}

#[test]
fn a_search_for_k_and_its_other_seeds() {
    let scratch = Scratch::with_planted();
    let job = "planted.txt --pretokenized --topics 3..8 --seeds 2 --sweeps 26 --shard-size 20";
    assert_same_on_any_workers(&scratch, job);
    assert_eq!(scratch.json("remote/run.json")["choice"]["seeds"], 2);
}

#[test]
fn a_sentence_model_with_its_search_for_k_and_its_phrases() {
    let scratch = Scratch::with_example();
    let job =
        "papers.jsonl --model sentence --nouns --topics 4,8 --seeds 2 --sweeps 30 --shard-size 20";
    assert_same_on_any_workers(&scratch, job);
    assert!(!scratch.table("remote/phrases.csv").is_empty());
}

#[test]
fn a_table_larger_than_a_grpc_message() {
    // Words that are spread thin fill a cell with nearly every token.
    let mut text = String::new();
    for token in 0..2_700_000u64 {
        let end = if token % 2000 == 1999 { '\n' } else { ' ' };
        write!(text, "{:x}{end}", token * 7919 % 100_003).unwrap();
    }
    let scratch = Scratch::new();
    scratch.write("wide.txt", text);
    let job = "wide.txt --pretokenized --topics 64 --sweeps 1 --no-corpus";
    let mut mine = scratch.command(&format!("mine {job} --out local"));
    let mined = std::thread::spawn(move || run(&mut mine));
    let cluster = Cluster::start(&scratch, "");
    let _worker = cluster.worker("a");
    cluster.ok(&format!("submit {job} --out remote"));
    mined.join().unwrap().succeeded();
    scratch.assert_same_results("local", "remote");
    // gRPC's usual limit, which both ends of a worker's stream keep. The first counts and the
    // trained model cross it uncompressed. The text is sent besides.
    for (way, besides) in [
        ("received", 0),
        ("sent", scratch.read("wide.txt").len() as u64),
    ] {
        let bytes = cluster.metric(&format!(
            "redian_worker_{way}_bytes_total{{kind=\"other\"}}"
        ));
        assert!(bytes > besides + (4 << 20), "{way}: {bytes}");
    }
}

#[test]
fn a_detached_job_is_watched_and_fetched_later() {
    let scratch = Scratch::with_planted();
    scratch.ok(&format!("mine {QUICK} --out local"));
    let mut cluster = Cluster::start(&scratch, "");
    assert_eq!(
        cluster.ok(&format!("submit {QUICK} --detach")).stdout,
        "1\n"
    );
    cluster.fails(
        "jobs fetch 1 --out remote",
        &["job 1 is still", "jobs watch 1"],
    );
    let mut watch = cluster.background("jobs watch 1");
    watch.wait_for("Job 1 is waiting for a worker");
    let _worker = cluster.worker("a");
    assert!(watch.finish().succeeded().stderr.contains("job 1 is done"));

    cluster.restart();
    cluster.ok("jobs fetch 1 --out remote");
    scratch.assert_same_results("local", "remote");
    assert_eq!(scratch.json("remote/run.json")["inputs"][0], "planted.txt");
}

#[test]
fn stored_papers_are_submitted_again_and_a_damaged_copy_costs_only_the_corpus() {
    let scratch = Scratch::with_example();
    let cluster = Cluster::start(&scratch, "");
    let _worker = cluster.worker("a");
    scratch.ok("mine papers.jsonl --topics 8 --sweeps 20 --out local");
    cluster.ok("submit --from local --out remote");
    scratch.assert_same_results("local", "remote");

    scratch.ok("mine --from local --no-corpus --out bare");
    cluster.ok("submit --from local --no-corpus --out remote");
    scratch.assert_same_results("bare", "remote");
    assert!(!scratch.path("state/jobs/2/corpus").exists());

    scratch.write("state/jobs/1/corpus/papers.parquet", "damaged");
    let fetched = cluster.ok("jobs fetch 1 --out remote");
    assert!(fetched.stderr.contains("no sound copy of the papers"));
    scratch.assert_same_results("bare", "remote");
}

#[test]
fn notices_are_left_out_or_kept_as_on_one_machine() {
    let scratch = notices::with_notices();
    let cluster = Cluster::start(&scratch, "");
    let _worker = cluster.worker("a");
    for (flag, count) in [("", 2), (" --keep-notices", 0)] {
        let job = format!("rows {}{flag}", notices::QUICK);
        scratch.ok(&format!("mine {job} --out local"));
        cluster.ok(&format!("submit {job} --out remote"));
        scratch.assert_same_results("local", "remote");
        assert_eq!(scratch.json("remote/run.json")["read"]["notices"], count);
    }
}

#[test]
fn themes_with_their_resamples_and_other_seeds() {
    let scratch = Scratch::with_planted();
    assert_same_on_any_workers(
        &scratch,
        "planted.txt --pretokenized --start themes --shard-size 10",
    );
    assert_eq!(scratch.json("remote/run.json")["settings"]["resamples"], 5);
}

#[test]
fn authors_references_a_selection_and_given_themes() {
    let scratch = Scratch::new();
    scratch.write("survey.jsonl", survey::lines(&survey::papers(0..150)));
    scratch.write("themes.txt", "First: theme1word0, theme1word3");
    let job = "survey.jsonl --years 2012.. --themes themes.txt --compare country --shard-size 20";
    assert_same_on_any_workers(&scratch, job);
    assert!(scratch.path("remote/networks/cocitation.graphml").exists());
    assert!(scratch.names("remote").values().any(|name| name == "First"));
}

#[cfg(feature = "neural")]
#[test]
fn an_encoder_that_runs_on_the_client() {
    use crate::sentence_encoders::{CHINESE, ENGLISH, papers, with_papers};
    let all = [
        papers(&ENGLISH, 0..90),
        papers(&ENGLISH, 3..9),
        papers(&CHINESE, 90..180),
    ];
    let scratch = with_papers(&all.join("{broken\n"));
    assert_same_on_any_workers(&scratch, "papers.jsonl --encoder bilingual --shard-size 20");
    assert!(scratch.path("remote/corpus/embeddings.bin").exists());
}
