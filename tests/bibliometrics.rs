//! Who publishes, where, and what they cite: the tables, the rules for names, and the networks.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use serde_json::{Value, json};

use crate::harness::{Scratch, column, real_data, run};
use crate::survey::{self, SURNAMES, THEMES};

type Counts = BTreeMap<String, u32>;

fn counts(scratch: &Scratch, table: &str) -> Counts {
    let rows = scratch.table(&format!("run/{table}.csv")).into_iter();
    rows.map(|row| (row["name"].clone(), row["documents"].parse().unwrap()))
        .collect()
}

fn tally(papers: impl IntoIterator<Item = BTreeSet<String>>) -> Counts {
    let mut counts = Counts::new();
    for name in papers.into_iter().flatten() {
        *counts.entry(name).or_default() += 1;
    }
    counts
}

fn values(paper: &Value, field: &str) -> BTreeSet<String> {
    let list = paper[field]
        .as_array()
        .cloned()
        .unwrap_or(vec![paper[field].clone()]);
    list.iter()
        .map(|it| it.as_str().unwrap().to_owned())
        .collect()
}

/// Mines a paper for each of these values of a field.
fn mined(field: &str, values: &[Value], flags: &str, scratch: &Scratch) {
    let mut papers = survey::papers(0..values.len() as u64);
    for (paper, value) in papers.iter_mut().zip(values) {
        paper[field] = value.clone();
    }
    scratch.write("papers.jsonl", survey::lines(&papers));
    scratch.ok(&format!(
        "mine papers.jsonl --topics 2 --resamples 0 --out run {flags}"
    ));
}

#[track_caller]
fn assert_counted(field: &str, spellings: &[&str], flags: &str, expected: &[(&str, u32)]) {
    let scratch = Scratch::new();
    scratch.write(
        "same.txt",
        "[names] China; Taiwan\nPrice, Derek; Desolla Price, D\n",
    );
    mined(
        field,
        &Vec::from_iter(spellings.iter().map(|it| json!([it]))),
        flags,
        &scratch,
    );
    let expected = Counts::from_iter(expected.iter().map(|&(name, count)| (name.into(), count)));
    assert_eq!(counts(&scratch, field), expected);
}

#[test]
fn tables_and_links_count_each_paper_once_and_each_hotspot_has_its_own_leaders() {
    let (scratch, papers) = (Scratch::with_survey(), survey::papers(0..200));
    for (field, table) in [
        ("keywords", "keywords"),
        ("authors", "authors"),
        ("institutions", "institutions"),
        ("countries", "countries"),
        ("venue", "venues"),
        ("references", "references"),
    ] {
        let expected = tally(papers.iter().map(|paper| values(paper, field)));
        assert_eq!(counts(&scratch, table), expected, "{table}");
    }

    let network = scratch.json("run/networks/authors.json")["network"].take();
    let (items, links) = (
        network["items"].as_array().unwrap(),
        network["links"].as_array().unwrap(),
    );
    let label = |id: &Value| {
        items.iter().find(|item| item["id"] == *id).unwrap()["label"]
            .as_str()
            .unwrap()
    };
    assert!(links.len() > 20);
    for link in links {
        let pair = [label(&link["source_id"]), label(&link["target_id"])];
        let shared = papers.iter().filter(|paper| {
            pair.iter()
                .all(|name| values(paper, "authors").contains(*name))
        });
        assert_eq!(link["strength"], shared.count());
    }
    let teams = BTreeSet::from_iter(
        items
            .iter()
            .map(|item| (item["cluster"].as_u64().unwrap(), &label(&item["id"])[..3])),
    );
    assert_eq!(
        teams.len(),
        BTreeSet::from_iter(teams.iter().map(|it| it.0)).len(),
        "a cluster mixes teams"
    );

    let leaders = scratch.table("run/topic_leaders.csv");
    for theme in 0..THEMES {
        let topic = scratch.topic_of("run", theme);
        for kind in ["author", "institution", "reference"] {
            let first = leaders
                .iter()
                .find(|row| row["topic"] == topic && row["kind"] == kind)
                .unwrap();
            assert!(
                first["name"].starts_with(SURNAMES[theme as usize]),
                "{first:?}"
            );
        }
    }
}

