//! Each fixture holds the same two invented papers as `chinese.jsonl` or `english.jsonl`.

use redian_records::{ReadOptions, Record};

use crate::support::*;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Counts {
    None,
    Citations,
    Both,
}

const CHINESE: &str = "chinese.jsonl";
const ENGLISH: &str = "english.jsonl";

const FIXTURES: [(&str, &str, &str, Counts); 30] = [
    ("array.json", "JSON, UTF-8", CHINESE, Counts::Both),
    (
        "cnki-custom.txt",
        "CNKI custom text, GBK",
        CHINESE,
        Counts::None,
    ),
    (
        "cnki-custom.xls",
        "HTML or XML spreadsheet, GBK",
        CHINESE,
        Counts::None,
    ),
    ("cnki-endnote.txt", "EndNote,", CHINESE, Counts::None),
    ("cnki-estudy.es5", "CNKI E-Study", CHINESE, Counts::None),
    ("cnki-noteexpress.net", "NoteExpress", CHINESE, Counts::None),
    ("cnki-refworks.txt", "RefWorks", CHINESE, Counts::None),
    ("endnote.xml", "EndNote XML", ENGLISH, Counts::None),
    (
        "excel-2003.xls",
        "HTML or XML spreadsheet",
        CHINESE,
        Counts::Both,
    ),
    ("notefirst.xml", "NoteFirst", CHINESE, Counts::None),
    ("older-tags.ris", "RIS", ENGLISH, Counts::None),
    ("openalex.csv", "CSV", ENGLISH, Counts::Citations),
    ("openalex.json", "JSON,", ENGLISH, Counts::Citations),
    ("papers.parquet", "Parquet", ENGLISH, Counts::Both),
    ("pubmed.nbib", "PubMed,", ENGLISH, Counts::None),
    ("pubmed.xml", "PubMed XML", ENGLISH, Counts::None),
    ("scopus.bib", "BibTeX", ENGLISH, Counts::Citations),
    ("scopus.csv", "CSV", ENGLISH, Counts::Citations),
    ("scopus.ris", "RIS", ENGLISH, Counts::Citations),
    ("typed.bib", "BibTeX", ENGLISH, Counts::Citations),
    (
        "vip-custom.txt",
        "Wanfang, VIP or CSSCI text",
        CHINESE,
        Counts::None,
    ),
    ("vip-refworks.txt", "RefWorks", CHINESE, Counts::None),
    ("vip.xml", "VIP XML", CHINESE, Counts::None),
    ("wanfang-endnote.txt", "EndNote,", CHINESE, Counts::None),
    (
        "wanfang-noteexpress.txt",
        "NoteExpress",
        CHINESE,
        Counts::None,
    ),
    ("workbook.xlsx", "Excel .xlsx", CHINESE, Counts::Both),
    ("wos-plain.txt", "Web of Science", ENGLISH, Counts::Both),
    (
        "wos-tab.txt",
        "Tab-delimited table, UTF-16LE",
        ENGLISH,
        Counts::Both,
    ),
    ("wos.ris", "RIS", ENGLISH, Counts::Citations),
    ("wos.xls", "Excel .xls:", ENGLISH, Counts::Both),
];

/// Parsed here, not by the reader under test.
fn papers(name: &str, counts: Counts) -> Vec<Record> {
    let paper = |line: &str| {
        let json: serde_json::Value = serde_json::from_str(line).unwrap();
        let text = |key| json[key].as_str().map(String::from);
        let count = |key, least| {
            json[key]
                .as_u64()
                .map(|count| count as u32)
                .filter(|_| counts >= least)
        };
        Record {
            title: text("title").unwrap(),
            r#abstract: text("abstract").unwrap(),
            keywords: serde_json::from_value(json["keywords"].clone()).unwrap(),
            year: json["year"].as_i64().map(|year| year as i32),
            doi: text("doi"),
            citations: count("citations", Counts::Citations),
            downloads: count("downloads", Counts::Both),
            ..Record::default()
        }
    };
    String::from_utf8(fixture(name))
        .unwrap()
        .lines()
        .map(paper)
        .collect()
}

