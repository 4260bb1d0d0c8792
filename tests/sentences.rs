//! `--model sentence` and `--nouns`.

use std::collections::BTreeSet;

use serde_json::json;

use crate::harness::{Scratch, column, real_data, rows};
use crate::labelled::{CORAL, SOLAR, WHEAT, themes};

/// Papers of three sentences on one theme, but for the second in half of them. A theme's first two words come only as a pair, apart and
/// in that order. The first theme gives way to the last over the years.
pub fn with_papers() -> Scratch {
    let themes = [CORAL, SOLAR, WHEAT].map(|words| Vec::from_iter(words.split(' ')));
    let mut state = 1u64;
    let mut below = |limit: usize| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let paper = |number: usize| {
        let main = (number + below(600)) / 300;
        let sentence = |theme: usize| {
            let words = &themes[theme];
            let mut drawn = Vec::from_iter((0..5).map(|_| words[2 + below(8)]));
            if below(3) == 0 {
                (drawn[0], drawn[4]) = (words[0], words[1]);
            }
            drawn.join(", ") + "."
        };
        let text = [main, (main + number % 4) % 3, main]
            .map(sentence)
            .join(" ");
        json!({"id": format!("{number}-{main}"), "text": text, "year": 2010 + number / 30})
    };
    let scratch = Scratch::new();
    scratch.write_records("papers.jsonl", &Vec::from_iter((0..300).map(paper)));
    scratch
}

const MINE: &str = "mine papers.jsonl --model sentence --start random --max-df 1 --keep-duplicates";

#[test]
fn by_default_each_planted_theme_gets_a_topic_beside_the_background() {
    let scratch = Scratch::new();
    let papers = themes(40, 1);
    scratch.write_records("papers.jsonl", &papers);
    scratch
        .ok("mine papers.jsonl --model sentence --max-df 1 --keep-duplicates --topics 4 --out run");
    assert_eq!(scratch.json("run/run.json")["settings"]["start"], "themes");
    let documents = scratch.table("run/documents.csv");
    let pairs = BTreeSet::from_iter(
        (documents.iter().zip(&papers))
            .map(|(row, paper)| (row["topic"].as_str(), paper["label"].as_str())),
    );
    let topics = Vec::from_iter(pairs.iter().map(|pair| pair.0));
    assert_eq!(topics, ["1", "2", "3"], "{pairs:?}");
}

#[test]
fn topics_phrases_and_trends_are_found_and_every_command_reads_the_run() {
    let scratch = with_papers();
    scratch.ok(&format!("{MINE} --topics 3 --out run"));
    assert_eq!(
        scratch.json("run/run.json")["settings"]["model"],
        "sentence"
    );
    let (hotspots, phrases) = (
        scratch.table("run/hotspots.csv"),
        scratch.table("run/phrases.csv"),
    );
    let documents = scratch.table("run/documents.csv");
    let planted = [
        ("coral reef", "falling"),
        ("solar silicon", "steady"),
        ("wheat barley", "rising"),
    ];
    for (theme, (phrase, trend)) in planted.into_iter().enumerate() {
        let hotspot = hotspots
            .iter()
            .find(|row| row["phrases"].starts_with(phrase))
            .expect(phrase);
        assert_eq!(hotspot["trend"], trend);
        let row = phrases.iter().find(|row| row["phrase"] == phrase).unwrap();
        assert_eq!(
            (&row["topic"], row["place"].as_str()),
            (&hotspot["topic"], "1")
        );
        let first = phrase.split(' ').next().unwrap();
        assert_eq!(
            row["segments"],
            scratch
                .read("papers.jsonl")
                .matches(first)
                .count()
                .to_string()
        );
        assert!(
            scratch
                .read("run/report.html")
                .contains(&format!("<li>{phrase}</li>"))
        );
        let mut own = documents
            .iter()
            .filter(|row| row["id"].ends_with(&format!("-{theme}")));
        assert!(own.all(|row| row["topic"] == hotspot["topic"]));
    }
    let page = scratch.read("run/report.html");
    assert!(
        ["sentence LDA", "Balikas", "Dunning"]
            .iter()
            .all(|text| page.contains(text))
    );

    assert_eq!(
        rows(&scratch.ok("infer run papers.jsonl").stdout),
        documents
    );
    scratch.ok("export run --out export");
    assert_eq!(scratch.read("export/ids.txt").lines().count(), 300);
    std::fs::remove_file(scratch.path("run/run.json")).unwrap();
    scratch.ok("report run --lang zh");
    assert_eq!(
        scratch.json("run/run.json")["settings"]["model"],
        "sentence"
    );
    assert_eq!(scratch.table("run/phrases.csv"), phrases);
    assert!(scratch.read("run/report.html").contains("senLDA"));

    scratch.ok("mine papers.jsonl --max-df 1 --topics 3 --out run");
    assert!(!scratch.path("run/phrases.csv").exists());
    assert!(!scratch.read("run/report.html").contains("Balikas"));
}

