//! Trends, bursts and impact, against a planted truth.

use crate::harness::{Row, Scratch, column, real_data};
use crate::planted::Random;

const YEARS: u64 = 12;
const A_YEAR: u64 = 50;
const THEMES: [&str; 5] = ["rising", "falling", "cited", "flat", "level"];

/// Papers on one theme each, from 2010 on. The term "craze" is in a third of those of 2015 and
/// 2016, and rare otherwise.
fn papers() -> Vec<serde_json::Value> {
    let mut random = Random(7);
    let paper = |number: u64| {
        let (age, place) = (number / A_YEAR, number % A_YEAR);
        let theme = match place {
            20.. => THEMES[place as usize / 10],
            _ if place < 4 + age => "rising",
            _ => "falling",
        };
        let mut words: Vec<_> = (0..30)
            .map(|_| format!("{theme}{}", random.word(20)))
            .collect();
        if random.below(if (5..7).contains(&age) { 3 } else { 50 }) == 0 {
            words.push("craze".into());
        }
        // Older papers have had longer to be cited.
        let citations = (YEARS - age) * (random.below(10) + if theme == "cited" { 10 } else { 0 });
        serde_json::json!({"text": words.join(" "), "year": 2010 + age, "citations": citations})
    };
    (0..YEARS * A_YEAR).map(paper).collect()
}

fn mine(scratch: &Scratch, papers: &[serde_json::Value], flags: &str) -> Vec<Row> {
    let lines = papers.iter().map(|paper| format!("{paper}\n"));
    scratch.write("papers.jsonl", lines.collect::<String>());
    scratch.ok(&format!(
        "mine papers.jsonl --pretokenized --topics 5 --seed 2 {flags}"
    ));
    scratch.table("hotspots/hotspots.csv")
}

fn theme<'a>(table: &'a [Row], theme: &str) -> &'a Row {
    table
        .iter()
        .find(|row| row["words"].starts_with(theme))
        .expect(theme)
}

#[test]
fn a_rise_a_fall_a_burst_and_a_cited_theme_are_found() {
    let scratch = Scratch::new();
    let table = mine(&scratch, &papers(), "");
    let trends = THEMES.map(|name| theme(&table, name)["trend"].as_str());
    assert_eq!(trends, ["rising", "falling", "steady", "steady", "steady"]);
    // One more paper in fifty, each year.
    let figure = |name, column: &str| theme(&table, name)[column].parse::<f64>().unwrap();
    assert!((figure("rising", "growth") - 0.02).abs() < 0.002);
    assert!((figure("cited", "impact") - 0.9).abs() < 0.03);
    assert!((figure("flat", "impact") - 0.4).abs() < 0.06);

    let bursts = scratch.table("hotspots/bursts.csv");
    let strongest = ["term", "start", "end"].map(|name| column(&bursts, name)[0]);
    assert_eq!(strongest, ["craze", "2015", "2016"]);

    let mut course = scratch.table("hotspots/trends.csv");
    course.retain(|row| row["topic"] == theme(&table, "rising")["topic"]);
    let documents: Vec<_> = (4..4 + YEARS).map(|count| count.to_string()).collect();
    assert_eq!(column(&course, "documents"), documents);

    for (order, name) in [("growth", "rising"), ("impact", "cited")] {
        let shown = scratch
            .ok(&format!("report hotspots --rank-by {order}"))
            .stdout;
        let ranked = scratch.table("hotspots/hotspots.csv");
        let first: f64 = ranked[0][order].parse().unwrap();
        let cell = shown.lines().nth(1).unwrap().split_whitespace().nth(2);
        let unit = if order == "growth" { 0.01 } else { 1.0 };
        assert!((unit * cell.unwrap().parse::<f64>().unwrap() - first).abs() < 0.001 * unit * 10.0);
        // With no true background, any theme may be taken for it, and is then ranked last.
        let row = theme(&ranked, name);
        assert_eq!(
            row["rank"],
            if row["background"] == "true" {
                "5"
            } else {
                "1"
            }
        );
    }
}

#[test]
fn shuffled_years_seldom_show_a_trend() {
    let (scratch, mut papers, mut random) = (Scratch::new(), papers(), Random(1));
    let mut with_trends = 0;
    for _ in 0..20 {
        for last in 1..papers.len() {
            let (other, year) = (
                random.below(last as u64 + 1) as usize,
                papers[last]["year"].clone(),
            );
            papers[last]["year"] = std::mem::replace(&mut papers[other]["year"], year);
        }
        let table = mine(&scratch, &papers, "--sweeps 30");
        with_trends += usize::from(table.iter().any(|row| row["trend"] != "steady"));
    }
    assert!(with_trends <= 2, "{with_trends}");
}

#[test]
fn digital_humanities_has_a_rank_for_every_topic_in_every_year() {
    let Some(path) = real_data("papers/cnki_digital_humanities.jsonl") else {
        return;
    };
    let scratch = Scratch::new();
    crate::harness::run(scratch.command("mine --topics 10").arg(path)).succeeded();
    let mut years = std::collections::BTreeMap::<_, Vec<_>>::new();
    for row in scratch.table("hotspots/trends.csv") {
        let point = (
            row["rank"].parse::<u32>().unwrap(),
            row["share"].parse::<f64>().unwrap(),
        );
        years.entry(row["year"].clone()).or_default().push(point);
    }
    assert!(years.len() > 10);
    for mut points in years.into_values() {
        points.sort_by_key(|point| point.0);
        assert!(points.iter().map(|point| point.0).eq(1..=10));
        assert!((points.iter().map(|point| point.1).sum::<f64>() - 1.0).abs() < 1e-4);
    }
}