#[test]
fn every_format_is_known_by_its_content_and_gives_its_papers() {
    for (name, format, truth, counts) in FIXTURES {
        let bytes = fixture(name);
        for outcome in [
            read(name, &bytes),
            read("download", &bytes),
            read("wrong.csv.gz", gzip(&bytes)),
        ] {
            assert_eq!(outcome.clean(), papers(truth, counts), "{name}");
            assert!(
                outcome.summary.to_string().contains(format),
                "{name}: {}",
                outcome.summary
            );
            assert_eq!(
                outcome.warnings.len(),
                usize::from(name == "workbook.xlsx"),
                "{:?}",
                outcome.warnings
            );
        }
    }
}

#[test]
fn a_folder_of_all_formats_holds_four_papers() {
    let outcome = read_path(&fixtures());
    assert_eq!(outcome.clean().len(), 2 * (FIXTURES.len() + 2));
    assert_eq!(
        outcome.records.len() - find_duplicates(&outcome.records).duplicates(),
        4
    );
    assert!(outcome.summary.to_string().contains("Years: 2019 to 2021"));
}

#[test]
fn downloads_that_were_joined_into_one_file_are_all_read() {
    for name in [
        "wos-plain.txt",
        "scopus.csv",
        "scopus.ris",
        "scopus.bib",
        "openalex.json",
        "array.json",
        "cnki-estudy.es5",
        "cnki-custom.xls",
    ] {
        let once = read(name, fixture(name)).clean();
        assert_eq!(
            read(name, fixture(name).repeat(2)).clean(),
            [once.clone(), once].concat(),
            "{name}"
        );
    }
}

#[test]
fn exports_that_passed_through_another_program_read_the_same() {
    for (name, from, to) in [
        ("wos-plain.txt", " ", "\u{a0}"),
        ("pubmed.nbib", " ", "\u{a0}"),
        ("scopus.ris", " ", "\u{a0}"),
        ("scopus.ris", " - ", " – "),
        ("cnki-refworks.txt", "AB ", "AB\u{a0}"),
        ("scopus.csv", ",Funding Text", ", FUNDING TEXT"),
        ("openalex.json", "[1]", "[1.0]"),
    ] {
        let text = String::from_utf8(fixture(name)).unwrap();
        assert!(text.contains(from), "{name}");
        assert_eq!(
            read(name, text.replace(from, to)).clean(),
            read(name, text).clean(),
            "{name}: {to:?}"
        );
    }
}

#[test]
fn a_line_of_an_abstract_does_not_change_the_format() {
    let text = "RT Thesis\nT1 Bees\nAB We heat hives.\nER stress rises.\nPT falls.\n\n";
    let records = read("a.txt", text.repeat(2)).clean();
    assert_eq!(records.len(), 2);
    assert_eq!(
        records[1].r#abstract,
        "We heat hives.\nER stress rises.\nPT falls."
    );
}

#[test]
fn json_that_is_no_list_of_records_is_refused_and_not_misread() {
    for json in [
        r#"{"title": {"0": "A", "1": "B"}, "year": {"0": 2020, "1": 2021}}"#,
        r#"{"0": {"title": "A"}, "1": {"title": "B"}}"#,
        "{\n\"title\": [\"A\", \"B\"],\n\"year\": [2020, 2021]\n}",
    ] {
        read("t", json).fails_with(&["orient=\"records\""]);
    }
    for json in [
        "[\n\"Bees dance.\",\n\"Wasps do not.\"\n]",
        "[[1, \"Bees dance.\"]]",
        "// Monday\n[\n {\n  \"text\": \"Bees dance.\"\n }\n]",
    ] {
        read("t.json", json).fails_with(&["t.json", "{\"text\": ", ".txt"]);
    }
    read("t.ris", "Your session has expired.").fails_with(&["t.ris", "no records"]);
    let words = "{\"title\": [\"Bees\", \"dance\"], \"tags\": [\"N\", \"V\"]}\n";
    assert_eq!(read("t", words.repeat(2)).titles(), ["Bees dance"; 2]);
}

#[test]
fn sheets_are_named_in_sources_and_warnings() {
    let outcome = read("book.xlsx", fixture("workbook.xlsx"));
    assert_eq!(outcome.ids(), ["book.xlsx#1", "book.xlsx#2"]);
    assert_eq!(outcome.records[1].source, "book.xlsx[乙]:4");
    outcome.warns_with(&["passed over", "说明"]);
}

