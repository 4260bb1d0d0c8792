//! `--encoder`. The fixture `bilingual` knows that six words of a subject mean nearly the same, in
//! either language. Each planted text has one of them, so words alone cannot tell its subject.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::harness::{Row, Scratch, column, rows, run};
use crate::hub::{Fault, Hub};

pub const ENGLISH: [&str; 3] = [
    "river water shore flood boat fish",
    "loan money credit debt fund price",
    "star moon comet orbit planet galaxy",
];
pub const CHINESE: [&str; 3] = [
    "河流 水位 岸边 洪水 船只 鱼类",
    "贷款 资金 信用 债务 基金 价格",
    "恒星 月球 彗星 轨道 行星 星系",
];
pub const MINE: &str = "mine papers.jsonl --keep-duplicates --max-df 1 --min-df 1";

/// A paper's id starts with its subject and a hyphen. Its text ends in a number of its own.
pub fn papers(subjects: &[&str], numbers: Range<usize>) -> String {
    let paper = |number: usize| {
        let subject = number % subjects.len();
        let words = Vec::from_iter(subjects[subject].split(' '));
        let word = words[number / subjects.len() % words.len()];
        let (text, year) = (format!("{word} {word} {word} {number}"), 2010 + number % 11);
        format!(
            "{{\"id\": \"{}-{number}\", \"year\": {year}, \"text\": \"{text}\"}}\n",
            words[0]
        )
    };
    numbers.map(paper).collect()
}

pub fn with_papers(papers: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("papers.jsonl", papers);
    scratch.copy_encoder("bilingual");
    scratch
}

/// The topics that each subject's papers are in.
pub fn topics(documents: &[Row]) -> BTreeMap<&str, BTreeSet<&str>> {
    let mut topics = BTreeMap::<_, BTreeSet<_>>::new();
    for row in documents {
        let subject = row["id"].split('-').next().unwrap();
        topics
            .entry(subject)
            .or_default()
            .insert(row["topic"].as_str());
    }
    topics
}

fn are_subjects(documents: &[Row]) -> bool {
    let topics = topics(documents);
    let all = BTreeSet::from_iter(topics.values().flatten());
    topics.values().all(|own| own.len() == 1) && all.len() == topics.len()
}

#[test]
fn meaning_joins_papers_that_share_no_word() {
    let scratch = with_papers(&papers(&ENGLISH, 0..180));
    scratch.ok(&format!("{MINE} --topics 4 --out words"));
    assert!(!are_subjects(&scratch.table("words/documents.csv")));
    scratch.ok(&format!("{MINE} --topics 4 --encoder bilingual --out run"));
    assert!(are_subjects(&scratch.table("run/documents.csv")));
    assert!(
        scratch
            .read("run/report.html")
            .contains("sentence encoder bilingual")
    );
    scratch.ok(&format!(
        "{MINE} --topics 4 --encoder bilingual --threads 1 --shard-size 7 --out again"
    ));
    scratch.assert_same_results("run", "again");
}

#[test]
fn infer_uses_the_encoder_if_it_is_at_hand_and_does_without() {
    let scratch = with_papers(&papers(&ENGLISH, 0..180));
    scratch.ok(&format!("{MINE} --topics 4 --encoder bilingual --out run"));
    let documents = scratch.table("run/documents.csv");
    assert_eq!(
        rows(&scratch.ok("infer run papers.jsonl").stdout),
        documents
    );

    // The model knows `loan` alone, and the encoder knows the Chinese for three words of stars.
    scratch.write("new.txt", "loan 恒星月球彗星恒星月球彗星\n");
    let topic = |subject| topics(&documents)[subject].first().unwrap().to_string();
    assert_eq!(
        rows(&scratch.ok("infer run new.txt").stdout)[0]["topic"],
        topic("star")
    );
    let weights = "bilingual/model.safetensors";
    let mut bytes = scratch.bytes(weights);
    let end = bytes.len() - 4;
    bytes[end] ^= 1;
    scratch.write(weights, bytes);
    assert!(
        scratch
            .ok("infer run new.txt")
            .stderr
            .contains("has changed since training")
    );
    std::fs::remove_dir_all(scratch.path("bilingual")).unwrap();
    let without = scratch.ok("infer run new.txt");
    assert!(without.stderr.contains("from the words alone"));
    assert_eq!(rows(&without.stdout)[0]["topic"], topic("loan"));
}

#[test]
fn only_new_papers_are_encoded() {
    let scratch = with_papers(&papers(&ENGLISH, 0..180));
    let counts = |call: &str, read: u32, stored: u32| {
        let said = scratch.ok(call).stderr;
        assert!(
            said.contains(&format!("encoder: {read}; already stored: {stored}")),
            "{said}"
        );
    };
    counts(
        &format!("{MINE} --topics 4 --encoder bilingual --out run"),
        180,
        0,
    );
    counts("mine --from run --out again", 0, 180);
    scratch.assert_same_results("run", "again");
    scratch.write("more.jsonl", papers(&ENGLISH, 180..210));
    counts("update run more.jsonl", 30, 180);
    assert!(are_subjects(&scratch.table("run/documents.csv")));

    scratch.write("run/corpus/embeddings.bin", "damaged");
    counts("mine --from run --out again", 210, 0);
    scratch.copy_encoder("sentence-bert");
    scratch.write("rivers.jsonl", papers(&ENGLISH[..2], 0..60));
    scratch.ok("mine rivers.jsonl --keep-duplicates --encoder bilingual --out run");
    counts("mine --from run --encoder sentence-bert --out run", 60, 0);
    scratch.ok("mine --from run --encoder none --out run");
    assert!(!scratch.path("run/corpus/embeddings.bin").exists());
}