/// The topics' numbers in the page's ranking, in order.
fn page_order(scratch: &Scratch) -> Vec<String> {
    let page = scratch.read("hotspots/report.html");
    let rows = page.split(r#"<tr data-topic=""#).skip(1);
    Vec::from_iter(rows.map(|row| row[..row.find('"').unwrap()].to_owned()))
}

#[test]
fn readers_see_the_hottest_first_and_scripts_the_released_order() {
    let scratch = Scratch::with_example();
    let printed = scratch.ok("mine papers.jsonl --topics 9 --sweeps 40 --lang en");
    let by = |name: &str| {
        let mut rows = scratch.table("hotspots/hotspots.csv");
        rows.retain(|row| row["background"] == "false");
        rows.sort_by_key(|row| row[name].parse::<u32>().unwrap());
        Vec::from_iter(rows.iter().map(|row| row["topic"].clone()))
    };
    let (by_jsd, by_heat) = (by("rank"), by("heat_rank"));
    assert_ne!(by_jsd, by_heat);
    assert_eq!(page_order(&scratch), by_heat);
    let piped = printed.stdout.lines().skip(1).take(8);
    assert!(
        piped
            .map(|line| line.split_whitespace().nth(1).unwrap())
            .eq(&by_jsd)
    );
    let named = printed
        .stderr
        .lines()
        .filter_map(|line| line.strip_prefix("  #"));
    assert!(
        named
            .map(|line| line.split(' ').next().unwrap())
            .eq(&by_heat[..5])
    );

    // run.json spells out `distinct`, which must not count as the user's choice.
    for call in ["report hotspots", "mine --from hotspots"] {
        scratch.ok(call);
        assert_eq!(page_order(&scratch), by_heat, "{call}");
    }
    for call in ["report hotspots --rank-by distinct", "report hotspots"] {
        scratch.ok(call);
        assert_eq!(page_order(&scratch), by_jsd, "{call}");
    }
    scratch.ok("report hotspots --rank-by heat");
    assert_eq!(by("rank"), by_heat);
}

#[test]
fn periods_come_from_a_flag_or_a_file_and_hold_until_they_are_reset() {
    let scratch = Scratch::new();
    scratch.write(
        "settings.toml",
        "periods = [2010, 2018]\nrank-by = \"heat\"",
    );
    let table = mine(&scratch, &papers(), "--config settings.toml");
    let rising = theme(&table, "rising")["topic"].clone();
    let periods = || {
        let mut rows = scratch.table("hotspots/periods.csv");
        rows.retain(|row| row["topic"] == rising);
        Vec::from_iter(rows.iter().map(|row| {
            ["start", "end", "documents"]
                .map(|name| row[name].as_str())
                .join(" ")
        }))
    };
    // The theme has 4 papers in 2010, and one more in each later year.
    assert_eq!(periods(), ["2010 2017 60", "2018 2021 54"]);
    for call in ["report hotspots --periods 5", "report hotspots"] {
        scratch.ok(call);
        assert_eq!(periods(), ["2010 2011 9", "2012 2016 40", "2017 2021 65"]);
    }
    assert!(
        scratch
            .read("hotspots/figures/periods.svg")
            .contains("2012–2016")
    );
    scratch.fails("report hotspots --periods 0", 2, &["length in years"]);
    let log = scratch.ok("report hotspots --periods 2030").stderr;
    assert!(log.contains("the papers end in 2021"));
    scratch.ok("report hotspots --periods 5");
    scratch.ok("report hotspots --periods none");
    assert!(
        !scratch
            .files("hotspots")
            .keys()
            .any(|name| name.contains("periods"))
    );
}

#[test]
fn bursts_put_keywords_before_filler_and_none_lasts_an_era() {
    let (scratch, mut random) = (Scratch::new(), Random(5));
    let paper = |number: u64| {
        let (year, place) = (1995 + number / 40, number % 40);
        let mut words = Vec::from_iter((0..10).map(|_| format!("w{}", random.word(30))));
        let mut keywords = vec![format!("k{}", place % 5)];
        words.extend((year == 2020 && place < 30).then(|| "filler".into()));
        words.extend((year < 2008 && place < 15).then(|| "era".into()));
        keywords.extend((year == 2022 && place < 20).then(|| "metaverse".into()));
        serde_json::json!({"text": words.join(" "), "keywords": keywords, "year": year})
    };
    mine(
        &scratch,
        &Vec::from_iter((0..1200).map(paper)),
        "--sweeps 10",
    );
    let bursts = scratch.table("hotspots/bursts.csv");
    assert_eq!(column(&bursts[..2], "term"), ["metaverse", "filler"]);
    assert_eq!(column(&bursts[..2], "kind"), ["term", "word"]);
    let strength = |place: usize| bursts[place]["strength"].parse::<f64>().unwrap();
    assert!(strength(0) < strength(1));
    assert!(!column(&bursts, "term").contains(&"era"));
}
