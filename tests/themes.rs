//! The default job, which starts from clusters of similar papers.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::harness::{EXAMPLE, Row, Scratch, column, rows};
use crate::planted::Random;

/// Papers whose id starts with their theme's letter. Two fifths of their words are common to all.
/// `themes` has each one's papers, and the words in such a paper.
fn papers(themes: &[(usize, usize)], seed: u64) -> String {
    let (mut random, mut lines) = (Random(seed), String::new());
    for (&(papers, length), theme) in themes.iter().zip('a'..) {
        for paper in 0..papers {
            let word = |_| match random.below(5) {
                0 | 1 => format!("common{}x ", random.word(150)),
                _ => format!("theme{theme}{}x ", random.word(60)),
            };
            let text = String::from_iter((0..length).map(word));
            lines += &format!(
                "{}\n",
                json!({"id": format!("{theme}{paper}"), "text": text})
            );
        }
    }
    lines
}

fn background(hotspots: &[Row]) -> &Row {
    hotspots
        .iter()
        .find(|row| row["background"] == "true")
        .unwrap()
}

/// Asserts that the topics of the documents are the groups that `truth` gives their ids, but for
/// `strays` of them.
#[track_caller]
fn assert_topics_are(scratch: &Scratch, strays: usize, truth: impl Fn(&str) -> String) {
    let mut groups = BTreeMap::<String, BTreeMap<String, usize>>::new();
    let documents = scratch.table("hotspots/documents.csv");
    for row in &documents {
        *groups
            .entry(truth(&row["id"]))
            .or_default()
            .entry(row["topic"].clone())
            .or_default() += 1;
    }
    let commonest = groups
        .values()
        .flat_map(|topics| topics.iter().max_by_key(|it| it.1));
    let commonest = BTreeMap::from_iter(commonest);
    assert_eq!(commonest.len(), groups.len(), "{groups:?}");
    assert!(
        commonest.into_values().sum::<usize>() + strays >= documents.len(),
        "{groups:?}"
    );
    assert_eq!(
        scratch.json("hotspots/run.json")["topics"],
        groups.len() + 1
    );
}

#[test]
fn planted_themes_of_very_unequal_size_are_all_found_on_every_seed() {
    let scratch = Scratch::new();
    let unequal = [(10, 50), (15, 50), (20, 50), (55, 50)];
    let half = [(125, 40), (25, 40), (25, 40), (25, 40), (25, 40), (25, 40)];
    for themes in [&unequal[..], &half] {
        for seed in 1..=10 {
            scratch.write("papers.jsonl", papers(themes, seed));
            scratch.ok(&format!(
                "mine papers.jsonl --seed {seed} --seeds 1 --no-corpus"
            ));
            assert_topics_are(&scratch, 0, |id| id[..1].into());
            let hotspots = scratch.table("hotspots/hotspots.csv");
            let mut words = background(&hotspots)["words"].split("; ").take(10);
            assert!(words.all(|word| word.starts_with("common")), "seed {seed}");
        }
    }
}

#[test]
fn the_example_has_its_eight_themes_numbered_by_heat() {
    let scratch = Scratch::with_example();
    scratch.ok("mine papers.jsonl");
    let label = |line| {
        let paper: serde_json::Value = serde_json::from_str(line).unwrap();
        (
            paper["id"].as_str().unwrap().to_owned(),
            paper["label"].to_string(),
        )
    };
    let labels = BTreeMap::from_iter(EXAMPLE.lines().map(label));
    assert_topics_are(&scratch, 4, |id| labels[id].clone());
    let hotspots = scratch.table("hotspots/hotspots.csv");
    assert_eq!(background(&hotspots)["topic"], "0");
    for theme in hotspots.iter().filter(|row| row["background"] == "false") {
        assert_eq!(theme["topic"], theme["heat_rank"]);
        assert!(theme["resample_stability"].parse::<f64>().unwrap() > 0.8);
        assert!(theme["stability"].parse::<f64>().unwrap() > 0.8);
    }
    let choice = scratch.table("hotspots/choice_of_k.csv");
    assert_eq!(
        [column(&choice, "topics"), column(&choice, "chosen")],
        [["9"], ["true"]]
    );
    let inferred = rows(&scratch.ok("infer hotspots papers.jsonl").stdout);
    assert_eq!(inferred, scratch.table("hotspots/documents.csv"));
}