#[test]
fn case_accents_and_initials_split_nobody_and_two_full_names_stay_apart() {
    assert_counted(
        "authors",
        &[
            "Möllner, Greta",
            "Möllner, Greta",
            "MOLLNER, G",
            "Moellner G.",
            "Greta Mollner",
            "Wang, Lei",
            "Wang, Lin",
            "Wang, L",
            "[Anonymous]",
            "本刊编辑部",
            "Price, Derek",
            "Desolla Price, D",
        ],
        "--synonyms same.txt",
        &[
            ("Möllner, Greta", 5),
            ("Wang, Lei", 1),
            ("Wang, Lin", 1),
            ("Wang, L", 1),
            ("Price, Derek", 2),
        ],
    );
}

#[test]
fn departments_nations_and_spellings_of_a_reference_count_under_one_name() {
    assert_counted(
        "institutions",
        &[
            "武汉大学信息管理学院",
            "武汉大学图书馆",
            "武汉大学",
            "武汉理工大学",
            "Leiden University",
            "Leiden University",
            "LEIDEN UNIV",
        ],
        "",
        &[
            ("武汉大学", 3),
            ("武汉理工大学", 1),
            ("Leiden University", 3),
        ],
    );
    let places = [
        "England",
        "Scotland",
        "Wales",
        "North Ireland",
        "Peoples R China",
        "Taiwan",
        "USA",
    ];
    assert_counted(
        "countries",
        &places,
        "",
        &[
            ("United Kingdom", 4),
            ("China", 1),
            ("Taiwan", 1),
            ("United States", 1),
        ],
    );
    assert_counted(
        "countries",
        &places,
        "--synonyms same.txt",
        &[("United Kingdom", 4), ("China", 2), ("United States", 1)],
    );
    let (first, second) = (
        "Adler AB, 2005, J INVENT RES, V12, P165, DOI 10.9999/a1",
        "Adler AB, 2005, J INVENT RES, V12, P300",
    );
    assert_counted(
        "references",
        &[
            first,
            first,
            "ADLER A, 2005, J INVENT RES, V12, P165",
            "Adler AB, 2005, J INVENT RES, V12, P165, DOI 10.9999/second",
            "Adler A., 2006, INVENTED, DOI 10.9999/A1",
            second,
        ],
        "",
        &[(first, 5), (second, 1)],
    );
}

#[test]
fn thousands_of_names_on_one_paper_are_counted_and_make_a_network_of_bounded_size() {
    let scratch = Scratch::new();
    let mut papers = survey::papers(0..40);
    let letters = |n: u32| {
        String::from_iter([n % 26, n / 26 % 26, n / 676].map(|it| (b'b' + it as u8 % 26) as char))
            .replace('{', "zz")
    };
    for paper in &mut papers[..2] {
        paper["authors"] = (0..5000).map(|n| format!("王{n}")).collect();
        paper["references"] = (0..5000)
            .map(|n| format!("Q{} A, 2001, J INVENT, V{n}, P1", letters(n)))
            .collect();
    }
    scratch.write("papers.jsonl", survey::lines(&papers));
    scratch.ok("mine papers.jsonl --topics 3 --resamples 0 --out run");
    for (table, network) in [("authors", "authors"), ("references", "cocitation")] {
        assert!(counts(&scratch, table).len() > 5000);
        let network = scratch.json(&format!("run/networks/{network}.json"));
        assert!((1..=200).contains(&network["network"]["items"].as_array().unwrap().len()));
    }
}

#[test]
fn names_stay_text_in_every_file() {
    let scratch = Scratch::new();
    let names = ["=1+2 Sum", "Q\"><b onx=1 R", "]]> & Co"];
    mined(
        "authors",
        &vec![json!(names); 30],
        "--pretokenized",
        &scratch,
    );
    for (name, bytes) in scratch.files("run") {
        if name.ends_with(".svg") || name.ends_with(".graphml") {
            let text = String::from_utf8(bytes).unwrap();
            let xml = roxmltree::Document::parse(&text).expect(&name);
            let found = |wanted: &&str| xml.descendants().any(|node| node.text() == Some(wanted));
            assert!(name != "networks/authors.graphml" || names.iter().all(found));
        }
    }
    let network = scratch.json("run/networks/authors.json");
    let labels = network["network"]["items"]
        .as_array()
        .unwrap()
        .iter()
        .map(|item| item["label"].as_str().unwrap());
    assert_eq!(BTreeSet::from_iter(labels), BTreeSet::from(names));
    assert!(
        column(&scratch.table("run/authors.csv"), "name").contains(&&*format!("'{}", names[0]))
    );
    assert!(!scratch.read("run/report.html").contains("<b onx"));
}

