//! A field in Chinese and in English: measures within each language, and the themes' counterparts.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde_json::json;

use crate::harness::{Row, Scratch};
use crate::sentence_encoders::{CHINESE, ENGLISH, MINE, topics, with_papers};

/// As many papers of a subject as `count` gives each year. Each has its subject's words, and
/// `extra`. Its id starts with the subject's first word.
fn papers(
    subject: &str,
    extra: &str,
    years: Range<usize>,
    count: impl Fn(usize) -> usize,
) -> String {
    let words = Vec::from_iter(subject.split(' '));
    // Without words for the background, it would take a subject's.
    let generic = ["城市, 教育, 社会, 历史", "city, school, society, history"]
        [usize::from(subject.is_ascii())];
    let places = years.flat_map(|year| (0..count(year)).map(move |place| (year, place)));
    let paper = |(number, (year, _)): (usize, (usize, usize))| {
        let own = words.join(", ");
        let id = format!("{}-{number}", words[0]);
        json!({ "id": id, "year": year, "title": own, "abstract": format!("{own}, {generic}, {extra}") })
            .to_string()
            + "\n"
    };
    places.enumerate().map(paper).collect()
}

fn steady(subjects: &[&str], count: usize) -> String {
    String::from_iter(
        subjects
            .iter()
            .map(|it| papers(it, "", 2011..2021, |_| count)),
    )
}

/// Each subject's row of `hotspots.csv`, by the subject's first word.
fn themes(scratch: &Scratch, run: &str) -> BTreeMap<String, Row> {
    let [documents, hotspots] =
        ["documents", "hotspots"].map(|it| scratch.table(&format!("{run}/{it}.csv")));
    let theme = |(subject, own): (&str, BTreeSet<&str>)| {
        assert_eq!(own.len(), 1, "{subject}");
        let row = hotspots
            .iter()
            .find(|row| own.contains(row["topic"].as_str()));
        (subject.to_owned(), row.unwrap().clone())
    };
    topics(&documents).into_iter().map(theme).collect()
}

