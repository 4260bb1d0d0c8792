//! What a model started from themes shows, against planted themes.

use serde_json::{Value, json};

use crate::harness::{Row, Scratch, column, rows};
use crate::planted::Random;

const THEMES: [&str; 3] = ["alpha", "beta", "gamma"];

/// Two thirds of each paper are words that all use. Each has its theme's keyword, and a filler that
/// is as particular to the theme, but that no author features.
fn papers(themes: &[&str], each: usize) -> Vec<Value> {
    let mut random = Random(11);
    let paper = |number: usize| {
        let theme = themes[number % themes.len()];
        let mut words = Vec::from_iter((0..40).map(|_| format!("common{}", random.word(60))));
        words.extend((0..20).map(|_| format!("{theme}{}", random.word(40))));
        words.push(format!("{theme}filler {theme}filler"));
        let (keywords, year) = ([format!("{theme}key")], 2015 + number / themes.len() % 5);
        json!({"id": format!("{theme}-{number}"), "text": words.join(" "), "keywords": keywords,
               "year": year, "citations": number % 7})
    };
    (0..themes.len() * each).map(paper).collect()
}

fn mine(scratch: &Scratch, papers: &[Value], flags: &str) -> Vec<Row> {
    let lines = papers.iter().map(|paper| format!("{paper}\n"));
    scratch.write("papers.jsonl", lines.collect::<String>());
    scratch.ok(&format!(
        "mine papers.jsonl --pretokenized --start themes {flags}"
    ));
    scratch.table("hotspots/hotspots.csv")
}

fn number(row: &Row, name: &str) -> f64 {
    row[name].parse().unwrap()
}

#[test]
fn papers_are_counted_under_their_theme_and_never_under_the_background() {
    let scratch = Scratch::new();
    let mut table = mine(&scratch, &papers(&THEMES, 40), "--topics 4");
    table.sort_by_key(|row| row["topic"].clone());
    assert_eq!(column(&table, "heat_rank"), ["", "1", "2", "3"]);
    assert_eq!(column(&table, "documents"), ["0", "40", "40", "40"]);
    assert_eq!(column(&table, "flags"), [""; 4]);
    for row in &table[1..] {
        // Both have the same G², but only one is a keyword.
        assert!(
            row["name"].split(", ").next().unwrap().ends_with("key"),
            "{row:?}"
        );
        assert!(row["terms"].contains("filler") && number(row, "resample_stability") > 0.9);
    }

    let documents = scratch.table("hotspots/documents.csv");
    for row in &documents {
        let (theme, _) = row["id"].split_once('-').unwrap();
        assert!(table[number(row, "topic") as usize]["name"].starts_with(theme));
        let weights =
            ["background", "weight", "weight_2", "weight_3"].map(|name| number(row, name));
        assert!((weights.iter().sum::<f64>() - 1.0).abs() < 1e-5);
    }
    let outweighs = |row: &&Row| number(row, "background") > number(row, "weight");
    assert!(documents.iter().filter(outweighs).count() > 60);
    assert_eq!(
        rows(&scratch.ok("infer hotspots papers.jsonl").stdout),
        documents
    );
}

#[test]
fn infer_tells_how_much_of_a_text_is_new_and_what_is_background() {
    let scratch = Scratch::with_example();
    scratch.ok("mine papers.jsonl --topics 9 --start random --sweeps 20");
    let background = scratch.json("hotspots/run.json")["background_topic"].to_string();
    let inferred = rows(&scratch.ok("infer hotspots papers.jsonl").stdout);
    assert_eq!(inferred, scratch.table("hotspots/documents.csv"));
    let led = Vec::from_iter(inferred.iter().filter(|row| row["topic"] == background));
    assert!(!led.is_empty() && led.iter().all(|row| row["background"] == row["weight"]));

    scratch.write(
        "new.txt",
        "the 1987 reef of the xylophone, zeppelin and quagmire\nzeppelin\n",
    );
    let new = rows(&scratch.ok("infer hotspots new.txt").stdout);
    assert_eq!(column(&new, "known"), ["0.250000", "0.000000"]);
    assert_eq!(
        (new[1]["topic"].as_str(), new[1]["background"].as_str()),
        ("", "")
    );
}

