//! Planted changes between periods, and planted differences between groups.

use crate::harness::{Row, Scratch};
use crate::planted::Random;
use crate::survey::{self, paper};

#[test]
fn a_planted_split_merge_end_and_new_theme_appear() {
    let before: [&[u64]; 5] = [&[0], &[1, 2], &[3], &[4], &[5]];
    let after: [&[u64]; 5] = [&[0], &[1], &[2], &[3, 4], &[6]];
    let papers = (0..600).map(|number| match number < 300 {
        true => paper(number, before[number as usize % 5], 2010 + number % 3),
        false => paper(number, after[number as usize % 5], 2015 + number % 3),
    });
    let scratch = Scratch::new();
    scratch.write("papers.jsonl", survey::lines(&Vec::from_iter(papers)));
    scratch.ok("mine papers.jsonl --periods 2010,2015 --resamples 0 --out run");

    let themes = scratch.table("run/period_themes.csv");
    assert_eq!(themes.len(), 10, "{themes:#?}");
    for (period, column, expected) in [
        (
            "2010",
            "fate",
            &[
                (0, "continues"),
                (1, "splits"),
                (3, "continues"),
                (5, "ends"),
            ],
        ),
        (
            "2015",
            "origin",
            &[
                (0, "continues"),
                (2, "continues"),
                (3, "merges"),
                (6, "appears"),
            ],
        ),
    ] {
        for (theme, change) in expected {
            let is_it = |row: &&Row| {
                row["period"].starts_with(period) && row["terms"].contains(&format!("theme{theme}"))
            };
            assert_eq!(
                themes.iter().find(is_it).unwrap()[column],
                *change,
                "theme {theme}"
            );
        }
    }
    assert_eq!(scratch.table("run/evolution.csv").len(), 5);
}

/// The rows of `groups.csv` that claim a difference.
fn differences(scratch: &Scratch, labels: impl Fn(u64) -> u64) -> Vec<Row> {
    let papers = survey::papers(0..300).into_iter().zip(0..).map(|(paper, number)| {
        serde_json::json!({"id": paper["id"], "text": paper["abstract"], "label": format!("g{}", labels(number))})
    });
    scratch.write("papers.jsonl", survey::lines(&Vec::from_iter(papers)));
    scratch.ok("mine papers.jsonl --topics 6 --resamples 0 --compare label --out run");
    let mut rows = scratch.table("run/groups.csv");
    for row in &rows {
        let [low, share, high] =
            ["low", "share", "high"].map(|name| row[name].parse::<f64>().unwrap());
        assert!(low <= share && share <= high, "{row:?}");
    }
    rows.retain(|row| !row["difference"].is_empty());
    rows
}

#[test]
fn a_planted_difference_between_groups_is_found_and_shuffled_groups_show_none() {
    let scratch = Scratch::new();
    let random = |seed: u64, number: u64| Random(seed << 32 | number << 8).below(3);
    // Group 0 takes over two thirds of theme 0.
    let found = differences(&scratch, |number| {
        if number % 5 == 0 && number % 15 != 0 {
            0
        } else {
            random(99, number)
        }
    });
    let topic = scratch.topic_of("run", 0);
    assert!(
        found
            .iter()
            .any(|row| [&*row["group"], &row["topic"], &row["difference"]]
                == ["g0", &topic, "higher"]),
        "{found:#?}"
    );

    let false_alarms =
        (0..10).filter(|&seed| !differences(&scratch, |number| random(seed, number)).is_empty());
    assert!(false_alarms.count() <= 1);
}