/// Each pair as its subjects' first words.
fn pairs(scratch: &Scratch, run: &str) -> Vec<String> {
    let themes = themes(scratch, run);
    let subject = |topic: &String| themes.iter().find(|it| it.1["topic"] == *topic).unwrap().0;
    let pair = |row: &Row| {
        format!(
            "{} {}",
            subject(&row["topic"]),
            subject(&row["counterpart"])
        )
    };
    let mut pairs = Vec::from_iter(
        scratch
            .table(&format!("{run}/counterparts.csv"))
            .iter()
            .map(pair),
    );
    pairs.sort();
    pairs
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn the_other_languages_growth_makes_no_theme_fall() {
    let chinese = [
        papers(CHINESE[0], "", 2015..2021, |year| 8 * (year - 2014)),
        papers(CHINESE[1], "", 2015..2021, |year| 8 * (year - 2014)),
        papers(CHINESE[2], "", 2018..2021, |year| 30 * (year - 2017)),
    ];
    let scratch = with_papers(&(steady(&ENGLISH, 10) + &chinese.concat()));
    scratch.ok(&format!("{MINE} --periods 4 --out run"));
    let themes = themes(&scratch, "run");
    for subject in ["river", "loan", "star"] {
        let own = &themes[subject];
        assert_eq!(
            [&own["language"], &own["trend"], &own["stage"]],
            ["other", "steady", "steady"]
        );
        assert!((number(own, "language_share") - 1.0 / 3.0).abs() < 0.02);
    }
    let rising = &themes["恒星"];
    assert_eq!(
        [&rising["language"], &rising["trend"], &rising["first_year"]],
        ["zh", "rising", "2018"]
    );
    assert_eq!(number(rising, "heat"), 1.0);
    assert!((number(rising, "language_share") - 180.0 / 516.0).abs() < 0.03);
    assert!(
        scratch
            .table("run/bursts.csv")
            .iter()
            .all(|row| row["topic"] == rising["topic"])
    );

    // `share` is still of all papers, and a language without papers has no share.
    let hotspots = scratch.table("run/hotspots.csv");
    assert!((hotspots.iter().map(|row| number(row, "share")).sum::<f64>() - 1.0).abs() < 1e-4);
    assert!(
        hotspots
            .iter()
            .all(|row| row["topic"] == "0" || row["topic"] == row["heat_rank"])
    );
    for (file, column, first) in [("trends", "year", "2015"), ("periods", "end", "2016")] {
        let rows = scratch.table(&format!("run/{file}.csv"));
        for row in rows.iter().filter(|row| row["topic"] == rising["topic"]) {
            assert_eq!(
                row["language_share"].is_empty(),
                row[column].as_str() < first
            );
        }
    }
}

#[test]
fn a_languages_generic_words_name_no_theme() {
    let chinese = CHINESE.map(|it| papers(it, "", 2011..2021, |_| 2));
    let scratch = with_papers(&(steady(&ENGLISH, 15) + &chinese.concat()));
    scratch.ok(&format!("{MINE} --out run"));
    let themes = themes(&scratch, "run");
    assert_eq!(
        BTreeSet::from_iter(themes.values().map(|it| &it["topic"])).len(),
        6
    );
    assert!(
        themes
            .values()
            .all(|it| !it["terms"].contains("城市") && !it["name"].contains("教育"))
    );
}

#[test]
fn a_few_stray_papers_make_no_comparison() {
    let scratch = with_papers(&(steady(&ENGLISH, 10) + &steady(&CHINESE[..1], 2)));
    scratch.ok(&format!("{MINE} --encoder bilingual --out run"));
    assert!(!scratch.path("run/counterparts.csv").exists());
    assert!(!scratch.table("run/hotspots.csv")[0].contains_key("language"));
    assert!(!scratch.read("run/report.html").contains("id=\"languages\""));
    scratch.fails("edit run pair 1 2", 1, &["no counterparts", "30 papers"]);
}

#[test]
fn two_downloads_of_one_year_each_have_no_trend() {
    let of_year = |subjects: [&str; 3], year| {
        subjects
            .map(|it| papers(it, "", year..year + 1, |_| 24))
            .concat()
    };
    let scratch = with_papers(&(of_year(ENGLISH, 2019) + &of_year(CHINESE, 2020)));
    scratch.ok(&format!("{MINE} --encoder bilingual --out run"));
    assert!(!scratch.table("run/hotspots.csv")[0].contains_key("trend"));

    // Nor does the one language without years keep the other from having trends.
    scratch.write(
        "papers.jsonl",
        steady(&ENGLISH, 4) + &of_year(CHINESE, 2020),
    );
    scratch.ok(&format!(
        "{MINE} --encoder bilingual --rank-by growth --out run"
    ));
    let themes = themes(&scratch, "run");
    assert_eq!(
        [&themes["river"]["trend"], &themes["河流"]["trend"]],
        ["steady", ""]
    );
}

#[test]
fn an_encoder_pairs_the_same_themes_and_no_others() {
    let scratch = with_papers(&(steady(&ENGLISH[..2], 6) + &steady(&CHINESE[1..], 4)));
    scratch.ok(&format!("{MINE} --encoder bilingual --out run"));
    assert_eq!(pairs(&scratch, "run"), ["贷款 loan"]);
    let page = scratch.read("run/report.html");
    assert!(
        page.contains("themes without a counterpart") || page.contains("没有对应主题的中文主题")
    );
    assert!(scratch.path("run/figures/counterparts.svg").exists());

    scratch.write("more.jsonl", steady(&ENGLISH[2..], 6));
    scratch.ok("update run more.jsonl");
    assert_eq!(pairs(&scratch, "run"), ["恒星 star", "贷款 loan"]);
    scratch.ok("mine --from run --out again");
    assert_eq!(pairs(&scratch, "again"), pairs(&scratch, "run"));

    scratch.write(
        "papers.jsonl",
        steady(&ENGLISH[..2], 6) + &steady(&CHINESE[2..], 4),
    );
    scratch.ok(&format!("{MINE} --encoder bilingual --out unrelated"));
    assert!(pairs(&scratch, "unrelated").is_empty());
    scratch.write(
        "papers.jsonl",
        steady(&ENGLISH, 6) + &steady(&CHINESE[2..], 4),
    );
    scratch.ok(&format!("{MINE} --encoder bilingual --out narrow"));
    assert_eq!(pairs(&scratch, "narrow"), ["恒星 star"]);

    // The run holds all that it needs.
    let table = scratch.read("run/counterparts.csv");
    std::fs::remove_dir_all(scratch.path("bilingual")).unwrap();
    scratch.ok("report run");
    assert_eq!(scratch.read("run/counterparts.csv"), table);
}

#[test]
fn without_an_encoder_latin_terms_and_english_titles_make_pairs() {
    let translated = papers(CHINESE[2], "", 2011..2021, |_| 4)
        .replace("{", "{\"英文题名\": \"The orbit of a comet or a planet\", ");
    let all = [
        papers(ENGLISH[0], "", 2011..2021, |_| 5),
        papers(ENGLISH[1], "GARCH, LIBOR, SWIFT", 2011..2021, |_| 5),
        papers(ENGLISH[2], "", 2011..2021, |_| 5),
        papers(CHINESE[0], "", 2011..2021, |_| 4),
        papers(CHINESE[1], "GARCH, LIBOR, SWIFT", 2011..2021, |_| 4),
        translated,
    ];
    let scratch = with_papers(&all.concat());
    scratch.ok(&format!("{MINE} --lang en --out run"));
    assert_eq!(pairs(&scratch, "run"), ["恒星 star", "贷款 loan"]);
    assert!(scratch.read("run/report.html").contains("This is weaker"));

    scratch.ok(&format!("{MINE} --no-corpus --out run"));
    assert!(pairs(&scratch, "run").is_empty());
    let themes = themes(&scratch, "run");
    scratch.ok(&format!(
        "edit run pair {} {}",
        themes["river"]["topic"], themes["河流"]["topic"]
    ));
    assert_eq!(pairs(&scratch, "run"), ["河流 river"]);
}

#[test]
fn the_user_makes_and_breaks_pairs() {
    let scratch = with_papers(&(steady(&ENGLISH, 6) + &steady(&CHINESE, 4)));
    scratch.ok(&format!("{MINE} --encoder bilingual --lang en --out run"));
    let (all, themes) = (pairs(&scratch, "run"), themes(&scratch, "run"));
    assert_eq!(all, ["恒星 star", "河流 river", "贷款 loan"]);
    let call = |edit: &str| {
        let word = |word| themes.get(word).map_or(word, |it| it["topic"].as_str());
        format!(
            "edit run {}",
            Vec::from_iter(edit.split(' ').map(word)).join(" ")
        )
    };
    scratch.fails(&call("pair star loan"), 1, &["same language", "merge"]);
    scratch.fails(&call("pair star star"), 1, &["same language"]);
    scratch.fails(&call("pair 0 star"), 1, &["background"]);
    scratch.fails(&call("pair star 99"), 1, &["no topic 99"]);

    scratch.ok(&call("unpair star"));
    assert_eq!(pairs(&scratch, "run"), all[1..]);
    scratch.fails(&call("unpair 恒星"), 1, &["has no counterpart"]);
    scratch.ok(&call("pair star 河流"));
    let edited = ["河流 star", "贷款 loan"];
    assert_eq!(pairs(&scratch, "run"), edited);
    assert!(scratch.read("run/report.html").contains("By hand"));
    scratch.ok("mine --from run --seed 5 --out again");
    assert_eq!(pairs(&scratch, "again"), edited);

    // A merged theme keeps the counterpart of either part, and a dropped one has none.
    scratch.ok(&call("merge star river"));
    assert_eq!(pairs(&scratch, "run"), ["河流 river", "贷款 loan"]);
    scratch.ok(&call("drop 河流"));
    assert!(
        scratch
            .table("run/counterparts.csv")
            .iter()
            .all(|row| row["by_hand"] == "false")
    );
    (0..4).for_each(|_| drop(scratch.ok("edit run undo")));
    assert_eq!(pairs(&scratch, "run"), all);
}

#[test]
fn english_titles_and_keywords_are_kept_beside_chinese_ones() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "英文题名,题名,关键词,英文关键词\nOn rivers,论河流,洪水,flood; 水位\nOn loans,Loans,,debt\n");
    scratch.write(
        "b.txt",
        "RT Journal\nT1 论彗星\nT2 On comets\nJF 天文\nYR 2020\n",
    );
    let read = scratch.ok("records a.csv b.txt");
    let translations = Vec::from_iter(
        read.json_lines()
            .iter()
            .map(|it| it["translations"].clone()),
    );
    assert_eq!(
        translations,
        [
            json!(["On rivers", "flood"]),
            json!([]),
            json!(["On comets"])
        ]
    );
    let again = scratch.piped("records -", &read.stdout).json_lines();
    assert!(again.iter().map(|it| &it["translations"]).eq(&translations));
}

