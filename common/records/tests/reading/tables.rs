//! Tables as people save them.

use encoding_rs::{BIG5, GBK, WINDOWS_1252};
use redian_records::{ReadOptions, Record};

use crate::support::*;

const HEADER: [&str; 5] = ["title", "abstract", "keywords", "year", "citations"];
/// In characters that GBK and Big5 both have.
const ROWS: [[&str; 5]; 3] = [
    [
        "城市中的蜜蜂",
        "在三年的冬天里, 我們用\"麥克風\"研究了城市中的蜜蜂。\n天冷之前它們就集中在一起。",
        "蜜蜂;城市",
        "2021",
        "1200",
    ],
    [
        "古代的石料",
        "本文比較了不同地方的石料; 早上的光最有利於分析。",
        "石料;光照",
        "2019",
        "0",
    ],
    [
        "Tired stone",
        "Morning light halves the error.",
        "stone;morning light",
        "2020",
        "",
    ],
];

fn rows() -> Vec<Vec<String>> {
    [HEADER]
        .iter()
        .chain(&ROWS)
        .map(|row| row.iter().map(|cell| cell.to_string()).collect())
        .collect()
}

fn written(rows: &[Vec<String>], separator: &str) -> String {
    let cell = |cell: &String| match cell.contains(['"', '\n'])
        || cell.contains(separator.trim_matches(' '))
    {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.clone(),
    };
    rows.iter()
        .map(|row| row.iter().map(cell).collect::<Vec<_>>().join(separator) + "\n")
        .collect()
}

fn edited(edit: impl Fn(&mut Vec<Vec<String>>)) -> String {
    let mut rows = rows();
    edit(&mut rows);
    written(&rows, ",")
}

fn with_header(names: &str) -> String {
    edited(|rows| rows[0] = names.split(',').map(String::from).collect())
}

fn with_column(column: usize, edit: impl Fn(&str) -> String) -> String {
    edited(|rows| {
        rows[1..]
            .iter_mut()
            .for_each(|row| row[column] = edit(&row[column]))
    })
}

fn expected() -> Vec<Record> {
    let record = |row: &Vec<String>| Record {
        title: row[0].clone(),
        r#abstract: row[1].clone(),
        keywords: row[2].split(';').map(String::from).collect(),
        year: row[3].parse().ok(),
        citations: row[4].parse().ok(),
        ..Record::default()
    };
    rows()[1..].iter().map(record).collect()
}