#[test]
fn a_model_is_fetched_once_and_infer_fetches_none() {
    let (scratch, hub, down) = (
        with_papers(&papers(&ENGLISH, 0..90)),
        Hub::start(Fault::PlainFiles),
        Hub::start(Fault::Down),
    );
    let call = |call: &str, hub| run(&mut scratch.with_hub(call, hub));
    let mine = format!("{MINE} --encoder tiny/bilingual --out");
    call(&format!("{mine} run"), &down).failed(1, &["network", "leave out --encoder"]);
    call(&format!("{mine} run"), &hub).succeeded();
    call(&format!("{mine} again"), &down).succeeded();
    scratch.assert_same_results("run", "again");
    assert!(
        !call("infer run papers.jsonl", &down)
            .succeeded()
            .stderr
            .contains("alone")
    );
    std::fs::remove_dir_all(scratch.path("cache")).unwrap();
    let asked = hub.asked().len();
    assert!(
        call("infer run papers.jsonl", &hub)
            .succeeded()
            .stderr
            .contains("not been downloaded")
    );
    assert_eq!(hub.asked().len(), asked);
}

#[test]
fn a_wrong_encoder_is_refused_before_its_weights_are_fetched() {
    let scratch = with_papers(&(papers(&ENGLISH[..2], 0..60) + &papers(&CHINESE, 60..120)));
    let hub = Hub::start(Fault::None);
    let mine = |flags: &str| run(&mut scratch.with_hub(&format!("{MINE} --encoder {flags}"), &hub));
    mine("tiny/missing").failed(
        1,
        &["tiny/missing", "Check the name", "leave out --encoder"],
    );
    mine("tiny/bert").failed(1, &["modules.json"]);
    mine("./gone").failed(1, &["no folder", "all-MiniLM-L6-v2"]);
    mine("tiny/sentence-bert").failed(1, &["papers in Chinese", "multilingual"]);
    let config = scratch.read("bilingual/config.json");
    scratch.write(
        "bilingual/config.json",
        config.replace("xlm-roberta", "mpnet"),
    );
    mine("bilingual").failed(1, &["mpnet", "XLM-RoBERTa family"]);
    mine("bilingual --start random").failed(2, &["--start random"]);
    mine("bilingual --model etm").failed(2, &["--embeddings"]);
    assert!(
        hub.asked()
            .iter()
            .all(|path| !path.ends_with("safetensors"))
    );

    // A few stray papers are no reason to refuse.
    scratch.write(
        "papers.jsonl",
        papers(&ENGLISH[..2], 0..100) + &papers(&CHINESE, 100..103),
    );
    mine("tiny/sentence-bert").succeeded();
}

#[test]
fn the_users_own_embeddings_count_unreadable_records_too() {
    let scratch = with_papers(&format!("{{broken\n{}", papers(&ENGLISH, 0..180)));
    let write = |rows: usize, value: fn(usize, usize) -> f32| {
        let end = 12 * rows;
        let header =
            format!(r#"{{"x":{{"dtype":"F32","shape":[{rows},3],"data_offsets":[0,{end}]}}}}"#);
        let mut bytes = [&(header.len() as u64).to_le_bytes(), header.as_bytes()].concat();
        bytes.extend((0..3 * rows).flat_map(|at| value(at / 3, at % 3).to_le_bytes()));
        scratch.write("own.safetensors", bytes);
    };
    let mine = format!("{MINE} --topics 4 --encoder own.safetensors --out run");
    write(180, |_, _| 1.0);
    scratch.fails(&mine, 1, &["180 rows", "181 records"]);
    write(181, |row, _| if row == 7 { f32::NAN } else { 1.0 });
    scratch.fails(&mine, 1, &["row 8"]);
    write(181, |row, at| {
        if row == 0 {
            f32::NAN
        } else {
            f32::from(row % 3 == at)
        }
    });
    scratch.ok(&mine);
    let documents = scratch.table("run/documents.csv");
    assert!(are_subjects(&documents));
    std::fs::remove_file(scratch.path("own.safetensors")).unwrap();
    scratch.ok("mine --from run --out again");
    assert_eq!(
        column(&scratch.table("again/documents.csv"), "weight"),
        column(&documents, "weight")
    );
}

#[test]
fn each_language_has_its_own_themes_however_small_it_is() {
    let scratch = with_papers(&(papers(&ENGLISH, 0..720) + &papers(&CHINESE, 720..774)));
    scratch.ok(&format!("{MINE} --encoder bilingual --out run"));
    let documents = scratch.table("run/documents.csv");
    let topics = topics(&documents);
    let all = Vec::from_iter(topics.values().flatten());
    assert_eq!(topics.len(), 6);
    assert_eq!(BTreeSet::from_iter(&all).len(), all.len(), "{topics:?}");
    assert!(scratch.read("run/report.html").contains("clustered apart"));
}

#[test]
fn a_classifier_says_that_it_uses_no_encoder() {
    let scratch = Scratch::new();
    scratch.write(
        "texts.csv",
        format!("text,label\n{}", "river boat,a\nloan debt,b\n".repeat(10)),
    );
    let said = scratch
        .ok("classify train texts.csv --encoder gone --out model")
        .stderr;
    assert!(said.contains("--encoder has no effect"), "{said}");
}