#[test]
fn showing_fewer_years_keeps_the_pairs() {
    let early = papers(CHINESE[1], "GARCH, LIBOR, SWIFT", 2011..2018, |_| 6);
    let late = papers(CHINESE[1], "", 2018..2021, |_| 6).replace("贷款-", "贷款-late-");
    let english = papers(ENGLISH[1], "GARCH, LIBOR, SWIFT", 2011..2021, |_| 6);
    let scratch =
        with_papers(&[early, late, english, steady(&[ENGLISH[0], CHINESE[0]], 6)].concat());
    scratch.ok(&format!("{MINE} --topics 5 --out run"));
    assert_eq!(pairs(&scratch, "run"), ["贷款 loan"]);
    scratch.ok("report run --years 2018..");
    assert_eq!(pairs(&scratch, "run"), ["贷款 loan"]);
}

#[test]
fn a_merge_across_languages_moves_no_paper_to_the_other() {
    let scratch = with_papers(&(steady(&ENGLISH, 6) + &steady(&CHINESE, 4)));
    scratch.ok(&format!("{MINE} --lang en --out run"));
    let before = themes(&scratch, "run");
    let said = scratch.ok(&format!(
        "edit run merge {} {}",
        before["star"]["topic"], before["恒星"]["topic"]
    ));
    assert!(said.stderr.contains("measured in only one"));
    let page = scratch.read("run/report.html");
    assert!(page.contains("The 120 Chinese papers") && page.contains("The 180 English papers"));
    let after = themes(&scratch, "run");
    for subject in ["river", "河流"] {
        let shares = [&before, &after].map(|it| number(&it[subject], "language_share"));
        assert!((shares[0] - shares[1]).abs() < 0.01);
    }
}