#[test]
fn the_planted_number_of_topics_is_chosen() {
    let scratch = with_papers();
    scratch.ok(&format!("{MINE} --topics 2,3,8 --out run"));
    assert_eq!(scratch.json("run/run.json")["topics"], 3);
}

#[test]
fn no_punctuation_a_sentence_of_ten_thousand_words_and_no_known_word_all_work() {
    let scratch = with_papers();
    let endless = [CORAL; 1000].join(" ");
    scratch.write(
        "more.txt",
        format!(
            "{endless}\n{}\n{SOLAR}\nof the\n",
            "小麦玉米水稻".repeat(3400)
        ),
    );
    scratch.ok(&format!("{MINE} more.txt --min-df 1 --topics 5 --out run"));
    assert_eq!(scratch.table("run/documents.csv").len(), 303);
    assert_eq!(scratch.table("run/dropped.csv").len(), 1);

    scratch.write(
        "new.txt",
        format!("{endless}\nzebra okapi\n。！？\nwheat\n"),
    );
    let done = scratch.ok("infer run new.txt");
    let inferred = rows(&done.stdout);
    assert_eq!(
        Vec::from_iter(column(&inferred, "topic").into_iter().map(str::is_empty)),
        [false, true, true, false]
    );
    assert!(inferred[0]["weight"].parse::<f64>().unwrap() > 0.9);
    assert!(done.stderr.contains("knows no word of 2"));
}

#[test]
fn a_classifier_reads_new_texts_by_their_sentences() {
    let scratch = with_papers();
    scratch.write_records("train.jsonl", &themes(30, 1));
    scratch.write_records("test.jsonl", &themes(10, 2));
    scratch.ok(&format!("{MINE} --topics 3 --out run"));
    for flags in [
        "--method topics-svm --model sentence",
        "--features-from run",
    ] {
        scratch.ok(&format!("classify train train.jsonl --out model {flags}"));
        assert_eq!(scratch.accuracy("model test.jsonl"), 1.0);
    }
    // Two sentences outvote one, though it has more words.
    scratch.write("mixed.txt", format!("Coral, reef. Lagoon, algae. {WHEAT}."));
    let predicted = rows(&scratch.ok("classify predict model mixed.txt").stdout);
    assert_eq!(column(&predicted, "label"), ["sea"]);
}

#[test]
fn nouns_are_kept_in_chinese_and_other_languages_are_warned_of() {
    let scratch = Scratch::with_example();
    let done =
        scratch.ok("mine papers.jsonl --model sentence --nouns --topics 4 --lang en --out run");
    assert!(done.stderr.contains("Chinese only"), "{}", done.stderr);
    assert_eq!(scratch.json("run/run.json")["settings"]["nouns"], true);
    assert!(column(&scratch.table("run/vocabulary.csv"), "cut").contains(&"not a noun"));
    assert!(scratch.read("run/report.html").contains("only nouns"));

    scratch.write("one.txt", "汽车的销量迅速下跌。手机");
    let done = scratch.ok("tokens one.txt --nouns --sentences");
    assert_eq!(
        done.json_lines()[0]["tokens"],
        json!(["汽车", "销量", "手机"])
    );
    assert_eq!(
        done.json_lines()[0]["sentences"],
        json!([["汽车", "销量"], ["手机"]])
    );
    assert!(!done.stderr.contains("Chinese only"));
}

#[test]
fn real_headlines_give_every_theme_its_phrases() {
    let Some(headlines) = real_data("tasks/toutiao/test.jsonl.gz") else {
        return;
    };
    let scratch = Scratch::new();
    std::fs::copy(headlines, scratch.path("headlines.jsonl.gz")).unwrap();
    scratch.ok("mine headlines.jsonl.gz --model sentence --start random --topics 15 --out run");
    let hotspots = scratch.table("run/hotspots.csv");
    let mut large = hotspots
        .iter()
        .filter(|row| row["share"].parse::<f64>().unwrap() > 0.03);
    assert!(large.clone().count() >= 10);
    assert!(large.all(|row| row["phrases"].split("; ").count() >= 5));
}