#[test]
fn each_call_gets_the_start_and_the_choice_that_it_asks_for() {
    let scratch = Scratch::new();
    scratch.write("papers.jsonl", papers(&[(20, 30); 3], 1));
    scratch.write(
        "settings.toml",
        "start = 'random'\nchoose-by = 'themes'\ndetail = 'broad'",
    );
    for (flags, start, choice) in [
        ("", "themes", Some("themes")),
        ("--topics 4", "themes", None),
        ("--topics 3,4", "themes", Some("perplexity")),
        ("--choose-by perplexity", "themes", Some("perplexity")),
        ("--start random", "random", Some("perplexity")),
        ("--sweeps 5", "random", Some("perplexity")),
        ("--topics 4 --beta 0.1", "random", None),
        ("--topics 4 --pretokenized", "random", None),
        (
            "--sweeps 5 --pretokenized --start themes",
            "themes",
            Some("themes"),
        ),
        ("--model sentence", "themes", Some("themes")),
        ("--config settings.toml", "random", Some("themes")),
    ] {
        scratch.ok(&format!("mine papers.jsonl --seeds 1 {flags}"));
        let settings = &scratch.json("hotspots/run.json")["settings"];
        assert_eq!(
            (&settings["start"], &settings["choose_by"]),
            (&json!(start), &json!(choice)),
            "{flags}"
        );
        assert_eq!(
            scratch.path("hotspots/choice_of_k.csv").exists(),
            choice.is_some()
        );
    }
    for (flags, cure) in [
        ("--topics 4 --detail fine", "leave out --topics"),
        ("--topics 3..9 --choose-by themes", "by perplexity"),
        ("--sweeps 5 --resamples 3", "--start themes"),
        ("--resamples 5000", "at most 1000"),
        ("--model etm --start themes", "leave out --start"),
    ] {
        scratch.fails(&format!("mine papers.jsonl {flags}"), 2, &[cure]);
    }
}

#[test]
fn detail_sets_how_fine_the_themes_are() {
    let Some(papers) = crate::harness::real_data("papers/cnki_digital_humanities.jsonl") else {
        return;
    };
    let scratch = Scratch::new();
    let topics = ["broad", "normal", "fine"].map(|detail| {
        let mut mine = scratch.command(&format!("mine --detail {detail} --seeds 1 --resamples 0"));
        crate::harness::run(mine.arg(&papers)).succeeded();
        scratch.json("hotspots/run.json")["topics"]
            .as_u64()
            .unwrap()
    });
    assert!(topics.is_sorted_by(|a, b| a + 3 < *b), "{topics:?}");
}

#[test]
fn awkward_corpora_give_a_whole_report_or_the_cause() {
    let scratch = Scratch::new();
    let lines = |count, line: &dyn Fn(usize) -> String| {
        String::from_iter((0..count).map(|it| line(it) + "\n"))
    };
    let titles = EXAMPLE.lines().map(|line| {
        let paper: serde_json::Value = serde_json::from_str(line).unwrap();
        format!("{}\n", json!({"title": paper["title"]}))
    });
    let apart = |number| format!("alpha{number}x beta{number}x gamma{number}x");
    let one_group = "do not fall into groups";
    for (name, text, flags, warning) in [
        ("thirty", papers(&[(10, 40); 3], 2), "", ""),
        ("one theme", papers(&[(60, 40)], 3), "", one_group),
        (
            "alike",
            lines(12, &|_| "apple, pear, plum".into()),
            "--keep-duplicates",
            one_group,
        ),
        (
            "alike, K given",
            lines(12, &|_| "apple, pear, plum".into()),
            "--keep-duplicates --topics 3",
            "",
        ),
        ("apart", lines(12, &apart), "", one_group),
        ("two", lines(2, &apart), "", one_group),
        ("titles", titles.collect(), "", ""),
        (
            "K above the clusters",
            papers(&[(10, 40); 3], 2),
            "--topics 30",
            "",
        ),
    ] {
        scratch.write("papers", text);
        let done = scratch.ok(&format!("mine papers {flags}"));
        assert!(done.stderr.contains(warning), "{name}: {}", done.stderr);
        assert!(scratch.read("hotspots/report.html").contains("</html>"));
        let hotspots = scratch.table("hotspots/hotspots.csv");
        let hottest = hotspots.iter().find(|row| row["heat_rank"] == "1").unwrap();
        assert!(
            !hottest["words"].is_empty() && !hotspots[0]["words"].is_empty(),
            "{name}"
        );
        assert_eq!(
            BTreeSet::from_iter(column(&hotspots, "topic")).len(),
            hotspots.len()
        );
    }
    scratch.write("papers", lines(40, &apart));
    scratch.fails("mine papers", 1, &["no word is left", "--min-df 1"]);
}