#[test]
fn each_awkward_way_of_saving_gives_the_same_records_and_ids() {
    let clean = written(&rows(), ",");
    let mut texts = vec![
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.trim_end().to_owned(),
        format!("sep=:\n{}", written(&rows(), ":")),
        format!("My papers\nExported,2024-01-01\n\n{clean}\n,,,,\n  \n"),
        format!("Abstract,,,,\n,,,,\n{clean}"),
        with_header("TITLE, Abstract ,Author Keywords,Publication_Year,Cited by"),
        with_header("题名,摘　要,关键词,发表时间,被引频次"),
        with_header("標題,摘要,關鍵字,年份,被引次數"),
        with_header("Title-题名,Summary-摘要,Keyword-关键词,Year-年,被引（次）"),
        edited(|rows| rows.insert(2, rows[0].clone())),
        edited(|rows| rows.insert(2, vec![String::new(); 5])),
        edited(|rows| rows.insert(1, vec!["---".into(); 5])),
        edited(|rows| rows.iter_mut().for_each(|row| row.reverse())),
        edited(|rows| rows.iter_mut().for_each(|row| row.insert(0, String::new()))),
        edited(|rows| rows[1..].iter_mut().for_each(|row| row.push(String::new()))),
        edited(|rows| rows[3].truncate(4)),
        with_column(4, |count| count.replace("1200", "1,200")),
        with_column(4, |count| count.replace("1200", "1.2E+03")),
        with_column(0, |title| format!("{title}\0")),
    ];
    texts.extend([",", ", ", "\t", ";", "|", "，"].map(|separator| written(&rows(), separator)));
    texts.extend(
        ["；", ";;", "; ", ",", "/"]
            .map(|separator| with_column(2, |cell| cell.replace(';', separator))),
    );
    texts.extend(
        ["Y.0", "Y-03-15", "15/3/Y", "March 15, Y", "Y年3月", "Y0315"]
            .map(|date| with_column(3, |year| date.replace('Y', year))),
    );
    let mut files: Vec<Vec<u8>> = texts.into_iter().map(String::into_bytes).collect();
    let marked = format!("\u{feff}{clean}");
    files.push(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
    files.push(marked.encode_utf16().flat_map(u16::to_be_bytes).collect());
    files.extend([GBK, BIG5].map(|encoding| encoding.encode(&clean).0.into_owned()));
    for bytes in files {
        for name in ["t.csv", "t.txt"] {
            let outcome = read(name, &bytes);
            assert_eq!(
                outcome.clean(),
                expected(),
                "{name}: {}",
                String::from_utf8_lossy(&bytes)
            );
            assert_eq!(
                outcome.ids(),
                [1, 2, 3].map(|number| format!("{name}#{number}"))
            );
            assert!(!outcome.complains(), "{:?}", outcome.warnings);
        }
    }
}

#[test]
fn a_table_of_one_column_keeps_its_commas() {
    let outcome = read("t.csv", "text\nBees dance, often\n\"Wasps, too\"\n");
    let texts: Vec<String> = outcome
        .clean()
        .into_iter()
        .map(|record| record.text)
        .collect();
    assert_eq!(texts, ["Bees dance, often", "Wasps, too"]);
}

#[test]
fn unknown_headers_are_listed_and_can_be_named() {
    let table = with_header("Titel,Inhalt,Schlagworte,Jahr,Zitate");
    read("t.csv", &table).fails_with(&[
        "no text column",
        "\"Titel\", \"Inhalt\"",
        "--column text=HEADER",
    ]);
    let options = columns(&[
        "title=titel",
        "abstract=Inhalt",
        "keywords=Schlagworte",
        "YEAR=Jahr",
        "citations=Zitate",
    ]);
    assert_eq!(read_with("t", &table, &options).clean(), expected());
    read_with("t.csv", &table, &columns(&["title=Titel", "year=Datum"]))
        .fails_with(&["year=Datum", "\"Jahr\""]);
    read_with("t.csv", &table, &columns(&["heading=Titel"]))
        .fails_with(&["FIELD=HEADER", "abstract"]);
    read("t", "id,Inhalt\n1,Bienen\n2,Wespen\n").fails_with(&["no text column", "\"Inhalt\""]);
    read("t.jsonl", "{\"Inhalt\": \"Bienen\"}\n").fails_with(&["no text column", "\"Inhalt\""]);
}

#[test]
fn two_columns_for_one_field_need_a_choice() {
    let table = "title,标题,year\nBees,蜜蜂,2020\n";
    read("t.csv", table).fails_with(&[
        "t.csv:1",
        "\"title\", \"标题\", \"year\"",
        "--column title=HEADER",
    ]);
    assert_eq!(
        read_with("t.csv", table, &columns(&["title=标题"])).titles(),
        ["蜜蜂"]
    );
    assert_eq!(
        read_with("t.csv", table, &columns(&["title=标题", "title=title"])).titles(),
        ["Bees 蜜蜂"]
    );
}

#[test]
fn a_broken_row_costs_no_other_and_shifts_no_id() {
    for broken in ["B,\"never closed,2020", "B,too,many,cells", "B", ",,2020"] {
        let table = format!(
            "title,abstract,year\nA,one,2020\n{broken}\nC,three,2020\nD,\"four,\nfive\",2020\n"
        );
        let outcome = read("t.csv", table);
        assert_eq!(outcome.ids(), ["t.csv#1", "t.csv#3", "t.csv#4"], "{broken}");
        assert_eq!(
            (outcome.titles(), outcome.dropped_at()),
            (vec!["A", "C", "D"], vec!["t.csv:3"])
        );
    }
}

#[test]
fn doubtful_values_are_named_once() {
    let outcome = read(
        "t.csv",
        "title,year,citations\nA,in press,many\nB,soon,N/A\n",
    );
    assert_eq!((outcome.clean()[0].year, outcome.warnings.len()), (None, 2));
    outcome.warns_with(&["t.csv:2", "\"in press\"", "year"]);
    let outcome = read("t.csv", "title,date\nA,3/15/21\n");
    assert_eq!(outcome.clean()[0].year, Some(2021));
    outcome.warns_with(&["\"3/15/21\"", "two digits"]);
}

#[test]
fn the_encoding_can_be_named() {
    let named = |label: &str| ReadOptions {
        encoding: Some(label.into()),
        ..ReadOptions::default()
    };
    let unmarked: Vec<u8> = written(&rows(), ",")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    read("t.csv", &unmarked).fails_with(&["--encoding utf-16le"]);
    assert_eq!(
        read_with("t.csv", &unmarked, &named("UTF-16LE")).clean(),
        expected()
    );
    let western = WINDOWS_1252.encode("title\nnaïve\n").0;
    read_with("t.csv", &western, &named("utf-8")).warns_with(&["t.csv:2", "UTF-8", "--encoding"]);
    read_with("t.csv", &western, &named("morse")).fails_with(&["unknown encoding", "gbk"]);
}