#[test]
fn a_part_that_the_records_do_not_allow_is_left_out_and_the_page_says_what_to_export() {
    let scratch = Scratch::new();
    mined("references", &vec![json!([]); 30], "", &scratch);
    assert!(scratch.path("run/authors.csv").exists());
    assert!(
        !scratch.path("run/references.csv").exists()
            && !scratch.path("run/networks/cocitation.json").exists()
    );
    assert!(scratch.read("run/report.html").contains("Cited References"));
}

/// The first twenty authors and venues are counted again from the export's own lines.
#[test]
fn chinese_exports_agree_with_a_separate_count() {
    let is_han = |c: char| ('\u{4e00}'..='\u{9fff}').contains(&c);
    for (folder, start, author, venue, keyword) in [
        ("cnki-bibliometrics", "RT ", "A1", "JF", "K1"),
        ("wanfang-bibliometrics", "RT ", "A1", "JF", "K1"),
        ("vip-bibliometrics", "RT ", "A1", "JF", "K1"),
        (
            "cssci-smart-library",
            "【来源篇名】",
            "【来源作者】",
            "【期    刊】",
            "【关 键 词】",
        ),
    ] {
        let Some(folder) = real_data(&format!("fields/{folder}")) else {
            return;
        };
        let scratch = Scratch::new();
        let flags = "mine --keep-notices --keep-duplicates --topics 2 --sweeps 1 --out run";
        run(scratch.command(flags).arg(&folder)).succeeded();
        let mut text = String::from("\n");
        for file in folder.read_dir().unwrap() {
            let file = std::fs::File::open(file.unwrap().path()).unwrap();
            flate2::read::GzDecoder::new(file)
                .read_to_string(&mut text)
                .unwrap();
            text.push('\n');
        }
        let words = scratch.table("run/vocabulary.csv");
        let has_synonym = |name: &str| {
            words.iter().any(|row| {
                row["forms"].split("; ").any(|form| form == name)
                    || (row["word"] == name && !row["forms"].is_empty())
            })
        };
        let is_plain = |name: &str| name.chars().all(is_han) && !has_synonym(name);
        let text = text.replace('\u{feff}', "");
        for (tag, table) in [
            (author, "authors"),
            (venue, "venues"),
            (keyword, "keywords"),
        ] {
            let expected = tally(text.split(&format!("\n{start}")).map(|record| {
                let line = record
                    .lines()
                    .find_map(|line| line.strip_prefix(tag))
                    .unwrap_or_default();
                let marks = match () {
                    () if table == "venues" => "",
                    () if line.contains(';') => ";",
                    () => ",，/ ",
                };
                let names = line.split(|c: char| marks.contains(c));
                names.map(|name| name.trim().to_owned()).collect()
            }));
            let found = scratch.table(&format!("run/{table}.csv"));
            // Latin keywords and those with an acronym have several spellings, which only the product joins.
            let first = Vec::from_iter(found.iter().filter(|row| is_plain(&row["name"])).take(20));
            assert!(first.len() > 15);
            for row in &first {
                assert_eq!(
                    row["documents"],
                    expected[&row["name"]].to_string(),
                    "{folder:?} {row:?}"
                );
            }
            let least: u32 = first.last().unwrap()["documents"].parse().unwrap();
            for (name, _) in expected
                .iter()
                .filter(|it| *it.1 > least && !it.0.is_empty() && is_plain(it.0))
            {
                assert!(
                    name.ends_with("编辑部")
                        || name == "无"
                        || first.iter().any(|row| row["name"] == *name),
                    "{folder:?} lacks {name}"
                );
            }
        }
    }
}