#[test]
fn column_choices_reach_tags_and_nested_keys() {
    let label = |name, pair| {
        read_with(name, fixture(name), &columns(&[pair])).clean()[0]
            .label
            .clone()
    };
    assert_eq!(
        label("cnki-refworks.txt", "label=JF").as_deref(),
        Some("示例学报")
    );
    assert_eq!(
        label("typed.bib", "label=journal").as_deref(),
        Some("Example Journal Letters")
    );
    assert_eq!(
        label("openalex.json", "label=primary_topic.display_name").as_deref(),
        Some("Urban Bees")
    );
    assert_eq!(
        label("papers.parquet", "label=embedding").as_deref(),
        Some("0.5")
    );
}

#[test]
fn json_may_come_in_any_arrangement() {
    let (a, b) = (
        r#"{"title": "A [b] {c}", "data": [{"x": 1}]}"#,
        r#"{"TITLE": ["D \"e\\"]}"#,
    );
    for json in [
        format!("{a}\n\n{b}"),
        format!("[{a},{b}]"),
        format!("[\n{a},\n{b},\n]\n"),
        format!("{a}\n{b}").replace(": ", ":\n "),
        format!("{{\"results\": [{a}]}}\n{{\"results\": [{b}]}}\n"),
        format!("{{\"status\": \"ok\", \"message\": {{\"items\": [{a}, {b}], \"next\": [1]}}}}"),
    ] {
        let outcome = read("input", &json);
        assert_eq!(
            (outcome.titles(), outcome.complains()),
            (vec!["A [b] {c}", "D \"e\\"], false),
            "{json}"
        );
    }
}

#[test]
fn a_stray_bracket_costs_one_record_of_a_json_list() {
    let json = "[{\"title\": \"A\"[,\n{\"title\": \"B\"},\n{\"title\": \"C\"}]";
    let outcome = read("a.json", json);
    assert_eq!(outcome.titles(), ["B", "C"]);
    assert_eq!(outcome.dropped_at(), ["a.json:1"]);
}

#[test]
fn printed_records_read_back_the_same() {
    let first = read("scopus.csv", fixture("scopus.csv"));
    let printed: String = first
        .records
        .iter()
        .map(|record| record.to_json() + "\n")
        .collect();
    let second = read("again.jsonl", printed);
    assert_eq!((second.clean(), second.ids()), (first.clean(), first.ids()));
}

#[test]
fn verbatim_text_is_a_document_a_line_unchanged() {
    let lines = ["title,abstract", " <b>a</b>  &amp; ", "摘要: © 2020", "n/a"];
    let options = ReadOptions {
        verbatim: true,
        ..ReadOptions::default()
    };
    let outcome = read_with("tokens.txt", lines.join("\r\n\n"), &options);
    assert_eq!(
        outcome
            .clean()
            .iter()
            .map(|record| &record.text)
            .collect::<Vec<_>>(),
        lines
    );
    assert_eq!(
        outcome.ids(),
        [
            "tokens.txt:1",
            "tokens.txt:3",
            "tokens.txt:5",
            "tokens.txt:7"
        ]
    );
}

#[test]
fn prose_is_not_mistaken_for_a_format() {
    for text in [
        "We list the author, title, abstract, and year.\nBees dance, often.\nWasps do not.\n",
        "RT @someone bees dance\nAB testing is common\nIS it so\n",
        "[1] Bees dance.\n[2] Wasps do not.\n",
        "{Bees} dance.\nWasps do not.\n",
        "<p>Bees dance.</p>\n<正>蜜蜂会跳舞。\n",
        "【摘要】蜜蜂会跳舞。\n【摘要】黄蜂不会。\n",
        "Abstract\nBees dance.\n",
        "PAR1 is a receptor.\nCAJViewer opens papers.\n",
    ] {
        let outcome = read("notes.txt", text);
        assert!(
            outcome.summary.to_string().contains("Plain text"),
            "{text}: {outcome:?}"
        );
        assert_eq!(outcome.records.len(), text.lines().count(), "{text}");
    }
}