#[test]
fn the_method_tells_how_the_themes_were_found_in_both_languages() {
    let scratch = Scratch::new();
    let page = || scratch.read("hotspots/report.html");
    let table = mine(&scratch, &papers(&THEMES, 40), "--resamples 3");
    let choice = scratch.table("hotspots/choice_of_k.csv");
    let chosen = ["topics", "chosen", "chosen_by"].map(|name| choice[0][name].as_str());
    assert_eq!(chosen, [table.len().to_string().as_str(), "true", "themes"]);
    let scores = table
        .iter()
        .filter_map(|row| row["resample_stability"].parse::<f64>().ok());
    let mean = scores.sum::<f64>() / (table.len() - 1) as f64;
    for phrase in [
        "Traag",
        "Lancichinetti",
        "3 random subsets",
        &format!("best match was {mean:.2}, and"),
    ] {
        assert!(page().contains(phrase), "{phrase}");
    }
    for phrase in ["Ward", "warm-up", "vary least", "held out", "fixed-point"] {
        assert!(!page().contains(phrase), "{phrase}");
    }
    assert!(scratch.path("hotspots/figures/stability.svg").exists());

    let table = mine(
        &scratch,
        &papers(&THEMES, 40),
        "--topics 4 --resamples 0 --lang zh",
    );
    assert!(page().contains("WARD J H") && !page().contains("HENNIG"));
    assert!(!table[0].contains_key("resample_stability") && !table[0].contains_key("area"));
    assert!(!scratch.path("hotspots/figures/stability.svg").exists());
}

#[test]
fn the_pieces_of_a_theme_that_was_cut_at_random_are_unstable() {
    let scratch = Scratch::new();
    let mut papers = papers(&THEMES[..2], 150);
    let mut betas = 0;
    papers.retain(|paper| {
        betas += usize::from(paper["keywords"][0] == "betakey");
        paper["keywords"][0] == "alphakey" || betas <= 20
    });
    let table = mine(&scratch, &papers, "--topics 9");
    let is_unstable = |row: &Row| row["flags"].contains("unstable");
    let whole = table
        .iter()
        .find(|row| row["name"].starts_with("betakey"))
        .unwrap();
    assert!(!is_unstable(whole) && table.iter().any(is_unstable));
    for row in table.iter().filter(|row| row["background"] == "false") {
        assert_eq!(is_unstable(row), number(row, "resample_stability") < 0.5);
    }
}

#[test]
fn many_themes_are_shown_under_their_areas() {
    let (scratch, mut random) = (Scratch::new(), Random(2));
    // 24 themes, in three groups that share words.
    let paper = |number: u64| {
        let (theme, group) = (number % 24, ["red", "green", "blue"][number as usize % 3]);
        let mut words =
            Vec::from_iter((0..20).map(|_| format!("{group}{theme}x{}", random.below(10))));
        words.extend((0..8).map(|_| format!("{group}{}", random.below(12))));
        json!({"text": words.join(" ")})
    };
    let table = mine(
        &scratch,
        &Vec::from_iter((0..480).map(paper)),
        "--topics 25",
    );
    let themes = table.iter().filter(|row| row["background"] == "false");
    let pairs =
        std::collections::BTreeSet::from_iter(themes.map(|row| (&row["area"], &row["name"][..3])));
    let areas = Vec::from_iter(pairs.iter().map(|pair| pair.0.as_str()));
    assert_eq!(areas, ["1", "2", "3"]);
    let page = scratch.read("hotspots/report.html");
    assert_eq!(page.matches("8 themes, 160 documents").count(), 3);
    assert!(page.contains("grouped them into 3 areas"));
}
