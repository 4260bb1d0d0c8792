//! Texts in other languages, and sentences that recur in many abstracts.

use serde_json::json;

use crate::harness::{EXAMPLE, Scratch, column, rows};

fn words_of(scratch: &Scratch, text: &str) -> String {
    scratch.write("one.jsonl", json!({ "abstract": text }).to_string());
    scratch.ok("tokens one.jsonl").stdout
}

#[test]
fn function_words_go_in_each_language_and_only_there() {
    let scratch = Scratch::new();
    for (text, kept, gone) in [
        (
            "Die Wirkung der Steuer auf die Löhne wird mit einem neuen Modell für die Jahre nach der Reform untersucht.",
            "steuer",
            "wird",
        ),
        (
            "Nous étudions les effets de la taxe sur les salaires dans une région avec des données nouvelles.",
            "salaires",
            "dans",
        ),
        (
            "Estudiamos los efectos del impuesto sobre los salarios para una región con datos nuevos.",
            "impuesto",
            "sobre",
        ),
        (
            "Мы изучаем влияние налога на зарплату и показываем, что оно было больше для молодых работников.",
            "налога",
            "что",
        ),
        (
            "The die is cast in a war of the hat makers, and the die cracks.",
            "die",
            "the",
        ),
    ] {
        let words = words_of(&scratch, text);
        assert!(words.contains(&format!("\"{kept}\"")), "{words}");
        assert!(!words.contains(&format!("\"{gone}\"")), "{words}");
    }
}

#[test]
fn japanese_keeps_its_script_and_gets_a_warning_and_a_true_method() {
    let scratch = Scratch::new();
    let text = "弁護士の役割について、裁判の記録から検討した。";
    assert!(words_of(&scratch, text).contains("弁護士"));
    let japanese = (0..9).map(|n| json!({ "abstract": format!("{text}{n}") }).to_string() + "\n");
    scratch.write(
        "mixed.jsonl",
        EXAMPLE.to_owned() + &String::from_iter(japanese),
    );
    let mined = scratch.ok("mine mixed.jsonl --topics 3 --keep-duplicates --lang en");
    assert!(
        mined.stderr.contains("9 records are in Japanese")
            && mined.stderr.contains("--pretokenized")
    );
    assert!(
        scratch
            .read("hotspots/report.html")
            .contains("Japanese (9) could not be split")
    );
}

#[test]
fn a_recurring_notice_is_removed_and_reported_and_a_common_opening_stays() {
    let scratch = Scratch::new();
    let subjects = ["coral reefs", "solar cells", "river deltas", "bee colonies"];
    let record = |n: usize| {
        let (subject, own) = (subjects[n % 4], format!("site{n}x probe{}y", n * 7));
        let summary = format!(
            "Little is known about how warming changes the living world. \
             We measured {subject} at {own}. The {subject} near {own} changed. \
             Holders of a Zyxwell subscription may print this page for {} days only.",
            20 + n
        );
        json!({ "title": format!("{subject} of {own}"), "abstract": summary }).to_string() + "\n"
    };
    scratch.write("papers.jsonl", String::from_iter((0..40).map(record)));
    let mine = "mine papers.jsonl --topics 5 --max-df 1";
    assert!(scratch.ok(mine).stderr.contains("recurs in 40 abstracts"));
    let vocabulary = scratch.read("hotspots/vocabulary.csv");
    assert!(!vocabulary.contains("zyxwell") && vocabulary.contains("warming"));
    assert!(
        scratch
            .read("hotspots/report.html")
            .contains("Zyxwell subscription")
    );
    let (documents, inferred) = (
        scratch.table("hotspots/documents.csv"),
        rows(&scratch.ok("infer hotspots papers.jsonl").stdout),
    );
    assert_eq!(column(&documents, "id").len(), 40);
    assert_eq!(documents, inferred);

    scratch.ok(&format!("{mine} --keep-notices"));
    assert!(scratch.read("hotspots/vocabulary.csv").contains("zyxwell"));
}
